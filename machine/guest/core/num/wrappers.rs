//! Integers whose operators wrap or saturate.

use super::{Integer, Signed};
use crate::intrinsics;
use crate::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Div, DivAssign,
    Mul, MulAssign, Neg, Not, Rem, RemAssign, Shl, ShlAssign, Shr, ShrAssign, Sub, SubAssign,
};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wrapping<T>(pub T);

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Saturating<T>(pub T);

/// The integers' own methods, for generic code.
trait Edges: Integer {
    fn wrapped_div(self, other: Self) -> Self;
    fn wrapped_rem(self, other: Self) -> Self;
    fn saturated_add(self, other: Self) -> Self;
    fn saturated_sub(self, other: Self) -> Self;
    fn saturated_mul(self, other: Self) -> Self;
    fn saturated_div(self, other: Self) -> Self;
}

macro_rules! edges {
    ($($name:ty),*) => {$(
        impl Edges for $name {
            fn wrapped_div(self, other: Self) -> Self { self.wrapping_div(other) }
            fn wrapped_rem(self, other: Self) -> Self { self.wrapping_rem(other) }
            fn saturated_add(self, other: Self) -> Self { self.saturating_add(other) }
            fn saturated_sub(self, other: Self) -> Self { self.saturating_sub(other) }
            fn saturated_mul(self, other: Self) -> Self { self.saturating_mul(other) }
            fn saturated_div(self, other: Self) -> Self { self.saturating_div(other) }
        }
    )*};
}

edges!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

macro_rules! wrapper_operator {
    ($wrapper:ident, $name:ident, $method:ident, $assign:ident, $assign_method:ident, $by:path) => {
        impl<T: Edges> $name for $wrapper<T> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                $wrapper($by(self.0, other.0))
            }
        }

        impl<T: Edges> $assign for $wrapper<T> {
            fn $assign_method(&mut self, other: Self) {
                self.0 = $by(self.0, other.0);
            }
        }

        impl<T: Edges> $assign<T> for $wrapper<T> {
            fn $assign_method(&mut self, other: T) {
                self.0 = $by(self.0, other);
            }
        }
    };
}

wrapper_operator!(Wrapping, Add, add, AddAssign, add_assign, intrinsics::add);
wrapper_operator!(Wrapping, Sub, sub, SubAssign, sub_assign, intrinsics::sub);
wrapper_operator!(Wrapping, Mul, mul, MulAssign, mul_assign, intrinsics::mul);
wrapper_operator!(
    Wrapping,
    Div,
    div,
    DivAssign,
    div_assign,
    Edges::wrapped_div
);
wrapper_operator!(
    Wrapping,
    Rem,
    rem,
    RemAssign,
    rem_assign,
    Edges::wrapped_rem
);
wrapper_operator!(
    Wrapping,
    BitAnd,
    bitand,
    BitAndAssign,
    bitand_assign,
    intrinsics::bitand
);
wrapper_operator!(
    Wrapping,
    BitOr,
    bitor,
    BitOrAssign,
    bitor_assign,
    intrinsics::bitor
);
wrapper_operator!(
    Wrapping,
    BitXor,
    bitxor,
    BitXorAssign,
    bitxor_assign,
    intrinsics::bitxor
);
wrapper_operator!(
    Saturating,
    Add,
    add,
    AddAssign,
    add_assign,
    Edges::saturated_add
);
wrapper_operator!(
    Saturating,
    Sub,
    sub,
    SubAssign,
    sub_assign,
    Edges::saturated_sub
);
wrapper_operator!(
    Saturating,
    Mul,
    mul,
    MulAssign,
    mul_assign,
    Edges::saturated_mul
);
wrapper_operator!(
    Saturating,
    Div,
    div,
    DivAssign,
    div_assign,
    Edges::saturated_div
);

macro_rules! wrapping_shift {
    ($name:ident, $method:ident, $assign:ident, $assign_method:ident) => {
        impl<T: Integer> $name<usize> for Wrapping<T> {
            type Output = Self;

            fn $method(self, count: usize) -> Self {
                Self(intrinsics::$method(self.0, count))
            }
        }

        impl<T: Integer> $assign<usize> for Wrapping<T> {
            fn $assign_method(&mut self, count: usize) {
                self.0 = intrinsics::$method(self.0, count);
            }
        }
    };
}

wrapping_shift!(Shl, shl, ShlAssign, shl_assign);
wrapping_shift!(Shr, shr, ShrAssign, shr_assign);

impl<T: Integer> Neg for Wrapping<T> {
    type Output = Self;

    fn neg(self) -> Self {
        Self(intrinsics::neg(self.0))
    }
}

impl<T: Integer> Not for Wrapping<T> {
    type Output = Self;

    fn not(self) -> Self {
        Self(intrinsics::not(self.0))
    }
}

impl<T: Edges + Signed> Neg for Saturating<T> {
    type Output = Self;
    fn neg(self) -> Self {
        Self(T::default().saturated_sub(self.0))
    }
}
