//! Loading pattern RAM, and remembering each pattern's own palette block.

use super::{maps, mode, palettes, sheets};
use crate::global::Global;
use crate::{memory, system};
use x4k_sdk::Colour;
use x4k_sdk::formats::map::HAS_SQUARES;
use x4k_sdk::registers::sprite;

/// The palette field of a tile. When it is 0, the pattern's own block is meant.
pub(super) const PALETTE_FIELD: u16 = 0x0F00;
const PATTERN_BYTES: u16 = 128;
const TILE_BYTES: u16 = 32;

/// Each 16x16 pattern's own block, placed as in the palette field.
static PATTERN_BLOCKS: Global<[u16; 256]> = Global::new([0; 256]);
/// Each 8x8 tile's. Tiles are put seldom, and the work area is nearly full.
static TILE_BLOCKS: Global<[u8; 256]> = Global::new([0; 256]);

/// The header of converted patterns. After it come the palettes, a word for each cell with its
/// palette field, the cells' dots and, for a map, its tiles row by row.
#[repr(C)]
pub struct PatternSet {
    first_cell: u16,
    cell_count: u16,
    cell_bytes: u16,
    first_block: u16,
    block_count: u16,
    pub(super) columns: i16,
    pub(super) rows: i16,
    tiles_offset: u16,
}

impl PatternSet {
    fn words_at(&self, word: u16) -> *const u16 {
        (self as *const Self as *const u16).wrapping_add(word as usize)
    }

    fn colours_start(&self) -> u16 {
        size_of::<Self>() as u16 / 2
    }

    fn blocks_start(&self) -> u16 {
        self.colours_start() + self.block_count * 16
    }

    pub(super) fn tiles(&self) -> *const u16 {
        self.words_at(self.tiles_offset / 2)
    }

    pub(super) fn has_squares(&self) -> bool {
        self.tiles_offset & HAS_SQUARES != 0
    }

    /// Of a cell, in dots.
    pub(super) fn side(&self) -> i16 {
        if self.cell_bytes == TILE_BYTES { 8 } else { 16 }
    }
}

#[inline(always)]
pub(super) fn pattern_block(pattern: u8) -> u16 {
    PATTERN_BLOCKS.at(pattern as usize)
}

/// # Safety
///
/// `pattern` must be 0 to 255.
#[inline(always)]
pub(super) unsafe fn pattern_block_unchecked(pattern: i16) -> u16 {
    let blocks = PATTERN_BLOCKS.as_ptr() as *const u16;
    // SAFETY: the caller's promise.
    unsafe { *blocks.byte_offset((pattern << 1) as isize) }
}

/// Fills in a BG tile's own palette block, unless it names another.
pub(super) fn with_own_block(tile: u16) -> u16 {
    if tile & PALETTE_FIELD != 0 {
        tile
    } else if mode::has_small_cells() {
        tile | (TILE_BLOCKS.at(tile as u8 as usize) as u16) << 8
    } else {
        tile | pattern_block(tile as u8)
    }
}

/// The reverse, so that a tile that is read back equals the one that was put.
pub(super) fn without_own_block(tile: u16) -> u16 {
    let bare = tile & !PALETTE_FIELD;
    if with_own_block(bare) == tile {
        bare
    } else {
        tile
    }
}

pub fn load_patterns(set: &PatternSet) {
    let set = maps::pattern_set(set);
    let first = set.words_at(set.colours_start()) as *const Colour;
    // SAFETY: the converter stores that many colours there.
    let colours = unsafe { core::slice::from_raw_parts(first, set.block_count as usize * 16) };
    palettes::load_colours(
        palettes::FIRST_SPRITE_BLOCK + set.first_block as u8,
        colours,
    );
    load_cells(set, 0, sheets::open(set), set.first_cell);
}

pub fn load_some_patterns(set: &PatternSet, from: u16, count: u8, to: u8) {
    system::start();
    load_cells(set, from, count as u16, to as u16);
}

fn load_cells(set: &PatternSet, from: u16, count: u16, to: u16) {
    if !mode::has_sprites() || from >= set.cell_count {
        return;
    }
    let count = count.min(set.cell_count - from).min(256 - to);
    let cell_words = set.cell_bytes as usize / 2;
    let blocks = set.words_at(set.blocks_start());
    // SAFETY: the count is within both the set and pattern RAM.
    unsafe {
        let dots = blocks.add(set.cell_count as usize + from as usize * cell_words);
        let destination = sprite::PATTERNS.as_ptr().add(to as usize * cell_words);
        memory::copy_words(dots, destination, count * (set.cell_bytes / 2));
        for index in 0..count {
            let block = *blocks.add((from + index) as usize);
            remember_block((to + index) * set.cell_bytes, set.cell_bytes, block);
        }
    }
}

/// Patterns and tiles are the same memory, so loading either names the block of both.
fn remember_block(offset: u16, bytes: u16, block: u16) {
    PATTERN_BLOCKS.put((offset / PATTERN_BYTES) as u8 as usize, block);
    for tile in offset / TILE_BYTES..((offset + bytes) / TILE_BYTES).min(256) {
        TILE_BLOCKS.put(tile as usize, (block >> 8) as u8);
    }
}
