//! Positions, velocities and accelerations.

use super::{Angle, Fixed};
use crate::calls;
use core::ops::{Add, AddAssign, Mul, Neg, Shr, Sub, SubAssign};

/// A pair of [`Fixed`] numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Vector {
    /// Rightwards.
    pub x: Fixed,
    /// Downwards.
    pub y: Fixed,
}

impl Vector {
    /// (0, 0).
    pub const ZERO: Self = Self::new(Fixed::ZERO, Fixed::ZERO);

    /// A vector from its parts.
    pub const fn new(x: Fixed, y: Fixed) -> Self {
        Self { x, y }
    }

    /// A vector of whole dots.
    pub const fn from_dots(x: i16, y: i16) -> Self {
        Self::new(Fixed::new(x), Fixed::new(y))
    }

    /// The vector of a direction and a length.
    pub fn polar(angle: Angle, length: Fixed) -> Self {
        let (x, y) = calls::polar(angle.0, length.to_bits());
        Self::new(Fixed::from_bits(x), Fixed::from_bits(y))
    }

    /// Its direction.
    pub fn angle(self) -> Angle {
        Angle(calls::direction(self.x.to_bits(), self.y.to_bits()))
    }

    /// Limits each part to `-limit..=limit`.
    pub fn limit(self, limit: Fixed) -> Self {
        Self::new(self.x.limit(limit), self.y.limit(limit))
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        self.x += other.x;
        self.y += other.y;
    }
}

impl SubAssign for Vector {
    fn sub_assign(&mut self, other: Self) {
        self.x -= other.x;
        self.y -= other.y;
    }
}

impl Mul<Fixed> for Vector {
    type Output = Self;

    fn mul(self, factor: Fixed) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// Divides by a power of two, rounding down.
impl Shr<u8> for Vector {
    type Output = Self;

    fn shr(self, bits: u8) -> Self {
        Self::new(self.x >> bits, self.y >> bits)
    }
}
