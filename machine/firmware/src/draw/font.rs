//! The fonts, and drawing one glyph in the pen's style. fonts/README.md says where they come from.

use super::pen::{self, LARGE_FONT, Pen, SMALL_FONT};
use super::{surface, text_plane};
use crate::system;
use crate::video::layers::TEXT;
use x4k_sdk::data;
use x4k_sdk::formats::glyphs;

/// 8x8 dots of a glyph as four masks: nothing, the ink, the shadow, and both.
#[repr(transparent)]
pub(super) struct Block(pub [[u8; 8]; 4]);

const INK: usize = 1;
const SHADOW: usize = 2;
const BOTH: usize = 3;

/// Each number of four bits with every bit repeated twice, three times and four times.
static WIDENED: [[u16; 16]; 3] = [widen_all(2), widen_all(3), widen_all(4)];

const fn widen_all(scale: u16) -> [u16; 16] {
    let mut table = [0; 16];
    let mut nibble = 1;
    while nibble < 16 {
        let lowest = if nibble & 1 != 0 { (1 << scale) - 1 } else { 0 };
        table[nibble] = table[nibble / 2] << scale | lowest;
        nibble += 1;
    }
    table
}

/// Repeats each of four bits 2 to 4 times.
#[inline(always)]
pub(super) fn widen_nibble(nibble: u8, scale: u8) -> u16 {
    WIDENED[scale as usize - 2][nibble as usize & 15]
}

/// The width of a character before scaling.
pub(super) fn width(character: char, font: u8) -> i16 {
    let narrow = font == SMALL_FONT || font == LARGE_FONT && character <= '\x7F';
    if narrow { 8 } else { 16 }
}

/// The height of a font before scaling.
pub(super) fn height(font: u8) -> i16 {
    if font == SMALL_FONT { 8 } else { 16 }
}

/// A glyph's blocks, a column at a time.
fn blocks(number: u16, width: i16, height: i16) -> *const Block {
    let (font, first): (&[u8], u16) = if height == 8 {
        (data!("fonts/small.bin"), number)
    } else if width == 8 {
        (data!("fonts/narrow.bin"), number * 2)
    } else {
        (data!("fonts/wide.bin"), number * 4)
    };
    (font.as_ptr() as *const Block).wrapping_add(first as usize)
}

/// Draws a character, and returns its width.
pub(super) fn draw(x: i16, y: i16, character: char) -> i16 {
    let pen = pen::get();
    let (width, height) = (width(character, pen.font), height(pen.font));
    let first = blocks(glyphs::number(character), width, height);
    // SAFETY: the font has that many blocks for the glyph.
    unsafe { draw_blocks(x, y, first, width, height) }
}

#[inline(always)]
unsafe fn draw_blocks(x: i16, y: i16, mut block: *const Block, width: i16, height: i16) -> i16 {
    let pen = pen::get();
    let is_direct = pen.surface == TEXT as u16
        && pen.scale | pen.gradient == 1
        && !pen.transparent
        && x as u16 <= (text_plane::SIDE - width) as u16
        && y as u16 <= (text_plane::SIDE - height) as u16;
    if !is_direct {
        // SAFETY: the caller's glyph has those blocks.
        return unsafe { stamp_blocks(x, y, block, width, height) };
    }
    let shadow = if pen.shadow == 0 {
        pen.paper
    } else {
        pen.shadow
    };
    text_plane::plan_colours(pen.ink as u8, shadow, pen.paper);
    surface::note_extent(TEXT, x + width, y + height);
    let mut left = x;
    while left != x + width {
        // SAFETY: the caller's glyph has those blocks.
        unsafe {
            text_plane::put_block(left, y, &*block);
            if height == 16 {
                block = block.add(1);
                text_plane::put_block(left, y + 8, &*block);
            }
            block = block.add(1);
        }
        left += 8;
    }
    width
}

/// The way for every other style and surface: paper, shadow and ink as three separate masks.
#[inline(never)]
unsafe fn stamp_blocks(x: i16, y: i16, mut block: *const Block, width: i16, height: i16) -> i16 {
    let pen = pen::get();
    let scale = pen.scale as i16;
    for column in 0..width / 8 {
        for row in 0..height / 8 {
            let left = x.wrapping_add(column * 8 * scale);
            let top = y.wrapping_add(row * 8 * scale);
            // SAFETY: the caller's glyph has those blocks.
            let masks = unsafe { &(*block).0 };
            if !pen.transparent {
                let covered = &masks[if pen.shadow == 0 { INK } else { BOTH }];
                stamp_mask(left, top, covered, 0xFF, pen.paper as u16);
            }
            if pen.shadow != 0 {
                stamp_mask(left, top, &masks[SHADOW], 0, pen.shadow as u16);
            }
            if pen.gradient == 1 {
                stamp_mask(left, top, &masks[INK], 0, pen.ink);
            } else {
                stamp_shaded(left, top, &masks[INK], &pen, row * 8, height);
            }
            block = block.wrapping_add(1);
        }
    }
    width * scale
}

fn widen(row: u8, scale: u8) -> u32 {
    if scale == 1 {
        return (row as u32).rotate_right(8);
    }
    let (high, low) = (widen_nibble(row >> 4, scale), widen_nibble(row, scale));
    ((high as u32) << (4 * scale) | low as u32) << (32 - 8 * scale)
}

fn stamp_mask(x: i16, y: i16, mask: &[u8; 8], inversion: u8, colour: u16) {
    let scale = pen::get().scale;
    let (mut rows, mut any) = ([0; 8], 0);
    for (wide, &row) in rows.iter_mut().zip(mask) {
        let row = row ^ inversion;
        if row != 0 {
            *wide = widen(row, scale);
            any = row;
        }
    }
    if any != 0 {
        surface::stamp(x, y, &rows, scale, colour);
    }
}

/// Draws the ink of a block that starts at `first_row` of a glyph, in the pen's gradient.
fn stamp_shaded(x: i16, mut y: i16, mask: &[u8; 8], pen: &Pen, first_row: i16, height: i16) {
    let mut progress = first_row as u16 * pen.gradient as u16 + pen.gradient as u16 / 2;
    for &row in mask {
        if row != 0 {
            let colour = pen.ink.wrapping_add(progress / height as u16);
            surface::stamp(x, y, &[widen(row, pen.scale)], pen.scale, colour);
        }
        progress += pen.gradient as u16;
        y = y.wrapping_add(pen.scale as i16);
    }
}

#[cfg_attr(target_arch = "m68k", export(77))]
pub fn icon(x: i16, y: i16, rows: &[u8; 8]) {
    system::start();
    let mut block = Block([[0; 8]; 4]);
    let mut above = 0;
    for (index, &row) in rows.iter().enumerate() {
        let both = row | row >> 1 | above | above >> 1;
        block.0[INK][index] = row;
        block.0[SHADOW][index] = both ^ row;
        block.0[BOTH][index] = both;
        above = row;
    }
    // SAFETY: 8x8 dots are one block.
    unsafe { draw_blocks(x, y, &block, 8, 8) };
}
