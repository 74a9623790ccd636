//! Lists the source files of the SDK and the firmware, for the compiler to carry.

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

fn list(package: &str, folders: &[&str]) -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?)
        .join("../../guest")
        .join(package);
    let mut files = Vec::new();
    for folder in folders {
        println!("cargo::rerun-if-changed=../../guest/{package}/{folder}");
        collect(&root.join(folder), &mut files)?;
    }
    files.sort();
    let mut list = String::from("&[\n");
    for file in files {
        let name = file
            .strip_prefix(&root)?
            .to_string_lossy()
            .replace('\\', "/");
        writeln!(list, "({name:?}, include_bytes!({file:?})),")?;
    }
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join(format!("{package}_files.rs")),
        list + "]",
    )?;
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    list("sdk", &["src"])?;
    list("firmware", &["src", "fonts"])
}
