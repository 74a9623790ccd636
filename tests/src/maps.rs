//! Readers of the editors' maps. Each puts its file in the place of one of tests/maps.

use std::{fs, io};

use crate::readers::Verdict;
use crate::workspace;

pub fn sample(name: &str) -> Vec<u8> {
    fs::read(workspace(&format!("tests/maps/{name}"))).unwrap()
}

/// What else the maps may ask for. A damaged name must not lead to any other file.
const OTHER_FILES: [&str; 11] = [
    "mixed.tmx",
    "chest.tx",
    "world.ldtk",
    "world/Cave.ldtkl",
    "art/spaced.tsx",
    "art/spaced.tsj",
    "art/spaced.png",
    "art/strip.png",
    "art/tall.png",
    "art/wide.png",
    "tiles.png",
];

/// Gives `map` to each macro, with `file` under `name`, and succeeds if any takes it.
fn convert(map: &str, options: &str, name: &str, file: &[u8]) -> Verdict {
    let read = &mut |path: &str| match path {
        _ if path == name => Ok(file.to_vec()),
        _ if OTHER_FILES.contains(&path) => Ok(sample(path)),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    let changing = format!("{options}, changing, cell 8");
    let row = "A { id, x = 0, name = 0, class: C = 0, points = 0, gold: u8 = 0, loot: L = 0 }";
    let calls: [(&str, &[&str]); 4] = [
        ("objects", &[map, row, options]),
        ("tiles", &[map, row, options]),
        ("map", &[map, &changing]),
        ("map", &[map, options]),
    ];
    let verdicts = calls.map(|(name, arguments)| x4k_assets::expand(name, arguments, read));
    let verdicts = verdicts.map(|verdict| verdict.map(drop).map_err(|error| error.to_string()));
    verdicts.into_iter().reduce(Result::or).unwrap()
}

/// XML or JSON.
pub fn tiled_map(file: &[u8]) -> Verdict {
    convert("a.tmx", "", "a.tmx", file)
}

pub fn tiled_tileset(file: &[u8]) -> Verdict {
    convert("mixed.tmx", "", "art/spaced.tsx", file)
}

pub fn tiled_template(file: &[u8]) -> Verdict {
    convert("mixed.tmx", "", "chest.tx", file)
}

pub fn ldtk_project(file: &[u8]) -> Verdict {
    convert("world.ldtk", "level Cave", "world.ldtk", file)
}

pub fn ldtk_level(file: &[u8]) -> Verdict {
    convert("world.ldtk", "level Cave", "world/Cave.ldtkl", file)
}

pub const TILED_MAPS: [&str; 5] = [
    "mixed.tmx",
    "mixed.tmj",
    "infinite.tmx",
    "infinite.tmj",
    "packed.tmx",
];
