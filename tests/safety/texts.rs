//! Damaged text files. Rust source has its own tests, in the front end.

use x4k_tests::{maps, readers, samples};

use crate::damage::{survives, text_edit};
use crate::fixture;

#[test]
fn input_scripts() {
    survives(300, &samples::script(), text_edit(), readers::script);
}

#[test]
fn manifests() {
    survives(
        500,
        &fixture("homebrew/Cargo.toml"),
        text_edit(),
        readers::manifest,
    );
}

#[test]
fn settings() {
    survives(
        500,
        &fixture("settings.toml"),
        text_edit(),
        readers::settings,
    );
}

#[test]
fn music() {
    survives(
        1500,
        &fixture("homebrew/assets/theme.mml"),
        text_edit(),
        readers::mml,
    );
    survives(1500, samples::MML.as_bytes(), text_edit(), readers::mml);
    survives(300, samples::MXDRV.as_bytes(), text_edit(), readers::mxdrv);
}

#[test]
fn tiled_files() {
    for name in maps::TILED_MAPS {
        survives(30, &maps::sample(name), text_edit(), maps::tiled_map);
    }
    let (tileset, template) = (maps::sample("art/spaced.tsx"), maps::sample("chest.tx"));
    survives(30, &tileset, text_edit(), maps::tiled_tileset);
    survives(30, &template, text_edit(), maps::tiled_template);
}

#[test]
fn ldtk_files() {
    let (project, level) = (maps::sample("world.ldtk"), maps::sample("world/Cave.ldtkl"));
    survives(100, &project, text_edit(), maps::ldtk_project);
    survives(100, &level, text_edit(), maps::ldtk_level);
}

#[test]
fn demos() {
    survives(
        500,
        &fixture("homebrew/assets/demo.txt"),
        text_edit(),
        readers::demo,
    );
}

#[test]
fn markup() {
    survives(
        2000,
        samples::MARKUP.as_bytes(),
        text_edit(),
        readers::markup,
    );
}

#[test]
fn picture_options() {
    for options in samples::PICTURE_OPTIONS {
        survives(
            200,
            options.as_bytes(),
            text_edit(),
            readers::picture_options,
        );
    }
}

#[test]
fn exported_sheets() {
    let json = samples::EXPORTED_SHEET.as_bytes();
    survives(300, json, text_edit(), readers::exported_sheet);
}
