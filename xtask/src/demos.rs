//! Records what the games play by themselves after their titles.

use std::fs;

use anyhow::{Result, ensure};
use tsh::rules::{Tally, World};
use tsh::stages::STAGES;
use x4k_console::Pad;
use x4k_tests::{bots, compile_project, project};

use crate::workspace;

pub fn record() -> Result<()> {
    write("rensa", &rensa()?)?;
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

/// A game up to a chain of five, with the pairs that the demo's seed deals.
fn rensa() -> Result<Vec<Pad>> {
    let source = fs::read_to_string(workspace("games/rensa/src/lib.rs"))?;
    let seeded = source.replace("random::stir()", "random::seed(DEMO_SEED)");
    let cartridge = compile_project(&project("games/rensa").with_file("src/lib.rs", seeded));
    let mut player = bots::rensa::Player::start(cartridge, 0);
    ensure!(
        (0..40).any(|_| player.take_turn(5) >= 5),
        "rensa's bot made no chain of five; try another DEMO_SEED"
    );
    player.tap(Pad::empty(), 10);
    Ok(player.history)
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
