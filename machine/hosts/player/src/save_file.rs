//! A game's save RAM in storage.

use std::iter::once;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use x4k_cart::envelope::{self, FormatError, Kind};

use crate::storage::{Storage, save_name};

/// A game that writes every frame must not wear the disk.
const WRITE_INTERVAL: Duration = Duration::from_millis(500);
/// Two consoles that both save all the time must not fill the folder, so a copy of the other's save
/// that is younger than this is renewed instead of being joined by another.
const RENEWAL_TIME: Duration = Duration::from_secs(10);

/// Trailing zeros are left out, here and in the file.
fn trimmed(ram: &[u8]) -> &[u8] {
    // It is asked every frame, and whole blocks are compared much faster than bytes.
    const BLANK: [u8; 256] = [0; 256];
    let mut used = ram;
    while let Some(rest) = used.strip_suffix(&BLANK) {
        used = rest;
    }
    &used[..used
        .iter()
        .rposition(|byte| *byte != 0)
        .map_or(0, |last| last + 1)]
}

fn read(storage: &dyn Storage, name: &str) -> Result<Vec<u8>> {
    let saved = storage.load(name, |file| envelope::open(Kind::Save, file))?;
    Ok(saved.unwrap_or_default())
}

fn copy(storage: &mut dyn Storage, from: &str, to: &str) -> Result<()> {
    storage.write(to, &storage.read(from)?.unwrap_or_default())
}

pub struct SaveFile {
    stem: String,
    /// Save RAM as it was when last written, loaded or restored.
    baseline: Vec<u8>,
    /// What this console last read from the file or wrote to it.
    stored: Vec<u8>,
    /// The console has gone back to other records than `stored`, which has no backup yet.
    has_gone_back: bool,
    /// Where and when another console's save was last kept.
    rival_backup: Option<(String, Duration)>,
    next_write: Duration,
    has_warned: bool,
}

impl SaveFile {
    /// A damaged file is set aside, with a warning. An error means that nothing can be saved.
    pub fn open(storage: &mut dyn Storage, stem: &str) -> Result<(Self, Option<anyhow::Error>)> {
        let mut file = Self {
            stem: stem.to_owned(),
            baseline: Vec::new(),
            stored: Vec::new(),
            has_gone_back: false,
            rival_backup: None,
            next_write: Duration::ZERO,
            has_warned: false,
        };
        let warning = match read(storage, &file.name()) {
            Ok(saved) => {
                (file.baseline, file.stored) = (saved.clone(), saved);
                None
            }
            Err(error)
                if matches!(error.downcast_ref(), None | Some(FormatError::Newer { .. })) =>
            {
                return Err(error);
            }
            Err(error) => {
                let aside = file.set_aside_damaged(storage)?;
                Some(anyhow!(
                    "{error:#}; it is kept as {}",
                    storage.describe(&aside)
                ))
            }
        };
        Ok((file, warning))
    }

    /// Puts a save file from elsewhere in the place of a game's, which becomes a backup.
    pub fn replace(storage: &mut dyn Storage, stem: &str, file: &[u8]) -> Result<()> {
        let ram: Vec<u8> = envelope::open(Kind::Save, file)?;
        let (mut own, _) = Self::open(storage, stem)?;
        own.accept_without_writing(&ram);
        own.write(storage, trimmed(&ram), Duration::ZERO)
    }

    fn name(&self) -> String {
        save_name(&self.stem, "sav")
    }

    /// The first name with one of these endings that no file has.
    fn free_name(
        &self,
        storage: &dyn Storage,
        endings: impl Iterator<Item = String>,
    ) -> Result<String> {
        endings
            .map(|ending| save_name(&self.stem, &ending))
            .find(|name| !storage.has(name))
            .context("there is no free name")
    }

    /// Only the game knows which of two saves is the better, so an older backup is not replaced.
    fn backup_name(&self, storage: &dyn Storage) -> Result<String> {
        let later = (2..).map(|number| format!("previous{number}"));
        self.free_name(storage, once("previous".to_owned()).chain(later))
    }

    fn set_aside_damaged(&self, storage: &mut dyn Storage) -> Result<String> {
        let aside = self.free_name(storage, (1..).map(|number| format!("damaged{number}")))?;
        copy(storage, &self.name(), &aside)?;
        storage.remove(&self.name())?;
        Ok(aside)
    }

    pub fn contents(&self) -> &[u8] {
        &self.baseline
    }

    /// Going back in time brings older save RAM, which must not replace newer records by itself.
    pub fn accept_without_writing(&mut self, ram: &[u8]) {
        self.baseline = trimmed(ram).to_vec();
        self.has_gone_back = self.baseline != self.stored;
    }

    /// Whether the last write was long enough ago for a running game to make another.
    pub fn is_rested(&self, now: Duration) -> bool {
        now >= self.next_write
    }

    /// Writes if the game has changed anything. Only the first of a run of failures is reported,
    /// and each later call tries again.
    pub fn flush(&mut self, storage: &mut dyn Storage, ram: &[u8], now: Duration) -> Result<()> {
        let ram = trimmed(ram);
        if ram == self.baseline {
            return Ok(());
        }
        self.next_write = now + WRITE_INTERVAL;
        let result = self.write(storage, ram, now);
        let had_warned = std::mem::replace(&mut self.has_warned, result.is_err());
        result
            .context("the game goes on, but is not being saved")
            .or_else(|error| if had_warned { Ok(()) } else { Err(error) })
    }

    fn write(&mut self, storage: &mut dyn Storage, ram: &[u8], now: Duration) -> Result<()> {
        self.keep_own_records(storage, ram)?;
        self.keep_rival_records(storage, ram, now)?;
        storage.write(&self.name(), &envelope::seal(Kind::Save, &ram))?;
        (self.baseline, self.stored) = (ram.to_vec(), ram.to_vec());
        Ok(())
    }

    /// They are taken from memory, as another console may have replaced them in the file.
    fn keep_own_records(&mut self, storage: &mut dyn Storage, ram: &[u8]) -> Result<()> {
        if self.has_gone_back && !self.stored.is_empty() && self.stored != ram {
            let file = envelope::seal(Kind::Save, &self.stored);
            storage.write(&self.backup_name(storage)?, &file)?;
        }
        self.has_gone_back = false;
        Ok(())
    }

    fn keep_rival_records(
        &mut self,
        storage: &mut dyn Storage,
        ram: &[u8],
        now: Duration,
    ) -> Result<()> {
        let name = self.name();
        if !storage.has(&name)
            || read(storage, &name).is_ok_and(|it| it == self.stored || it == ram)
        {
            return Ok(());
        }
        let backup = match &self.rival_backup {
            Some((backup, made)) if now < *made + RENEWAL_TIME => backup.clone(),
            _ => self.backup_name(storage)?,
        };
        copy(storage, &name, &backup)?;
        self.rival_backup = Some((backup, now));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;
    use crate::storage::MemoryStorage;

    const STEM: &str = "game";
    const NAME: &str = "saves/game.sav";

    /// A console's save file, with the storage that it shares with others.
    struct Saver(SaveFile, MemoryStorage);

    impl Saver {
        fn open(storage: &MemoryStorage) -> Self {
            let mut storage = storage.clone();
            Self(SaveFile::open(&mut storage, STEM).unwrap().0, storage)
        }

        fn save(&mut self, ram: &[u8]) {
            self.0.flush(&mut self.1, ram, Duration::ZERO).unwrap();
        }

        fn go_back_and_save(&mut self, restored: u8, saved: u8) {
            self.0.accept_without_writing(&[restored]);
            self.save(&[saved]);
        }
    }

    /// The save and then its backups, oldest first.
    fn records(storage: &MemoryStorage) -> Vec<u8> {
        let mut names = storage.names();
        names.sort_by_key(|name| name != NAME);
        (names.iter().flat_map(|name| read(storage, name).unwrap())).collect()
    }

    #[test]
    fn a_second_console_keeps_what_the_first_saved() {
        let storage = MemoryStorage::default();
        let (mut first, mut second) = (Saver::open(&storage), Saver::open(&storage));
        first.save(&[1, 2, 0]);
        second.save(&[0; 3]);
        assert_eq!(Saver::open(&storage).0.contents(), [1, 2]);
        second.save(&[3]);
        assert_eq!(read(&storage, NAME).unwrap(), [3]);
        assert_eq!(
            read(&storage, &NAME.replace(".sav", ".previous")).unwrap(),
            [1, 2]
        );
    }

    #[test]
    fn going_back_again_and_again_loses_no_record() {
        let storage = MemoryStorage::default();
        let mut file = Saver::open(&storage);
        file.save(&[100]);
        file.go_back_and_save(50, 60);
        file.go_back_and_save(50, 55);
        file.save(&[200]);
        file.go_back_and_save(50, 51);
        Saver::open(&storage).go_back_and_save(50, 52);
        assert_eq!(records(&storage), [52, 100, 60, 200, 51]);
    }

    #[test]
    fn going_back_makes_no_backup_if_nothing_would_be_lost() {
        let storage = MemoryStorage::default();
        let mut file = Saver::open(&storage);
        for (restored, saved) in [(1, 2), (1, 2), (2, 3), (1, 1)] {
            file.go_back_and_save(restored, saved);
        }
        assert_eq!(storage.names(), [NAME]);
        assert_eq!(records(&storage), [3]);
    }

    #[test]
    fn two_busy_consoles_renew_one_backup_each_and_lose_no_record() {
        let storage = MemoryStorage::default();
        let (mut first, mut second) = (Saver::open(&storage), Saver::open(&storage));
        for count in 1..=3 {
            first.save(&[100 + count]);
            second.save(&[count]);
        }
        assert_eq!(records(&storage), [3, 103, 2]);

        first.go_back_and_save(50, 60);
        second.save(&[4]);
        assert_eq!(records(&storage), [4, 60, 3, 103]);

        Saver::open(&storage).save(&[5]);
        second.0.flush(&mut second.1, &[6], RENEWAL_TIME).unwrap();
        assert_eq!(records(&storage), [6, 60, 3, 103, 5]);
    }

    #[test]
    fn a_damaged_save_is_set_aside_and_a_newer_one_is_left_alone() {
        let mut storage = MemoryStorage::default();
        for number in 1..=2 {
            storage.write(NAME, &[number]).unwrap();
            assert!(SaveFile::open(&mut storage, STEM).unwrap().1.is_some());
            let aside = NAME.replace(".sav", &format!(".damaged{number}"));
            assert_eq!(storage.read(&aside).unwrap(), Some(vec![number]));
        }
        let mut newer = envelope::seal(Kind::Save, &0);
        newer[8] = 1;
        storage.write(NAME, &newer).unwrap();
        assert!(SaveFile::open(&mut storage, STEM).is_err());
        assert_eq!(storage.read(NAME).unwrap(), Some(newer));
    }

    struct FullDisk;

    impl Storage for FullDisk {
        fn read(&self, _: &str) -> Result<Option<Vec<u8>>> {
            Ok(None)
        }

        fn write(&mut self, _: &str, _: &[u8]) -> Result<()> {
            bail!("no room")
        }

        fn remove(&mut self, _: &str) -> Result<()> {
            Ok(())
        }

        fn age(&self, _: &str) -> Option<Duration> {
            None
        }
    }

    #[test]
    fn a_disk_that_refuses_warns_once_and_is_tried_again() {
        let storage = MemoryStorage::default();
        let mut file = Saver::open(&storage);
        let refused = [1, 2].map(|byte| {
            file.0
                .flush(&mut FullDisk, &[byte], Duration::ZERO)
                .is_err()
        });
        assert_eq!(refused, [true, false]);
        file.save(&[2]);
        assert_eq!(records(&storage), [2]);
    }
}
