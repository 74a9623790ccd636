//! The mouse, which is read by each [`present`](crate::frame::present).
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! # let mut cursor = 0;
//! use x4k_sdk::mouse::Button;
//!
//! // A board of 6x6 cells of 32 dots, at (96, 32), by stick or by mouse.
//! cursor = pad::choose_cell(cursor, 6, 6);
//! if mouse::moved() && let Some(cell) = mouse::cell(96, 32, 32, 6, 6) {
//!     cursor = cell;
//! }
//! let confirmed = mouse::pressed(Button::Left) || pad::pressed(Buttons::A);
//! ```

use crate::{calls, status};

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Button {
    Left = 1,
    Right = 2,
}

/// The pointer's distance from the left of the screen, in dots.
pub fn x() -> i16 {
    status::MOUSE_X.read()
}

/// The pointer's distance from the top of the screen, in dots.
pub fn y() -> i16 {
    status::MOUSE_Y.read()
}

/// Whether the pointer has just moved, or a button gone down: the sign to follow the mouse.
pub fn moved() -> bool {
    status::MOUSE_MOVED.read()
}

/// Whether a button is down.
pub fn held(button: Button) -> bool {
    status::MOUSE_HELD.read() & button as u8 != 0
}

/// Whether a button has just gone down.
pub fn pressed(button: Button) -> bool {
    status::MOUSE_PRESSED.read() & button as u8 != 0
}

/// Whether a button has just come up.
pub fn released(button: Button) -> bool {
    status::MOUSE_RELEASED.read() & button as u8 != 0
}

/// The cell under the pointer, in reading order, of a grid of at most 128 squares of `size` dots
/// whose corner is at (`left`, `top`).
pub fn cell(left: i16, top: i16, size: u8, columns: u8, rows: u8) -> Option<u8> {
    let cell = calls::mouse_cell(left, top, size, columns, rows);
    if cell < 0 { None } else { Some(cell as u8) }
}
