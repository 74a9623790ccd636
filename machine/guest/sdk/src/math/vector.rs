//! Positions, velocities and accelerations.

use super::{Angle, Fixed};
use crate::calls;
use core::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Shl, ShlAssign, Shr, ShrAssign, Sub,
    SubAssign,
};

/// A pair of [`Fixed`] numbers. [`VectorOf`] lists what it can do.
///
/// ```
/// use x4k_sdk::{Fixed, Vector};
///
/// let (mut position, mut velocity) = (Vector::from_dots(10, 10), Vector::from_dots(4, -2));
/// velocity *= Fixed::ratio(3, 4);
/// position += velocity * 2;
/// assert_eq!(position.floor(), (16, 7));
/// ```
pub type Vector = VectorOf<Fixed>;

/// A pair of numbers, with the arithmetic that they have.
///
/// [`Vector`] suits most games. `VectorOf<i16>`, in whole dots or a fraction of your choice, is for
/// hundreds of bullets: the 68000 adds and compares 16 bits faster than 32, and constant tables
/// can use `+` and `*` on integers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct VectorOf<T> {
    /// Rightwards.
    pub x: T,
    /// Downwards.
    pub y: T,
}

impl<T> VectorOf<T> {
    /// A vector from its parts.
    pub const fn new(x: T, y: T) -> Self {
        Self { x, y }
    }
}

impl VectorOf<Fixed> {
    /// (0, 0).
    pub const ZERO: Self = Self::new(Fixed::ZERO, Fixed::ZERO);

    /// A vector of whole dots.
    pub const fn from_dots(x: i16, y: i16) -> Self {
        Self::new(Fixed::new(x), Fixed::new(y))
    }

    /// The vector of a direction and a length.
    pub fn polar(angle: Angle, length: Fixed) -> Self {
        let (x, y) = calls::polar(angle.0, length.to_bits());
        Self::new(Fixed::from_bits(x), Fixed::from_bits(y))
    }

    /// The dot that it is in.
    pub const fn floor(self) -> (i16, i16) {
        (self.x.floor(), self.y.floor())
    }

    /// Its direction.
    pub fn angle(self) -> Angle {
        Angle(calls::direction(self.x.to_bits(), self.y.to_bits()))
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> Fixed {
        self.x * other.x + self.y * other.y
    }

    /// Limits each part to `-limit..=limit`.
    pub fn limit(self, limit: Fixed) -> Self {
        Self::new(self.x.limit(limit), self.y.limit(limit))
    }

    /// Whether it is inside the box that extends `reach` each way from `centre`. The left and top
    /// edges are inside.
    #[inline(always)]
    pub fn is_within(self, reach: Self, centre: Self) -> bool {
        // Left of the box, the unsigned distance from its left edge is huge.
        let inside = |part: Fixed, centre: Fixed, reach: Fixed| {
            ((part - centre + reach).to_bits() as u32) < (reach + reach).to_bits() as u32
        };
        inside(self.x, centre.x, reach.x) && inside(self.y, centre.y, reach.y)
    }
}

impl VectorOf<i16> {
    /// (0, 0).
    pub const ZERO: Self = Self::new(0, 0);

    /// The vector of a direction and a length.
    pub fn polar(angle: Angle, length: i16) -> Self {
        Self::new((angle + Angle::DOWN).wave(length), angle.wave(length))
    }

    /// Its direction.
    pub fn angle(self) -> Angle {
        Angle::towards(self.x, self.y)
    }

    /// Limits each part to `-limit..=limit`.
    pub fn limit(self, limit: i16) -> Self {
        let hold = |part: i16| part.min(limit).max(-limit);
        Self::new(hold(self.x), hold(self.y))
    }

    /// Whether it is inside the box that extends `reach` each way from `centre`. The left and top
    /// edges are inside.
    #[inline(always)]
    pub fn is_within(self, reach: Self, centre: Self) -> bool {
        let inside = |part: i16, centre: i16, reach: i16| {
            (part.wrapping_sub(centre).wrapping_add(reach) as u16)
                < reach.wrapping_add(reach) as u16
        };
        inside(self.x, centre.x, reach.x) && inside(self.y, centre.y, reach.y)
    }
}

impl<T: Neg<Output = T>> Neg for VectorOf<T> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl<T: Add<Output = T>> Add for VectorOf<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<T: AddAssign> AddAssign for VectorOf<T> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.x += other.x;
        self.y += other.y;
    }
}

impl<T: Sub<Output = T>> Sub for VectorOf<T> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<T: SubAssign> SubAssign for VectorOf<T> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        self.x -= other.x;
        self.y -= other.y;
    }
}

impl<T: Mul<By, Output = T>, By: Copy> Mul<By> for VectorOf<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: By) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl<T: MulAssign<By>, By: Copy> MulAssign<By> for VectorOf<T> {
    #[inline(always)]
    fn mul_assign(&mut self, factor: By) {
        self.x *= factor;
        self.y *= factor;
    }
}

impl<T: Div<By, Output = T>, By: Copy> Div<By> for VectorOf<T> {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: By) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

impl<T: DivAssign<By>, By: Copy> DivAssign<By> for VectorOf<T> {
    #[inline(always)]
    fn div_assign(&mut self, divisor: By) {
        self.x /= divisor;
        self.y /= divisor;
    }
}

impl<T: Shl<u8, Output = T>> Shl<u8> for VectorOf<T> {
    type Output = Self;

    fn shl(self, bits: u8) -> Self {
        Self::new(self.x << bits, self.y << bits)
    }
}

impl<T: ShlAssign<u8>> ShlAssign<u8> for VectorOf<T> {
    fn shl_assign(&mut self, bits: u8) {
        self.x <<= bits;
        self.y <<= bits;
    }
}

impl<T: Shr<u8, Output = T>> Shr<u8> for VectorOf<T> {
    type Output = Self;

    fn shr(self, bits: u8) -> Self {
        Self::new(self.x >> bits, self.y >> bits)
    }
}

impl<T: ShrAssign<u8>> ShrAssign<u8> for VectorOf<T> {
    fn shr_assign(&mut self, bits: u8) {
        self.x >>= bits;
        self.y >>= bits;
    }
}
