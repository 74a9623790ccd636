//! Accesses that no shortcut serves: to devices, to slow pages, across pages, and to odd addresses.

use super::{Core, Outcome, SP};
use crate::{ADDRESS_SPACE, AccessKind, BusCycle, BusError, BusWidth, Permissions, Vector};

/// The clocks of one bus cycle with no wait states.
pub const BUS_CLOCKS: u32 = 4;

/// All that the slow path must know beside the address. Handlers pass it as one constant.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub struct Access {
    pub bytes: u8,
    /// Whether a long word's halves go in descending order.
    pub low_word_first: bool,
    pub program_space: bool,
    /// The program counter that a fault stacks, less the instruction's address.
    pub stacked_offset: u8,
    /// The clocks that the instruction has used and not yet added to the processor's.
    pub elapsed: u32,
}

impl Core<'_> {
    #[cold]
    #[inline(never)]
    pub(super) fn read_slowly(&mut self, address: u32, access: Access) -> Outcome<u32> {
        self.transfer(address, access, AccessKind::Read, 0)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn write_slowly(&mut self, address: u32, value: u32, access: Access) -> Outcome {
        self.transfer(address, access, AccessKind::Write, value)
            .map(drop)
    }

    /// Splits an access into bus cycles.
    #[inline(always)]
    fn transfer(
        &mut self,
        address: u32,
        access: Access,
        kind: AccessKind,
        value: u32,
    ) -> Outcome<u32> {
        if access.bytes < 4 {
            return self
                .bus_cycle(address, access, kind, value as u16)
                .map(u32::from);
        }
        let later = Access {
            elapsed: access.elapsed + BUS_CLOCKS,
            ..access
        };
        let (high, low) = ((address, 16), (address.wrapping_add(2), 0));
        let (first, second) = if access.low_word_first {
            (low, high)
        } else {
            (high, low)
        };
        let mut result = 0;
        for ((address, shift), access) in [(first, access), (second, later)] {
            result |=
                u32::from(self.bus_cycle(address, access, kind, (value >> shift) as u16)?) << shift;
        }
        Ok(result)
    }

    #[inline(always)]
    fn bus_cycle(
        &mut self,
        address: u32,
        access: Access,
        kind: AccessKind,
        value: u16,
    ) -> Outcome<u16> {
        let width = if access.bytes == 1 {
            BusWidth::Byte
        } else {
            BusWidth::Word
        };
        let vector = if width == BusWidth::Word && address & 1 != 0 {
            Vector::ADDRESS_ERROR
        } else {
            let answer = match kind {
                AccessKind::Write => self
                    .write_cycle(address % ADDRESS_SPACE, width, value, access.elapsed)
                    .map(|()| 0),
                _ => self.read_cycle(address % ADDRESS_SPACE, width, access.elapsed),
            };
            match answer {
                Ok(value) => return Ok(value),
                Err(BusError) => Vector::BUS_ERROR,
            }
        };
        self.spend(access.elapsed);
        let stacked = self
            .cpu
            .instruction_address
            .wrapping_add(access.stacked_offset.into());
        Err(self.raise_fault(vector, address, kind, access.program_space, stacked))
    }

    #[inline(always)]
    fn read_cycle(&mut self, address: u32, width: BusWidth, elapsed: u32) -> Result<u16, BusError> {
        if !self.use_page(address, Permissions::READ) {
            let value = self.with_bus(elapsed, |bus, cycle| bus.read(address, width, cycle))?;
            return Ok(if width == BusWidth::Byte {
                value & 0xFF
            } else {
                value
            });
        }
        Ok(match width {
            BusWidth::Byte => self.memory.byte(address).into(),
            BusWidth::Word => self.memory.word(address),
        })
    }

    #[inline(always)]
    fn write_cycle(
        &mut self,
        address: u32,
        width: BusWidth,
        value: u16,
        elapsed: u32,
    ) -> Result<(), BusError> {
        if !self.use_page(address, Permissions::WRITE) {
            let value = if width == BusWidth::Byte {
                value & 0xFF
            } else {
                value
            };
            return self.with_bus(elapsed, |bus, cycle| {
                bus.write(address, width, value, cycle)
            });
        }
        match width {
            BusWidth::Byte => self.memory.set_byte(address, value as u8),
            BusWidth::Word => self.memory.set_word(address, value),
        }
        Ok(())
    }

    /// Whether the page serves the access, in which case its wait states are spent.
    #[inline(always)]
    fn use_page(&mut self, address: u32, wanted: Permissions) -> bool {
        let page = self.memory.page(address);
        let allowed = page.allows(wanted, self.cpu.is_supervisor());
        if allowed {
            self.spend(page.wait_states.into());
        }
        allowed
    }

    /// Calls the bus `elapsed` clocks into the instruction, and takes in the lines that it drove.
    #[inline(always)]
    pub(super) fn with_bus<T>(
        &mut self,
        elapsed: u32,
        call: impl FnOnce(&mut dyn crate::Bus, &mut BusCycle) -> T,
    ) -> T {
        let mut cycle = BusCycle {
            memory: self.memory,
            supervisor: self.cpu.is_supervisor(),
            instruction_address: self.cpu.instruction_address,
            stack_pointer: self.registers[SP],
            clock: self.cpu.clock.wrapping_add(elapsed.into()),
            interrupt_level: self.cpu.interrupt_level,
            slice_end: self.slice_end,
        };
        let answer = call(self.bus, &mut cycle);
        self.cpu.clock = cycle.clock.wrapping_sub(elapsed.into());
        self.slice_end = cycle.slice_end;
        self.deadline = self.deadline.min(cycle.slice_end);
        if cycle.interrupt_level != self.cpu.interrupt_level {
            self.cpu.set_interrupt_level(cycle.interrupt_level);
            self.deadline = 0;
        }
        answer
    }
}
