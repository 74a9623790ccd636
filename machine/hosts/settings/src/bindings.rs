//! The two sides of a binding, as the file spells them.

use std::fmt;

use serde::{Deserialize, Serialize};
use x4k_console::Pad;

use crate::buttons::Button;
use crate::keys::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PadButton {
    Up,
    Down,
    Left,
    Right,
    A,
    B,
    Start,
    Select,
}

impl PadButton {
    #[rustfmt::skip]
    pub const ALL: [Self; 8] = [
        Self::Up, Self::Down, Self::Left, Self::Right, Self::A, Self::B, Self::Start, Self::Select,
    ];
}

impl From<PadButton> for Pad {
    fn from(button: PadButton) -> Self {
        [
            Self::UP,
            Self::DOWN,
            Self::LEFT,
            Self::RIGHT,
            Self::A,
            Self::B,
            Self::START,
            Self::SELECT,
        ][button as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct KeyName(pub Key);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct ButtonName(pub Button);

/// What sets off a hotkey.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Trigger {
    Key(Key),
    ShiftKey(Key),
    Gamepad(Button),
}

impl Trigger {
    pub fn is_button(self) -> bool {
        matches!(self, Self::Gamepad(_))
    }
}

impl From<KeyName> for Trigger {
    fn from(name: KeyName) -> Self {
        Self::Key(name.0)
    }
}

impl From<ButtonName> for Trigger {
    fn from(name: ButtonName) -> Self {
        Self::Gamepad(name.0)
    }
}

impl TryFrom<String> for KeyName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Key::named(&name).map(Self)
    }
}

impl TryFrom<String> for ButtonName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Button::named(&name).map(Self)
    }
}

impl TryFrom<String> for Trigger {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name.split_once(['+', ':']) {
            Some((prefix, key)) if prefix.trim().eq_ignore_ascii_case("shift") => {
                Key::named(key).map(Self::ShiftKey)
            }
            Some((prefix, button)) if prefix.trim().eq_ignore_ascii_case("gamepad") => {
                Button::named(button).map(Self::Gamepad)
            }
            _ => Key::named(&name).map(Self::Key),
        }
    }
}

impl fmt::Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Key(key) => f.write_str(&key.name()),
            Self::ShiftKey(key) => write!(f, "Shift+{}", key.name()),
            Self::Gamepad(button) => write!(f, "Gamepad:{}", button.name()),
        }
    }
}

impl fmt::Display for KeyName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.name())
    }
}

impl fmt::Display for ButtonName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.name())
    }
}
