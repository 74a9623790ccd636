//! `map!` and its tables, from the files of Tiled and LDtk.
//!
//! Each editor's reader makes a [`Level`]. That is flattened to a picture and a grid of squares,
//! and laid out for the firmware; or its objects and properties are spelt as Rust.

mod art;
mod canvas;
mod files;
mod flatten;
mod layout;
mod ldtk;
mod level;
mod tables;
mod tiled;

use std::collections::HashMap;

use crate::expansion::BYTES;
use crate::graphics::{Destination, check_picture_size, colour_word};
use crate::options::Options;
use crate::{Error, Expansion, Preview};
use art::Gallery;
use files::{Files, Read};
use flatten::Rules;
use level::{Level, MAX_ID, plain_name};

pub(crate) const TABLE_MACROS: [&str; 3] = ["objects", "tiles", "map_properties"];
const MAX_NAMES_LISTED: usize = 40;

/// Converts an editor's map, or else a picture.
pub(crate) fn expand_map(
    path: &str,
    read: Read,
    options: &mut Options,
) -> Result<Expansion, Error> {
    let destination = Destination::take(options)?;
    let is_changing = options.flag("changing");
    let file = read(path)?;
    let mut files = Files::new(read);
    let (mut expansion, words) = match read_level(path, &file, &mut files, options)? {
        None => destination.expand_picture_map(path, &file)?,
        Some(level) => {
            let rules = rules(options, is_changing)?;
            let gallery = Gallery::new(&level, &mut files);
            let flat = flatten::flatten(&level, gallery, destination.side, &rules)?;
            let expansion = layout::lay_out(&level, &flat, &destination)?;
            (expansion, layout::changing_words(&flat))
        }
    };
    if is_changing {
        // The firmware marks the copy as made in a word before it.
        let words = 1 + words;
        expansion.expression = format!(
            "{{ static mut COPY: [u16; {words}] = [0; {words}]; \
             const {{ ::x4k_sdk::Map::changing(&unsafe {{ \
             ::x4k_sdk::formats::map::Changing::new({BYTES}, &raw mut COPY as *mut u16) }}) }} }}"
        );
    }
    Ok(expansion)
}

/// Expands one of the `TABLE_MACROS`, whose arguments are a file, a row's shape and any options.
pub(crate) fn expand_table(name: &str, arguments: &[&str], read: Read) -> Result<Expansion, Error> {
    let (path, shape, mut options) = match *arguments {
        [path, shape] => (path, shape, Options::default()),
        [path, shape, options] => (path, shape, Options::parse(options)),
        _ => {
            return Err(Error::Option(format!(
                "`{name}!` takes a map's file and a struct with its fields, as in \
                 `{name}!(\"level.tmx\", \"Row {{ id }}\")`, and may take a string of options"
            )));
        }
    };
    let shape = tables::Shape::parse(shape)?;
    let file = read(path)?;
    let level = read_level(path, &file, &mut Files::new(read), &mut options)?.ok_or_else(|| {
        Error::in_file(path, format!("`{name}!` takes a .tmx, .tmj or .ldtk file"))
    })?;
    let expansion = tables::expand(name, &level, &shape, &mut options)?;
    options.finish(name)?;
    Ok(expansion)
}

/// A level's flattened picture. Returns nothing for a file that is not named as an editor's.
pub(crate) fn preview(path: &str, read: Read) -> Result<Option<Preview>, Error> {
    const SIDE: usize = 16;
    let (file, options) = (read(path)?, &mut Options::default());
    let mut files = Files::new(read);
    let Some(level) = read_level(path, &file, &mut files, options)? else {
        return Ok(None);
    };
    let (width, height) = (level.size.0 as usize, level.size.1 as usize);
    check_picture_size(path, (width, height), 1)?;
    let gallery = Gallery::new(&level, &mut files);
    let canvas = flatten::flatten(&level, gallery, SIDE, &rules(options, false)?)?.canvas;
    let mut cells = HashMap::<_, Vec<u16>>::new();
    let dots = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let dots = dots.map(|(x, y)| {
        let look = canvas.cells[y / SIDE * canvas.columns + x / SIDE];
        let convert = || canvas.dots(look).iter().copied().map(colour_word).collect();
        cells.entry(look).or_insert_with(convert)[y % SIDE * SIDE + x % SIDE]
    });
    Ok(Some(Preview {
        width,
        height,
        dots: dots.collect(),
        ..Preview::default()
    }))
}

/// Returns nothing for a file that is not named as an editor's.
fn read_level(
    path: &str,
    file: &[u8],
    files: &mut Files,
    options: &mut Options,
) -> Result<Option<Level>, Error> {
    let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
    let ending = ending.to_ascii_lowercase();
    let text = match ending.as_str() {
        "tmx" | "tmj" | "ldtk" | "json" => files::decode(path, file)?,
        "ldtkl" => {
            let problem = "name its .ldtk project instead, with the option `level NAME`";
            return Err(Error::in_file(path, problem));
        }
        _ => return Ok(None),
    };
    // Both editors used to save as .json.
    if ending == "ldtk" || ending == "json" && text.contains("\"jsonVersion\"") {
        let name = options.value("level", "NAME");
        return ldtk::read(path, &text, name.as_deref(), files).map(Some);
    }
    tiled::read(path, &text, files).map(Some)
}

fn rules(options: &mut Options, is_changing: bool) -> Result<Rules, Error> {
    let spare = options.value("spare", "ID + ID").unwrap_or_default();
    let spare = names(&spare).into_iter().map(|id| match id.parse() {
        Ok(id @ 1..=MAX_ID) if is_changing => Ok(id),
        _ => Err(Error::Option(format!(
            "`spare` takes the ids of tiles, from 1, for a map that is `changing`; found `{id}`"
        ))),
    });
    Ok(Rules {
        spare: spare.collect::<Result<_, _>>()?,
        layers: Selection::take(options, "layers"),
        solid: Selection::take(options, "solid").0,
        one_way: Selection::take(options, "oneway").0,
        is_changing,
    })
}

fn names(list: &str) -> Vec<String> {
    let names = list.split('+').map(|name| name.trim().to_owned());
    names.filter(|name| !name.is_empty()).collect()
}

/// The names that an option lists. Without the option, everything is chosen.
struct Selection(Option<Vec<String>>);

impl Selection {
    fn take(options: &mut Options, option: &str) -> Self {
        Self(options.value(option, "NAME + NAME").as_deref().map(names))
    }

    fn has_any<'a>(&self, mut names: impl Iterator<Item = &'a String>) -> bool {
        self.0.as_ref().is_none_or(|chosen| {
            names.any(|name| chosen.iter().any(|it| plain_name(it) == plain_name(name)))
        })
    }

    /// Refuses a name that is not among the known ones.
    fn check<'a>(
        &self,
        what: &str,
        known: impl Iterator<Item = &'a String> + Clone,
    ) -> Result<(), String> {
        let is_unknown =
            |name: &&String| !known.clone().any(|it| plain_name(it) == plain_name(name));
        match self.0.iter().flatten().find(is_unknown) {
            Some(name) => Err(no_such(what, name, known.map(String::as_str))),
            None => Ok(()),
        }
    }
}

fn no_such<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known = known.filter(|name| !name.is_empty());
    let known = Vec::from_iter(known.take(MAX_NAMES_LISTED)).join(", ");
    format!("it has no {what} named `{name}` (it has: {known})")
}
