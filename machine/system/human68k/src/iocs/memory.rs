//! Supervisor mode, access to memory from user mode, and facts about the machine.

use crate::calls::{Calls, Outcome};
use crate::dos::process;
use crate::machine::Machine;

/// A 68000 at 10.0 MHz.
const PROCESSOR: u32 = 100 << 16;
/// Version 1.3, of 27 November 1992: the one whose calls we have.
const ROM_VERSION: u32 = 0x1392_1127;
const FIRST_HARD_DISK: u32 = 0x80;

pub const CALLS: Calls = &[
    ("81 _B_SUPER", |m| {
        let stack = m.a(1);
        m.restore_iocs_caller()?;
        m.switch_mode(stack, -1)
    }),
    ("82 _B_BPEEK 83 _B_WPEEK 84 _B_LPEEK", |m| {
        let bytes = 1 << (m.number - 0x82);
        let address = advance(m, 1, bytes);
        Ok((m.bytes(address, bytes).iter()).fold(0, |value, &byte| value << 8 | u32::from(byte)))
    }),
    ("86 _B_BPOKE 87 _B_WPOKE 88 _B_LPOKE", |m| {
        let (bytes, value) = (1 << (m.number - 0x86), m.d(1).to_be_bytes());
        let address = advance(m, 1, bytes);
        m.set_bytes(address, &value[4 - bytes as usize..]);
        Ok(0)
    }),
    ("85 _B_MEMSTR", |m| copy(m, 1, 2)),
    ("89 _B_MEMSET", |m| copy(m, 2, 1)),
    ("3D _SNSPRN", |_| Ok(0)),
    ("8E _BOOTINF", |_| Ok(FIRST_HARD_DISK)),
    ("8F _ROMVER", |_| Ok(ROM_VERSION)),
    // The other modes are about caches, which a 68000 always has off.
    ("AC _SYS_STAT", |m| {
        Ok(if m.d_word(1) == 0 { PROCESSOR } else { 0 })
    }),
    ("FF _ABORTJOB", |m| process::abort(m, process::ERROR_VECTOR)),
];

/// Gives an address register, and moves it on.
fn advance(m: &mut Machine, register: usize, bytes: u32) -> u32 {
    let address = m.a(register);
    m.cpu().a[register] = address.wrapping_add(bytes);
    address
}

fn copy(m: &mut Machine, from: usize, to: usize) -> Outcome {
    let length = (m.d(1) & 0xff_ffff) + 1;
    let (from, to) = (advance(m, from, length), advance(m, to, length));
    let bytes = m.bytes(from, length);
    m.set_bytes(to, &bytes);
    m.spend(length, 22);
    Ok(0)
}
