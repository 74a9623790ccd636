//! The folder of settings and saves.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use directories::ProjectDirs;
use x4k_player::Storage;

use crate::files;

/// A file or folder in `X4K_HOME`, or else in the system's place for a program's data. It need not
/// exist yet.
pub fn path(name: &str) -> Result<PathBuf> {
    let chosen = std::env::var_os("X4K_HOME")
        .filter(|path| !path.is_empty())
        .map(PathBuf::from);
    let root = chosen
        .or_else(|| Some(ProjectDirs::from("", "", "x4k")?.data_dir().to_owned()))
        .context("there is no home folder for settings and saves; set X4K_HOME")?;
    Ok(root.join(name))
}

/// That folder, as the player's storage.
pub struct Home;

impl Storage for Home {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let existing = path(name).ok().filter(|path| path.exists());
        existing.map(|path| files::read(&path)).transpose()
    }

    fn write(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        files::store(&path(name)?, contents)
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        let path = path(name)?;
        fs::remove_file(&path).with_context(|| files::cannot_write(&path))
    }

    fn age(&self, name: &str) -> Option<Duration> {
        let written = path(name).ok()?.metadata().ok()?.modified().ok()?;
        Some(written.elapsed().unwrap_or_default())
    }

    fn describe(&self, name: &str) -> String {
        path(name).map_or(name.to_owned(), |path| path.display().to_string())
    }
}
