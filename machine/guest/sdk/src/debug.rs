//! The debug port, which reaches the host's standard output.
//!
//! `println!`, `print!` and `dbg!` are those of `std`. On the console the host does the formatting,
//! so their text is outside the budget and a call costs only its arguments.
//!
//! ```
//! use x4k_sdk::prelude::*;
//!
//! let (lives, position) = (3, [16, 120]);
//! debug::println!("{lives} lives at {position:?}, speed {:.2}", Fixed::ratio(3, 2));
//! let spare = dbg!(lives - 1);
//! # assert_eq!(spare, 2);
//! ```
//!
//! A call that needs a `Display` or `Debug` impl of your own is formatted by the program instead,
//! which costs several hundred bytes.

#[cfg(not(target_arch = "m68k"))]
pub use std::{dbg, print, println};

#[cfg(target_arch = "m68k")]
#[intrinsic]
macro_rules! dbg {}

#[cfg(target_arch = "m68k")]
#[intrinsic]
macro_rules! print {}

#[cfg(target_arch = "m68k")]
#[intrinsic]
macro_rules! println {}

/// Has the host print the message that the macros have made a record of.
#[doc(hidden)]
#[cfg(target_arch = "m68k")]
#[inline(always)]
pub fn send(record: *const u8) {
    core::intrinsics::fence();
    core::intrinsics::volatile_store(0xEC_0010 as *mut *const u8, record);
    core::intrinsics::fence();
}

/// Prints a message that the host cannot format.
#[doc(hidden)]
#[cfg(target_arch = "m68k")]
pub fn write(arguments: core::fmt::Arguments<'_>) {
    struct Port;

    impl core::fmt::Write for Port {
        fn write_str(&mut self, text: &str) -> core::fmt::Result {
            print(text);
            Ok(())
        }
    }

    let _ = core::fmt::write(&mut Port, arguments);
}

/// Prints a value as eight hexadecimal digits and a newline.
///
/// ```
/// x4k_sdk::trace(0xbeef); // 0000beef
/// ```
pub fn trace(value: u32) {
    #[cfg(target_arch = "m68k")]
    // SAFETY: the debug port is always mapped.
    unsafe {
        (0xEC_0000 as *mut u32).write_volatile(value);
    }
    #[cfg(not(target_arch = "m68k"))]
    std::println!("{value:08x}");
}

/// Prints a string as it is.
pub fn print(text: &str) {
    #[cfg(target_arch = "m68k")]
    for &byte in text.as_bytes() {
        crate::registers::console::CHARACTER.write(byte);
    }
    #[cfg(not(target_arch = "m68k"))]
    std::print!("{text}");
}

/// Ends the run with an exit status. Returning from `main` ends it with 0.
pub fn exit(status: u16) -> ! {
    loop {
        crate::registers::console::EXIT.write(status);
    }
}
