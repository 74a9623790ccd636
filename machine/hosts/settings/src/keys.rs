//! The host's keys and gamepad buttons: their names in the settings, and what they are on an X68000.

use gilrs::Button;
use minifb::Key::{self, *};

/// Each key, with the name of the X68000's key in its place.
#[rustfmt::skip]
const KEYS: [(Key, &str); 100] = [
    (A, "a"), (B, "b"), (C, "c"), (D, "d"), (E, "e"), (F, "f"), (G, "g"), (H, "h"), (I, "i"),
    (J, "j"), (K, "k"), (L, "l"), (M, "m"), (N, "n"), (O, "o"), (P, "p"), (Q, "q"), (R, "r"),
    (S, "s"), (T, "t"), (U, "u"), (V, "v"), (W, "w"), (X, "x"), (Y, "y"), (Z, "z"),
    (Key0, "0"), (Key1, "1"), (Key2, "2"), (Key3, "3"), (Key4, "4"),
    (Key5, "5"), (Key6, "6"), (Key7, "7"), (Key8, "8"), (Key9, "9"),
    (NumPad0, "pad0"), (NumPad1, "pad1"), (NumPad2, "pad2"), (NumPad3, "pad3"), (NumPad4, "pad4"),
    (NumPad5, "pad5"), (NumPad6, "pad6"), (NumPad7, "pad7"), (NumPad8, "pad8"), (NumPad9, "pad9"),
    (NumPadDot, "pad."), (NumPadSlash, "pad/"), (NumPadAsterisk, "pad*"), (NumPadMinus, "pad-"),
    (NumPadPlus, "pad+"), (NumPadEnter, "enter"),
    (Up, "up"), (Down, "down"), (Left, "left"), (Right, "right"),
    (Enter, "return"), (Escape, "esc"), (Space, "space"), (Tab, "tab"), (Backspace, "backspace"),
    (Delete, "del"), (Insert, "ins"), (Home, "home"), (End, "undo"), (PageUp, "rolldown"),
    (PageDown, "rollup"), (Pause, "break"), (CapsLock, "caps"), (Menu, "help"),
    (Minus, "-"), (Equal, "^"), (Backslash, "yen"), (Backquote, "@"), (LeftBracket, "["),
    (RightBracket, "]"), (Semicolon, ";"), (Apostrophe, ":"), (Comma, ","), (Period, "."), (Slash, "/"),
    (LeftShift, "shift"), (RightShift, "shift"), (LeftCtrl, "ctrl"), (RightCtrl, "ctrl"),
    (LeftAlt, "opt1"), (RightAlt, "opt2"), (ScrollLock, "copy"),
    (F1, "f1"), (F2, "f2"), (F3, "f3"), (F4, "f4"), (F5, "f5"), (F6, "f6"), (F7, "f7"), (F8, "f8"),
    (F9, "f9"), (F10, "f10"), (F11, ""), (F12, ""),
];

#[rustfmt::skip]
const BUTTONS: [Button; 17] = [
    Button::South, Button::East, Button::North, Button::West, Button::Start, Button::Select, Button::Mode,
    Button::DPadUp, Button::DPadDown, Button::DPadLeft, Button::DPadRight,
    Button::LeftTrigger, Button::LeftTrigger2, Button::RightTrigger, Button::RightTrigger2,
    Button::LeftThumb, Button::RightThumb,
];

pub fn name_of(key: Key) -> String {
    format!("{key:?}").trim_start_matches("Key").to_owned()
}

pub fn key_named(name: &str) -> Result<Key, String> {
    find("key", name, KEYS.map(|(key, _)| (key, name_of(key))))
}

pub fn button_named(name: &str) -> Result<Button, String> {
    find(
        "gamepad button",
        name,
        BUTTONS.map(|button| (button, format!("{button:?}"))),
    )
}

fn find<T: Copy, const N: usize>(
    what: &str,
    name: &str,
    known: [(T, String); N],
) -> Result<T, String> {
    let found = known
        .iter()
        .find(|(_, known)| known.eq_ignore_ascii_case(name.trim()));
    found.map(|(item, _)| *item).ok_or_else(|| {
        format!(
            "there is no {what} named `{name}`; there are {}",
            known.map(|(_, name)| name).join(" ")
        )
    })
}

pub fn guest_key(key: Key) -> Option<x4k_console::Key> {
    x4k_console::Key::named(KEYS.iter().find(|(host, _)| *host == key)?.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_found_by_its_name_and_reaches_the_guest() {
        for (key, guest) in KEYS {
            assert_eq!(key_named(&name_of(key).to_lowercase()), Ok(key));
            assert_eq!(guest_key(key).is_some(), !guest.is_empty(), "{key:?}");
        }
    }
}
