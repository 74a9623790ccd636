//! The player's `settings.toml`, and the keys and buttons that it names.

#![forbid(unsafe_code)]

mod bindings;
mod buttons;
mod change;
mod hotkey;
mod keys;
mod names;
mod picture;
mod settings;
mod volume;

pub use bindings::{PadButton, Trigger};
pub use buttons::Button;
pub use change::{Action, Change};
pub use hotkey::Hotkey;
pub use keys::{Key, guest_key};
pub use picture::{PictureSettings, Scaling};
pub use settings::{DEFAULTS, Settings};
pub use volume::{SoundSettings, Volume};
