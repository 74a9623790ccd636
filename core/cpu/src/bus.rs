//! What the processor sees beyond its directly mapped memory.

use crate::{Exception, Memory};

/// The devices around the processor.
///
/// A long word arrives as two words, in the order that the 68000 uses for the instruction. A word's
/// address is always even. Instructions are never fetched from here: a fetch from a page without
/// [`Permissions::EXECUTE`](crate::Permissions::EXECUTE) is a bus error.
pub trait Bus {
    /// Reads a word, or a byte into the low half of the result.
    fn read(
        &mut self,
        address: u32,
        width: BusWidth,
        cycle: &mut BusCycle,
    ) -> Result<u16, BusError>;

    /// Writes a word, or the byte in the low half of `value`.
    fn write(
        &mut self,
        address: u32,
        width: BusWidth,
        value: u16,
        cycle: &mut BusCycle,
    ) -> Result<(), BusError>;

    /// The processor is taking an interrupt of `level`. A device that withdraws its request must
    /// say so with [`BusCycle::set_interrupt_level`].
    fn acknowledge_interrupt(&mut self, _level: u8, _cycle: &mut BusCycle) -> Acknowledge {
        Acknowledge::Autovector
    }

    /// The `RESET` instruction is driving the reset line.
    fn reset_devices(&mut self, _cycle: &mut BusCycle) {}

    /// Asked before any exception is taken, interrupts included. `true` ends the run with
    /// [`Exit::Intercepted`](crate::Exit::Intercepted), with nothing stacked.
    fn intercepts(&mut self, _exception: &Exception, _memory: &Memory) -> bool {
        false
    }
}

/// Nothing answered, or the access is forbidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BusError;

/// How much of the 16-bit data bus an access uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BusWidth {
    Byte,
    Word,
}

/// The answer to an interrupt acknowledge cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Acknowledge {
    /// The device supplies its vector number.
    Vector(u8),
    /// The level's own vector, 25 to 31.
    Autovector,
    /// No device answered.
    Spurious,
}

/// The circumstances of one access, and the lines that a device can drive during it.
pub struct BusCycle<'a> {
    /// The directly mapped memory, so that a watched page can still be served. A change to
    /// what is executable is certain to be seen only after [`BusCycle::end_slice`].
    pub memory: &'a mut Memory,
    /// Whether the processor is in supervisor mode.
    pub supervisor: bool,
    /// The address of the instruction being executed.
    pub instruction_address: u32,
    /// A7 as it is now, from which a debugger can find the callers.
    pub stack_pointer: u32,
    pub(crate) clock: u64,
    pub(crate) interrupt_level: u8,
    pub(crate) slice_end: u64,
}

impl BusCycle<'_> {
    /// The clock at the start of the access, plus the wait states added so far.
    pub fn clock(&self) -> u64 {
        self.clock
    }

    /// Lengthens the access by `clocks` wait states.
    pub fn wait(&mut self, clocks: u32) {
        self.clock = self.clock.wrapping_add(clocks.into());
    }

    /// Sets the interrupt priority lines: 0 for no request, up to 7.
    #[inline]
    pub fn set_interrupt_level(&mut self, level: u8) {
        self.interrupt_level = level.min(7);
    }

    /// Makes the run return once this instruction is complete.
    pub fn end_slice(&mut self) {
        self.end_slice_at(0);
    }

    /// Brings the end of the run forward to `clock`, if that is sooner.
    #[inline]
    pub fn end_slice_at(&mut self, clock: u64) {
        self.slice_end = self.slice_end.min(clock);
    }
}
