//! From what a host's key types to the X68000's key that types the same.

use x4k_settings::{Key, guest_key};

/// The signs of the X68000's JIS layout: each key's name, and what it types with Shift.
#[rustfmt::skip]
const SHIFTED: [(&str, char); 20] = [
    ("1", '!'), ("2", '"'), ("3", '#'), ("4", '$'), ("5", '%'), ("6", '&'), ("7", '\''),
    ("8", '('), ("9", ')'), ("-", '='), ("^", '~'), ("yen", '|'), ("@", '`'), ("[", '{'),
    (";", '+'), (":", '*'), ("]", '}'), (",", '<'), (".", '>'), ("/", '?'),
];

/// The last character of the Latin script's blocks.
const LAST_LATIN: char = '\u{2af}';

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub key: x4k_console::Key,
    /// Whether the console's Shift must be down or up. With none, it is as the host's.
    pub shift: Option<bool>,
}

impl Stroke {
    pub fn that_types(letter: char) -> Option<Self> {
        let plain = letter.to_string();
        let (name, shift) = match letter {
            ' ' => ("space", None),
            '\n' | '\r' => ("return", None),
            '\u{8}' => ("backspace", None),
            '\\' | '¥' => ("yen", Some(false)),
            _ => match SHIFTED.iter().find(|(_, sign)| *sign == letter) {
                Some((name, _)) => (*name, Some(true)),
                None => (plain.as_str(), Some(letter.is_ascii_uppercase())),
            },
        };
        let key = x4k_console::Key::named(name)?;
        Some(Self { key, shift })
    }

    /// A key goes by the character that it types. It goes by its place if it types none, is on the
    /// keypad, or types a letter of a script that the X68000's keyboard could not type at all.
    pub fn of_press(key: Key, text: Option<char>) -> Option<Self> {
        let is_foreign = |letter: char| letter.is_alphabetic() && letter > LAST_LATIN;
        match text.filter(|&it| !(it.is_control() || is_foreign(it) || key.is_on_keypad())) {
            Some(letter) => Self::that_types(letter),
            None => guest_key(key).map(|key| Self { key, shift: None }),
        }
    }
}

/// The key to take a press for, where a screen names its keys by letter or digit.
pub fn mnemonic(key: Key, text: Option<char>) -> Key {
    let letter = text.filter(|letter| letter.is_ascii_alphanumeric() && !key.is_on_keypad());
    (letter.and_then(|letter| Key::named(&letter.to_string()).ok())).unwrap_or(key)
}
