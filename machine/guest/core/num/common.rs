//! The methods that signed and unsigned integers define alike.

use super::{IntErrorKind, ParseIntError, checked};
use crate::intrinsics::{self, check, transmute};
use crate::str::FromStr;

macro_rules! integer {
    ($name:ident, $unsigned:ident, $bits:literal, $bytes:literal) => {
        impl $name {
            pub const BITS: u32 = $bits;

            pub const fn count_ones(self) -> u32 {
                let (mut rest, mut count) = (self, 0u8);
                while rest != 0 {
                    rest &= rest - 1;
                    count += 1;
                }
                count as u32
            }

            pub const fn count_zeros(self) -> u32 {
                (!self).count_ones()
            }

            pub const fn leading_zeros(self) -> u32 {
                let (mut rest, mut count) = (self as $unsigned, $bits as u8);
                while rest != 0 {
                    rest >>= 1;
                    count -= 1;
                }
                count as u32
            }

            pub const fn trailing_zeros(self) -> u32 {
                (!self).trailing_ones()
            }

            pub const fn leading_ones(self) -> u32 {
                (!self).leading_zeros()
            }

            pub const fn trailing_ones(self) -> u32 {
                let (mut rest, mut count) = (self as $unsigned, 0u8);
                while rest & 1 != 0 {
                    rest >>= 1;
                    count += 1;
                }
                count as u32
            }

            pub const fn rotate_left(self, count: u32) -> Self {
                if $bits > 32 {
                    let bits = self as $unsigned;
                    return (bits << count | bits >> 0 - count) as Self;
                }
                intrinsics::rotate_left(self, count)
            }

            pub const fn rotate_right(self, count: u32) -> Self {
                if $bits > 32 {
                    return self.rotate_left(0 - count);
                }
                intrinsics::rotate_right(self, count)
            }

            pub const fn swap_bytes(self) -> Self {
                if $bits > 32 {
                    Self::from_le_bytes(self.to_be_bytes())
                } else if $bits == 32 {
                    let low = (self as u16).rotate_left(8) as u32;
                    let high = ((self as u32 >> 16) as u16).rotate_left(8) as u32;
                    (low << 16 | high) as Self
                } else {
                    self.rotate_left(8)
                }
            }

            pub const fn reverse_bits(self) -> Self {
                let (mut rest, mut result): (Self, Self) = (self, 0);
                for _ in 0..$bits as u16 {
                    result = result << 1 | rest & 1;
                    rest >>= 1;
                }
                result
            }

            pub const fn from_be(value: Self) -> Self {
                value
            }

            pub const fn from_le(value: Self) -> Self {
                value.swap_bytes()
            }

            pub const fn to_be(self) -> Self {
                self
            }

            pub const fn to_le(self) -> Self {
                self.swap_bytes()
            }

            pub const fn to_be_bytes(self) -> [u8; $bytes] {
                transmute(self)
            }

            pub const fn to_ne_bytes(self) -> [u8; $bytes] {
                transmute(self)
            }

            pub const fn to_le_bytes(self) -> [u8; $bytes] {
                let mut bytes = self.to_be_bytes();
                super::mirror(&mut bytes);
                bytes
            }

            pub const fn from_be_bytes(bytes: [u8; $bytes]) -> Self {
                transmute(bytes)
            }

            pub const fn from_ne_bytes(bytes: [u8; $bytes]) -> Self {
                transmute(bytes)
            }

            pub const fn from_le_bytes(mut bytes: [u8; $bytes]) -> Self {
                super::mirror(&mut bytes);
                transmute(bytes)
            }

            pub const fn wrapping_add(self, other: Self) -> Self {
                self + other
            }

            pub const fn wrapping_sub(self, other: Self) -> Self {
                self - other
            }

            pub const fn wrapping_mul(self, other: Self) -> Self {
                self * other
            }

            pub const fn wrapping_neg(self) -> Self {
                intrinsics::neg(self)
            }

            pub const fn wrapping_shl(self, count: u32) -> Self {
                self << count
            }

            pub const fn wrapping_shr(self, count: u32) -> Self {
                self >> count
            }

            pub const fn wrapping_div_euclid(self, divisor: Self) -> Self {
                if self.can_divide(divisor) {
                    self.div_euclid(divisor)
                } else {
                    self.wrapping_div(divisor)
                }
            }

            pub const fn wrapping_rem_euclid(self, divisor: Self) -> Self {
                if self.can_divide(divisor) {
                    self.rem_euclid(divisor)
                } else {
                    self.wrapping_rem(divisor)
                }
            }

            pub const fn wrapping_pow(self, exponent: u32) -> Self {
                self.pow(exponent)
            }

            pub const fn checked_add(self, other: Self) -> Option<Self> {
                checked(self.overflowing_add(other))
            }

            pub const fn checked_sub(self, other: Self) -> Option<Self> {
                checked(self.overflowing_sub(other))
            }

            pub const fn checked_mul(self, other: Self) -> Option<Self> {
                checked(self.overflowing_mul(other))
            }

            pub const fn checked_div(self, divisor: Self) -> Option<Self> {
                if self.can_divide(divisor) {
                    Some(intrinsics::unchecked_div(self, divisor))
                } else {
                    None
                }
            }

            pub const fn checked_rem(self, divisor: Self) -> Option<Self> {
                if self.can_divide(divisor) {
                    Some(intrinsics::unchecked_rem(self, divisor))
                } else {
                    None
                }
            }

            pub const fn checked_div_euclid(self, divisor: Self) -> Option<Self> {
                if self.can_divide(divisor) {
                    Some(self.div_euclid(divisor))
                } else {
                    None
                }
            }

            pub const fn checked_rem_euclid(self, divisor: Self) -> Option<Self> {
                if self.can_divide(divisor) {
                    Some(self.rem_euclid(divisor))
                } else {
                    None
                }
            }

            pub const fn checked_neg(self) -> Option<Self> {
                checked(self.overflowing_neg())
            }

            pub const fn checked_shl(self, count: u32) -> Option<Self> {
                checked(self.overflowing_shl(count))
            }

            pub const fn checked_shr(self, count: u32) -> Option<Self> {
                checked(self.overflowing_shr(count))
            }

            pub const fn checked_pow(self, exponent: u32) -> Option<Self> {
                checked(self.overflowing_pow(exponent))
            }

            pub const fn overflowing_neg(self) -> (Self, bool) {
                Self::overflowing_sub(0, self)
            }

            pub const fn overflowing_shl(self, count: u32) -> (Self, bool) {
                (self << count, count >= $bits)
            }

            pub const fn overflowing_shr(self, count: u32) -> (Self, bool) {
                (self >> count, count >= $bits)
            }

            pub const fn overflowing_div(self, divisor: Self) -> (Self, bool) {
                (self.wrapping_div(divisor), !self.can_divide(divisor))
            }

            pub const fn overflowing_rem(self, divisor: Self) -> (Self, bool) {
                (self.wrapping_rem(divisor), !self.can_divide(divisor))
            }

            pub const fn overflowing_div_euclid(self, divisor: Self) -> (Self, bool) {
                (self.wrapping_div_euclid(divisor), !self.can_divide(divisor))
            }

            pub const fn overflowing_rem_euclid(self, divisor: Self) -> (Self, bool) {
                (self.wrapping_rem_euclid(divisor), !self.can_divide(divisor))
            }

            pub const fn overflowing_pow(self, mut exponent: u32) -> (Self, bool) {
                let (mut square, mut result, mut overflowed): (Self, Self, bool) = (self, 1, false);
                loop {
                    if exponent & 1 != 0 {
                        let product = result.overflowing_mul(square);
                        result = product.0;
                        overflowed |= product.1;
                    }
                    exponent >>= 1;
                    if exponent == 0 {
                        return (result, overflowed);
                    }
                    let product = square.overflowing_mul(square);
                    square = product.0;
                    overflowed |= product.1;
                }
            }

            pub const fn unbounded_shl(self, count: u32) -> Self {
                if count < $bits { self << count } else { 0 }
            }

            pub const fn unbounded_shr(self, count: u32) -> Self {
                if count < $bits {
                    self >> count
                } else {
                    self >> ($bits - 1) >> 1
                }
            }

            pub const unsafe fn unchecked_add(self, other: Self) -> Self {
                self + other
            }

            pub const unsafe fn unchecked_sub(self, other: Self) -> Self {
                self - other
            }

            pub const unsafe fn unchecked_mul(self, other: Self) -> Self {
                self * other
            }

            pub const fn strict_add(self, other: Self) -> Self {
                let (sum, overflowed) = self.overflowing_add(other);
                check(!overflowed, "attempt to add with overflow");
                sum
            }

            pub const fn strict_sub(self, other: Self) -> Self {
                let (difference, overflowed) = self.overflowing_sub(other);
                check(!overflowed, "attempt to subtract with overflow");
                difference
            }

            pub const fn strict_mul(self, other: Self) -> Self {
                let (product, overflowed) = self.overflowing_mul(other);
                check(!overflowed, "attempt to multiply with overflow");
                product
            }

            pub const fn strict_div(self, divisor: Self) -> Self {
                self / divisor
            }

            pub const fn strict_rem(self, divisor: Self) -> Self {
                self % divisor
            }

            pub const fn strict_div_euclid(self, divisor: Self) -> Self {
                self.div_euclid(divisor)
            }

            pub const fn strict_rem_euclid(self, divisor: Self) -> Self {
                self.rem_euclid(divisor)
            }

            pub const fn strict_neg(self) -> Self {
                self.checked_neg().expect("attempt to negate with overflow")
            }

            pub const fn strict_shl(self, count: u32) -> Self {
                self.checked_shl(count)
                    .expect("attempt to shift left with overflow")
            }

            pub const fn strict_shr(self, count: u32) -> Self {
                self.checked_shr(count)
                    .expect("attempt to shift right with overflow")
            }

            pub const fn strict_pow(self, exponent: u32) -> Self {
                self.checked_pow(exponent)
                    .expect("attempt to multiply with overflow")
            }

            #[inline(always)]
            pub const fn pow(self, exponent: u32) -> Self {
                // The exponent is nearly always a small constant.
                match exponent {
                    _ if !intrinsics::is_constant(exponent) => self.pow_by_squaring(exponent),
                    2 => self * self,
                    3 => self * self * self,
                    _ => self.pow_by_squaring(exponent),
                }
            }

            const fn pow_by_squaring(self, mut exponent: u32) -> Self {
                let (mut square, mut result): (Self, Self) = (self, 1);
                while exponent != 0 {
                    if exponent & 1 != 0 {
                        result *= square;
                    }
                    square *= square;
                    exponent >>= 1;
                }
                result
            }

            pub const fn abs_diff(self, other: Self) -> $unsigned {
                (if self < other {
                    other - self
                } else {
                    self - other
                }) as $unsigned
            }

            pub const fn ilog2(self) -> u32 {
                check(self > 0, "argument of integer logarithm must be positive");
                $bits - 1 - self.leading_zeros()
            }

            pub const fn ilog10(self) -> u32 {
                self.ilog(10)
            }

            pub const fn ilog(self, base: Self) -> u32 {
                check(base >= 2, "base of integer logarithm must be at least 2");
                check(self > 0, "argument of integer logarithm must be positive");
                let (mut rest, mut count) = (self as $unsigned, 0u8);
                while rest >= base as $unsigned {
                    rest /= base as $unsigned;
                    count += 1;
                }
                count as u32
            }

            pub const fn checked_ilog2(self) -> Option<u32> {
                if self > 0 { Some(self.ilog2()) } else { None }
            }

            pub const fn checked_ilog10(self) -> Option<u32> {
                self.checked_ilog(10)
            }

            pub const fn checked_ilog(self, base: Self) -> Option<u32> {
                if self > 0 && base >= 2 {
                    Some(self.ilog(base))
                } else {
                    None
                }
            }

            pub const fn min_value() -> Self {
                Self::MIN
            }

            pub const fn max_value() -> Self {
                Self::MAX
            }

            pub const fn from_str_radix(text: &str, radix: u32) -> Result<Self, ParseIntError> {
                let (is_negative, digits) = match text.as_bytes() {
                    [] => return Err(ParseIntError(IntErrorKind::Empty)),
                    [b'+', digits @ ..] if !digits.is_empty() => (false, digits),
                    [b'-', digits @ ..] if !digits.is_empty() && Self::MIN != 0 => (true, digits),
                    digits => (false, digits),
                };
                let mut value: Self = 0;
                for &byte in digits {
                    let Some(digit) = (byte as char).to_digit(radix) else {
                        return Err(ParseIntError(IntErrorKind::InvalidDigit));
                    };
                    let (scaled, too_long) = value.overflowing_mul(radix as Self);
                    let ((next, too_far), kind) = if is_negative {
                        (
                            scaled.overflowing_sub(digit as Self),
                            IntErrorKind::NegOverflow,
                        )
                    } else {
                        (
                            scaled.overflowing_add(digit as Self),
                            IntErrorKind::PosOverflow,
                        )
                    };
                    if too_long || too_far {
                        return Err(ParseIntError(kind));
                    }
                    value = next;
                }
                Ok(value)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, ParseIntError> {
                Self::from_str_radix(text, 10)
            }
        }
    };
}

pub(super) use integer;

integer!(u8, u8, 8, 1);
integer!(u16, u16, 16, 2);
integer!(u32, u32, 32, 4);
integer!(usize, usize, 32, 4);
integer!(i8, u8, 8, 1);
integer!(i16, u16, 16, 2);
integer!(i32, u32, 32, 4);
integer!(isize, usize, 32, 4);
