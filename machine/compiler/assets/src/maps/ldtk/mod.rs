//! Reads one level of an LDtk project.

mod schema;

use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::files::Files;
use super::level::{
    self, Backdrop, Fields, Flips, Layer, Level, Meaning, Object, Picture, short_name,
};
use super::level::{MAX_ID, MAX_LAYER_SQUARES, MAX_LAYERS, Reference, Stamp, Tileset, Value};
use crate::Error;

const MAX_TAGGED: usize = 1 << 18;
const MAX_INT_GRID_VALUES: usize = 1024;

/// The numbers of a level's entities, from 1, by their `iid`.
type EntityNumbers<'a> = HashMap<&'a str, i32>;

/// Reads the level of this name, or else the first.
pub fn read(path: &str, text: &str, name: Option<&str>, files: &mut Files) -> Result<Level, Error> {
    let project: schema::Project = parse(path, text)?;
    let in_worlds = project.worlds.into_iter().flat_map(|world| world.levels);
    let levels = project.levels.into_iter().chain(in_worlds).collect();
    let mut source = choose(levels, name).map_err(|problem| Error::in_file(path, problem))?;
    let place = format!("level `{}`", short_name(&source.identifier));
    if let (Some(name), None) = (&source.external_rel_path, &source.layer_instances) {
        let file = Reference::new(path, &place, name);
        source = parse(&file.path, &files.text(&file)?)?;
    }
    convert(path, &place, &project.defs, &source)
        .map_err(|problem| Error::in_file(path, format!("{place}: {problem}")))
}

fn parse<T: DeserializeOwned>(path: &str, text: &str) -> Result<T, Error> {
    serde_json::from_str(text)
        .map_err(|error| Error::in_file(path, format!("not a readable LDtk file: {error}")))
}

fn choose(mut levels: Vec<schema::Level>, name: Option<&str>) -> Result<schema::Level, String> {
    let Some(name) = name else {
        return (levels.into_iter().next()).ok_or_else(|| "it has no levels".to_owned());
    };
    let wanted = level::plain_name(name);
    let is_wanted = |level: &schema::Level| level::plain_name(&level.identifier) == wanted;
    match levels.iter().position(is_wanted) {
        Some(index) => Ok(levels.swap_remove(index)),
        None => {
            let names = levels.iter().map(|level| level.identifier.as_str());
            Err(super::no_such("level", name, names))
        }
    }
}

fn convert(
    path: &str,
    place: &str,
    definitions: &schema::Definitions,
    source: &schema::Level,
) -> Result<Level, String> {
    let sources = source.layer_instances.as_deref().unwrap_or_default();
    if sources.len() >= MAX_LAYERS {
        return Err(format!("there are more than {MAX_LAYERS} layers"));
    }
    let (tilesets, first_ids) = tilesets(path, definitions)?;
    let entities = (sources.iter().rev()).flat_map(|layer| &layer.entity_instances);
    let numbers: EntityNumbers = (entities.zip(1..))
        .filter_map(|(entity, number)| Some((entity.iid.as_deref()?, number)))
        .collect();

    let mut layers = Vec::from_iter(background(path, place, source));
    let (mut objects, mut finest, mut stamps) = (Vec::new(), None, 0);
    for source in sources.iter().rev() {
        let in_layer = |problem| format!("layer `{}`: {problem}", source.identifier);
        let side = source.grid_size.into();
        let square = level::check_size("a square", side, side).map_err(in_layer)?;
        if source.kind == "Entities" {
            for entity in &source.entity_instances {
                let number = objects.len() as i32 + 1;
                objects.push(object(place, source, entity, number, &numbers)?);
            }
            continue;
        }
        finest = Some(square.min(finest.unwrap_or(square)));
        let layer = layer(source, square, definitions, &first_ids).map_err(in_layer)?;
        stamps += layer.stamps.len();
        if stamps > MAX_LAYER_SQUARES {
            return Err(format!("it has more than {MAX_LAYER_SQUARES} tiles"));
        }
        layers.push(layer);
    }

    let square = finest.unwrap_or((16, 16));
    let mut fields = Fields::default();
    fields.set("name", source.identifier.as_str());
    fields.set("x", source.world_x);
    fields.set("y", source.world_y);
    if let Some(colour) = source.background.as_deref().and_then(level::parse_colour) {
        fields.set("background", Value::Colour(colour));
    }
    add_fields(&mut fields, &source.field_instances, square.0, &numbers)?;
    Ok(Level {
        path: path.to_owned(),
        size: level::check_size("it", source.px_wid, source.px_hei)?,
        square,
        tilesets,
        layers,
        objects,
        fields,
    })
}

/// Numbers the tiles as Tiled would, and returns each tileset's first id by its `uid`.
fn tilesets(
    path: &str,
    definitions: &schema::Definitions,
) -> Result<(Vec<Tileset>, HashMap<i64, u32>), String> {
    let (mut tilesets, mut first_ids, mut first_id) = (Vec::new(), HashMap::new(), 1);
    let mut tagged = 0;
    for source in &definitions.tilesets {
        // The editor's own icons have no file.
        let Some(file) = &source.rel_path else {
            continue;
        };
        let place = format!("tileset `{}`", short_name(&source.identifier));
        let count = u32::from(source.columns) * u32::from(source.rows);
        if count > MAX_ID + 1 - first_id {
            return Err(format!("with {place} there are more than {MAX_ID} tiles"));
        }
        let side = source.tile_grid_size.into();
        let mut tileset = Tileset {
            name: short_name(&source.identifier),
            first_id,
            count,
            picture: Some(Picture {
                file: Reference::new(path, &place, file),
                key: None,
            }),
            tile_size: level::check_size(&format!("a tile of {place}"), side, side)?,
            margin: source.padding.into(),
            spacing: source.spacing.into(),
            columns: Some(source.columns.into()),
            ..Tileset::default()
        };
        for tag in &source.enum_tags {
            tagged += tag.tile_ids.len();
            if tagged > MAX_TAGGED {
                return Err(format!(
                    "with {place} the tiles have over {MAX_TAGGED} tags"
                ));
            }
            let name = short_name(&tag.enum_value_id);
            for &number in &tag.tile_ids {
                let tile = tileset.tiles.entry(number.into()).or_default();
                tile.fields.set(&name, Value::Bool(true));
            }
        }
        for custom in &source.custom_data {
            let tile = tileset.tiles.entry(custom.tile_id.into()).or_default();
            tile.fields.set("data", custom.data.as_str());
        }
        tilesets.push(tileset);
        first_ids.insert(source.uid, first_id);
        first_id += count;
    }
    Ok((tilesets, first_ids))
}

fn background(path: &str, place: &str, source: &schema::Level) -> Option<Layer> {
    let position = source.background_position.as_ref()?;
    let picture = Picture {
        file: Reference::new(path, place, source.bg_rel_path.as_ref()?),
        key: None,
    };
    let (x, y) = position.top_left_px;
    Some(Layer {
        name: "background".to_owned(),
        offset: (level::dots(x), level::dots(y)),
        obstacle: (position.scale != (1.0, 1.0)).then(|| "its picture is scaled".to_owned()),
        backdrop: Some(Backdrop {
            picture,
            part: Some(position.crop_rect.map(level::dots)),
            repeats: (false, false),
        }),
        ..Layer::new((1, 1))
    })
}

fn layer(
    source: &schema::Layer,
    square: (i32, i32),
    definitions: &schema::Definitions,
    first_ids: &HashMap<i64, u32>,
) -> Result<Layer, String> {
    let mut layer = Layer {
        name: short_name(&source.identifier),
        marks: vec![level::plain_name(&short_name(&source.identifier))],
        is_visible: source.visible,
        tint: level::translucent(source.opacity),
        offset: (source.offset_x.into(), source.offset_y.into()),
        ..Layer::new(square)
    };
    let definition = (definitions.layers.iter())
        .find(|definition| definition.uid == source.layer_def_uid)
        .ok_or("the project does not define it")?;
    if definition.int_grid_values.len() > MAX_INT_GRID_VALUES {
        return Err(format!("it has more than {MAX_INT_GRID_VALUES} values"));
    }
    for value in &definition.int_grid_values {
        let meaning = Meaning {
            name: short_name(value.identifier.as_deref().unwrap_or("")),
            colour: level::parse_colour(&value.color).filter(|_| source.tileset.is_none()),
        };
        layer.values.insert(value.value, meaning);
    }
    let columns = usize::from(source.columns).max(1);
    let at = |count: usize| level::dots(count as f64 * f64::from(square.0));
    let values = source.int_grid_csv.iter().enumerate();
    for (index, &value) in values.filter(|(_, value)| **value != 0) {
        layer.stamps.push(Stamp {
            x: at(index % columns),
            y: at(index / columns),
            value,
            opacity: 255,
            ..Stamp::default()
        });
    }
    for tile in source.auto_layer_tiles.iter().chain(&source.grid_tiles) {
        let Some(first_id) = source.tileset.and_then(|uid| first_ids.get(&uid)) else {
            layer.obstacle = Some("its tileset has no picture file".to_owned());
            break;
        };
        layer.stamps.push(Stamp {
            x: tile.position.0.into(),
            y: tile.position.1.into(),
            id: first_id + u32::from(tile.number),
            value: 0,
            flips: Flips {
                x: tile.flips & 1 != 0,
                y: tile.flips & 2 != 0,
                diagonal: false,
            },
            opacity: level::translucent(tile.opacity.unwrap_or(1.0))[3],
        });
    }
    Ok(layer)
}

fn object(
    place: &str,
    layer: &schema::Layer,
    entity: &schema::Entity,
    number: i32,
    numbers: &EntityNumbers,
) -> Result<Object, String> {
    let x = level::dots(entity.px.0 - entity.pivot.0 * entity.width) + i32::from(layer.offset_x);
    let y = level::dots(entity.px.1 - entity.pivot.1 * entity.height) + i32::from(layer.offset_y);
    let entity_place = format!("the `{}` at ({x}, {y})", entity.identifier);
    let mut fields = Fields::default();
    fields.set("id", number);
    fields.set("class", entity.identifier.as_str());
    fields.set("layer", Value::Text(short_name(&layer.identifier)));
    fields.set("x", x);
    fields.set("y", y);
    fields.set("width", level::dots(entity.width));
    fields.set("height", level::dots(entity.height));
    let side = layer.grid_size.into();
    add_fields(&mut fields, &entity.field_instances, side, numbers)
        .map_err(|problem| format!("{entity_place}: {problem}"))?;
    Ok(Object {
        place: format!("{place}, {entity_place}"),
        layers: vec![short_name(&layer.identifier)],
        fields,
    })
}

/// `side` is the size of the squares that points count.
fn add_fields(
    fields: &mut Fields,
    sources: &[schema::Field],
    side: i32,
    numbers: &EntityNumbers,
) -> Result<(), String> {
    for field in sources {
        let kind = field.kind.strip_prefix("Array<").unwrap_or(&field.kind);
        let kind = kind.trim_end_matches('>');
        // A tile field is a part of a picture, which a table cannot hold.
        if kind == "Tile" || field.value.is_null() {
            continue;
        }
        let value = value(kind, &field.value, side, numbers)
            .ok_or_else(|| format!("`{}` is not a valid {}", field.identifier, field.kind))?;
        fields.set(&field.identifier, value);
    }
    Ok(())
}

fn value(kind: &str, json: &Json, side: i32, numbers: &EntityNumbers) -> Option<Value> {
    if let Json::Array(items) = json {
        let items = items.iter().filter(|item| !item.is_null());
        let items = items.map(|item| value(kind, item, side, numbers));
        return items.collect::<Option<_>>().map(Value::List);
    }
    let dots = |name| Some(level::dots(json[name].as_f64()? * f64::from(side)));
    Some(match kind {
        "Int" => Value::Integer(json.as_i64()?),
        "Float" => Value::Real(json.as_f64()?),
        "Bool" => Value::Bool(json.as_bool()?),
        "Color" => Value::Colour(level::parse_colour(json.as_str()?)?),
        "Point" => Value::Point(dots("cx")?, dots("cy")?),
        "EntityRef" => (*numbers.get(json["entityIid"].as_str()?).unwrap_or(&0)).into(),
        _ => json.as_str()?.into(),
    })
}
