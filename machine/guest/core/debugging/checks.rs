//! Indexing and arithmetic, as a debug build does them.

use super::index_failed;
use crate::intrinsics::{self, check, is_constant};

/// Stands in for `intrinsics` in the impls of the operator traits.
pub mod operators {
    pub use super::{add, mul, shl, shr, sub};
    pub use crate::intrinsics::{bitand, bitor, bitxor, div, neg, not, rem};
}

#[inline(always)]
pub const fn index(index: usize, len: usize) -> usize {
    if index >= len {
        index_failed(index, len);
    }
    index
}

#[inline(always)]
pub const fn element<T>(slice: &[T], position: usize) -> *mut T {
    intrinsics::item(slice, index(position, slice.len()))
}

/// The operators, with checks for overflow. Against a constant, one comparison with a bound does,
/// which the optimiser can often decide.
pub(crate) trait Checked {
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn neg(self) -> Self;
}

macro_rules! checked {
    ($($name:ident $half:ident),*) => {$(
        impl Checked for $name {
            #[inline(always)]
            fn add(self, other: Self) -> Self {
                if !is_constant(other as u32) {
                    check(!self.overflowing_add(other).1, "attempt to add with overflow");
                } else if other >= 0 {
                    check(self <= Self::MAX - other, "attempt to add with overflow");
                } else {
                    check(self >= Self::MIN - other, "attempt to add with overflow");
                }
                self + other
            }

            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                if !is_constant(other as u32) {
                    check(!self.overflowing_sub(other).1, "attempt to subtract with overflow");
                } else if other >= 0 {
                    check(self >= Self::MIN + other, "attempt to subtract with overflow");
                } else {
                    check(self <= Self::MAX + other, "attempt to subtract with overflow");
                }
                self - other
            }

            #[inline(always)]
            fn mul(self, other: Self) -> Self {
                /// Past 16 bits the test divides, which is slow.
                #[inline(never)]
                fn check_product(left: $name, right: $name) {
                    if left as $half as $name != left || right as $half as $name != right {
                        check(!left.overflowing_mul(right).1, "attempt to multiply with overflow");
                    }
                }
                let (factor, fixed) = if is_constant(self as u32) { (other, self) } else { (self, other) };
                if is_constant(fixed as u32) && fixed > 0 {
                    check(factor <= Self::MAX / fixed, "attempt to multiply with overflow");
                    check(factor >= Self::MIN / fixed, "attempt to multiply with overflow");
                } else if Self::BITS < 32 {
                    check(!self.overflowing_mul(other).1, "attempt to multiply with overflow");
                } else {
                    check_product(self, other);
                }
                self * other
            }

            #[inline(always)]
            fn neg(self) -> Self {
                check(self != Self::MIN, "attempt to negate with overflow");
                0 - self
            }
        }
    )*};
}

checked!(u8 u8, u16 u8, u32 u16, usize u16, u64 u32, u128 u64);
checked!(i8 i8, i16 i8, i32 i16, isize i16, i64 i32, i128 i64);

#[inline(always)]
pub const fn add<T: Checked>(left: T, right: T) -> T {
    Checked::add(left, right)
}

#[inline(always)]
pub const fn sub<T: Checked>(left: T, right: T) -> T {
    Checked::sub(left, right)
}

#[inline(always)]
pub const fn mul<T: Checked>(left: T, right: T) -> T {
    Checked::mul(left, right)
}

#[inline(always)]
pub const fn neg<T: Checked>(value: T) -> T {
    Checked::neg(value)
}

/// A negative count is a large one.
#[inline(always)]
pub const fn shl<T, Count>(value: T, count: Count) -> T {
    check(is_within_width::<T, Count>(count), "attempt to shift left with overflow");
    intrinsics::shl(value, count)
}

#[inline(always)]
pub const fn shr<T, Count>(value: T, count: Count) -> T {
    check(is_within_width::<T, Count>(count), "attempt to shift right with overflow");
    intrinsics::shr(value, count)
}

#[inline(always)]
const fn is_within_width<T, Count>(count: Count) -> bool {
    let bits = 8 * size_of::<T>();
    if size_of::<Count>() > 4 {
        intrinsics::cast::<Count, u128>(count) < bits as u128
    } else {
        intrinsics::cast::<Count, usize>(count) < bits
    }
}
