//! The operator traits. One impl serves all integers, since every build parses this file.

#[cfg(debug_assertions)]
use crate::debugging::checks::operators as intrinsics;
#[cfg(not(debug_assertions))]
use crate::intrinsics;
use crate::num::{Bits, Integer, Signed};

macro_rules! operator_traits {
    ($name:ident, $method:ident, $assign:ident, $assign_method:ident) => {
        pub trait $name<Rhs = Self> {
            type Output;
            fn $method(self, rhs: Rhs) -> Self::Output;
        }

        pub trait $assign<Rhs = Self> {
            fn $assign_method(&mut self, rhs: Rhs);
        }
    };
}

macro_rules! operator {
    ($operand:ident, $name:ident, $method:ident, $assign:ident, $assign_method:ident) => {
        operator_traits!($name, $method, $assign, $assign_method);

        impl<T: $operand> $name<T> for T {
            type Output = T;

            fn $method(self, rhs: T) -> T {
                intrinsics::$method(self, rhs)
            }
        }

        impl<T: $operand> $name<&T> for T {
            type Output = T;

            fn $method(self, rhs: &T) -> T {
                intrinsics::$method(self, *rhs)
            }
        }

        impl<T: $operand> $name<T> for &T {
            type Output = T;

            fn $method(self, rhs: T) -> T {
                intrinsics::$method(*self, rhs)
            }
        }

        impl<T: $operand> $name<&T> for &T {
            type Output = T;

            fn $method(self, rhs: &T) -> T {
                intrinsics::$method(*self, *rhs)
            }
        }

        impl<T: $operand> $assign<T> for T {
            fn $assign_method(&mut self, rhs: T) {
                *self = intrinsics::$method(*self, rhs);
            }
        }

        impl<T: $operand> $assign<&T> for T {
            fn $assign_method(&mut self, rhs: &T) {
                *self = intrinsics::$method(*self, *rhs);
            }
        }
    };
}

operator!(Integer, Add, add, AddAssign, add_assign);
operator!(Integer, Sub, sub, SubAssign, sub_assign);
operator!(Integer, Mul, mul, MulAssign, mul_assign);
operator!(Integer, Div, div, DivAssign, div_assign);
operator!(Integer, Rem, rem, RemAssign, rem_assign);
operator!(Bits, BitAnd, bitand, BitAndAssign, bitand_assign);
operator!(Bits, BitOr, bitor, BitOrAssign, bitor_assign);
operator!(Bits, BitXor, bitxor, BitXorAssign, bitxor_assign);

macro_rules! shift {
    ($name:ident, $method:ident, $assign:ident, $assign_method:ident) => {
        operator_traits!($name, $method, $assign, $assign_method);

        impl<T: Integer, Count: Integer> $name<Count> for T {
            type Output = T;

            fn $method(self, count: Count) -> T {
                intrinsics::$method(self, count)
            }
        }

        impl<T: Integer, Count: Integer> $name<&Count> for T {
            type Output = T;

            fn $method(self, count: &Count) -> T {
                intrinsics::$method(self, *count)
            }
        }

        impl<T: Integer, Count: Integer> $name<Count> for &T {
            type Output = T;

            fn $method(self, count: Count) -> T {
                intrinsics::$method(*self, count)
            }
        }

        impl<T: Integer, Count: Integer> $name<&Count> for &T {
            type Output = T;

            fn $method(self, count: &Count) -> T {
                intrinsics::$method(*self, *count)
            }
        }

        impl<T: Integer, Count: Integer> $assign<Count> for T {
            fn $assign_method(&mut self, count: Count) {
                *self = intrinsics::$method(*self, count);
            }
        }

        impl<T: Integer, Count: Integer> $assign<&Count> for T {
            fn $assign_method(&mut self, count: &Count) {
                *self = intrinsics::$method(*self, *count);
            }
        }
    };
}

shift!(Shl, shl, ShlAssign, shl_assign);
shift!(Shr, shr, ShrAssign, shr_assign);

macro_rules! unary {
    ($operand:ident, $name:ident, $method:ident) => {
        pub trait $name {
            type Output;
            fn $method(self) -> Self::Output;
        }

        impl<T: $operand> $name for T {
            type Output = T;

            fn $method(self) -> T {
                intrinsics::$method(self)
            }
        }

        impl<T: $operand> $name for &T {
            type Output = T;

            fn $method(self) -> T {
                intrinsics::$method(*self)
            }
        }
    };
}

unary!(Signed, Neg, neg);
unary!(Bits, Not, not);
