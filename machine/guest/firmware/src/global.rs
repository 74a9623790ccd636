//! The firmware's variables.

use core::cell::Cell;

/// A variable in the work area. Nothing initialises that area, so it must start as zeros.
pub struct Global<T>(Cell<T>);

// SAFETY: the firmware runs on one CPU, and never lends a reference to the contents.
unsafe impl<T> Sync for Global<T> {}

impl<T: Copy> Global<T> {
    pub const fn new(zero: T) -> Self {
        Self(Cell::new(zero))
    }

    pub fn get(&self) -> T {
        self.0.get()
    }

    pub fn set(&self, value: T) {
        self.0.set(value);
    }

    /// Sets the variable and returns what it held.
    pub fn replace(&self, value: T) -> T {
        self.0.replace(value)
    }

    pub fn as_ptr(&self) -> *mut T {
        self.0.as_ptr()
    }
}

impl<T: Copy, const N: usize> Global<[T; N]> {
    pub fn at(&self, index: usize) -> T {
        // SAFETY: the pointer is to our own contents, and the index is checked.
        unsafe { (*self.as_ptr())[index] }
    }

    pub fn put(&self, index: usize, value: T) {
        // SAFETY: as for `at`.
        unsafe { (*self.as_ptr())[index] = value }
    }
}
