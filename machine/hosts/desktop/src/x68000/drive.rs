//! Drive A:, and where the files that a program writes end up.

use std::collections::BTreeMap;
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use x4k_human68k::{Change, Entry, MAX_FILE_BYTES};

use super::folder::Folder;
use crate::{files, terminal};

#[derive(Clone, Default)]
pub enum Writes {
    /// They stay in the machine, and end with the run.
    #[default]
    Nowhere,
    InPlace,
    /// To a folder of ours, which is made when it is needed. Later runs see its files in place of
    /// older ones.
    Apart(PathBuf),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum StandardInput {
    #[default]
    Keyboard,
    /// The command's, unless that is a terminal.
    Ours,
    /// The same, unless it is empty or stays silent, as one that a script hands down may for ever.
    OursIfAny,
}

fn has_input() -> bool {
    const PATIENCE: Duration = Duration::from_secs(2);
    let (sender, answer) = mpsc::channel();
    thread::spawn(move || {
        sender.send(io::stdin().lock().fill_buf().is_ok_and(|it| !it.is_empty()))
    });
    answer.recv_timeout(PATIENCE) == Ok(true)
}

#[derive(Clone)]
pub struct Drive {
    pub folder: Folder,
    pub writes: Writes,
    pub input: StandardInput,
}

impl Drive {
    fn apart(&self) -> Option<Folder> {
        match &self.writes {
            Writes::Apart(path) => Folder::open(path).ok(),
            _ => None,
        }
    }

    pub fn apply(&self, change: &Change) -> Result<()> {
        match &self.writes {
            Writes::Nowhere => Ok(()),
            Writes::InPlace => self.folder.apply(change),
            Writes::Apart(path) => {
                std::fs::create_dir_all(path).with_context(|| files::cannot_write(path))?;
                Folder::open(path)?.apply(change)
            }
        }
    }
}

impl x4k_human68k::Drive for Drive {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let own = self.folder.list(folder);
        let Some(Ok(mut entries)) = self.apart().map(|apart| apart.list(folder)) else {
            return own;
        };
        entries.splice(..0, own.unwrap_or_default());
        entries.sort_by_key(|entry| entry.modified);
        let newest = BTreeMap::from_iter(entries.into_iter().map(|it| (it.name.clone(), it)));
        Ok(newest.into_values().collect())
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        let modified = |folder: &Folder| {
            folder
                .file(file)
                .and_then(|it| it.metadata()?.modified())
                .ok()
        };
        match self.apart() {
            Some(apart) if modified(&apart) >= modified(&self.folder) => apart.read(file),
            _ => self.folder.read(file),
        }
    }

    fn standard_input(&self) -> Option<Vec<u8>> {
        if self.input == StandardInput::Keyboard || io::stdin().is_terminal() {
            return None;
        }
        if self.input == StandardInput::OursIfAny && !has_input() {
            return None;
        }
        let mut bytes = Vec::new();
        if let Err(error) = io::stdin().take(MAX_FILE_BYTES).read_to_end(&mut bytes) {
            terminal::warn(format!("cannot read standard input: {error}"));
        } else if bytes.len() as u64 == MAX_FILE_BYTES {
            terminal::warn(format!(
                "only the first {} MiB of standard input are read",
                MAX_FILE_BYTES >> 20
            ));
        }
        Some(bytes)
    }
}
