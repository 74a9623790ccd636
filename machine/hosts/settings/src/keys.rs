//! The keys of a host's keyboard: their names in the settings, and what they are on an X68000.

use crate::names::find;

macro_rules! keys {
    ($($key:ident $guest:literal,)*) => {
        /// A place on the keyboard, named for what a US layout has there.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Key {
            $($key,)*
        }

        impl Key {
            pub const ALL: &[Self] = &[$(Self::$key,)*];

            /// The name of the X68000's key in this place.
            fn guest_name(self) -> &'static str {
                match self {
                    $(Self::$key => $guest,)*
                }
            }
        }
    };
}

#[rustfmt::skip]
keys! {
    A "a", B "b", C "c", D "d", E "e", F "f", G "g", H "h", I "i", J "j", K "k", L "l", M "m",
    N "n", O "o", P "p", Q "q", R "r", S "s", T "t", U "u", V "v", W "w", X "x", Y "y", Z "z",
    Key0 "0", Key1 "1", Key2 "2", Key3 "3", Key4 "4",
    Key5 "5", Key6 "6", Key7 "7", Key8 "8", Key9 "9",
    NumPad0 "pad0", NumPad1 "pad1", NumPad2 "pad2", NumPad3 "pad3", NumPad4 "pad4",
    NumPad5 "pad5", NumPad6 "pad6", NumPad7 "pad7", NumPad8 "pad8", NumPad9 "pad9",
    NumPadDot "pad.", NumPadSlash "pad/", NumPadAsterisk "pad*", NumPadMinus "pad-",
    NumPadPlus "pad+", NumPadEnter "enter",
    Up "up", Down "down", Left "left", Right "right",
    Enter "return", Escape "esc", Space "space", Tab "tab", Backspace "backspace",
    Delete "del", Insert "ins", Home "home", End "undo", PageUp "rolldown",
    PageDown "rollup", Pause "break", CapsLock "caps", Menu "help",
    Minus "-", Equal "^", Backslash "yen", Backquote "@", LeftBracket "[",
    RightBracket "]", Semicolon ";", Apostrophe ":", Comma ",", Period ".", Slash "/",
    IntlBackslash "_", IntlRo "_", IntlYen "yen",
    LeftShift "shift", RightShift "shift", LeftCtrl "ctrl", RightCtrl "ctrl",
    LeftAlt "opt1", RightAlt "opt2", ScrollLock "copy",
    F1 "f1", F2 "f2", F3 "f3", F4 "f4", F5 "f5", F6 "f6", F7 "f7", F8 "f8",
    F9 "f9", F10 "f10", F11 "", F12 "",
}

impl Key {
    /// As the settings spell it.
    pub fn name(self) -> String {
        format!("{self:?}").trim_start_matches("Key").to_owned()
    }

    pub fn named(name: &str) -> Result<Self, String> {
        find("key", name, Self::ALL.iter().map(|key| (*key, key.name())))
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::LeftShift | Self::RightShift)
    }

    pub fn is_on_keypad(self) -> bool {
        (Self::NumPad0..=Self::NumPadEnter).contains(&self)
    }
}

/// The X68000's key in the same place.
pub fn guest_key(key: Key) -> Option<x4k_console::Key> {
    x4k_console::Key::named(key.guest_name())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_found_by_its_name_and_reaches_the_guest() {
        for &key in Key::ALL {
            assert_eq!(Key::named(&key.name().to_lowercase()), Ok(key));
            assert_eq!(guest_key(key).is_some(), key < Key::F11, "{key:?}");
        }
    }
}
