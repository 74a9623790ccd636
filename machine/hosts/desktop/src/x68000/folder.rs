//! A folder that an X68000 program may use, and cannot get out of by `..` or by a link.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use x4k_human68k::{Change, Entry, MAX_FILE_BYTES};

use crate::files;

const MAX_ENTRIES: usize = 65_536;

/// Paths within it are as `A/B.TXT`.
#[derive(Clone)]
pub struct Folder {
    /// With no link in it.
    root: PathBuf,
}

fn outside() -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, "it leads out of the drive")
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let cannot = || format!("cannot use {} as drive A:", path.display());
        let root = path.canonicalize().with_context(cannot)?;
        ensure!(root.is_dir(), "{}: it is not a folder", cannot());
        Ok(Self { root })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The path within it of one of the host's folders, if that lies inside.
    pub fn path_of(&self, folder: &Path) -> Option<String> {
        let real = folder.canonicalize().ok()?;
        let names = real.strip_prefix(&self.root).ok()?.iter();
        let names: Option<Vec<_>> = names.map(|name| name.to_str()).collect();
        Some(names?.join("/"))
    }

    fn joined(&self, path: &str) -> io::Result<PathBuf> {
        let is_plain = (Path::new(path).components()).all(|it| matches!(it, Component::Normal(_)));
        is_plain.then(|| self.root.join(path)).ok_or_else(outside)
    }

    /// Where a path that exists leads, with every link followed.
    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        let real = path.canonicalize()?;
        real.starts_with(&self.root)
            .then_some(real)
            .ok_or_else(outside)
    }

    /// Its plain files and folders, and the links that lead to such within the drive.
    pub fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let describe = |entry: fs::DirEntry| {
            let facts = match entry.file_type().ok()?.is_symlink() {
                true => self.real(&entry.path()).ok()?.metadata().ok()?,
                false => entry.metadata().ok()?,
            };
            let modified = facts
                .modified()
                .ok()
                .and_then(|it| it.duration_since(UNIX_EPOCH).ok());
            (facts.is_file() || facts.is_dir()).then_some(Entry {
                name: entry.file_name().into_string().ok()?,
                is_folder: facts.is_dir(),
                size: if facts.is_dir() { 0 } else { facts.len() },
                modified: modified.unwrap_or_default().as_secs(),
            })
        };
        let entries = self.real(&self.joined(folder)?)?.read_dir()?;
        Ok(entries
            .flatten()
            .take(MAX_ENTRIES)
            .filter_map(describe)
            .collect())
    }

    /// The real path of a plain file.
    pub fn file(&self, path: &str) -> io::Result<PathBuf> {
        let real = self.real(&self.joined(path)?)?;
        (real.is_file().then_some(real)).ok_or_else(|| io::Error::other("it is not a plain file"))
    }

    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let mut contents = Vec::new();
        File::open(self.file(path)?)?
            .take(MAX_FILE_BYTES)
            .read_to_end(&mut contents)?;
        Ok(contents)
    }

    pub fn apply(&self, change: &Change) -> Result<()> {
        let (Change::Folder { path } | Change::File { path, .. } | Change::Removed { path }) =
            change;
        let cannot = || files::cannot_write(&self.root.join(path));
        match change {
            Change::Folder { .. } => self.make_folder(path).map(drop).with_context(cannot),
            Change::File { contents, .. } => {
                files::replace(&self.writable(path).with_context(cannot)?, contents)
            }
            Change::Removed { .. } => match self.remove(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
                outcome => outcome.with_context(cannot),
            },
        }
    }

    /// Makes it and those above it, checking each before going into it. Returns its real path.
    fn make_folder(&self, path: &str) -> io::Result<PathBuf> {
        self.joined(path)?;
        Path::new(path)
            .iter()
            .try_fold(self.root.clone(), |above, name| {
                let folder = above.join(name);
                if folder.symlink_metadata().is_err() {
                    fs::create_dir(&folder)?;
                }
                let real = self.real(&folder)?;
                (real.is_dir().then_some(real)).ok_or(io::ErrorKind::NotADirectory.into())
            })
    }

    /// A program may use a name that [`Self::list`] left out, so whatever has it is checked again.
    fn writable(&self, path: &str) -> io::Result<PathBuf> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let named = self.joined(path).and(self.make_folder(folder))?.join(name);
        if named.symlink_metadata().is_err() {
            return Ok(named);
        }
        let real = self.file(path)?;
        match real.metadata()?.permissions().readonly() {
            true => Err(io::Error::other("it is read-only")),
            false => Ok(real),
        }
    }

    /// Of a link, only the link.
    fn remove(&self, path: &str) -> io::Result<()> {
        let named = self.joined(path)?;
        self.real(named.parent().ok_or_else(outside)?)?;
        match (self.real(&named)?.is_dir(), named.is_symlink()) {
            (true, false) => fs::remove_dir(named),
            (true, true) => fs::remove_file(named),
            (false, _) => self.writable(path).and_then(|_| fs::remove_file(named)),
        }
    }
}
