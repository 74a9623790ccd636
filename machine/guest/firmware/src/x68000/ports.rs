//! What the compiler calls in place of the console's own addresses.

use super::output;
use core::hint::black_box;
use x4k_sdk::registers::{console, system};
use x4k_sdk::status;

/// Makes a pointer of an address that was not known when the program was compiled.
pub fn locate(address: usize) -> *mut u8 {
    // Each base is a variable by now, but the optimiser took it for the constant that it was.
    let within = |base: *mut u8, offset: usize| black_box(base).wrapping_add(offset);
    match address {
        0x300..0x400 => within(status::FRAME_COUNT.as_ptr().cast(), address - 0x300),
        0xE8_E00D => system::SAVE_UNLOCK.as_ptr(),
        0xEC_0000..0xEC_0020 => within(console::TRACE.as_ptr().cast(), address - 0xEC_0000),
        0xED_0000..0xED_4000 => within(system::SAVE_MEMORY.as_ptr(), address - 0xED_0000),
        _ => address as *mut u8,
    }
}

pub fn trace(value: u32) {
    hexadecimal(value).into_iter().for_each(output::push);
    output::push(b'\n');
}

pub(super) fn hexadecimal(mut value: u32) -> [u8; 8] {
    [0; 8].map(|_| {
        value = value.rotate_left(4);
        b"0123456789abcdef"[value as usize & 15]
    })
}
