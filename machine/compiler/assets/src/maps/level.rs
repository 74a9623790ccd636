//! A level as every editor's reader delivers it. Positions are dots from its top left corner.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::Error;

/// The SDK's positions are `i16`.
const MAX_SIDE: i64 = 32_752;
/// Of squares, and of the console's cells. Two words for each then take half of the asset bank.
const MAX_SQUARES: i64 = 1 << 18;
/// Of all layers together, empty or not.
pub const MAX_LAYER_SQUARES: usize = 1 << 22;
pub const MAX_LAYERS: usize = 255;
/// Names are copied to whatever they contain or describe.
pub const MAX_NAME_LENGTH: usize = 256;
pub const MAX_ID: u32 = u16::MAX as u32;

pub type Rgba = [u8; 4];
pub const WHITE: Rgba = [255; 4];

pub struct Level {
    pub path: String,
    pub size: (i32, i32),
    /// The size of a square of the editor's grid.
    pub square: (i32, i32),
    /// In the order of their ids.
    pub tilesets: Vec<Tileset>,
    /// Back to front.
    pub layers: Vec<Layer>,
    pub objects: Vec<Object>,
    pub fields: Fields,
}

impl Level {
    pub fn error(&self, problem: impl Display) -> Error {
        Error::in_file(&self.path, problem)
    }

    /// How many rectangles of some size cover it, across and down.
    pub fn grid(&self, (width, height): (i32, i32)) -> Result<(usize, usize), Error> {
        let across = (self.size.0 as usize).div_ceil(width as usize);
        let down = (self.size.1 as usize).div_ceil(height as usize);
        if (across * down) as i64 > MAX_SQUARES {
            return Err(self.error(format!(
                "it is {across}x{down} squares of {width}x{height} dots; the limit is {MAX_SQUARES}"
            )));
        }
        Ok((across, down))
    }

    pub fn tile(&self, id: u32) -> Option<&Tile> {
        let (tileset, number) = find_tileset(&self.tilesets, id)?;
        tileset.tiles.get(&number)
    }
}

/// The tileset that an id falls in, and the tile's number there.
pub fn find_tileset(tilesets: &[Tileset], id: u32) -> Option<(&Tileset, u32)> {
    let before = tilesets.partition_point(|tileset| tileset.first_id <= id);
    let tileset = tilesets[..before].last()?;
    Some((tileset, id - tileset.first_id))
}

pub fn check_size(what: &str, width: i64, height: i64) -> Result<(i32, i32), String> {
    match (width, height) {
        (1..=MAX_SIDE, 1..=MAX_SIDE) => Ok((width as i32, height as i32)),
        _ => Err(format!(
            "{what} is {width}x{height} dots; each side must be 1 to {MAX_SIDE}"
        )),
    }
}

/// A position, held so far outside any map that sums of a few cannot overflow.
pub fn dots(position: f64) -> i32 {
    const FAR: f64 = (1 << 24) as f64;
    position.round().clamp(-FAR, FAR) as i32
}

/// A file that another refers to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Reference {
    /// From the project's folder.
    pub path: String,
    /// The file and the place that name it.
    pub from: (String, String),
}

impl Reference {
    /// `name` is relative to the folder of `file`.
    pub fn new(file: &str, place: &str, name: &str) -> Self {
        Self {
            path: crate::files::beside(file, name),
            from: (file.to_owned(), place.to_owned()),
        }
    }

    pub fn error(&self, problem: impl Display) -> Error {
        let (file, place) = &self.from;
        Error::in_file(file, format!("{place}: {problem}"))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Picture {
    pub file: Reference,
    /// The colour that stands for transparency.
    pub key: Option<Rgba>,
}

#[derive(Default)]
pub struct Tileset {
    pub name: String,
    pub first_id: u32,
    /// As the file states it. The picture may have grown since.
    pub count: u32,
    /// Without one, each tile has its own.
    pub picture: Option<Picture>,
    pub tile_size: (i32, i32),
    pub margin: i32,
    pub spacing: i32,
    /// Without it, as many tiles as fit whole across the picture.
    pub columns: Option<u32>,
    /// Whether a tile of another height shares its square's bottom edge, and not the top one.
    pub stands_on_square: bool,
    pub offset: (i32, i32),
    /// Where the position of an object that shows a tile is, as fractions of its size.
    pub object_pivot: (f64, f64),
    /// Whether the editor stretches tiles to fill their squares.
    pub is_stretched: bool,
    /// Those of which the file says something, by their number in the tileset.
    pub tiles: BTreeMap<u32, Tile>,
}

#[derive(Default)]
pub struct Tile {
    pub fields: Fields,
    pub picture: Option<Picture>,
    /// Its part of that picture, if not all: left, top, width and height.
    pub part: Option<[i32; 4]>,
    /// The number of the first frame of its animation.
    pub shown_as: Option<u32>,
}

#[derive(Clone)]
pub struct Layer {
    pub name: String,
    /// The names of the groups that it is in.
    pub groups: Vec<String>,
    /// The names by which it, and its groups, can be called solid.
    pub marks: Vec<String>,
    pub is_visible: bool,
    /// Multiplies its colours and their opacity.
    pub tint: Rgba,
    pub offset: (i32, i32),
    /// Why it cannot be drawn, if so.
    pub obstacle: Option<String>,
    /// The size of its squares.
    pub square: (i32, i32),
    /// In the order that they are drawn.
    pub stamps: Vec<Stamp>,
    pub backdrop: Option<Backdrop>,
    /// The meanings of its stamps' values.
    pub values: BTreeMap<u16, Meaning>,
}

impl Layer {
    pub fn new(square: (i32, i32)) -> Self {
        Self {
            name: String::new(),
            groups: Vec::new(),
            marks: Vec::new(),
            is_visible: true,
            tint: WHITE,
            offset: (0, 0),
            obstacle: None,
            square,
            stamps: Vec::new(),
            backdrop: None,
            values: BTreeMap::new(),
        }
    }

    /// Names the square of one of its stamps, as the editor counts them.
    pub fn place(&self, stamp: &Stamp) -> String {
        let (column, row) = (stamp.x / self.square.0, stamp.y / self.square.1);
        format!("layer `{}`, column {column}, row {row}", self.name)
    }
}

/// A whole picture as a layer.
#[derive(Clone)]
pub struct Backdrop {
    pub picture: Picture,
    pub part: Option<[i32; 4]>,
    pub repeats: (bool, bool),
}

/// What a value of an LDtk IntGrid stands for.
#[derive(Clone)]
pub struct Meaning {
    pub name: String,
    /// It is shown as this where its layer has no tiles.
    pub colour: Option<Rgba>,
}

/// A tile or a value in a square of a layer.
#[derive(Clone, Copy, Default)]
pub struct Stamp {
    pub x: i32,
    pub y: i32,
    pub id: u32,
    pub value: u16,
    pub flips: Flips,
    pub opacity: u8,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flips {
    /// Swaps x and y, before the other two.
    pub diagonal: bool,
    pub x: bool,
    pub y: bool,
}

pub struct Object {
    pub place: String,
    /// Its layer's name, and those of the groups around that.
    pub layers: Vec<String>,
    pub fields: Fields,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Integer(i64),
    Real(f64),
    Text(String),
    Colour(Rgba),
    Point(i32, i32),
    List(Vec<Value>),
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::Integer(number.into())
    }
}

/// Named values. Of two with one name, the later counts.
#[derive(Clone, Default)]
pub struct Fields(BTreeMap<String, Value>);

impl Fields {
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.0.insert(plain_name(name), value.into());
    }

    pub fn extend(&mut self, later: &Self) {
        self.0.extend(later.0.clone());
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(&plain_name(name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Roughly the memory that a copy takes.
    pub fn weight(&self) -> usize {
        fn of(value: &Value) -> usize {
            size_of::<Value>()
                + match value {
                    Value::Text(text) => text.len(),
                    Value::List(items) => items.iter().map(of).sum(),
                    _ => 0,
                }
        }
        let weights = self.0.iter().map(|(name, value)| name.len() + of(value));
        weights.sum()
    }

    /// The class, and the properties that are true.
    pub fn marks(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|(name, value)| match value {
            Value::Bool(true) => Some(name.clone()),
            Value::Text(class) if name == "class" => Some(plain_name(class)),
            _ => None,
        })
    }
}

/// A layer's or a tileset's name, cut to the length that counts.
pub fn short_name(name: &str) -> String {
    name.chars().take(MAX_NAME_LENGTH).collect()
}

/// What names are compared by: `Walk Speed`, `walkSpeed` and `walk_speed` are one name.
pub fn plain_name(name: &str) -> String {
    let letters = name.chars().filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// `#RRGGBB` or `#AARRGGBB`, with or without the `#`.
pub fn parse_colour(text: &str) -> Option<Rgba> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some([red, green, blue, 255]),
        8 => Some([red, green, blue, alpha]),
        _ => None,
    }
}

/// An opacity from 0 to 1, as a tint.
pub fn translucent(opacity: f64) -> Rgba {
    [255, 255, 255, (opacity * 255.0).round() as u8]
}

pub fn multiply(left: Rgba, right: Rgba) -> Rgba {
    std::array::from_fn(|index| {
        ((u16::from(left[index]) * u16::from(right[index]) + 127) / 255) as u8
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_starts_from_its_file_s_folder() {
        for (file, name, path) in [
            ("a.tmx", "b.png", "b.png"),
            ("maps/a.tmx", "./b.png", "maps/b.png"),
            ("maps/one/a.tmx", "..\\..\\art\\b.png", "art/b.png"),
            ("maps/a.tmx", "../../../b.png", "../../b.png"),
            ("maps/a.tmx", "/art/b.png", "/art/b.png"),
            ("maps/a.tmx", "C:\\art\\b.png", "C:/art/b.png"),
        ] {
            assert_eq!(Reference::new(file, "", name).path, path);
        }
    }
}
