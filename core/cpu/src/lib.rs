//! The MC68000, with exact cycle counts, and its disassembler.
//!
//! A [`Cpu`] is plain data. [`Cpu::run`] executes it against a [`Memory`], whose pages it reads and
//! writes directly, and a [`Bus`], which answers every other access.
//!
//! Left out: the prefetch queue's contents, which only code that overwrites its own next two words
//! can see, and bus arbitration.

#![forbid(unsafe_code)]

mod bus;
mod decode;
mod disassemble;
mod exception;
pub mod instruction;
mod interpreter;
mod memory;
mod state;

pub use bus::{Acknowledge, Bus, BusCycle, BusError, BusWidth};
pub use decode::decode;
pub use disassemble::{Disassembly, Flow, disassemble};
pub use exception::{AccessKind, Exception, Fault, Vector};
pub use memory::{ADDRESS_MASK, ADDRESS_SPACE, Memory, PAGE_SIZE, Page, Permissions};
pub use state::{Activity, Cpu, Exit, Status};
