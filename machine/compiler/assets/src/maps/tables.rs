//! `objects!`, `tiles!` and `map_properties!`: tables of the game's own structs.
//!
//! A table expands to struct literals, so the compiler checks each value against its field's type.

use std::fmt::Write;

use super::level::{Fields, Level, MAX_ID, Value, find_tileset};
use super::{MAX_NAMES_LISTED, Selection};
use crate::graphics::colour_word;
use crate::options::Options;
use crate::{Error, Expansion};

const MAX_ROWS: usize = 1 << 14;
const MAX_SOURCE_BYTES: usize = 2 << 20;

/// Such as `Slime { x, y, class: Kind, range = 32 }`.
pub struct Shape<'a> {
    name: &'a str,
    fields: Vec<Field<'a>>,
}

struct Field<'a> {
    name: &'a str,
    /// The type that its values are converted to.
    kind: Option<&'a str>,
    /// A Rust expression.
    default: Option<&'a str>,
}

impl<'a> Shape<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Error> {
        let wrong = |found: &str| {
            Error::Option(format!(
                "expected a struct and its fields, such as \
                 `Slime {{ x, y, class: Kind, range = 32 }}`, found `{found}`"
            ))
        };
        let (name, fields) = (text.trim().strip_suffix('}'))
            .and_then(|text| text.split_once('{'))
            .filter(|(name, _)| is_path(name.trim()))
            .ok_or_else(|| wrong(text))?;
        let mut depth = 0;
        let is_separator = |character| {
            depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
            character == ',' && depth == 0
        };
        let split = |text: &'a str, separator| match text.split_once(separator) {
            Some((before, after)) => (before.trim(), Some(after.trim())),
            None => (text.trim(), None),
        };
        let fields = (fields.split(is_separator))
            .filter(|field| !field.trim().is_empty())
            .map(|field| {
                let (declared, default) = split(field, '=');
                let (name, kind) = split(declared, ':');
                let is_sound = is_path(name) && kind.is_none_or(is_path) && default != Some("");
                let parsed = Field {
                    name,
                    kind,
                    default,
                };
                is_sound
                    .then_some(parsed)
                    .ok_or_else(|| wrong(field.trim()))
            });
        Ok(Self {
            name: name.trim(),
            fields: fields.collect::<Result<_, _>>()?,
        })
    }

    fn row(&self, fields: &Fields) -> Result<String, String> {
        let mut row = format!("{} {{", self.name);
        for field in &self.fields {
            let name = field.name;
            let value = match (fields.get(name.trim_start_matches("r#")), field.default) {
                // Text that is not set is empty in the editors, and names no variant.
                (Some(Value::Text(text)), Some(default)) if text.is_empty() => default.to_owned(),
                (Some(value), _) => literal(value, field.kind)
                    .map_err(|problem| format!("`{name}` is {problem}"))?,
                (None, Some(default)) => default.to_owned(),
                (None, None) => {
                    let known = Vec::from_iter(fields.names().take(MAX_NAMES_LISTED)).join(", ");
                    return Err(format!(
                        "it has no `{name}` (it has: {known}); set that in the editor, or give \
                         the field a default, as in `{name} = 0`"
                    ));
                }
            };
            let _ = write!(row, "{name}: {value},");
        }
        Ok(row + "},")
    }

    fn table(
        &self,
        level: &Level,
        rows: impl Iterator<Item = (String, Fields)>,
        in_program: bool,
    ) -> Result<Expansion, Error> {
        let (mut source, mut count) = (String::new(), 0);
        for (place, fields) in rows {
            let error = |problem| level.error(format!("{place}: {problem}"));
            source += &self.row(&fields).map_err(error)?;
            count += 1;
            if count > MAX_ROWS || source.len() > MAX_SOURCE_BYTES {
                let size = MAX_SOURCE_BYTES >> 20;
                let limits = format!("a table may have {MAX_ROWS} rows, and {size} MiB of Rust");
                return Err(error(limits));
            }
        }
        let name = self.name;
        let mut item = format!("static TABLE_ROWS: [{name}; {count}] = [{source}];");
        if !in_program {
            item = format!("::x4k_sdk::in_assets! {{ {item} }}");
        }
        let expression = format!("{{ {item} &TABLE_ROWS as &[{name}] }}");
        Ok(Expansion::new(expression, Vec::new()))
    }
}

fn is_path(text: &str) -> bool {
    let is_allowed = |character: char| character.is_alphanumeric() || "_:#".contains(character);
    !text.is_empty() && text.chars().all(is_allowed)
}

pub fn expand(
    name: &str,
    level: &Level,
    shape: &Shape,
    options: &mut Options,
) -> Result<Expansion, Error> {
    let in_program = options.flag("in program");
    match name {
        "objects" => shape.table(level, objects(level, options), in_program),
        "tiles" => shape.table(level, tiles(level), in_program),
        _ => {
            let row = ("its properties".to_owned(), level.fields.clone());
            shape.table(level, [row].into_iter(), in_program)
        }
    }
}

/// A level may well have no object of some class or layer, so those names are not checked.
fn objects(level: &Level, options: &mut Options) -> impl Iterator<Item = (String, Fields)> {
    let classes = Selection::take(options, "class");
    let layers = Selection::take(options, "layers");
    let chosen = level.objects.iter().filter(move |object| {
        let class = match object.fields.get("class") {
            Some(Value::Text(class)) => Some(class),
            _ => None,
        };
        classes.has_any(class.into_iter()) && layers.has_any(object.layers.iter())
    });
    chosen.map(|object| (object.place.clone(), object.fields.clone()))
}

/// A row for every id from 0, so that any square's id is an index.
fn tiles(level: &Level) -> impl Iterator<Item = (String, Fields)> {
    let in_tilesets = level.tilesets.iter().map(|tileset| {
        let described = tileset.tiles.keys().last().map_or(0, |last| last + 1);
        tileset.first_id + tileset.count.max(described) - 1
    });
    let stamps = level.layers.iter().flat_map(|layer| &layer.stamps);
    let last = in_tilesets.chain(stamps.map(|stamp| stamp.id)).max();
    (0..=last.unwrap_or(0).min(MAX_ID)).map(|id| {
        let (tileset, number) = find_tileset(&level.tilesets, id).unzip();
        let (name, number) = (tileset.map_or("", |set| &set.name), number.unwrap_or(0));
        let mut fields = Fields::default();
        fields.set("id", id as i32);
        fields.set("number", number as i32);
        fields.set("tileset", name);
        fields.set("class", "");
        if let Some(tile) = level.tile(id) {
            fields.extend(&tile.fields);
        }
        let place = match tileset {
            Some(_) => format!("tile {number} of `{name}`"),
            None => format!("the empty tile, id {id}"),
        };
        (place, fields)
    })
}

/// Spells a value in Rust. The error completes "the field is ...".
fn literal(value: &Value, kind: Option<&str>) -> Result<String, String> {
    let range = kind.and_then(integer_range);
    let is_fixed = kind.is_some_and(|kind| kind.rsplit("::").next() == Some("Fixed"));
    let unfit =
        |shown: String| format!("{shown}, which does not fit `{}`", kind.unwrap_or("Fixed"));
    let fixed = |real: f64| {
        let bits = i32::try_from((real * 65536.0).round() as i64);
        let bits = bits.map_err(|_| unfit(real.to_string()))?;
        Ok(format!("::x4k_sdk::Fixed::from_bits({bits})"))
    };
    let integer = |number: i64| match range {
        Some((low, high)) if number < low || number > high => Err(unfit(number.to_string())),
        _ => Ok(number.to_string()),
    };
    match (value, kind) {
        (Value::List(items), _) => {
            let items = items.iter().map(|item| literal(item, kind));
            let items = items.collect::<Result<Vec<_>, _>>()?;
            Ok(format!("&[{}]", items.join(",")))
        }
        (&Value::Integer(number), _) if is_fixed => fixed(number as f64),
        (&Value::Integer(number), _) => integer(number),
        (&Value::Real(real), _) if range.is_some() => integer(real.round() as i64),
        (&Value::Real(real), _) => fixed(real),
        (Value::Text(text), None) => Ok(format!("{text:?}")),
        // Tiled's properties are text unless they are given another type.
        (Value::Text(text), _) if is_fixed || range.is_some() => match text.trim().parse() {
            Ok(real) if f64::is_finite(real) => literal(&Value::Real(real), kind),
            _ => Err(unfit(format!("{text:?}"))),
        },
        (Value::Text(text), Some(kind)) => match variant(text) {
            Some(variant) => Ok(format!("{kind}::{variant}")),
            None => Err(format!("{text:?}, which cannot name a variant of `{kind}`")),
        },
        (Value::Bool(truth), _) => Ok(truth.to_string()),
        (&Value::Colour(rgba), _) => Ok(format!("::x4k_sdk::Colour({})", colour_word(rgba))),
        (Value::Point(x, y), _) => Ok(format!("({x},{y})")),
    }
}

fn integer_range(kind: &str) -> Option<(i64, i64)> {
    Some(match kind {
        "u8" => (0, u8::MAX.into()),
        "u16" => (0, u16::MAX.into()),
        "u32" | "usize" => (0, u32::MAX.into()),
        "i8" => (i8::MIN.into(), i8::MAX.into()),
        "i16" => (i16::MIN.into(), i16::MAX.into()),
        "i32" | "isize" => (i32::MIN.into(), i32::MAX.into()),
        _ => return None,
    })
}

/// `red slime`, `red_slime` and `RED_SLIME` are all `RedSlime`.
fn variant(text: &str) -> Option<String> {
    let has_lower_case = text.contains(char::is_lowercase);
    let mut variant = String::new();
    for word in text.split(|character: char| !character.is_alphanumeric()) {
        let mut letters = word.chars();
        variant.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        match has_lower_case {
            true => variant.extend(letters),
            false => variant.extend(letters.flat_map(char::to_lowercase)),
        }
    }
    variant.starts_with(char::is_alphabetic).then_some(variant)
}
