//! The arithmetic of 64- and 128-bit integers, which the compiler calls for their operators. Each
//! is worked out from its two halves.

use crate::intrinsics::{check, is_constant, transmute};

/// Signed integers come as their bits. The count of a shift is less than the width.
pub(super) trait Longs {
    fn equals(self, other: Self) -> bool;
    fn is_below(self, other: Self) -> bool;
    fn is_less(self, other: Self) -> bool;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, divisor: Self) -> Self;
    fn rem(self, divisor: Self) -> Self;
    fn div_signed(self, divisor: Self) -> Self;
    fn rem_signed(self, divisor: Self) -> Self;
    fn shl(self, count: u8) -> Self;
    fn shr(self, count: u8) -> Self;
    fn shr_signed(self, count: u8) -> Self;
    /// The low and the high half of `a * b + c + d`.
    fn long_product(terms: [Self; 4]) -> (Self, Self);
}

macro_rules! longs {
    ($module:ident, $whole:ident, $signed:ident, $half:ident, $signed_half:ident, $half_bits:literal) => {
        mod $module {
            use super::{Longs, check, is_constant, transmute};

            #[inline(always)]
            fn high(value: $whole) -> $half {
                transmute::<$whole, [$half; 2]>(value)[0]
            }

            #[inline(always)]
            fn join(high: $half, low: $half) -> $whole {
                transmute([high, low])
            }

            fn is_negative(value: $whole) -> bool {
                (high(value) as $signed_half) < 0
            }

            fn negated_if(negates: bool, value: $whole) -> $whole {
                if negates { 0 - value } else { value }
            }

            fn size(value: $whole) -> $whole {
                negated_if(is_negative(value), value)
            }

            /// The quotient and the remainder, a bit at a time unless halves will do.
            fn divide(mut bits: $whole, divisor: $whole) -> ($whole, $whole) {
                if high(bits) | high(divisor) == 0 {
                    let quotient = crate::intrinsics::unchecked_div(bits as $half, divisor as $half);
                    return (quotient as $whole, (bits as $half - quotient * divisor as $half) as $whole);
                }
                let mut rest: $whole = 0;
                for _ in 0..2 * $half_bits as u16 {
                    let overflows = is_negative(rest);
                    rest = rest << 1 | is_negative(bits) as $whole;
                    bits <<= 1;
                    if overflows || rest >= divisor {
                        rest -= divisor;
                        bits |= 1;
                    }
                }
                (bits, rest)
            }

            fn can_divide(value: $whole, divisor: $whole) -> bool {
                value != 1 << 2 * $half_bits - 1 || divisor != !0
            }

            #[inline(always)]
            fn left(value: $whole, count: u8) -> $whole {
                let (high, low) = (high(value), value as $half);
                if count >= $half_bits {
                    join(low << count, 0)
                } else {
                    join(high << count | low >> 1 >> $half_bits - 1 - count, low << count)
                }
            }

            #[inline(always)]
            fn right(value: $whole, count: u8, is_signed: bool) -> $whole {
                let (high, low) = (high(value), value as $half);
                let (moved, above) = if is_signed {
                    ((high as $signed_half >> count) as $half, (high as $signed_half >> $half_bits - 1) as $half)
                } else {
                    (high >> count, 0)
                };
                if count >= $half_bits {
                    join(above, moved)
                } else {
                    join(moved, low >> count | high << 1 << $half_bits - 1 - count)
                }
            }

            fn left_by(value: $whole, count: u8) -> $whole {
                left(value, count)
            }

            fn right_by(value: $whole, count: u8, is_signed: bool) -> $whole {
                right(value, count, is_signed)
            }

            impl Longs for $whole {
                #[inline(always)]
                fn equals(self, other: Self) -> bool {
                    high(self ^ other) | (self ^ other) as $half == 0
                }

                fn is_below(self, other: Self) -> bool {
                    let (a, b) = (high(self), high(other));
                    if a == b { (self as $half) < other as $half } else { a < b }
                }

                fn is_less(self, other: Self) -> bool {
                    let (a, b) = (high(self) as $signed_half, high(other) as $signed_half);
                    if a == b { (self as $half) < other as $half } else { a < b }
                }

                fn add(self, other: Self) -> Self {
                    let low = self as $half + other as $half;
                    join(high(self) + high(other) + (low < other as $half) as $half, low)
                }

                fn sub(self, other: Self) -> Self {
                    let (a, b) = (self as $half, other as $half);
                    join(high(self) - high(other) - (a < b) as $half, a - b)
                }

                fn mul(self, other: Self) -> Self {
                    let (a, b) = (self as $half, other as $half);
                    let (low, carry) = a.carrying_mul(b, 0);
                    join(carry + a * high(other) + high(self) * b, low)
                }

                fn div(self, divisor: Self) -> Self {
                    check(divisor != 0, "attempt to divide by zero");
                    divide(self, divisor).0
                }

                fn rem(self, divisor: Self) -> Self {
                    check(divisor != 0, "attempt to calculate the remainder with a divisor of zero");
                    divide(self, divisor).1
                }

                fn div_signed(self, divisor: Self) -> Self {
                    check(can_divide(self, divisor), "attempt to divide with overflow");
                    negated_if(is_negative(self ^ divisor), size(self) / size(divisor))
                }

                fn rem_signed(self, divisor: Self) -> Self {
                    check(can_divide(self, divisor), "attempt to calculate the remainder with overflow");
                    negated_if(is_negative(self), size(self) % size(divisor))
                }

                #[inline(always)]
                fn shl(self, count: u8) -> Self {
                    if is_constant(count) { left(self, count) } else { left_by(self, count) }
                }

                #[inline(always)]
                fn shr(self, count: u8) -> Self {
                    if is_constant(count) { right(self, count, false) } else { right_by(self, count, false) }
                }

                #[inline(always)]
                fn shr_signed(self, count: u8) -> Self {
                    if is_constant(count) { right(self, count, true) } else { right_by(self, count, true) }
                }

                fn long_product([a, b, c, d]: [Self; 4]) -> (Self, Self) {
                    let (first, carry) = (a as $half).carrying_mul_add(b as $half, c as $half, d as $half);
                    let (middle, top) = high(a).carrying_mul_add(b as $half, carry, high(c));
                    let (second, carry) = (a as $half).carrying_mul_add(high(b), middle, high(d));
                    let (third, fourth) = high(a).carrying_mul_add(high(b), top, carry);
                    (join(second, first), join(fourth, third))
                }
            }
        }
    };
}

longs!(double, u64, i64, u32, i32, 32);
longs!(quadruple, u128, i128, u64, i64, 64);
