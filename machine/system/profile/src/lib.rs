//! What tells one machine from another with the same chips: where things are in memory, what may
//! be executed, and which exceptions the host answers.
//!
//! The compiler is given a [`MemoryLayout`], and the emulator a whole [`MachineProfile`].

#![forbid(unsafe_code)]

mod layout;
pub mod map;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use layout::{Area, MemoryLayout};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MachineProfile {
    pub memory: MemoryLayout,
    pub executable: Executable,
    pub mainboard: Mainboard,
    pub host_calls: Vec<HostCall>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Executable {
    /// The program is read-only, and breaking either rule is a fault that no handler can catch.
    /// This is what makes the console's budget hold.
    ProgramAndFirmware,
    AllMemory,
}

/// What lies between the chips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mainboard {
    /// Round wait states, which replays depend on; the ports at `$EC0000`; and a stub that ends the
    /// run when the entry returns.
    Console,
    /// The wait states, RAM refresh and DMA timing of a real 10 MHz machine.
    X68000,
}

/// An exception that the host answers in place of a handler.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostCall {
    pub vector: u8,
    /// Where the instruction must be. With only the ROM here, a program's own calls go through the
    /// vector table, where it can hook them, to stubs in the ROM that call the host.
    pub from: Range<u32>,
}

impl MachineProfile {
    pub const CONSOLE: Self = Self {
        memory: MemoryLayout::CONSOLE,
        executable: Executable::ProgramAndFirmware,
        mainboard: Mainboard::Console,
        host_calls: Vec::new(),
    };

    /// Whether the host answers this vector when the instruction at `address` raises it.
    pub fn host_answers(&self, vector: u8, address: u32) -> bool {
        (self.host_calls.iter()).any(|call| call.vector == vector && call.from.contains(&address))
    }

    /// What cannot be written to although it lies among RAM.
    pub fn read_only_program(&self) -> Range<u32> {
        match self.executable {
            Executable::ProgramAndFirmware => self.memory.program.clone(),
            Executable::AllMemory => 0..0,
        }
    }

    /// Whether the emulator can run it.
    pub fn is_possible(&self) -> bool {
        self.memory.is_possible() && self.host_calls.len() <= 256
    }
}
