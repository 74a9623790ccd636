//! Save-state slots.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Result, bail};
use x4k_console::Console;

use crate::{files, home};

pub const SLOTS: usize = 6;

/// The slots of one game. They count from 0 here, and from 1 for the player.
pub struct Slots {
    stem: String,
}

impl Slots {
    pub fn of(console: &Console) -> Self {
        Self {
            stem: home::file_stem(&console.cartridge().label.id),
        }
    }

    fn path(&self, slot: usize) -> Result<PathBuf> {
        Ok(home::folder("states")?.join(format!("{}-{}.x4s", self.stem, slot + 1)))
    }

    pub fn save(&self, slot: usize, console: &Console) -> Result<()> {
        files::store(&self.path(slot)?, &console.snapshot().to_bytes())
    }

    pub fn saved_at(&self, slot: usize) -> Option<SystemTime> {
        self.path(slot).ok()?.metadata().ok()?.modified().ok()
    }

    pub fn load(&self, slot: usize) -> Result<Console> {
        let path = self.path(slot)?;
        if !path.exists() {
            bail!("slot {} is empty", slot + 1);
        }
        files::load_state(&path)
    }
}
