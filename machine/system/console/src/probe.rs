//! What an inspector can ask the console to note. Noting never changes a run.

use std::ops::Range;
use std::sync::Arc;

use x4k_cart::Firmware;
use x4k_cpu::{ADDRESS_MASK, BusCycle, BusWidth, Vector};
use x4k_profile::MemoryLayout;
use x4k_video::Position;

use crate::Console;
use crate::fault::{MAX_CALLS, calling_frame};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub clock: u64,
    pub beam: Position,
    /// The instruction that made the access, or that an interrupt came after.
    pub instruction_address: u32,
    /// If that instruction is the firmware's, the program's call that it is serving.
    pub caller: Option<u32>,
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

/// The events of one frame.
pub(crate) struct EventLog {
    pub events: Vec<Event>,
    /// Its tables lead from one of its instructions back to the program.
    pub firmware: Arc<Firmware>,
    pub layout: MemoryLayout,
}

impl EventLog {
    pub fn note(&mut self, kind: EventKind, beam: Position, cycle: &BusCycle) {
        let instruction_address = cycle.instruction_address & ADDRESS_MASK;
        let calls =
            std::iter::successors(Some((instruction_address, cycle.stack_pointer)), |&frame| {
                let in_firmware = self.layout.firmware_code.contains(&frame.0);
                in_firmware.then(|| {
                    calling_frame(&self.firmware.debug, &self.layout, cycle.memory, frame)
                })?
            });
        let mut callers = calls.skip(1).take(MAX_CALLS).map(|(address, _)| address);
        let caller = match kind {
            EventKind::Write { .. } => {
                callers.find(|address| self.layout.program.contains(address))
            }
            EventKind::Interrupt(_) => None,
        };
        self.events.push(Event {
            clock: cycle.clock(),
            beam,
            instruction_address,
            caller,
            kind,
        });
    }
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

/// One use of an address that a [`Watchpoint`] covers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// A byte or a word.
    pub addresses: Range<u32>,
    pub wrote: bool,
    /// The DMA controller made it, and not the CPU.
    pub by_dma: bool,
}

impl Console {
    /// Every watched access of the instruction that a run has just returned after.
    pub fn watched_accesses(&self) -> &[Access] {
        &self.board.accesses
    }

    /// The next instruction, then an address within each call that led to it, with the stack
    /// pointer that each had.
    pub fn call_sites(&self) -> impl Iterator<Item = (u32, u32)> {
        let innermost = (self.cpu.pc & ADDRESS_MASK, self.cpu.a[7]);
        let caller = |&frame: &(u32, u32)| {
            let debug = self.debug_info_at(frame.0);
            calling_frame(debug, self.layout(), &self.memory, frame)
        };
        std::iter::successors(Some(innermost), caller).take(MAX_CALLS)
    }

    /// Leaves FM channels, a bit each, out of the sound. The program cannot tell.
    pub fn mute_fm_channels(&mut self, channels: u8) {
        self.board.chips.fm.mute(channels);
    }
}
