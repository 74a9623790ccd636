//! Converts pictures, texts and music to the console's formats.
//!
//! A game names its assets with the SDK's macros, such as `patterns!("ship.png", "at 16")`. The
//! compiler hands each to [`expand`], and compiles the expression that comes back in its place.

#![forbid(unsafe_code)]

mod demo;
mod error;
mod expansion;
mod files;
pub mod glyph;
mod graphics;
mod layout;
mod maps;
mod markup;
pub mod mml;
mod options;
mod preview;
pub mod sample;
mod sound;

pub use error::Error;
pub use expansion::{Expansion, PatternUse, Placement};
pub use layout::Layout;
pub use preview::{Preview, preview};

use options::Options;
use std::io;
use x4k_cart::map;

/// The size of the asset bank.
pub const MAX_ASSET_BYTES: usize = (map::ASSETS.end - map::ASSETS.start) as usize;
/// A file may be far larger than what it converts to.
const MAX_FILE_BYTES: usize = 16 << 20;

/// Reads a file named relative to the project's root folder.
pub type ReadFile<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

/// Converts the asset that the SDK macro `name` (without its `!`) asks for.
///
/// The arguments are the macro's string literals: a file name or a text, then optionally a list
/// of options.
pub fn expand(name: &str, arguments: &[&str], read_file: ReadFile) -> Result<Expansion, Error> {
    if maps::TABLE_MACROS.contains(&name) {
        return maps::expand_table(name, arguments, &mut |path| read_limited(path, read_file));
    }
    let (subject, mut options) = match *arguments {
        [subject] => (subject, Options::default()),
        [subject, options] => (subject, Options::parse(options)),
        _ => return Err(Error::Arguments(name.to_owned())),
    };
    let is_in_source = matches!(name, "mml" | "mml_music");
    let in_program = options.flag("in program") || (is_in_source && !options.flag("in assets"));
    let placement = match in_program {
        true => Placement::Program,
        false => Placement::AssetBank,
    };
    let mut read = |path: &str| read_limited(path, read_file);
    let mut expansion = match name {
        "patterns" => graphics::expand_patterns(subject, &mut read, &mut options)?,
        "animation" => graphics::expand_animation(subject, &mut read, &mut options)?,
        "map" => maps::expand_map(subject, &mut read, &mut options)?,
        "picture" => graphics::expand_picture(subject, &mut read, &mut options)?,
        "colours" => graphics::expand_colours(subject, &read(subject)?, &mut options)?,
        "font" => graphics::expand_font(subject, &mut read, &mut options)?,
        "text" => markup::expand(subject)?,
        "demo" => demo::expand(subject, &read(subject)?)?,
        "data" => expand_data(subject, &read(subject)?)?,
        "music" => sound::expand_file(subject, mml::Kind::Music, &mut options, read_file)?,
        "effect" => sound::expand_file(subject, mml::Kind::Effect, &mut options, read_file)?,
        "mml_music" => sound::expand_text(subject, mml::Kind::Music, &mut options, read_file)?,
        "mml" => sound::expand_text(subject, mml::Kind::Effect, &mut options, read_file)?,
        _ => return Err(Error::UnknownMacro(name.to_owned())),
    };
    options.finish(name)?;
    expansion.placement = placement;
    Ok(expansion)
}

fn expand_data(path: &str, bytes: &[u8]) -> Result<Expansion, Error> {
    check_size(path, bytes.len())?;
    Ok(Expansion::new(expansion::BYTES.into(), bytes.to_vec()))
}

fn check_size(path: &str, bytes: usize) -> Result<(), Error> {
    if bytes > MAX_ASSET_BYTES {
        let problem = format!("it needs {bytes} bytes; the asset bank holds {MAX_ASSET_BYTES}");
        return Err(Error::in_file(path, problem));
    }
    Ok(())
}

fn read_limited(path: &str, read_file: ReadFile) -> Result<Vec<u8>, Error> {
    let bytes = read_file(path).map_err(|error| Error::in_file(path, error))?;
    if bytes.len() > MAX_FILE_BYTES {
        let problem = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Error::in_file(path, problem));
    }
    Ok(bytes)
}
