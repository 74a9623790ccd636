//! A game's save RAM on disk.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use x4k_cart::envelope::{self, FormatError, Kind};

use crate::{files, home};

/// A game that writes every frame must not wear the disk.
const WRITE_INTERVAL: Duration = Duration::from_millis(500);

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

/// Renames a file to the first free name with this ending.
fn set_aside(path: &Path, ending: &str) -> Result<PathBuf> {
    let mut names = (1..).map(|number| path.with_extension(format!("{ending}{number}")));
    let aside = names
        .find(|name| !name.exists())
        .context("there is no free name")?;
    fs::rename(path, &aside).with_context(|| files::cannot_write(&aside))?;
    Ok(aside)
}

pub struct SaveFile {
    path: PathBuf,
    /// Save RAM as it was when last written, loaded or restored.
    baseline: Vec<u8>,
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
                let aside = set_aside(&path, "damaged")?;
                (
                    Vec::new(),
                    Some(anyhow!("{error:#}; it is kept as {}", aside.display())),
                )
            }
        };
        Ok((
            Self {
                path,
                baseline,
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
        // Another console has saved, or this one has gone back in time: keep what would be lost.
        if self.path.exists()
            && read(&self.path)
                .ok()
                .is_none_or(|on_disk| on_disk != self.baseline)
        {
            files::replace(
                &self.path.with_extension("previous"),
                &files::read(&self.path)?,
            )?;
        }
        files::store(&self.path, &envelope::seal(Kind::Save, &ram))?;
        self.baseline = ram.to_vec();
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
