//! What the game has printed, kept until Human68k has the screen again.

use super::human68k;
use crate::global::Global;

/// Of a longer output, the end is kept.
const BYTES: usize = 4096;

static RING: Global<[u8; BYTES]> = Global::new([0; BYTES]);
static PUSHED: Global<usize> = Global::new(0);

pub fn push(byte: u8) {
    let count = PUSHED.replace(PUSHED.get().wrapping_add(1));
    RING.put(count % BYTES, byte);
}

pub fn print() {
    let count = PUSHED.get();
    for index in count.saturating_sub(BYTES)..count {
        // Human68k's text is Shift-JIS, so only ASCII is the same in both.
        match RING.at(index % BYTES) {
            b'\n' => human68k::print(b"\r\n\0"),
            byte @ ..0x80 => human68k::print(&[byte, 0]),
            0x80..0xC0 => {}
            _ => human68k::print(b"?\0"),
        }
    }
}
