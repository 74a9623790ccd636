//! Where a build's files are: on disk, or in memory. A build reads them in no other way.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs::{self, File};
use std::io::{self, Read};
use std::panic::RefUnwindSafe;
use std::path::{Component, Path, PathBuf};

const MAX_FILE_BYTES: u64 = 16 << 20;
const OUTSIDE: &str = "it is outside the project's folder";

pub(crate) trait FileSystem: Debug + Send + Sync + RefUnwindSafe {
    /// The path of a file or folder that exists, without links, `.` or `..`.
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf>;

    fn is_file(&self, path: &Path) -> bool;

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// Where cargo keeps what it has fetched.
    fn cargo_home(&self) -> PathBuf;

    /// In order of name, without hidden ones. Only fetched packages are looked for in this way.
    fn folders_in(&self, folder: &Path) -> Vec<PathBuf>;

    /// The folders are canonical. Links are followed before the fence is checked.
    fn read_within(&self, folder: &Path, shared: &[PathBuf], path: &str) -> io::Result<Vec<u8>> {
        let real = self.canonicalize(&folder.join(path))?;
        if !real.starts_with(folder) && !shared.iter().any(|other| real.starts_with(other)) {
            return Err(io::Error::other(OUTSIDE));
        }
        if !self.is_file(&real) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let mut contents = Vec::new();
        (self.open(&real)?.take(MAX_FILE_BYTES + 1)).read_to_end(&mut contents)?;
        if contents.len() as u64 > MAX_FILE_BYTES {
            return Err(io::Error::other("it is over the limit of 16 MiB"));
        }
        Ok(contents)
    }
}

#[derive(Debug)]
pub(crate) struct Disk;

impl FileSystem for Disk {
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }

    fn cargo_home(&self) -> PathBuf {
        (std::env::var_os("CARGO_HOME").map(PathBuf::from))
            .or_else(|| Some(std::env::home_dir()?.join(".cargo")))
            .unwrap_or_default()
    }

    fn folders_in(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let visible = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        let folders = visible.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let mut paths = Vec::from_iter(folders.map(|entry| entry.path()));
        paths.sort();
        paths
    }
}

/// One folder, whose path is the empty one. There is nothing outside it.
#[derive(Debug, Default)]
pub(crate) struct Memory(pub BTreeMap<PathBuf, Vec<u8>>);

impl FileSystem for Memory {
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let mut real = PathBuf::new();
        for component in path.components() {
            match component {
                Component::Normal(name) => real.push(name),
                Component::CurDir => {}
                Component::ParentDir if real.pop() => {}
                _ => return Err(io::Error::other(OUTSIDE)),
            }
        }
        // A folder's files follow it in the order of paths.
        match self.0.range(real.clone()..).next() {
            Some((first, _)) if first.starts_with(&real) => Ok(real),
            _ => Err(io::Error::new(
                io::ErrorKind::NotFound,
                "the project has no such file",
            )),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        (self.canonicalize(path)).is_ok_and(|real| self.0.contains_key(&real))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let contents = self.0.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(contents.as_slice()))
    }

    fn cargo_home(&self) -> PathBuf {
        PathBuf::new()
    }

    fn folders_in(&self, _: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
}
