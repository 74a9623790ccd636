//! What the compiler calls for `debug::println!`, and for the checks of a debug build.

#[lazy]
pub mod checks;

use crate::fmt;
use crate::intrinsics::{self, fence, volatile_store};

built_in_macros!(panic_with_values);

/// What the host needs to fill in a format string. `x4k-debug-info` reads it.
#[repr(C)]
pub struct Record<const N: usize> {
    message: u16,
    arguments: [u32; N],
}

impl<const N: usize> Record<N> {
    #[inline(always)]
    pub const fn new(message: u16) -> Self {
        let mut record: Self = intrinsics::uninitialised();
        record.message = message;
        record
    }

    /// A small value is copied, so that it need not be in memory. The front end's
    /// `describe_message` makes the same choice.
    #[inline(always)]
    pub const fn set<T>(&mut self, index: usize, value: &T) {
        let (to, from) = (&raw mut self.arguments[index], value as *const T);
        if size_of::<T>() == 1 {
            *(to as *mut u8) = *(from as *const u8);
        } else if size_of::<T>() == 2 && align_of::<T>() == 2 {
            *(to as *mut u16) = *(from as *const u16);
        } else if size_of::<T>() == 4 && align_of::<T>() == 2 {
            *to = *(from as *const u32);
        } else {
            *(to as *mut *const T) = from;
        }
    }

    #[inline(always)]
    pub const fn address(&self) -> *const u8 {
        self as *const Self as *const u8
    }
}

/// The host looks here when the program panics.
static mut PANIC_RECORD: *const u8 = crate::ptr::null();

#[inline(always)]
pub const fn explain_panic(record: *const u8) {
    volatile_store(&raw mut PANIC_RECORD, record);
    fence();
}

struct PanicText {
    bytes: [u8; 1024],
    len: usize,
}

static mut PANIC_TEXT: PanicText = PanicText { bytes: [0; 1024], len: 0 };

impl fmt::Write for PanicText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for &byte in text.as_bytes() {
            *self.bytes.get_mut(self.len).ok_or(fmt::Error)? = byte;
            self.len += 1;
        }
        Ok(())
    }
}

/// For a message that needs an impl of the program's own.
#[inline(never)]
pub fn panic_formatted(arguments: fmt::Arguments<'_>) -> ! {
    let text = &mut PANIC_TEXT;
    let _ = fmt::write(text, arguments);
    panic_with_values!("{}", crate::str::from_utf8_unchecked(&text.bytes[..text.len]))
}

#[inline(never)]
const fn index_failed(index: usize, len: usize) -> ! {
    panic_with_values!("index out of bounds: the len is {len} but the index is {index}")
}

#[inline(never)]
pub const fn range_failed(start: usize, end: usize, len: usize) -> ! {
    if start > len {
        panic_with_values!("range start index {start} out of range for slice of length {len}")
    } else if end > len {
        panic_with_values!("range end index {end} out of range for slice of length {len}")
    } else {
        panic_with_values!("slice index starts at {start} but ends at {end}")
    }
}

#[inline(always)]
pub const fn unwrap_failed<E>(message: &str, error: &E) -> ! {
    panic_with_values!("{message}: {error:?}")
}
