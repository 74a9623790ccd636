//! A game's save RAM on disk.

use std::fs;
use std::iter::once;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use x4k_cart::envelope::{self, FormatError, Kind};

use crate::{files, home};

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

fn read(path: &Path) -> Result<Vec<u8>> {
    if path.exists() {
        files::load(path, |file| envelope::open(Kind::Save, file))
    } else {
        Ok(Vec::new())
    }
}

/// The first name with one of these endings that no file has.
fn free_name(path: &Path, endings: impl Iterator<Item = String>) -> Result<PathBuf> {
    endings
        .map(|ending| path.with_extension(ending))
        .find(|name| !name.exists())
        .context("there is no free name")
}

/// Only the game knows which of two saves is the better, so an older backup is not replaced.
fn backup_name(path: &Path) -> Result<PathBuf> {
    let later = (2..).map(|number| format!("previous{number}"));
    free_name(path, once("previous".to_owned()).chain(later))
}

fn set_aside_damaged(path: &Path) -> Result<PathBuf> {
    let aside = free_name(path, (1..).map(|number| format!("damaged{number}")))?;
    fs::rename(path, &aside).with_context(|| files::cannot_write(&aside))?;
    Ok(aside)
}

pub struct SaveFile {
    path: PathBuf,
    /// Save RAM as it was when last written, loaded or restored.
    baseline: Vec<u8>,
    /// What this console last read from the file or wrote to it.
    stored: Vec<u8>,
    /// The console has gone back to other records than `stored`, which has no backup yet.
    has_gone_back: bool,
    /// Where and when another console's save was last kept.
    rival_backup: Option<(PathBuf, Instant)>,
    next_write: Instant,
    has_warned: bool,
}

impl SaveFile {
    /// A damaged file is set aside, with a warning. An error means that nothing can be saved.
    pub fn open(id: &str) -> Result<(Self, Option<anyhow::Error>)> {
        Self::at(home::folder("saves")?.join(home::file_stem(id) + ".sav"))
    }

    fn at(path: PathBuf) -> Result<(Self, Option<anyhow::Error>)> {
        let (baseline, warning) = match read(&path) {
            Ok(saved) => (saved, None),
            Err(error)
                if matches!(error.downcast_ref(), None | Some(FormatError::Newer { .. })) =>
            {
                return Err(error);
            }
            Err(error) => {
                let aside = set_aside_damaged(&path)?;
                (
                    Vec::new(),
                    Some(anyhow!("{error:#}; it is kept as {}", aside.display())),
                )
            }
        };
        Ok((
            Self {
                path,
                stored: baseline.clone(),
                baseline,
                has_gone_back: false,
                rival_backup: None,
                next_write: Instant::now(),
                has_warned: false,
            },
            warning,
        ))
    }

    pub fn contents(&self) -> &[u8] {
        &self.baseline
    }

    /// Going back in time brings older save RAM, which must not replace newer records by itself.
    pub fn accept_without_writing(&mut self, ram: &[u8]) {
        self.baseline = trimmed(ram).to_vec();
        self.has_gone_back = self.baseline != self.stored;
    }

    /// Writes if the game has changed anything, but not too often.
    pub fn update(&mut self, ram: &[u8]) -> Result<()> {
        if Instant::now() < self.next_write {
            Ok(())
        } else {
            self.flush(ram)
        }
    }

    /// Only the first of a run of failures is reported. Each later call tries again.
    pub fn flush(&mut self, ram: &[u8]) -> Result<()> {
        let ram = trimmed(ram);
        if ram == self.baseline {
            return Ok(());
        }
        self.next_write = Instant::now() + WRITE_INTERVAL;
        let result = self.write(ram);
        let had_warned = std::mem::replace(&mut self.has_warned, result.is_err());
        result
            .context("the game goes on, but is not being saved")
            .or_else(|error| if had_warned { Ok(()) } else { Err(error) })
    }

    fn write(&mut self, ram: &[u8]) -> Result<()> {
        self.keep_own_records(ram)?;
        self.keep_rival_records(ram)?;
        files::store(&self.path, &envelope::seal(Kind::Save, &ram))?;
        (self.baseline, self.stored) = (ram.to_vec(), ram.to_vec());
        Ok(())
    }

    /// They are taken from memory, as another console may have replaced them in the file.
    fn keep_own_records(&mut self, ram: &[u8]) -> Result<()> {
        if self.has_gone_back && !self.stored.is_empty() && self.stored != ram {
            let file = envelope::seal(Kind::Save, &self.stored);
            files::store(&backup_name(&self.path)?, &file)?;
        }
        self.has_gone_back = false;
        Ok(())
    }

    fn keep_rival_records(&mut self, ram: &[u8]) -> Result<()> {
        if !self.path.exists() || read(&self.path).is_ok_and(|it| it == self.stored || it == ram) {
            return Ok(());
        }
        let backup = match &self.rival_backup {
            Some((backup, made)) if made.elapsed() < RENEWAL_TIME => backup.clone(),
            _ => backup_name(&self.path)?,
        };
        files::replace(&backup, &files::read(&self.path)?)?;
        self.rival_backup = Some((backup, Instant::now()));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(path: &Path) -> SaveFile {
        SaveFile::at(path.to_owned()).unwrap().0
    }

    #[test]
    fn a_second_console_keeps_what_the_first_saved() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saves/game.sav");
        let (mut first, mut second) = (open(&path), open(&path));
        first.flush(&[1, 2, 0]).unwrap();
        second.flush(&[0; 3]).unwrap();
        assert_eq!(open(&path).contents(), [1, 2]);
        second.flush(&[3]).unwrap();
        assert_eq!(
            (
                read(&path).unwrap(),
                read(&path.with_extension("previous")).unwrap()
            ),
            (vec![3], vec![1, 2])
        );
    }

    /// The save and then its backups, oldest first. Each holds one byte.
    fn records(path: &Path) -> Vec<u8> {
        let mut names: Vec<_> = (fs::read_dir(path.parent().unwrap()).unwrap())
            .map(|entry| entry.unwrap().path())
            .collect();
        names.sort_by_key(|name| (name != path, name.clone()));
        names.iter().flat_map(|name| read(name).unwrap()).collect()
    }

    fn go_back_and_save(file: &mut SaveFile, restored: u8, saved: u8) {
        file.accept_without_writing(&[restored]);
        file.flush(&[saved]).unwrap();
    }

    #[test]
    fn going_back_again_and_again_loses_no_record() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.sav");
        let mut file = open(&path);
        file.flush(&[100]).unwrap();
        go_back_and_save(&mut file, 50, 60);
        go_back_and_save(&mut file, 50, 55);
        file.flush(&[200]).unwrap();
        go_back_and_save(&mut file, 50, 51);
        go_back_and_save(&mut open(&path), 50, 52);
        assert_eq!(records(&path), [52, 100, 60, 200, 51]);
    }

    #[test]
    fn going_back_makes_no_backup_if_nothing_would_be_lost() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.sav");
        let mut file = open(&path);
        go_back_and_save(&mut file, 1, 2);
        go_back_and_save(&mut file, 1, 2);
        go_back_and_save(&mut file, 2, 3);
        go_back_and_save(&mut file, 1, 1);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(records(&path), [3]);
    }

    #[test]
    fn two_busy_consoles_renew_one_backup_each_and_lose_no_record() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.sav");
        let (mut first, mut second) = (open(&path), open(&path));
        for count in 1..=3 {
            first.flush(&[100 + count]).unwrap();
            second.flush(&[count]).unwrap();
        }
        assert_eq!(records(&path), [3, 103, 2]);

        go_back_and_save(&mut first, 50, 60);
        second.flush(&[4]).unwrap();
        assert_eq!(records(&path), [4, 60, 3, 103]);

        second.rival_backup.as_mut().unwrap().1 -= RENEWAL_TIME;
        open(&path).flush(&[5]).unwrap();
        second.flush(&[6]).unwrap();
        assert_eq!(records(&path), [6, 60, 3, 103, 5]);
    }

    #[test]
    fn a_damaged_save_is_set_aside_and_a_newer_one_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.sav");
        for number in 1..=2 {
            fs::write(&path, [number]).unwrap();
            assert!(SaveFile::at(path.clone()).unwrap().1.is_some());
            assert_eq!(
                fs::read(path.with_extension(format!("damaged{number}"))).unwrap(),
                [number]
            );
        }
        let mut newer = envelope::seal(Kind::Save, &0);
        newer[8] = 1;
        fs::write(&path, &newer).unwrap();
        assert!(SaveFile::at(path.clone()).is_err());
        assert_eq!(fs::read(&path).unwrap(), newer);
    }

    #[test]
    fn a_disk_that_refuses_warns_once_and_is_tried_again() {
        let folder = tempfile::tempdir().unwrap();
        let (saves, path) = (
            folder.path().join("saves"),
            folder.path().join("saves/game.sav"),
        );
        let mut file = open(&path);
        fs::write(&saves, "in the way").unwrap();
        assert_eq!(
            [1, 2].map(|byte| file.flush(&[byte]).is_err()),
            [true, false]
        );
        fs::remove_file(&saves).unwrap();
        file.flush(&[2]).unwrap();
        assert_eq!(open(&path).contents(), [2]);
    }
}
