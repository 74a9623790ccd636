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
use crate::beam::{Beam, ScanLine};
use crate::kernels::Kernels;
use crate::line::{EMPTY_LINE, LINE_CAPACITY, copy_wrapping, is_opaque, select};
use crate::memory::Memory;
use crate::mixer::Layers;
use crate::timing::{DisplayMode, Timing};

const SPRITE_SIZE: usize = Sprite::SIZE as usize;
/// Coordinates have ten bits.
const WRAP: usize = 1024;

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
    /// Fills the buffers for the lines that follow the beam's, if the picture will take them.
    #[inline(always)]
    pub fn prepare(&mut self, kernels: impl Kernels, chip: &SpriteController, beam: &Beam) {
        let (timing, line) = (beam.timing(), beam.line());
        let running = chip.control().contains(BgControl::DISPLAY) && timing.mode().has_sprites();
        let next = line.next(timing);
        if next.row(timing).is_some() {
            for (bg, buffer) in self.backgrounds.iter_mut().enumerate() {
                buffer.drawn = false;
                if running && let Some(map) = chip.shown_map(bg) {
                    buffer.fill(kernels, chip, beam, bg, map, chip.y_of(next, timing));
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
                buffer.fill(kernels, chip, chip.y_of(after_next, timing));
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
    fn fill(&mut self, kernels: impl Kernels, chip: &SpriteController, y: usize) {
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
            self.draw_sprite(kernels, chip, number, y);
        }
    }

    #[inline(always)]
    fn draw_sprite(
        &mut self,
        kernels: impl Kernels,
        chip: &SpriteController,
        number: usize,
        y: usize,
    ) {
        let sprite = chip.sprite(number);
        let dots = if chip.table[PRIORITY][number] & MISSING_BANK == 0 {
            chip.pattern_row(kernels, sprite.cell, y.wrapping_sub(usize::from(sprite.y)))
        } else {
            [sprite.cell.palette() << 4 | 15; SPRITE_SIZE]
        };
        let left = usize::from(sprite.x);
        paint(&mut self.indices[left..], dots, dots);
        paint(
            &mut self.depths[left..],
            dots,
            [sprite.depth as u8; SPRITE_SIZE],
        );
    }
}

/// Copies `values` to the start of `line`, where `dots` are opaque.
#[inline(always)]
fn paint(line: &mut [u8], dots: [u8; SPRITE_SIZE], values: [u8; SPRITE_SIZE]) {
    let line = &mut line[..SPRITE_SIZE];
    let mut painted = [0; SPRITE_SIZE];
    for x in 0..SPRITE_SIZE {
        let opaque = u8::from(is_opaque(dots[x])).wrapping_neg();
        painted[x] = values[x] & opaque | line[x] & !opaque;
    }
    line.copy_from_slice(&painted);
}

impl BgLine {
    #[inline(always)]
    fn fill(
        &mut self,
        kernels: impl Kernels,
        chip: &SpriteController,
        beam: &Beam,
        bg: usize,
        map: usize,
        y: usize,
    ) {
        let (mode, scroll) = (chip.mode(), chip.bg_scroll(bg));
        let x = wrap(i32::from(scroll.x) - mode.shift_in_dots(beam.timing()));
        let y = y + usize::from(scroll.y);
        let span = &mut self.indices[..beam.width() + 31];
        let entries = chip.map_row(map, y / mode.cell_size());
        let first = x / mode.cell_size();
        let cell = |count: usize| Cell(u16::from_be_bytes(entries[first.wrapping_add(count) % 64]));
        if mode.cell_size() == 8 {
            for (count, dots) in span.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                dots.copy_from_slice(&chip.tile_row_twice(kernels, cell(count), y)[..8]);
            }
        } else {
            for (count, dots) in span.as_chunks_mut().0.iter_mut().enumerate() {
                *dots = chip.pattern_row(kernels, cell(count), y);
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
    /// The row of the sprite screen that a scan line shows, in the odd field or the even.
    pub fn row_on_line(&self, number: u16, odd_field: bool, timing: &Timing) -> usize {
        self.y_of(ScanLine { number, odd_field }, timing)
    }

    /// The row of the sprite screen, 0-1023, that a line shows.
    #[inline(always)]
    fn y_of(&self, line: ScanLine, timing: &Timing) -> usize {
        let mut mode = self.mode();
        if self.is_first_release {
            mode.resolution = DisplayMode::new(
                true,
                mode.resolution.line_class(),
                mode.resolution.dot_class(),
            );
        }
        let count = i32::from(line.number) - i32::from(mode.v_disp) - 1;
        wrap(match mode.rows_in_two_lines(timing) {
            1 => count >> 1,
            2 => count,
            _ => count * 2 + i32::from(line.odd_field),
        })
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

    /// The palette indices of row `y % 8` of an 8x8 cell, and the same again.
    #[inline(always)]
    fn tile_row_twice(&self, kernels: impl Kernels, cell: Cell, y: usize) -> [u8; 16] {
        let row = self.tile_row(
            cell.pattern().into(),
            select(cell.flips_vertically(), !y, y),
        );
        kernels.unpack_dots(
            row | row << 32,
            cell.flips_horizontally(),
            cell.palette() << 4,
        )
    }

    /// The palette indices of row `y % 16` of a 16x16 cell.
    #[inline(always)]
    fn pattern_row(&self, kernels: impl Kernels, cell: Cell, y: usize) -> [u8; 16] {
        // A pattern is the 16 rows of its left half, then those of its right half.
        let rows = &self.patterns.as_chunks().0.as_chunks::<32>().0[usize::from(cell.pattern())];
        let y = select(cell.flips_vertically(), !y, y) % 16;
        let (left, right) = (
            u32::from_le_bytes(rows[y]),
            u32::from_le_bytes(rows[y + 16]),
        );
        let packed = u64::from(left) | u64::from(right) << 32;
        kernels.unpack_dots(packed, cell.flips_horizontally(), cell.palette() << 4)
    }
}

#[inline(always)]
fn wrap(coordinate: i32) -> usize {
    coordinate.rem_euclid(WRAP as i32) as usize
}
