//! Filling and copying video memory, which must be written in words or long words.

/// Writes `value` to `count` words.
pub unsafe fn fill_words(to: *mut u16, count: u16, value: u16) {
    let pair = (value as u32) << 16 | value as u32;
    let mut pairs = to as *mut u32;
    // SAFETY: the caller's range is writable; the 68000 needs only even addresses.
    unsafe {
        for _ in 0..count >> 3 {
            pairs.write_volatile(pair);
            pairs.add(1).write_volatile(pair);
            pairs.add(2).write_volatile(pair);
            pairs.add(3).write_volatile(pair);
            pairs = pairs.add(4);
        }
        let mut words = pairs as *mut u16;
        for _ in 0..count & 7 {
            words.write_volatile(value);
            words = words.add(1);
        }
    }
}

/// Copies `count` words.
pub unsafe fn copy_words(from: *const u16, to: *mut u16, count: u16) {
    let (mut from, mut to) = (from as *const u32, to as *mut u32);
    // SAFETY: the caller's ranges are readable and writable.
    unsafe {
        for _ in 0..count >> 4 {
            copy_long(&mut from, &mut to);
            copy_long(&mut from, &mut to);
            copy_long(&mut from, &mut to);
            copy_long(&mut from, &mut to);
            copy_long(&mut from, &mut to);
            copy_long(&mut from, &mut to);
            copy_long(&mut from, &mut to);
            copy_long(&mut from, &mut to);
        }
        for _ in 0..count >> 1 & 7 {
            copy_long(&mut from, &mut to);
        }
        if count & 1 != 0 {
            to.cast::<u16>().write_volatile(*from.cast());
        }
    }
}

#[inline(always)]
unsafe fn copy_long(from: &mut *const u32, to: &mut *mut u32) {
    // SAFETY: the caller's promise.
    unsafe {
        to.write_volatile(**from);
        (*from, *to) = (from.add(1), to.add(1));
    }
}
