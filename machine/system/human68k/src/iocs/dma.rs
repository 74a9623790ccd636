//! Copies by DMA channel 2, and the programming of a channel.

use crate::calls::{Calls, Outcome, Unusual};
use crate::machine::Machine;
use crate::work;

const STATUS: u32 = 0x00;
const DEVICE_CONTROL: u32 = 0x04;
const OPERATION: u32 = 0x05;
const SEQUENCE: u32 = 0x06;
const CONTROL: u32 = 0x07;
const COUNT: u32 = 0x0a;
const MEMORY_ADDRESS: u32 = 0x0c;
const DEVICE_ADDRESS: u32 = 0x14;
const BASE_COUNT: u32 = 0x1a;
const BASE_ADDRESS: u32 = 0x1c;
const NORMAL_VECTOR: u32 = 0x25;
const ERROR_VECTOR: u32 = 0x27;
const FUNCTION_CODES: [u32; 3] = [0x29, 0x31, 0x39];

const ACTIVE: u8 = 0x08;
const START: u8 = 0x80;
const HALT: u8 = 0x20;
const ABORT: u8 = 0x10;
const INTERRUPT: u8 = 0x08;
const ARRAY_CHAIN: u8 = 0x08;
const LINKED_CHAIN: u8 = 0x0c;
const SUPERVISOR_DATA: u8 = 5;
/// A channel counts in 16 bits, so a longer transfer is a chain of these.
const BLOCK_BYTES: u32 = 0xff00;

pub const CALLS: Calls = &[
    ("8A _DMAMOVE 8B _DMAMOV_A 8C _DMAMOV_L", copy),
    ("8D _DMAMODE", |m| Ok(m.byte(work::DMA_STATE).into())),
];

#[derive(Clone, Copy)]
pub struct Channel(u32);

const COPIES: Channel = Channel(2);
pub const ADPCM: Channel = Channel(3);

/// What a1 points at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocks {
    /// d2 bytes.
    One,
    /// A table of d2 entries.
    Array,
    Linked,
}

impl Blocks {
    pub fn numbered(number: u8) -> Self {
        [Self::One, Self::Array, Self::Linked][usize::from(number)]
    }
}

pub struct Transfer {
    pub blocks: Blocks,
    pub device_control: u8,
    pub operation: u8,
    pub sequence: u8,
    pub device: u32,
}

impl Channel {
    fn register(self, offset: u32) -> u32 {
        0xe8_4000 + 0x40 * self.0 + offset
    }

    /// Sets the registers that seldom change. Programs count on finding them so.
    pub fn prepare(self, m: &mut Machine, transfer: &Transfer) {
        m.set_byte(self.register(DEVICE_CONTROL), transfer.device_control);
        m.set_byte(self.register(OPERATION), transfer.operation);
        m.set_byte(self.register(SEQUENCE), transfer.sequence);
        m.set_long(self.register(DEVICE_ADDRESS), transfer.device);
    }

    pub fn is_active(self, m: &mut Machine) -> bool {
        m.byte(self.register(STATUS)) & ACTIVE != 0
    }

    /// Returns whether there is anything to move.
    pub fn start(self, m: &mut Machine, mut transfer: Transfer) -> bool {
        let (mut count, mut address) = (m.d(2) & 0xff_ffff, m.a(1));
        if count == 0 && transfer.blocks != Blocks::Linked {
            return false;
        }
        if transfer.blocks == Blocks::One && count > BLOCK_BYTES {
            let table = work::DMA_CHAINS[self.0 as usize % 2];
            let direction = [0, 1, -1, 0][usize::from(transfer.sequence >> 2 & 3)];
            let blocks = count.div_ceil(BLOCK_BYTES).min(256);
            for block in 0..blocks {
                let done = block * BLOCK_BYTES;
                m.set_long(
                    table + 6 * block,
                    address.wrapping_add_signed(direction * done as i32),
                );
                m.set_word(table + 6 * block + 4, BLOCK_BYTES.min(count - done) as u16);
            }
            (transfer.blocks, count, address) = (Blocks::Array, blocks, table);
        }
        let (chaining, count_register, address_register) = match transfer.blocks {
            Blocks::One => (0, COUNT, MEMORY_ADDRESS),
            Blocks::Array => (ARRAY_CHAIN, BASE_COUNT, BASE_ADDRESS),
            Blocks::Linked => (LINKED_CHAIN, BASE_COUNT, BASE_ADDRESS),
        };
        transfer.operation |= chaining;
        self.stop(m);
        self.prepare(m, &transfer);
        m.set_word(self.register(BASE_COUNT), 0);
        m.set_word(self.register(count_register), count as u16);
        m.set_long(self.register(address_register), address);
        m.set_byte(self.register(CONTROL), START | INTERRUPT);
        true
    }

    /// The real calls move a long transfer a block at a time, and return as the last begins.
    pub fn await_last_block(self, m: &mut Machine, blocks: Blocks) -> Outcome {
        if blocks == Blocks::One && self.is_active(m) && m.word(self.register(BASE_COUNT)) != 0 {
            m.spend(1, 2000);
            return Err(Unusual::Unfinished(1));
        }
        Ok(0)
    }

    pub fn stop(self, m: &mut Machine) {
        if self.is_active(m) {
            m.set_byte(self.register(CONTROL), ABORT);
        }
        m.set_byte(self.register(STATUS), 0xff);
    }

    pub fn pause(self, m: &mut Machine, is_paused: bool) {
        m.set_byte(
            self.register(CONTROL),
            INTERRUPT | if is_paused { HALT } else { 0 },
        );
    }

    pub fn acknowledge(self, m: &mut Machine) {
        m.set_byte(self.register(STATUS), 0xff);
    }
}

pub fn start(m: &mut Machine) {
    for channel in (0..4).map(Channel) {
        let vector = 0x64 + 2 * channel.0 as u8;
        m.set_byte(channel.register(NORMAL_VECTOR), vector);
        m.set_byte(channel.register(ERROR_VECTOR), vector + 1);
        for register in FUNCTION_CODES {
            m.set_byte(channel.register(register), SUPERVISOR_DATA);
        }
    }
    COPIES.prepare(m, &copying(Blocks::One, 0b0101, 0));
}

/// Bytes through a 16-bit port, at full rate. The mode has the direction and how addresses step.
fn copying(blocks: Blocks, mode: u8, device: u32) -> Transfer {
    Transfer {
        blocks,
        device_control: 0x08,
        operation: mode & 0x80 | 0x01,
        sequence: mode & 0x0f,
        device,
    }
}

fn copy(m: &mut Machine) -> Outcome {
    let blocks = Blocks::numbered(m.number - 0x8a);
    if m.progress == 0 {
        if COPIES.is_active(m) {
            return Err(Unusual::Wait);
        }
        let transfer = copying(blocks, m.d_byte(1), m.a(2));
        if COPIES.start(m, transfer) {
            m.set_byte(work::DMA_STATE, m.number);
        }
    }
    COPIES.await_last_block(m, blocks)
}

pub fn finish(m: &mut Machine) -> Outcome {
    let error = m.d_byte(1);
    COPIES.acknowledge(m);
    m.set_bytes(work::DMA_STATE, &[0, error]);
    Ok(0)
}
