pub trait Default: Sized {
    fn default() -> Self;
}

macro_rules! zero_by_default {
    ($($name:ty),*) => {$(
        impl Default for $name {
            fn default() -> Self {
                crate::intrinsics::zeroed()
            }
        }
    )*};
}

pub(crate) use zero_by_default;

zero_by_default!(u8, u16, u32, usize, i8, i16, i32, isize, bool, char, ());
