//! Rebuilds roms/: `cargo run -p x4k-compiler --example roms [firmware | GAME]...`

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use x4k_cart::Effort;
use x4k_compiler::{Options, Project, build, build_firmware};

const EVERYTHING: [&str; 6] = ["firmware", "fifteen", "stretori", "kotoba", "rensa", "tsh"];

fn rebuild(name: &str) -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let options = Options {
        verify: true,
        ..Options::default()
    };
    if name == "firmware" {
        let firmware = build_firmware(&Project::open(&root.join("machine/firmware"))?, options)?;
        println!(
            "firmware: {} bytes of code, {} of data",
            firmware.code.len(),
            firmware.data.len()
        );
        fs::write(root.join("roms/firmware.x4f"), firmware.to_bytes())?;
    } else {
        let project = Project::open(&root.join("games").join(name))?;
        let cartridge = build(&project, options)?.cartridge(Effort::Strongest)?;
        let program = &cartridge.program;
        println!(
            "{name}: {} bytes stored, {} unpacked",
            program.stored_size(),
            program.raw().len()
        );
        fs::write(root.join(format!("roms/{name}.x4k")), cartridge.to_bytes())?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    if names.is_empty() {
        names.extend(EVERYTHING.map(String::from));
    }
    let mut status = ExitCode::SUCCESS;
    for name in names {
        if let Err(error) = rebuild(&name) {
            eprintln!("{name}: {error}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
