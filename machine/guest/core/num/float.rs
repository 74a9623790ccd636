//! The impls of `f32` and `f64`, for constants. The compiler reads them once a float is named.

use crate::cmp::Ordering::{self, Equal, Greater, Less};
use crate::convert::widens;
use crate::intrinsics::transmute;
use crate::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign};

crate::clone::copied!(f32, f64);
crate::default::zero_by_default!(f32, f64);

widens!(u8; f32, f64);
widens!(i8; f32, f64);
widens!(u16; f32, f64);
widens!(i16; f32, f64);
widens!(u32; f64);
widens!(i32; f64);
widens!(f32; f64);

macro_rules! operators {
    ($float:ident: $($name:ident $method:ident $assign:ident $assign_method:ident $operator:tt),*) => {$(
        impl $name for $float {
            type Output = Self;

            fn $method(self, other: Self) -> Self { self $operator other }
        }

        impl $assign for $float {
            fn $assign_method(&mut self, other: Self) { *self = *self $operator other }
        }
    )*};
}

macro_rules! float {
    ($float:ident, $bits:ident, $digits:literal) => {
        operators! {
            $float: Add add AddAssign add_assign +, Sub sub SubAssign sub_assign -,
            Mul mul MulAssign mul_assign *, Div div DivAssign div_assign /,
            Rem rem RemAssign rem_assign %
        }

        impl Neg for $float {
            type Output = Self;

            fn neg(self) -> Self { -self }
        }

        impl PartialEq for $float {
            fn eq(&self, other: &Self) -> bool { *self == *other }
        }

        impl PartialOrd for $float {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                match (*self <= *other, *self >= *other) {
                    (true, true) => Some(Equal),
                    (true, false) => Some(Less),
                    (false, true) => Some(Greater),
                    (false, false) => None,
                }
            }
        }

        impl $float {
            const SIGN: $bits = 1 << $bits::BITS - 1;

            pub const MANTISSA_DIGITS: u32 = $digits;
            pub const INFINITY: Self = 1.0 / 0.0;
            pub const NEG_INFINITY: Self = -Self::INFINITY;
            pub const NAN: Self = 0.0 / 0.0;
            pub const MAX: Self = Self::from_bits(Self::INFINITY.to_bits() - 1);
            pub const MIN: Self = -Self::MAX;
            pub const MIN_POSITIVE: Self = Self::from_bits(1 << $digits - 1);
            pub const EPSILON: Self = Self::from_bits(Self::to_bits(1.0) + 1) - 1.0;

            pub const fn to_bits(self) -> $bits { transmute(self) }

            pub const fn from_bits(bits: $bits) -> Self { transmute(bits) }

            pub const fn is_nan(self) -> bool { self != self }

            pub const fn is_infinite(self) -> bool { self.abs() == Self::INFINITY }

            pub const fn is_finite(self) -> bool { self.abs() < Self::INFINITY }

            pub const fn is_sign_negative(self) -> bool { self.to_bits() & Self::SIGN != 0 }

            pub const fn is_sign_positive(self) -> bool { !self.is_sign_negative() }

            pub const fn abs(self) -> Self { self.copysign(0.0) }

            pub const fn copysign(self, sign: Self) -> Self {
                Self::from_bits(self.to_bits() & !Self::SIGN | sign.to_bits() & Self::SIGN)
            }

            pub const fn signum(self) -> Self {
                if self.is_nan() { self } else { Self::copysign(1.0, self) }
            }

            pub const fn recip(self) -> Self { 1.0 / self }

            pub const fn min(self, other: Self) -> Self {
                if other < self || self.is_nan() { other } else { self }
            }

            pub const fn max(self, other: Self) -> Self {
                if other > self || self.is_nan() { other } else { self }
            }

            pub const fn clamp(self, min: Self, max: Self) -> Self {
                assert!(min <= max, "`clamp` was given a minimum above its maximum");
                if self < min { min } else if self > max { max } else { self }
            }

            pub const fn to_radians(self) -> Self { self * (crate::$float::consts::PI / 180.0) }

            pub const fn to_degrees(self) -> Self { self * (180.0 / crate::f64::consts::PI) as Self }
        }
    };
}

float!(f32, u32, 24);
float!(f64, u64, 53);

/// The contents of `core::f32` and `core::f64`.
macro_rules! float_module {
    ($float:ident) => {
        pub const EPSILON: $float = $float::EPSILON;
        pub const INFINITY: $float = $float::INFINITY;
        pub const NEG_INFINITY: $float = $float::NEG_INFINITY;
        pub const NAN: $float = $float::NAN;
        pub const MIN: $float = $float::MIN;
        pub const MAX: $float = $float::MAX;

        pub mod consts {
            pub const PI: $float = 3.14159265358979323846;
            pub const TAU: $float = 6.28318530717958647693;
            pub const FRAC_PI_2: $float = 1.57079632679489661923;
            pub const FRAC_PI_3: $float = 1.04719755119659774615;
            pub const FRAC_PI_4: $float = 0.78539816339744830962;
            pub const FRAC_PI_6: $float = 0.52359877559829887308;
            pub const FRAC_PI_8: $float = 0.39269908169872415481;
            pub const FRAC_1_PI: $float = 0.31830988618379067154;
            pub const SQRT_2: $float = 1.41421356237309504880;
            pub const FRAC_1_SQRT_2: $float = 0.70710678118654752440;
            pub const E: $float = 2.71828182845904523536;
            pub const LN_2: $float = 0.69314718055994530942;
            pub const LN_10: $float = 2.30258509299404568402;
        }
    };
}

pub(crate) use float_module;
