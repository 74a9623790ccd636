//! Steps and breakpoints. However they cut a run up, it comes out the same.

use std::fmt;
use std::ops::Range;

use x4k_cart::debug::{CodeRow, DebugInfo};
use x4k_cart::printable;
use x4k_console::cpu::{ADDRESS_MASK, Activity};
use x4k_console::{Console, Event, EventKind, Progress, Stop, Watchpoint};

use crate::registers::{canonical, name_at};

/// Writes here are found among the console's events, which know a register's every address.
const CHIPS: Range<u32> = 0xE8_0000..0xEC_0000;
/// How far a sleeping CPU is run between looks at the beam. Taking an interrupt lasts longer, so no
/// instruction is passed over.
const NAP_CLOCKS: u64 = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Breakpoint {
    /// Before each stretch of code that was made from this line.
    Source { file: String, line: u32 },
    /// Before the instruction at this address.
    Address(u32),
    /// After a write to this register, or to this word of memory.
    Write(u32),
    /// As the beam enters this line, counted from the start of V-sync.
    ScanLine(u16),
}

impl fmt::Display for Breakpoint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Source { file, line } => write!(f, "{}:{line}", printable(file)),
            Self::Address(address) => write!(f, "address ${address:06X}"),
            Self::Write(address) => write!(f, "a write to {}", name_at(*address)),
            Self::ScanLine(line) => write!(f, "scan line {line}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Frame,
    ScanLine,
    /// To another line of the author's source, or one instruction if the cartridge has none.
    SourceLine,
    Instruction,
}

/// Why a run should pause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    Stepped,
    Hit(Breakpoint),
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

/// The instruction that runs next, unless the CPU sleeps.
fn next_instruction(console: &Console) -> Option<u32> {
    let cpu = console.cpu();
    (cpu.activity != Activity::Stopped).then_some(cpu.pc & ADDRESS_MASK)
}

fn source_line(console: &Console) -> Option<(&str, u32)> {
    let address =
        next_instruction(console).filter(|address| console.layout().program.contains(address))?;
    let position = console.cartridge().debug.position_at(address)?;
    (!position.file.is_library).then_some((&position.file.path, position.line))
}

/// What held before an instruction.
struct Before {
    scan_line: u16,
    last_event: Option<Event>,
}

impl Before {
    fn saw_write_to(&self, console: &Console, register: u32) -> bool {
        (console.events().iter().rev())
            .take_while(|event| Some(**event) != self.last_event)
            .any(|event| match event.kind {
                EventKind::Write { address, .. } => canonical(address) == canonical(register),
                _ => false,
            })
    }

    /// A slow instruction may span several short lines.
    fn saw_beam_enter(&self, console: &Console, line: u16) -> bool {
        let (from, to) = (self.scan_line, console.beam().line);
        if from <= to {
            from < line && line <= to
        } else {
            line <= to
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct RunControl {
    breakpoints: Vec<Breakpoint>,
    step: Option<Step>,
    /// The source line that the step began on.
    stepping_from: Option<(String, u32)>,
}

impl RunControl {
    pub fn breakpoints(&self) -> &[Breakpoint] {
        &self.breakpoints
    }

    /// Sets the breakpoint, or clears it if it is set.
    pub fn toggle(&mut self, breakpoint: Breakpoint) {
        match self.breakpoints.iter().position(|set| *set == breakpoint) {
            Some(index) => drop(self.breakpoints.remove(index)),
            None => self.breakpoints.push(breakpoint),
        }
    }

    /// Has [`Self::run`] halt after this step, which may take more than one frame.
    pub fn begin_step(&mut self, step: Step, console: &Console) {
        self.step = Some(match step {
            Step::SourceLine if console.cartridge().debug.rows.is_empty() => Step::Instruction,
            _ => step,
        });
        self.stepping_from = source_line(console).map(|(file, line)| (file.to_owned(), line));
    }

    pub fn cancel_step(&mut self) {
        self.step = None;
    }

    /// Runs an [observed](Console::observe) console until the frame ends or it should halt.
    pub fn run(&mut self, console: &mut Console) -> Result<Option<Halt>, Stop> {
        let result = if self.breakpoints.is_empty() && matches!(self.step, None | Some(Step::Frame))
        {
            console
                .run_frame()
                .map(|()| self.step.map(|_| Halt::Stepped))
        } else {
            console.set_watchpoints(self.watchpoints());
            let result = self.run_by_instructions(console);
            console.set_watchpoints(Vec::new());
            result
        };
        if result != Ok(None) {
            self.cancel_step();
        }
        result
    }

    fn watchpoints(&self) -> Vec<Watchpoint> {
        let watchpoint = |breakpoint: &Breakpoint| match *breakpoint {
            Breakpoint::Write(address) if !CHIPS.contains(&address) => Some(Watchpoint {
                addresses: address & !1..(address | 1).saturating_add(1),
                on_read: false,
                on_write: true,
            }),
            _ => None,
        };
        self.breakpoints.iter().filter_map(watchpoint).collect()
    }

    fn run_by_instructions(&self, console: &mut Console) -> Result<Option<Halt>, Stop> {
        // Found afresh for each frame, as the program may have been rebuilt.
        let code: Vec<Vec<u32>> = (self.breakpoints.iter())
            .map(|breakpoint| match breakpoint {
                Breakpoint::Source { file, line } => {
                    addresses_of_line(&console.cartridge().debug, file, *line)
                }
                Breakpoint::Address(address) => vec![*address],
                Breakpoint::Write(_) | Breakpoint::ScanLine(_) => Vec::new(),
            })
            .collect();
        loop {
            let before = Before {
                scan_line: console.beam().line,
                last_event: console.events().last().copied(),
            };
            let progress = match next_instruction(console) {
                Some(_) => console.step()?,
                None => console.run_to(console.clock() + NAP_CLOCKS)?,
            };
            let next = next_instruction(console);
            let is_hit = |(breakpoint, code): &(&Breakpoint, &Vec<u32>)| match **breakpoint {
                Breakpoint::Write(target) => match progress {
                    Progress::Watched { address, .. } => address | 1 == target | 1,
                    _ => before.saw_write_to(console, target),
                },
                Breakpoint::ScanLine(line) => before.saw_beam_enter(console, line),
                _ => next.is_some_and(|address| code.contains(&address)),
            };
            if let Some((breakpoint, _)) = self.breakpoints.iter().zip(&code).find(is_hit) {
                return Ok(Some(Halt::Hit(breakpoint.clone())));
            }
            let has_stepped = self.step.is_some_and(|step| match step {
                Step::Frame => progress == Progress::FrameEnded,
                Step::ScanLine => console.beam().line != before.scan_line,
                Step::SourceLine => source_line(console).is_some_and(|here| {
                    let from = self.stepping_from.as_ref();
                    from.is_none_or(|(file, line)| here != (file.as_str(), *line))
                }),
                Step::Instruction => next.is_some() || progress == Progress::FrameEnded,
            });
            if has_stepped || progress == Progress::FrameEnded {
                return Ok(has_stepped.then_some(Halt::Stepped));
            }
        }
    }
}
