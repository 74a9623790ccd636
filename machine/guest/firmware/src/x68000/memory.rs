//! Clearing and moving more memory than the console's firmware ever does.

use crate::memory::fill_words;

/// Writes zeros to `count` long words.
pub unsafe fn clear_longs(mut to: *mut u32, mut count: usize) {
    while count != 0 {
        let part = count.min(0x4000);
        // SAFETY: the caller's range is writable.
        unsafe { fill_words(to.cast(), part as u16 * 2, 0) };
        (to, count) = (to.wrapping_add(part), count - part);
    }
}

/// Copies `count` long words, from the last, so `to` may overlap the end of `from`.
pub unsafe fn copy_longs_backwards(from: *const u32, to: *mut u32, count: usize) {
    let (mut source, mut to) = (from.wrapping_add(count), to.wrapping_add(count));
    while source != from {
        // SAFETY: the caller's ranges are readable and writable.
        unsafe {
            (source, to) = (source.sub(1), to.sub(1));
            *to = *source;
        }
    }
}
