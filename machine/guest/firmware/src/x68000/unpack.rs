//! Unpacks a block of the LZ4 format, which needs no tables and copies whole bytes.
//!
//! A block is a run of sequences. Each has a byte of two counts, that many literal bytes, and then,
//! unless it is the last, a match: its distance back as a little-endian word. A count of 15 goes on
//! in further bytes, up to one below 255.

const SHORTEST_MATCH: usize = 4;
const COUNT_GOES_ON: u8 = 15;

pub struct Unpacker {
    from: *const u8,
    to: *mut u8,
    end: *mut u8,
}

impl Unpacker {
    /// # Safety
    ///
    /// `from` must be a block of `bytes` bytes when unpacked, and `to` must have room for them. The
    /// block may lie in the end of that room, so long as the output never overtakes it.
    pub unsafe fn new(from: *const u8, to: *mut u8, bytes: usize) -> Self {
        Self {
            from,
            to,
            end: to.wrapping_add(bytes),
        }
    }

    /// Unpacks at least so many more bytes, or all that are left.
    #[inline(never)]
    pub fn advance(&mut self, bytes: usize) {
        let (mut from, mut to, end) = (self.from, self.to, self.end);
        let goal = to.wrapping_add(bytes).min(end);
        while to < goal {
            // SAFETY: as `new` was promised.
            unsafe {
                let counts = take(&mut from);
                let literals = counts >> 4;
                if literals == COUNT_GOES_ON {
                    let count = long_count(&mut from);
                    copy_long_run(from, to, count);
                    (from, to) = (from.add(count), to.add(count));
                } else {
                    copy_bytes(&mut from, &mut to, literals as u16);
                }
                if to == end {
                    break;
                }
                let distance = u16::from_le_bytes([take(&mut from), take(&mut from)]);
                let mut earlier = to.sub(distance as usize).cast_const();
                if counts & 15 == COUNT_GOES_ON {
                    let count = long_count(&mut from) + SHORTEST_MATCH;
                    copy_long_run(earlier, to, count);
                    to = to.add(count);
                } else {
                    copy_four(&mut earlier, &mut to);
                    copy_bytes(&mut earlier, &mut to, (counts & 15) as u16);
                }
            }
        }
        (self.from, self.to) = (from, to);
    }
}

#[inline(always)]
unsafe fn take(from: &mut *const u8) -> u8 {
    // SAFETY: the caller's promise.
    unsafe {
        let byte = **from;
        *from = from.add(1);
        byte
    }
}

#[inline(always)]
unsafe fn long_count(from: &mut *const u8) -> usize {
    let mut count = COUNT_GOES_ON as usize;
    loop {
        // SAFETY: the caller's promise.
        let more = unsafe { take(from) };
        count += more as usize;
        if more != u8::MAX {
            return count;
        }
    }
}

/// Going forwards a byte at a time, a match may repeat what it has itself just written.
#[inline(always)]
unsafe fn copy_byte(from: &mut *const u8, to: &mut *mut u8) {
    // SAFETY: the caller's promise.
    unsafe {
        **to = take(from);
        *to = to.add(1);
    }
}

#[inline(always)]
unsafe fn copy_four(from: &mut *const u8, to: &mut *mut u8) {
    // SAFETY: the caller's promise.
    unsafe {
        copy_byte(from, to);
        copy_byte(from, to);
        copy_byte(from, to);
        copy_byte(from, to);
    }
}

#[inline(always)]
unsafe fn copy_bytes(from: &mut *const u8, to: &mut *mut u8, count: u16) {
    for _ in 0..count {
        // SAFETY: the caller's promise.
        unsafe { copy_byte(from, to) };
    }
}

#[inline(always)]
unsafe fn copy_long_run(mut from: *const u8, mut to: *mut u8, count: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        for _ in 0..count / 8 {
            copy_four(&mut from, &mut to);
            copy_four(&mut from, &mut to);
        }
        copy_bytes(&mut from, &mut to, count as u16 % 8);
    }
}
