//! `patterns!` and `map!`: cells for pattern RAM, with their palettes.

use super::cells::{self, Cell};
use super::image::Image;
use super::palettes::{self, Coloured};
use super::push_words;
use crate::expansion::BYTES;
use crate::options::Options;
use crate::{Error, Expansion, PatternUse, layout};
use std::collections::HashMap;

pub(super) const CELL_NUMBERS: usize = 256;
/// The front plane's map takes the place of the 16x16 patterns from here on.
pub(super) const PATTERNS_BESIDE_A_PLANE: usize = 192;
pub(super) const BLOCKS: usize = 16;
const HEADER_BYTES: usize = 16;
const FLIP_X: u16 = 0x4000;
const FLIP_Y: u16 = 0x8000;

/// Where the options say that the cells go.
pub(super) struct Destination {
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

    fn colour(&self, image: &Image, frame: (usize, usize)) -> Result<Coloured, Error> {
        let squares = cells::cut(image, self.side, frame)?;
        palettes::assign(image, &squares, BLOCKS - self.first_block)
    }

    pub fn check_room(&self, image: &Image, count: usize, end: usize) -> Result<(), Error> {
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

    fn palette_field(&self, block: usize) -> u16 {
        ((self.first_block + block) << 8) as u16
    }

    /// Lays out a pattern set, which `tiles` follow if it is a map.
    pub fn expand(
        &self,
        image: &Image,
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
            image.width / self.side,
            image.height / self.side,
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
            file: image.path.clone(),
            bytes: self.first_cell * cell_bytes..(self.first_cell + cells.len()) * cell_bytes,
            palettes: self.first_block..self.first_block + blocks.len(),
        });
        expansion
    }
}

pub(crate) fn expand_map(
    path: &str,
    file: &[u8],
    options: &mut Options,
) -> Result<Expansion, Error> {
    let destination = Destination::take(options)?;
    let image = Image::decode(path, file)?;
    let mut coloured = destination.colour(&image, (destination.side, destination.side))?;

    // Blank cells are tile 0. A map that starts there must keep it blank.
    let mut distinct = Vec::new();
    if destination.first_cell == 0 {
        distinct.extend(
            coloured
                .cells
                .iter()
                .find(|(cell, _)| cell.is_blank())
                .cloned(),
        );
    }
    let mut known: HashMap<Cell, u16> = HashMap::new();
    let mut tiles = Vec::new();
    for (cell, block) in &coloured.cells {
        if cell.is_blank() {
            tiles.push(0);
            continue;
        }
        if !known.contains_key(cell) {
            let number = (destination.first_cell + distinct.len()) as u8;
            for flips in [0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y] {
                let flipped = cell.flipped(flips & FLIP_X != 0, flips & FLIP_Y != 0);
                known.entry(flipped).or_insert(flips | u16::from(number));
            }
            distinct.push((cell.clone(), *block));
        }
        tiles.push(known[cell] | destination.palette_field(*block));
    }
    let end = match destination.side {
        8 => CELL_NUMBERS,
        _ => PATTERNS_BESIDE_A_PLANE,
    };
    destination.check_room(&image, distinct.len(), end)?;
    coloured.cells = distinct;
    Ok(destination.expand(&image, &coloured, &tiles, |bytes| {
        format!("unsafe {{ ::x4k_sdk::Map::from_bytes({bytes}) }}")
    }))
}
