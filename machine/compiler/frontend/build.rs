//! Embeds the sources of `core`.

#![forbid(unsafe_code)]

use std::path::Path;
use std::{env, fs, io};

const CORE: &str = "../../guest/core";

fn list(folder: &Path, prefix: &str, entries: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}/{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            list(&entry.path(), &name, entries)?;
        } else if name.ends_with(".rs") {
            let path = std::path::absolute(entry.path())?;
            entries.push(format!("({name:?}, include_str!({path:?})),\n"));
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={CORE}");
    let mut entries = Vec::new();
    list(Path::new(CORE), "core", &mut entries)?;
    entries.sort();
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    let table = format!("&[\n{}]", entries.concat());
    fs::write(Path::new(&out).join("core_files.rs"), table)
}
