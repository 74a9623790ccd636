//! Reads Tiled's maps, as XML or JSON.
//!
//! The `tiled` crate would not serve: it reads no JSON, needs C for zstd, unpacks without a limit,
//! drops the first id of each tileset, and names no place in its errors.

mod data;
mod element;
mod object;
mod properties;
mod tileset;

use std::collections::HashMap;

use super::files::Files;
use super::level::{self, Backdrop, Flips, Layer, Level, Object, Stamp, Tileset, Value};
use super::level::{MAX_ID, MAX_LAYER_SQUARES, MAX_LAYERS};
use crate::Error;
use element::Element;

/// An infinite map is as large as the chunks of this many squares that have tiles.
const CHUNK: i32 = 16;
/// A group's marks are copied to each of its layers.
const MAX_MARK_BYTES: usize = 4096;

struct Reader<'a, 'b> {
    files: &'a mut Files<'b>,
    square: (i32, i32),
    render_order: &'a str,
    is_infinite: bool,
    tilesets: Vec<Tileset>,
    /// Of the tilesets that have files, by path.
    first_ids: HashMap<String, u32>,
    templates: object::Templates,
    layers: Vec<Layer>,
    objects: Vec<Object>,
    squares_read: usize,
    layers_read: usize,
    field_bytes: usize,
}

pub fn read(path: &str, text: &str, files: &mut Files) -> Result<Level, Error> {
    let map = Element::parse(path, text, "map")?;
    if let Some(other) = map.get("orientation").filter(|&kind| kind != "orthogonal") {
        return Err(map.error(format!("it is {other}; only orthogonal maps can be shown")));
    }
    let check = |what, width, height| {
        level::check_size(what, width, height).map_err(|problem| map.error(problem))
    };
    let (width, height) = (map.required("tilewidth")?, map.required("tileheight")?);
    let square = check("a square", width, height)?;
    let mut reader = Reader {
        files,
        square,
        render_order: map.get("renderorder").unwrap_or("right-down"),
        is_infinite: map.flag("infinite")? == Some(true),
        tilesets: Vec::new(),
        first_ids: HashMap::new(),
        templates: HashMap::new(),
        layers: Vec::new(),
        objects: Vec::new(),
        squares_read: 0,
        layers_read: 0,
        field_bytes: 0,
    };
    for element in map.all("tileset") {
        reader.add_tileset(element)?;
    }
    reader.tilesets.sort_by_key(|tileset| tileset.first_id);

    let mut root = Layer::new(square);
    reader.add_layers(&map, &root)?;
    let (mut columns, mut rows) = (map.required::<i32>("width")?, map.required("height")?);
    if reader.is_infinite
        && let Some([left, top, right, bottom]) = chunks_in_use(&reader.layers, square)
    {
        // Only now is the corner known that everything is measured from.
        (columns, rows) = (right - left, bottom - top);
        root.offset = (-left * square.0, -top * square.1);
        (reader.layers, reader.objects) = (Vec::new(), Vec::new());
        (reader.squares_read, reader.layers_read, reader.field_bytes) = (0, 0, 0);
        reader.add_layers(&map, &root)?;
    }

    let mut fields = properties::read(&map)?;
    if let Some(colour) = map.colour("backgroundcolor")? {
        fields.set("background", Value::Colour(colour));
    }
    Ok(Level {
        path: path.to_owned(),
        size: check("it", i64::from(columns) * width, i64::from(rows) * height)?,
        square,
        tilesets: reader.tilesets,
        layers: reader.layers,
        objects: reader.objects,
        fields,
    })
}

/// Left, top, right and bottom, in squares.
fn chunks_in_use(layers: &[Layer], square: (i32, i32)) -> Option<[i32; 4]> {
    let stamps = layers.iter().flat_map(|layer| &layer.stamps);
    let start = |dots: i32, side: i32| dots.div_euclid(side * CHUNK) * CHUNK;
    let columns = stamps.clone().map(|stamp| start(stamp.x, square.0));
    let rows = stamps.map(|stamp| start(stamp.y, square.1));
    let (left, top) = (columns.clone().min()?, rows.clone().min()?);
    Some([left, top, columns.max()? + CHUNK, rows.max()? + CHUNK])
}

/// Parts a tile's id from the flips in its top bits. The fourth of those is for hexagons.
fn split_id(bits: u32) -> (u32, Flips) {
    let flips = Flips {
        x: bits & 1 << 31 != 0,
        y: bits & 1 << 30 != 0,
        diagonal: bits & 1 << 29 != 0,
    };
    (bits & 0x0FFF_FFFF, flips)
}

impl Reader<'_, '_> {
    fn add_tileset(&mut self, element: &Element) -> Result<(), Error> {
        let first_id = element.required("firstgid")?;
        if !(1..=MAX_ID).contains(&first_id) {
            return Err(element.error(format!("`firstgid` must be 1 to {MAX_ID}")));
        }
        self.tilesets.push(match element.reference("source") {
            None => tileset::read(element, first_id)?,
            Some(file) => {
                let root = Element::parse(&file.path, &self.files.text(&file)?, "tileset")?;
                self.first_ids.insert(file.path, first_id);
                tileset::read(&root, first_id)?
            }
        });
        Ok(())
    }

    /// `outer` has what the groups around them pass on.
    fn add_layers(&mut self, parent: &Element, outer: &Layer) -> Result<(), Error> {
        for element in &parent.children {
            let kind = element.name.as_str();
            if !matches!(kind, "layer" | "imagelayer" | "objectgroup" | "group") {
                continue;
            }
            self.layers_read += 1;
            if self.layers_read > MAX_LAYERS {
                return Err(element.error(format!("there are more than {MAX_LAYERS} layers")));
            }
            let mut layer = empty_layer(element, outer)?;
            match kind {
                "layer" => {
                    layer.stamps = self.stamps(element)?;
                    self.layers.push(layer);
                }
                "imagelayer" => {
                    let repeats = |name| Ok::<_, Error>(element.flag(name)? == Some(true));
                    let repeats = (repeats("repeatx")?, repeats("repeaty")?);
                    layer.backdrop = tileset::picture(element)?.map(|picture| Backdrop {
                        picture,
                        part: None,
                        repeats,
                    });
                    self.layers.push(layer);
                }
                "objectgroup" => {
                    (element.all("object")).try_for_each(|own| self.add_object(own, &layer))?;
                }
                _ => {
                    layer.groups.push(layer.name.clone());
                    self.add_layers(element, &layer)?;
                }
            }
        }
        Ok(())
    }

    fn stamps(&mut self, layer: &Element) -> Result<Vec<Stamp>, Error> {
        let data = (layer.child("data")).ok_or_else(|| layer.error("the layer has no data"))?;
        let mut stamps = Vec::new();
        if data.child("chunk").is_some() {
            for chunk in data.all("chunk") {
                let corner = (chunk.required("x")?, chunk.required("y")?);
                self.add_block(data, chunk, chunk, corner, &mut stamps)?;
            }
        } else if !(self.is_infinite && data.text.trim().is_empty()) {
            self.add_block(data, data, layer, (0, 0), &mut stamps)?;
        }
        let sign = |backwards| match self.render_order.contains(backwards) {
            true => -1,
            false => 1,
        };
        let (across, down) = (sign("left"), sign("up"));
        stamps.sort_by_key(|stamp| (stamp.y * down, stamp.x * across));
        Ok(stamps)
    }

    /// `sized` is the element that states the block's size.
    fn add_block(
        &mut self,
        data: &Element,
        block: &Element,
        sized: &Element,
        corner: (i32, i32),
        stamps: &mut Vec<Stamp>,
    ) -> Result<(), Error> {
        let columns = usize::from(sized.required::<u16>("width")?);
        let count = columns * usize::from(sized.required::<u16>("height")?);
        self.squares_read = self.squares_read.saturating_add(count);
        if self.squares_read > MAX_LAYER_SQUARES {
            let problem = format!("the layers have more than {MAX_LAYER_SQUARES} squares in all");
            return Err(sized.error(problem));
        }
        let at = |corner: i32, step: usize, side: i32| {
            level::dots((f64::from(corner) + step as f64) * f64::from(side))
        };
        for (index, bits) in data::decode(data, block, count)?.into_iter().enumerate() {
            let (id, flips) = split_id(bits);
            if id != 0 {
                stamps.push(Stamp {
                    x: at(corner.0, index % columns, self.square.0),
                    y: at(corner.1, index / columns, self.square.1),
                    id,
                    value: 0,
                    flips,
                    opacity: 255,
                });
            }
        }
        Ok(())
    }
}

fn empty_layer(element: &Element, outer: &Layer) -> Result<Layer, Error> {
    let mut layer = outer.clone();
    layer.name = level::short_name(element.get("name").unwrap_or(""));
    layer.marks.push(level::plain_name(&layer.name));
    layer.marks.extend(properties::read(element)?.marks());
    if layer.marks.iter().map(|mark| mark.len() + 1).sum::<usize>() > MAX_MARK_BYTES {
        let problem = format!("the names of its true properties take over {MAX_MARK_BYTES} bytes");
        return Err(element.error(problem));
    }
    layer.is_visible &= element.flag("visible")?.unwrap_or(true);
    let opacity = level::translucent(element.real("opacity")?.unwrap_or(1.0));
    let tint = element.colour("tintcolor")?.unwrap_or(level::WHITE);
    layer.tint = level::multiply(layer.tint, level::multiply(tint, opacity));
    layer.offset.0 += level::dots(element.real("offsetx")?.unwrap_or(0.0));
    layer.offset.1 += level::dots(element.real("offsety")?.unwrap_or(0.0));
    if let Some(mode) = element.get("mode").filter(|&mode| mode != "normal") {
        layer.obstacle = Some(format!("its blend mode is `{mode:.20}`"));
    }
    Ok(layer)
}
