//! What one step of the CPU did to the flow of control, told without any debug tables.

use x4k_console::Console;
use x4k_console::cpu::instruction::Operation;
use x4k_console::cpu::{Activity, Cpu, decode};

/// An interrupt or a trap stacks the status register and the program counter.
const EXCEPTION_FRAME: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    Slept,
    Interrupted,
    /// A subroutine, or a trap's handler.
    Called,
    Returned,
    ReturnedFromException,
    /// Any other instruction.
    Ran,
}

impl Effect {
    /// Of the step that took the CPU from `before` to the console's present state.
    pub fn since(before: &Cpu, console: &Console) -> Self {
        let after = console.cpu();
        let has_stacked_frame = after.ssp() == before.ssp().wrapping_sub(EXCEPTION_FRAME);
        if has_stacked_frame && after.sr.interrupt_mask() > before.sr.interrupt_mask() {
            return Self::Interrupted;
        }
        if before.activity == Activity::Stopped {
            return Self::Slept;
        }
        if after.a[7] == before.a[7] {
            return Self::Ran;
        }
        let instruction = console.peek_word(before.pc).and_then(decode);
        match instruction.map(|instruction| instruction.operation) {
            Some(Operation::JumpToSubroutine | Operation::BranchToSubroutine) => Self::Called,
            Some(Operation::Trap) | None if has_stacked_frame => Self::Called,
            Some(Operation::ReturnFromSubroutine | Operation::ReturnAndRestore) => Self::Returned,
            Some(Operation::ReturnFromException) => Self::ReturnedFromException,
            _ => Self::Ran,
        }
    }

    pub fn is_instruction(self) -> bool {
        !matches!(self, Self::Slept | Self::Interrupted)
    }

    /// How it changes the depth of calls and interrupts.
    pub fn deepening(self) -> i32 {
        match self {
            Self::Interrupted | Self::Called => 1,
            Self::Returned | Self::ReturnedFromException => -1,
            Self::Slept | Self::Ran => 0,
        }
    }
}
