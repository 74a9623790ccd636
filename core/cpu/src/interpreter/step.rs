//! One instruction in progress: its fetches, its accesses and its clocks.
//!
//! A `Step` lives in the host's registers inside a handler, where its sums of clocks and program
//! counter offsets fold into constants. That is why everything here is inlined.

use super::access::{Access, BUS_CLOCKS};
use super::operand::{Long, Width};
use super::{Abort, Core, Outcome, SP};
use crate::memory::Shortcut;
use crate::{AccessKind, PAGE_SIZE, Vector};

/// Where an access goes, and the details that only devices and fault frames can see.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub address: u32,
    /// How far the chip's program counter is ahead of the extension words used. Faults stack it.
    pub pc_lead: i8,
    pub low_word_first: bool,
    pub program_space: bool,
}

impl Transfer {
    #[inline(always)]
    pub fn at(address: u32) -> Self {
        Self {
            address,
            pc_lead: 0,
            low_word_first: false,
            program_space: false,
        }
    }

    #[inline(always)]
    pub fn leading(self, pc_lead: i8) -> Self {
        Self { pc_lead, ..self }
    }

    #[inline(always)]
    pub fn descending(self) -> Self {
        Self {
            low_word_first: true,
            ..self
        }
    }
}

pub struct Step<'s, 'a> {
    pub core: &'s mut Core<'a>,
    pub opcode: u32,
    /// The address of the next word to fetch.
    pub pc: u32,
    /// The bytes of the instruction fetched so far.
    fetched: u8,
    elapsed: u32,
    prefetched: bool,
}

impl<'s, 'a> Step<'s, 'a> {
    #[inline(always)]
    pub fn new(core: &'s mut Core<'a>, opcode: u32, pc: u32) -> Self {
        Self {
            core,
            opcode,
            pc,
            fetched: 2,
            elapsed: 0,
            prefetched: false,
        }
    }

    /// Ends the instruction, and gives the address of the next.
    #[inline(always)]
    pub fn finish(mut self, outcome: Outcome) -> u32 {
        // Whatever aborted has spent the clocks, and the exception will supply the address.
        if outcome.is_err() {
            return 0;
        }
        self.prefetch();
        self.core.spend(self.elapsed);
        self.pc
    }

    /// The register field in bits 0 to 2.
    #[inline(always)]
    pub fn lower(&self) -> usize {
        (self.opcode & 7) as usize
    }

    /// The register field in bits 9 to 11.
    #[inline(always)]
    pub fn upper(&self) -> usize {
        (self.opcode >> 9 & 7) as usize
    }

    #[inline(always)]
    pub fn idle(&mut self, clocks: u32) {
        self.elapsed = self.elapsed.wrapping_add(clocks);
    }

    /// Takes back a bus cycle that was counted earlier than the chip makes it, or that it skips.
    #[inline(always)]
    pub fn refund_bus_cycle(&mut self) {
        self.elapsed = self.elapsed.wrapping_sub(BUS_CLOCKS);
    }

    /// Counts the fetch of the next opcode, which otherwise comes last.
    #[inline(always)]
    pub fn prefetch(&mut self) {
        if !self.prefetched {
            self.prefetched = true;
            self.idle(BUS_CLOCKS);
        }
    }

    /// Fetches an extension word or two. The run loop has checked that their page is executable.
    #[inline(always)]
    pub fn fetch<W: Width>(&mut self) -> u32 {
        let (value, bytes) = if W::IS_LONG {
            (self.core.memory.long(self.pc), 4)
        } else {
            (u32::from(self.core.memory.word(self.pc)) & W::MASK, 2)
        };
        self.pc = self.pc.wrapping_add(bytes as u32);
        self.fetched = self.fetched.wrapping_add(bytes);
        self.idle(W::CLOCKS);
        value
    }

    #[inline(always)]
    pub fn set_register<W: Width>(&mut self, index: usize, value: u32) {
        let register = &mut self.core.registers[index & 15];
        *register = *register & !W::MASK | value & W::MASK;
    }

    #[inline(always)]
    pub fn register(&self, index: usize) -> u32 {
        self.core.registers[index & 15]
    }

    #[inline(always)]
    pub fn offset_register(&mut self, index: usize, offset: u32) {
        self.set_register::<Long>(index, self.register(index).wrapping_add(offset));
    }

    #[inline(always)]
    pub fn read<W: Width>(&mut self, transfer: Transfer) -> Outcome<u32> {
        let value = if self.is_direct::<W>(transfer.address, self.core.read_shortcut) {
            W::load(self.core.memory, transfer.address)
        } else {
            self.core
                .read_slowly(transfer.address, self.access::<W>(transfer))?
                & W::MASK
        };
        self.idle(W::CLOCKS);
        Ok(value)
    }

    #[inline(always)]
    pub fn write<W: Width>(&mut self, transfer: Transfer, value: u32) -> Outcome {
        if self.is_direct::<W>(transfer.address, self.core.write_shortcut) {
            W::store(self.core.memory, transfer.address, value);
        } else {
            self.core
                .write_slowly(transfer.address, value, self.access::<W>(transfer))?;
        }
        self.idle(W::CLOCKS);
        Ok(())
    }

    #[inline(always)]
    fn is_direct<W: Width>(&self, address: u32, shortcut: Shortcut) -> bool {
        (W::BYTES == 1 || address & 1 == 0)
            && (!W::IS_LONG || address % PAGE_SIZE != PAGE_SIZE - 2)
            && self.core.memory.has_shortcut(address, shortcut)
    }

    #[inline(always)]
    fn access<W: Width>(&self, transfer: Transfer) -> Access {
        Access {
            bytes: W::BYTES as u8,
            low_word_first: transfer.low_word_first,
            program_space: transfer.program_space,
            stacked_offset: self.fetched.wrapping_add(transfer.pc_lead as u8),
            elapsed: self.elapsed,
        }
    }

    #[inline(always)]
    pub fn push<W: Width>(&mut self, value: u32) -> Outcome {
        self.offset_register(SP, W::BYTES.wrapping_neg());
        self.write::<W>(Transfer::at(self.register(SP)), value)
    }

    #[inline(always)]
    pub fn pop<W: Width>(&mut self) -> Outcome<u32> {
        let address = self.register(SP);
        let value = self.read::<W>(Transfer::at(address))?;
        self.set_register::<Long>(SP, address.wrapping_add(W::BYTES));
        Ok(value)
    }

    /// Refills the prefetch queue from `target`. If that is odd, the fault stacks `stacked_pc`.
    #[inline(always)]
    pub fn jump(&mut self, target: u32, stacked_pc: u32) -> Outcome {
        if target & 1 != 0 {
            self.core.spend(self.elapsed);
            return Err(self.core.raise_fault(
                Vector::ADDRESS_ERROR,
                target,
                AccessKind::Fetch,
                true,
                stacked_pc,
            ));
        }
        self.pc = target;
        self.idle(BUS_CLOCKS);
        Ok(())
    }

    /// Ends the instruction with an exception that returns to the next one.
    #[inline(always)]
    pub fn trap(&mut self, vector: Vector) -> Abort {
        self.core.spend(self.elapsed);
        self.core.raise(vector, self.pc)
    }

    #[inline(always)]
    pub fn require_supervisor(&mut self) -> Outcome {
        if self.core.cpu.is_supervisor() {
            Ok(())
        } else {
            Err(self.core.refuse(Vector::PRIVILEGE_VIOLATION))
        }
    }
}
