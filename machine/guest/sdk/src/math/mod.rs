//! Fixed-point numbers, vectors, angles and hit boxes. They all work under `cargo test` too.
//!
//! ```
//! use x4k_sdk::{Angle, Fixed, Vector};
//!
//! let (enemy, player) = (Vector::from_dots(100, 50), Vector::from_dots(100, 200));
//! let aim = (player - enemy).angle();
//! assert_eq!(aim, Angle::DOWN);
//! let bullet = enemy + Vector::polar(aim, Fixed::ratio(5, 2));
//! assert_eq!(bullet.y.floor(), 52);
//! ```

mod angle;
mod boxes;
mod fixed;
#[doc(hidden)]
pub mod portable;
mod vector;

use crate::calls;

pub use angle::Angle;
pub use boxes::{HitBox, Rect};
pub use fixed::Fixed;
pub use vector::{Vector, VectorOf};

/// The length of (`x`, `y`), rounded down.
pub fn distance(x: i16, y: i16) -> u16 {
    calls::distance(x, y)
}

/// Moves `value` towards `target` by `step` at most.
pub fn approach(value: i16, target: i16, step: i16) -> i16 {
    calls::approach(value, target, step)
}
