//! Rebuilds the firmware and the cartridges in roms/.

use std::fs;

use anyhow::{Context, Result};
use x4k_cart::Effort;
use x4k_cart::envelope::{self, Kind};
use x4k_compiler::{Options, Project, build, build_firmware};

use crate::workspace;

pub const GAMES: [&str; 5] = ["tsh", "rensa", "kotoba", "fifteen", "stretori"];

pub fn rebuild(names: &[String]) -> Result<()> {
    let everything = Vec::from_iter(["firmware"].into_iter().chain(GAMES).map(String::from));
    let names = if names.is_empty() { &everything } else { names };
    (names.iter()).try_for_each(|name| rebuild_one(name).with_context(|| name.clone()))
}

fn rebuild_one(name: &str) -> Result<()> {
    let options = Options {
        verify: true,
        ..Options::default()
    };
    if name == "firmware" {
        let project = Project::open(&workspace("machine/guest/firmware"))?;
        let firmware = build_firmware(&project, options)?;
        println!(
            "firmware: {} bytes of code, {} of data",
            firmware.code.len(),
            firmware.data.len()
        );
        // Every web page holds it, and compresses it far better than the envelope does.
        let file = envelope::seal_uncompressed(Kind::Firmware, &firmware);
        fs::write(workspace("roms/firmware.x4f"), file)?;
    } else {
        let project = Project::open(&workspace("games").join(name))?;
        let cartridge = build(&project, options)?.cartridge(Effort::Strongest)?;
        let program = &cartridge.program;
        println!(
            "{name}: {} bytes stored, {} unpacked",
            program.stored_size(),
            program.raw().len()
        );
        fs::write(workspace(format!("roms/{name}.x4k")), cartridge.to_bytes())?;
    }
    Ok(())
}
