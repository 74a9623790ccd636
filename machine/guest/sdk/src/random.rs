//! Random numbers, the same on the console and under `cargo test`.
//!
//! The functions here use the firmware's own generator, which starts from the run's seed and is
//! the cheapest to call. Natively each test thread has one, which starts from seed 0. A
//! [`Random`] is a separate sequence.
//!
//! ```
//! use x4k_sdk::{Random, random};
//!
//! random::seed(7);
//! let mut own = Random::new(7);
//! assert_eq!(random::below(6), own.below(6));
//! ```

use crate::calls;

/// A generator: a 32-bit Weyl sequence, scrambled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Random(u32);

impl Random {
    /// The sequence of a seed. Any seed will do.
    pub const fn new(seed: u32) -> Self {
        Self(seed)
    }

    /// A number from 0 to `limit - 1`. A limit of 0 means 65536.
    pub fn below(&mut self, limit: u16) -> u16 {
        calls::random_from(&mut self.0, limit)
    }
}

/// Advances a generator. The firmware serves its calls with this.
#[doc(hidden)]
pub fn step(state: &mut u32, limit: u16) -> u16 {
    /// The 68000 multiplies 16 bits by 16, so the halves of each product are folded together.
    fn scramble(value: u16, factor: u16) -> u16 {
        let product = value as u32 * factor as u32;
        (product >> 16) as u16 ^ product as u16
    }

    *state = state.wrapping_add(0x9E37_79B9);
    let (high, low) = ((*state >> 16) as u16, *state as u16);
    let high = high ^ scramble(low, 0xD2B5);
    let low = low.wrapping_add(scramble(high, 0xA6CB));
    let bits = high ^ scramble(low, 0xE96D);
    if limit == 0 {
        bits
    } else {
        ((bits as u32 * limit as u32) >> 16) as u16
    }
}

/// The limit that draws every number from `low` to `high`.
#[doc(hidden)]
pub fn span(low: i16, high: i16) -> u16 {
    high.wrapping_sub(low).wrapping_add(1) as u16
}

/// Restarts the firmware's generator from a seed.
pub fn seed(seed: u32) {
    calls::seed_random(seed);
}

/// Restarts the firmware's generator unpredictably, from the run's seed and the time: for a real
/// game after a demo. Natively it does nothing.
pub fn stir() {
    calls::stir_random();
}

/// A number from 0 to `limit - 1`. A limit of 0 means 65536.
pub fn below(limit: u16) -> u16 {
    calls::random_below(limit)
}

/// A number from `low` to `high`, inclusive.
pub fn between(low: i16, high: i16) -> i16 {
    calls::random_between(low, high)
}

/// Puts a slice in a random order.
pub fn shuffle<T>(items: &mut [T]) {
    for last in 1..items.len() {
        items.swap(last, below(last as u16 + 1) as usize);
    }
}

/// What stands in for the firmware's generator off the console.
#[cfg(not(target_arch = "m68k"))]
pub(crate) mod native {
    use core::cell::Cell;

    std::thread_local!(static STATE: Cell<u32> = const { Cell::new(0) });

    pub fn seed(seed: u32) {
        STATE.set(seed);
    }

    pub fn stir() {}

    pub fn below(limit: u16) -> u16 {
        let mut state = STATE.get();
        let value = super::step(&mut state, limit);
        STATE.set(state);
        value
    }

    pub fn between(low: i16, high: i16) -> i16 {
        low.wrapping_add(below(super::span(low, high)) as i16)
    }
}
