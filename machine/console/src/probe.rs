//! What an inspector can ask the console to note. Noting never changes a run.

use std::ops::Range;

use x4k_cpu::{BusWidth, Vector};
use x4k_video::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub clock: u64,
    pub beam: Position,
    /// The instruction that made the access, or that an interrupt came after.
    pub instruction_address: u32,
    pub kind: EventKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// A write to a chip from `$E80000` up: registers, palettes, and sprite and pattern memory.
    Write {
        address: u32,
        width: BusWidth,
        value: u16,
    },
    Interrupt(Vector),
}

/// Addresses whose use makes a run return [`Progress::Watched`](crate::Progress::Watched).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Watchpoint {
    pub addresses: Range<u32>,
    pub on_read: bool,
    pub on_write: bool,
}

impl Watchpoint {
    pub(crate) fn overlaps(&self, range: &Range<u32>) -> bool {
        self.addresses.start < range.end && range.start < self.addresses.end
    }
}
