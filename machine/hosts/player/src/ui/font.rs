//! The player's fonts: Noto Sans Mono for Latin-1, and the host's dots for every other script.

use std::sync::OnceLock;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

const GLYPH_HEIGHT: i32 = 16;

/// A character beyond Latin-1, 16 dots high.
#[derive(Clone, Copy)]
pub struct Glyph {
    /// Up to 16.
    pub width: i32,
    /// The highest bit is the leftmost dot.
    pub rows: [u16; GLYPH_HEIGHT as usize],
}

static GLYPHS: OnceLock<fn(char) -> Glyph> = OnceLock::new();

/// Names the source of the characters beyond Latin-1, which is too large for every host to carry.
/// Without one they show as replacement marks. Only the first call counts.
pub fn use_glyphs(source: fn(char) -> Glyph) {
    GLYPHS.get_or_init(|| source);
}

fn host_glyph(letter: char) -> Option<Glyph> {
    (GLYPHS.get().filter(|_| letter > 'ÿ')).map(|source| source(letter))
}

#[derive(Clone, Copy)]
pub struct Font(FontWeight, RasterHeight);

impl Font {
    pub const SMALL: Self = Self(FontWeight::Regular, RasterHeight::Size16);
    pub const BODY: Self = Self(FontWeight::Regular, RasterHeight::Size20);
    pub const BOLD: Self = Self(FontWeight::Bold, RasterHeight::Size20);
    pub const TITLE: Self = Self(FontWeight::Bold, RasterHeight::Size32);

    pub fn height(self) -> i32 {
        self.1.val() as i32
    }

    /// The width of every character of Latin-1.
    pub fn advance(self) -> i32 {
        get_raster_width(self.0, self.1) as i32
    }

    pub fn width_of(self, text: &str) -> i32 {
        text.chars().map(|letter| self.letter_width(letter)).sum()
    }

    pub(super) fn letter_width(self, letter: char) -> i32 {
        host_glyph(letter).map_or(self.advance(), |glyph| glyph.width * self.glyph_scale())
    }

    /// Calls `ink` with the place of each pixel that a character covers, and how much, in 256ths.
    pub(super) fn trace(self, letter: char, mut ink: impl FnMut(i32, i32, u32)) {
        if let Some(glyph) = host_glyph(letter) {
            let scale = self.glyph_scale();
            let top = (self.height() - GLYPH_HEIGHT * scale) / 2;
            for y in 0..GLYPH_HEIGHT * scale {
                let row = glyph.rows[(y / scale) as usize];
                for x in (0..glyph.width * scale).filter(|x| row & 0x8000 >> (x / scale) != 0) {
                    ink(x, top + y, 256);
                }
            }
        } else if !matches!(letter, ' ' | '\t' | '\n') {
            let glyph = get_raster(letter, self.0, self.1)
                .or_else(|| get_raster(char::REPLACEMENT_CHARACTER, self.0, self.1));
            for (y, row) in (0..).zip(glyph.iter().flat_map(|glyph| glyph.rows())) {
                for (x, &coverage) in (0..).zip(row).filter(|(_, coverage)| **coverage != 0) {
                    ink(x, y, u32::from(coverage) + 1);
                }
            }
        }
    }

    fn glyph_scale(self) -> i32 {
        self.height() / GLYPH_HEIGHT
    }
}
