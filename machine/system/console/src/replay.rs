//! A run that can be repeated: where it began, and what was pressed.

use x4k_cart::LoadError;
use x4k_cart::envelope::{self, Kind};

use crate::{Console, InputTrack, Snapshot};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    pub start: Snapshot,
    /// By the console's own frame numbers.
    pub track: InputTrack,
}

impl Replay {
    /// Starts a recording here. Add each input to `track`, and extend it as frames pass.
    pub fn begin(console: &Console) -> Self {
        Self {
            start: console.snapshot(),
            track: InputTrack::default().delayed(console.frame()),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal(Kind::Replay, &(self.start.stored(), &self.track))
    }

    pub fn from_bytes(file: &[u8]) -> Result<Self, LoadError> {
        let (start, track) = envelope::open(Kind::Replay, file)?;
        Ok(Self {
            start: Snapshot::from_stored(start)?,
            track,
        })
    }
}
