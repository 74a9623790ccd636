//! The rhythm of a game: one [`present`] for each picture.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! # fn play() {}
//! loop {
//!     frame::pause_on_start(text!("{at 192 120}{centre}PAUSE"));
//!     play();
//!     frame::present();
//! }
//! ```

use crate::{Text, calls, status};

/// Ends a frame: waits for the vertical blank, in which the queued sprites and the scroll
/// positions reach the screen together, then reads the pads, keys and mouse and empties the queue.
///
/// Until it is called, the screen keeps the last finished frame's sprites.
pub fn present() {
    calls::present();
}

/// Lets `frames` frames pass with the sprites frozen as they are. Input is read in each.
pub fn wait(frames: u16) {
    calls::wait(frames);
}

/// Waits, as [`wait`] does, until [`any_pressed`] or for `frames` frames at most. Returns whether
/// something was pressed.
pub fn wait_for_press(frames: u16) -> bool {
    calls::wait_for_press(frames)
}

/// If Start was just pressed, holds the music, dims the screen and shows `notice` until it is
/// pressed again. Returns whether the game was paused. The pen is left as it was.
pub fn pause_on_start(notice: Text) -> bool {
    calls::pause_on_start(notice.0)
}

/// Whether the player has just pressed A, B, Start, Select, a key or a mouse button.
pub fn any_pressed() -> bool {
    status::ANY_PRESSED.read()
}

/// The number of frames presented or waited so far, wrapping: a clock for animation.
pub fn count() -> u16 {
    status::FRAME_COUNT.read()
}

/// The number of vertical blanks that found the game still working on its frame, wrapping.
pub fn dropped() -> u16 {
    status::DROPPED_FRAMES.read()
}
