//! The games that are at hand: the bundled ones, then the player's own cartridges.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use x4k_cart::{Cartridge, Effort};
use x4k_player::{Folder, Library, Opened};

use crate::target::{BUNDLED, Target};
use crate::{home, terminal};

const MAX_OWN_CARTRIDGES: usize = 256;
const MAX_FOLDER_ENTRIES: usize = 10_000;

pub struct Entry {
    /// What `x4k run` takes.
    pub path: PathBuf,
    /// The path, as text.
    pub name: String,
    pub cartridge: Cartridge,
}

/// The launcher's view of them.
pub struct Shelf;

impl Library for Shelf {
    fn games(&mut self) -> Vec<(PathBuf, Cartridge)> {
        let listed = entries()
            .into_iter()
            .map(|entry| (entry.path, entry.cartridge));
        listed.collect()
    }

    fn folder(&mut self, path: &Path) -> Result<Folder> {
        let path = Path::new(".").join(expand_home(path));
        let cannot_read = || format!("cannot read {}", path.display());
        let path = path.canonicalize().with_context(cannot_read)?;
        let entries = path
            .read_dir()
            .with_context(|| format!("cannot read {}", path.display()))?;
        let mut names = Vec::from_iter(
            (entries.flatten().take(MAX_FOLDER_ENTRIES))
                .filter_map(|it| it.file_name().into_string().ok()),
        );
        names.retain(|name| !name.starts_with('.'));
        names.sort_by_key(|name| name.to_lowercase());
        let (folders, mut games): (Vec<_>, _) =
            names.into_iter().partition(|name| path.join(name).is_dir());
        games.retain(|name| is_cartridge(&path.join(name)));
        Ok(Folder {
            path,
            folders,
            games,
        })
    }

    fn open(&mut self, path: &Path) -> Result<Opened> {
        let target = match BUNDLED.iter().find(|(name, _)| path == Path::new(name)) {
            Some((_, file)) => Target::Bundled(file),
            None => Target::Binary(expand_home(path)),
        };
        let loaded = target.load(Effort::Quick)?;
        Ok(Opened {
            stem: loaded.stem(),
            cartridge: loaded.cartridge,
        })
    }
}

/// A path that is typed in the launcher comes after the folder that is shown.
fn expand_home(path: &Path) -> PathBuf {
    match (
        path.iter().position(|part| part == "~"),
        std::env::home_dir(),
    ) {
        (Some(at), Some(home)) => home.join(PathBuf::from_iter(path.iter().skip(at + 1))),
        _ => path.to_owned(),
    }
}

fn is_cartridge(path: &Path) -> bool {
    path.is_file()
        && path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("x4k"))
}

/// It is made if it is missing, so that there is somewhere to put them.
pub fn own_folder() -> Result<PathBuf> {
    home::path("cartridges").inspect(|folder| drop(fs::create_dir_all(folder)))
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
    .filter(|path| is_cartridge(path))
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
        .map(|(name, file)| (PathBuf::from(name), Target::Bundled(file)));
    let own = own
        .into_iter()
        .map(|path| (path.clone(), Target::Binary(path)));
    (bundled.chain(own))
        .filter_map(|(path, target)| {
            let cartridge = target
                .load(Effort::Quick)
                .map_err(terminal::warn)
                .ok()?
                .cartridge;
            Some(Entry {
                name: path.display().to_string(),
                path,
                cartridge,
            })
        })
        .collect()
}
