//! Rust's own `memcmp` for WebAssembly goes a byte at a time. Rewinding looks for blank pages in
//! megabytes of memory, which then took a tenth of a game's time.

/// # Safety
///
/// Both addresses must have `length` bytes that can be read.
#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, length: usize) -> i32 {
    // SAFETY: each read below ends within `length`, and needs no alignment.
    unsafe {
        let wide = |side: *const u8, at: usize| side.add(at).cast::<u128>().read_unaligned();
        let mut at = 0;
        while length - at >= 16 && wide(left, at) == wide(right, at) {
            at += 16;
        }
        let difference = |at: usize| i32::from(*left.add(at)) - i32::from(*right.add(at));
        (at..length)
            .map(difference)
            .find(|it| *it != 0)
            .unwrap_or(0)
    }
}
