//! Names. A path never holds `..`, so none leads out of the drive.

use serde::{Deserialize, Serialize};

use crate::calls::Unusual;
use crate::dos::error;

const MAX_DEPTH: usize = 32;
const MAX_NAME_BYTES: usize = 255;

/// The names from the root down.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Path(pub Vec<String>);

/// Names that are the same when folded are the same name.
pub fn fold(name: &str) -> String {
    name.to_ascii_uppercase()
}

/// Whether a file can be called this.
pub fn is_name(name: &str) -> bool {
    let is_forbidden = |it: char| it.is_control() || "\\/:*?\"<>|\u{fffd}".contains(it);
    (1..=MAX_NAME_BYTES).contains(&name.len())
        && !name.contains(is_forbidden)
        && !name.ends_with(['.', ' '])
}

pub fn split_extension(name: &str) -> (&str, &str) {
    let parts = name.rsplit_once('.');
    (parts.filter(|(stem, _)| !stem.is_empty() && *stem != ".")).unwrap_or((name, ""))
}

impl Path {
    pub fn from_host(path: &str) -> Self {
        let names = path
            .split('/')
            .filter(|name| !matches!(*name, "" | "." | ".."));
        Self(names.map(str::to_owned).collect())
    }

    pub fn to_host(&self) -> String {
        self.0.join("/")
    }

    /// With a `\` at each end.
    pub fn to_folder_text(&self) -> String {
        (self.0.iter()).fold("\\".to_owned(), |text, name| text + name + "\\")
    }

    pub fn name(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    pub fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }

    pub fn child(&self, name: &str) -> Self {
        Self([&self.0[..], &[name.to_owned()]].concat())
    }

    pub fn folded(&self) -> Self {
        Self(self.0.iter().map(|name| fold(name)).collect())
    }

    pub fn starts_with(&self, other: &Self) -> bool {
        self.folded().0.starts_with(&other.folded().0)
    }

    pub fn is_possible(&self) -> bool {
        self.0.len() <= MAX_DEPTH && self.0.iter().all(|name| is_name(name))
    }

    /// Follows a program's text from this folder. Gives the folder that it ends in, and the last
    /// name there, which may be empty or hold wildcards.
    pub fn follow(&self, text: &str) -> Result<(Self, String), Unusual> {
        let text = match text.trim_start().split_at_checked(2) {
            Some(("A:" | "a:", rest)) => rest,
            Some((drive, _)) if drive.ends_with(':') => return Err(error::BAD_DRIVE),
            _ => text.trim_start(),
        };
        let mut folder = match text.starts_with(['\\', '/']) {
            true => Self::default(),
            false => self.clone(),
        };
        let mut names = text.split(['\\', '/']).peekable();
        while let Some(name) = names.next() {
            match name.trim_end() {
                "" | "." => {}
                ".." => drop(folder.0.pop().ok_or(error::NO_FOLDER)?),
                last if names.peek().is_none() => return Ok((folder, tidy(last))),
                _ if folder.0.len() + 1 >= MAX_DEPTH => return Err(error::BAD_NAME),
                name => folder.0.push(tidy(name)),
            }
        }
        Ok((folder, String::new()))
    }

    /// The file or folder that a program's text names.
    pub fn resolve(&self, text: &str) -> Result<Self, Unusual> {
        let path = match self.follow(text)? {
            (folder, name) if name.is_empty() => folder,
            (folder, name) => folder.child(&name),
        };
        path.is_possible().then_some(path).ok_or(error::BAD_NAME)
    }
}

/// A directory pads both parts of a name with spaces, so those and a last dot mean nothing.
fn tidy(name: &str) -> String {
    match split_extension(name) {
        (stem, "") if !stem.contains('*') => stem.trim_end().to_owned(),
        (stem, extension) if name.contains('.') => format!("{}.{extension}", stem.trim_end()),
        _ => name.to_owned(),
    }
}
