//! Sheets' and maps' cells for pattern RAM, with their palettes.

use super::image::Image;
use super::palettes::Coloured;
use super::push_words;
use crate::expansion::BYTES;
use crate::options::Options;
use crate::{Error, Expansion, PatternUse, layout};

pub(super) const CELL_NUMBERS: usize = 256;
/// The front plane's map takes the place of the 16x16 patterns from here on.
pub(super) const PATTERNS_BESIDE_A_PLANE: usize = 192;
pub(super) const BLOCKS: usize = 16;
const HEADER_BYTES: usize = 16;

/// Where the options say that the cells go.
pub(crate) struct Destination {
    pub side: usize,
    pub first_cell: usize,
    pub first_block: usize,
    /// The options ask for automatic placement.
    pub is_automatic: bool,
}

impl Destination {
    pub fn take(options: &mut Options) -> Result<Self, Error> {
        Ok(Self {
            first_cell: options.number("at", 0..=CELL_NUMBERS - 1)?.unwrap_or(1),
            first_block: options.number("palette", 0..=BLOCKS - 1)?.unwrap_or(1),
            side: options.choice("cell", &[8, 16])?.unwrap_or(16),
            is_automatic: layout::Request::take(options).is_some(),
        })
    }

    pub(super) fn check_room(&self, image: &Image, count: usize, end: usize) -> Result<(), Error> {
        let (side, first) = (self.side, self.first_cell);
        let room = end.saturating_sub(first);
        match count <= room {
            true => Ok(()),
            false => Err(image.error(format!(
                "it needs {count} cells of {side}x{side}, but from number {first} \
                 there is room for {room}"
            ))),
        }
    }

    pub(super) fn palette_field(&self, block: usize) -> u16 {
        ((self.first_block + block) << 8) as u16
    }

    /// Lays out a pattern set, which `tiles` follow if it is a map.
    pub(super) fn expand(
        &self,
        path: &str,
        (columns, rows): (usize, usize),
        Coloured { blocks, cells }: &Coloured,
        tiles: &[u16],
        expression: impl FnOnce(&str) -> String,
    ) -> Expansion {
        let cell_bytes = self.side * self.side / 2;
        let tiles_offset = HEADER_BYTES + blocks.len() * 32 + cells.len() * (2 + cell_bytes);
        let header = [
            self.first_cell,
            cells.len(),
            cell_bytes,
            self.first_block,
            blocks.len(),
            columns,
            rows,
            tiles_offset,
        ];
        let mut bytes = Vec::new();
        push_words(&mut bytes, header.map(|field| field as u16));
        push_words(&mut bytes, blocks.as_flattened().iter().copied());
        let own_blocks = cells.iter().map(|&(_, block)| self.palette_field(block));
        push_words(&mut bytes, own_blocks);
        bytes.extend(cells.iter().flat_map(|(cell, _)| cell.bytes()));
        push_words(&mut bytes, tiles.iter().copied());

        let mut expansion = Expansion::new(expression(BYTES), bytes);
        expansion.pattern_use = Some(PatternUse {
            file: path.to_owned(),
            bytes: self.first_cell * cell_bytes..(self.first_cell + cells.len()) * cell_bytes,
            palettes: self.first_block..self.first_block + blocks.len(),
        });
        expansion
    }
}
