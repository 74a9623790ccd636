//! Save RAM: 64 records, then one block of data. Each is followed by its own checksum.

use x4k_sdk::registers::system::{SAVE_MEMORY, SAVE_UNLOCK};
use x4k_sdk::save::CAPACITY;

const RECORDS: u16 = 0x100;
const RECORD_STRIDE: u16 = 8;
const RECORD_COUNT: u8 = 64;
const DATA: u16 = 0x400;
const UNLOCKED: u8 = 0x31;

fn saved(offset: u16) -> u8 {
    SAVE_MEMORY.at(offset as usize).read()
}

/// Fletcher's two sums, started from the length so that neither blank memory nor a value of
/// another size passes.
fn checksum(offset: u16, length: u16) -> [u8; 4] {
    let (mut sum, mut sum_of_sums) = (length ^ 0x7834, 0x6B21u16);
    for place in offset..offset + length {
        sum = sum.wrapping_add(saved(place) as u16);
        sum_of_sums = sum_of_sums.wrapping_add(sum);
    }
    ((sum as u32) << 16 | sum_of_sums as u32).to_be_bytes()
}

fn write(offset: u16, bytes: &[u8]) {
    SAVE_UNLOCK.write(UNLOCKED);
    for (index, &byte) in bytes.iter().enumerate() {
        SAVE_MEMORY.at(offset as usize + index).write(byte);
    }
    SAVE_UNLOCK.write(0);
}

fn read(offset: u16, bytes: &mut [u8]) {
    for (index, byte) in bytes.iter_mut().enumerate() {
        *byte = saved(offset + index as u16);
    }
}

fn store(offset: u16, bytes: &[u8]) {
    let length = bytes.len() as u16;
    write(offset, bytes);
    write(offset + length, &checksum(offset, length));
}

fn load(offset: u16, bytes: &mut [u8]) -> bool {
    let length = bytes.len() as u16;
    let mut stored = [0; 4];
    read(offset + length, &mut stored);
    let intact = u32::from_be_bytes(stored) == u32::from_be_bytes(checksum(offset, length));
    if intact {
        read(offset, bytes);
    }
    intact
}

/// # Safety
///
/// `data` must point to `length` readable bytes.
pub unsafe fn store_data(data: *const u8, length: u16) {
    if length as usize <= CAPACITY {
        // SAFETY: the caller gives that many readable bytes.
        store(DATA, unsafe {
            core::slice::from_raw_parts(data, length as usize)
        });
    }
}

/// # Safety
///
/// `data` must point to `length` writable bytes.
pub unsafe fn load_data(data: *mut u8, length: u16) -> bool {
    // SAFETY: the caller gives that many writable bytes.
    let bytes = unsafe { core::slice::from_raw_parts_mut(data, length as usize) };
    bytes.len() <= CAPACITY && load(DATA, bytes)
}

fn record_offset(number: u8) -> u16 {
    RECORDS + (number % RECORD_COUNT) as u16 * RECORD_STRIDE
}

pub fn get_record(number: u8) -> u32 {
    let mut bytes = [0; 4];
    load(record_offset(number), &mut bytes);
    u32::from_be_bytes(bytes)
}

pub fn set_record(number: u8, value: u32) {
    store(record_offset(number), &value.to_be_bytes());
}

pub fn raise_record(number: u8, value: u32) -> u32 {
    let record = get_record(number);
    if value <= record {
        return record;
    }
    set_record(number, value);
    value
}

pub fn lower_record(number: u8, value: u32) -> u32 {
    let record = get_record(number);
    if record != 0 && value >= record {
        return record;
    }
    set_record(number, value);
    value
}
