//! The pen, and the shapes that it draws.
//!
//! The firmware keeps one pen: a [`Surface`] to draw on and a [`Style`]. Shapes and
//! [`text`](mod@crate::text) both use it. It starts on the text plane, in [`Style::PLAIN`].
//!
//! Because patterns are a surface, a game can make its sprites from fonts and shapes:
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! const TILE: Style = Style::PLAIN.paper(Ink::BLUE).shadow(Ink::NAVY).font(Font::Wide);
//! draw::on(Surface::patterns(4, 2));
//! draw::style(TILE);
//! draw::panel(0, 0, 32, 32);
//! text::character(8, 8, '7');
//! sprites::put(100, 100, Sprite::new(4).sized(2, 2));
//! ```

use crate::formats::markup::OWN_FONT;
use crate::{Page, calls};

/// An index into the surface's palette. The names are the colours that the text plane and the
/// pages start with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Ink(pub u8);

#[allow(missing_docs)]
impl Ink {
    /// Transparent: drawing in it erases.
    pub const CLEAR: Self = Self(0);
    pub const BLACK: Self = Self(1);
    pub const NAVY: Self = Self(2);
    pub const BLUE: Self = Self(3);
    pub const SKY: Self = Self(4);
    pub const WHITE: Self = Self(5);
    pub const YELLOW: Self = Self(6);
    pub const ORANGE: Self = Self(7);
    pub const RED: Self = Self(8);
    pub const MAROON: Self = Self(9);
    pub const PURPLE: Self = Self(10);
    pub const PINK: Self = Self(11);
    pub const LIME: Self = Self(12);
    pub const GREEN: Self = Self(13);
    pub const SILVER: Self = Self(14);
    pub const SLATE: Self = Self(15);
}

/// The firmware's fonts. Each has ASCII, Latin-1, hiragana, katakana, Japanese punctuation and
/// `←↑→↓▲▼◀▶●○■□◆◇★☆♪♥×©！？…`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Font {
    /// 8x8. Lines are 12 dots apart.
    Small,
    /// 16 dots high: ASCII and Latin-1 letters are 8 wide, the rest 16. Lines are 20 dots apart.
    Large,
    /// 16x16 throughout. Lines are 20 dots apart.
    Wide,
}

/// How the pen draws. Build styles as constants: each then costs one argument.
///
/// Its inks are 0-15; [`ink`] and [`colour`] reach the rest on deeper pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Style(u32);

impl Style {
    /// Small, white and left-aligned, on clear paper, with no shadow.
    pub const PLAIN: Self = Self(Ink::WHITE.0 as u32);

    const fn with(self, shift: u8, mask: u32, value: u8) -> Self {
        Self(self.0 & !(mask << shift) | (value as u32 & mask) << shift)
    }

    /// The colour of letters and shapes.
    pub const fn ink(self, ink: Ink) -> Self {
        self.with(0, 15, ink.0)
    }

    /// The colour behind letters, and of a [`panel`]'s face.
    pub const fn paper(self, ink: Ink) -> Self {
        self.with(4, 15, ink.0)
    }

    /// The colour of the shadow below and to the right of letters. [`Ink::CLEAR`] is no shadow.
    pub const fn shadow(self, ink: Ink) -> Self {
        self.with(8, 15, ink.0)
    }

    /// The font.
    pub const fn font(self, font: Font) -> Self {
        self.with(12, 3, font as u8)
    }

    /// The [`Typeface`](crate::Typeface) that was selected last, in place of a [`Font`].
    pub const fn own_font(self) -> Self {
        self.with(12, 3, OWN_FONT)
    }

    /// Draws letters without their paper, so that they no longer replace what is under them.
    pub const fn transparent(self) -> Self {
        self.with(14, 1, 1)
    }

    /// Centres each line of text on its `x`.
    pub const fn centred(self) -> Self {
        self.with(16, 3, 1)
    }

    /// Ends each line of text at its `x`.
    pub const fn right_aligned(self) -> Self {
        self.with(16, 3, 2)
    }

    /// Magnifies letters 1 to 4 times.
    pub const fn scale(self, times: u8) -> Self {
        self.with(18, 3, times - 1)
    }

    /// Shades letters and [`fill`]s from top to bottom with 1 to 16 consecutive inks.
    pub const fn gradient(self, inks: u8) -> Self {
        self.with(20, 15, inks - 1)
    }
}

/// Something to draw on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Surface(u16);

impl Surface {
    /// The text plane: 1024x1024, 16 colours, in front of everything.
    pub const TEXT: Self = Self(0);

    /// A graphic page.
    pub const fn page(page: Page) -> Self {
        Self(1 + page.0 as u16)
    }

    /// Pattern RAM from pattern `first` on, as a sheet that is `across` patterns wide. A square of
    /// that width is then one [`sized`](crate::Sprite::sized) sprite. Its inks are the text
    /// plane's, unless the sprite names another palette block.
    pub const fn patterns(first: u8, across: u8) -> Self {
        Self((across as u16) << 8 | first as u16)
    }
}

/// Moves the pen to another surface.
pub fn on(surface: Surface) {
    calls::set_surface(surface.0);
}

/// Sets the pen's whole style.
pub fn style(style: Style) {
    calls::set_style(style.0);
}

/// Changes only the ink.
pub fn ink(ink: Ink) {
    calls::set_ink(ink.0);
}

/// Changes only the paper.
pub fn paper(ink: Ink) {
    calls::set_paper(ink.0);
}

/// Changes the ink to a colour, for a page of 65536.
pub fn colour(colour: crate::Colour) {
    calls::set_direct_ink(colour.0);
}

/// Erases what has been drawn on the text plane or page that the pen is on.
pub fn clear() {
    calls::clear_surface();
}

/// Fills a rectangle with ink.
pub fn fill(x: i16, y: i16, width: i16, height: i16) {
    calls::fill(x, y, width, height);
}

/// Makes a rectangle transparent.
pub fn erase(x: i16, y: i16, width: i16, height: i16) {
    calls::erase(x, y, width, height);
}

/// Draws a rectangle's border, one dot thick.
pub fn outline(x: i16, y: i16, width: i16, height: i16) {
    calls::outline(x, y, width, height);
}

/// Draws a raised panel with cut corners: a face of paper, lit in ink from the top left, with the
/// shadow colour (or ink, if there is none) along the other two edges.
pub fn panel(x: i16, y: i16, width: i16, height: i16) {
    calls::panel(x, y, width, height);
}

/// Draws one dot.
pub fn dot(x: i16, y: i16) {
    calls::dot(x, y);
}

/// Draws a line, with both its ends.
pub fn line(from_x: i16, from_y: i16, to_x: i16, to_y: i16) {
    calls::line(from_x, from_y, to_x, to_y);
}

/// Fills a circle.
pub fn disc(x: i16, y: i16, radius: u8) {
    calls::disc(x, y, radius);
}

/// Draws an 8x8 shape of your own as if it were a letter, with the style's paper, shadow, scale
/// and gradient. Each byte is a row, with its top bit on the left.
pub fn icon(x: i16, y: i16, rows: &[u8; 8]) {
    calls::icon(x, y, rows);
}
