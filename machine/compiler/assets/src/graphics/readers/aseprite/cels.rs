//! Unpacking a cel: an image, or a map of tiles.

use super::document::Document;
use crate::graphics::image::Size;
use crate::graphics::readers::MAX_DOTS;
use aseprite_loader::binary::chunks::cel::CelContent;
use aseprite_loader::binary::chunks::layer::LayerChunk;
use flate2::bufread::ZlibDecoder;
use std::io::Read;

/// The most dots that all of a file's cels and tilesets may unpack to.
const MAX_WORK: usize = 4 * MAX_DOTS;
/// A tile's flags. `aseprite-loader` 0.4 gives the masks of the first two each other's names.
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONALLY: u32 = 1 << 29;

/// Dots in the file's own depth.
pub struct Samples {
    pub size: Size,
    pub bytes: Vec<u8>,
}

pub struct Unpacker<'a> {
    document: &'a Document<'a>,
    dot_bytes: usize,
    work: usize,
    /// Each tileset's tiles, from the top down, once a cel has needed them.
    tiles: Vec<Option<Vec<u8>>>,
}

impl<'a> Unpacker<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self {
            document,
            dot_bytes: usize::from(document.header.color_depth.bpp() / 8),
            work: 0,
            tiles: vec![None; document.tilesets.len()],
        }
    }

    /// Counts dots against the limits before memory is taken for them, and returns their number.
    pub fn charge(&mut self, (width, height): Size) -> Result<usize, String> {
        let dots = width.saturating_mul(height);
        self.work = self.work.saturating_add(dots);
        if dots > MAX_DOTS || self.work > MAX_WORK {
            return Err(format!(
                "a cel may have {MAX_DOTS} dots, and all of them together {MAX_WORK}"
            ));
        }
        Ok(dots)
    }

    fn inflate(&mut self, data: &[u8], size: Size, dot_bytes: usize) -> Result<Vec<u8>, String> {
        let length = self.charge(size)? * dot_bytes;
        let (mut inflater, mut bytes) =
            (ZlibDecoder::new(data).take(length as u64 + 1), Vec::new());
        match inflater.read_to_end(&mut bytes) {
            Ok(read) if read == length => Ok(bytes),
            _ => Err("its compressed dots are damaged".to_owned()),
        }
    }

    pub fn unpack(&mut self, content: &CelContent, layer: &LayerChunk) -> Result<Samples, String> {
        match *content {
            CelContent::Image(ref image) => {
                let size = (image.width.into(), image.height.into());
                let bytes = match image.compressed {
                    true => self.inflate(image.data, size, self.dot_bytes)?,
                    false => (image.data.get(..self.charge(size)? * self.dot_bytes))
                        .ok_or("its dots are cut short")?
                        .to_vec(),
                };
                Ok(Samples { size, bytes })
            }
            CelContent::CompressedTilemap {
                width,
                height,
                bits_per_tile: 32,
                bitmask_tile_id,
                data,
                ..
            } => {
                let size = (width.into(), height.into());
                let map = self.inflate(data, size, 4)?;
                self.lay_tiles(&map, size, bitmask_tile_id, layer)
            }
            _ => Err("its cel is of an unknown kind".to_owned()),
        }
    }

    fn lay_tiles(
        &mut self,
        map: &[u8],
        (columns, rows): Size,
        number_mask: u32,
        layer: &LayerChunk,
    ) -> Result<Samples, String> {
        let (index, tileset) = (self.document.tilesets.iter().enumerate())
            .find(|(_, tileset)| Some(tileset.id) == layer.tileset_index)
            .ok_or("its tileset is missing")?;
        let (width, height) = (usize::from(tileset.width), usize::from(tileset.height));
        let (count, dot_bytes) = (tileset.number_of_tiles as usize, self.dot_bytes);
        let tiles = match (self.tiles[index].take(), &tileset.tiles) {
            (Some(tiles), _) => tiles,
            (_, Some(tiles)) => self.inflate(tiles.data, (width * height, count), dot_bytes)?,
            (_, None) => return Err("its tileset is in another file".to_owned()),
        };

        let size = (columns * width, rows * height);
        let clear = match self.document.is_indexed() {
            true => self.document.header.transparent_index,
            false => 0,
        };
        let mut bytes = vec![clear; self.charge(size)? * dot_bytes];
        for (place, &entry) in map.as_chunks().0.iter().enumerate() {
            let entry = u32::from_le_bytes(entry);
            let number = (entry & number_mask) as usize;
            if number >= count {
                return Err(format!("it shows tile {number} of a tileset of {count}"));
            }
            let (left, top) = (place % columns * width, place / columns * height);
            for (x, y) in (0..width * height).map(|dot| (dot % width, dot / width)) {
                let mirror = |flag, at, side| if entry & flag == 0 { at } else { side - 1 - at };
                let (mut u, mut v) = (mirror(FLIP_X, x, width), mirror(FLIP_Y, y, height));
                if entry & FLIP_DIAGONALLY != 0 {
                    (u, v) = (v, u);
                }
                if u < width && v < height {
                    let from = ((number * height + v) * width + u) * dot_bytes;
                    let to = ((top + y) * size.0 + left + x) * dot_bytes;
                    bytes[to..][..dot_bytes].copy_from_slice(&tiles[from..][..dot_bytes]);
                }
            }
        }
        self.tiles[index] = Some(tiles);
        Ok(Samples { size, bytes })
    }
}
