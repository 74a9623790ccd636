//! What a host tells the player of the user's hands.

use x4k_console::{MouseButtons, Pad};
use x4k_settings::{Button, Hotkey, Key};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    KeyDown {
        key: Key,
        /// What the press types in the user's layout, if the host knows.
        text: Option<char>,
        /// One of the presses that a held key makes.
        repeat: bool,
    },
    /// A host also sends this for each held key when its surface loses the focus.
    KeyUp(Key),
    /// A character that no one key typed, as from a compose sequence or a keyboard on the screen.
    Text(char),
    /// What a key types without Shift in the user's layout, so that screens can call it that.
    KeyCap(Key, char),
    /// In pixels of the surface.
    Pointer((i32, i32)),
    Button {
        button: MouseButtons,
        down: bool,
    },
    /// Positive is away from the user.
    Wheel(f32),
    Gamepad(GamepadEvent),
    /// A button of the host's own that does as a hotkey, whatever that is bound to.
    Hotkey {
        hotkey: Hotkey,
        down: bool,
    },
}

/// `port` is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GamepadEvent {
    Button {
        port: usize,
        button: Button,
        down: bool,
    },
    /// Of the bits of `axis`, a stick or a pad on the screen now holds `held`.
    Stick {
        port: usize,
        axis: Pad,
        held: Pad,
    },
    Unplugged {
        port: usize,
    },
}

impl Event {
    /// A first press that types nothing.
    pub fn press(key: Key) -> Self {
        Self::KeyDown {
            key,
            text: None,
            repeat: false,
        }
    }
}
