//! The keyboard. Each [`present`](crate::frame::present) takes one key press from a queue, so
//! fast typing is not lost.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! if let Some(level @ 1..=8) = keys::digit() {
//!     // ...
//! } else if keys::pressed() == Key::ESCAPE {
//!     // ...
//! }
//! ```

use crate::registers::console;
use crate::status;

/// A key, by its X68000 scan code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Key(pub u8);

#[allow(missing_docs)]
impl Key {
    pub const NONE: Self = Self(0x00);
    pub const ESCAPE: Self = Self(0x01);
    pub const DIGIT_1: Self = Self(0x02);
    pub const DIGIT_2: Self = Self(0x03);
    pub const DIGIT_3: Self = Self(0x04);
    pub const DIGIT_4: Self = Self(0x05);
    pub const DIGIT_5: Self = Self(0x06);
    pub const DIGIT_6: Self = Self(0x07);
    pub const DIGIT_7: Self = Self(0x08);
    pub const DIGIT_8: Self = Self(0x09);
    pub const DIGIT_9: Self = Self(0x0A);
    pub const DIGIT_0: Self = Self(0x0B);
    pub const MINUS: Self = Self(0x0C);
    pub const CARET: Self = Self(0x0D);
    pub const YEN: Self = Self(0x0E);
    pub const BACKSPACE: Self = Self(0x0F);
    pub const TAB: Self = Self(0x10);
    pub const Q: Self = Self(0x11);
    pub const W: Self = Self(0x12);
    pub const E: Self = Self(0x13);
    pub const R: Self = Self(0x14);
    pub const T: Self = Self(0x15);
    pub const Y: Self = Self(0x16);
    pub const U: Self = Self(0x17);
    pub const I: Self = Self(0x18);
    pub const O: Self = Self(0x19);
    pub const P: Self = Self(0x1A);
    pub const AT: Self = Self(0x1B);
    pub const LEFT_BRACKET: Self = Self(0x1C);
    pub const RETURN: Self = Self(0x1D);
    pub const A: Self = Self(0x1E);
    pub const S: Self = Self(0x1F);
    pub const D: Self = Self(0x20);
    pub const F: Self = Self(0x21);
    pub const G: Self = Self(0x22);
    pub const H: Self = Self(0x23);
    pub const J: Self = Self(0x24);
    pub const K: Self = Self(0x25);
    pub const L: Self = Self(0x26);
    pub const SEMICOLON: Self = Self(0x27);
    pub const COLON: Self = Self(0x28);
    pub const RIGHT_BRACKET: Self = Self(0x29);
    pub const Z: Self = Self(0x2A);
    pub const X: Self = Self(0x2B);
    pub const C: Self = Self(0x2C);
    pub const V: Self = Self(0x2D);
    pub const B: Self = Self(0x2E);
    pub const N: Self = Self(0x2F);
    pub const M: Self = Self(0x30);
    pub const COMMA: Self = Self(0x31);
    pub const PERIOD: Self = Self(0x32);
    pub const SLASH: Self = Self(0x33);
    pub const UNDERSCORE: Self = Self(0x34);
    pub const SPACE: Self = Self(0x35);
    pub const HOME: Self = Self(0x36);
    pub const DELETE: Self = Self(0x37);
    pub const ROLL_UP: Self = Self(0x38);
    pub const ROLL_DOWN: Self = Self(0x39);
    pub const UNDO: Self = Self(0x3A);
    pub const LEFT: Self = Self(0x3B);
    pub const UP: Self = Self(0x3C);
    pub const RIGHT: Self = Self(0x3D);
    pub const DOWN: Self = Self(0x3E);
    pub const CLEAR: Self = Self(0x3F);
    pub const KEYPAD_SLASH: Self = Self(0x40);
    pub const KEYPAD_STAR: Self = Self(0x41);
    pub const KEYPAD_MINUS: Self = Self(0x42);
    pub const KEYPAD_7: Self = Self(0x43);
    pub const KEYPAD_8: Self = Self(0x44);
    pub const KEYPAD_9: Self = Self(0x45);
    pub const KEYPAD_PLUS: Self = Self(0x46);
    pub const KEYPAD_4: Self = Self(0x47);
    pub const KEYPAD_5: Self = Self(0x48);
    pub const KEYPAD_6: Self = Self(0x49);
    pub const KEYPAD_EQUALS: Self = Self(0x4A);
    pub const KEYPAD_1: Self = Self(0x4B);
    pub const KEYPAD_2: Self = Self(0x4C);
    pub const KEYPAD_3: Self = Self(0x4D);
    pub const KEYPAD_ENTER: Self = Self(0x4E);
    pub const KEYPAD_0: Self = Self(0x4F);
    pub const KEYPAD_COMMA: Self = Self(0x50);
    pub const KEYPAD_PERIOD: Self = Self(0x51);
    pub const INSERT: Self = Self(0x5E);
    pub const F1: Self = Self(0x63);
    pub const F2: Self = Self(0x64);
    pub const F3: Self = Self(0x65);
    pub const F4: Self = Self(0x66);
    pub const F5: Self = Self(0x67);
    pub const F6: Self = Self(0x68);
    pub const F7: Self = Self(0x69);
    pub const F8: Self = Self(0x6A);
    pub const F9: Self = Self(0x6B);
    pub const F10: Self = Self(0x6C);
    pub const SHIFT: Self = Self(0x70);
    pub const CONTROL: Self = Self(0x71);
}

/// The key that has just gone down, or [`Key::NONE`].
pub fn pressed() -> Key {
    Key(status::KEY_PRESSED.read())
}

/// The key that has just gone down or repeats, or [`Key::NONE`].
pub fn repeated() -> Key {
    Key(status::KEY_REPEATED.read())
}

/// Whether a key is down.
pub fn held(key: Key) -> bool {
    status::KEY_HELD.at(key.0 as usize & 0x7F).read()
}

/// The ASCII character just typed, or 0. Shift and the keypad are taken into account; Backspace
/// is 8, Tab `\t`, Return `\n` and Escape 27.
pub fn typed() -> u8 {
    status::KEY_TYPED.read()
}

/// The digit just typed, on the top row or the keypad.
pub fn digit() -> Option<u8> {
    let digit = typed().wrapping_sub(b'0');
    if digit < 10 { Some(digit) } else { None }
}

/// Says whether the game is reading typed text. While it is, the host's arrow keys, Z, X, Enter
/// and Tab are only keys, and no longer the first pad.
pub fn set_typing(typing: bool) {
    console::TYPING.write(typing as u8);
}
