//! Reading with a limit, and writing so that nothing is lost.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;
use x4k_cart::envelope::MAX_FILE_BYTES;
use x4k_console::{Console, InputTrack, Replay, Snapshot, parse_script};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut contents = Vec::new();
    File::open(path)
        .and_then(|file| {
            file.take(MAX_FILE_BYTES as u64 + 1)
                .read_to_end(&mut contents)
        })
        .with_context(|| format!("cannot read {}", path.display()))?;
    if contents.len() > MAX_FILE_BYTES {
        bail!(
            "{} is over the limit of {} MiB",
            path.display(),
            MAX_FILE_BYTES >> 20
        );
    }
    Ok(contents)
}

/// Reads a file and parses it, naming it in any error.
pub fn load<T, E>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, E>) -> Result<T>
where
    Result<T, E>: Context<T, E>,
{
    parse(&read(path)?).with_context(|| path.display().to_string())
}

pub fn load_state(path: &Path) -> Result<Console> {
    load(path, |file| {
        Console::from_snapshot(&Snapshot::from_bytes(file)?)
    })
}

/// The console where the replay begins, and its input.
pub fn load_replay(path: &Path) -> Result<(Console, InputTrack)> {
    load(path, |file| {
        let replay = Replay::from_bytes(file)?;
        anyhow::Ok((Console::from_snapshot(&replay.start)?, replay.track))
    })
}

/// The script of an `--input` option, if that was given.
pub fn load_script(path: Option<&Path>) -> Result<Option<InputTrack>> {
    path.map(|path| load(path, parse_script)).transpose()
}

/// Afterwards the file holds either all of its old contents or all of the new.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    Replacement::begin(path)?.write(contents)
}

/// As [`replace`], in a folder of ours that may not exist yet.
pub fn store(path: &Path, contents: &[u8]) -> Result<()> {
    fs::create_dir_all(folder_of(path)).with_context(|| cannot_write(path))?;
    replace(path, contents)
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// A file that takes its place only once it is whole. Beginning one early finds a bad path before
/// a long job has been spent on it.
pub struct Replacement {
    path: PathBuf,
    draft: NamedTempFile,
    /// A device or a pipe, which is written to instead of being replaced.
    is_special: bool,
}

impl Replacement {
    pub fn begin(path: &Path) -> Result<Self> {
        Self::try_begin(path).with_context(|| cannot_write(path))
    }

    fn try_begin(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        if existing
            .as_ref()
            .is_some_and(|existing| !existing.is_file())
        {
            return Ok(Self {
                path: path.to_owned(),
                draft: NamedTempFile::new()?,
                is_special: true,
            });
        }
        // A link stays a link: it is the file behind it that is replaced.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let draft = (tempfile::Builder::new().prefix(".x4k-").suffix(".tmp"))
            .make_in(folder_of(&path), |draft| File::create_new(draft))?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self {
            path,
            draft,
            is_special: false,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn file(&mut self) -> Result<File> {
        self.draft
            .as_file()
            .try_clone()
            .with_context(|| cannot_write(&self.path))
    }

    /// Fills the file, and puts it in place.
    pub fn write(self, contents: &[u8]) -> Result<()> {
        self.write_with(|writer| Ok(writer.write_all(contents)?))
    }

    /// Fills the file through a buffer, and puts it in place.
    pub fn write_with(
        mut self,
        write: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<()> {
        let mut writer = BufWriter::new(self.file()?);
        write(&mut writer)
            .and_then(|()| Ok(writer.flush()?))
            .with_context(|| cannot_write(&self.path))?;
        self.finish()
    }

    pub fn finish(self) -> Result<()> {
        let Self {
            path,
            draft,
            is_special,
        } = self;
        let put_in_place = || {
            if is_special {
                io::copy(&mut draft.reopen()?, &mut File::create(&path)?)?;
            } else {
                draft.as_file().sync_all()?;
                draft.persist(&path)?;
            }
            io::Result::Ok(())
        };
        put_in_place().with_context(|| cannot_write(&path))
    }
}
