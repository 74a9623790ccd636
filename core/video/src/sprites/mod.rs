//! The sprite and BG controller at `$EB0000`: 128 sprites, two tile planes, 32 KB of patterns.
//!
//! It takes its dot clock and sync from the CRTC but its geometry from its own mode registers, and
//! nothing checks one against the other.

mod lines;
mod registers;

use serde::{Deserialize, Serialize};

pub(crate) use lines::{LineBuffers, SpriteScratch};
pub use registers::{BgControl, Cell, Depth, Sprite, SpriteMode};

use crate::crtc::Scroll;
use crate::memory::{Memory, Write};
use crate::timing::{DisplayMode, Timing};

pub const SPRITE_COUNT: usize = 128;
/// Of the sprites that cross a line, this many of the lowest-numbered are drawn.
pub const SPRITES_PER_LINE: usize = 32;

const PATTERN_RAM_BYTES: usize = 0x8000;
/// The two maps overlay the upper half of pattern RAM.
const MAP_OFFSET: usize = 0x4000;
const MAP_BYTES: usize = 0x2000;

/// The words of a sprite.
const X: usize = 0;
const Y: usize = 1;
const CELL: usize = 2;
const PRIORITY: usize = 3;
const SPRITE_MASKS: [u16; 4] = [0x03FF, 0x03FF, 0xCFFF, 0x0003];
/// In the priority word: fetch from pattern memory that is not fitted.
const MISSING_BANK: u16 = 4;

/// The registers from `$EB0800`, after the two scroll pairs.
const CONTROL: usize = 4;
const H_TOTAL: usize = 5;
const H_DISP: usize = 6;
const V_DISP: usize = 7;
const RESOLUTION: usize = 8;
const REGISTER_MASKS: [u16; 9] = [0x3FF, 0x3FF, 0x3FF, 0x3FF, 0x23F, 0xFF, 0x3F, 0xFF, 0x1F];

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpriteController {
    /// One array for each of a sprite's words, so that the search of a line reads them in a run.
    table: [Memory<u16, SPRITE_COUNT>; 4],
    registers: [u16; 9],
    patterns: Memory<u8, PATTERN_RAM_BYTES>,
    #[serde(skip)]
    pub(crate) is_first_release: bool,
}

impl SpriteController {
    pub const REGISTER_COUNT: usize = REGISTER_MASKS.len();

    /// Switched off, in the mode that suits `timing`.
    pub(crate) fn new(timing: &Timing) -> Self {
        let mode = SpriteMode::matching(timing);
        let mut registers = [0; 9];
        registers[H_TOTAL..].copy_from_slice(&mode.registers());
        Self {
            table: Default::default(),
            registers,
            patterns: Memory::default(),
            is_first_release: false,
        }
    }

    /// The word at `$EB0800 + 2 * number`.
    #[inline(always)]
    pub fn register(&self, number: usize) -> u16 {
        self.registers[number] & REGISTER_MASKS[number]
    }

    /// The scroll of BG0 or BG1.
    #[inline(always)]
    pub fn bg_scroll(&self, bg: usize) -> Scroll {
        Scroll {
            x: self.register(2 * bg),
            y: self.register(2 * bg + 1),
        }
    }

    #[inline(always)]
    pub fn control(&self) -> BgControl {
        BgControl::from_bits_retain(self.register(CONTROL))
    }

    #[inline(always)]
    pub fn mode(&self) -> SpriteMode {
        SpriteMode {
            h_total: self.register(H_TOTAL),
            h_disp: self.register(H_DISP),
            v_disp: self.register(V_DISP),
            resolution: DisplayMode::from_bits(self.register(RESOLUTION)),
        }
    }

    /// The map that BG0 or BG1 draws, if it is on and exists with the present cell size.
    #[inline(always)]
    pub fn shown_map(&self, bg: usize) -> Option<usize> {
        self.control()
            .map_of(bg)
            .filter(|_| bg == 0 || self.mode().cell_size() == 8)
    }

    #[inline(always)]
    pub fn sprite(&self, number: usize) -> Sprite {
        Sprite {
            x: self.table_word(number, X),
            y: self.table_word(number, Y),
            cell: Cell(self.table_word(number, CELL)),
            depth: Depth::from_bits(self.table_word(number, PRIORITY)),
        }
    }

    pub fn sprites(&self) -> impl Iterator<Item = Sprite> + '_ {
        (0..SPRITE_COUNT).map(|number| self.sprite(number))
    }

    /// Pattern RAM, maps included, as the CPU sees it from `$EB8000`.
    pub fn pattern_ram(&self) -> &[u8] {
        self.patterns.as_slice()
    }

    /// A dot, 0-15, of one of the 1024 8x8 tiles.
    pub fn tile_dot(&self, tile: usize, x: usize, y: usize) -> u8 {
        self.tile_row(tile, y).to_le_bytes()[x % 8 / 2] >> (4 - x % 2 * 4) & 15
    }

    /// A dot, 0-15, of a 16x16 pattern.
    pub fn pattern_dot(&self, pattern: u8, x: usize, y: usize) -> u8 {
        self.tile_dot(usize::from(pattern) * 4 + x / 8 % 2 * 2 + y / 8 % 2, x, y)
    }

    /// The palette index of a dot of a sprite or BG cell, 8 or 16 dots a side, unless it is clear.
    pub fn cell_dot(&self, cell: Cell, side: usize, x: usize, y: usize) -> Option<u8> {
        let flip = |at, is_flipped| if is_flipped { side - 1 - at } else { at };
        let (x, y) = (
            flip(x, cell.flips_horizontally()),
            flip(y, cell.flips_vertically()),
        );
        let dot = match side {
            8 => self.tile_dot(cell.pattern().into(), x, y),
            _ => self.pattern_dot(cell.pattern(), x, y),
        };
        (dot != 0).then_some(cell.palette() << 4 | dot)
    }

    /// An entry of map 0 or 1. Coordinates wrap at 64.
    pub fn map_cell(&self, map: usize, column: usize, row: usize) -> Cell {
        Cell(u16::from_be_bytes(self.map_row(map, row)[column % 64]))
    }

    #[inline(always)]
    fn map_row(&self, map: usize, row: usize) -> &[[u8; 2]; 64] {
        let rows = self.patterns[MAP_OFFSET + map % 2 * MAP_BYTES..]
            .as_chunks()
            .0
            .as_chunks()
            .0;
        &rows[row % 64]
    }

    /// The four bytes of a row, the first lowest.
    #[inline(always)]
    fn tile_row(&self, tile: usize, y: usize) -> u64 {
        u32::from_le_bytes(self.patterns.as_chunks().0[tile % 1024 * 8 + y % 8]).into()
    }

    #[inline(always)]
    pub(crate) fn table_word(&self, sprite: usize, word: usize) -> u16 {
        self.table[word][sprite] & SPRITE_MASKS[word]
    }

    /// As [`Self::table_word`], with the bit that chooses the missing bank.
    pub(crate) fn whole_table_word(&self, sprite: usize, word: usize) -> u16 {
        self.table[word][sprite]
    }

    /// The table and pattern RAM ignore the byte strobes: a byte lands in both halves of its word.
    pub(crate) fn write_table(&mut self, sprite: usize, word: usize, write: Write) {
        let hidden_bits = if word == PRIORITY { MISSING_BANK } else { 0 };
        self.table[word][sprite] = write.data & (SPRITE_MASKS[word] | hidden_bits);
    }

    #[inline(always)]
    pub(crate) fn read_pattern(&self, offset: usize) -> u16 {
        u16::from_be_bytes(self.patterns.as_chunks().0[offset / 2])
    }

    pub(crate) fn write_pattern(&mut self, offset: usize, write: Write) {
        self.patterns.as_chunks_mut().0[offset / 2] = write.data.to_be_bytes();
    }

    pub(crate) fn write_register(&mut self, number: usize, write: Write) {
        self.registers[number] = write.onto(self.registers[number]) & REGISTER_MASKS[number];
    }
}
