//! Builds the studio, a static site, in target/site.
//!
//! What takes Rust is made here: the WebAssembly modules, and the catalogue of games and examples.
//! The site's own script then adds the pages, the manual and the SDK's reference.

mod catalogue;
mod modules;

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::Result;
use walkdir::WalkDir;

use crate::tools::{shell, target_folder};
use crate::web::npm_run;

pub const SITE: &str = "machine/hosts/studio/site";

/// Returns the site's folder.
pub fn build() -> Result<PathBuf> {
    let shell = shell()?;
    let site = shell.create_dir(target_folder(&shell).join("site"))?;
    modules::build(&shell, &site)?;
    let sources = ["games", "roms"].map(|name| shell.current_dir().join(name));
    // This program carries the compiler and the template.
    if is_stale(
        &site.join(catalogue::FILE),
        sources.iter().chain([&env::current_exe()?]),
    ) {
        catalogue::write(&shell, &site)?;
    }
    shell.set_var("X4K_SITE", &site);
    npm_run(&shell, SITE, "build")?;
    Ok(site)
}

pub fn run(port: Option<u16>) -> Result<()> {
    let site = build()?;
    println!("{}", site.display());
    let Some(port) = port else { return Ok(()) };
    let shell = shell()?;
    shell.set_var("X4K_SITE", site);
    shell.set_var("X4K_PORT", port.to_string());
    npm_run(&shell, SITE, "serve")
}

/// Whether a product is missing, or older than any of these files or anything in these folders.
fn is_stale(product: &Path, sources: impl IntoIterator<Item = impl AsRef<Path>>) -> bool {
    let time = |path: &Path| -> Option<SystemTime> { fs::metadata(path).ok()?.modified().ok() };
    let made = time(product);
    let mut files = sources.into_iter().flat_map(WalkDir::new).flatten();
    made.is_none() || files.any(|file| time(file.path()) > made)
}
