//! What programs have changed on the drive. It is part of the machine's state.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Entry, Original, Path, fold};
use crate::calls::Unusual;
use crate::dos::error;
use crate::machine::Machine;

/// The most that all changed files may hold, so that a state stays within its own limit.
pub const MAX_WRITTEN_BYTES: usize = 16 << 20;
const MAX_NODES: usize = 4096;

pub const READ_ONLY: u8 = 0x01;
pub const FOLDER: u8 = 0x10;
pub const FILE: u8 = 0x20;

/// A path is as `A/B.TXT` from the root. Each name in it is a plain one, spelt as the drive has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Folder {
        path: String,
    },
    File {
        path: String,
        contents: Vec<u8>,
        /// Seconds since 1970, by the emulated clock or as the program set it.
        modified: u64,
    },
    /// A file or an empty folder, which may be gone already.
    Removed {
        path: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub name: String,
    pub attributes: u8,
    pub size: u32,
    pub modified: u64,
}

impl Details {
    pub fn is_folder(&self) -> bool {
        self.attributes & FOLDER != 0
    }
}

impl From<&Entry> for Details {
    fn from(entry: &Entry) -> Self {
        Self {
            name: entry.name.clone(),
            attributes: if entry.is_folder { FOLDER } else { FILE },
            size: entry.size.try_into().unwrap_or(u32::MAX),
            modified: entry.modified,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    /// As the host spells it. The first spelling stays, or its disk could end up with two.
    path: Path,
    is_removed: bool,
    pub attributes: u8,
    pub modified: u64,
    #[serde(with = "serde_bytes")]
    contents: Vec<u8>,
    /// The clock when it was last changed, or `None` while it is being written.
    finished: Option<u64>,
}

impl Node {
    fn details(&self) -> Option<Details> {
        (!self.is_removed).then(|| Details {
            name: self.path.name().to_owned(),
            attributes: self.attributes,
            size: self.contents.len() as u32,
            modified: self.modified,
        })
    }

    fn change(&self) -> Change {
        let path = self.path.to_host();
        match self.attributes & FOLDER {
            _ if self.is_removed => Change::Removed { path },
            0 => Change::File {
                path,
                contents: self.contents.clone(),
                modified: self.modified,
            },
            _ => Change::Folder { path },
        }
    }
}

/// By folded path.
#[derive(Default, Serialize, Deserialize)]
pub struct Overlay(BTreeMap<Path, Node>);

impl Overlay {
    /// A state from elsewhere must not be able to name a file outside the drive.
    pub fn is_possible(&self) -> bool {
        let is_sound = |(key, node): (&Path, &Node)| {
            !key.0.is_empty() && node.path.is_possible() && node.path.folded() == *key
        };
        self.0.len() <= MAX_NODES && self.0.iter().all(is_sound)
    }

    /// Removals come last, so that a renamed file is always somewhere, and the deepest first.
    pub fn changes(&self, is_wanted: impl Fn(Option<u64>) -> bool) -> Vec<Change> {
        let nodes = self.0.values().filter(|node| is_wanted(node.finished));
        let (removed, kept): (Vec<_>, Vec<_>) = nodes.partition(|node| node.is_removed);
        let ordered = kept.into_iter().chain(removed.into_iter().rev());
        ordered.map(Node::change).collect()
    }
}

/// The drive as programs see it.
pub struct Files<'a> {
    overlay: &'a mut Overlay,
    original: &'a Original,
    clock: u64,
    now: u64,
}

impl Machine<'_> {
    pub fn files(&mut self) -> Files<'_> {
        Files {
            clock: self.console.clock(),
            now: self.now(),
            overlay: &mut self.state.files,
            original: self.drive,
        }
    }
}

impl Files<'_> {
    fn look_up(&self, path: &Path) -> Option<(Path, Details)> {
        match self.overlay.0.get(&path.folded()) {
            Some(node) => node.details().map(|details| (node.path.clone(), details)),
            None => (self.original.find(path)).map(|(spelt, entry)| (spelt, (&entry).into())),
        }
    }

    /// The path as the host spells it, and the details.
    pub fn find(&self, path: &Path) -> Result<(Path, Details), Unusual> {
        let cause = || self.folder(&path.parent()).err().unwrap_or(error::NO_FILE);
        self.look_up(path).ok_or_else(cause)
    }

    pub fn details(&self, path: &Path) -> Result<Details, Unusual> {
        Ok(self.find(path)?.1)
    }

    /// The folder's path as the host spells it.
    pub fn folder(&self, path: &Path) -> Result<Path, Unusual> {
        match self.look_up(path) {
            Some((spelt, details)) if details.is_folder() => Ok(spelt),
            _ => Err(error::NO_FOLDER),
        }
    }

    /// By folded name.
    pub fn list(&self, folder: &Path) -> BTreeMap<String, Details> {
        let mut listing = BTreeMap::new();
        if let Some((spelt, entry)) = self.original.find(folder)
            && entry.is_folder
        {
            let original = self.original.list(&spelt);
            listing.extend(original.iter().map(|(name, it)| (name.clone(), it.into())));
        }
        let folder = folder.folded();
        let below = self.overlay.0.range(folder.clone()..);
        for (path, node) in below.take_while(|(path, _)| path.0.starts_with(&folder.0)) {
            match node.details() {
                _ if path.0.len() != folder.0.len() + 1 => None,
                Some(details) => listing.insert(fold(path.name()), details),
                None => listing.remove(path.name()),
            };
        }
        listing
    }

    /// Lends a file's contents. The error says why the host could not give them.
    pub fn read<T>(&self, path: &Path, borrower: impl FnOnce(&[u8]) -> T) -> Result<T, String> {
        match self.overlay.0.get(&path.folded()) {
            Some(node) => Ok(borrower(&node.contents)),
            None => Ok(borrower(&self.original.read(path)?)),
        }
    }

    pub fn free_bytes(&self) -> usize {
        let nodes = self.overlay.0.values();
        MAX_WRITTEN_BYTES.saturating_sub(nodes.map(|node| node.contents.len()).sum())
    }

    /// The node that stands for a path from now on. A new one is a removed one.
    fn node(&mut self, path: &Path) -> Result<&mut Node, Unusual> {
        let key = path.folded();
        if !self.overlay.0.contains_key(&key) {
            if key.0.is_empty() {
                return Err(error::BAD_NAME);
            }
            if self.overlay.0.len() >= MAX_NODES {
                return Err(error::DISK_FULL);
            }
            let spelt = match self.original.find(path) {
                Some((spelt, entry)) if entry.is_folder => {
                    self.original.list(&spelt);
                    spelt
                }
                // It must be remembered before the host can overwrite it.
                Some((spelt, _)) => self
                    .original
                    .read(path)
                    .and(Ok(spelt))
                    .or(Err(error::READ_ONLY))?,
                None => self.folder(&path.parent())?.child(path.name()),
            };
            let node = Node {
                path: spelt,
                is_removed: true,
                attributes: 0,
                modified: 0,
                contents: Vec::new(),
                finished: Some(self.clock),
            };
            self.overlay.0.insert(key.clone(), node);
        }
        self.overlay.0.get_mut(&key).ok_or(error::NO_FILE)
    }

    /// Makes an empty file or folder in place of whatever is there. A file is then unfinished.
    pub fn create(&mut self, path: &Path, attributes: u8) -> Result<&mut Node, Unusual> {
        self.folder(&path.parent())?;
        let (clock, now) = (self.clock, self.now);
        let node = self.node(path)?;
        (node.is_removed, node.attributes, node.modified) = (false, attributes, now);
        node.contents = Vec::new();
        node.finished = (attributes & FOLDER != 0).then_some(clock);
        Ok(node)
    }

    fn contents(&self, path: &Path, details: &Details) -> Result<Vec<u8>, Unusual> {
        match details.is_folder() {
            true => Ok(Vec::new()),
            false => self.read(path, <[u8]>::to_vec).or(Err(error::READ_ONLY)),
        }
    }

    /// Copies what is there into the overlay, to be changed. It is then unfinished.
    pub fn edit(&mut self, path: &Path) -> Result<&mut Node, Unusual> {
        let details = self.details(path)?;
        if !self.overlay.0.contains_key(&path.folded()) {
            if details.size as usize > self.free_bytes() {
                return Err(error::DISK_FULL);
            }
            let contents = self.contents(path, &details)?;
            let node = self.create(path, details.attributes)?;
            (node.contents, node.modified) = (contents, details.modified);
        }
        let node = self.node(path)?;
        node.finished = None;
        Ok(node)
    }

    /// Writing nothing cuts the file off there.
    pub fn write(&mut self, path: &Path, position: usize, bytes: &[u8]) -> Result<(), Unusual> {
        let (now, end) = (self.now, position.saturating_add(bytes.len()));
        let length = self.edit(path)?.contents.len();
        if end.saturating_sub(length) > self.free_bytes() {
            return Err(error::DISK_FULL);
        }
        let node = self.edit(path)?;
        (node.contents).resize(
            if bytes.is_empty() {
                end
            } else {
                end.max(length)
            },
            0,
        );
        node.contents[position..end].copy_from_slice(bytes);
        node.modified = now;
        Ok(())
    }

    /// From now on a host may copy it to disk.
    pub fn finish(&mut self, path: &Path) {
        if let Some(node) = self.overlay.0.get_mut(&path.folded()) {
            node.finished.get_or_insert(self.clock);
        }
    }

    pub fn finish_all(&mut self) {
        for node in self.overlay.0.values_mut() {
            node.finished.get_or_insert(self.clock);
        }
    }

    pub fn remove(&mut self, path: &Path) -> Result<(), Unusual> {
        let clock = self.clock;
        let node = self.node(path)?;
        (node.is_removed, node.contents, node.finished) = (true, Vec::new(), Some(clock));
        Ok(())
    }

    /// The path, and all that is below it, parents first.
    fn tree(&self, root: &Path) -> Result<Vec<(Path, Details)>, Unusual> {
        let (mut tree, mut next) = (vec![(root.clone(), self.details(root)?)], 0);
        while let Some((path, details)) = tree.get(next).cloned() {
            if tree.len() > MAX_NODES {
                return Err(error::DISK_FULL);
            }
            if details.is_folder() {
                let children = self.list(&path).into_values();
                tree.extend(children.map(|child| (path.child(&child.name), child)));
            }
            next += 1;
        }
        Ok(tree)
    }

    /// Nothing may be at `to`. It moves everything or nothing.
    pub fn rename(&mut self, from: &Path, to: &Path) -> Result<(), Unusual> {
        self.folder(&to.parent())?;
        let (mut moved, mut room) = (Vec::new(), self.free_bytes());
        for (old, details) in self.tree(from)? {
            let new = Path([&to.0[..], &old.0[from.0.len()..]].concat());
            if !new.is_possible() {
                return Err(error::BAD_NAME);
            }
            if !self.overlay.0.contains_key(&old.folded()) {
                room = (room.checked_sub(details.size as usize)).ok_or(error::DISK_FULL)?;
            }
            moved.push((self.contents(&old, &details)?, old, new, details));
        }
        if self.overlay.0.len() + 2 * moved.len() > MAX_NODES {
            return Err(error::DISK_FULL);
        }
        for (contents, old, new, details) in moved {
            let node = self.create(&new, details.attributes)?;
            (node.contents, node.modified) = (contents, details.modified);
            self.finish(&new);
            self.remove(&old)?;
        }
        Ok(())
    }
}
