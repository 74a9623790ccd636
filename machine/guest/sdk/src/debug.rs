//! The debug port, which reaches the host's standard output.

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
