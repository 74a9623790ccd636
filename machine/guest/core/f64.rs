crate::num::float::float_module!(f64);
