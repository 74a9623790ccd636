//! A flattened level as bytes, in the layout of docs/firmware.md.

use std::collections::HashMap;

use x4k_sdk::formats::map::HAS_SQUARES;

use super::canvas::Look;
use super::flatten::Flattened;
use super::level::Level;
use crate::graphics::{Destination, push_words};
use crate::{Error, Expansion};

/// The firmware finds a kind by a 16-bit offset.
const MAX_KIND_BYTES: usize = 1 << 16;
const KIND_HEADER_BYTES: usize = 8;
/// Of the last byte of a pattern set's header.
const FLAG_OFFSET: usize = 15;

pub fn lay_out(
    level: &Level,
    flat: &Flattened,
    destination: &Destination,
) -> Result<Expansion, Error> {
    let canvas = &flat.canvas;
    // Each look that is used, with the first cell to show it, if any does. Blank comes first.
    let mut looks: Vec<(Look, Option<usize>)> = Vec::new();
    let mut numbers = HashMap::new();
    let shown = (canvas.cells.iter().zip(0..)).map(|(&look, index)| (look, Some(index)));
    let kept = (flat.kinds.iter()).flat_map(|kind| kind.looks.iter().map(|&look| (look, None)));
    for (look, index) in [(0, None)].into_iter().chain(shown).chain(kept) {
        numbers.entry(look).or_insert_with(|| {
            looks.push((look, index));
            looks.len() - 1
        });
    }
    let place = |number: usize| match looks[number].1 {
        Some(index) => {
            let (column, row) = (index % canvas.columns, index / canvas.columns);
            let side = destination.side;
            format!("at ({}, {})", column * side, row * side)
        }
        None => "of a tile that is covered or spare".to_owned(),
    };
    let dots = (looks.iter()).flat_map(|&(look, _)| canvas.dots(look).iter().copied());
    let cells = destination.number_cells(&level.path, dots, &place)?;
    let tile = |look: &Look| cells.tiles[numbers[look]];

    let tiles = Vec::from_iter(canvas.cells.iter().map(tile));
    let mut expansion = destination.expand_map(&cells, (canvas.columns, canvas.rows), &tiles);
    let bytes = &mut expansion.bytes;
    bytes[FLAG_OFFSET] |= HAS_SQUARES as u8;

    let kind_bytes = KIND_HEADER_BYTES + 2 * flat.kinds[0].looks.len();
    if flat.kinds.len() * kind_bytes > MAX_KIND_BYTES {
        return Err(level.error(format!(
            "it stacks its tiles in {} different ways; with squares of this size the limit is {}",
            flat.kinds.len(),
            MAX_KIND_BYTES / kind_bytes
        )));
    }
    let header = [
        level.size.0 as usize,
        level.size.1 as usize,
        level.square.0 as usize,
        level.square.1 as usize,
        flat.columns,
        flat.rows,
        kind_bytes,
        flat.lone_kinds,
        (flat.kinds.len() - 1) * kind_bytes,
    ];
    push_words(bytes, header.map(|field| field as u16));
    push_words(
        bytes,
        (flat.squares.iter()).map(|kind| (kind * kind_bytes) as u16),
    );
    for (number, kind) in flat.kinds.iter().enumerate() {
        // Beneath an empty kind is itself, with whatever backdrop it shows.
        let is_empty = (kind.id, kind.value) == (0, 0);
        let beneath = if is_empty { number } else { kind.beneath };
        let back = ((number - beneath) * kind_bytes) as u16;
        let flags_and_layer = u16::from_be_bytes([kind.flags, kind.layer]);
        push_words(bytes, [kind.id, kind.value, flags_and_layer, back]);
        push_words(bytes, kind.looks.iter().map(tile));
    }
    Ok(expansion)
}

/// The words from the first tile to the last square, which a changing map copies to RAM.
pub fn changing_words(flat: &Flattened) -> usize {
    const HEADER_WORDS: usize = 9;
    flat.canvas.cells.len() + HEADER_WORDS + flat.squares.len()
}
