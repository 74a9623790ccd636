//! The dots of a level's tiles and backdrops.

use std::collections::HashMap;

use super::files::Files;
use super::level::{Flips, Layer, Level, Picture, Rgba, Stamp, Tileset};
use super::level::{dots, find_tileset, multiply};
use crate::Error;
use crate::graphics::Bitmap;

const MAX_DOTS: usize = 1 << 25;

/// Where art begins, in dots.
pub type Corner = (i32, i32);

/// Something to draw: a rectangle of a bitmap, or of plain white, flipped and then tinted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Art {
    bitmap: Option<usize>,
    /// Left, top, width and height.
    part: [i32; 4],
    flips: Flips,
    tint: Rgba,
}

impl Art {
    pub fn size(&self) -> (i32, i32) {
        let [_, _, width, height] = self.part;
        match self.flips.diagonal {
            true => (height, width),
            false => (width, height),
        }
    }
}

/// The pictures that a level has needed so far.
pub struct Gallery<'a, 'b> {
    level: &'a Level,
    files: &'a mut Files<'b>,
    bitmaps: Vec<Bitmap>,
    numbers: HashMap<(&'a str, Option<Rgba>), usize>,
}

impl<'a, 'b> Gallery<'a, 'b> {
    pub fn new(level: &'a Level, files: &'a mut Files<'b>) -> Self {
        Self {
            level,
            files,
            bitmaps: Vec::new(),
            numbers: HashMap::new(),
        }
    }

    /// The dot at (`x`, `y`), which is within the art's size.
    pub fn dot(&self, art: &Art, mut x: i32, mut y: i32) -> Rgba {
        let Some(bitmap) = art.bitmap else {
            return art.tint;
        };
        let (width, height) = art.size();
        if art.flips.x {
            x = width - 1 - x;
        }
        if art.flips.y {
            y = height - 1 - y;
        }
        if art.flips.diagonal {
            (x, y) = (y, x);
        }
        let dot = self.bitmaps[bitmap].dot(art.part[0] + x, art.part[1] + y);
        multiply(dot, art.tint)
    }

    /// A picture, or a part of it.
    pub fn picture(
        &mut self,
        picture: &'a Picture,
        part: Option<[i32; 4]>,
        tint: Rgba,
    ) -> Result<Art, Error> {
        let (file, name) = (&picture.file, (picture.file.path.as_str(), picture.key));
        if !self.numbers.contains_key(&name) {
            let key = picture.key.map(|[red, green, blue, _]| [red, green, blue]);
            let bitmap = Bitmap::decode(&file.path, &self.files.bytes(file)?, key);
            self.numbers.insert(name, self.bitmaps.len());
            self.bitmaps
                .push(bitmap.map_err(|error| file.error(error))?);
            let dots = self.bitmaps.iter().map(|bitmap| bitmap.dots.len());
            if dots.sum::<usize>() > MAX_DOTS {
                return Err(file.error(format!("the pictures have over {MAX_DOTS} dots in all")));
            }
        }
        let number = self.numbers[&name];
        let (width, height) = self.bitmaps[number].size;
        Ok(Art {
            bitmap: Some(number),
            part: part.unwrap_or([0, 0, width as i32, height as i32]),
            flips: Flips::default(),
            tint,
        })
    }

    /// What a stamp shows, and where that begins from the corner of its square.
    pub fn stamp(&mut self, layer: &Layer, stamp: &Stamp) -> Result<Option<(Art, Corner)>, Error> {
        let tint = multiply(layer.tint, [255, 255, 255, stamp.opacity]);
        if stamp.id == 0 {
            let colour = (layer.values.get(&stamp.value)).and_then(|meaning| meaning.colour);
            let art = colour.map(|colour| Art {
                bitmap: None,
                part: [0, 0, layer.square.0, layer.square.1],
                flips: Flips::default(),
                tint: multiply(colour, tint),
            });
            return Ok(art.map(|art| (art, (0, 0))));
        }

        let level = self.level;
        let error = |problem| level.error(format!("{}: {problem}", layer.place(stamp)));
        let (tileset, number) = find_tileset(&level.tilesets, stamp.id)
            .ok_or_else(|| error(format!("no tileset has the id {}", stamp.id)))?;
        let shown = (tileset.tiles.get(&number)).and_then(|tile| tile.shown_as);
        let (number, name) = (shown.unwrap_or(number), &tileset.name);
        let mut art = (self.tile(tileset, number, tint)?)
            .ok_or_else(|| error(format!("the tileset `{name}` has no tile {number}")))?;
        art.flips = stamp.flips;
        let (width, height) = art.size();
        if tileset.is_stretched && (width, height) != layer.square {
            return Err(error(format!("the tileset `{name}` scales its tiles")));
        }
        let x = tileset.offset.0;
        let y = tileset.offset.1 + i32::from(tileset.stands_on_square) * (layer.square.1 - height);
        Ok(Some((art, (x, y))))
    }

    fn tile(&mut self, set: &'a Tileset, number: u32, tint: Rgba) -> Result<Option<Art>, Error> {
        let Some(sheet) = &set.picture else {
            let own =
                (set.tiles.get(&number)).and_then(|tile| Some((tile.picture.as_ref()?, tile)));
            return (own.map(|(picture, tile)| self.picture(picture, tile.part, tint))).transpose();
        };
        let mut art = self.picture(sheet, None, tint)?;
        let (width, height) = set.tile_size;
        let (across, down) = (width + set.spacing, height + set.spacing);
        let fitting =
            |dots: i32, step: i32| ((dots - set.margin + set.spacing) / step).max(0) as u32;
        let (columns, count) = match set.columns {
            Some(columns) => (columns, set.count),
            None => {
                let columns = fitting(art.part[2], across);
                (columns, columns * fitting(art.part[3], down))
            }
        };
        if number >= count {
            return Ok(None);
        }
        let at = |index: u32, step: i32| set.margin + dots(f64::from(index) * f64::from(step));
        let (x, y) = (at(number % columns, across), at(number / columns, down));
        art.part = [x, y, width, height];
        Ok(Some(art))
    }
}
