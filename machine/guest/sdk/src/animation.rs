//! Animations: which frame of a sheet to show at each moment.
//!
//! An animation keeps no state. Count ticks, one for each [`present`](crate::frame::present), and
//! set the count to 0 to start it again.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! const HERO: Patterns = patterns!("hero.aseprite");
//! const RUN: Animation = animation!("hero.aseprite", "run");
//! HERO.load();
//! loop {
//!     sprites::put(100, 80, HERO.frame(RUN.at(frame::count())));
//!     frame::present();
//! }
//! ```

/// A tag's frames with their durations, direction and repeats, made by
/// [`animation!`](crate::animation!). Under `cargo test` it is frame 0 for one tick.
#[derive(Clone, Copy, Debug)]
pub struct Animation {
    /// The first of a list that has the frame of each tick.
    frames: &'static u16,
    duration: u16,
    loops: bool,
}

impl Animation {
    #[doc(hidden)]
    #[cfg(not(target_arch = "m68k"))]
    pub const STAND_IN: Self = Self {
        frames: &0,
        duration: 1,
        loops: true,
    };

    /// # Safety
    ///
    /// The bytes must be at least two, at an even address.
    #[doc(hidden)]
    pub const unsafe fn from_bytes(bytes: &'static [u8], loops: bool) -> Self {
        Self {
            // SAFETY: as the caller promises.
            frames: unsafe { &*(bytes.as_ptr() as *const u16) },
            duration: (bytes.len() / 2) as u16,
            loops,
        }
    }

    /// The frame to show `ticks` after the start, for [`Patterns::frame`](crate::Patterns::frame).
    /// It goes round for ever, unless the tag has a repeat count: then it stays on its last frame.
    pub fn at(self, ticks: u16) -> u16 {
        let tick = match self.loops {
            true => ticks % self.duration,
            false => ticks.min(self.duration - 1),
        };
        // SAFETY: the list has a frame for each tick of the duration.
        unsafe { *(self.frames as *const u16).add(tick as usize) }
    }

    /// The same animation, but stopping on its last frame.
    pub const fn once(self) -> Self {
        Self {
            loops: false,
            ..self
        }
    }

    /// The ticks until it stops or starts again.
    pub const fn duration(self) -> u16 {
        self.duration
    }
}
