//! Who did this? Finds the last write to something, and the game's line behind it.
//!
//! A write by the program, or by a firmware call, has that line on its stack. A *deferred* write is
//! made later, in one of the firmware's interrupts: the vertical blank copies the sprite queue and
//! the scroll positions, and a timer plays the music. Its value is followed back to the variable
//! that it was read from, and the search goes on for the last write to that. The firmware does
//! nothing to help.

mod flow;
mod lead;
mod sound;

use std::ops::{Range, RangeInclusive};
use std::task::Poll;

use x4k_console::{Console, Event, EventKind, Watchpoint};

use self::flow::Flow;
use self::lead::{Clue, Lead};
use crate::dot::PlaneDot;
use crate::names::word_at;
use crate::past::{Pace, Past, Rerun};
use crate::place::Place;

/// The values of writes within this long of each other are followed in one pass.
const BATCH_CLOCKS: u64 = 6_000_000;
/// An interrupt's handler has read a value within this long of writing it.
const HANDLER_CLOCKS: u64 = 100_000;
/// The FM chip's data follows its register number within this long, even with an interrupt between.
const DATA_CLOCKS: u64 = 30_000;
/// A counter of the firmware's is its own source, for ever.
const MAX_LINKS: u32 = 20;

/// Something to ask about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The last write to any of these.
    Bytes(Range<u32>),
    /// The last write that changed it.
    Dot(PlaneDot),
    /// The last note that was struck on it.
    FmChannel(usize),
    /// That very write, which was made in this frame.
    Event(Event, u64),
}

impl Subject {
    pub fn word(address: u32) -> Self {
        Self::Bytes(word_at(address))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Write {
    pub frame: u64,
    /// The instruction that made it, or none for the DMA controller.
    pub instruction: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    Searching,
    /// Not in the part of the run that is remembered.
    NotWritten,
    /// By the program's instruction at this address, or by the firmware call that it made.
    Direct(Write, u32),
    /// By an interrupt of the firmware's, as the program asked at this address.
    Deferred(Write, u32),
    /// By the DMA controller or the firmware, and no line that is remembered asked for it.
    Unasked(Write),
}

impl Answer {
    /// The address of the program's instruction that is responsible.
    pub fn requester(self) -> Option<u32> {
        match self {
            Self::Direct(_, address) | Self::Deferred(_, address) => Some(address),
            _ => None,
        }
    }
}

#[derive(Clone)]
struct Case {
    lead: Lead,
    /// The lead is for the time before this clock, and has been searched for back to `before`.
    asked_at: u64,
    before: u64,
    /// The write that was asked about, once it is found, and whether it was deferred.
    write: Option<(Write, bool)>,
    links: u32,
}

impl Case {
    fn new(subject: &Subject, before: u64, console: &Console) -> Self {
        let (lead, before, write) = match subject {
            Subject::Bytes(bytes) => (Lead::Write(bytes.clone()), before, None),
            Subject::Dot(dot) => (Lead::Change(*dot), before, None),
            Subject::FmChannel(channel) => (Lead::Note(*channel), before, None),
            &Subject::Event(event, frame) => {
                let instruction = Some(event.instruction_address);
                let own = instruction.filter(|&it| !console.layout().is_firmware(it));
                let lead = match (event.kind, own.or(event.caller)) {
                    (EventKind::Write { address, .. }, None) => Lead::Copy(address),
                    (_, requester) => Lead::Closed(Vec::from_iter(requester)),
                };
                let is_deferred = matches!(lead, Lead::Copy(_));
                (
                    lead,
                    event.clock + 1,
                    Some((Write { frame, instruction }, is_deferred)),
                )
            }
        };
        Self {
            lead,
            asked_at: before,
            before,
            write,
            links: 0,
        }
    }

    fn is_open(&self) -> bool {
        !matches!(self.lead, Lead::Closed(_))
    }

    fn is_copy(&self) -> bool {
        matches!(self.lead, Lead::Copy(_))
    }

    /// Goes on from the clue that its lead turned up at `clock`.
    fn take(&mut self, clue: Clue, clock: u64, discoveries: &mut Discoveries) {
        if !self.is_copy() {
            discoveries.add(&self.lead, clock..=self.asked_at, &clue);
        }
        self.links += 1;
        self.lead = if self.links < MAX_LINKS {
            clue.next
        } else {
            Clue::NONE.next
        };
        (self.asked_at, self.before) = (clue.before, clue.before);
        self.write = self.write.or(clue.write);
    }
}

/// What inquiries have found, so that the next need not search the same past again.
#[derive(Default)]
pub struct Discoveries(Vec<(Lead, RangeInclusive<u64>, Clue)>);

impl Discoveries {
    /// For when the run has been taken back to `clock`, and may now go another way.
    pub fn forget_after(&mut self, clock: u64) {
        for (_, holds, _) in &mut self.0 {
            *holds = *holds.start()..=clock.min(*holds.end());
        }
    }

    /// The clue is the last of its lead at any clock that `holds`. Only the latest is kept.
    fn add(&mut self, lead: &Lead, holds: RangeInclusive<u64>, clue: &Clue) {
        self.0.retain(|(other, ..)| other != lead);
        self.0.push((lead.clone(), holds, clue.clone()));
    }

    fn find(&self, case: &Case) -> Option<(Clue, u64)> {
        let mut all = self.0.iter();
        let (_, holds, clue) = all.find(|it| it.0 == case.lead && it.1.contains(&case.before))?;
        Some((clue.clone(), *holds.start()))
    }
}

/// A case that a pass works on.
struct Sought {
    index: usize,
    /// The latest that the pass has seen, and when.
    clue: Option<(Clue, u64)>,
    /// For [`Lead::Change`], as last seen.
    dot: Option<u16>,
}

/// One run through a stretch of the past.
struct Pass {
    rerun: Rerun,
    /// The earliest first.
    sought: Vec<Sought>,
    /// Present if it follows values, an instruction at a time. Otherwise it waits for watchpoints.
    flow: Option<Flow>,
    last_asset_read: Option<u32>,
}

/// A search of the past for several subjects at once.
pub struct Inquiry {
    cases: Vec<Case>,
    pass: Option<Pass>,
}

impl Inquiry {
    /// Asks about what happened up to the clock `before`.
    pub fn new(subjects: &[Subject], before: u64, console: &Console) -> Self {
        Self {
            cases: Vec::from_iter(subjects.iter().map(|it| Case::new(it, before, console))),
            pass: None,
        }
    }

    /// For the subject of this index.
    pub fn answer(&self, index: usize) -> Answer {
        let Lead::Closed(requesters) = &self.cases[index].lead else {
            return Answer::Searching;
        };
        match (self.cases[index].write, requesters.first()) {
            (None, _) => Answer::NotWritten,
            (Some((write, _)), None) => Answer::Unasked(write),
            (Some((write, false)), Some(&address)) => Answer::Direct(write, address),
            (Some((write, true)), Some(&address)) => Answer::Deferred(write, address),
        }
    }

    /// The responsible line, and then the calls that led to it.
    pub fn places(&self, index: usize, console: &Console) -> Vec<Place> {
        let Lead::Closed(requesters) = &self.cases[index].lead else {
            return Vec::new();
        };
        let addresses = requesters.iter();
        (addresses.flat_map(|&address| Place::with_inliners(console, address))).collect()
    }

    /// Searches on, playing at most so many `frames`. It is ready when every subject has its answer.
    pub fn advance(
        &mut self,
        past: &dyn Past,
        discoveries: &mut Discoveries,
        mut frames: u32,
    ) -> Poll<()> {
        while let Some(mut pass) = self
            .pass
            .take()
            .or_else(|| self.next_pass(past, discoveries))
        {
            if pass.run(&self.cases, past, &mut frames).is_pending() {
                self.pass = Some(pass);
                return Poll::Pending;
            }
            for Sought { index, clue, .. } in pass.sought {
                let case = &mut self.cases[index];
                match clue {
                    Some((clue, clock)) => case.take(clue, clock, discoveries),
                    None if case.is_copy() => case.lead = Clue::NONE.next,
                    None => case.before = pass.rerun.clocks.start,
                }
            }
            // Restoring a checkpoint takes about as long as a frame, or a short pass would be free.
            frames = frames.saturating_sub(1);
        }
        Poll::Ready(())
    }

    /// The latest cases go first, so that the earlier ones can join them.
    fn next_pass(&mut self, past: &dyn Past, discoveries: &mut Discoveries) -> Option<Pass> {
        for case in &mut self.cases {
            while case.is_open() {
                let is_too_early = case.before <= past.beginning();
                match discoveries
                    .find(case)
                    .or(is_too_early.then_some((Clue::NONE, 0)))
                {
                    Some((clue, clock)) => case.take(clue, clock, discoveries),
                    None => break,
                }
            }
        }
        let open = self.cases.iter().filter(|case| case.is_open());
        let first = open.max_by_key(|case| (case.is_copy(), case.before))?;
        let (follows_values, end) = (first.is_copy(), first.before);
        let (rerun, earliest) = if follows_values {
            let clocks = (self.cases.iter().filter(|it| it.is_copy())).map(|it| it.before);
            let earliest = clocks.filter(|clock| clock + BATCH_CLOCKS >= end).min()?;
            let clocks = earliest.saturating_sub(HANDLER_CLOCKS)..end + DATA_CLOCKS;
            (Rerun::over(past, clocks)?, earliest)
        } else {
            let rerun = Rerun::up_to(past, end)?;
            let earliest = rerun.clocks.start + 1;
            (rerun, earliest)
        };
        let cases = self.cases.iter().enumerate().filter(|(_, case)| {
            case.is_open() && case.is_copy() == follows_values && case.before >= earliest
        });
        let watchpoints = (cases.clone()).flat_map(|(_, it)| it.lead.watchpoints(past.present()));
        let sought = |(index, _)| Sought {
            index,
            clue: None,
            dot: None,
        };
        let mut sought = Vec::from_iter(cases.map(sought));
        sought.sort_by_key(|sought| self.cases[sought.index].before);
        Some(Pass {
            rerun: rerun.watching(merged(watchpoints)),
            sought,
            flow: follows_values.then(Flow::default),
            last_asset_read: None,
        })
    }
}

/// Every access to a watched page is compared with each watchpoint, so neighbours are joined.
fn merged(watchpoints: impl Iterator<Item = Watchpoint>) -> Vec<Watchpoint> {
    const NEAR: u32 = 64;
    let mut joined: Vec<Watchpoint> = Vec::new();
    for next in watchpoints {
        let Range { start, end } = next.addresses;
        let is_near = |other: &&mut Watchpoint| {
            other.on_write == next.on_write
                && start <= other.addresses.end + NEAR
                && other.addresses.start <= end + NEAR
        };
        match joined.iter_mut().find(is_near) {
            Some(it) => it.addresses = it.addresses.start.min(start)..it.addresses.end.max(end),
            None => joined.push(next),
        }
    }
    joined
}

impl Pass {
    fn run(&mut self, cases: &[Case], past: &dyn Past, frames: &mut u32) -> Poll<()> {
        let pace = (self.flow.as_ref()).map_or(Pace::Free, |_| Pace::Instructions);
        self.rerun.run(past, frames, pace, |console| {
            let clock = console.clock();
            if let Some(flow) = &mut self.flow {
                flow.follow(console);
            }
            let mut accesses = console.watched_accesses().iter();
            if let Some(read) = accesses.rfind(|access| !access.wrote && !access.by_dma) {
                self.last_asset_read = Some(read.addresses.start);
            }
            // A copy is made within a moment of its clock, and the rest is sought before theirs.
            let clocks = match self.flow {
                Some(_) => clock.saturating_sub(DATA_CLOCKS)..=clock,
                None => clock..=u64::MAX,
            };
            let before = |sought: &Sought| cases[sought.index].before;
            let first = (self.sought).partition_point(|it| before(it) < *clocks.start());
            let due = self.sought[first..].iter_mut();
            for sought in due.take_while(|it| clocks.contains(&before(it))) {
                let lead = &cases[sought.index].lead;
                let clue = match &self.flow {
                    Some(_) if sought.clue.is_some() => None,
                    Some(flow) => lead.follow(flow, console),
                    None => lead.check(&mut sought.dot, self.last_asset_read, console),
                };
                if let Some(clue) = clue {
                    sought.clue = Some((clue, clock));
                }
            }
        })
    }
}
