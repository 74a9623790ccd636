//! The text plane: a 1024x1024 bitmap in four bit planes, with no character generator.

use serde::{Deserialize, Serialize};

use crate::crtc::{Crtc, TextAccess};
use crate::kernels::Kernels;
use crate::line::{CHUNK, Line};
use crate::memory::{Memory, Write};

const PLANE_BYTES: usize = 0x2_0000;
const ROW_BYTES: usize = 128;
/// Four rows: what a raster copy moves, and what a fetch stays within.
const BLOCK_BYTES: usize = 4 * ROW_BYTES;

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text {
    vram: Memory<u8, { 4 * PLANE_BYTES }>,
}

impl Text {
    /// The four planes, as the CPU sees them from `$E00000`.
    pub fn bytes(&self) -> &[u8] {
        self.vram.as_slice()
    }

    /// The colour, 0-15, of a dot. Coordinates wrap at 1024.
    pub fn dot(&self, x: usize, y: usize) -> u8 {
        let offset = y % 1024 * ROW_BYTES + x % 1024 / 8;
        let bit = |plane: usize| self.vram[plane * PLANE_BYTES + offset] >> (7 - x % 8) & 1;
        (0..4).map(|plane| bit(plane) << plane).sum()
    }

    pub(crate) fn read(&self, offset: usize) -> u16 {
        u16::from_be_bytes([self.vram[offset], self.vram[offset + 1]])
    }

    pub(crate) fn write(&mut self, offset: usize, write: Write, crtc: &Crtc) {
        let access = crtc.text_access();
        let planes = if access.contains(TextAccess::SIMULTANEOUS) {
            access.written_planes()
        } else {
            1 << (offset / PLANE_BYTES)
        };
        let write = write.sparing(crtc.protected_dots());
        for start in plane_starts(planes) {
            let offset = start + offset % PLANE_BYTES;
            let word = write.onto(self.read(offset));
            self.vram[offset..offset + 2].copy_from_slice(&word.to_be_bytes());
        }
    }

    pub(crate) fn raster_copy(&mut self, crtc: &Crtc) {
        let [from, to] = crtc
            .copy_blocks()
            .map(|block| usize::from(block) * BLOCK_BYTES);
        for start in plane_starts(crtc.text_access().operation_planes()) {
            self.vram
                .copy_within(start + from..start + from + BLOCK_BYTES, start + to);
        }
    }

    /// The colours of `width` dots from (x, y). Past x = 1024 the fetch runs on into the next row
    /// of the same block.
    #[inline(always)]
    pub(crate) fn draw<'a>(
        &self,
        kernels: impl Kernels,
        (x, y): (usize, usize),
        width: usize,
        line: &'a mut Line,
    ) -> &'a [u8] {
        const BLOCK_CHUNKS: usize = BLOCK_BYTES * 8 / CHUNK;
        let blocks = self.vram.as_chunks::<4>().0.as_chunks::<BLOCK_CHUNKS>().0;
        let block = |plane: usize| &blocks[plane * (PLANE_BYTES / BLOCK_BYTES) + y % 1024 / 4];
        let [first, second, third, fourth] = [block(0), block(1), block(2), block(3)];
        let start = (y % 4 * 1024 + x) / CHUNK;
        for (count, dots) in line[..width + CHUNK]
            .as_chunks_mut()
            .0
            .iter_mut()
            .enumerate()
        {
            let at = start.wrapping_add(count) % BLOCK_CHUNKS;
            *dots = kernels.join_planes([first[at], second[at], third[at], fourth[at]]);
        }
        &line[x % CHUNK..][..width]
    }
}

fn plane_starts(planes: u8) -> impl Iterator<Item = usize> {
    (0..4)
        .filter(move |plane| planes >> plane & 1 != 0)
        .map(|plane| plane * PLANE_BYTES)
}
