//! Directions.

use super::Fixed;
use crate::calls;
use core::ops::{Add, AddAssign, Neg, Sub};

/// A direction in 256ths of a turn, clockwise on the screen from the right.
///
/// ```
/// use x4k_sdk::Angle;
///
/// assert_eq!(Angle::towards(-5, -5), Angle(160));
/// let bob = Angle(64).wave(12); // 12 dots at the top of its swing
/// assert_eq!(bob, 12);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Angle(pub u8);

#[allow(missing_docs)]
impl Angle {
    pub const RIGHT: Self = Self(0);
    pub const DOWN: Self = Self(64);
    pub const LEFT: Self = Self(128);
    pub const UP: Self = Self(192);
}

impl Angle {
    /// The arctangent: the direction of (`x`, `y`). That of (0, 0) is right.
    pub fn towards(x: i16, y: i16) -> Self {
        Self(calls::arctangent(x, y))
    }

    /// The sine: how far down a step of 1 goes.
    pub fn sin(self) -> Fixed {
        Fixed::from_bits(calls::sine(self.0))
    }

    /// The cosine: how far right a step of 1 goes.
    pub fn cos(self) -> Fixed {
        (self + Self::DOWN).sin()
    }

    /// The sine times `amplitude`, to the nearest whole number.
    pub fn wave(self, amplitude: i16) -> i16 {
        calls::wave(self.0, amplitude)
    }

    /// The shortest turn to `target`; clockwise is positive.
    pub const fn turn_to(self, target: Self) -> i8 {
        target.0.wrapping_sub(self.0) as i8
    }
}

impl Add for Angle {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Angle {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl AddAssign for Angle {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
