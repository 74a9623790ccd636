//! Drawing on the text plane's four bit planes. Callers have clipped everything.
//!
//! The CRTC writes to several planes at once and masks the dots, so nothing is ever read back.
//! A dot that keeps its colour never changes on the way, so redrawing does not flicker.

use super::font::Block;
use crate::global::Global;
use x4k_sdk::Rect;
use x4k_sdk::registers::crtc::{TEXT_ACCESS, TEXT_MASK};
use x4k_sdk::registers::video::TEXT_MEMORY;

pub(super) const SIDE: i16 = 1024;
const ROW_WORDS: usize = 64;
const ROW_BYTES: usize = 128;
const PLANE_WORDS: usize = 0x1_0000;
const SIMULTANEOUS: u16 = 0x100;
const MASKED: u16 = 0x200;

#[inline(always)]
fn byte_at(x: i16, y: i16) -> *mut u8 {
    let first = TEXT_MEMORY.as_ptr() as *mut u8;
    // SAFETY: callers' dots are on the plane.
    unsafe { first.offset((y as isize) << 7).offset((x >> 3) as isize) }
}

fn word_at(x: i16, y: i16) -> *mut u16 {
    byte_at(x & !15, y) as *mut u16
}

/// Calls `paint` with the data for the planes in which a colour has ones, then for the others.
#[inline(always)]
fn in_two_passes(colour: u8, mut paint: impl FnMut(u16)) {
    let (mut planes, mut data) = (colour as u16 & 15, 0xFFFF);
    loop {
        if planes != 0 {
            TEXT_ACCESS.write(MASKED | SIMULTANEOUS | planes << 4);
            paint(data);
        }
        if data == 0 {
            break;
        }
        (planes, data) = (planes ^ 15, 0);
    }
    TEXT_ACCESS.write(0);
}

/// Writes a word or a long word to each of several rows, and returns the address below them.
#[inline(always)]
fn write_column<T: Copy>(mut to: *mut u16, rows: i16, data: T) -> *mut u16 {
    for _ in 0..rows {
        // SAFETY: callers have clipped the column to the plane.
        unsafe { (to as *mut T).write_volatile(data) };
        to = to.wrapping_add(ROW_WORDS);
    }
    to
}

pub(super) fn fill(area: &Rect, colour: u8) {
    let right = area.x + area.width;
    in_two_passes(colour, |data| {
        let (mut x, mut column) = (area.x, word_at(area.x, area.y));
        while x < right {
            let (skipped, remaining) = (x & 15, right - (x & !15));
            let words = if skipped == 0 && remaining >= 32 {
                TEXT_MASK.write(0);
                write_column(column, area.height, data as i16 as i32);
                2
            } else {
                let beyond = if remaining < 16 {
                    0xFFFF >> remaining
                } else {
                    0
                };
                TEXT_MASK.write(!(0xFFFF >> skipped) | beyond);
                write_column(column, area.height, data);
                1
            };
            x = (x & !15) + words * 16;
            column = column.wrapping_offset(words as isize);
        }
    });
}

pub(super) fn dot(x: i16, y: i16, mut colour: u8) {
    TEXT_ACCESS.write(MASKED);
    TEXT_MASK.write(!(0x8000 >> (x & 15)));
    let mut word = word_at(x, y);
    for _ in 0..4u16 {
        // SAFETY: the dot is on the plane.
        unsafe { word.write_volatile((colour as u16 & 1).wrapping_neg()) };
        word = word.wrapping_add(PLANE_WORDS);
        colour >>= 1;
    }
    TEXT_ACCESS.write(0);
}

pub(super) fn stamp(x: i16, y: i16, rows: &[u32], scale: u8, colour: u8) {
    let (skipped, first) = (x as u16 & 15, word_at(x, y));
    for word in 0..(skipped + 8 * scale as u16).div_ceil(16) {
        let mut masks = [0; 8];
        let pairs = masks.iter_mut().zip(rows);
        match word {
            0 => pairs.for_each(|(mask, row)| *mask = (row >> 16) as u16 >> skipped),
            1 => pairs.for_each(|(mask, row)| *mask = (row >> skipped) as u16),
            _ => pairs.for_each(|(mask, row)| *mask = (*row as u16) << (16 - skipped)),
        }
        let column = first.wrapping_add(word as usize);
        match scale {
            1 => stamp_column::<1>(column, &masks[..rows.len()], colour),
            2 => stamp_column::<2>(column, &masks[..rows.len()], colour),
            3 => stamp_column::<3>(column, &masks[..rows.len()], colour),
            _ => stamp_column::<4>(column, &masks[..rows.len()], colour),
        }
    }
}

#[inline(never)]
fn stamp_column<const SCALE: usize>(top: *mut u16, masks: &[u16], colour: u8) {
    in_two_passes(colour, |data| {
        let mut to = top;
        for &mask in masks {
            if mask != 0 {
                TEXT_MASK.write(!mask);
                let write = |row: usize| {
                    if row < SCALE {
                        // SAFETY: the caller's mask is on the plane.
                        unsafe { to.add(row * ROW_WORDS).write_volatile(data) };
                    }
                };
                write(0);
                write(1);
                write(2);
                write(3);
            }
            to = to.wrapping_add(SCALE * ROW_WORDS);
        }
    });
}

/// One write of a glyph's block to the planes that agree on its ink, shadow and paper.
#[derive(Clone, Copy)]
struct Pass {
    /// The CRTC's R21; 0 after the last pass.
    access: u16,
    /// The offset of the block's mask that differs from the paper in these planes.
    mask: i16,
    /// All ones if the paper is 1 in these planes.
    paper: u8,
}

const NO_PASS: Pass = Pass {
    access: 0,
    mask: 0,
    paper: 0,
};

static PASSES: Global<[Pass; 5]> = Global::new([NO_PASS; 5]);
/// The colours that `PASSES` draws, above a marker bit.
static PLANNED_COLOURS: Global<u16> = Global::new(0);

/// Chooses the colours of the following `put_block`s.
pub(super) fn plan_colours(ink: u8, shadow: u8, paper: u8) {
    let colours = 0x1000 | (ink as u16 & 15) << 8 | (shadow << 4 | paper & 15) as u16;
    if PLANNED_COLOURS.replace(colours) == colours {
        return;
    }
    let (mut unplanned, mut count) = (15u8, 0);
    while unplanned != 0 {
        let plane = unplanned & unplanned.wrapping_neg();
        let alike = |colour: u8| if colour & plane != 0 { colour } else { !colour };
        let differs = |colour: u8| ((colour ^ paper) & plane != 0) as u8;
        let planes = unplanned & alike(ink) & alike(shadow) & alike(paper);
        let pass = Pass {
            access: SIMULTANEOUS | (planes as u16) << 4,
            mask: (differs(ink) | differs(shadow) << 1) as i16 * 8,
            paper: if paper & plane != 0 { 0xFF } else { 0 },
        };
        PASSES.put(count, pass);
        count += 1;
        unplanned ^= planes;
    }
    PASSES.put(count, NO_PASS);
}

/// Calls `write` with the rows of each pass, and its paper, after choosing its planes.
#[inline(always)]
fn for_each_pass(block: &Block, access: u16, mut write: impl FnMut(&[u8; 8], u8)) {
    let mut pass = PASSES.as_ptr() as *const Pass;
    // SAFETY: the passes end with `NO_PASS`, and their offsets are those of a block's masks.
    unsafe {
        while (*pass).access != 0 {
            TEXT_ACCESS.write((*pass).access | access);
            let rows = (block as *const Block as *const u8).offset((*pass).mask as isize);
            write(&*(rows as *const [u8; 8]), (*pass).paper);
            pass = pass.add(1);
        }
    }
    TEXT_ACCESS.write(0);
}

/// Draws an 8x8 block with its paper: the fast way that nearly all text takes.
#[inline(always)]
pub(super) fn put_block(x: i16, y: i16, block: &Block) {
    if x & 7 == 0 {
        put_aligned(byte_at(x, y), block);
    } else {
        put_unaligned(x, y, block);
    }
}

#[inline(never)]
fn put_aligned(to: *mut u8, block: &Block) {
    for_each_pass(block, 0, |rows, paper| match paper {
        0 => put_bytes::<0>(to, rows),
        _ => put_bytes::<0xFF>(to, rows),
    });
}

#[inline(never)]
fn put_unaligned(x: i16, y: i16, block: &Block) {
    let first = word_at(x, y);
    for_each_pass(block, MASKED, |rows, paper| {
        put_shifted(first, x as u16 & 15, rows, paper);
    });
}

#[inline(always)]
fn put_bytes<const PAPER: u8>(to: *mut u8, rows: &[u8; 8]) {
    // SAFETY: the caller's block is on the plane. The rows are spelt out for speed.
    unsafe {
        to.write_volatile(rows[0] ^ PAPER);
        to.add(ROW_BYTES).write_volatile(rows[1] ^ PAPER);
        to.add(2 * ROW_BYTES).write_volatile(rows[2] ^ PAPER);
        to.add(3 * ROW_BYTES).write_volatile(rows[3] ^ PAPER);
        to.add(4 * ROW_BYTES).write_volatile(rows[4] ^ PAPER);
        to.add(5 * ROW_BYTES).write_volatile(rows[5] ^ PAPER);
        to.add(6 * ROW_BYTES).write_volatile(rows[6] ^ PAPER);
        to.add(7 * ROW_BYTES).write_volatile(rows[7] ^ PAPER);
    }
}

/// A row is rotated into place, so the same word serves both columns that it may straddle.
fn put_shifted(first: *mut u16, skipped: u16, rows: &[u8; 8], paper: u8) {
    let turn = 8u16.wrapping_sub(skipped) & 15;
    let (mut covered, mut column) = (0xFF00_0000u32 >> skipped, first);
    while covered != 0 {
        TEXT_MASK.write(!(covered >> 16) as u16);
        let mut to = column;
        for &row in rows {
            // SAFETY: the caller's block is on the plane.
            unsafe { to.write_volatile(((row ^ paper) as u16).rotate_left(turn as u32)) };
            to = to.wrapping_add(ROW_WORDS);
        }
        covered <<= 16;
        column = column.wrapping_add(1);
    }
}
