//! The processor's state between runs.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::interpreter::Core;
use crate::{Bus, Exception, Memory};

bitflags! {
    /// The status register.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Status: u16 {
        const CARRY = 1 << 0;
        const OVERFLOW = 1 << 1;
        const ZERO = 1 << 2;
        const NEGATIVE = 1 << 3;
        const EXTEND = 1 << 4;
        const INTERRUPT_MASK = 7 << 8;
        const SUPERVISOR = 1 << 13;
        const TRACE = 1 << 15;
    }
}

impl Status {
    /// The highest interrupt level that is held off.
    pub fn interrupt_mask(self) -> u8 {
        (self.bits() >> 8 & 7) as u8
    }
}

/// Whether the processor is executing instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    Running,
    /// After `STOP`, until an interrupt.
    Stopped,
    /// After a double fault, for good. It holds the fault that arose while the first was stacked.
    Halted(Exception),
}

/// Why a run returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The slice or the step is over.
    Completed,
    /// [`Bus::intercepts`] asked to stop. Nothing is stacked, the mode is unchanged, and `pc` is
    /// the exception's `instruction_address`. What the instruction did before a fault stays done.
    /// [`Cpu::take_exception`] goes on from there.
    Intercepted(Exception),
    /// A double fault has halted the processor.
    Halted(Exception),
}

/// An MC68000. Any value of any field is safe to run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cpu {
    pub d: [u32; 8],
    /// `a[7]` is the stack pointer of the current mode.
    pub a: [u32; 8],
    /// The stack pointer of the other mode.
    pub inactive_sp: u32,
    /// The address of the next instruction.
    pub pc: u32,
    /// [`Cpu::set_sr`] changes this and also switches stacks.
    pub sr: Status,
    /// Clocks since power-on.
    pub clock: u64,
    /// How many of those were slept through after `STOP`.
    pub sleep_clocks: u64,
    pub activity: Activity,
    /// The address of the instruction that began last.
    pub instruction_address: u32,
    pub(crate) interrupt_level: u8,
    /// Level 7 is taken on its rising edge, whatever the mask.
    pub(crate) level_seven_edge: bool,
    /// The last instruction ran with the trace bit set, and its exception is still to come.
    pub(crate) trace_pending: bool,
}

impl Cpu {
    /// A processor just out of reset: in supervisor mode, with interrupts masked.
    pub fn new(pc: u32, stack_pointer: u32) -> Self {
        Self {
            d: [0; 8],
            a: [0, 0, 0, 0, 0, 0, 0, stack_pointer],
            inactive_sp: 0,
            pc,
            sr: Status::SUPERVISOR | Status::INTERRUPT_MASK,
            clock: 0,
            sleep_clocks: 0,
            activity: Activity::Running,
            instruction_address: pc,
            interrupt_level: 0,
            level_seven_edge: false,
            trace_pending: false,
        }
    }

    /// Executes whole instructions until `clock` reaches `until_clock` or the bus ends the slice.
    /// A stopped processor sleeps to exactly `until_clock`.
    pub fn run(&mut self, memory: &mut Memory, bus: &mut dyn Bus, until_clock: u64) -> Exit {
        Core::with(self, memory, bus, |core| core.run(until_clock))
    }

    /// Takes one pending trace or interrupt, or else executes one instruction with any exception it
    /// raises. A stopped processor with nothing pending does nothing.
    pub fn step(&mut self, memory: &mut Memory, bus: &mut dyn Bus) -> Exit {
        Core::with(self, memory, bus, |core| core.step())
    }

    /// Takes an exception that was intercepted.
    pub fn take_exception(
        &mut self,
        memory: &mut Memory,
        bus: &mut dyn Bus,
        exception: Exception,
    ) -> Exit {
        Core::with(self, memory, bus, |core| core.resume_with(exception))
    }

    /// The level on the interrupt priority lines.
    pub fn interrupt_level(&self) -> u8 {
        self.interrupt_level
    }

    /// Sets the interrupt priority lines: 0 for no request, up to 7.
    pub fn set_interrupt_level(&mut self, level: u8) {
        let level = level.min(7);
        self.level_seven_edge = level == 7 && (self.level_seven_edge || self.interrupt_level != 7);
        self.interrupt_level = level;
    }

    pub fn is_supervisor(&self) -> bool {
        self.sr.contains(Status::SUPERVISOR)
    }

    /// Writes the status register as an instruction would, switching stacks with the mode.
    pub fn set_sr(&mut self, word: u16) {
        let was_supervisor = self.is_supervisor();
        self.sr = Status::from_bits_truncate(word);
        if self.is_supervisor() != was_supervisor {
            std::mem::swap(&mut self.a[7], &mut self.inactive_sp);
        }
    }

    /// The user stack pointer.
    pub fn usp(&self) -> u32 {
        if self.is_supervisor() {
            self.inactive_sp
        } else {
            self.a[7]
        }
    }

    /// The supervisor stack pointer.
    pub fn ssp(&self) -> u32 {
        if self.is_supervisor() {
            self.a[7]
        } else {
            self.inactive_sp
        }
    }
}
