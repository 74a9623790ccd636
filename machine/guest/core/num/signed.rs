use super::checked;
use crate::intrinsics::{check, unchecked_div, unchecked_rem};

macro_rules! signed {
    ($name:ident, $unsigned:ident, $max:literal) => {
        impl $name {
            pub const MIN: Self = -$max - 1;
            pub const MAX: Self = $max;

            pub(super) const fn can_divide(self, divisor: Self) -> bool {
                divisor != 0 && (divisor != -1 || self != Self::MIN)
            }

            const fn limit(is_negative: bool) -> Self {
                if is_negative { Self::MIN } else { $max }
            }

            pub const fn cast_unsigned(self) -> $unsigned {
                self as $unsigned
            }

            pub const fn is_negative(self) -> bool {
                self < 0
            }

            pub const fn is_positive(self) -> bool {
                self > 0
            }

            pub const fn signum(self) -> Self {
                if self < 0 {
                    -1
                } else if self == 0 {
                    0
                } else {
                    1
                }
            }

            pub const fn abs(self) -> Self {
                if self < 0 { -self } else { self }
            }

            pub const fn wrapping_abs(self) -> Self {
                self.abs()
            }

            pub const fn unsigned_abs(self) -> $unsigned {
                self.abs() as $unsigned
            }

            pub const fn overflowing_abs(self) -> (Self, bool) {
                (self.abs(), self == Self::MIN)
            }

            pub const fn checked_abs(self) -> Option<Self> {
                checked(self.overflowing_abs())
            }

            pub const fn strict_abs(self) -> Self {
                self.checked_abs().expect("attempt to negate with overflow")
            }

            pub const fn overflowing_add(self, other: Self) -> (Self, bool) {
                let sum = self + other;
                (sum, (sum ^ self) & (sum ^ other) < 0)
            }

            pub const fn overflowing_sub(self, other: Self) -> (Self, bool) {
                let difference = self - other;
                (difference, (self ^ other) & (self ^ difference) < 0)
            }

            pub const fn overflowing_mul(self, other: Self) -> (Self, bool) {
                if Self::BITS > 32 {
                    let (size, overflowed) = self.unsigned_abs().overflowing_mul(other.unsigned_abs());
                    let most = $max + (self ^ other < 0) as $unsigned;
                    return (self * other, overflowed || size > most);
                }
                let product = self as i32 * other as i32;
                let overflowed = if Self::BITS < 32 {
                    product as Self as i32 != product
                } else if other == -1 {
                    self == Self::MIN
                } else {
                    other != 0 && unchecked_div(product as Self, other) != self
                };
                (product as Self, overflowed)
            }

            pub const fn overflowing_add_unsigned(self, other: $unsigned) -> (Self, bool) {
                let sum = self + other as Self;
                (sum, sum < self)
            }

            pub const fn overflowing_sub_unsigned(self, other: $unsigned) -> (Self, bool) {
                let difference = self - other as Self;
                (difference, difference > self)
            }

            pub const fn checked_add_unsigned(self, other: $unsigned) -> Option<Self> {
                checked(self.overflowing_add_unsigned(other))
            }

            pub const fn checked_sub_unsigned(self, other: $unsigned) -> Option<Self> {
                checked(self.overflowing_sub_unsigned(other))
            }

            pub const fn strict_add_unsigned(self, other: $unsigned) -> Self {
                self.checked_add_unsigned(other)
                    .expect("attempt to add with overflow")
            }

            pub const fn strict_sub_unsigned(self, other: $unsigned) -> Self {
                self.checked_sub_unsigned(other)
                    .expect("attempt to subtract with overflow")
            }

            pub const fn wrapping_add_unsigned(self, other: $unsigned) -> Self {
                self + other as Self
            }

            pub const fn wrapping_sub_unsigned(self, other: $unsigned) -> Self {
                self - other as Self
            }

            pub const fn wrapping_div(self, divisor: Self) -> Self {
                check(divisor != 0, "attempt to divide by zero");
                if divisor == -1 {
                    -self
                } else {
                    unchecked_div(self, divisor)
                }
            }

            pub const fn wrapping_rem(self, divisor: Self) -> Self {
                check(
                    divisor != 0,
                    "attempt to calculate the remainder with a divisor of zero",
                );
                if divisor == -1 {
                    0
                } else {
                    unchecked_rem(self, divisor)
                }
            }

            pub const fn saturating_add(self, other: Self) -> Self {
                let (sum, overflowed) = self.overflowing_add(other);
                if overflowed {
                    Self::limit(other < 0)
                } else {
                    sum
                }
            }

            pub const fn saturating_sub(self, other: Self) -> Self {
                let (difference, overflowed) = self.overflowing_sub(other);
                if overflowed {
                    Self::limit(other >= 0)
                } else {
                    difference
                }
            }

            pub const fn saturating_mul(self, other: Self) -> Self {
                let (product, overflowed) = self.overflowing_mul(other);
                if overflowed {
                    Self::limit(self ^ other < 0)
                } else {
                    product
                }
            }

            pub const fn saturating_div(self, divisor: Self) -> Self {
                if divisor == -1 {
                    self.saturating_neg()
                } else {
                    self / divisor
                }
            }

            pub const fn saturating_neg(self) -> Self {
                if self == Self::MIN { $max } else { -self }
            }

            pub const fn saturating_abs(self) -> Self {
                if self < 0 {
                    self.saturating_neg()
                } else {
                    self
                }
            }

            pub const fn saturating_pow(self, exponent: u32) -> Self {
                self.checked_pow(exponent)
                    .unwrap_or(Self::limit(self < 0 && exponent & 1 != 0))
            }

            pub const fn saturating_add_unsigned(self, other: $unsigned) -> Self {
                self.checked_add_unsigned(other).unwrap_or($max)
            }

            pub const fn saturating_sub_unsigned(self, other: $unsigned) -> Self {
                self.checked_sub_unsigned(other).unwrap_or(Self::MIN)
            }

            #[inline(always)]
            pub const fn div_euclid(self, divisor: Self) -> Self {
                if Self::is_constant_power_of_two(divisor) {
                    return unchecked_div(self & -divisor, divisor);
                }
                let quotient = self / divisor;
                if self % divisor < 0 {
                    quotient - divisor.signum()
                } else {
                    quotient
                }
            }

            #[inline(always)]
            pub const fn rem_euclid(self, divisor: Self) -> Self {
                if Self::is_constant_power_of_two(divisor) {
                    return self & (divisor - 1);
                }
                let remainder = self % divisor;
                if remainder < 0 {
                    remainder + divisor.abs()
                } else {
                    remainder
                }
            }

            #[inline(always)]
            const fn is_constant_power_of_two(value: Self) -> bool {
                crate::intrinsics::is_constant(value) && value > 0 && value & (value - 1) == 0
            }

            /// Rounds towards zero.
            pub const fn midpoint(self, other: Self) -> Self {
                let floor = (self & other) + ((self ^ other) >> 1);
                if floor < 0 {
                    floor + ((self ^ other) & 1)
                } else {
                    floor
                }
            }

            pub const fn isqrt(self) -> Self {
                check(
                    self >= 0,
                    "argument of integer square root cannot be negative",
                );
                (self as $unsigned).isqrt() as Self
            }

            pub const fn checked_isqrt(self) -> Option<Self> {
                if self < 0 { None } else { Some(self.isqrt()) }
            }
        }
    };
}

pub(super) use signed;

signed!(i8, u8, 0x7f);
signed!(i16, u16, 0x7fff);
signed!(i32, u32, 0x7fff_ffff);
signed!(isize, usize, 0x7fff_ffff);
