//! The browser's names for the places on a keyboard.

use x4k_player::Key;

/// The key's `KeyboardEvent.code`.
pub fn code_of(key: Key) -> String {
    let name = key.name();
    match key {
        Key::Up | Key::Down | Key::Left | Key::Right => format!("Arrow{name}"),
        Key::Menu => "ContextMenu".into(),
        Key::Apostrophe => "Quote".into(),
        Key::LeftBracket => "BracketLeft".into(),
        Key::RightBracket => "BracketRight".into(),
        Key::LeftShift => "ShiftLeft".into(),
        Key::RightShift => "ShiftRight".into(),
        Key::LeftCtrl => "ControlLeft".into(),
        Key::RightCtrl => "ControlRight".into(),
        Key::LeftAlt => "AltLeft".into(),
        Key::RightAlt => "AltRight".into(),
        Key::NumPadDot => "NumpadDecimal".into(),
        Key::NumPadSlash => "NumpadDivide".into(),
        Key::NumPadAsterisk => "NumpadMultiply".into(),
        Key::NumPadMinus => "NumpadSubtract".into(),
        Key::NumPadPlus => "NumpadAdd".into(),
        _ => match name.as_bytes() {
            [b'0'..=b'9'] => format!("Digit{name}"),
            [_] => format!("Key{name}"),
            _ => name.replace("NumPad", "Numpad"),
        },
    }
}

pub fn with_code(code: &str) -> Option<Key> {
    Key::ALL.iter().copied().find(|key| code_of(*key) == code)
}
