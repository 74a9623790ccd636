//! Objects, and the templates that they are made from.

use std::collections::HashMap;
use std::rc::Rc;

use super::element::{Element, parse_real};
use super::{Reader, properties, split_id};
use crate::Error;
use crate::maps::level::{Fields, Layer, Object, Value, dots, find_tileset};

/// Templates and tiles lend their properties to any number of objects.
const MAX_FIELD_BYTES: usize = 16 << 20;

pub type Templates = HashMap<String, Rc<Template>>;

pub struct Template {
    object: Element,
    /// What to add to its tile's id to get the map's id for that tile.
    id_shift: i64,
}

impl Reader<'_, '_> {
    pub(super) fn add_object(&mut self, own: &Element, layer: &Layer) -> Result<(), Error> {
        let template = self.template(own)?;
        let inherited = template.as_ref().map(|template| &template.object);
        // Whichever of the two has an attribute or a child: the object's own comes first.
        let source = |name: &str| {
            let has = |of: &&Element| of.attributes.contains_key(name) || of.child(name).is_some();
            [own].into_iter().chain(inherited).find(has).unwrap_or(own)
        };
        let real = |name| Ok::<_, Error>(source(name).real(name)?.unwrap_or(0.0));

        let (mut id, flips) = split_id(source("gid").integer("gid")?.unwrap_or(0));
        if let Some(template) = template.as_ref().filter(|_| own.get("gid").is_none()) {
            id = u32::try_from(i64::from(id) + template.id_shift).unwrap_or(0);
        }
        let tile = find_tileset(&self.tilesets, id);
        let (mut width, mut height, mut pivot) = (real("width")?, real("height")?, (0.0, 0.0));
        if let Some((tileset, _)) = tile {
            pivot = tileset.object_pivot;
            if (width, height) == (0.0, 0.0) {
                (width, height) = (tileset.tile_size.0.into(), tileset.tile_size.1.into());
            }
        }
        let (x, y) = (real("x")? - pivot.0 * width, real("y")? - pivot.1 * height);
        let at = |x, y| (dots(x) + layer.offset.0, dots(y) + layer.offset.1);

        let mut points = Vec::new();
        let mut shapes = ["polygon", "polyline"].into_iter();
        if let Some(shape) = shapes.find_map(|name| source(name).child(name)) {
            for pair in shape.get("points").unwrap_or("").split_whitespace() {
                let (dx, dy) = (pair.split_once(','))
                    .and_then(|(dx, dy)| parse_real(dx).zip(parse_real(dy)))
                    .ok_or_else(|| shape.error(format!("`{pair}` is not a point")))?;
                let (x, y) = at(x + dx, y + dy);
                points.push(Value::Point(x, y));
            }
        }

        let number: u32 = own.integer("id")?.unwrap_or(0);
        let is_visible = source("visible").flag("visible")?.unwrap_or(true);
        let mut fields = Fields::default();
        fields.set("id", Value::Integer(number.into()));
        fields.set("name", source("name").get("name").unwrap_or(""));
        fields.set("class", "");
        fields.set("layer", layer.name.as_str());
        fields.set("x", at(x, y).0);
        fields.set("y", at(x, y).1);
        fields.set("width", dots(width));
        fields.set("height", dots(height));
        fields.set("rotation", dots(real("rotation")?));
        fields.set("visible", Value::Bool(is_visible));
        fields.set("tile", id as i32);
        fields.set("flip_x", Value::Bool(flips.x));
        fields.set("flip_y", Value::Bool(flips.y));
        fields.set("points", Value::List(points));
        if let Some(text) = source("text").child("text") {
            fields.set("text", text.text.as_str());
        }
        if let Some(tile) = tile.and_then(|(tileset, number)| tileset.tiles.get(&number)) {
            fields.extend(&tile.fields);
        }
        for element in inherited.into_iter().chain([own]) {
            fields.extend(&properties::read(element)?);
        }

        let layers = [&layer.groups[..], std::slice::from_ref(&layer.name)].concat();
        self.field_bytes += fields.weight() + layers.iter().map(String::len).sum::<usize>();
        if self.field_bytes > MAX_FIELD_BYTES {
            let limit = MAX_FIELD_BYTES >> 20;
            return Err(own.error(format!("the objects hold more than {limit} MiB")));
        }
        self.objects.push(Object {
            place: format!("{} (object {number})", own.place),
            layers,
            fields,
        });
        Ok(())
    }

    fn template(&mut self, object: &Element) -> Result<Option<Rc<Template>>, Error> {
        let Some(file) = object.reference("template") else {
            return Ok(None);
        };
        if let Some(template) = self.templates.get(&file.path) {
            return Ok(Some(template.clone()));
        }
        let root = Element::parse(&file.path, &self.files.text(&file)?, "template")?;
        let mut id_shift = 0;
        if let Some(tileset) = root.child("tileset") {
            let path = tileset.reference("source").map(|source| source.path);
            let first_id = (path.and_then(|path| self.first_ids.get(&path)))
                .ok_or_else(|| tileset.error("the map does not have this tileset"))?;
            id_shift = i64::from(*first_id) - i64::from(tileset.required::<u32>("firstgid")?);
        }
        let object =
            (root.child("object").cloned()).ok_or_else(|| root.error("it has no object"))?;
        let template = Rc::new(Template { object, id_shift });
        self.templates.insert(file.path, template.clone());
        Ok(Some(template))
    }
}
