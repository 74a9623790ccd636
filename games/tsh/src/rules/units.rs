//! Lengths count 32nds of a dot, so that 16 bits hold them.

use x4k_sdk::math::VectorOf;

const FRACTION_BITS: u8 = 5;
/// One dot of the screen.
pub const DOT: i16 = 1 << FRACTION_BITS;

/// A position, velocity, acceleration or size.
pub type Vector = VectorOf<i16>;

pub const fn dots(x: i16, y: i16) -> Vector {
    Vector::new(x * DOT, y * DOT)
}

pub fn to_dots(vector: Vector) -> Vector {
    vector >> FRACTION_BITS
}
