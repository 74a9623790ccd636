use super::Integer;
use crate::intrinsics::{transmute, unchecked_div, unchecked_rem};
use crate::ops::{Div, Rem};

/// An `Option` of this is the integer itself, with zero for `None`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NonZero<T>(T);

pub type NonZeroU8 = NonZero<u8>;
pub type NonZeroU16 = NonZero<u16>;
pub type NonZeroU32 = NonZero<u32>;
pub type NonZeroUsize = NonZero<usize>;
pub type NonZeroI8 = NonZero<i8>;
pub type NonZeroI16 = NonZero<i16>;
pub type NonZeroI32 = NonZero<i32>;
pub type NonZeroIsize = NonZero<isize>;

impl<T: Integer> NonZero<T> {
    pub const fn new(value: T) -> Option<Self> {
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
        }

        impl From<NonZero<$name>> for $name {
            fn from(value: NonZero<$name>) -> Self { value.0 }
        }
    )*};
}

limits!(u8 1, u16 1, u32 1, usize 1, i8 i8::MIN, i16 i16::MIN, i32 i32::MIN, isize isize::MIN);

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
