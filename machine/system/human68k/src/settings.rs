//! The settings that an X68000 keeps at the start of its save RAM, which programs consult.

use crate::iocs::screen::{DEFAULT_CONTRAST, DEFAULT_MODE, TEXT_COLOURS};

/// What is not listed is 0, which among other things boots from the usual device.
pub fn usual(memory_end: u32) -> Vec<u8> {
    let mut settings = vec![0; 0x100];
    for (offset, bytes) in [
        // It says that they have been set: a wide X, then `68000W`.
        (0x00, &b"\x82\x7768000W"[..]),
        (0x08, &memory_end.to_be_bytes()),
        // Where to boot from ROM, and from save RAM.
        (0x0c, &[0x00, 0xbf, 0xff, 0xfc, 0x00, 0xed, 0x01, 0x00]),
        // RS-232C: 9600 baud, 8 bits, 1 stop bit, XON.
        (0x1a, &[0x4e, 0x07]),
        (0x1d, &[DEFAULT_MODE]),
        // The alarm is off.
        (0x26, &[7]),
        (0x28, &[DEFAULT_CONTRAST]),
        (0x2e, TEXT_COLOURS.map(u16::to_be_bytes).as_flattened()),
        // Keys repeat after 500 ms, every 110 ms.
        (0x3a, &[3, 4]),
    ] {
        settings[offset..][..bytes.len()].copy_from_slice(bytes);
    }
    settings
}
