//! Text and numbers, drawn with the [pen](crate::draw).
//!
//! Positions are in dots. Text replaces what was under it without flicker, so it can simply be
//! drawn again. It is fastest on the text plane, unscaled, at an `x` that is a multiple of 8.
//!
//! A [`Text`] carries its own positions, styles and panels, so one call draws a whole screen:
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! # let (score, lives) = (0, 3u8);
//! const TITLE: Text = text!(
//!     "{clear}{at 192 48}{centre}{wide}{scale 2}{ink white}{gradient 4}{shadow navy}METEOR\
//!      {plain}{at 192 160}{centre}STICK: MOVE\nA: FIRE"
//! );
//! TITLE.show();
//! text!("{plain}{at 8 8}SCORE {06}  SHIPS {1}").show().number(score).number(lives.into());
//! ```

use crate::calls;
use crate::formats::markup::ZERO_PADDED;

/// A string with markup, made by [`text!`](crate::text!) and stored in the asset bank.
///
/// | Markup | Effect |
/// |---|---|
/// | `{at X Y}` | Moves to a dot. A newline returns to this `X`, one line down |
/// | `{ink C}` `{paper C}` `{shadow C}` | Colours: a number, or an [`Ink`](crate::Ink)'s name |
/// | `{small}` `{large}` `{wide}` | The [`Font`](crate::Font) |
/// | `{own}` | The [`Typeface`] that was selected last. Characters that the firmware's fonts lack may follow it |
/// | `{scale N}` `{gradient N}` | As in [`Style`](crate::Style) |
/// | `{left}` `{centre}` `{right}` | How lines are aligned on `X` |
/// | `{transparent}` `{opaque}` | Whether letters are drawn with their paper |
/// | `{plain}` | Resets the style |
/// | `{on text}` `{on page N}` `{on patterns FIRST ACROSS}` | The [`Surface`](crate::Surface) |
/// | `{clear}` | Clears the surface |
/// | `{fill W H}` `{erase W H}` `{outline W H}` `{panel W H}` `{disc R}` | A shape, at the position |
/// | `{}` `{6}` `{06}` | A field for the [`Cursor`] to fill: as wide as needed, or padded to 6 with spaces or zeros |
/// | `{{` `}}` | A brace |
///
/// Markup changes the pen as the calls in [`draw`](crate::draw) would, and the changes last.
#[derive(Clone, Copy, Debug)]
pub struct Text(pub(crate) &'static u8);

impl Text {
    #[doc(hidden)]
    #[cfg(not(target_arch = "m68k"))]
    pub const STAND_IN: Self = Self(&0);

    /// # Safety
    ///
    /// The bytes must be the converter's, at an even address: the firmware trusts them.
    #[doc(hidden)]
    pub const unsafe fn from_bytes(bytes: &'static [u8]) -> Self {
        Self(&bytes[0])
    }

    /// Draws it, up to its first field.
    pub fn show(self) -> Cursor {
        calls::show_text(self.0);
        Cursor(())
    }

    /// Draws it, up to its first field, with every position in it measured from (`x`, `y`).
    pub fn show_at(self, x: i16, y: i16) -> Cursor {
        calls::show_text_at(x, y, self.0);
        Cursor(())
    }

    /// Undraws it: its letters and fields become paper, and its shapes transparent.
    pub fn erase(self) {
        calls::erase_text(self.0);
    }

    /// Shows and erases it in turn, when called every frame.
    pub fn blink(self) {
        calls::blink_text(self.0);
    }
}

/// A font of the game's own, made by [`font!`](crate::font!). It is drawn in the pen's ink, paper,
/// shadow, scale and gradient, as the firmware's are.
///
/// ```no_run
/// # use x4k_sdk::prelude::*;
/// font!("font.png", "frame 6x8, letters A-Z 0-9").select();
/// text!("{at 8 8}{own}LEVEL {}").show().number(1);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Typeface(&'static u8);

impl Typeface {
    #[doc(hidden)]
    #[cfg(not(target_arch = "m68k"))]
    pub const STAND_IN: Self = Self(&0);

    /// # Safety
    ///
    /// The bytes must be the converter's, at an even address: the firmware trusts them.
    #[doc(hidden)]
    pub const unsafe fn from_bytes(bytes: &'static [u8]) -> Self {
        Self(&bytes[0])
    }

    /// Makes it the pen's font. After another font or a new style, `{own}` and
    /// [`Style::own_font`](crate::Style::own_font) return to it.
    pub fn select(self) {
        calls::select_font(self.0);
    }
}

/// Where the last text stopped. Each method draws there; if that is a field of a [`Text`], the
/// text then goes on to its next field.
#[derive(Clone, Copy, Debug)]
pub struct Cursor(());

impl Cursor {
    /// Draws a number.
    pub fn number(self, value: u32) -> Self {
        calls::append_number(value);
        self
    }

    /// Draws a number that may be negative.
    pub fn signed(self, value: i32) -> Self {
        calls::append_signed(value);
        self
    }

    /// Draws a character.
    pub fn character(self, character: char) -> Self {
        calls::append_character(character);
        self
    }

    /// Draws a string.
    pub fn string(self, string: &str) -> Self {
        calls::append_string(string);
        self
    }

    /// Draws another text, which has no fields of its own.
    pub fn text(self, text: Text) -> Self {
        calls::append_text(text.0);
        self
    }

    /// Draws one line of `list`, counted from 0: a cheap way to choose among messages.
    pub fn choice(self, list: Text, line: u8) -> Self {
        calls::append_choice(list.0, line);
        self
    }
}

/// Draws a string. Newlines start new lines.
pub fn print(x: i16, y: i16, string: &str) -> Cursor {
    calls::print(x, y, string);
    Cursor(())
}

/// Draws one character.
pub fn character(x: i16, y: i16, character: char) -> Cursor {
    calls::print_character(x, y, character);
    Cursor(())
}

/// Draws a number, padded with spaces to at least `digits` places.
pub fn number(x: i16, y: i16, value: u32, digits: u8) -> Cursor {
    calls::print_number(x, y, value, digits);
    Cursor(())
}

/// Draws a number, padded with zeros to at least `digits` places.
pub fn zero_padded(x: i16, y: i16, value: u32, digits: u8) -> Cursor {
    calls::print_number(x, y, value, digits | ZERO_PADDED);
    Cursor(())
}
