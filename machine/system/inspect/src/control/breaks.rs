//! What a run can be made to halt at.

use std::fmt;
use std::ops::Range;

use x4k_cart::debug::{CodeRow, DebugInfo};
use x4k_cart::printable;
use x4k_console::{Access, Console, Watchpoint};

use crate::condition::Condition;
use crate::names::word_at;
use crate::past::{Pace, next_instruction};
use crate::registers::{canonical, name_at};

/// Registers repeat through each chip's part of this.
const CHIPS: Range<u32> = 0xE8_0000..0xEC_0000;
const CHIP_BYTES: u32 = 0x2000;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trigger {
    /// Before the code of this line. Where the optimiser has split that, it halts once for them all.
    Line {
        file: String,
        line: u32,
    },
    /// Before the instruction at this address.
    Address(u32),
    /// As the beam enters this line, counted from the start of V-sync.
    ScanLine(u16),
    /// After an instruction that reads any of these bytes.
    Read(Range<u32>),
    Write(Range<u32>),
    /// After a write that leaves them different.
    Change(Range<u32>),
}

impl Trigger {
    /// A write to this register, or to this word of memory.
    pub fn write_to_word(address: u32) -> Self {
        Self::Write(word_at(address))
    }

    /// The bytes that it watches, if any.
    pub fn addresses(&self) -> Option<&Range<u32>> {
        match self {
            Self::Read(bytes) | Self::Write(bytes) | Self::Change(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Where the instructions are that it halts before.
    pub fn instructions(&self, console: &Console) -> Vec<u32> {
        match self {
            Self::Line { file, line } => addresses_of_line(&console.cartridge().debug, file, *line),
            Self::Address(address) => vec![*address],
            _ => Vec::new(),
        }
    }
}

/// A breakpoint.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Break {
    pub trigger: Trigger,
    /// What the user calls the watched bytes.
    pub name: Option<String>,
    /// It halts only where this holds, or cannot be worked out.
    pub condition: Option<Condition>,
}

impl From<Trigger> for Break {
    fn from(trigger: Trigger) -> Self {
        Self {
            trigger,
            name: None,
            condition: None,
        }
    }
}

impl Break {
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    pub fn only_if(mut self, condition: Option<Condition>) -> Self {
        self.condition = condition;
        self
    }
}

impl fmt::Display for Break {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = |bytes: &Range<u32>| match &self.name {
            Some(name) => printable(name),
            None if bytes.len() <= 2 => name_at(bytes.start),
            None => format!("${:06X}..${:06X}", bytes.start, bytes.end),
        };
        match &self.trigger {
            Trigger::Line { file, line } => write!(f, "{}:{line}", printable(file)),
            Trigger::Address(address) => write!(f, "address ${address:06X}"),
            Trigger::ScanLine(line) => write!(f, "scan line {line}"),
            Trigger::Read(bytes) => write!(f, "a read of {}", name(bytes)),
            Trigger::Write(bytes) => write!(f, "a write to {}", name(bytes)),
            Trigger::Change(bytes) => write!(f, "a change of {}", name(bytes)),
        }?;
        (self.condition.iter()).try_for_each(|condition| write!(f, " if {condition}"))
    }
}

/// Where each stretch of code that was made from a line begins.
pub fn addresses_of_line(debug: &DebugInfo, file: &str, line: u32) -> Vec<u32> {
    let is_of_line = |row: &CodeRow| {
        row.origin.is_some_and(|origin| {
            let mut positions = debug.sources.positions(origin);
            positions.any(|position| position.line == line && position.file.path == file)
        })
    };
    (debug.rows.chunk_by(|a, b| is_of_line(a) == is_of_line(b)))
        .filter(|rows| is_of_line(&rows[0]))
        .map(|rows| rows[0].address)
        .collect()
}

/// Catches the reads or the writes of these bytes, by every address that reaches them.
pub(crate) fn watchpoint(bytes: &Range<u32>, is_write: bool) -> Watchpoint {
    let addresses = match CHIPS.contains(&bytes.start) {
        true => bytes.start / CHIP_BYTES * CHIP_BYTES..bytes.end.next_multiple_of(CHIP_BYTES),
        false => bytes.clone(),
    };
    Watchpoint {
        addresses,
        on_read: !is_write,
        on_write: is_write,
    }
}

pub(crate) fn touches(access: &Access, bytes: &Range<u32>) -> bool {
    let Range { start, end } = access.addresses;
    let register = canonical(start);
    let is_repeat = CHIPS.contains(&start) && register | 1 != start | 1;
    start < bytes.end && bytes.start < end || is_repeat && bytes.contains(&register)
}

/// Whether a beam that went from one line to another entered `line`. A slow instruction may span
/// several short ones.
pub(crate) fn has_entered(line: u16, from: u16, to: u16) -> bool {
    if from <= to {
        from < line && line <= to
    } else {
        line <= to
    }
}

/// Breakpoints, made ready for one stretch of a run. The next may be of a rebuilt program.
pub(super) struct Lookout {
    posts: Vec<Post>,
    /// As last seen.
    scan_line: Option<u16>,
}

struct Post {
    set: Break,
    instructions: Vec<u32>,
    /// For [`Trigger::Change`], the bytes as last seen.
    contents: Vec<Option<u8>>,
}

impl Post {
    fn contents_have_changed(&mut self, console: &Console) -> bool {
        let Trigger::Change(bytes) = &self.set.trigger else {
            return false;
        };
        let contents: Vec<_> = bytes.clone().map(|at| console.peek(at)).collect();
        std::mem::replace(&mut self.contents, contents) != self.contents
    }
}

impl Lookout {
    pub fn new(breaks: &[Break], console: &Console) -> Self {
        let post = |set: &Break| Post {
            set: set.clone(),
            instructions: set.trigger.instructions(console),
            contents: Vec::new(),
        };
        Self {
            posts: breaks.iter().map(post).collect(),
            scan_line: None,
        }
    }

    pub fn pace(&self) -> Pace {
        match (self.posts.iter()).all(|post| post.set.trigger.addresses().is_some()) {
            true => Pace::Free,
            false => Pace::Instructions,
        }
    }

    pub fn watchpoints(&self) -> Vec<Watchpoint> {
        let triggers = self.posts.iter().map(|post| &post.set.trigger);
        let watch = |trigger: &Trigger| {
            let is_write = !matches!(trigger, Trigger::Read(_));
            Some(watchpoint(trigger.addresses()?, is_write))
        };
        triggers.filter_map(watch).collect()
    }

    /// Those that the last piece of the run has hit. The first look only sees how things stand.
    pub fn look(&mut self, console: &Console) -> Vec<Break> {
        let line = console.beam().line;
        let Some(last_line) = self.scan_line.replace(line) else {
            for post in &mut self.posts {
                post.contents_have_changed(console);
            }
            return Vec::new();
        };
        let next = next_instruction(console);
        let was_used = |bytes: &Range<u32>, wrote: bool| {
            let mut accesses = console.watched_accesses().iter();
            accesses.any(|access| access.wrote == wrote && touches(access, bytes))
        };
        let mut hits = Vec::new();
        for post in &mut self.posts {
            let is_triggered = match &post.set.trigger {
                Trigger::ScanLine(wanted) => has_entered(*wanted, last_line, line),
                Trigger::Read(bytes) => was_used(bytes, false),
                Trigger::Write(bytes) => was_used(bytes, true),
                Trigger::Change(bytes) => {
                    was_used(bytes, true) && post.contents_have_changed(console)
                }
                _ => next.is_some_and(|address| post.instructions.contains(&address)),
            };
            let holds = |condition: &Condition| {
                condition.holds(console, post.set.trigger.addresses()) != Ok(false)
            };
            if is_triggered && post.set.condition.as_ref().is_none_or(holds) {
                hits.push(post.set.clone());
            }
        }
        hits
    }
}
