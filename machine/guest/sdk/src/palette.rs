//! Colours and palettes.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! // A night sky for a gradient of eight inks, and a white copy of block 1 for a hit flash.
//! Palette::PAGES.ramp(8, 15, Colour::hex(0x000020), Colour::hex(0x4060c0));
//! Palette::block(15).tint(Palette::block(1), Colour::WHITE, 12);
//! ```

use crate::calls;

/// A colour as the hardware keeps it: `GGGGG RRRRR BBBBB I`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Colour(pub u16);

impl Colour {
    /// Lets the layers behind show through.
    pub const CLEAR: Self = Self(0);
    /// Opaque black.
    pub const BLACK: Self = Self(1);
    /// The brightest white.
    pub const WHITE: Self = Self(0xFFFF);

    /// An opaque colour from red, green and blue of 0 to 31.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self((green as u16 & 31) << 11 | (red as u16 & 31) << 6 | (blue as u16 & 31) << 1 | 1)
    }

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(code: u32) -> Self {
        Self::rgb((code >> 19) as u8, (code >> 11) as u8, (code >> 3) as u8)
    }

    /// # Safety
    ///
    /// The bytes must be at an even address.
    #[doc(hidden)]
    pub const unsafe fn from_bytes(bytes: &[u8]) -> &[Self] {
        // SAFETY: any two aligned bytes are a colour.
        unsafe { core::slice::from_raw_parts(bytes.as_ptr() as *const Self, bytes.len() / 2) }
    }

    /// The colour `sixteenths` of the way to another.
    pub fn mix(self, other: Self, sixteenths: u8) -> Self {
        Self(calls::mix_colours(self.0, other.0, sixteenths))
    }
}

/// A palette, or a block of 16 colours in one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Palette(pub(crate) u8);

impl Palette {
    /// The graphic pages' 256 colours, of which 16-colour pages use the first 16. Those start as
    /// the named [`Ink`](crate::Ink)s.
    pub const PAGES: Self = Self(0);
    /// The text plane's 16 colours, which are also block 0. They start as the named inks.
    pub const TEXT: Self = Self::block(0);

    /// One of the 16 blocks for sprites and BG cells.
    pub const fn block(number: u8) -> Self {
        Self(16 + number)
    }

    /// Sets one colour.
    pub fn set(self, index: u8, colour: Colour) {
        calls::set_colour(self.0, index, colour.0);
    }

    /// Reads one colour.
    pub fn get(self, index: u8) -> Colour {
        Colour(calls::get_colour(self.0, index))
    }

    /// Sets colours from index 0 on, running into the following blocks.
    pub fn load(self, colours: &[Colour]) {
        calls::load_colours(self.0, colours);
    }

    /// Sets colours `first` to `last`, inclusive, to even steps between two colours.
    pub fn ramp(self, first: u8, last: u8, from: Colour, to: Colour) {
        calls::ramp_colours(self.0, first, last, from.0, to.0);
    }

    /// Moves each of colours `first` to `last`, inclusive, up one place, and the last to the first.
    pub fn rotate(self, first: u8, last: u8) {
        calls::rotate_colours(self.0, first, last);
    }

    /// Sets colours 1-15 to those of `source`, mixed `sixteenths` of the way to `colour`.
    pub fn tint(self, source: Self, colour: Colour, sixteenths: u8) {
        calls::tint_colours(self.0, source.0, colour.0, sixteenths);
    }
}
