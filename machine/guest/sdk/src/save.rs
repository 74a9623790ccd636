//! Data that outlives the run, in the cartridge's own save RAM. It is checksummed: damaged data
//! reads as no data.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! # let score = 0;
//! const HIGH_SCORE: Record = Record::new(0);
//! let best = HIGH_SCORE.raise(score);
//!
//! let mut board = [0u8; 36];
//! if !save::load(&mut board) {
//!     save::store(&board);
//! }
//! ```

use crate::calls;

/// The most bytes that [`store`] can keep.
pub const CAPACITY: usize = 15_000;

/// One of 64 saved numbers, each 0 until it is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Record(u8);

impl Record {
    /// Record 0 to 63.
    pub const fn new(number: u8) -> Self {
        Self(number)
    }

    /// Its value.
    pub fn get(self) -> u32 {
        calls::get_record(self.0)
    }

    /// Replaces its value.
    pub fn set(self, value: u32) {
        calls::set_record(self.0, value);
    }

    /// Keeps `value` if it is higher, and returns the record.
    pub fn raise(self, value: u32) -> u32 {
        calls::raise_record(self.0, value)
    }

    /// Keeps `value` if it is lower or the record is 0, and returns the record.
    pub fn lower(self, value: u32) -> u32 {
        calls::lower_record(self.0, value)
    }
}

/// A type that is nothing but its bytes.
///
/// # Safety
///
/// It must have no padding and no pointers, and every bit pattern must be a valid value.
pub unsafe trait Plain: Copy {}

// SAFETY: any bits are an integer.
unsafe impl Plain for u8 {}
// SAFETY: any bits are an integer.
unsafe impl Plain for i8 {}
// SAFETY: any bits are an integer.
unsafe impl Plain for u16 {}
// SAFETY: any bits are an integer.
unsafe impl Plain for i16 {}
// SAFETY: any bits are an integer.
unsafe impl Plain for u32 {}
// SAFETY: any bits are an integer.
unsafe impl Plain for i32 {}
// SAFETY: an array has no padding.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

/// Saves one value of at most [`CAPACITY`] bytes, in place of the last. Records are kept apart.
pub fn store<T: Plain>(value: &T) {
    assert!(size_of::<T>() <= CAPACITY, "too large for save RAM");
    calls::store_data(value as *const T as *const u8, size_of::<T>() as u16);
}

/// Reads back what [`store`] saved. If there is no intact value of this size, it leaves `value`
/// alone and returns false.
pub fn load<T: Plain>(value: &mut T) -> bool {
    assert!(size_of::<T>() <= CAPACITY, "too large for save RAM");
    calls::load_data(value as *mut T as *mut u8, size_of::<T>() as u16)
}
