//! What stands in for the console's own addresses. The compiler finds them by name in [`locate`].

use super::output;
use crate::global::Global;

static STATUS: Global<[u8; 0x100]> = Global::new([0; 0x100]);
static SAVE_UNLOCK: Global<u8> = Global::new(0);
static PORTS: Global<[u8; 0x20]> = Global::new([0; 0x20]);
pub(super) static SAVE_RAM: Global<[u32; 0x1000]> = Global::new([0; 0x1000]);

/// For an access whose address was not known when the program was compiled.
pub fn locate(pointer: *mut u8) -> *mut u8 {
    let address = pointer as usize;
    let (variable, start): (*mut u8, _) = match address {
        0x300..0x400 => (STATUS.as_ptr().cast(), 0x300),
        0xE8_E00D => (SAVE_UNLOCK.as_ptr(), 0xE8_E00D),
        0xEC_0000..0xEC_0020 => (PORTS.as_ptr().cast(), 0xEC_0000),
        0xED_0000..0xED_4000 => (SAVE_RAM.as_ptr().cast(), 0xED_0000),
        _ => return pointer,
    };
    variable.wrapping_add(address - start)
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
