//! The games that a host has at hand, for the launcher.

use std::path::{Path, PathBuf};

use anyhow::Result;
use x4k_cart::Cartridge;

/// A game, ready to be played.
pub struct Opened {
    pub cartridge: Cartridge,
    /// As [`crate::Request::stem`].
    pub stem: Option<String>,
}

pub struct Folder {
    /// In full.
    pub path: PathBuf,
    pub folders: Vec<String>,
    pub games: Vec<String>,
}

pub trait Library {
    /// Those to list, each with the path that opens it.
    fn games(&mut self) -> Vec<(PathBuf, Cartridge)>;

    /// Looks for others. The empty path is the folder to start in.
    fn folder(&mut self, path: &Path) -> Result<Folder>;

    fn open(&mut self, path: &Path) -> Result<Opened>;
}
