//! Records what the games play by themselves after their titles.

use std::fs;

use anyhow::Result;
use tsh::rules::{Tally, World};
use tsh::stages::STAGES;
use x4k_console::Pad;
use x4k_tests::bots;

use crate::workspace;

pub fn record() -> Result<()> {
    write("tsh", &tsh())
}

fn write(game: &str, frames: &[Pad]) -> Result<()> {
    let mut text = "# Written by `cargo xtask demos`.\n".to_owned();
    for run in frames.chunk_by(|one, next| one == next) {
        let held = (run[0].iter_names()).map(|(name, _)| format!(" {}", name.to_lowercase()));
        text += &format!("{}{}\n", run.len(), String::from_iter(held));
    }
    println!("{game}: {} frames", frames.len());
    let path = workspace(format!("games/{game}/assets/demo.txt"));
    Ok(fs::write(path, text)?)
}

/// The start of the first stage.
fn tsh() -> Vec<Pad> {
    let mut world = World::new(&STAGES[0], Tally::NEW_GAME);
    world.step(bots::tsh::HANDS_OFF);
    let mut frames = Vec::new();
    while world.time < 1800 {
        let controls = bots::tsh::fly(&world, &STAGES[0]);
        world.step(controls);
        frames.push(bots::tsh::pad(controls));
    }
    frames
}
