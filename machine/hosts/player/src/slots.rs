//! Save-state slots.

use std::time::Duration;

use anyhow::{Context, Result};
use x4k_console::{Console, Host, Snapshot};

use crate::storage::{Storage, state_name};

/// One slot of one game.
pub struct Slot {
    name: String,
    /// From 1, as the user counts.
    pub number: usize,
}

impl Slot {
    pub fn of(stem: &str, index: usize) -> Self {
        let number = index + 1;
        let name = state_name(stem, number);
        Self { name, number }
    }

    pub fn save(&self, storage: &mut dyn Storage, console: &Console) -> Result<()> {
        storage.write(&self.name, &console.snapshot().to_bytes())
    }

    pub fn age(&self, storage: &dyn Storage) -> Option<Duration> {
        storage.age(&self.name)
    }

    /// `host` is that of the console which is running.
    pub fn load(&self, storage: &dyn Storage, host: Option<&dyn Host>) -> Result<Console> {
        let resume =
            |file: &[u8]| Console::from_snapshot_with_host(&Snapshot::from_bytes(file)?, host);
        (storage.load(&self.name, resume)?)
            .with_context(|| format!("slot {} is empty", self.number))
    }
}
