//! Going backwards: finding the moment of the past at which a step or a run would halt.

use std::task::{Poll, ready};

use x4k_console::Console;
use x4k_console::cpu::Cpu;

use super::breaks::Lookout;
use super::lines::{Landing, LineStep};
use super::{Break, Course, Pause, Trigger};
use crate::effect::Effect;
use crate::past::{Pace, Past, Rerun, next_instruction};

/// A step is first looked for in this many clocks, and then in ever more.
const FIRST_SPAN: u64 = 50_000;
const GROWTH: u64 = 4;

/// Where to take the console back to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arrival {
    pub clock: u64,
    pub pause: Pause,
    /// When a breakpoint was hit. That is later than `clock` for a read or a write.
    pub hit_at: u64,
    /// How many of the lines that are under way to show.
    pub(super) depth: Option<usize>,
}

impl Arrival {
    fn new(clock: u64, pause: Pause, depth: Option<usize>) -> Self {
        Self {
            clock,
            pause,
            hit_at: clock,
            depth,
        }
    }
}

#[derive(Clone)]
enum Goal {
    Breaks(Vec<Break>),
    /// The last time that the CPU was about to do anything.
    Instruction,
    /// The last instruction that was at least `levels` shallower than the present one.
    Shallower {
        levels: i32,
        counts_calls: bool,
    },
    Line(LineStep),
    FrameStart,
}

/// What is gathered in one stretch of the past, on the way forwards through it.
#[derive(Default)]
struct Notes {
    /// The latest moment that would do.
    arrival: Option<Arrival>,
    lookout: Option<Lookout>,
    before: Option<(Cpu, u64)>,
    landing: Option<Landing>,
    /// Relative to the start of the stretch.
    depth: i32,
    /// The last instruction at each depth, the shallowest first.
    instructions: Vec<(i32, u64)>,
}

/// A search backwards from the present. It only finds the moment: the owner of the [`Past`] goes
/// there.
pub struct Reversal {
    goal: Goal,
    /// Where the search began, and how far back it has got.
    origin: u64,
    end: u64,
    span: u64,
    /// The watchpoint whose instruction is being stepped back over.
    hit: Option<Break>,
    pass: Option<(Rerun, Notes)>,
}

impl Reversal {
    /// To the last hit of one of these. At a read or a write, it halts before the instruction.
    pub fn to_breaks(breaks: Vec<Break>, console: &Console) -> Self {
        Self::new(Goal::Breaks(breaks), console.clock())
    }

    /// To the last instruction, passing over any interrupt's handler that has run since.
    pub fn over_interrupts(console: &Console) -> Self {
        let goal = Goal::Shallower {
            levels: 0,
            counts_calls: false,
        };
        Self::new(goal, console.clock())
    }

    pub(super) fn along(course: Course, console: &Console) -> Self {
        let goal = match course {
            Course::Frame => Goal::FrameStart,
            Course::Instruction => Goal::Instruction,
            Course::Line(step) => Goal::Line(step),
            Course::Depth(levels) => Goal::Shallower {
                levels,
                counts_calls: true,
            },
            Course::ScanLine => {
                let last = console.chips().video.timing().lines() as u16 - 1;
                let line = console.beam().line.checked_sub(1).unwrap_or(last);
                Goal::Breaks(vec![Trigger::ScanLine(line).into()])
            }
        };
        Self::new(goal, console.clock())
    }

    fn new(goal: Goal, origin: u64) -> Self {
        Self {
            goal,
            origin,
            end: origin,
            span: FIRST_SPAN,
            hit: None,
            pass: None,
        }
    }

    /// The frame that the search has got back to.
    pub fn frame(&self) -> Option<u64> {
        Some(self.pass.as_ref()?.0.console.frame())
    }

    /// Searches on, playing at most so many `frames`.
    pub fn advance(&mut self, past: &dyn Past, mut frames: u32) -> Poll<Arrival> {
        let beginning = Arrival::new(past.reach(), Pause::Beginning, None);
        loop {
            let Some((mut rerun, mut notes)) = self.pass.take().or_else(|| self.next_pass(past))
            else {
                return Poll::Ready(beginning);
            };
            let pace = (notes.lookout.as_ref()).map_or(Pace::Instructions, Lookout::pace);
            let progress = rerun.run(past, &mut frames, pace, |at| self.note(at, &mut notes));
            let start = rerun.clocks.start;
            let (_, notes) = self.pass.insert((rerun, notes));
            ready!(progress);
            let arrival = notes.conclude(&self.goal);
            self.pass = None;
            match arrival {
                Some(Arrival {
                    clock,
                    pause: Pause::Hit(hit),
                    ..
                }) if hit.trigger.addresses().is_some() => {
                    *self = Self::new(Goal::Instruction, clock);
                    self.hit = Some(hit);
                }
                Some(mut arrival) => {
                    if let Some(hit) = self.hit.take() {
                        (arrival.pause, arrival.hit_at) = (Pause::Hit(hit), self.origin);
                    }
                    return Poll::Ready(arrival);
                }
                None if start <= past.reach() => return Poll::Ready(beginning),
                None if matches!(self.goal, Goal::Breaks(_)) => self.end = start,
                // A step depends on all that has happened since, so the stretch grows instead.
                None => {}
            }
            self.span = self.span.saturating_mul(GROWTH);
        }
    }

    fn next_pass(&self, past: &dyn Past) -> Option<(Rerun, Notes)> {
        let start = self.end.saturating_sub(self.span).max(past.reach());
        let rerun = Rerun::over(past, start..self.end)?;
        let Goal::Breaks(breaks) = &self.goal else {
            return Some((rerun, Notes::default()));
        };
        let lookout = Lookout::new(breaks, past.present());
        let rerun = rerun.watching(lookout.watchpoints());
        let notes = Notes {
            lookout: Some(lookout),
            ..Notes::default()
        };
        Some((rerun, notes))
    }

    fn note(&self, console: &Console, notes: &mut Notes) {
        let (clock, before) = (console.clock(), notes.before.take());
        notes.before = Some((console.cpu().clone(), console.frame()));
        let mut arrive = |pause, depth| notes.arrival = Some(Arrival::new(clock, pause, depth));
        match &self.goal {
            Goal::Breaks(_) => {
                let hits = (notes.lookout.iter_mut()).flat_map(|lookout| lookout.look(console));
                // An access was made before this moment, so any other hit is the later one.
                let is_access = |hit: &Break| hit.trigger.addresses().is_some();
                let hits = hits.filter(|hit| is_access(hit) || clock < self.origin);
                if let Some(hit) = hits.min_by_key(is_access) {
                    arrive(Pause::Hit(hit), None);
                }
            }
            Goal::Shallower { counts_calls, .. } => {
                if let Some((cpu, _)) = before {
                    notes.follow(Effect::since(&cpu, console), cpu.clock, *counts_calls);
                }
            }
            _ if clock >= self.origin => {}
            Goal::Instruction if next_instruction(console).is_some() => {
                arrive(Pause::Stepped, None);
            }
            Goal::FrameStart if before.is_some_and(|(_, frame)| frame != console.frame()) => {
                arrive(Pause::Stepped, None);
            }
            Goal::Line(step) => {
                let Some(landing) = step.landing(console) else {
                    return;
                };
                // The line that the stretch begins in may have begun before it.
                let is_new_line = notes.landing.as_ref().is_some_and(|last| *last != landing);
                if is_new_line && landing.is_beyond_start {
                    arrive(Pause::Stepped, Some(landing.levels.len()));
                }
                notes.landing = Some(landing);
            }
            Goal::Instruction | Goal::FrameStart => {}
        }
    }
}

impl Notes {
    /// Takes in the step that began at `clock`.
    fn follow(&mut self, effect: Effect, clock: u64, counts_calls: bool) {
        if effect.is_instruction() {
            let kept = (self.instructions).partition_point(|(depth, _)| *depth < self.depth);
            self.instructions.truncate(kept);
            self.instructions.push((self.depth, clock));
        }
        if counts_calls || matches!(effect, Effect::Interrupted | Effect::ReturnedFromException) {
            self.depth += effect.deepening();
        }
    }

    fn conclude(&mut self, goal: &Goal) -> Option<Arrival> {
        let Goal::Shallower { levels, .. } = goal else {
            return self.arrival.take();
        };
        let mut instructions = self.instructions.iter();
        let &(_, clock) = instructions.rfind(|(depth, _)| depth + levels <= self.depth)?;
        Some(Arrival::new(clock, Pause::Stepped, None))
    }
}
