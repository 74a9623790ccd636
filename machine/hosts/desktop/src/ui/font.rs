//! The windows' fonts: Noto Sans Mono for Latin-1, and GNU Unifont's dots for every other script.

use std::cell::RefCell;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use unifont_bitmap::Unifont;

const UNIFONT_HEIGHT: i32 = 16;

thread_local! {
    /// It unpacks each block of characters as that is first asked for.
    static UNIFONT: RefCell<Box<Unifont>> = RefCell::new(Box::new(Unifont::open()));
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
        if letter <= 'ÿ' {
            self.advance()
        } else {
            self.unifont_scale() * with_unifont_glyph(letter, |width, _| width)
        }
    }

    /// Calls `ink` with the place of each pixel that a character covers, and how much, in 256ths.
    pub(super) fn trace(self, letter: char, mut ink: impl FnMut(i32, i32, u32)) {
        match letter {
            ' ' | '\t' | '\n' => {}
            ..='ÿ' => {
                let glyph = get_raster(letter, self.0, self.1)
                    .or_else(|| get_raster(char::REPLACEMENT_CHARACTER, self.0, self.1));
                for (y, row) in (0..).zip(glyph.iter().flat_map(|glyph| glyph.rows())) {
                    for (x, &coverage) in (0..).zip(row).filter(|(_, coverage)| **coverage != 0) {
                        ink(x, y, u32::from(coverage) + 1);
                    }
                }
            }
            _ => with_unifont_glyph(letter, |width, dots| {
                let scale = self.unifont_scale();
                let top = (self.height() - UNIFONT_HEIGHT * scale) / 2;
                for y in 0..UNIFONT_HEIGHT * scale {
                    for x in 0..width * scale {
                        let dot = (y / scale * width + x / scale) as usize;
                        if dots[dot / 8] & 0x80 >> (dot % 8) != 0 {
                            ink(x, top + y, 256);
                        }
                    }
                }
            }),
        }
    }

    fn unifont_scale(self) -> i32 {
        self.height() / UNIFONT_HEIGHT
    }
}

/// Lends a glyph's width, and its dots as bits, row by row.
fn with_unifont_glyph<T>(letter: char, take: impl FnOnce(i32, &[u8]) -> T) -> T {
    UNIFONT.with_borrow_mut(|unifont| {
        let glyph = unifont.load_bitmap(letter.into());
        take(glyph.get_dimensions().0, glyph.get_bytes())
    })
}
