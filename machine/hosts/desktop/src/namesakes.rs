//! Keeps apart the saves of games that have the same id by accident.
//!
//! An id that nobody chose is the name of a file or a package, and many are `main` or `game`. For
//! each such id a list beside the saves notes which game, by its place on disk, has which save.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use x4k_cart::Cartridge;
use x4k_player::{Storage, file_stem, stored_names};

#[derive(Serialize, Deserialize)]
struct Namesake {
    path: String,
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

impl List {
    /// A game is known by its path. At a new path it is a copy if it is built and has a known
    /// program, and else one that has moved if any has left its place.
    fn find(&self, origin: &Origin, program: u32) -> Option<usize> {
        let games = || self.games.iter();
        let at = |path: &Path| games().position(|game| game.path == path.to_string_lossy());
        let is_same = |game: &Namesake| game.program == program;
        let has_left = |game: &Namesake| !Path::new(&game.path).exists();
        let moved = || {
            (games().position(|game| has_left(game) && is_same(game)))
                .or(games().position(has_left))
        };
        match origin {
            Origin::Source(path) => at(path).or_else(moved),
            Origin::Built(path) => at(path).or(games().position(is_same)).or_else(moved),
            Origin::Unknown => games().position(is_same),
        }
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
    let (stem, program) = (
        file_stem(&cartridge.label.id),
        crc32fast::hash(cartridge.program.raw()),
    );
    let list_name = format!("namesakes/{stem}.json");
    let old_file = storage.read(&list_name)?;
    let mut list: List = old_file
        .as_deref()
        .map(serde_json::from_slice)
        .transpose()?
        .unwrap_or_default();
    let found = list
        .find(origin, program)
        .map(|index| list.games[index].number);
    let (Origin::Source(path) | Origin::Built(path)) = origin else {
        return Ok(numbered(&stem, found.unwrap_or(1)));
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
        program,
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
            fs::write(&path, "").unwrap();
            let origin = if name.ends_with(".rs") {
                Origin::Source(path)
            } else {
                Origin::Built(path)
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
        assert_eq!([disk.run("moved.rs", 6), disk.run("one.rs", 7)], ["", ".4"]);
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
