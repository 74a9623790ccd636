//! Graphic VRAM: 512x512 words, each holding a dot of four 4-bit pages.
//!
//! The CPU spends a word on every dot in every layout. Each 4-bit page scrolls by itself, so the
//! pages of more colours come apart unless all their scroll registers agree.

use serde::{Deserialize, Serialize};

use crate::controller::Priorities;
use crate::crtc::{Crtc, GraphicLayout};
use crate::line::{CHUNK, copy_wrapping};
use crate::memory::{Memory, Write};

const SIZE: usize = 512;
const DOTS: usize = SIZE * SIZE;

/// Of the large layout: 0 top left, 1 top right, 2 bottom left, 3 bottom right. Coordinates wrap.
#[inline(always)]
fn quarter(x: usize, y: usize) -> usize {
    y / SIZE % 2 * 2 + x / SIZE % 2
}

/// The bits of VRAM that are one dot to the CPU.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    index: usize,
    shift: usize,
    mask: u16,
}

impl Location {
    /// The dot at a word's offset from `$C00000`, if the layout reaches that far.
    pub fn of_word(layout: GraphicLayout, word: usize) -> Option<Self> {
        let (page, index) = match layout {
            GraphicLayout::Large => {
                let (x, y) = (word % 1024, word / 1024);
                (quarter(x, y), y % SIZE * SIZE + x % SIZE)
            }
            _ => (word / DOTS, word % DOTS),
        };
        let bits = match layout {
            GraphicLayout::Colours16 | GraphicLayout::Large => 4,
            GraphicLayout::Colours256 => 8,
            GraphicLayout::Colours65536 => 16,
        };
        let shift = page * bits;
        (shift < 16).then_some(Self {
            index,
            shift,
            mask: u16::MAX >> (16 - bits),
        })
    }
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graphics {
    /// The low bytes of the words (pages 0 and 1) and their high bytes, apart so that a row of a
    /// page is a run of bytes.
    halves: [Memory<u8, DOTS>; 2],
}

impl Graphics {
    /// The value of a dot in one of the layout's pages. Coordinates and pages wrap.
    pub fn dot(&self, layout: GraphicLayout, page: usize, x: usize, y: usize) -> u16 {
        let size = layout.page_size();
        let word = page % layout.pages() * DOTS + y % size * size + x % size;
        Location::of_word(layout, word).map_or(0, |location| self.read(location))
    }

    /// The low bytes of the 512x512 words, and their high bytes.
    pub fn byte_planes(&self) -> [&[u8]; 2] {
        self.halves.each_ref().map(|half| half.as_slice())
    }

    fn word(&self, index: usize) -> u16 {
        u16::from_le_bytes([self.halves[0][index], self.halves[1][index]])
    }

    pub(crate) fn read(&self, at: Location) -> u16 {
        self.word(at.index) >> at.shift & at.mask
    }

    pub(crate) fn write(&mut self, at: Location, write: Write) {
        let lanes = (write.lanes & at.mask) << at.shift;
        let word = Write {
            data: write.data << at.shift,
            lanes,
        }
        .onto(self.word(at.index));
        [self.halves[0][at.index], self.halves[1][at.index]] = word.to_le_bytes();
    }

    /// Clears what one picture row shows of page 0's scroll position, in the pages that R21 chooses.
    /// In the large layout it clears both pages that lie along the row.
    pub(crate) fn fast_clear(
        &mut self,
        crtc: &Crtc,
        row: usize,
        width: usize,
        is_first_release: bool,
    ) {
        let (left, y) = crtc.graphic_origin(0, row);
        let large = crtc.graphic_layout() == GraphicLayout::Large;
        let chosen = crtc.text_access().operation_planes();
        for x in (left & !1..).take(width.min(SIZE)) {
            let pages = match large {
                false => chosen,
                true if is_first_release => 1 << quarter(x, y),
                true => 3 << quarter(0, y),
            };
            for (half, pair) in self.halves.iter_mut().zip([pages & 3, pages >> 2]) {
                half[y % SIZE * SIZE + x % SIZE] &= [0xFF, 0xF0, 0x0F, 0x00][usize::from(pair)];
            }
        }
    }

    #[inline(always)]
    fn row(&self, page: usize, y: usize) -> &[u8] {
        &self.halves[page / 2][y % SIZE * SIZE..][..SIZE]
    }

    /// Replaces each byte of `out` by `combine` of it and a 4-bit page's dot along a picture row.
    #[inline(always)]
    pub(crate) fn draw_page(
        &self,
        page: usize,
        crtc: &Crtc,
        row: usize,
        out: &mut [u8],
        combine: impl Fn(u8, u8) -> u8,
    ) {
        let (x, y) = crtc.graphic_origin(page, row);
        let row = self.row(page, y);
        if page.is_multiple_of(2) {
            combine_wrapping(out, row, x, |old, byte| combine(old, byte & 15));
        } else {
            combine_wrapping(out, row, x, |old, byte| combine(old, byte >> 4));
        }
    }

    /// The values of the 1024x1024 page along a picture row. Each slot supplies a quarter of it.
    #[inline(always)]
    pub(crate) fn draw_large(
        &self,
        crtc: &Crtc,
        slots: Priorities,
        row: usize,
        mut out: &mut [u8],
    ) {
        let (mut x, y) = crtc.graphic_origin(0, row);
        while !out.is_empty() {
            let page = slots.page(quarter(x, y));
            let (run, rest) = out.split_at_mut(out.len().min(SIZE - x % SIZE));
            copy_wrapping(run, self.row(page, y), x);
            keep_nibble(page, run);
            x += run.len();
            out = rest;
        }
    }
}

/// Goes along `row` from `x`, round its end, in whole chunks.
#[inline(always)]
fn combine_wrapping(mut out: &mut [u8], row: &[u8], mut x: usize, combine: impl Fn(u8, u8) -> u8) {
    const LAST_CHUNK: usize = SIZE - CHUNK;
    let mut seam = [0; 2 * CHUNK];
    seam[..CHUNK].copy_from_slice(&row[LAST_CHUNK..]);
    seam[CHUNK..].copy_from_slice(&row[..CHUNK]);
    while !out.is_empty() {
        x %= SIZE;
        let source = if x <= LAST_CHUNK {
            &row[x..]
        } else {
            &seam[x - LAST_CHUNK..]
        };
        let (run, rest) = out.split_at_mut(out.len().min(source.len() / CHUNK * CHUNK));
        x += run.len();
        combine_run(run, source, &combine);
        out = rest;
    }
}

#[inline(always)]
fn combine_run(run: &mut [u8], source: &[u8], combine: impl Fn(u8, u8) -> u8) {
    for (old, &byte) in run.iter_mut().zip(source) {
        *old = combine(*old, byte);
    }
}

#[inline(always)]
fn keep_nibble(page: usize, bytes: &mut [u8]) {
    if page.is_multiple_of(2) {
        bytes.iter_mut().for_each(|byte| *byte &= 15);
    } else {
        bytes.iter_mut().for_each(|byte| *byte >>= 4);
    }
}
