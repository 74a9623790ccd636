//! Looking back, by running a copy of the console through a stretch of its past again.
//!
//! Nothing is recorded while a game plays, so looking back costs nothing until it is asked for. A
//! long look is done a few frames at a time, so that the game and the window stay alive meanwhile.

use std::ops::Range;
use std::task::Poll;

use x4k_console::cpu::{ADDRESS_MASK, Activity};
use x4k_console::{Console, InputTrack, Progress, Stop, Watchpoint};

/// How far a sleeping CPU is run between looks at the beam. Taking an interrupt lasts longer, so no
/// instruction is passed over.
const NAP_CLOCKS: u64 = 16;

/// A run that can be played again.
pub trait Past {
    /// The console as it is now.
    fn present(&self) -> &Console;

    /// A copy of the console at the latest checkpoint before `clock`, before that frame's input.
    fn checkpoint_before(&self, clock: u64) -> Option<Console>;

    /// All the input since the first checkpoint.
    fn track(&self) -> &InputTrack;

    /// The clock of the first checkpoint.
    fn beginning(&self) -> u64;

    /// The earliest clock that the run itself can be taken back to.
    fn reach(&self) -> u64;
}

/// The instruction that runs next, unless the CPU sleeps.
pub(crate) fn next_instruction(console: &Console) -> Option<u32> {
    let cpu = console.cpu();
    (cpu.activity != Activity::Stopped).then_some(cpu.pc & ADDRESS_MASK)
}

/// How finely a run is cut.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    /// At watchpoints and the ends of frames.
    Free,
    Instructions,
}

impl Pace {
    /// Runs one piece, which starts no instruction at or after `limit`.
    pub fn run(self, console: &mut Console, limit: u64) -> Result<Progress, Stop> {
        match (self, next_instruction(console)) {
            (Self::Free, _) => console.run_to(limit),
            (Self::Instructions, Some(_)) => console.step(),
            (Self::Instructions, None) => console.run_to(limit.min(console.clock() + NAP_CLOCKS)),
        }
    }
}

/// A copy of the console on its way through some clocks of the past.
pub(crate) struct Rerun {
    pub console: Console,
    pub clocks: Range<u64>,
    /// Set once the stretch begins.
    watchpoints: Option<Vec<Watchpoint>>,
    fed_frame: Option<u64>,
}

impl Rerun {
    /// Over as much of `clocks` as is remembered.
    pub fn over(past: &dyn Past, clocks: Range<u64>) -> Option<Self> {
        let start = clocks.start.max(past.beginning());
        let console = past.checkpoint_before(start + 1)?;
        (start <= clocks.end).then(|| Self::new(console, start..clocks.end))
    }

    /// From the last checkpoint before `end`.
    pub fn up_to(past: &dyn Past, end: u64) -> Option<Self> {
        let console = past.checkpoint_before(end)?;
        let start = console.clock();
        Some(Self::new(console, start..end))
    }

    fn new(console: Console, clocks: Range<u64>) -> Self {
        Self {
            console,
            clocks,
            watchpoints: Some(Vec::new()),
            fed_frame: None,
        }
    }

    pub fn watching(self, watchpoints: Vec<Watchpoint>) -> Self {
        Self {
            watchpoints: Some(watchpoints),
            ..self
        }
    }

    /// Runs until the stretch or the budget of `frames` ends. `look` sees the console as the
    /// stretch begins, and after each piece of it that took time.
    pub fn run(
        &mut self,
        past: &dyn Past,
        frames: &mut u32,
        pace: Pace,
        mut look: impl FnMut(&Console),
    ) -> Poll<()> {
        while *frames > 0 {
            let (clock, console) = (self.console.clock(), &mut self.console);
            let has_begun = clock >= self.clocks.start;
            if let Some(watchpoints) = self.watchpoints.take_if(|_| has_begun) {
                console.set_watchpoints(watchpoints);
                self.clocks.start = clock.min(self.clocks.end.saturating_sub(1));
                look(console);
            }
            if clock >= self.clocks.end {
                return Poll::Ready(());
            }
            if self.fed_frame.replace(console.frame()) != Some(console.frame()) {
                past.track().feed(console);
            }
            let progress = match has_begun {
                true => pace.run(console, self.clocks.end),
                false => console.run_to(self.clocks.start),
            };
            if has_begun && console.clock() != clock {
                look(console);
            }
            match progress {
                Ok(Progress::FrameEnded) => *frames -= 1,
                Ok(_) => {}
                Err(_) => return Poll::Ready(()),
            }
        }
        Poll::Pending
    }

    /// As [`Self::run`], to the end.
    pub fn finish(&mut self, past: &dyn Past, pace: Pace, look: impl FnMut(&Console)) {
        let _ = self.run(past, &mut { u32::MAX }, pace, look);
    }
}
