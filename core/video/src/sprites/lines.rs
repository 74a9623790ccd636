//! The sprite controller's line buffers.
//!
//! Sprites are drawn two lines ahead of the beam, into alternate buffers, and BG one line ahead.
//!
//! In 256 mode only the first 256 dots of a sprite buffer are erased between lines. A sprite dot
//! further right stays, and streaks down a wider picture until another overwrites it. That real
//! machines corrupt the right-hand part is well attested; this boundary and look are a model.

use serde::{Deserialize, Serialize};

use super::{
    BgControl, Cell, Depth, MISSING_BANK, PRIORITY, SPRITE_COUNT, SPRITES_PER_LINE, Sprite,
    SpriteController, Y,
};
use crate::beam::ScanLine;
use crate::line::{EMPTY_LINE, LINE_CAPACITY, copy_wrapping, is_opaque, select};
use crate::memory::Memory;
use crate::mixer::Layers;
use crate::timing::{LineClass, Timing};

const SPRITE_SIZE: usize = Sprite::SIZE as usize;
/// Coordinates have ten bits.
const WRAP: usize = 1024;
/// A number times this is that number in each of eight dots.
const EACH_DOT: u64 = 0x0101_0101_0101_0101;

/// Indexed by the sprites' own X coordinate.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
struct SpriteLine {
    indices: Memory<u8, LINE_CAPACITY>,
    /// `Depth::Hidden` where no sprite has drawn.
    depths: Memory<u8, LINE_CAPACITY>,
    /// How many sprites cross the line, drawn or not.
    load: u8,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
struct BgLine {
    /// Whole cells.
    indices: Memory<u8, LINE_CAPACITY>,
    /// How many dots of the first cell are left of the screen.
    hidden_dots: u8,
    drawn: bool,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LineBuffers {
    sprites: [SpriteLine; 2],
    backgrounds: [BgLine; 2],
}

/// Working room for [`LineBuffers::draw`].
#[derive(Clone, Default)]
pub(crate) struct SpriteScratch {
    indices: Memory<u8, LINE_CAPACITY>,
    depths: Memory<u8, LINE_CAPACITY>,
}

impl LineBuffers {
    /// Fills the buffers for the lines that follow `line`, if the picture will take them.
    #[inline(always)]
    pub fn prepare(&mut self, chip: &SpriteController, timing: &Timing, line: ScanLine) {
        let running = chip.control().contains(BgControl::DISPLAY) && timing.mode().has_sprites();
        let next = line.next(timing);
        if next.row(timing).is_some() {
            for (bg, buffer) in self.backgrounds.iter_mut().enumerate() {
                buffer.drawn = false;
                if running && let Some(map) = chip.shown_map(bg) {
                    buffer.fill(chip, timing, bg, map, chip.y_of(next, timing));
                }
            }
        }
        let after_next = next.next(timing);
        if after_next.row(timing).is_some() {
            let buffer = &mut self.sprites[usize::from(after_next.number % 2)];
            buffer.erase(if chip.mode().cell_size() == 8 {
                256
            } else {
                WRAP
            });
            if running {
                buffer.fill(chip, chip.y_of(after_next, timing));
            }
        }
    }

    pub fn sprite_load(&self, line: ScanLine) -> u8 {
        self.sprites[usize::from(line.number % 2)].load
    }

    /// The palette indices of sprites and BG together, moved right by `shift` dots.
    #[inline(always)]
    pub fn draw<'a>(
        &self,
        line: ScanLine,
        shift: i32,
        width: usize,
        hidden: Layers,
        scratch: &'a mut SpriteScratch,
    ) -> &'a [u8] {
        let (indices, depths) = (&mut scratch.indices[..width], &mut scratch.depths[..width]);
        if hidden.contains(Layers::SPRITES) {
            depths.fill(Depth::Hidden as u8);
        } else {
            let sprites = &self.sprites[usize::from(line.number % 2)];
            let start = wrap(SPRITE_SIZE as i32 - shift);
            copy_wrapping(indices, &sprites.indices[..WRAP], start);
            copy_wrapping(depths, &sprites.depths[..WRAP], start);
        }
        let front = self.backgrounds[0].visible(width, hidden.contains(Layers::BG0));
        let rear = self.backgrounds[1].visible(width, hidden.contains(Layers::BG1));
        for (((index, &depth), &front), &rear) in
            indices.iter_mut().zip(&*depths).zip(front).zip(rear)
        {
            let sprite = *index;
            // With nothing opaque, the palette block of a BG cell still comes through.
            let mut top = select(rear != 0, rear, front);
            top = select(
                (depth == Depth::Behind as u8) & !is_opaque(rear),
                sprite,
                top,
            );
            top = select(depth == Depth::Between as u8, sprite, top);
            top = select(is_opaque(front), front, top);
            *index = select(depth == Depth::Front as u8, sprite, top);
        }
        indices
    }
}

impl SpriteLine {
    #[inline(always)]
    fn erase(&mut self, width: usize) {
        self.depths[..SPRITE_SIZE + width].fill(Depth::Hidden as u8);
        self.load = 0;
    }

    #[inline(always)]
    fn fill(&mut self, chip: &SpriteController, y: usize) {
        let mut crossing = chip.crossing(y);
        self.load = crossing.count_ones() as u8;
        let highest = |set: u128| set.ilog2() as usize;
        for _ in SPRITES_PER_LINE..usize::from(self.load) {
            crossing ^= 1 << highest(crossing);
        }
        // The lower number is drawn later, and so is in front whatever the depths.
        while crossing != 0 {
            let number = highest(crossing);
            crossing ^= 1 << number;
            self.draw_sprite(chip, number, y);
        }
    }

    #[inline(always)]
    fn draw_sprite(&mut self, chip: &SpriteController, number: usize, y: usize) {
        let sprite = chip.sprite(number);
        let dots = if chip.table[PRIORITY][number] & MISSING_BANK == 0 {
            chip.pattern_row(sprite.cell, y.wrapping_sub(usize::from(sprite.y)))
        } else {
            [coloured(15 * EACH_DOT, sprite.cell); 2]
        };
        let span = usize::from(sprite.x)..usize::from(sprite.x) + SPRITE_SIZE;
        let indices = self.indices[span.clone()].as_chunks_mut().0;
        let depths = self.depths[span].as_chunks_mut().0;
        for ((indices, depths), dots) in indices.iter_mut().zip(depths).zip(dots) {
            // Adding 15 to a dot carries into bit 4 unless the dot is 0.
            let carries = (dots & (15 * EACH_DOT)).wrapping_add(15 * EACH_DOT) >> 4 & EACH_DOT;
            let opaque = carries.wrapping_mul(0xFF);
            let paint = |old: [u8; 8], new: u64| u64::from_le_bytes(old) & !opaque | new & opaque;
            *indices = paint(*indices, dots).to_le_bytes();
            *depths = paint(*depths, sprite.depth as u64 * EACH_DOT).to_le_bytes();
        }
    }
}

impl BgLine {
    #[inline(always)]
    fn fill(&mut self, chip: &SpriteController, timing: &Timing, bg: usize, map: usize, y: usize) {
        let (mode, scroll) = (chip.mode(), chip.bg_scroll(bg));
        let x = wrap(i32::from(scroll.x) - mode.shift_in_dots(timing));
        let y = y + usize::from(scroll.y);
        let span = &mut self.indices[..timing.picture_size().0 + 31];
        if mode.cell_size() == 8 {
            for (column, dots) in (x / 8..).zip(span.as_chunks_mut().0) {
                *dots = chip
                    .cell_row(chip.map_cell(map, column, y / 8), y)
                    .to_le_bytes();
            }
        } else {
            for (column, dots) in (x / 16..).zip(span.as_chunks_mut::<16>().0) {
                let [left, right] = chip.pattern_row(chip.map_cell(map, column, y / 16), y);
                dots[..8].copy_from_slice(&left.to_le_bytes());
                dots[8..].copy_from_slice(&right.to_le_bytes());
            }
        }
        self.hidden_dots = (x % mode.cell_size()) as u8;
        self.drawn = true;
    }

    #[inline(always)]
    fn visible(&self, width: usize, hidden: bool) -> &[u8] {
        let line = if self.drawn && !hidden {
            &*self.indices
        } else {
            &EMPTY_LINE
        };
        &line[usize::from(self.hidden_dots % 16)..][..width]
    }
}

impl SpriteController {
    /// The row of the sprite screen, 0-1023, that a line shows.
    #[inline(always)]
    fn y_of(&self, line: ScanLine, timing: &Timing) -> usize {
        let mode = self.mode();
        let count = i32::from(line.number) - i32::from(mode.v_disp) - 1;
        wrap(
            match (timing.mode().high_frequency(), mode.resolution.line_class()) {
                (true, LineClass::Lines256) => count >> 1,
                (true, _) | (false, LineClass::Lines256) => count,
                (false, _) => count * 2 + i32::from(line.odd_field),
            },
        )
    }

    /// One bit for each sprite that is not hidden and crosses row `y`, wherever its X is.
    #[inline(always)]
    fn crossing(&self, y: usize) -> u128 {
        let bottom = y as u16 + Sprite::SIZE;
        let mut flags = [0; SPRITE_COUNT];
        for ((flag, &top), &depth) in flags
            .iter_mut()
            .zip(&*self.table[Y])
            .zip(&*self.table[PRIORITY])
        {
            let row = bottom.wrapping_sub(top) % WRAP as u16;
            *flag = u8::from((row < Sprite::SIZE) & (depth & 3 != 0));
        }
        let mut set = [0; SPRITE_COUNT / 8];
        for (byte, group) in set.iter_mut().zip(flags.as_chunks().0) {
            // The product's top byte collects bit 0 of each of the eight flags.
            *byte = (u64::from_le_bytes(*group).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        }
        u128::from_le_bytes(set)
    }

    /// The palette indices of row `y % 8` of an 8x8 cell.
    #[inline(always)]
    fn cell_row(&self, cell: Cell, y: usize) -> u64 {
        let dots = self.tile_row(
            cell.pattern().into(),
            select(cell.flips_vertically(), !y, y),
        );
        coloured(
            select(cell.flips_horizontally(), dots.swap_bytes(), dots),
            cell,
        )
    }

    /// The palette indices of row `y % 16` of a 16x16 cell: its left half and its right.
    #[inline(always)]
    fn pattern_row(&self, cell: Cell, y: usize) -> [u64; 2] {
        let y = select(cell.flips_vertically(), !y, y) % 16;
        let tile = usize::from(cell.pattern()) * 4 + y / 8;
        let (left, right) = (self.tile_row(tile, y), self.tile_row(tile + 2, y));
        let flipped = cell.flips_horizontally();
        [
            coloured(select(flipped, right.swap_bytes(), left), cell),
            coloured(select(flipped, left.swap_bytes(), right), cell),
        ]
    }
}

#[inline(always)]
fn coloured(dots: u64, cell: Cell) -> u64 {
    dots | u64::from(cell.palette() << 4).wrapping_mul(EACH_DOT)
}

#[inline(always)]
fn wrap(coordinate: i32) -> usize {
    coordinate.rem_euclid(WRAP as i32) as usize
}
