//! FPACK, the arithmetic of FLOATn.X: the opcodes `$FEnn`.
//!
//! Operands are in d0-d3 or, from `$FEE0` up, on the stack. The result replaces the first.

mod floats;
mod integers;
pub mod random;
mod text;

use x4k_console::cpu::Status;

use crate::calls::{Calls, FAILED, Family, Outcome};
use crate::log::Argument;
use crate::machine::Machine;
use crate::{rom, work};

pub const CALLS: &[Calls] = &[
    floats::CALLS,
    integers::CALLS,
    random::CALLS,
    text::CALLS,
    DRIVER,
];

const DRIVER: Calls = &[
    ("FE __FEVARG", |m| {
        m.cpu().d[1] = u32::from_be_bytes(*b"SOFT");
        Ok(u32::from_be_bytes(*b"IEEE"))
    }),
    ("FF __FEVECS", |m| match (m.d(0).to_be_bytes(), m.a(0)) {
        ([0, 0, 0xfe, number], handler) => Ok(m.exchange_long(vector_address(number), handler)),
        _ => Err(FAILED),
    }),
];

const FINE: Status = Status::empty();
const OVERFLOW: Status = Status::CARRY.union(Status::OVERFLOW);
const BY_ZERO: Status = Status::CARRY.union(Status::ZERO);

pub fn vector_address(number: u8) -> u32 {
    work::FPACK_VECTORS + 4 * u32::from(number)
}

pub fn start(m: &mut Machine) {
    for call in Family::Fpack.calls() {
        m.set_long(vector_address(call.1), rom::stub(call));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Precision {
    Single,
    Double,
}

impl Precision {
    /// That of the call's operands.
    fn of(m: &Machine) -> Self {
        match m.number {
            0x1d | 0x1e | 0x50..0x80 | 0xe9 | 0xea | 0xf2..=0xf7 | 0xf9 | 0xfb | 0xfd => {
                Self::Single
            }
            _ => Self::Double,
        }
    }

    fn rounded(self, value: f64) -> f64 {
        match self {
            Self::Single => (value as f32).into(),
            Self::Double => value,
        }
    }
}

fn uses_stack(m: &Machine) -> bool {
    m.number >= 0xe0
}

fn pop_long(m: &mut Machine) -> u32 {
    if uses_stack(m) {
        return m.pop_long();
    }
    let register = m.popped as usize / 4;
    let long = m.cpu().d[register];
    m.popped += 4;
    m.arguments.push(Argument::Value(long));
    long
}

fn pop_float(m: &mut Machine) -> f64 {
    match Precision::of(m) {
        Precision::Single => f32::from_bits(pop_long(m)).into(),
        Precision::Double => f64::from_bits(u64::from(pop_long(m)) << 32 | u64::from(pop_long(m))),
    }
}

/// Sets the flags, and leaves d0 alone.
fn give_flags(m: &mut Machine, flags: Status) -> Outcome {
    let cpu = m.cpu();
    cpu.sr = Status::from_bits_retain(cpu.sr.bits() & 0xff00) | flags;
    Ok(cpu.d[0])
}

fn give_longs(m: &mut Machine, longs: &[u32], flags: Status) -> Outcome {
    for (index, &long) in longs.iter().enumerate() {
        let on_stack = m.cpu().a[6].wrapping_add(4 * index as u32);
        match uses_stack(m) {
            true => m.set_long(on_stack, long),
            false => m.cpu().d[index] = long,
        }
    }
    give_flags(m, flags)
}

/// Every NaN is given the same bits, as hosts differ in theirs.
fn give_float(m: &mut Machine, precision: Precision, value: f64, flags: Status) -> Outcome {
    let (single, double) = match value.is_nan() {
        true => (u32::MAX >> 1, u64::MAX >> 1),
        false => ((value as f32).to_bits(), value.to_bits()),
    };
    match precision {
        Precision::Single => give_longs(m, &[single], flags),
        Precision::Double => give_longs(m, &[(double >> 32) as u32, double as u32], flags),
    }
}
