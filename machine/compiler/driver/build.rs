//! Lists the SDK's source files, for the compiler to carry.

#![forbid(unsafe_code)]

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, files)?;
        } else {
            files.push(path);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sdk = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../guest/sdk");
    println!("cargo::rerun-if-changed=../../guest/sdk/src");
    let mut files = Vec::new();
    collect(&sdk.join("src"), &mut files)?;
    files.sort();
    let mut list = String::from("&[\n");
    for file in files {
        let name = file
            .strip_prefix(&sdk)?
            .to_string_lossy()
            .replace('\\', "/");
        writeln!(list, "({name:?}, include_bytes!({file:?})),")?;
    }
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join("sdk_files.rs"),
        list + "]",
    )?;
    Ok(())
}
