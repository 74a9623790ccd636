//! Counts every CPU clock against the instruction that spent it. Nothing is sampled.

mod tally;

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use x4k_console::{Console, Progress, Stop};

use self::tally::{Paths, Tally};
use crate::past::{Pace, Past, Rerun};
use crate::place::Place;

const USUAL_WORST_FRAMES: usize = 5;

/// The clocks of one function or source line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// A function's name, or `file:line`.
    pub name: String,
    /// Those that it spent itself, without what it called.
    pub cycles: u64,
    /// With what it called, but not the interrupts that came meanwhile.
    pub inclusive_cycles: u64,
    pub in_firmware: bool,
    /// Its costliest instruction.
    pub place: Place,
}

/// One box of a flame graph: a function, as reached by one chain of calls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    pub name: String,
    /// How many calls lead to it.
    pub depth: usize,
    /// Where it begins among the frame's busy cycles, which are in order of name and not of time.
    pub offset: u64,
    pub inclusive_cycles: u64,
    pub in_firmware: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FrameProfile {
    /// From 0.
    pub frame: u64,
    pub cycles: u64,
    pub busy_cycles: u64,
    pub functions: Vec<Cost>,
    #[serde(skip)]
    pub lines: Vec<Cost>,
    #[serde(skip)]
    pub spans: Vec<Span>,
}

impl FrameProfile {
    /// Of the frame that began at `clock`, by playing it again. None if it is not remembered.
    pub fn of_past(past: &dyn Past, clock: u64) -> Option<Self> {
        let mut rerun = Rerun::over(past, clock..clock)?;
        rerun.finish(past, Pace::Free, |_| {});
        let (mut console, mut profiler) = (rerun.console, Profiler::default());
        past.track().feed(&mut console);
        // A frame in which the program stopped is profiled as far as it went.
        let _ = profiler.run_frame(&mut console);
        profiler.profile(&console).worst_frame
    }
}

/// Costs are listed dearest first. An inlined function of the author's keeps its own name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Profile {
    pub frames: u64,
    pub cycles: u64,
    /// All but those slept through in `STOP`.
    pub busy_cycles: u64,
    /// Frames in which the CPU never slept.
    pub full_frames: u64,
    pub functions: Vec<Cost>,
    pub lines: Vec<Cost>,
    /// The one with the most busy cycles.
    pub worst_frame: Option<FrameProfile>,
    /// That one, and the next worst.
    pub worst_frames: Vec<FrameProfile>,
}

/// A function that is under way, and where it has got to.
#[derive(Clone)]
struct Level {
    function: String,
    in_firmware: bool,
    place: Place,
}

/// Clocks, with what was under way as they were spent, the outermost first.
struct Sample {
    levels: Vec<Rc<Level>>,
    cycles: u64,
}

/// Puts names to a tally.
struct Namer<'a> {
    console: &'a Console,
    paths: &'a Paths,
    /// By an instruction's address, and the entry of the call that it is in.
    known: FxHashMap<(u32, Option<u32>), Vec<Rc<Level>>>,
}

impl Namer<'_> {
    /// Innermost first.
    fn levels_at(&mut self, address: u32, entry: Option<u32>) -> &[Rc<Level>] {
        let in_firmware = self.console.layout().is_firmware(address);
        let level = |place: Place| {
            let by_entry = entry
                .filter(|_| !in_firmware)
                .map(|entry| format!("${entry:06X}"));
            Rc::new(Level {
                function: (place.function.clone().or(by_entry)).unwrap_or("(unnamed)".to_owned()),
                in_firmware,
                place,
            })
        };
        let places = || Place::with_inliners(self.console, address).into_iter();
        (self.known.entry((address, entry))).or_insert_with(|| places().map(level).collect())
    }

    /// The dearest first.
    fn samples(&mut self, tally: &Tally) -> Vec<Sample> {
        let mut clocks = Vec::from_iter(&tally.clocks);
        clocks.sort_by_key(|&(key, &cycles)| (Reverse(cycles), key));
        let sample = |(&spender, &cycles): (&(usize, u32), &u64)| {
            let (mut levels, mut next) = (Vec::new(), Some(spender));
            while let Some((path, address)) = next {
                let call = self.paths.calls[path];
                levels.extend_from_slice(self.levels_at(address, call.entry));
                next = call.from;
            }
            levels.reverse();
            Sample { levels, cycles }
        };
        clocks.into_iter().map(sample).collect()
    }

    fn frame(&mut self, frame: u64, tally: &Tally) -> FrameProfile {
        let samples = self.samples(tally);
        FrameProfile {
            frame,
            cycles: tally.cycles,
            busy_cycles: tally.busy_cycles,
            functions: costs(&samples, |level| Some(level.function.clone())),
            lines: costs(&samples, authors_line),
            spans: spans(samples),
        }
    }
}

fn authors_line(level: &Level) -> Option<String> {
    let (file, line) = level.place.file.as_ref().zip(level.place.line)?;
    (!level.in_firmware).then(|| format!("{file}:{line}"))
}

fn costs(samples: &[Sample], name_of: fn(&Level) -> Option<String>) -> Vec<Cost> {
    let (mut costs, mut numbers) = (Vec::<Cost>::new(), FxHashMap::default());
    for Sample { levels, cycles } in samples {
        let mut counted = Vec::new();
        for (outwards, level) in levels.iter().rev().enumerate() {
            let Some(name) = name_of(level) else { continue };
            let number = *numbers
                .entry((name.clone(), level.in_firmware))
                .or_insert(costs.len());
            if number == costs.len() {
                costs.push(Cost {
                    name,
                    cycles: 0,
                    inclusive_cycles: 0,
                    in_firmware: level.in_firmware,
                    place: level.place.clone(),
                });
            }
            let cost = &mut costs[number];
            if outwards == 0 {
                if cost.cycles == 0 {
                    cost.place = level.place.clone();
                }
                cost.cycles += cycles;
            }
            // A function that has called itself is under way only once.
            if !counted.contains(&number) {
                counted.push(number);
                cost.inclusive_cycles += cycles;
            }
        }
    }
    costs.sort_by_key(|cost| Reverse((cost.cycles, cost.inclusive_cycles)));
    costs
}

fn spans(mut samples: Vec<Sample>) -> Vec<Span> {
    fn names(sample: &Sample) -> impl Iterator<Item = &str> {
        sample.levels.iter().map(|level| level.function.as_str())
    }
    samples.sort_by(|a, b| names(a).cmp(names(b)));
    let (mut spans, mut open, mut offset) = (Vec::<Span>::new(), Vec::<usize>::new(), 0);
    for sample in &samples {
        let pairs = open.iter().zip(names(sample));
        open.truncate(
            pairs
                .take_while(|&(&index, name)| spans[index].name == name)
                .count(),
        );
        for (depth, level) in sample.levels.iter().enumerate().skip(open.len()) {
            open.push(spans.len());
            spans.push(Span {
                name: level.function.clone(),
                depth,
                offset,
                inclusive_cycles: 0,
                in_firmware: level.in_firmware,
            });
        }
        (open.iter()).for_each(|&index| spans[index].inclusive_cycles += sample.cycles);
        offset += sample.cycles;
    }
    spans
}

#[derive(Clone)]
pub struct Profiler {
    paths: Paths,
    total: Tally,
    frames: u64,
    full_frames: u64,
    /// By their numbers, the worst first.
    worst: Vec<(u64, Tally)>,
    worst_count: usize,
}

impl Default for Profiler {
    fn default() -> Self {
        Self::keeping_worst(USUAL_WORST_FRAMES)
    }
}

impl Profiler {
    /// Keeps so many of the worst frames, and at least one.
    pub fn keeping_worst(frames: usize) -> Self {
        Self {
            paths: Paths::default(),
            total: Tally::default(),
            frames: 0,
            full_frames: 0,
            worst: Vec::new(),
            worst_count: frames.max(1),
        }
    }

    /// As [`Console::run_frame`], with the same result, but an instruction at a time.
    pub fn run_frame(&mut self, console: &mut Console) -> Result<(), Stop> {
        let (number, mut tally) = (console.frame(), Tally::default());
        let result = loop {
            match self.paths.step(console, &mut tally) {
                Ok(Progress::FrameEnded) => break Ok(()),
                Ok(_) => {}
                Err(stop) => break Err(stop),
            }
        };
        self.total.add(&tally);
        self.frames += 1;
        self.full_frames += u64::from(result.is_ok() && tally.busy_cycles == tally.cycles);
        let rank =
            (self.worst).partition_point(|(_, worse)| worse.busy_cycles >= tally.busy_cycles);
        self.worst.insert(rank, (number, tally));
        self.worst.truncate(self.worst_count);
        result
    }

    /// What the frames so far add up to.
    pub fn profile(&self, console: &Console) -> Profile {
        let mut namer = Namer {
            console,
            paths: &self.paths,
            known: FxHashMap::default(),
        };
        let worst = self.worst.iter();
        let worst_frames = Vec::from_iter(worst.map(|(frame, tally)| namer.frame(*frame, tally)));
        let whole = namer.frame(0, &self.total);
        Profile {
            frames: self.frames,
            cycles: whole.cycles,
            busy_cycles: whole.busy_cycles,
            full_frames: self.full_frames,
            functions: whole.functions,
            lines: whole.lines,
            worst_frame: worst_frames.first().cloned(),
            worst_frames,
        }
    }
}
