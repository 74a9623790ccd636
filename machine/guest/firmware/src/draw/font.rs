//! The fonts, and drawing one glyph in the pen's style. fonts/README.md says where they come from.

use super::pen::{self, LARGE_FONT, SMALL_FONT};
use super::{surface, text_plane, typeface};
use crate::global::Global;
use crate::system;
use crate::video::layers::TEXT;
use x4k_sdk::formats::glyphs;
use x4k_sdk::{data, in_assets};

/// 8x8 dots of a glyph as four masks: nothing, the ink, the shadow, and both.
#[repr(transparent)]
pub(super) struct Block(pub [[u8; 8]; 4]);

const INK: usize = 1;
const SHADOW: usize = 2;
const BOTH: usize = 3;

in_assets! {
    /// Each byte with every bit repeated 1 to 4 times, at the top of a long word.
    static WIDENED: [[u32; 256]; 4] = [widen_all(1), widen_all(2), widen_all(3), widen_all(4)];
}

const fn widen_all(scale: u32) -> [u32; 256] {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        let lowest = (byte as u32 & 1) * ((1 << scale) - 1);
        table[byte] = table[byte / 2] << scale | lowest << (32 - 8 * scale);
        byte += 1;
    }
    table
}

/// Whether the pen can draw by `text_plane::put_block`.
static IS_DIRECT: Global<bool> = Global::new(false);

/// The width of a character before scaling.
pub(super) fn width(character: char, font: u8) -> i16 {
    match font {
        SMALL_FONT => 8,
        LARGE_FONT if character.is_ascii() || glyphs::is_latin(character) => 8,
        _ => typeface::of(font).map_or(16, |typeface| typeface.letter(character).width),
    }
}

/// The height of a font before scaling.
pub(super) fn height(font: u8) -> i16 {
    match font {
        SMALL_FONT => 8,
        _ => typeface::of(font).map_or(16, |typeface| typeface.height),
    }
}

const SMALL_GLYPHS: &[u8] = data!("fonts/small.bin");

/// A glyph's blocks, a column at a time.
fn blocks(number: u16, width: i16, height: i16) -> *const Block {
    let (font, first): (&[u8], u16) = if height == 8 {
        (SMALL_GLYPHS, number)
    } else if width == 8 {
        (data!("fonts/narrow.bin"), number * 2)
    } else {
        (data!("fonts/wide.bin"), number * 4)
    };
    (font.as_ptr() as *const Block).wrapping_add(first as usize)
}

/// Whether a glyph of this size can be drawn here by `text_plane::put_block`.
#[inline(always)]
fn is_direct(x: i16, y: i16, width: i16, height: i16) -> bool {
    if !pen::PREPARED.get() {
        prepare();
    }
    IS_DIRECT.get()
        && x as u16 <= (text_plane::SIDE - width) as u16
        && y as u16 <= (text_plane::SIDE - height) as u16
}

#[inline(never)]
fn prepare() {
    let pen = pen::get();
    pen::PREPARED.set(true);
    IS_DIRECT.set(pen.surface == TEXT as u16 && pen.scale | pen.gradient == 1 && !pen.transparent);
    let shadow = if pen.shadow == 0 {
        pen.paper
    } else {
        pen.shadow
    };
    text_plane::plan_colours(pen.ink as u8, shadow, pen.paper);
}

/// Draws an ASCII character, and returns its width. This is the quick way of a score.
#[inline(always)]
pub(super) fn draw_ascii(x: i16, y: i16, code: u8) -> i16 {
    let number = code.wrapping_sub(b' ');
    if pen::get().font != SMALL_FONT || number as u16 > glyphs::MISSING || !is_direct(x, y, 8, 8) {
        return draw(x, y, code as char);
    }
    surface::note_extent(TEXT, x + 8, y + 8);
    let offset = number as i16 * size_of::<Block>() as i16;
    // SAFETY: the small font has a block for each number up to `MISSING`.
    let block = unsafe { &*(SMALL_GLYPHS.as_ptr().offset(offset as isize) as *const Block) };
    text_plane::put_block(x, y, block);
    8
}

/// Draws any character, and returns its width.
#[inline(never)]
pub(super) fn draw(x: i16, y: i16, character: char) -> i16 {
    let font = pen::get().font;
    if let Some(typeface) = typeface::of(font) {
        let letter = typeface.letter(character);
        // SAFETY: the converter stores enough blocks to cover the letter.
        return unsafe { draw_any_size(x, y, letter.blocks(), letter.width, typeface.height) };
    }
    let (width, height) = (width(character, font), height(font));
    let first = blocks(glyphs::number(character), width, height);
    // SAFETY: the font has that many blocks for the glyph.
    unsafe { draw_blocks(x, y, first, width, height) }
}

unsafe fn draw_blocks(x: i16, y: i16, mut block: *const Block, width: i16, height: i16) -> i16 {
    let is_direct = is_direct(x, y, width, height);
    if is_direct {
        surface::note_extent(TEXT, x + width, y + height);
    }
    let step = 8 * pen::get().scale as i16;
    let mut left = x;
    for _ in 0..width >> 3 {
        let mut top = y;
        for row in 0..height >> 3 {
            // SAFETY: the caller's glyph has those blocks.
            let masks = unsafe { &*block };
            if is_direct {
                text_plane::put_block(left, top, masks);
            } else {
                stamp_block(left, top, masks, 0xFF, row * 8, height);
            }
            (top, block) = (top.wrapping_add(step), block.wrapping_add(1));
        }
        left = left.wrapping_add(step);
    }
    left.wrapping_sub(x)
}

/// The same for a glyph whose last blocks it may only partly cover.
#[inline(never)]
unsafe fn draw_any_size(x: i16, y: i16, mut block: *const Block, width: i16, height: i16) -> i16 {
    if (width | height) & 7 == 0 {
        // SAFETY: as the caller promises.
        return unsafe { draw_blocks(x, y, block, width, height) };
    }
    let scale = pen::get().scale as i16;
    for column in (0..width).step_by(8) {
        let columns = (0xFF00u16 >> (width - column).min(8)) as u8;
        for row in (0..height).step_by(8) {
            let (left, top) = (x.wrapping_add(column * scale), y.wrapping_add(row * scale));
            // SAFETY: the caller's glyph has those blocks.
            stamp_block(left, top, unsafe { &*block }, columns, row, height);
            block = block.wrapping_add(1);
        }
    }
    width * scale
}

/// The way for every other style and surface: paper, shadow and ink as three separate masks. The
/// block starts at `first_row` of its glyph, and has paper under the bits of `columns`.
#[inline(never)]
fn stamp_block(x: i16, y: i16, Block(masks): &Block, columns: u8, first_row: i16, height: i16) {
    let pen = pen::get();
    if !surface::claim_square(x, y, 8 * pen.scale as i16) {
        return;
    }
    if !pen.transparent {
        let covered = &masks[if pen.shadow == 0 { INK } else { BOTH }];
        let rows = (height - first_row).min(8) as usize;
        stamp_rows(x, y, &covered[..rows], columns, pen.paper as u16);
    }
    if pen.shadow != 0 {
        stamp_rows(x, y, &masks[SHADOW], 0, pen.shadow as u16);
    }
    if pen.gradient == 1 {
        return stamp_rows(x, y, &masks[INK], 0, pen.ink);
    }
    let inks = pen.gradient as u16;
    let band_of = |row: u16| ((first_row as u16 + row) * inks + inks / 2) / height as u16;
    let mut start = 0;
    while start < 8 {
        let (band, mut end) = (band_of(start), start + 1);
        while end < 8 && band_of(end) == band {
            end += 1;
        }
        let (top, rows) = (
            y + start as i16 * pen.scale as i16,
            start as usize..end as usize,
        );
        stamp_rows(x, top, &masks[INK][rows], 0, pen.ink.wrapping_add(band));
        start = end;
    }
}

#[inline(never)]
fn stamp_rows(x: i16, y: i16, rows: &[u8], inversion: u8, colour: u16) {
    let scale = pen::get().scale;
    let widened = &WIDENED[(scale as usize).wrapping_sub(1) & 3];
    let (mut wide_rows, mut any) = ([0; 8], 0);
    for (wide, &row) in wide_rows.iter_mut().zip(rows) {
        *wide = widened[(row ^ inversion) as usize];
        any |= row ^ inversion;
    }
    if any != 0 {
        surface::stamp(x, y, &wide_rows[..rows.len()], scale, colour);
    }
}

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
