//! Exceptions, as the processor reports them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An exception vector's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vector(pub u8);

impl Vector {
    pub const BUS_ERROR: Self = Self(2);
    pub const ADDRESS_ERROR: Self = Self(3);
    pub const ILLEGAL_INSTRUCTION: Self = Self(4);
    pub const DIVIDE_BY_ZERO: Self = Self(5);
    pub const CHK: Self = Self(6);
    pub const TRAPV: Self = Self(7);
    pub const PRIVILEGE_VIOLATION: Self = Self(8);
    pub const TRACE: Self = Self(9);
    pub const LINE_A: Self = Self(10);
    pub const LINE_F: Self = Self(11);
    pub const SPURIOUS_INTERRUPT: Self = Self(24);

    /// The vector of an interrupt whose device supplies none.
    pub const fn autovector(level: u8) -> Self {
        Self(24 + (level & 7))
    }

    /// The vector of `TRAP #number`.
    pub const fn trap(number: u8) -> Self {
        Self(32 + (number & 15))
    }

    /// Where the handler's address is stored.
    pub const fn address(self) -> u32 {
        self.0 as u32 * 4
    }
}

impl fmt::Display for Vector {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match *self {
            Self::BUS_ERROR => "bus error",
            Self::ADDRESS_ERROR => "address error",
            Self::ILLEGAL_INSTRUCTION => "illegal instruction",
            Self::DIVIDE_BY_ZERO => "division by zero",
            Self::CHK => "CHK out of bounds",
            Self::TRAPV => "TRAPV overflow",
            Self::PRIVILEGE_VIOLATION => "privilege violation",
            Self::TRACE => "trace",
            Self::LINE_A => "line-A instruction",
            Self::LINE_F => "line-F instruction",
            Self::SPURIOUS_INTERRUPT => "spurious interrupt",
            Self(number @ 25..=31) => return write!(formatter, "level {} interrupt", number - 24),
            Self(number @ 32..=47) => return write!(formatter, "trap #{}", number - 32),
            Self(number) => return write!(formatter, "interrupt ${number:02X}"),
        })
    }
}

/// What the processor wanted from an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AccessKind {
    Fetch,
    Read,
    Write,
}

/// The access behind a bus error or an address error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// All 32 bits, of which the bus sees the low 24.
    pub address: u32,
    pub kind: AccessKind,
    /// Whether the access was to program space: a fetch, or a PC-relative read.
    pub program_space: bool,
    /// The opcode that goes into the stack frame.
    pub instruction_register: u16,
}

/// An exception that is about to be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exception {
    pub vector: Vector,
    /// The instruction responsible. A jump to an odd or non-executable address is blamed on the
    /// jump. For an interrupt or a trace this is the next instruction to run.
    pub instruction_address: u32,
    /// The program counter that goes into the stack frame.
    pub return_address: u32,
    /// Present for bus errors and address errors.
    pub fault: Option<Fault>,
    /// Present for interrupts: the level that becomes the new mask.
    pub interrupt_level: Option<u8>,
}
