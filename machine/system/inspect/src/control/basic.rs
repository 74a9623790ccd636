//! [`RunControl`]: the part of [`Debugger`] that the first release had, with its types.

use std::fmt;

use x4k_console::{Console, Stop};

use super::{Break, Debugger, Pause, Stride, Trigger};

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

impl From<&Breakpoint> for Break {
    fn from(breakpoint: &Breakpoint) -> Self {
        Self::from(match breakpoint.clone() {
            Breakpoint::Source { file, line } => Trigger::Line { file, line },
            Breakpoint::Address(address) => Trigger::Address(address),
            Breakpoint::Write(address) => {
                Trigger::write_to_word(crate::registers::canonical(address))
            }
            Breakpoint::ScanLine(line) => Trigger::ScanLine(line),
        })
    }
}

impl fmt::Display for Breakpoint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Break::from(self).fmt(f)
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

/// Steps forwards, and halts at plain breakpoints. [`Debugger`] does more.
#[derive(Clone, Debug, Default)]
pub struct RunControl {
    breakpoints: Vec<Breakpoint>,
    debugger: Debugger,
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
        self.debugger.breaks = self.breakpoints.iter().map(Break::from).collect();
    }

    /// Has [`Self::run`] halt after this step, which may take more than one frame.
    pub fn begin_step(&mut self, step: Step, console: &Console) {
        let stride = match step {
            Step::Frame => Stride::Frame,
            Step::ScanLine => Stride::ScanLine,
            Step::SourceLine => Stride::Into,
            Step::Instruction => Stride::Instruction,
        };
        // `Place::running`, which its users go by, always gives the innermost line.
        self.debugger.shown = None;
        self.debugger.begin_step(stride, console);
    }

    pub fn cancel_step(&mut self) {
        self.debugger.cancel_step();
    }

    /// Runs until the frame ends or it should halt.
    pub fn run(&mut self, console: &mut Console) -> Result<Option<Halt>, Stop> {
        // A `Breakpoint::Source` halts at every stretch.
        self.debugger.visit = None;
        Ok(self.debugger.run(console)?.map(|pause| {
            let mut breakpoints = self.breakpoints.iter();
            let hit = breakpoints.find(|&set| pause == Pause::Hit(set.into()));
            hit.cloned().map_or(Halt::Stepped, Halt::Hit)
        }))
    }
}
