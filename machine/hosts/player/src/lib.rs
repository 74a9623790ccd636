//! The player that every host shows: the session and its rewinding, save RAM and states, the
//! launcher, the menus and the inspector's screens.
//!
//! It touches no window, sound device, file, thread or clock, and never waits. A host gives a
//! [`Player`] its [`Storage`], and then loops:
//!
//! 1. Pass on each [`Event`] of the game's surface and of the inspector's.
//! 2. Call [`Player::turn`] with the time. It runs a frame, and returns when the next turn is due.
//! 3. Act on [`Player::take_outputs`]: sound, text for a terminal, captures and requests.
//! 4. Show [`Player::bare_picture`] if there is one, or else let [`Player::draw`] cover a
//!    [`ui::Canvas`]. Do the same with [`Player::draw_inspector`] while that is open.
//!
//! Time is a [`std::time::Duration`] since any moment of the host's choice, and never goes back.

#![forbid(unsafe_code)]

mod browser;
mod context;
mod controls;
mod event;
mod game;
mod game_list;
mod inspector;
mod key_caps;
mod launcher;
mod library;
mod menu;
mod notices;
mod output;
mod pacer;
mod player;
mod playing;
mod save_file;
mod session;
mod settings_screen;
mod slots;
mod stage;
mod start;
mod storage;
mod thumbnail;
mod typing;
pub mod ui;
mod viewer;
mod x68000;

pub use context::Options;
pub use event::{Event, GamepadEvent};
pub use game_list::COVER_FRAME;
pub use library::{Folder, Library, Opened};
pub use output::{Capture, GIF_FRAMES, Output};
pub use player::Player;
pub use playing::Request;
pub use session::Session;
pub use start::{Opening, Start};
pub use storage::{MemoryStorage, Storage, file_stem, stored_names};
pub use viewer::Viewer;
pub use x4k_settings::{self as settings, Button, Hotkey, Key};
pub use x68000::{Boot, Mark, News};
