//! What a channel does while it has the bus.

use super::channel::Pointer;
use super::{
    Chaining, Counting, DmaChannel, DmaControl, DmaError, DmaStatus, DmaTiming, OperandSize,
};

/// One bus cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DmaAccess {
    /// All 32 bits. It is even for a word.
    pub address: u32,
    pub is_word: bool,
    pub supervisor: bool,
    /// What is written, or `None` to read.
    pub written: Option<u16>,
    pub clock: u64,
}

pub trait DmaBus {
    /// Gives what was read and the wait states that lengthen the access, or `None` for a bus error.
    fn access(&mut self, access: DmaAccess) -> Option<(u16, u32)>;
}

/// Where an operand is, and the errors that name that register.
#[derive(Clone, Copy)]
struct Port {
    pointer: Pointer,
    is_16_bit: bool,
    odd_address: DmaError,
    bus_error: DmaError,
}

impl Port {
    /// How far the address moves for an operand.
    fn stride(self, bytes: u32) -> u32 {
        if self.is_16_bit { bytes } else { 2 * bytes }
    }
}

struct Master<'a, B> {
    bus: &'a mut B,
    timing: DmaTiming,
    clock: u64,
}

impl<B: DmaBus> Master<'_, B> {
    /// Reads an operand or writes one, in as many pieces as the port needs, highest first.
    fn operand(&mut self, port: Port, bytes: u32, written: Option<u32>) -> Result<u32, DmaError> {
        let piece = if port.is_16_bit { bytes.min(2) } else { 1 };
        let mut value = 0;
        for index in 0..bytes / piece {
            let shift = 8 * (bytes - piece * (index + 1));
            let access = DmaAccess {
                address: port.pointer.address.wrapping_add(2 * index),
                is_word: piece == 2,
                supervisor: port.pointer.function & 4 != 0,
                written: written
                    .map(|operand| (operand >> shift) as u16 & u16::MAX >> (16 - 8 * piece)),
                clock: self.clock,
            };
            self.clock += self.timing.access_clocks();
            if access.is_word && access.address % 2 == 1 {
                return Err(port.odd_address);
            }
            let (read, wait) = self.bus.access(access).ok_or(port.bus_error)?;
            self.clock += u64::from(wait);
            value |= u32::from(read) << shift;
        }
        Ok(value)
    }
}

impl DmaChannel {
    /// Returns the clock at which it lets go of the bus.
    pub(super) fn transfer(&mut self, now: u64, timing: DmaTiming, bus: &mut impl DmaBus) -> u64 {
        let mut master = Master {
            bus,
            timing,
            clock: now,
        };
        let outcome = if self.needs_entry {
            self.read_entry(&mut master)
        } else {
            self.move_operand(&mut master)
        };
        if let Err(error) = outcome {
            self.fail(error);
        }
        master.clock
    }

    /// An address and a count; in a linked chain, then the address of the next entry or 0.
    fn read_entry(&mut self, master: &mut Master<impl DmaBus>) -> Result<(), DmaError> {
        let mut port = Port {
            pointer: self.base,
            is_16_bit: true,
            odd_address: DmaError::OddBaseAddress,
            bus_error: DmaError::BaseBusError,
        };
        let mut next_field = |bytes| {
            let value = master.operand(port, bytes, None);
            port.pointer.address = port.pointer.address.wrapping_add(bytes);
            value
        };
        self.memory.address = next_field(4)?;
        self.count = next_field(2)? as u16;
        if self.chaining() == Chaining::Linked {
            self.base.address = next_field(4)?;
        } else {
            self.base.address = port.pointer.address;
            self.base_count = self.base_count.saturating_sub(1);
        }
        self.needs_entry = false;
        self.check_count()
    }

    fn move_operand(&mut self, master: &mut Master<impl DmaBus>) -> Result<(), DmaError> {
        let memory = Port {
            pointer: self.memory,
            is_16_bit: true,
            odd_address: DmaError::OddMemoryAddress,
            bus_error: DmaError::MemoryBusError,
        };
        let device = Port {
            pointer: self.device,
            is_16_bit: self.has_16_bit_port(),
            odd_address: DmaError::OddDeviceAddress,
            bus_error: DmaError::DeviceBusError,
        };
        let operands = if self.can_pack_two_bytes() { 2 } else { 1 };
        let bytes = self.operand_size().bytes() * u32::from(operands);
        let (from, to) = if self.reads_device() {
            (device, memory)
        } else {
            (memory, device)
        };
        let value = master.operand(from, bytes, None)?;
        master.operand(to, bytes, Some(value))?;

        let [memory_counting, device_counting] = self.counting();
        self.memory.address = memory_counting.moved(self.memory.address, memory.stride(bytes));
        self.device.address = device_counting.moved(self.device.address, device.stride(bytes));
        self.has_moved_an_operand = true;
        self.count = self.count.saturating_sub(operands);
        if self.count == 0 {
            self.end_block()
        } else {
            Ok(())
        }
    }

    fn can_pack_two_bytes(&self) -> bool {
        self.operand_size() == OperandSize::PackedByte
            && self.has_16_bit_port()
            && self.counting() == [Counting::Up; 2]
            && (self.memory.address | self.device.address) & 1 == 0
            && self.count >= 2
    }

    fn end_block(&mut self) -> Result<(), DmaError> {
        match self.chaining() {
            Chaining::Array if self.base_count != 0 => self.needs_entry = true,
            Chaining::Linked if self.base.address != 0 => self.needs_entry = true,
            _ if self.control.contains(DmaControl::CONTINUE) => {
                self.control -= DmaControl::CONTINUE;
                self.status |= DmaStatus::BLOCK_DONE;
                (self.memory, self.count) = (self.base, self.base_count);
                self.check_count()?;
            }
            _ => self.finish(),
        }
        Ok(())
    }

    fn check_count(&self) -> Result<(), DmaError> {
        match self.count {
            0 => Err(DmaError::MemoryCount),
            _ => Ok(()),
        }
    }
}
