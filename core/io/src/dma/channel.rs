//! One channel as the CPU sees it: its registers, and the rules for starting and stopping.

use serde::{Deserialize, Serialize};

use super::{Chaining, Counting, DmaControl, DmaError, DmaStatus, OperandSize, Pacing};

const SUPERVISOR_DATA: u8 = 5;
const UNINITIALISED_VECTOR: u8 = 0x0f;

/// An address, and the function code that goes out with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Pointer {
    pub address: u32,
    pub function: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DmaChannel {
    pub(super) status: DmaStatus,
    error: Option<DmaError>,
    device_control: u8,
    operation: u8,
    sequence: u8,
    pub(super) control: DmaControl,
    /// Operands that are left in this block.
    pub(super) count: u16,
    pub(super) memory: Pointer,
    pub(super) device: Pointer,
    /// The next block in continue mode, or the entries left and the next of them in a chain.
    pub(super) base_count: u16,
    pub(super) base: Pointer,
    /// For completion, then for an error.
    vectors: [u8; 2],
    priority: u8,
    /// The next use of the bus reads an entry of the chain.
    pub(super) needs_entry: bool,
    pub(super) has_moved_an_operand: bool,
}

impl Default for DmaChannel {
    /// A reset leaves the function codes undefined. These are what the X68000's ROM sets.
    fn default() -> Self {
        let pointer = Pointer {
            address: 0,
            function: SUPERVISOR_DATA,
        };
        Self {
            status: DmaStatus::empty(),
            error: None,
            device_control: 0,
            operation: 0,
            sequence: 0,
            control: DmaControl::empty(),
            count: 0,
            memory: pointer,
            device: pointer,
            base_count: 0,
            base: pointer,
            vectors: [UNINITIALISED_VECTOR; 2],
            priority: 0,
            needs_entry: false,
            has_moved_an_operand: false,
        }
    }
}

/// One byte of a register that is aligned to its size.
fn byte_of<const N: usize>(bytes: [u8; N], offset: u8) -> u8 {
    bytes[usize::from(offset) % N]
}

fn with_byte<const N: usize>(mut bytes: [u8; N], offset: u8, value: u8) -> [u8; N] {
    bytes[usize::from(offset) % N] = value;
    bytes
}

impl Pointer {
    fn set_byte(&mut self, offset: u8, value: u8) {
        self.address = u32::from_be_bytes(with_byte(self.address.to_be_bytes(), offset, value));
    }
}

impl DmaChannel {
    pub(super) fn read(&self, offset: u8) -> u8 {
        match offset {
            0x00 => self.status.bits(),
            0x01 => self.error.map_or(0, |error| error as u8),
            0x04 => self.device_control,
            0x05 => self.operation,
            0x06 => self.sequence,
            0x07 => self.control.bits(),
            0x0a..=0x0b => byte_of(self.count.to_be_bytes(), offset),
            0x0c..=0x0f => byte_of(self.memory.address.to_be_bytes(), offset),
            0x14..=0x17 => byte_of(self.device.address.to_be_bytes(), offset),
            0x1a..=0x1b => byte_of(self.base_count.to_be_bytes(), offset),
            0x1c..=0x1f => byte_of(self.base.address.to_be_bytes(), offset),
            0x25 => self.vectors[0],
            0x27 => self.vectors[1],
            0x29 => self.memory.function,
            0x2d => self.priority,
            0x31 => self.device.function,
            0x39 => self.base.function,
            _ => 0xff,
        }
    }

    pub(super) fn write(&mut self, offset: u8, value: u8) {
        let count_with =
            |count: u16| u16::from_be_bytes(with_byte(count.to_be_bytes(), offset, value));
        match offset {
            0x00 => self.clear(DmaStatus::from_bits_truncate(value)),
            // XEiJ lets OCR be written meanwhile, and so do we.
            0x04 | 0x06 | 0x0a..=0x0f | 0x14..=0x17 | 0x29 | 0x31 if self.is_active() => {
                self.fail(DmaError::Timing);
            }
            0x04 => self.device_control = value & 0xfb,
            0x05 => self.operation = value,
            0x06 => self.sequence = value & 15,
            0x07 => {
                if let Err(error) = self.command(DmaControl::from_bits_truncate(value)) {
                    self.fail(error);
                }
            }
            0x0a..=0x0b => self.count = count_with(self.count),
            0x0c..=0x0f => self.memory.set_byte(offset, value),
            0x14..=0x17 => self.device.set_byte(offset, value),
            0x1a..=0x1b => self.base_count = count_with(self.base_count),
            0x1c..=0x1f => self.base.set_byte(offset, value),
            0x25 => self.vectors[0] = value,
            0x27 => self.vectors[1] = value,
            0x29 => self.memory.function = value & 7,
            0x2d => self.priority = value & 3,
            0x31 => self.device.function = value & 7,
            0x39 => self.base.function = value & 7,
            _ => {}
        }
    }

    fn clear(&mut self, flags: DmaStatus) {
        self.status -= flags - DmaStatus::ACTIVE;
        if flags.contains(DmaStatus::ERROR) {
            self.error = None;
        }
    }

    fn command(&mut self, bits: DmaControl) -> Result<(), DmaError> {
        // Writing 0 does not take back a continue.
        self.control &= DmaControl::CONTINUE;
        self.control |= bits & (DmaControl::HALT | DmaControl::INTERRUPT);
        if bits.contains(DmaControl::ABORT) {
            let is_running = self.is_active() || bits.contains(DmaControl::START);
            return if is_running {
                Err(DmaError::Aborted)
            } else {
                Ok(())
            };
        }
        if bits.contains(DmaControl::START) {
            self.start()?;
        }
        if bits.contains(DmaControl::CONTINUE) {
            if !self.is_active() || self.status.contains(DmaStatus::BLOCK_DONE) {
                return Err(DmaError::Timing);
            }
            if self.chaining() != Chaining::None {
                return Err(DmaError::Configuration);
            }
            self.control |= DmaControl::CONTINUE;
        }
        Ok(())
    }

    fn start(&mut self) -> Result<(), DmaError> {
        if !self.status.is_empty() {
            return Err(DmaError::Timing);
        }
        let is_requested = matches!(self.pacing(), Pacing::OnRequest | Pacing::FirstAtOnce);
        let suits_port = !self.has_16_bit_port()
            || match self.operand_size() {
                OperandSize::Word | OperandSize::Long => true,
                OperandSize::PackedByte => !is_requested,
                OperandSize::Byte => false,
            };
        if !suits_port
            || self.device_control >> 6 == 1
            || self.counting().contains(&Counting::Prohibited)
        {
            return Err(DmaError::Configuration);
        }
        self.needs_entry = match self.chaining() {
            Chaining::Prohibited => return Err(DmaError::Configuration),
            Chaining::None if self.count == 0 => return Err(DmaError::MemoryCount),
            Chaining::Array if self.base_count == 0 => return Err(DmaError::BaseCount),
            Chaining::None => false,
            Chaining::Array | Chaining::Linked => true,
        };
        self.has_moved_an_operand = false;
        self.status = DmaStatus::ACTIVE;
        Ok(())
    }

    pub(super) fn finish(&mut self) {
        self.status = (self.status - DmaStatus::ACTIVE) | DmaStatus::DONE;
        self.control -= DmaControl::CONTINUE;
    }

    /// CER keeps the first error until it is cleared.
    pub(super) fn fail(&mut self, error: DmaError) {
        self.finish();
        self.status |= DmaStatus::ERROR;
        self.error.get_or_insert(error);
    }

    pub(super) fn waits_for_device(&self) -> bool {
        !self.needs_entry
            && match self.pacing() {
                Pacing::LimitedRate | Pacing::FullRate => false,
                Pacing::OnRequest => true,
                Pacing::FirstAtOnce => self.has_moved_an_operand,
            }
    }

    pub(super) fn wants_bus(&self, requested: bool) -> bool {
        self.is_active()
            && !self.control.contains(DmaControl::HALT)
            && (requested || !self.waits_for_device())
    }

    #[inline]
    pub fn requests_interrupt(&self) -> bool {
        self.control.contains(DmaControl::INTERRUPT)
            && !(self.status - DmaStatus::ACTIVE).is_empty()
    }

    pub(super) fn vector(&self) -> u8 {
        self.vectors[usize::from(self.status.contains(DmaStatus::ERROR))]
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.status.contains(DmaStatus::ACTIVE)
    }

    pub fn status(&self) -> DmaStatus {
        self.status
    }

    pub fn error(&self) -> Option<DmaError> {
        self.error
    }

    pub fn control(&self) -> DmaControl {
        self.control
    }

    /// MTC.
    pub fn count(&self) -> u16 {
        self.count
    }

    /// MAR, DAR and BAR.
    pub fn addresses(&self) -> [u32; 3] {
        [self.memory, self.device, self.base].map(|pointer| pointer.address)
    }

    /// 0 is the highest.
    pub fn priority(&self) -> u8 {
        self.priority
    }

    /// An 8-bit device has a byte at every other address.
    pub fn has_16_bit_port(&self) -> bool {
        self.device_control & 8 != 0
    }

    pub fn reads_device(&self) -> bool {
        self.operation & 0x80 != 0
    }

    pub fn operand_size(&self) -> OperandSize {
        OperandSize::ALL[usize::from(self.operation >> 4 & 3)]
    }

    pub fn chaining(&self) -> Chaining {
        Chaining::ALL[usize::from(self.operation >> 2 & 3)]
    }

    pub fn pacing(&self) -> Pacing {
        Pacing::ALL[usize::from(self.operation & 3)]
    }

    /// Of the memory's address, then the device's.
    pub fn counting(&self) -> [Counting; 2] {
        [2, 0].map(|shift| Counting::ALL[usize::from(self.sequence >> shift & 3)])
    }
}
