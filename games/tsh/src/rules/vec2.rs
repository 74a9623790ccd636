//! Fixed point in 16 bits, which the 68000 adds twice as fast as the SDK's 32.

use core::ops::{Add, AddAssign, Mul, Shr, Sub};
use x4k_sdk::Angle;

const FRACTION_BITS: u8 = 5;
/// One dot of the screen.
pub const DOT: i16 = 1 << FRACTION_BITS;

/// A position, velocity, acceleration or size, in 32nds of a dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vec2 {
    pub x: i16,
    pub y: i16,
}

impl Vec2 {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(x: i16, y: i16) -> Self {
        Self { x, y }
    }

    pub const fn dots(x: i16, y: i16) -> Self {
        Self::new(x * DOT, y * DOT)
    }

    pub fn polar(angle: Angle, length: i16) -> Self {
        Self::new((angle + Angle::DOWN).wave(length), angle.wave(length))
    }

    pub fn to_dots(self) -> Self {
        self >> FRACTION_BITS
    }

    pub fn angle(self) -> Angle {
        Angle::towards(self.x, self.y)
    }

    /// Holds each part to `-limit..=limit`.
    pub fn limit(self, limit: i16) -> Self {
        let hold = |part: i16| part.min(limit).max(-limit);
        Self::new(hold(self.x), hold(self.y))
    }

    /// Whether it is inside the box that extends `reach` each way from `centre`.
    #[inline(always)]
    pub fn is_within(self, reach: Self, centre: Self) -> bool {
        // Left of the box, the unsigned distance from its left edge is huge.
        let inside = |part: i16, centre: i16, reach: i16| {
            ((part - centre + reach) as u16) < (reach + reach) as u16
        };
        inside(self.x, centre.x, reach.x) && inside(self.y, centre.y, reach.y)
    }
}

impl Add for Vec2 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.x += other.x;
        self.y += other.y;
    }
}

impl Sub for Vec2 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i16> for Vec2 {
    type Output = Self;

    fn mul(self, factor: i16) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Shr<u8> for Vec2 {
    type Output = Self;

    fn shr(self, bits: u8) -> Self {
        Self::new(self.x >> bits, self.y >> bits)
    }
}
