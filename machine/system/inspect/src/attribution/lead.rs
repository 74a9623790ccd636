//! The links of the chain from a write back to the line that asked for it.

use std::ops::Range;

use x4k_console::cpu::ADDRESS_MASK;
use x4k_console::{Console, Watchpoint};

use super::flow::{Flow, Source};
use super::{Write, sound};
use crate::control::{touches, watchpoint};
use crate::dot::PlaneDot;
use crate::registers::{FM_ADDRESS_PORT, FM_DATA_PORT, canonical};

/// The firmware's calls that end a frame, as `present` does. What they leave for the interrupts was
/// asked for by other calls.
const ENDING_A_FRAME: &str = "frame::";

/// What is to be found next: the last of its kind before some clock.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Lead {
    Write(Range<u32>),
    /// A write to the variable from which the firmware later took a value.
    Request(u32),
    Change(PlaneDot),
    /// A note on this channel.
    Note(usize),
    /// A read of the start of the score at this address.
    Start(u32),
    /// Where the value came from that the firmware was then writing to this byte, or the pointer
    /// through which it was reading it.
    Copy(u32),
    /// The responsible instruction and the calls that led to it, or nothing.
    Closed(Vec<u32>),
}

/// What a lead turns up.
#[derive(Clone)]
pub(super) struct Clue {
    pub next: Lead,
    pub before: u64,
    /// With whether it was deferred.
    pub write: Option<(Write, bool)>,
}

/// The instruction that has just run, and the calls that led to it.
fn sites(console: &Console) -> impl Iterator<Item = u32> {
    let callers = console.call_sites().skip(1).map(|(address, _)| address);
    std::iter::once(console.cpu().instruction_address & ADDRESS_MASK).chain(callers)
}

/// Those of them that are the program's. A library's are passed over if any is the author's.
fn requesters(console: &Console) -> Vec<u32> {
    let mut sites = Vec::from_iter(sites(console).filter(|&it| !console.layout().is_firmware(it)));
    let debug = &console.cartridge().debug;
    let is_authors = |&at: &u32| debug.position_at(at).is_some_and(|it| !it.file.is_library);
    if sites.iter().any(is_authors) {
        sites.retain(is_authors);
    }
    sites
}

fn is_ending_a_frame(console: &Console) -> bool {
    let mut symbols = sites(console).filter_map(|it| console.firmware().debug.symbol_at(it));
    symbols.any(|symbol| symbol.name.starts_with(ENDING_A_FRAME))
}

impl Clue {
    pub const NONE: Self = Self {
        next: Lead::Closed(Vec::new()),
        before: 0,
        write: None,
    };

    /// For the access that has just been made. If no line asked for it, `onwards` leads on.
    fn of_access(by_dma: bool, onwards: Lead, console: &Console) -> Self {
        let requesters = if by_dma {
            Vec::new()
        } else {
            requesters(console)
        };
        let write = Write {
            frame: console.frame(),
            instruction: sites(console).next().filter(|_| !by_dma),
        };
        let is_deferred = requesters.is_empty() && !by_dma;
        Self {
            next: if is_deferred {
                onwards
            } else {
                Lead::Closed(requesters)
            },
            before: console.clock(),
            write: Some((write, is_deferred)),
        }
    }
}

impl Lead {
    pub fn watchpoints(&self, console: &Console) -> Vec<Watchpoint> {
        let byte = |address: u32, is_write| watchpoint(&(address..address + 1), is_write);
        match self {
            Self::Write(bytes) => vec![watchpoint(bytes, true)],
            Self::Request(address) => vec![byte(*address, true)],
            Self::Change(dot) => dot.addresses().map(|it| watchpoint(&it, true)).to_vec(),
            Self::Note(_) => {
                let ports = sound::STRIKING_PORTS.map(|port| byte(port, true));
                [&ports[..], &[watchpoint(&console.layout().assets, false)]].concat()
            }
            Self::Start(score) => vec![byte(*score, false)],
            Self::Copy(_) | Self::Closed(_) => Vec::new(),
        }
    }

    /// The clue of a [`Self::Copy`], if the last instruction is the one.
    pub fn follow(&self, flow: &Flow, console: &Console) -> Option<Clue> {
        let address = match *self {
            // A register's number says less than the data that follows it.
            Self::Copy(address) if canonical(address) == FM_ADDRESS_PORT => FM_DATA_PORT,
            Self::Copy(address) => address,
            _ => return None,
        };
        let source = flow.source_of(address)?;
        let (next, before) = match (sound::channel_written(canonical(address), console), source) {
            (Some(channel), _) => (Self::Note(channel), console.clock() + sound::LEAD_CLOCKS),
            (None, Some(Source { address, clock })) => (Self::Request(address), clock),
            (None, None) => return Some(Clue::NONE),
        };
        Some(Clue {
            next,
            before,
            write: None,
        })
    }

    /// The clue of any other, if the last instruction is one that it looks for.
    pub fn check(
        &self,
        last_dot: &mut Option<u16>,
        last_asset_read: Option<u32>,
        console: &Console,
    ) -> Option<Clue> {
        let accesses =
            |wrote: bool| (console.watched_accesses().iter()).filter(move |it| it.wrote == wrote);
        let access_to = |bytes: &Range<u32>, wrote| {
            let access = accesses(wrote).find(|access| touches(access, bytes))?;
            let address = (bytes.start).clamp(access.addresses.start, access.addresses.end - 1);
            Some(Clue::of_access(access.by_dma, Self::Copy(address), console))
        };
        match *self {
            Self::Write(ref bytes) => access_to(bytes, true),
            Self::Request(address) => {
                let mut clue = access_to(&(address..address + 1), true)?;
                if is_ending_a_frame(console) {
                    clue.next = Self::Copy(address);
                }
                Some(clue)
            }
            Self::Start(score) => access_to(&(score..score + 1), false),
            Self::Change(dot) => {
                let value = dot.value(&console.chips().video);
                last_dot.replace(value).filter(|last| *last != value)?;
                dot.addresses()
                    .iter()
                    .find_map(|bytes| access_to(bytes, true))
            }
            Self::Note(channel) => {
                accesses(true).find(|it| sound::channel_struck(it, console) == Some(channel))?;
                let symbol = last_asset_read.and_then(|it| console.cartridge().debug.symbol_at(it));
                let start = symbol.map_or(Clue::NONE.next, |score| Self::Start(score.address));
                Some(Clue::of_access(false, start, console))
            }
            Self::Copy(_) | Self::Closed(_) => None,
        }
    }
}
