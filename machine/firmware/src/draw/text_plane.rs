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

fn word_at(x: i16, y: i16) -> *mut u16 {
    let offset = ((y as u16 as usize) << 6) + (x as u16 >> 4) as usize;
    TEXT_MEMORY.as_ptr().wrapping_add(offset)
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
    let words = (skipped + 8 * scale as u16).div_ceil(16);
    for word in 0..words {
        let mut protected = [0xFFFF; 8];
        for (mask, &row) in protected.iter_mut().zip(rows) {
            *mask = !match word {
                0 => (row >> 16) as u16 >> skipped,
                1 => (row >> skipped) as u16,
                _ => (row as u16) << (16 - skipped),
            };
        }
        let column = first.wrapping_add(word as usize);
        stamp_column(column, &protected[..rows.len()], scale, colour);
    }
}

#[inline(never)]
fn stamp_column(top: *mut u16, protected: &[u16], scale: u8, colour: u8) {
    in_two_passes(colour, |data| {
        let mut to = top;
        for &mask in protected {
            TEXT_MASK.write(mask);
            to = write_column(to, scale as i16, data);
        }
    });
}

/// One write of a glyph's block to the planes that agree on its ink, shadow and paper.
#[derive(Clone, Copy)]
struct Pass {
    /// The CRTC's R21; 0 after the last pass.
    access: u16,
    /// Which of the block's masks differs from the paper in these planes.
    mask: u8,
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
            mask: differs(ink) | differs(shadow) << 1,
            paper: if paper & plane != 0 { 0xFF } else { 0 },
        };
        PASSES.put(count, pass);
        count += 1;
        unplanned ^= planes;
    }
    PASSES.put(count, NO_PASS);
}

/// Draws an 8x8 block with its paper: the fast way that nearly all text takes.
pub(super) fn put_block(x: i16, y: i16, block: &Block) {
    let mut pass = PASSES.as_ptr() as *const Pass;
    // SAFETY: the passes end with `NO_PASS`, and the block is wholly on the plane.
    unsafe {
        let word = word_at(x, y);
        while (*pass).access != 0 {
            let rows = &block.0[(*pass).mask as usize & 3];
            if x & 7 == 0 {
                TEXT_ACCESS.write((*pass).access);
                let byte = (word as *mut u8).add((x & 8 != 0) as usize);
                put_bytes(byte, rows, (*pass).paper);
            } else {
                TEXT_ACCESS.write((*pass).access | MASKED);
                put_shifted(word, x as u16 & 15, rows, (*pass).paper);
            }
            pass = pass.add(1);
        }
    }
    TEXT_ACCESS.write(0);
}

#[inline(always)]
unsafe fn put_bytes(to: *mut u8, rows: &[u8; 8], paper: u8) {
    // SAFETY: the caller's block is on the plane. The rows are spelt out for speed.
    unsafe {
        to.write_volatile(rows[0] ^ paper);
        to.add(ROW_BYTES).write_volatile(rows[1] ^ paper);
        to.add(2 * ROW_BYTES).write_volatile(rows[2] ^ paper);
        to.add(3 * ROW_BYTES).write_volatile(rows[3] ^ paper);
        to.add(4 * ROW_BYTES).write_volatile(rows[4] ^ paper);
        to.add(5 * ROW_BYTES).write_volatile(rows[5] ^ paper);
        to.add(6 * ROW_BYTES).write_volatile(rows[6] ^ paper);
        to.add(7 * ROW_BYTES).write_volatile(rows[7] ^ paper);
    }
}

/// A row is rotated into place, so the same word serves both columns that it may straddle.
#[inline(never)]
unsafe fn put_shifted(first: *mut u16, skipped: u16, rows: &[u8; 8], paper: u8) {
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
