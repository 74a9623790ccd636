//! Where a host keeps the player's settings, saves and states.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use x4k_settings::{Change, Settings};

pub(crate) const SLOTS: usize = 6;
const MAX_READABLE: usize = 48;

/// Files by name, such as `saves/tsh-1a2b3c4d.sav`. Names have `/` between their parts, and only
/// ASCII letters, digits and `-_.` within them.
pub trait Storage {
    /// `None` if there is no such file.
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>>;

    /// Afterwards the file holds either all of its old contents or all of the new.
    fn write(&mut self, name: &str, contents: &[u8]) -> Result<()>;

    fn remove(&mut self, name: &str) -> Result<()>;

    /// The time since the file was written, or `None` if there is no such file.
    fn age(&self, name: &str) -> Option<Duration>;

    /// What to call the file in a message.
    fn describe(&self, name: &str) -> String {
        name.to_owned()
    }

    /// A host whose files no editor can reach may do without these two's reading of other encodings.
    fn parse_settings(&self, file: &[u8]) -> Result<Settings> {
        Settings::parse(file)
    }

    fn change_settings(&self, file: &[u8], change: Change) -> Result<Vec<u8>> {
        change.made_in(file)
    }
}

impl dyn Storage + '_ {
    pub(crate) fn has(&self, name: &str) -> bool {
        self.age(name).is_some()
    }

    /// Reads a file and parses it, naming it in any error.
    pub(crate) fn load<T, E>(
        &self,
        name: &str,
        parse: impl FnOnce(&[u8]) -> Result<T, E>,
    ) -> Result<Option<T>>
    where
        Result<T, E>: Context<T, E>,
    {
        let parse = |file: Vec<u8>| parse(&file).with_context(|| self.describe(name));
        self.read(name)?.map(parse).transpose()
    }
}

/// Storage that lasts only as long as it does. Its clones share their files.
#[derive(Clone, Default)]
pub struct MemoryStorage(Rc<RefCell<BTreeMap<String, Vec<u8>>>>);

impl MemoryStorage {
    /// In alphabetical order.
    pub fn names(&self) -> Vec<String> {
        self.0.borrow().keys().cloned().collect()
    }
}

impl Storage for MemoryStorage {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.0.borrow().get(name).cloned())
    }

    fn write(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        self.0.borrow_mut().insert(name.into(), contents.into());
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        self.0.borrow_mut().remove(name);
        Ok(())
    }

    fn age(&self, name: &str) -> Option<Duration> {
        self.0.borrow().get(name).map(|_| Duration::ZERO)
    }
}

pub(crate) fn save_name(stem: &str, ending: &str) -> String {
    format!("saves/{stem}.{ending}")
}

/// Slots count from 1.
pub(crate) fn state_name(stem: &str, slot: usize) -> String {
    format!("states/{stem}-{slot}.x4s")
}

/// What a game's save and its states are called.
pub fn stored_names(stem: &str) -> impl Iterator<Item = String> {
    let states = (1..=SLOTS).map(|slot| state_name(stem, slot));
    states.chain([save_name(stem, "sav")])
}

/// A file name for a cartridge's id, which may hold any text. The checksum keeps apart the ids
/// that differ only in what is left out, or in case.
pub fn file_stem(id: &str) -> String {
    let readable = id
        .chars()
        .filter(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
        .take(MAX_READABLE);
    let readable = readable.collect::<String>().to_ascii_lowercase();
    format!(
        "{}-{:08x}",
        readable.trim_start_matches('-'),
        crc32fast::hash(id.as_bytes())
    )
    .trim_start_matches('-')
    .to_owned()
}

#[cfg(test)]
mod tests {
    use super::file_stem;

    #[test]
    fn an_id_cannot_choose_a_path() {
        assert_eq!(file_stem("123456789"), "123456789-cbf43926");
        for id in [
            "../../etc/passwd",
            "/abs",
            "C:\\x",
            "..",
            "",
            "-rf",
            "ことば",
            "a\0b",
            &"x".repeat(999),
        ] {
            let stem = file_stem(id);
            assert!(stem.len() < 64 && !stem.starts_with('-'), "{stem}");
            assert!(
                stem.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'),
                "{stem}"
            );
        }
        assert_ne!(file_stem("Game"), file_stem("game"));
    }
}
