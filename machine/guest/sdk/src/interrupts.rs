//! Raster, timer and frame handlers, written as ordinary functions.
//!
//! A handler interrupts the game, so it should be short, and share data only through [`Shared`].
//! It may use [`scroll_now`](crate::Layer::scroll_now), [`Palette`](crate::Palette)s,
//! [`registers`](crate::registers) and this module, but should not draw or wait.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! static GROUND: Shared<i16> = Shared::new(0);
//!
//! fn split() {
//!     Plane::Front.layer().scroll_now(GROUND.get(), 0);
//! }
//!
//! interrupts::on_raster(192, split);
//! loop {
//!     Plane::Front.scroll(0, 0);
//!     GROUND.update(|x| x + 2);
//!     frame::present();
//! }
//! ```

use crate::calls;
use core::cell::Cell;

/// Calls `handler` in every frame, in time to change picture row `y` and those below. There is
/// one raster handler; it may call this again to be followed by another, further down.
///
/// That can be the very next row, if the handler is short: a doubled row lasts 644 clocks, of which
/// about half are the handler's. [`rows`](crate::rows) changes scrolling and colours on every row
/// for a quarter of that, and `x4k doctor` reports rows that are missed.
pub fn on_raster(y: i16, handler: fn()) {
    calls::on_raster(y, handler);
}

/// Removes the raster handler.
pub fn stop_raster() {
    calls::stop_raster();
}

/// Calls `handler` every `period` x 50 microseconds. A period of 0 means 256.
pub fn on_timer(period: u8, handler: fn()) {
    calls::on_timer(period, handler);
}

/// Removes the timer handler.
pub fn stop_timer() {
    calls::stop_timer();
}

/// Calls `handler` in every vertical blank, after the sprite flush, even if the game is late.
pub fn on_vertical_blank(handler: fn()) {
    calls::on_vertical_blank(handler);
}

/// Removes the vertical blank handler.
pub fn stop_vertical_blank() {
    calls::stop_vertical_blank();
}

/// Runs `work` while no handler can.
#[cfg(target_arch = "m68k")]
pub fn without_interrupts<R>(work: impl FnOnce() -> R) -> R {
    use crate::cpu::{ALL_MASKED, read_status, write_status};

    let status = read_status();
    write_status(ALL_MASKED);
    let result = work();
    write_status(status);
    result
}

/// Runs `work` while no handler can.
#[cfg(not(target_arch = "m68k"))]
pub fn without_interrupts<R>(work: impl FnOnce() -> R) -> R {
    use std::sync::{Mutex, PoisonError};

    /// Natively, test threads stand where handlers would, so they exclude each other.
    static EXCLUSION: Mutex<()> = Mutex::new(());
    std::thread_local!(static INSIDE: Cell<bool> = const { Cell::new(false) });

    struct Leave;
    impl Drop for Leave {
        fn drop(&mut self) {
            INSIDE.set(false);
        }
    }

    if INSIDE.replace(true) {
        return work();
    }
    let _leave = Leave;
    let _exclusion = EXCLUSION.lock().unwrap_or_else(PoisonError::into_inner);
    work()
}

/// A value in a `static` that both the game and its handlers can use.
///
/// ```
/// use x4k_sdk::Shared;
///
/// static TICKS: Shared<u16> = Shared::new(0);
/// TICKS.update(|ticks| ticks + 1);
/// assert_eq!(TICKS.get(), 1);
/// ```
pub struct Shared<T>(Cell<T>);

// SAFETY: every access is one instruction or is made with interrupts masked, or natively under
// one lock.
unsafe impl<T: Send> Sync for Shared<T> {}

impl<T: Copy> Shared<T> {
    /// A byte or a word is moved by one instruction, so interrupts need no masking.
    const IS_ONE_ACCESS: bool =
        cfg!(target_arch = "m68k") && size_of::<T>() <= 2 && size_of::<T>() == align_of::<T>();

    /// Its first value. Anything but zeros costs program bytes.
    pub const fn new(value: T) -> Self {
        Self(Cell::new(value))
    }

    /// Reads the whole value at one moment.
    pub fn get(&self) -> T {
        if Self::IS_ONE_ACCESS {
            // SAFETY: the value is our own, and no interrupt divides an instruction.
            return unsafe { self.0.as_ptr().read_volatile() };
        }
        without_interrupts(|| self.0.get())
    }

    /// Replaces the whole value at one moment.
    pub fn set(&self, value: T) {
        if Self::IS_ONE_ACCESS {
            // SAFETY: as for `get`.
            return unsafe { self.0.as_ptr().write_volatile(value) };
        }
        without_interrupts(|| self.0.set(value));
    }

    /// Replaces the value with a function of it, with no handler running in between.
    pub fn update(&self, change: impl FnOnce(T) -> T) {
        without_interrupts(|| self.0.set(change(self.0.get())));
    }
}
