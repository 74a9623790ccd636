//! Memory blocks. They form a chain in RAM, which programs walk and change.

use super::{error, process};
use crate::calls::{Calls, Outcome, Unusual};
use crate::machine::Machine;
use crate::work;

/// A block's header.
const PREVIOUS: u32 = 0;
pub const OWNER: u32 = 4;
pub const END: u32 = 8;
const NEXT: u32 = 12;
pub const HEADER_BYTES: u32 = 16;
/// The top byte of the owner, in a block that stays resident.
pub const RESIDENT: u8 = 0xff;

pub const CALLS: Calls = &[
    ("48 _MALLOC", |m| {
        let (size, owner) = (m.pop_long(), process::current(m));
        allocate(m, size, Fit::Lowest, owner)
    }),
    ("88 _MALLOC2 AD _S_MALLOC", |m| {
        let (mode, size) = (m.pop_word(), m.pop_long());
        let owner = if mode >> 15 == 0 {
            process::current(m)
        } else {
            m.pop_address()
        };
        let fit = [Fit::Lowest, Fit::Smallest, Fit::Highest].get(usize::from(mode & 0xff));
        allocate(m, size, *fit.ok_or(error::BAD_ARGUMENT)?, owner)
    }),
    ("49 _MFREE AE _S_MFREE", |m| match m.pop_address() {
        0 => {
            let owner = process::current(m);
            free_owned_by(m, owner)
        }
        address => free(m, address.wrapping_sub(HEADER_BYTES)),
    }),
    ("4A _SETBLOCK", |m| {
        let (address, size) = (m.pop_address(), m.pop_long());
        resize(m, address.wrapping_sub(HEADER_BYTES), size)
    }),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Lowest,
    Smallest,
    Highest,
}

#[derive(Clone, Copy)]
struct Block {
    address: u32,
    /// The free memory between it and the next.
    gap_start: u32,
    gap_end: u32,
}

impl Block {
    /// The most that a new block in the gap could hold.
    fn room(self) -> Option<u32> {
        self.gap_end.checked_sub(self.gap_start + HEADER_BYTES)
    }
}

fn write_header(m: &mut Machine, block: u32, fields: [u32; 4]) {
    m.set_bytes(block, fields.map(u32::to_be_bytes).as_flattened());
}

pub fn start(m: &mut Machine, free: u32) {
    let end = m.console.layout().ram.end;
    m.set_long(work::MEMORY_END, end);
    m.set_long(work::MEMORY_START, work::KERNEL_BLOCK);
    m.set_long(work::FIRST_BLOCK_POINTER, work::KERNEL_BLOCK);
    write_header(
        m,
        work::KERNEL_BLOCK,
        [0, 0, work::SHELL_BLOCK, work::SHELL_BLOCK],
    );
    write_header(
        m,
        work::SHELL_BLOCK,
        [work::KERNEL_BLOCK, work::KERNEL_BLOCK, free, 0],
    );
}

fn blocks(m: &mut Machine) -> Result<Vec<Block>, Unusual> {
    let memory_end = m.pointer(work::MEMORY_END).min(m.console.layout().ram.end);
    let (mut blocks, mut address) = (Vec::new(), m.pointer(work::MEMORY_START));
    loop {
        if address + HEADER_BYTES > memory_end {
            return Err(error::BROKEN_MEMORY);
        }
        let (end, next) = (m.pointer(address + END), m.pointer(address + NEXT));
        if end < address + HEADER_BYTES || next != 0 && next < end {
            return Err(error::BROKEN_MEMORY);
        }
        blocks.push(Block {
            address,
            gap_start: end.next_multiple_of(16),
            gap_end: if next == 0 { memory_end } else { next },
        });
        m.spend(1, 100);
        if next == 0 {
            return Ok(blocks);
        }
        address = next;
    }
}

fn find(m: &mut Machine, address: u32) -> Result<Block, Unusual> {
    let mut blocks = blocks(m)?.into_iter();
    (blocks.find(|block| block.address == address)).ok_or(error::BAD_BLOCK)
}

/// A refusal says how much there is.
fn shortage(most: u32) -> Unusual {
    Unusual::Error(if most == 0 {
        0x8200_0000
    } else {
        0x8100_0000 | most
    } as i32)
}

pub fn largest_room(m: &mut Machine) -> Outcome {
    Ok((blocks(m)?.into_iter().filter_map(Block::room).max()).unwrap_or(0))
}

/// Gives the address after the header.
pub fn allocate(m: &mut Machine, size: u32, fit: Fit, owner: u32) -> Outcome {
    let mut fitting = (blocks(m)?.into_iter()).filter(|block| block.room() >= Some(size));
    let before = match fit {
        Fit::Lowest => fitting.next(),
        Fit::Smallest => fitting.min_by_key(|block| block.room()),
        Fit::Highest => fitting.next_back(),
    };
    let Some(before) = before else {
        return Err(shortage(largest_room(m)?));
    };
    let block = match fit {
        Fit::Highest => (before.gap_end - size - HEADER_BYTES) & !15,
        _ => before.gap_start,
    };
    let next = m.exchange_long(before.address + NEXT, block);
    write_header(
        m,
        block,
        [before.address, owner, block + HEADER_BYTES + size, next],
    );
    if next != 0 {
        m.set_long(next, block);
    }
    Ok(block + HEADER_BYTES)
}

pub fn resize(m: &mut Machine, block: u32, size: u32) -> Outcome {
    let most = find(m, block)?.gap_end - block - HEADER_BYTES;
    if size > most {
        return Err(shortage(most));
    }
    m.set_long(block + END, block + HEADER_BYTES + size);
    Ok(0)
}

fn unlink(m: &mut Machine, block: u32) {
    let (previous, next) = (m.pointer(block + PREVIOUS), m.pointer(block + NEXT));
    m.set_long(previous + NEXT, next);
    if next != 0 {
        m.set_long(next + PREVIOUS, previous);
    }
}

pub fn free(m: &mut Machine, block: u32) -> Outcome {
    if find(m, block)?.address <= work::SHELL_BLOCK {
        return Err(error::BAD_BLOCK);
    }
    unlink(m, block);
    Ok(0)
}

/// What stays resident is spared.
pub fn free_owned_by(m: &mut Machine, owner: u32) -> Outcome {
    for block in blocks(m)? {
        if m.long(block.address + OWNER) == owner && block.address > work::SHELL_BLOCK {
            unlink(m, block.address);
        }
    }
    Ok(0)
}
