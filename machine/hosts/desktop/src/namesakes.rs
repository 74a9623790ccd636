//! Keeps apart the saves of games that have the same id by accident.
//!
//! An id that nobody chose is the name of a file or a package, and many are `main` or `game`. For
//! each such id a list beside the saves notes which game, by its place on disk, has which save.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use x4k_cart::Cartridge;
use x4k_player::{Storage, file_stem, stored_names};

/// The save of any state that could be of several games, so that it harms none of them.
const UNPLACED: u32 = 0;

#[derive(Serialize, Deserialize)]
struct Namesake {
    path: String,
    title: String,
    /// Its checksum, as last played.
    program: u32,
    /// Of its save. The first goes by the id alone.
    number: u32,
}

#[derive(Default, Serialize, Deserialize)]
struct List {
    games: Vec<Namesake>,
}

/// Where a game comes from.
pub enum Origin {
    Source(PathBuf),
    /// A file that is built already, and may be a copy of another game or the product of one.
    Built(PathBuf),
    /// A save state.
    Unknown,
}

/// The title is what an id falls back on, and the two were once made alike.
pub fn has_title_as_id(cartridge: &Cartridge) -> bool {
    (cartridge.label.id).eq_ignore_ascii_case(&cartridge.label.title)
}

fn checksum(cartridge: &Cartridge) -> u32 {
    crc32fast::hash(cartridge.program.raw())
}

/// The last two names of a path, leaving out `src`. They stay when a project is moved.
fn tail(path: &Path) -> Vec<&OsStr> {
    (path.iter().rev().filter(|name| *name != "src").take(2)).collect()
}

impl List {
    /// The number of the game's save. docs/playing.md has the rules.
    fn find(&self, cartridge: &Cartridge, origin: &Origin) -> Option<u32> {
        let first = |is_it: &dyn Fn(&Namesake) -> bool| self.games.iter().find(|game| is_it(game));
        let is_same = |game: &Namesake| game.program == checksum(cartridge);
        let has_title =
            |game: &Namesake| game.title == cartridge.label.title && !has_title_as_id(cartridge);
        let copied = || first(&is_same).or(first(&has_title));
        let at = |path: &Path| first(&|game| game.path == path.to_string_lossy());
        let moved_to = |path: &Path| {
            first(&|game| {
                let old = Path::new(&game.path);
                !old.exists() && (is_same(game) || has_title(game) || tail(old) == tail(path))
            })
        };
        let found = match origin {
            Origin::Source(path) => at(path).or_else(|| moved_to(path)),
            Origin::Built(path) => at(path).or_else(copied).or_else(|| moved_to(path)),
            Origin::Unknown => copied().or(first(&|only| {
                self.games.iter().all(|it| it.number == only.number)
            })),
        };
        found.map(|game| game.number)
    }
}

fn numbered(stem: &str, number: u32) -> String {
    match number {
        1 => stem.to_owned(),
        _ => format!("{stem}.{number}"),
    }
}

/// What names the game's save and states.
pub fn stem_for(
    cartridge: &Cartridge,
    origin: &Origin,
    storage: &mut dyn Storage,
) -> Result<String> {
    let stem = file_stem(&cartridge.label.id);
    let list_name = format!("namesakes/{stem}.json");
    let old_file = storage.read(&list_name)?;
    // A cartridge does not say whether its id was chosen, unless its source has been played here.
    let may_clash = match origin {
        Origin::Source(_) => true,
        Origin::Built(_) => old_file.is_some() || has_title_as_id(cartridge),
        Origin::Unknown => old_file.is_some(),
    };
    if !may_clash {
        return Ok(stem);
    }
    let mut list: List = old_file
        .as_deref()
        .map(serde_json::from_slice)
        .transpose()?
        .unwrap_or_default();
    let found = list.find(cartridge, origin);
    let (Origin::Source(path) | Origin::Built(path)) = origin else {
        return Ok(numbered(&stem, found.unwrap_or(UNPLACED)));
    };
    let number = match found {
        Some(number) => number,
        None => begin_another(&list, &stem, storage)?,
    };
    let path = path.to_string_lossy().into_owned();
    (list.games).retain(|game| {
        game.path != path && (game.number != number || Path::new(&game.path).exists())
    });
    list.games.push(Namesake {
        path,
        title: cartridge.label.title.clone(),
        program: checksum(cartridge),
        number,
    });
    let file = serde_json::to_vec_pretty(&list)?;
    if old_file.as_ref() != Some(&file) {
        storage.write(&list_name, &file)?;
    }
    Ok(numbered(&stem, number))
}

/// A save that is older than the list may be any namesake's, so each starts from a copy of it.
fn begin_another(list: &List, stem: &str, storage: &mut dyn Storage) -> Result<u32> {
    let numbers = || list.games.iter().map(|game| game.number);
    let is_unclaimed = numbers().all(|number| number != 1);
    let has_old_files = is_unclaimed && stored_names(stem).any(|name| storage.age(&name).is_some());
    let number = numbers()
        .max()
        .unwrap_or(has_old_files.into())
        .saturating_add(1);
    if has_old_files {
        for (old, new) in stored_names(stem).zip(stored_names(&numbered(stem, number))) {
            if let (Some(contents), None) = (storage.read(&old)?, storage.age(&new)) {
                storage.write(&new, &contents)?;
            }
        }
    }
    Ok(number)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use x4k_cart::{Effort, Program};
    use x4k_player::MemoryStorage;

    use super::*;

    #[derive(Default)]
    struct Disk(Option<tempfile::TempDir>, MemoryStorage);

    impl Disk {
        fn path(&mut self, name: &str) -> PathBuf {
            self.0
                .get_or_insert_with(|| tempfile::tempdir().unwrap())
                .path()
                .join(name)
        }

        /// What follows the id in the stem.
        fn run(&mut self, name: &str, program: u8) -> String {
            let path = self.path(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, "").unwrap();
            let origin = match name.rsplit('.').next() {
                Some("rs") => Origin::Source(path),
                Some("x4k") => Origin::Built(path),
                _ => Origin::Unknown,
            };
            let cartridge =
                Cartridge::new("main", Program::pack(vec![program], Effort::Quick).unwrap());
            stem_for(&cartridge, &origin, &mut self.1)
                .unwrap()
                .replace(&file_stem("main"), "")
        }
    }

    #[test]
    fn a_game_keeps_its_save_when_it_is_edited_built_copied_or_moved() {
        let mut disk = Disk::default();
        assert_eq!([disk.run("one.rs", 1), disk.run("two.rs", 1)], ["", ".2"]);
        assert_eq!([disk.run("two.rs", 2), disk.run("one.rs", 3)], [".2", ""]);
        assert_eq!(
            [
                disk.run("two.x4k", 2),
                disk.run("copy.x4k", 2),
                disk.run("two.x4k", 4)
            ],
            [".2"; 3]
        );
        assert_eq!(disk.run("stranger.x4k", 5), ".3");
        fs::remove_file(disk.path("one.rs")).unwrap();
        assert_eq!(disk.run("newcomer.rs", 6), ".4");
        assert_eq!([disk.run("moved.rs", 3), disk.run("one.rs", 7)], ["", ".5"]);
        assert_eq!(disk.run("a/game/main.rs", 8), ".6");
        fs::remove_dir_all(disk.path("a")).unwrap();
        assert_eq!(disk.run("b/game/main.rs", 9), ".6");
        assert_eq!([disk.run("state", 9), disk.run("state", 8)], [".6", ".0"]);
    }

    #[test]
    fn each_namesake_finds_an_older_save_and_none_changes_it() {
        let (mut disk, save) = (Disk::default(), |ending| {
            format!("saves/{}{ending}.sav", file_stem("main"))
        });
        disk.1.write(&save(""), b"old").unwrap();
        assert_eq!(disk.run("one.rs", 1), ".2");
        disk.1.write(&save(".2"), b"new").unwrap();
        assert_eq!([disk.run("two.rs", 2), disk.run("one.rs", 1)], [".3", ".2"]);
        let saves = ["", ".2", ".3"].map(|ending| disk.1.read(&save(ending)).unwrap().unwrap());
        assert_eq!(saves, [b"old", b"new", b"old"]);
    }
}
