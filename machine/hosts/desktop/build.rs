//! Lists the cartridges in roms/, for the command to carry.

#![forbid(unsafe_code)]

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../../../roms");
    let roms = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../../roms");
    let mut files = fs::read_dir(roms)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "x4k"));
    files.sort();
    let mut list = String::from("&[\n");
    for file in files {
        let name = file.file_stem().unwrap_or_default();
        writeln!(list, "({name:?}, include_bytes!({file:?})),")?;
    }
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join("bundled.rs"),
        list + "]",
    )?;
    Ok(())
}
