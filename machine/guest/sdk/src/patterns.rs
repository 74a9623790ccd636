//! Pattern RAM: the pictures that sprites and BG cells show.
//!
//! It holds 256 patterns of 16x16, less 64 at the top for each BG plane in use. The first 64 are
//! also the 256 tiles of the 8x8 planes: pattern `p` is tiles `4p` to `4p + 3`.

use crate::{Sprite, Tile, calls};

/// A sheet of patterns and their palettes, made by [`patterns!`](crate::patterns!).
///
/// The sheet is cut into frames, in reading order. The firmware remembers each pattern's palette
/// block, so a sheet may have up to 15 palettes and its sprites need not name them.
#[derive(Clone, Copy, Debug)]
pub struct Patterns {
    bytes: &'static u8,
    first: u8,
    across: u8,
    down: u8,
}

impl Patterns {
    /// # Safety
    ///
    /// The bytes must be the converter's, at an even address: the firmware trusts them.
    #[doc(hidden)]
    pub const unsafe fn from_bytes(bytes: &'static [u8], first: u8, across: u8, down: u8) -> Self {
        Self {
            bytes: &bytes[0],
            first,
            across,
            down,
        }
    }

    #[doc(hidden)]
    #[cfg(not(target_arch = "m68k"))]
    pub const fn stand_in(options: &str) -> Self {
        use crate::host::option;
        let (first, _) = option(options, "at", (1, 0));
        let (cell, _) = option(options, "cell", (16, 0));
        let (width, height) = option(options, "frame", (cell, cell));
        Self {
            bytes: &0,
            first,
            across: width / cell,
            down: height / cell,
        }
    }

    /// Copies the patterns and palettes to the places that the macro's options name.
    pub fn load(self) {
        calls::load_patterns(self.bytes);
    }

    /// Copies `count` of the sheet's patterns, from its `from`th, to pattern `to` and on, without
    /// their palettes. Swapping a pattern animates every cell that shows it.
    pub fn load_part(self, from: u16, count: u8, to: u8) {
        calls::load_some_patterns(self.bytes, from, count, to);
    }

    /// A frame of the sheet as a sprite.
    pub const fn sprite(self, frame: u8) -> Sprite {
        Sprite::new(self.first)
            .sized(self.across, self.down)
            .offset(frame.wrapping_mul(self.across * self.down))
    }

    /// The first cell of a frame as a BG tile. [`Plane::put_block`](crate::Plane::put_block)
    /// draws a frame of several.
    pub const fn tile(self, frame: u8) -> Tile {
        Tile::new(self.first).offset(frame.wrapping_mul(self.across * self.down))
    }
}
