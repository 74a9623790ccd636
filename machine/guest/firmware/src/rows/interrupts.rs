//! The raster interrupt's handlers. Taking an interrupt and returning is 64 clocks a row, and each
//! processor register that it saves another 24, so the common cases get code of their own.

use super::{Column, REGISTERS, SLOTS, comes_a_line_early};
use crate::global::Global;
use crate::video::mode;
use x4k_sdk::registers::{crtc, mfp};

const TEXT_X: usize = 0xE8_0014;
const PAGE_0_X: usize = 0xE8_0018;
const PAGE_1_X: usize = 0xE8_001C;
const PAGE_2_X: usize = 0xE8_0020;
const PAGE_3_X: usize = 0xE8_0024;
const FRONT_X: usize = 0xEB_0800;
const BACK_X: usize = 0xEB_0804;
const BACKDROP: usize = 0xE8_2000;
/// From one X scroll register to the next.
const PAIR_BYTES: usize = 4;

/// Only `write_known` writes a value sooner after its line has begun.
const SOONEST_WRITE_CLOCKS: u16 = 104;
/// A turn of the loop that waits takes at least this long.
const WAIT_CLOCKS: u16 = 32;

/// In the column of lines of the buffer that is shown.
pub(super) static SLOT: Global<*mut u16> = Global::new(core::ptr::null_mut());
/// The columns of that buffer.
pub(super) static COUNT: Global<u8> = Global::new(0);
static WAITS: Global<u16> = Global::new(0);

pub(super) fn choose(columns: &[Column]) -> fn() {
    // A write on the line before must come after that line has been drawn, as its blank ends.
    let must_wait =
        comes_a_line_early() && !(mode::is_doubled() && columns.iter().all(Column::is_plane));
    let too_soon_by = match must_wait {
        true => mode::blank_clocks().saturating_sub(SOONEST_WRITE_CLOCKS),
        false => 0,
    };
    WAITS.set(too_soon_by / WAIT_CLOCKS);
    if too_soon_by != 0 {
        return wait_and_write;
    }
    match REGISTERS.get()[..columns.len()] {
        [_, _] if must_wait => write_some::<2>,
        [TEXT_X] => write_known::<TEXT_X, 1>,
        [PAGE_0_X] => write_known::<PAGE_0_X, 1>,
        [PAGE_1_X] => write_known::<PAGE_1_X, 1>,
        [PAGE_2_X] => write_known::<PAGE_2_X, 1>,
        [PAGE_3_X] => write_known::<PAGE_3_X, 1>,
        [FRONT_X] => write_known::<FRONT_X, 1>,
        [BACK_X] => write_known::<BACK_X, 1>,
        [BACKDROP] => write_known::<BACKDROP, 1>,
        [PAGE_0_X, PAGE_1_X] => write_known::<PAGE_0_X, 2>,
        [PAGE_2_X, PAGE_3_X] => write_known::<PAGE_2_X, 2>,
        [_] => write_some::<1>,
        [_, _] => write_some::<2>,
        [_, _, _] => write_some::<3>,
        [_, _, _, _] => write_some::<4>,
        [_, _, _, _, _] => write_some::<5>,
        [_, _, _, _, _, _] => write_some::<6>,
        _ => write_some::<7>,
    }
}

/// Asks for the next slot's interrupt. A buffer's last slot asks for none, so none comes past it.
#[inline(always)]
fn advance(slot: *mut u16) {
    // SAFETY: the slot is within the column of lines.
    crtc::RASTER_LINE.write(unsafe { *slot });
    SLOT.set(slot.wrapping_add(1));
}

#[inline(always)]
fn write(register: usize, slot: *const u16, column: usize) {
    // SAFETY: the column is within the buffer, and the address is a register's.
    unsafe { (register as *mut u16).write_volatile(*slot.add((1 + column) * SLOTS)) }
}

#[cfg_attr(target_arch = "m68k", interrupt)]
fn write_known<const FIRST: usize, const COLUMNS: usize>() {
    let slot = SLOT.get();
    write(FIRST, slot, 0);
    if COLUMNS > 1 {
        write(FIRST + PAIR_BYTES, slot, 1);
    }
    advance(slot);
}

#[cfg_attr(target_arch = "m68k", interrupt)]
fn write_some<const COLUMNS: usize>() {
    let slot = SLOT.get();
    write(REGISTERS.at(0), slot, 0);
    if COLUMNS > 1 {
        write(REGISTERS.at(1), slot, 1);
    }
    if COLUMNS > 2 {
        write(REGISTERS.at(2), slot, 2);
    }
    if COLUMNS > 3 {
        write(REGISTERS.at(3), slot, 3);
    }
    if COLUMNS > 4 {
        write(REGISTERS.at(4), slot, 4);
    }
    if COLUMNS > 5 {
        write(REGISTERS.at(5), slot, 5);
    }
    if COLUMNS > 6 {
        write(REGISTERS.at(6), slot, 6);
    }
    advance(slot);
}

#[cfg_attr(target_arch = "m68k", interrupt)]
fn wait_and_write() {
    let mut slot = SLOT.get();
    advance(slot);
    for _ in 0..WAITS.get() {
        mfp::PINS.read();
    }
    let mut register = REGISTERS.as_ptr() as *const usize;
    for _ in 0..COUNT.get() as u16 {
        // SAFETY: the count is within the registers.
        write(unsafe { *register }, slot, 0);
        (register, slot) = (register.wrapping_add(1), slot.wrapping_add(SLOTS));
    }
}
