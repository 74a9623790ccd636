//! The games that are at hand: the bundled ones, then the player's own cartridges.

use std::path::PathBuf;

use anyhow::Result;
use x4k_cart::{Cartridge, Effort};
use x4k_player::Library;

use crate::target::{BUNDLED, Target};
use crate::{home, terminal};

const MAX_OWN_CARTRIDGES: usize = 256;

pub struct Entry {
    /// What `x4k run` takes.
    pub name: String,
    pub cartridge: Cartridge,
}

/// The launcher's view of them.
pub struct Shelf;

impl Library for Shelf {
    fn games(&mut self) -> Vec<Cartridge> {
        entries().into_iter().map(|entry| entry.cartridge).collect()
    }
}

pub fn own_folder() -> Result<PathBuf> {
    home::path("cartridges")
}

/// The player's own are the `.x4k` files in [`own_folder`] and in the working folder. One that
/// cannot be read is left out with a warning.
pub fn entries() -> Vec<Entry> {
    let mut folders = Vec::from_iter(own_folder().into_iter().chain([PathBuf::from(".")]));
    folders.dedup_by_key(|folder| folder.canonicalize().ok());
    let mut own: Vec<PathBuf> = (folders
        .iter()
        .filter_map(|folder| folder.read_dir().ok())
        .flatten()
        .flatten())
    .map(|entry| entry.path())
    .filter(|path| {
        path.is_file()
            && path
                .extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("x4k"))
    })
    .collect();
    own.sort();
    if own.len() > MAX_OWN_CARTRIDGES {
        terminal::warn(format!(
            "only the first {MAX_OWN_CARTRIDGES} of your cartridges are listed"
        ));
        own.truncate(MAX_OWN_CARTRIDGES);
    }
    let bundled = BUNDLED
        .iter()
        .map(|(name, file)| ((*name).to_owned(), Target::Bundled(file)));
    let own = own
        .into_iter()
        .map(|path| (path.display().to_string(), Target::Binary(path)));
    (bundled.chain(own))
        .filter_map(|(name, target)| {
            let cartridge = target
                .load(Effort::Quick)
                .map_err(terminal::warn)
                .ok()?
                .cartridge;
            Some(Entry { name, cartridge })
        })
        .collect()
}
