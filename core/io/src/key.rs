//! The keyboard's scan codes and their names.

use serde::{Deserialize, Serialize};

/// Names by scan code, eight to a row.
#[rustfmt::skip]
const NAMES: [&str; 0x74] = [
    "", "esc", "1", "2", "3", "4", "5", "6",
    "7", "8", "9", "0", "-", "^", "yen", "backspace",
    "tab", "q", "w", "e", "r", "t", "y", "u",
    "i", "o", "p", "@", "[", "return", "a", "s",
    "d", "f", "g", "h", "j", "k", "l", ";",
    ":", "]", "z", "x", "c", "v", "b", "n",
    "m", ",", ".", "/", "_", "space", "home", "del",
    "rollup", "rolldown", "undo", "left", "up", "right", "down", "clr",
    "pad/", "pad*", "pad-", "pad7", "pad8", "pad9", "pad+", "pad4",
    "pad5", "pad6", "pad=", "pad1", "pad2", "pad3", "enter", "pad0",
    "pad,", "pad.", "kigou", "touroku", "help", "xf1", "xf2", "xf3",
    "xf4", "xf5", "kana", "romaji", "code", "caps", "ins", "hiragana",
    "zenkaku", "break", "copy", "f1", "f2", "f3", "f4", "f5",
    "f6", "f7", "f8", "f9", "f10", "", "", "",
    "shift", "ctrl", "opt1", "opt2",
];

/// A key of the X68000's keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key(u8);

impl Key {
    /// Letter case makes no difference.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|key| key.name().eq_ignore_ascii_case(name))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..0x80).map(Self).filter(|key| !key.name().is_empty())
    }

    pub fn name(self) -> &'static str {
        NAMES.get(usize::from(self.0)).copied().unwrap_or("")
    }

    pub fn scan_code(self) -> u8 {
        self.0 & 0x7f
    }
}
