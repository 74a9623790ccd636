//! Flattens a level's layers twice over: into a picture, and into what a game knows of each square.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use x4k_sdk::formats::map::{ONE_WAY, SOLID};

use super::art::Gallery;
use super::canvas::{Canvas, Look};
use super::level::{Layer, Level, MAX_ID, Stamp, plain_name};
use super::{Selection, no_such};
use crate::Error;

const MAX_KINDS: usize = 1 << 13;
const MAX_CHANGING_SIDE: usize = 64;
const MAX_COVERED: usize = 1 << 23;

/// What a square holds up to some layer. Kind 0 is nothing at all.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Kind {
    pub id: u16,
    pub value: u16,
    pub flags: u8,
    pub layer: u8,
    /// The kind that the layers behind make, which has a lower number.
    pub beneath: usize,
    /// Its cells row by row, if the map is to change.
    pub looks: Vec<Look>,
}

/// The options that say what the map's squares mean.
pub struct Rules {
    pub layers: Selection,
    pub solid: Option<Vec<String>>,
    pub one_way: Option<Vec<String>>,
    pub is_changing: bool,
    /// The ids that the game will place, beyond those in the map.
    pub spare: Vec<u32>,
}

pub struct Flattened<'a> {
    pub canvas: Canvas<'a>,
    pub columns: usize,
    pub rows: usize,
    /// The number of each square's kind.
    pub squares: Vec<usize>,
    pub kinds: Vec<Kind>,
    /// How many of the first kinds are one tile alone, or nothing.
    pub lone_kinds: usize,
}

struct Flattener<'a, 'b> {
    level: &'a Level,
    gallery: Gallery<'a, 'b>,
    is_changing: bool,
    /// The flags that each plain name gives.
    marks: HashMap<String, u8>,
    tile_flags: HashMap<u32, u8>,
    numbers: HashMap<Kind, usize>,
    covered: usize,
    flat: Flattened<'a>,
}

pub fn flatten<'a>(
    level: &'a Level,
    gallery: Gallery<'a, '_>,
    side: usize,
    rules: &Rules,
) -> Result<Flattened<'a>, Error> {
    let (width, height) = (level.square.0 as usize, level.square.1 as usize);
    let can_change = |dots: usize| dots.is_multiple_of(side) && dots <= MAX_CHANGING_SIDE;
    if rules.is_changing && !(can_change(width) && can_change(height)) {
        return Err(level.error(format!(
            "its squares are {width}x{height}; those of a `changing` map must be whole cells, \
             which are {side}x{side} here, and at most {MAX_CHANGING_SIDE} dots a side"
        )));
    }
    let names = (level.layers.iter()).flat_map(|layer| layer.groups.iter().chain([&layer.name]));
    (rules.layers.check("layer", names)).map_err(|problem| level.error(problem))?;
    let is_chosen = |layer: &Layer| {
        rules
            .layers
            .has_any(layer.groups.iter().chain([&layer.name]))
    };
    let layers = Vec::from_iter((level.layers.iter().zip(0..)).filter(|(it, _)| is_chosen(it)));

    let (columns, rows) = level.grid(level.square)?;
    let mut flattener = Flattener {
        level,
        gallery,
        is_changing: rules.is_changing,
        marks: marks(level, rules)?,
        tile_flags: HashMap::new(),
        numbers: HashMap::new(),
        covered: 0,
        flat: Flattened {
            canvas: Canvas::new(level, side)?,
            columns,
            rows,
            squares: vec![0; columns * rows],
            kinds: Vec::new(),
            lone_kinds: 0,
        },
    };
    flattener.add_lone_kinds(&layers, &rules.spare)?;
    for (layer, number) in layers {
        flattener.add_layer(layer, number)?;
    }
    Ok(flattener.flat)
}

/// A name that an option gives must be one that the level has.
fn marks(level: &Level, rules: &Rules) -> Result<HashMap<String, u8>, Error> {
    let tiles = (level.tilesets.iter()).flat_map(|tileset| tileset.tiles.values());
    let mut known = BTreeSet::from_iter(tiles.flat_map(|tile| tile.fields.marks()));
    for layer in &level.layers {
        known.extend(layer.marks.iter().cloned());
        known.extend(layer.values.values().map(|value| plain_name(&value.name)));
    }
    let mut marks = HashMap::new();
    for (names, default, flag) in [
        (&rules.solid, "solid", SOLID),
        (&rules.one_way, "oneway", ONE_WAY),
    ] {
        let is_unknown = |name: &&String| !known.contains(&plain_name(name));
        if let Some(name) = names.iter().flatten().find(is_unknown) {
            let what = "class, true property, IntGrid value or layer";
            return Err(level.error(no_such(what, name, known.iter().map(String::as_str))));
        }
        for name in names.clone().unwrap_or(vec![default.to_owned()]) {
            *marks.entry(plain_name(&name)).or_default() |= flag;
        }
    }
    Ok(marks)
}

impl<'a> Flattener<'a, '_> {
    fn flags_of(&self, names: impl Iterator<Item = String>) -> u8 {
        let flags = names.filter_map(|name| self.marks.get(&name));
        flags.fold(0, |all, flag| all | flag)
    }

    /// The kind that a stamp makes on its own, without its layer's flags or its looks.
    fn kind_of(&mut self, layer: &Layer, number: u8, stamp: &Stamp) -> Result<Kind, Error> {
        let id = u16::try_from(stamp.id).map_err(|_| {
            let (place, id) = (layer.place(stamp), stamp.id);
            (self.level).error(format!(
                "{place}: the id {id} is above the limit of {MAX_ID}"
            ))
        })?;
        if !self.tile_flags.contains_key(&stamp.id) {
            let tile = self.level.tile(stamp.id);
            let flags = tile.map_or(0, |tile| self.flags_of(tile.fields.marks()));
            self.tile_flags.insert(stamp.id, flags);
        }
        let meaning = layer.values.get(&stamp.value).into_iter();
        let value_flags = self.flags_of(meaning.map(|meaning| plain_name(&meaning.name)));
        Ok(Kind {
            id,
            value: stamp.value,
            flags: self.tile_flags[&stamp.id] | value_flags,
            layer: number,
            ..Kind::default()
        })
    }

    fn number(&mut self, kind: Kind) -> Result<usize, Error> {
        let kinds = &mut self.flat.kinds;
        let number = *self.numbers.entry(kind).or_insert_with_key(|kind| {
            kinds.push(kind.clone());
            kinds.len() - 1
        });
        match number < MAX_KINDS {
            true => Ok(number),
            false => Err(self.level.error(format!(
                "it stacks its tiles in more than {MAX_KINDS} different ways"
            ))),
        }
    }

    /// The corners of a square's cells, from its own. There are none unless the map is to change.
    fn cell_corners(&self) -> Vec<(i32, i32)> {
        let (width, height) = self.level.square;
        let steps = |end: i32| (0..end).step_by(self.flat.canvas.side as usize);
        let rows = steps(if self.is_changing { height } else { 0 });
        (rows.flat_map(|y| steps(width).map(move |x| (x, y)))).collect()
    }

    /// Adds the empty kind and, for a changing map, each tile as it is in the first layer to use it.
    fn add_lone_kinds(&mut self, layers: &[(&Layer, u8)], spare: &[u32]) -> Result<(), Error> {
        let corners = self.cell_corners();
        self.number(Kind {
            looks: vec![0; corners.len()],
            ..Kind::default()
        })?;
        let plain = Layer {
            name: "spare".to_owned(),
            ..Layer::new(self.level.square)
        };
        let mut first_uses = BTreeMap::new();
        for &(layer, number) in layers.iter().filter(|_| self.is_changing) {
            for stamp in layer.stamps.iter().filter(|stamp| stamp.id != 0) {
                let first_use = (layer, number, stamp.x, stamp.y);
                first_uses.entry(stamp.id).or_insert(first_use);
            }
        }
        for &id in spare {
            first_uses.entry(id).or_insert((&plain, 0, 0, 0));
        }
        for (id, (layer, number, x, y)) in first_uses {
            let stamp = Stamp {
                x,
                y,
                id,
                opacity: 255,
                ..Stamp::default()
            };
            let mut kind = self.kind_of(layer, number, &stamp)?;
            kind.flags |= self.flags_of(layer.marks.iter().cloned());
            kind.looks = vec![0; corners.len()];
            if layer.is_visible
                && let Some((art, (left, top))) = self.gallery.stamp(layer, &stamp)?
            {
                for (look, (x, y)) in kind.looks.iter_mut().zip(&corners) {
                    *look = (self.flat.canvas).paint(&self.gallery, 0, art, (left - x, top - y))?;
                }
            }
            self.number(kind)?;
        }
        self.flat.lone_kinds = self.flat.kinds.len();
        Ok(())
    }

    fn add_layer(&mut self, layer: &'a Layer, number: u8) -> Result<(), Error> {
        let mut tops: BTreeMap<usize, Kind> = BTreeMap::new();
        for stamp in &layer.stamps {
            let own = self.kind_of(layer, number, stamp)?;
            for index in self.squares_under(layer, stamp)? {
                let top = tops.entry(index).or_insert_with(|| own.clone());
                top.flags |= own.flags;
                top.value = top.value.max(own.value);
                top.id = if own.id == 0 { top.id } else { own.id };
            }
        }
        // What lies beneath a square's first tile may be a backdrop, or a neighbour's overhang.
        let corners = self.cell_corners();
        for &index in tops.keys() {
            if self.flat.squares[index] == 0 {
                self.flat.squares[index] = self.number(Kind {
                    looks: self.looks_at(index, &corners),
                    ..Kind::default()
                })?;
            }
        }
        if layer.is_visible {
            self.draw(layer)?;
        }
        let layer_flags = self.flags_of(layer.marks.iter().cloned());
        for (index, mut top) in tops {
            top.beneath = self.flat.squares[index];
            let beneath = &self.flat.kinds[top.beneath];
            top.flags |= layer_flags | beneath.flags;
            if top.value == 0 {
                top.value = beneath.value;
            }
            top.looks = self.looks_at(index, &corners);
            self.flat.squares[index] = self.number(top)?;
        }
        Ok(())
    }

    /// The level's squares whose centres a stamp's square covers.
    fn squares_under(&mut self, layer: &Layer, stamp: &Stamp) -> Result<Vec<usize>, Error> {
        let covered = |start: i32, length: i32, side: i32, count: usize| -> Range<usize> {
            let first_from = |dot: i32| (dot - side / 2 + side - 1).div_euclid(side);
            let within = |index: i32| index.clamp(0, count as i32) as usize;
            within(first_from(start))..within(first_from(start + length))
        };
        let (x, y) = (stamp.x + layer.offset.0, stamp.y + layer.offset.1);
        let (width, height) = self.level.square;
        let columns = covered(x, layer.square.0, width, self.flat.columns);
        let rows = covered(y, layer.square.1, height, self.flat.rows);
        self.covered += columns.len().max(1) * rows.len();
        if self.covered > MAX_COVERED {
            let problem = format!("its tiles cover more than {MAX_COVERED} squares in all");
            return Err(self.level.error(problem));
        }
        let starts = rows.map(|row| row * self.flat.columns);
        Ok(Vec::from_iter(starts.flat_map(|start| {
            columns.clone().map(move |column| start + column)
        })))
    }

    fn looks_at(&self, square: usize, corners: &[(i32, i32)]) -> Vec<Look> {
        let (canvas, (width, height)) = (&self.flat.canvas, self.level.square);
        let left = (square % self.flat.columns) as i32 * width;
        let top = (square / self.flat.columns) as i32 * height;
        let look = |(x, y): &(i32, i32)| {
            let (column, row) = ((left + x) / canvas.side, (top + y) / canvas.side);
            // An LDtk level may end in the middle of a square.
            match (column as usize) < canvas.columns && (row as usize) < canvas.rows {
                true => canvas.cells[row as usize * canvas.columns + column as usize],
                false => 0,
            }
        };
        corners.iter().map(look).collect()
    }

    fn draw(&mut self, layer: &'a Layer) -> Result<(), Error> {
        if let Some(obstacle) = &layer.obstacle {
            return Err(self.level.error(format!(
                "layer `{}` cannot be drawn, as {obstacle}; name the others with `layers`",
                layer.name
            )));
        }
        let (canvas, (left, top)) = (&mut self.flat.canvas, layer.offset);
        if let Some(backdrop) = &layer.backdrop {
            let art = (self.gallery).picture(&backdrop.picture, backdrop.part, layer.tint)?;
            let starts = |start: i32, length: i32, end: i32, repeats: bool| match repeats {
                true => (-(-start).rem_euclid(length)..end).step_by(length as usize),
                false => (start..start + 1).step_by(1),
            };
            let ((width, height), size) = (art.size(), self.level.size);
            for y in starts(top, height, size.1, backdrop.repeats.1) {
                for x in starts(left, width, size.0, backdrop.repeats.0) {
                    canvas.draw(&self.gallery, art, (x, y))?;
                }
            }
        }
        for stamp in &layer.stamps {
            if let Some((art, (x, y))) = self.gallery.stamp(layer, stamp)? {
                canvas.draw(&self.gallery, art, (left + stamp.x + x, top + stamp.y + y))?;
            }
        }
        Ok(())
    }
}
