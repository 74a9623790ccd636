//! Pattern RAM: the pictures that sprites and BG cells show.
//!
//! It holds 256 patterns of 16x16, less 64 at the top for each BG plane in use. The first 64 are
//! also the 256 tiles of the 8x8 planes: pattern `p` is tiles `4p` to `4p + 3`.

use crate::formats::sheet::{HIGH_FRAME, PADDED, STREAMED};
use crate::{Palette, Sprite, Tile, calls};

/// A sheet of patterns and their palettes, made by [`patterns!`](crate::patterns!).
///
/// The sheet is cut into frames, in reading order. The firmware remembers each pattern's palette
/// block, so a sheet may have up to 15 palettes and its sprites need not name them.
///
/// A sheet that is too large for pattern RAM is *streamed*: [`load`](Self::load) it as any other,
/// and each frame is copied in when a sprite first shows it. Its frames cannot be BG tiles.
#[derive(Clone, Copy, Debug)]
pub struct Patterns {
    bytes: &'static u8,
    /// The upper word of its sprites.
    shape: u16,
    first: u8,
    /// From one frame's first pattern to the next's.
    stride: u8,
}

impl Patterns {
    /// # Safety
    ///
    /// The bytes must be the converter's, at an even address: the firmware trusts them.
    #[doc(hidden)]
    pub const unsafe fn from_bytes(bytes: &'static [u8], first: u8, across: u8, down: u8) -> Self {
        Self {
            bytes: &bytes[0],
            shape: (Sprite::new(0).sized(across, down).0 >> 16) as u16,
            first,
            stride: across * down,
        }
    }

    #[doc(hidden)]
    pub const fn padded(self) -> Self {
        let shape = self.shape | PADDED;
        Self { shape, ..self }
    }

    #[doc(hidden)]
    pub const fn streamed(self) -> Self {
        let first = self.first as u16;
        Self {
            bytes: self.bytes,
            shape: STREAMED | first >> 4 << 8 | first & 15,
            first: 0,
            stride: 1,
        }
    }

    #[doc(hidden)]
    #[cfg(not(target_arch = "m68k"))]
    pub const fn stand_in(options: &str) -> Self {
        use crate::host::option;
        let (first, _) = option(options, "at", (1, 0));
        let (cell, _) = option(options, "cell", (16, 0));
        let (width, height) = option(options, "frame", (cell, cell));
        // SAFETY: there is no firmware to read the bytes.
        unsafe { Self::from_bytes(&[0], first, width.div_ceil(cell), height.div_ceil(cell)) }
    }

    /// Copies the patterns and palettes to their places.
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
        Sprite((self.shape as u32) << 16 | self.first as u32)
            .offset(frame.wrapping_mul(self.stride))
    }

    /// The same for the frames of an [`Animation`](crate::Animation), and those beyond 255.
    pub const fn frame(self, frame: u16) -> Sprite {
        Sprite(self.sprite(frame as u8).0 | (frame << 4 & HIGH_FRAME) as u32)
    }

    /// The first of the palette blocks that it loads, wherever they were placed.
    pub fn palette(self) -> Palette {
        const FIRST_BLOCK: usize = 7;
        if cfg!(not(target_arch = "m68k")) {
            crate::host::console_only();
        }
        // SAFETY: the byte is within the header.
        Palette::block(unsafe { *(self.bytes as *const u8).add(FIRST_BLOCK) })
    }

    /// The first cell of a frame as a BG tile. [`Plane::put_block`](crate::Plane::put_block)
    /// draws a frame of several.
    pub const fn tile(self, frame: u8) -> Tile {
        Tile::new(self.first).offset(frame.wrapping_mul(self.stride))
    }
}
