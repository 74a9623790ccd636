//! Counts every CPU clock against the instruction that spent it. Nothing is sampled.

use std::collections::BTreeMap;

use serde::Serialize;
use x4k_console::cpu::Activity;
use x4k_console::{Console, Progress, Stop};

use crate::place::Place;

/// Only the program and the firmware can be executed, and their addresses differ in the low 16 bits.
const CODE_WORDS: usize = 0x8000;

/// The clocks that one function or source line spent itself, without what it called.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// A function's name, or `file:line`.
    pub name: String,
    pub cycles: u64,
    pub in_firmware: bool,
    /// Its costliest instruction.
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FrameProfile {
    /// From 0.
    pub frame: u64,
    pub cycles: u64,
    pub busy_cycles: u64,
    pub functions: Vec<Cost>,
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
}

/// Clocks by instruction.
#[derive(Clone)]
struct Tally {
    by_word: Vec<u64>,
    cycles: u64,
    busy_cycles: u64,
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            by_word: vec![0; CODE_WORDS],
            cycles: 0,
            busy_cycles: 0,
        }
    }
}

impl Tally {
    fn add(&mut self, other: &Self) {
        self.by_word
            .iter_mut()
            .zip(&other.by_word)
            .for_each(|(sum, cycles)| *sum += cycles);
        self.cycles += other.cycles;
        self.busy_cycles += other.busy_cycles;
    }

    fn costs(&self, console: &Console, name_of: impl Fn(&Place) -> Option<String>) -> Vec<Cost> {
        let mut instructions: Vec<(u32, u64)> =
            (0..).step_by(2).zip(self.by_word.iter().copied()).collect();
        instructions.retain(|(_, cycles)| *cycles > 0);
        instructions.sort_by_key(|&(_, cycles)| std::cmp::Reverse(cycles));
        let mut costs = BTreeMap::new();
        for (low_bits, cycles) in instructions {
            let in_firmware = !console.layout().program.contains(&low_bits);
            let place = Place::at(
                console,
                if in_firmware {
                    0xFF_0000 | low_bits
                } else {
                    low_bits
                },
            );
            if let Some(name) = name_of(&place) {
                let key = (name.clone(), in_firmware);
                costs
                    .entry(key)
                    .or_insert(Cost {
                        name,
                        cycles: 0,
                        in_firmware,
                        place,
                    })
                    .cycles += cycles;
            }
        }
        let mut costs: Vec<Cost> = costs.into_values().collect();
        costs.sort_by_key(|cost| std::cmp::Reverse(cost.cycles));
        costs
    }

    fn functions(&self, console: &Console) -> Vec<Cost> {
        self.costs(console, |place| {
            Some(
                place
                    .function
                    .clone()
                    .unwrap_or_else(|| "(unnamed)".to_owned()),
            )
        })
    }
}

#[derive(Clone, Default)]
pub struct Profiler {
    total: Tally,
    frames: u64,
    full_frames: u64,
    worst: Option<(u64, Tally)>,
}

impl Profiler {
    /// As [`Console::run_frame`], with the same result, but an instruction at a time.
    pub fn run_frame(&mut self, console: &mut Console) -> Result<(), Stop> {
        let (number, mut tally) = (console.frame(), Tally::default());
        let result = loop {
            match step(console, &mut tally) {
                Ok(Progress::FrameEnded) => break Ok(()),
                Ok(_) => {}
                Err(stop) => break Err(stop),
            }
        };
        self.total.add(&tally);
        self.frames += 1;
        self.full_frames += u64::from(result.is_ok() && tally.busy_cycles == tally.cycles);
        if self
            .worst
            .as_ref()
            .is_none_or(|(_, worst)| tally.busy_cycles > worst.busy_cycles)
        {
            self.worst = Some((number, tally));
        }
        result
    }

    /// What the frames so far add up to.
    pub fn profile(&self, console: &Console) -> Profile {
        let authors_line = |place: &Place| {
            let (file, line) = place.file.as_ref().zip(place.line)?;
            console
                .layout()
                .program
                .contains(&place.address)
                .then(|| format!("{file}:{line}"))
        };
        Profile {
            frames: self.frames,
            cycles: self.total.cycles,
            busy_cycles: self.total.busy_cycles,
            full_frames: self.full_frames,
            functions: self.total.functions(console),
            lines: self.total.costs(console, authors_line),
            worst_frame: self.worst.as_ref().map(|(frame, tally)| FrameProfile {
                frame: *frame,
                cycles: tally.cycles,
                busy_cycles: tally.busy_cycles,
                functions: tally.functions(console),
            }),
        }
    }
}

fn step(console: &mut Console, tally: &mut Tally) -> Result<Progress, Stop> {
    let cpu = console.cpu();
    let (pc, clock, slept) = (cpu.pc, cpu.clock, cpu.sleep_clocks);
    let was_asleep = cpu.activity == Activity::Stopped;
    let progress = console.step();
    let cpu = console.cpu();
    let elapsed = cpu.clock - clock;
    let busy = elapsed - (cpu.sleep_clocks - slept);
    // Waking is the cost of the handler that it leads to.
    let spender = if was_asleep { cpu.pc } else { pc };
    tally.by_word[spender as usize / 2 % CODE_WORDS] += busy;
    tally.cycles += elapsed;
    tally.busy_cycles += busy;
    progress
}
