//! What the layers share in drawing one line.
//!
//! Drawing is a series of plain loops over byte arrays, without branches, which the compiler turns
//! into vector instructions. Every function on that path is `#[inline(always)]`, so that it is
//! compiled once for each instruction set that `Video` chooses between.

/// The widest and tallest picture; the beam's dots and rows beyond it are not kept.
pub(crate) const MAX_SIZE: usize = 1024;

/// Layers are drawn in whole chunks of this many dots, so that no loop has a ragged end.
pub(crate) const CHUNK: usize = 32;

pub(crate) type Chunk = [u8; CHUNK];

/// Room for the widest line, started up to a chunk early.
pub(crate) const LINE_CAPACITY: usize = MAX_SIZE + CHUNK;

/// One palette index for each dot of a line.
pub(crate) type Line = [u8; LINE_CAPACITY];

/// What a layer that is off contributes.
pub(crate) static EMPTY_LINE: Line = [0; LINE_CAPACITY];

/// Fills `out` from `ring`, starting at `start` and going round as often as needed.
#[inline(always)]
pub(crate) fn copy_wrapping(out: &mut [u8], ring: &[u8], start: usize) {
    let start = start % ring.len();
    let (head, rest) = out.split_at_mut(out.len().min(ring.len() - start));
    head.copy_from_slice(&ring[start..start + head.len()]);
    for lap in rest.chunks_mut(ring.len()) {
        lap.copy_from_slice(&ring[..lap.len()]);
    }
}

/// An `if` whose arms are both already computed, and so needs no branch.
#[inline(always)]
pub(crate) fn select<T>(condition: bool, chosen: T, otherwise: T) -> T {
    if condition { chosen } else { otherwise }
}

/// Whether the 4-bit dot of a text, sprite or BG palette index is drawn.
#[inline(always)]
pub(crate) fn is_opaque(index: u8) -> bool {
    index & 15 != 0
}
