//! Numbers with a fraction.

use crate::calls;
use core::fmt;
use core::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Shl, ShlAssign, Shr,
    ShrAssign, Sub, SubAssign,
};

/// A number with 16 whole bits and 16 of fraction. Arithmetic wraps.
///
/// ```
/// use x4k_sdk::Fixed;
///
/// const GRAVITY: Fixed = Fixed::ratio(1, 8);
/// assert_eq!((GRAVITY * 20).floor(), 2);
/// assert_eq!(Fixed::new(3) / 2, Fixed::ratio(3, 2));
///
/// let mut speed = Fixed::new(4);
/// speed *= Fixed::ratio(3, 4);
/// assert_eq!(speed, Fixed::new(3));
/// ```
///
/// Everything costs what it does on an `i32`, except `*` and `/` by another `Fixed`, which are
/// firmware calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Fixed(i32);

impl Fixed {
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 1.
    pub const ONE: Self = Self(0x1_0000);

    /// A whole number.
    pub const fn new(whole: i16) -> Self {
        Self((whole as i32) << 16)
    }

    /// `numerator / denominator`, rounded towards zero.
    pub const fn ratio(numerator: i16, denominator: i16) -> Self {
        Self(Self::new(numerator).0 / denominator as i32)
    }

    /// The nearest number to `value`. The console has no floats, so call it in a constant.
    ///
    /// ```
    /// # use x4k_sdk::Fixed;
    /// const GRAVITY: Fixed = Fixed::from_float(0.3);
    /// assert_eq!(GRAVITY.to_bits(), 19661);
    /// assert_eq!(const { Fixed::from_float(-1.5) }, Fixed::ratio(-3, 2));
    /// ```
    pub const fn from_float(value: f64) -> Self {
        Self((value * 65536.0 + 0.5_f64.copysign(value)) as i32)
    }

    /// The number `bits / 65536`.
    pub const fn from_bits(bits: i32) -> Self {
        Self(bits)
    }

    /// The number times 65536.
    pub const fn to_bits(self) -> i32 {
        self.0
    }

    /// The whole number at or below it: a position in dots.
    pub const fn floor(self) -> i16 {
        (self.0 >> 16) as i16
    }

    /// The nearest whole number; halves go up.
    pub const fn round(self) -> i16 {
        Self(self.0.wrapping_add(0x8000)).floor()
    }

    /// The whole number at or above it.
    pub const fn ceil(self) -> i16 {
        Self(self.0.wrapping_add(0xFFFF)).floor()
    }

    /// How far it is above its [`floor`](Self::floor).
    pub const fn fraction(self) -> Self {
        Self(self.0 & 0xFFFF)
    }

    /// -1, 0 or 1.
    pub const fn signum(self) -> i16 {
        self.0.signum() as i16
    }

    /// Moves towards `target` by `step` at most.
    pub fn approach(self, target: Self, step: Self) -> Self {
        self + (target - self).limit(step)
    }

    /// Its distance from zero.
    pub const fn abs(self) -> Self {
        Self(self.0.wrapping_abs())
    }

    /// The nearest number within `-limit..=limit`.
    pub fn limit(self, limit: Self) -> Self {
        Self(calls::limit(self.0, limit.0))
    }
}

impl From<i16> for Fixed {
    fn from(whole: i16) -> Self {
        Self::new(whole)
    }
}

impl Add for Fixed {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Fixed {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Fixed {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl AddAssign for Fixed {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Fixed {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// Rounds down.
impl Mul for Fixed {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(calls::multiply(self.0, other.0))
    }
}

impl Mul<i16> for Fixed {
    type Output = Self;

    fn mul(self, whole: i16) -> Self {
        Self(self.0.wrapping_mul(whole.into()))
    }
}

impl Mul<Fixed> for i16 {
    type Output = Fixed;

    fn mul(self, value: Fixed) -> Fixed {
        value * self
    }
}

/// Rounds towards zero. Dividing by zero panics.
impl Div for Fixed {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        assert!(other.0 != 0, "attempt to divide by zero");
        Self(calls::divide(self.0, other.0))
    }
}

/// Rounds towards zero. Dividing by zero panics.
impl Div<i16> for Fixed {
    type Output = Self;

    fn div(self, whole: i16) -> Self {
        Self(self.0.wrapping_div(whole.into()))
    }
}

/// In decimal, with the fewest digits that tell it from its neighbours, or as many as a precision
/// asks for, up to 16.
///
/// ```
/// # use x4k_sdk::Fixed;
/// assert_eq!(format!("{} {:.2}", Fixed::ratio(-3, 2), Fixed::ratio(2, 3)), "-1.5 0.67");
/// ```
impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const POINT: usize = 5;
        let mut text = *b"00000.0000000000000000";
        let size = self.0.unsigned_abs();
        let (mut whole, mut rest) = (size >> 16, size & 0xffff);
        for digit in text[..POINT].iter_mut().rev() {
            (*digit, whole) = (b'0' + (whole % 10) as u8, whole / 10);
        }
        let (mut decimals, mut tolerance) = (0, 1u32);
        while match f.precision() {
            Some(wanted) => decimals < wanted.min(16),
            None => 2 * rest.min(0x1_0000 - rest) >= tolerance,
        } {
            decimals += 1;
            text[POINT + decimals] += ((rest * 10) >> 16) as u8;
            (rest, tolerance) = ((rest * 10) & 0xffff, tolerance.wrapping_mul(10));
        }
        let text = &mut text[..POINT + decimals + usize::from(decimals > 0)];
        let mut carries = rest + u32::from(text[text.len() - 1] % 2) > 0x8000;
        for digit in text.iter_mut().rev().filter(|digit| **digit != b'.') {
            *digit += u8::from(carries);
            carries = *digit > b'9';
            *digit = if carries { b'0' } else { *digit };
        }
        let zeros = text[..POINT - 1].iter().take_while(|&&digit| digit == b'0');
        // SAFETY: the bytes are ASCII.
        let digits = unsafe { core::str::from_utf8_unchecked(&text[zeros.count()..]) };
        f.pad_integral(self.0 >= 0, "", digits)
    }
}

/// Has the sign of the left side, as for integers. A right side of zero panics.
impl Rem for Fixed {
    type Output = Self;

    fn rem(self, other: Self) -> Self {
        Self(self.0.wrapping_rem(other.0))
    }
}

/// Multiplies by a power of two.
impl Shl<u8> for Fixed {
    type Output = Self;

    fn shl(self, bits: u8) -> Self {
        Self(self.0 << bits)
    }
}

/// Divides by a power of two, rounding down, which is shorter than `/`.
impl Shr<u8> for Fixed {
    type Output = Self;

    fn shr(self, bits: u8) -> Self {
        Self(self.0 >> bits)
    }
}

impl MulAssign for Fixed {
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}

impl MulAssign<i16> for Fixed {
    fn mul_assign(&mut self, whole: i16) {
        *self = *self * whole;
    }
}

impl DivAssign for Fixed {
    fn div_assign(&mut self, other: Self) {
        *self = *self / other;
    }
}

impl DivAssign<i16> for Fixed {
    fn div_assign(&mut self, whole: i16) {
        *self = *self / whole;
    }
}

impl RemAssign for Fixed {
    fn rem_assign(&mut self, other: Self) {
        *self = *self % other;
    }
}

impl ShlAssign<u8> for Fixed {
    fn shl_assign(&mut self, bits: u8) {
        *self = *self << bits;
    }
}

impl ShrAssign<u8> for Fixed {
    fn shr_assign(&mut self, bits: u8) {
        *self = *self >> bits;
    }
}
