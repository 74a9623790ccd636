//! The sprite queue.
//!
//! Each frame, [`put`] whatever should be seen, front first, then call
//! [`present`](crate::frame::present). A timer interrupt copies the finished queue to the hardware
//! in the vertical blank, so a half-built frame is never shown.
//!
//! The hardware shows 128 patterns, 32 to a line. The queue takes 255, and past either limit they
//! take turns. Patterns that are off the screen are dropped and count for nothing.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! const HERO: Patterns = patterns!("hero.png", "frame 16x32");
//! HERO.load();
//! sprites::put(100, 80, HERO.sprite(2).flip_x(true));
//! frame::present();
//! ```

use crate::{Tile, calls};

/// What to show: a pattern or a block of them, with flips, palette and priority.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Sprite(pub(crate) u32);

impl Sprite {
    /// One 16x16 pattern, in the palette that it was loaded with, in front of the BG planes.
    pub const fn new(pattern: u8) -> Self {
        Self(pattern as u32)
    }

    /// A block of consecutive patterns, row by row: 1 to 16 `across` and `down`.
    pub const fn sized(self, across: u8, down: u8) -> Self {
        Self(self.0 & !0x0F0F_0000 | (across as u32 - 1) << 16 | (down as u32 - 1) << 24)
    }

    /// The sprite that starts `patterns` further on: another frame of an animation.
    pub const fn offset(self, patterns: u8) -> Self {
        Self(self.0.wrapping_add(patterns as u32))
    }

    /// Uses palette block 1-15 instead of its own. Choose a block once: they do not replace each
    /// other.
    pub const fn palette(self, block: u8) -> Self {
        Self(self.0 | (block as u32) << 8)
    }

    /// Mirrors it left to right, if `flip`.
    pub const fn flip_x(self, flip: bool) -> Self {
        if flip { Self(self.0 ^ 0x4000) } else { self }
    }

    /// Mirrors it top to bottom, if `flip`.
    pub const fn flip_y(self, flip: bool) -> Self {
        if flip { Self(self.0 ^ 0x8000) } else { self }
    }

    /// Puts it behind the front BG plane.
    pub const fn between_planes(self) -> Self {
        Self(self.0 & !0x30_0000 | 0x10_0000)
    }

    /// Puts it behind both BG planes.
    pub const fn behind_planes(self) -> Self {
        Self(self.0 & !0x30_0000 | 0x20_0000)
    }

    /// With its top left corner at (`x`, `y`), for [`put_all`].
    pub const fn at(self, x: i16, y: i16) -> Placed {
        Placed { x, y, sprite: self }
    }

    /// Its first pattern as a cell of a 16x16 BG plane.
    pub const fn tile(self) -> Tile {
        Tile(self.0 as u16)
    }
}

/// A sprite and its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Placed {
    pub x: i16,
    pub y: i16,
    pub sprite: Sprite,
}

/// Queues many sprites, as [`put`] would one by one. It is quicker for sprites of one pattern.
///
/// ```no_run
/// # use x4k_sdk::prelude::*;
/// let mut snow = [Sprite::new(1).at(0, 0); 100];
/// for (flake, n) in snow.iter_mut().zip(0..) {
///     (flake.x, flake.y) = (n * 4, random::between(0, 240));
/// }
/// sprites::put_all(&snow);
/// ```
pub fn put_all(sprites: &[Placed]) {
    calls::put_sprites(sprites);
}

/// Queues a sprite with its top left corner at (`x`, `y`).
pub fn put(x: i16, y: i16, sprite: Sprite) {
    calls::put_sprite(x, y, sprite.0);
}

/// Queues a sprite with its centre at (`x`, `y`).
pub fn put_centred(x: i16, y: i16, sprite: Sprite) {
    calls::put_sprite_centred(x, y, sprite.0);
}
