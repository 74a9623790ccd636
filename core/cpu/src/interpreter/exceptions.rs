//! Raising exceptions and taking them. The bus may step in between the two.

use super::access::BUS_CLOCKS;
use super::operand::{Long, Word};
use super::step::{Step, Transfer};
use super::{Abort, Core, Outcome, SP};
use crate::{AccessKind, Acknowledge, Activity, Exception, Exit, Fault, Status, Vector};

/// From the start of a faulting access until exception processing begins, as the test vectors
/// record for address errors. Bus errors are assumed to take the same.
const FAULT_CLOCKS: u32 = 8;
/// What an interrupt takes beyond a trap. An autovector's wait for the E clock is left to the bus.
const ACKNOWLEDGE_CLOCKS: u32 = 10;

impl Core<'_> {
    #[cold]
    pub(super) fn raise(&mut self, vector: Vector, return_address: u32) -> Abort {
        self.raised = Some(Exception {
            vector,
            instruction_address: self.cpu.instruction_address,
            return_address,
            fault: None,
            interrupt_level: None,
        });
        self.deadline = 0;
        Abort
    }

    /// Raises an exception in place of the instruction, which therefore is not traced.
    #[cold]
    pub(super) fn refuse(&mut self, vector: Vector) -> Abort {
        self.cpu.trace_pending = false;
        self.raise(vector, self.cpu.instruction_address)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn raise_fault(
        &mut self,
        vector: Vector,
        address: u32,
        kind: AccessKind,
        program_space: bool,
        return_address: u32,
    ) -> Abort {
        self.spend(FAULT_CLOCKS);
        self.cpu.trace_pending = false;
        let instruction_address = self.cpu.instruction_address;
        let instruction_register = self.memory.word(instruction_address);
        self.raised = Some(Exception {
            vector,
            instruction_address,
            return_address,
            fault: Some(Fault {
                address,
                kind,
                program_space,
                instruction_register,
            }),
            interrupt_level: None,
        });
        self.deadline = 0;
        Abort
    }

    /// For a fault that comes after the opcode at `pc` has entered the instruction register.
    #[cold]
    #[inline(never)]
    pub(super) fn blame_next_opcode(&mut self, pc: u32) {
        if let Some(Exception {
            fault: Some(fault), ..
        }) = &mut self.raised
        {
            fault.instruction_register = self.memory.word(pc);
        }
    }

    pub(super) fn has_pending_exception(&self) -> bool {
        self.cpu.trace_pending
            || self.cpu.level_seven_edge
            || self.cpu.interrupt_level > self.cpu.sr.interrupt_mask()
    }

    /// Raises the trace exception or, failing that, acknowledges the interrupt and raises it.
    pub(super) fn raise_pending_exception(&mut self) {
        // A jump prefetches from its target before the chip looks for anything else to do.
        if self.cpu.activity == Activity::Running && self.check_fetch(self.cpu.pc).is_err() {
            return;
        }
        self.cpu.activity = Activity::Running;
        self.cpu.instruction_address = self.cpu.pc;
        if std::mem::take(&mut self.cpu.trace_pending) {
            self.raise(Vector::TRACE, self.cpu.pc);
            return;
        }
        let level = self.cpu.interrupt_level.min(7);
        self.cpu.level_seven_edge = false;
        let vector = match self.with_bus(0, |bus, cycle| bus.acknowledge_interrupt(level, cycle)) {
            Acknowledge::Vector(number) => Vector(number),
            Acknowledge::Autovector => Vector::autovector(level),
            Acknowledge::Spurious => Vector::SPURIOUS_INTERRUPT,
        };
        self.spend(ACKNOWLEDGE_CLOCKS);
        self.raised = Some(Exception {
            vector,
            instruction_address: self.cpu.pc,
            return_address: self.cpu.pc,
            fault: None,
            interrupt_level: Some(level),
        });
    }

    /// Takes the exception that was raised, if any, and those that taking it raises.
    pub(super) fn settle(&mut self) -> Exit {
        while let Some(exception) = self.raised.take() {
            self.cpu.pc = exception.instruction_address;
            if self.bus.intercepts(&exception, self.memory) {
                return Exit::Intercepted(exception);
            }
            self.take(exception);
        }
        match self.cpu.activity {
            Activity::Halted(exception) => Exit::Halted(exception),
            _ => Exit::Completed,
        }
    }

    pub(super) fn take(&mut self, exception: Exception) {
        if self.enter_handler(exception).is_err()
            && exception.fault.is_some()
            && let Some(second) = self.raised.take()
        {
            self.cpu.activity = Activity::Halted(second);
        }
    }

    fn enter_handler(&mut self, exception: Exception) -> Outcome {
        let old_sr = self.sr();
        let mut sr = (Status::from_bits_truncate(old_sr) | Status::SUPERVISOR) - Status::TRACE;
        if let Some(level) = exception.interrupt_level {
            sr =
                (sr - Status::INTERRUPT_MASK) | Status::from_bits_retain(u16::from(level & 7) << 8);
        }
        self.set_sr(sr.bits());

        let pc = self.cpu.instruction_address;
        let mut step = Step::new(self, 0, pc);
        step.idle(4);
        // The chip writes the program counter's low half, the status, and then the high half.
        let frame = step.core.registers[SP].wrapping_sub(6);
        step.write::<Word>(
            Transfer::at(frame.wrapping_add(4)),
            exception.return_address,
        )?;
        step.write::<Word>(Transfer::at(frame), old_sr.into())?;
        step.write::<Word>(
            Transfer::at(frame.wrapping_add(2)),
            exception.return_address >> 16,
        )?;
        step.core.registers[SP] = frame;
        if let Some(fault) = exception.fault {
            step.push::<Word>(fault.instruction_register.into())?;
            step.push::<Long>(fault.address)?;
            step.push::<Word>(access_word(fault, old_sr).into())?;
        }
        let handler = step.read::<Long>(Transfer::at(exception.vector.address()))?;
        step.idle(2 + BUS_CLOCKS);
        step.finish(Ok(()));
        self.check_fetch(handler)?;
        self.cpu.pc = handler;
        Ok(())
    }
}

/// The first word of a fault's frame. Its undefined bits are left over from the opcode.
fn access_word(fault: Fault, sr: u16) -> u16 {
    let read = u16::from(fault.kind != AccessKind::Write) << 4;
    let supervisor = u16::from(sr & Status::SUPERVISOR.bits() != 0) << 2;
    let space = if fault.program_space { 2 } else { 1 };
    fault.instruction_register & 0xFFE0 | read | supervisor | space
}
