//! The pads: a stick, A, B, Start and Select. They are read by each
//! [`present`](crate::frame::present).
//!
//! The functions here read the first pad; [`Pad`] has the same for either.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! # let (mut x, mut choice) = (0, 0);
//! x += pad::x() * 2;
//! choice = pad::choose_y(choice, 3);
//! if pad::pressed(Buttons::A | Buttons::START) {
//!     // ...
//! }
//! ```

use crate::{calls, status};
use core::ops::BitOr;

/// A set of the pad's buttons and directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Buttons(pub u8);

#[allow(missing_docs)]
impl Buttons {
    pub const NONE: Self = Self(0);
    pub const UP: Self = Self(1);
    pub const DOWN: Self = Self(2);
    pub const LEFT: Self = Self(4);
    pub const RIGHT: Self = Self(8);
    pub const A: Self = Self(0x10);
    pub const B: Self = Self(0x20);
    pub const START: Self = Self(0x40);
    pub const SELECT: Self = Self(0x80);
    /// All four directions.
    pub const STICK: Self = Self(0x0F);

    /// Whether any of `others` is in the set.
    pub const fn has(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// One of the two pads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Pad {
    First,
    Second,
}

impl Pad {
    /// What is down.
    pub fn held(self) -> Buttons {
        Buttons(status::PAD_HELD.at(self as usize).read())
    }

    /// What has gone down since the frame before.
    pub fn pressed(self) -> Buttons {
        Buttons(status::PAD_PRESSED.at(self as usize).read())
    }

    /// What was pressed, or has been held long enough to repeat.
    pub fn repeated(self) -> Buttons {
        Buttons(status::PAD_REPEATED.at(self as usize).read())
    }

    /// What has come up since the frame before.
    pub fn released(self) -> Buttons {
        Buttons(status::PAD_RELEASED.at(self as usize).read())
    }

    /// -1 while left is held, 1 while right is, otherwise 0.
    pub fn x(self) -> i16 {
        status::PAD_X.at(self as usize).read()
    }

    /// -1 while up is held, 1 while down is, otherwise 0.
    pub fn y(self) -> i16 {
        status::PAD_Y.at(self as usize).read()
    }

    /// As [`x`](Self::x), but only in frames when the direction is pressed or repeats.
    pub fn step_x(self) -> i16 {
        status::PAD_STEP_X.at(self as usize).read()
    }

    /// As [`y`](Self::y), but only in frames when the direction is pressed or repeats.
    pub fn step_y(self) -> i16 {
        status::PAD_STEP_Y.at(self as usize).read()
    }
}

/// Whether any of `buttons` is down.
pub fn held(buttons: Buttons) -> bool {
    Pad::First.held().has(buttons)
}

/// Whether any of `buttons` has just gone down.
pub fn pressed(buttons: Buttons) -> bool {
    Pad::First.pressed().has(buttons)
}

/// Whether any of `buttons` has just gone down, or repeats.
pub fn repeated(buttons: Buttons) -> bool {
    Pad::First.repeated().has(buttons)
}

/// Whether any of `buttons` has just come up.
pub fn released(buttons: Buttons) -> bool {
    Pad::First.released().has(buttons)
}

/// -1 while left is held, 1 while right is, otherwise 0.
pub fn x() -> i16 {
    Pad::First.x()
}

/// -1 while up is held, 1 while down is, otherwise 0.
pub fn y() -> i16 {
    Pad::First.y()
}

/// As [`x`], but only in frames when the direction is pressed or repeats: for cursors.
pub fn step_x() -> i16 {
    Pad::First.step_x()
}

/// As [`y`], but only in frames when the direction is pressed or repeats: for cursors.
pub fn step_y() -> i16 {
    Pad::First.step_y()
}

/// Steps a choice among `count` by left and right, wrapping round.
pub fn choose_x(choice: u8, count: u8) -> u8 {
    calls::choose_x(choice, count)
}

/// Steps a choice among `count` by up and down, wrapping round.
pub fn choose_y(choice: u8, count: u8) -> u8 {
    calls::choose_y(choice, count)
}

/// Steps a cell of a grid, numbered in reading order, by the stick, wrapping round at each edge.
pub fn choose_cell(cell: u8, columns: u8, rows: u8) -> u8 {
    calls::choose_cell(cell, columns, rows)
}

/// Sets the frames before the first repeat (14 at the start), and between repeats (4).
pub fn set_repeat(delay: u8, interval: u8) {
    calls::set_repeat(delay, interval);
}

/// Recorded input for an attract mode, made by [`demo!`](crate::demo!).
///
/// Each line of the file gives a number of frames, then what is held through them:
///
/// ```text
/// 30            # wait
/// 12 right a
/// 40 up left
/// ```
///
/// A demo plays out the same way each time if the game first calls
/// [`random::seed`](crate::random::seed).
#[derive(Clone, Copy, Debug)]
pub struct Demo(&'static u8);

impl Demo {
    #[doc(hidden)]
    #[cfg(not(target_arch = "m68k"))]
    pub const STAND_IN: Self = Self(&0);

    /// # Safety
    ///
    /// The bytes must be the converter's, at an even address: the firmware trusts them.
    #[doc(hidden)]
    pub const unsafe fn from_bytes(bytes: &'static [u8]) -> Self {
        Self(&bytes[0])
    }

    /// Feeds the first pad from the recording, from the next frame until it ends or the player
    /// presses something. The game does not see that press.
    pub fn play(self) {
        calls::play_demo(self.0);
    }
}

/// Whether a [`Demo`] is still playing.
pub fn demo_playing() -> bool {
    status::DEMO_PLAYING.read()
}

/// Gives the pad back to the player.
pub fn stop_demo() {
    status::DEMO_PLAYING.write(false);
}
