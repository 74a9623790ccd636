//! The host's side of drive A:.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Path, fold, is_name};
use crate::shift_jis;

/// A larger file cannot be opened.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// How much of the drive one run may read.
const MAX_REMEMBERED_BYTES: u64 = 1 << 30;

/// Drive A:, for reading. A path is as `A/B.TXT` from the root, which is the empty string. Its names
/// all came from [`Self::list`].
pub trait Drive: Send + Sync {
    /// It must leave out links that lead outside the drive, and what is no plain file or folder.
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>>;

    fn read(&self, file: &str) -> io::Result<Vec<u8>>;

    /// All of it, or `None` for the keyboard. It is asked once, when a program first waits for
    /// standard input, so it may block.
    fn standard_input(&self) -> Option<Vec<u8>> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    pub size: u64,
    /// Seconds since 1970.
    pub modified: u64,
}

/// Files by their paths, as `A/B.TXT`.
#[derive(Clone, Debug, Default)]
pub struct MemoryDrive(BTreeMap<String, Vec<u8>>);

impl FromIterator<(String, Vec<u8>)> for MemoryDrive {
    fn from_iter<T: IntoIterator<Item = (String, Vec<u8>)>>(files: T) -> Self {
        Self(files.into_iter().collect())
    }
}

impl Drive for MemoryDrive {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let entry = |(path, contents): (&String, &Vec<u8>)| {
            let rest = match folder {
                "" => path,
                _ => path.strip_prefix(folder)?.strip_prefix('/')?,
            };
            let folder = rest.split_once('/').map(|(name, _)| name);
            Some(Entry {
                name: folder.unwrap_or(rest).to_owned(),
                is_folder: folder.is_some(),
                size: folder.map_or(contents.len() as u64, |_| 0),
                modified: 0,
            })
        };
        let mut entries: Vec<Entry> = self.0.iter().filter_map(entry).collect();
        entries.dedup();
        Ok(entries)
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        (self.0.get(file).cloned()).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// By folded name.
type Listing = Arc<BTreeMap<String, Entry>>;
/// Or why the file cannot be read.
type Contents = Result<Arc<Vec<u8>>, String>;

/// The drive as it was first seen. It gives the same answers after the host has written changes
/// to it, so going back in time finds the files as they were.
pub struct Original {
    drive: Arc<dyn Drive>,
    listings: Mutex<BTreeMap<Path, Listing>>,
    contents: Mutex<BTreeMap<Path, Contents>>,
    input: OnceLock<Option<Vec<u8>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Original {
    pub fn new(drive: Arc<dyn Drive>) -> Self {
        Self {
            drive,
            listings: Mutex::default(),
            contents: Mutex::default(),
            input: OnceLock::new(),
        }
    }

    /// Of names that differ only in case, it has the first. It leaves out those that no program
    /// could spell. A folder that cannot be read is empty.
    pub fn list(&self, folder: &Path) -> Listing {
        let read = || {
            let mut entries = self.drive.list(&folder.to_host()).unwrap_or_default();
            entries.retain(|it| is_name(&it.name) && shift_jis::encode_exactly(&it.name).is_some());
            entries.sort_by(|a, b| b.name.cmp(&a.name));
            Arc::new(entries.into_iter().map(|it| (fold(&it.name), it)).collect())
        };
        let mut listings = lock(&self.listings);
        listings.entry(folder.clone()).or_insert_with(read).clone()
    }

    /// The entry, and its path as the host spells it.
    pub fn find(&self, path: &Path) -> Option<(Path, Entry)> {
        let root = Entry {
            name: String::new(),
            is_folder: true,
            size: 0,
            modified: 0,
        };
        (path.0.iter()).try_fold((Path::default(), root), |(folder, entry), name| {
            let listing = entry.is_folder.then(|| self.list(&folder))?;
            let entry = listing.get(&fold(name))?;
            Some((folder.child(&entry.name), entry.clone()))
        })
    }

    pub fn read(&self, path: &Path) -> Contents {
        let mut contents = lock(&self.contents);
        if let Some(known) = contents.get(&path.folded()) {
            return known.clone();
        }
        let (spelt, entry) = self.find(path).ok_or("it is no longer on the drive")?;
        let remembered: u64 = contents.values().flatten().map(|it| it.len() as u64).sum();
        let read = match entry.size {
            size if size > MAX_FILE_BYTES => Err("it is over the limit of 64 MiB".into()),
            size if remembered + size > MAX_REMEMBERED_BYTES => {
                Err("one run may read 1 GiB of files".into())
            }
            _ => (self.drive.read(&spelt.to_host())).map_err(|error| error.to_string()),
        };
        (contents.entry(path.folded()).or_insert(read.map(Arc::new))).clone()
    }

    /// `None` is the keyboard.
    pub fn standard_input(&self) -> Option<&[u8]> {
        (self.input.get_or_init(|| self.drive.standard_input())).as_deref()
    }
}
