//! The system's version and switches, and the test for bus errors.

use x4k_console::cpu::ADDRESS_MASK;

use crate::calls::{Calls, FAILED, Outcome};
use crate::machine::Machine;
use crate::work;

/// `68`, then 3.02.
const VERSION: u32 = 0x3638_0302;
const AREA_SET: u32 = 0xe8_6001;

pub const CALLS: Calls = &[
    ("30 _VERNUM", |_| Ok(VERSION)),
    ("33 _BREAKCK", |m| {
        if let mode @ 0..3 = m.pop_word() {
            m.set_byte(work::BREAK_MODE, mode as u8);
        }
        Ok(m.byte(work::BREAK_MODE).into())
    }),
    ("2E _VERIFY", |m| {
        let mode = m.pop_word();
        Ok(m.exchange_word(work::VERIFY_MODE, mode))
    }),
    ("84 _VERIFYG", |m| Ok(m.word(work::VERIFY_MODE).into())),
    ("AA _FFLUSMD", |m| {
        let old = m.byte(work::FLUSH_MODE);
        if let mode @ 0..2 = m.pop_word() {
            m.set_byte(work::FLUSH_MODE, mode as u8);
        }
        Ok(old.into())
    }),
    ("F5 _INDOSFLG", |_| Ok(work::DOS_DEPTH)),
    ("F7 _BUS_ERR", probe),
];

pub fn start(m: &mut Machine) {
    m.set_byte(work::BREAK_MODE, 1);
    m.set_byte(work::FLUSH_MODE, 1);
    m.set_byte(work::LAST_DRIVE, 0);
    // The register counts blocks of 8 KB.
    m.set_byte(AREA_SET, (work::SHELL_BLOCK / 0x2000 - 1) as u8);
}

/// Copies a byte, a word or a long. Gives 2 if reading it is a bus error, and 1 if writing is.
fn probe(m: &mut Machine) -> Outcome {
    let (from, to, size) = (m.pop_long() & ADDRESS_MASK, m.pop_long(), m.pop_word());
    if !matches!((size, (from | to) % 2), (1, _) | (2 | 4, 0)) {
        return Err(FAILED);
    }
    let bytes = m.bytes(from, size.into());
    if m.bad_access.take().is_some() {
        return Ok(2);
    }
    m.set_bytes(to, &bytes);
    Ok(m.bad_access.take().is_some().into())
}
