//! From X11's key codes to places on the keyboard, and from its symbols to characters.

use x4k_player::Key::{self, *};
use xkeysym::Keysym;

/// Runs of key codes, as every X server has numbered them since evdev: the first, and its keys.
#[rustfmt::skip]
const PLACES: [(u32, &[Key]); 7] = [
    (9, &[
        Escape, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal, Backspace,
        Tab, Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket, Enter,
        LeftCtrl, A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, Backquote,
        LeftShift, Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash, RightShift,
        NumPadAsterisk, LeftAlt, Space, CapsLock, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10,
    ]),
    (78, &[
        ScrollLock, NumPad7, NumPad8, NumPad9, NumPadMinus, NumPad4, NumPad5, NumPad6, NumPadPlus,
        NumPad1, NumPad2, NumPad3, NumPad0, NumPadDot,
    ]),
    (94, &[IntlBackslash, F11, F12, IntlRo]),
    (104, &[NumPadEnter, RightCtrl, NumPadSlash]),
    (108, &[RightAlt]),
    (110, &[Home, Up, PageUp, Left, Right, End, Down, PageDown, Insert, Delete]),
    (127, &[Pause]),
];

pub fn places() -> impl Iterator<Item = (u32, Key)> {
    let runs = PLACES
        .into_iter()
        .flat_map(|(first, keys)| (first..).zip(keys.iter().copied()));
    runs.chain([(132, IntlYen), (135, Menu)])
}

/// `plain` is the key's symbol without Shift. People move these few keys about, as to Caps Lock.
pub fn key_at(code: u32, plain: Keysym) -> Option<Key> {
    match plain {
        Keysym::Escape => Some(Escape),
        Keysym::Control_L => Some(LeftCtrl),
        Keysym::BackSpace => Some(Backspace),
        Keysym::Caps_Lock => Some(CapsLock),
        _ => places().find(|(at, _)| *at == code).map(|(_, key)| key),
    }
}

/// What stands for a dead key, and for a letter with its accent: the X68000 has no key for it.
const ACCENTED: char = '´';

/// Turns symbols into characters. A dead key types its own sign before a space or itself.
#[derive(Default)]
pub struct Composer {
    dead: Option<Keysym>,
}

pub fn sign_of(dead: Keysym) -> Option<char> {
    match dead {
        Keysym::dead_circumflex => Some('^'),
        Keysym::dead_grave => Some('`'),
        Keysym::dead_tilde => Some('~'),
        Keysym::dead_acute => Some('\''),
        Keysym::dead_diaeresis => Some('"'),
        _ => None,
    }
}

impl Composer {
    pub fn type_symbol(&mut self, symbol: Keysym) -> Option<char> {
        if symbol.is_modifier_key() {
            return None;
        }
        match self.dead.take() {
            Some(dead) if symbol == dead || symbol == Keysym::space => sign_of(dead),
            Some(_) => symbol
                .key_char()
                .map(|it| if it.is_control() { it } else { ACCENTED }),
            None if sign_of(symbol).is_some() => {
                self.dead = Some(symbol);
                Some(ACCENTED)
            }
            None => symbol.key_char(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_has_one_place() {
        let mut keys = Vec::from_iter(places().map(|(_, key)| key));
        keys.sort();
        assert_eq!(keys, Key::ALL);
        assert_eq!(
            [52, 53, 66].map(|code| key_at(code, Keysym::a)),
            [Z, X, CapsLock].map(Some)
        );
        assert_eq!(key_at(66, Keysym::Escape), Some(Escape));
    }
}
