use super::checked;
use crate::intrinsics::unchecked_div;

macro_rules! unsigned {
    ($name:ident, $signed:ident, $max:literal) => {
        impl $name {
            pub const MIN: Self = 0;
            pub const MAX: Self = $max;

            pub(super) const fn can_divide(self, divisor: Self) -> bool {
                divisor != 0
            }

            pub const fn cast_signed(self) -> $signed {
                self as $signed
            }

            pub const fn overflowing_add(self, other: Self) -> (Self, bool) {
                let sum = self + other;
                (sum, sum < self)
            }

            pub const fn overflowing_sub(self, other: Self) -> (Self, bool) {
                (self - other, self < other)
            }

            pub const fn overflowing_mul(self, other: Self) -> (Self, bool) {
                if Self::BITS > 32 {
                    let (low, high) = self.carrying_mul(other, 0);
                    return (low, high != 0);
                }
                let product = self as u32 * other as u32;
                let overflowed = if Self::BITS < 32 {
                    product > Self::MAX as u32
                } else {
                    other != 0 && unchecked_div(product as Self, other) != self
                };
                (product as Self, overflowed)
            }

            pub const fn overflowing_add_signed(self, other: $signed) -> (Self, bool) {
                let (sum, carried) = self.overflowing_add(other as Self);
                (sum, carried != (other < 0))
            }

            pub const fn carrying_add(self, other: Self, carry: bool) -> (Self, bool) {
                let (sum, first) = self.overflowing_add(other);
                let (sum, second) = sum.overflowing_add(carry as Self);
                (sum, first | second)
            }

            pub const fn borrowing_sub(self, other: Self, borrow: bool) -> (Self, bool) {
                let (difference, first) = self.overflowing_sub(other);
                let (difference, second) = difference.overflowing_sub(borrow as Self);
                (difference, first | second)
            }

            /// The low and the high half of `self * other + carry`.
            pub const fn carrying_mul(self, other: Self, carry: Self) -> (Self, Self) {
                self.carrying_mul_add(other, carry, 0)
            }

            pub const fn carrying_mul_add(
                self,
                other: Self,
                carry: Self,
                add: Self,
            ) -> (Self, Self) {
                if Self::BITS < 32 {
                    let total = self as u32 * other as u32 + carry as u32 + add as u32;
                    return (total as Self, (total >> Self::BITS) as Self);
                }
                if Self::BITS > 32 {
                    return super::wide::long_product([self, other, carry, add]);
                }
                let (low, high) = super::long_product([self, other, carry, add].map(|n| n as u32));
                (low as Self, high as Self)
            }

            pub const fn checked_add_signed(self, other: $signed) -> Option<Self> {
                checked(self.overflowing_add_signed(other))
            }

            pub const fn overflowing_sub_signed(self, other: $signed) -> (Self, bool) {
                let (difference, borrowed) = self.overflowing_sub(other as Self);
                (difference, borrowed != (other < 0))
            }

            pub const fn checked_sub_signed(self, other: $signed) -> Option<Self> {
                checked(self.overflowing_sub_signed(other))
            }

            pub const fn strict_sub_signed(self, other: $signed) -> Self {
                self.checked_sub_signed(other)
                    .expect("attempt to subtract with overflow")
            }

            pub const fn strict_add_signed(self, other: $signed) -> Self {
                self.checked_add_signed(other)
                    .expect("attempt to add with overflow")
            }

            pub const fn wrapping_add_signed(self, other: $signed) -> Self {
                self + other as Self
            }

            pub const fn wrapping_sub_signed(self, other: $signed) -> Self {
                self - other as Self
            }

            pub const fn wrapping_div(self, divisor: Self) -> Self {
                self / divisor
            }

            pub const fn wrapping_rem(self, divisor: Self) -> Self {
                self % divisor
            }

            pub const fn saturating_add(self, other: Self) -> Self {
                let sum = self + other;
                if sum < self { $max } else { sum }
            }

            pub const fn saturating_sub(self, other: Self) -> Self {
                if self < other { 0 } else { self - other }
            }

            pub const fn saturating_mul(self, other: Self) -> Self {
                self.checked_mul(other).unwrap_or($max)
            }

            pub const fn saturating_div(self, divisor: Self) -> Self {
                self / divisor
            }

            pub const fn saturating_pow(self, exponent: u32) -> Self {
                self.checked_pow(exponent).unwrap_or($max)
            }

            pub const fn saturating_add_signed(self, other: $signed) -> Self {
                self.checked_add_signed(other)
                    .unwrap_or(if other < 0 { 0 } else { $max })
            }

            pub const fn saturating_sub_signed(self, other: $signed) -> Self {
                self.checked_sub_signed(other)
                    .unwrap_or(if other < 0 { $max } else { 0 })
            }

            pub const fn div_euclid(self, divisor: Self) -> Self {
                self / divisor
            }

            pub const fn rem_euclid(self, divisor: Self) -> Self {
                self % divisor
            }

            pub const fn div_ceil(self, divisor: Self) -> Self {
                self / divisor + (self % divisor != 0) as Self
            }

            pub const fn next_multiple_of(self, factor: Self) -> Self {
                match self % factor {
                    0 => self,
                    excess => self + (factor - excess),
                }
            }

            pub const fn checked_next_multiple_of(self, factor: Self) -> Option<Self> {
                match self.checked_rem(factor)? {
                    0 => Some(self),
                    excess => self.checked_add(factor - excess),
                }
            }

            pub const fn checked_signed_diff(self, other: Self) -> Option<$signed> {
                let difference = (self - other) as $signed;
                checked((difference, (difference < 0) != (self < other)))
            }

            pub const fn is_multiple_of(self, factor: Self) -> bool {
                if factor == 0 {
                    self == 0
                } else {
                    self % factor == 0
                }
            }

            pub const fn is_power_of_two(self) -> bool {
                self != 0 && self & (self - 1) == 0
            }

            pub const fn next_power_of_two(self) -> Self {
                let mut power: Self = 1;
                while power < self && power != 0 {
                    power <<= 1;
                }
                power
            }

            pub const fn checked_next_power_of_two(self) -> Option<Self> {
                let power = self.next_power_of_two();
                checked((power, power == 0))
            }

            pub const fn midpoint(self, other: Self) -> Self {
                (self & other) + ((self ^ other) >> 1)
            }

            /// Finds one bit of the root at each turn, without multiplying.
            pub const fn isqrt(self) -> Self {
                let (mut rest, mut root, mut bit): (Self, Self, Self) = (self, 0, $max / 4 + 1);
                while bit != 0 {
                    let trial = root + bit;
                    root >>= 1;
                    if rest >= trial {
                        rest -= trial;
                        root += bit;
                    }
                    bit >>= 2;
                }
                root
            }
        }
    };
}

pub(super) use unsigned;

unsigned!(u8, i8, 0xff);
unsigned!(u16, i16, 0xffff);
unsigned!(u32, i32, 0xffff_ffff);
unsigned!(usize, isize, 0xffff_ffff);
