//! Games built for a real X68000: their floppies in MAME, and their files.

mod files;
mod floppies;
mod mame;

use x4k_compiler::{Options, Project, Standalone, build_standalone};

const EXAMPLES: [&str; 14] = [
    "big_cells.rs",
    "custom_mode.rs",
    "mistakes/forgot_hrl.rs",
    "mistakes/sprites_in_256_mode.rs",
    "mouse.rs",
    "music.rs",
    "no_assets.rs",
    "platformer/main.rs",
    "racer/main.rs",
    "raster_split.rs",
    "saving.rs",
    "small_cells.rs",
    "sprite_queue.rs",
    "../../machine/guest/template",
];
const GAMES: [&str; 5] = ["fifteen", "kotoba", "rensa", "stretori", "tsh"];

fn paths_of_everything() -> impl Iterator<Item = String> {
    let games = GAMES.iter().map(|name| format!("games/{name}"));
    games.chain(EXAMPLES.iter().map(|name| format!("games/examples/{name}")))
}

fn build(project: &Project) -> Standalone {
    let options = Options {
        verify: true,
        ..Options::default()
    };
    build_standalone(project, options).unwrap_or_else(|error| panic!("{error}"))
}

/// Where the firmware's status block is, from the start of the code.
fn status_block(built: &Standalone) -> u32 {
    let debug = &built.program.image.debug;
    debug.symbol_named("x68000::STATUS").unwrap().address
}

/// Bytes that do not pack.
fn noise(length: usize) -> Vec<u8> {
    let mut state = 1u64;
    let mut next = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 56) as u8
    };
    (0..length).map(|_| next()).collect()
}
