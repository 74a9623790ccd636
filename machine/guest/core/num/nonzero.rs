use super::{Integer, TryFromIntError};
use crate::intrinsics::{transmute, unchecked_div, unchecked_rem};
use crate::ops::{Div, Rem};

/// An `Option` of this is the integer itself, with zero for `None`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NonZero<T>(T);

pub type NonZeroU8 = NonZero<u8>;
pub type NonZeroU16 = NonZero<u16>;
pub type NonZeroU32 = NonZero<u32>;
pub type NonZeroU64 = NonZero<u64>;
pub type NonZeroU128 = NonZero<u128>;
pub type NonZeroUsize = NonZero<usize>;
pub type NonZeroI8 = NonZero<i8>;
pub type NonZeroI16 = NonZero<i16>;
pub type NonZeroI32 = NonZero<i32>;
pub type NonZeroI64 = NonZero<i64>;
pub type NonZeroI128 = NonZero<i128>;
pub type NonZeroIsize = NonZero<isize>;

impl<T: Integer> NonZero<T> {
    pub const fn new(value: T) -> Option<Self> {
        if size_of::<T>() > 4 {
            return (value != T::default()).then_some(Self(value));
        }
        transmute(value)
    }

    pub const unsafe fn new_unchecked(value: T) -> Self {
        Self(value)
    }

    pub const fn get(self) -> T {
        self.0
    }
}

macro_rules! limits {
    ($($name:ident $min:expr),*) => {$(
        impl NonZero<$name> {
            pub const MIN: Self = Self($min);
            pub const MAX: Self = Self($name::MAX);

            pub const fn count_ones(self) -> NonZero<u32> {
                NonZero(self.0.count_ones())
            }

            pub const fn checked_pow(self, exponent: u32) -> Option<Self> {
                Some(Self(self.0.checked_pow(exponent)?))
            }

            pub const fn leading_zeros(self) -> u32 { self.0.leading_zeros() }

            pub const fn trailing_zeros(self) -> u32 { self.0.trailing_zeros() }

            pub const fn checked_mul(self, other: Self) -> Option<Self> {
                Some(Self(self.0.checked_mul(other.0)?))
            }

            pub const fn saturating_mul(self, other: Self) -> Self {
                Self(self.0.saturating_mul(other.0))
            }
        }

        impl TryFrom<$name> for NonZero<$name> {
            type Error = TryFromIntError;

            fn try_from(value: $name) -> Result<Self, TryFromIntError> {
                Self::new(value).ok_or(TryFromIntError(()))
            }
        }

        impl From<NonZero<$name>> for $name {
            fn from(value: NonZero<$name>) -> Self { value.0 }
        }
    )*};
}

limits!(u8 1, u16 1, u32 1, usize 1, i8 i8::MIN, i16 i16::MIN, i32 i32::MIN, isize isize::MIN);

macro_rules! unsigned_methods {
    ($($name:ident),*) => {$(
        impl NonZero<$name> {
            pub const fn checked_add(self, other: $name) -> Option<Self> {
                Some(Self(self.0.checked_add(other)?))
            }

            pub const fn saturating_add(self, other: $name) -> Self {
                Self(self.0.saturating_add(other))
            }

            pub const fn ilog2(self) -> u32 { self.0.ilog2() }

            pub const fn ilog10(self) -> u32 {
                self.0.ilog10()
            }

            pub const fn is_power_of_two(self) -> bool { self.0.is_power_of_two() }
        }
    )*};
}

unsigned_methods!(u8, u16, u32, usize);

macro_rules! divides {
    ($name:ident, $method:ident, $intrinsic:ident) => {
        impl<T: Integer> $name<NonZero<T>> for T {
            type Output = T;

            fn $method(self, divisor: NonZero<T>) -> T {
                $intrinsic(self, divisor.0)
            }
        }
    };
}

divides!(Div, div, unchecked_div);
divides!(Rem, rem, unchecked_rem);
