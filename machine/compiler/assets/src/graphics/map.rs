//! The cells of a map: equal and flipped ones are stored once.

use super::cells::{self, Cell, Square};
use super::image::{Image, Rgba};
use super::palettes::{self, Coloured};
use super::patterns::{BLOCKS, CELL_NUMBERS, Destination, PATTERNS_BESIDE_A_PLANE};
use crate::{Error, Expansion};
use std::collections::HashMap;

const FLIP_X: u16 = 0x4000;
const FLIP_Y: u16 = 0x8000;

pub(crate) struct MapCells {
    path: String,
    distinct: Coloured,
    /// For each cell that was given, the tile that shows it.
    pub tiles: Vec<u16>,
}

impl Destination {
    /// Converts a picture, and counts its cells.
    pub fn expand_picture_map(&self, path: &str, file: &[u8]) -> Result<(Expansion, usize), Error> {
        let image = Image::decode(path, file)?;
        let coloured = palettes::assign(&image, &self.cut(&image)?, self.blocks_left())?;
        let cells = self.number(&image, coloured)?;
        let size = (image.width / self.side, image.height / self.side);
        Ok((
            self.expand_map(&cells, size, &cells.tiles),
            cells.tiles.len(),
        ))
    }

    /// Takes the dots of one cell after another. `place` says where the nth is in the map.
    pub fn number_cells(
        &self,
        path: &str,
        dots: impl Iterator<Item = Rgba>,
        place: &dyn Fn(usize) -> String,
    ) -> Result<MapCells, Error> {
        let image = Image::from_rgba(path, self.side, dots, None);
        let (squares, place) = (self.cut(&image)?, |it: Square| place(it.y / self.side));
        let coloured = palettes::assign_placed(&image, &squares, self.blocks_left(), &place)?;
        self.number(&image, coloured)
    }

    fn cut(&self, image: &Image) -> Result<Vec<Square>, Error> {
        cells::cut(image, self.side, (self.side, self.side))
    }

    fn blocks_left(&self) -> usize {
        BLOCKS - self.first_block
    }

    fn number(&self, image: &Image, mut coloured: Coloured) -> Result<MapCells, Error> {
        // Blank cells are tile 0. A map that starts there must keep it blank.
        let mut distinct = Vec::new();
        if self.first_cell == 0 {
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
                let number = (self.first_cell + distinct.len()) as u8;
                for flips in [0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y] {
                    let flipped = cell.flipped(flips & FLIP_X != 0, flips & FLIP_Y != 0);
                    known.entry(flipped).or_insert(flips | u16::from(number));
                }
                distinct.push((cell.clone(), *block));
            }
            tiles.push(known[cell] | self.palette_field(*block));
        }
        let end = match self.side {
            8 => CELL_NUMBERS,
            _ => PATTERNS_BESIDE_A_PLANE,
        };
        self.check_room(image, distinct.len(), end)?;
        coloured.cells = distinct;
        Ok(MapCells {
            path: image.path.clone(),
            distinct: coloured,
            tiles,
        })
    }

    /// `size` is in cells.
    pub fn expand_map(&self, cells: &MapCells, size: (usize, usize), tiles: &[u16]) -> Expansion {
        self.expand(&cells.path, size, &cells.distinct, tiles, |bytes| {
            format!("unsafe {{ ::x4k_sdk::Map::from_bytes({bytes}) }}")
        })
    }
}
