//! Steps and breakpoints, forwards and backwards. However they cut a run up, it comes out the same.

mod basic;
mod breaks;
mod lines;
mod reverse;

use x4k_console::{Console, Progress, Stop};

pub use self::basic::{Breakpoint, Halt, RunControl, Step};
use self::breaks::Lookout;
pub use self::breaks::{Break, Trigger, addresses_of_line};
pub(crate) use self::breaks::{has_entered, touches, watchpoint};
use self::lines::{LineStep, Visit, depth_of, levels};
pub use self::reverse::{Arrival, Reversal};
use crate::effect::Effect;
use crate::past::{Pace, next_instruction};
use crate::place::Place;

/// How far a step goes. In a program with no source, the steps by line go by instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stride {
    Frame,
    ScanLine,
    Instruction,
    /// To another of the author's lines, in whatever function or handler.
    Into,
    /// To another line of this function, or of its caller.
    Over,
    /// To the caller.
    Out,
}

/// Why a run has halted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pause {
    Stepped,
    Hit(Break),
    /// It was going backwards, and nothing earlier is remembered.
    Beginning,
}

/// A step that is under way.
#[derive(Clone, Debug)]
enum Course {
    Frame,
    ScanLine,
    Instruction,
    Line(LineStep),
    /// Until calls have returned so many more times than they were made.
    Depth(i32),
}

#[derive(Clone, Debug, Default)]
pub struct Debugger {
    breaks: Vec<Break>,
    course: Option<Course>,
    /// A clock, and how many of the lines that were then under way the user is shown. Where a line
    /// begins with an inlined call, the next instruction is already the callee's.
    shown: Option<(u64, usize)>,
    visit: Option<Visit>,
}

impl Debugger {
    pub fn breaks(&self) -> &[Break] {
        &self.breaks
    }

    pub fn has(&self, trigger: &Trigger) -> bool {
        self.breaks.iter().any(|set| set.trigger == *trigger)
    }

    /// It takes the place of any with the same trigger.
    pub fn set(&mut self, set: Break) {
        self.clear(&set.trigger);
        self.breaks.push(set);
    }

    pub fn clear(&mut self, trigger: &Trigger) {
        self.breaks.retain(|set| set.trigger != *trigger);
    }

    pub fn toggle(&mut self, set: Break) {
        match self.has(&set.trigger) {
            true => self.clear(&set.trigger),
            false => self.breaks.push(set),
        }
    }

    /// The author's line that runs next, or whose call of the firmware or a library is running.
    pub fn line(&self, console: &Console) -> Option<Place> {
        let levels = levels(console);
        let level = levels.iter().take(self.depth(console)).next_back()?;
        Some(level.place(console))
    }

    fn depth(&self, console: &Console) -> usize {
        let shown = self.shown.filter(|(clock, _)| *clock == console.clock());
        shown.map_or(usize::MAX, |(_, depth)| depth)
    }

    fn course(&self, stride: Stride, console: &Console) -> Course {
        let has_source = !console.cartridge().debug.rows.is_empty();
        match stride {
            Stride::Frame => Course::Frame,
            Stride::ScanLine => Course::ScanLine,
            Stride::Instruction => Course::Instruction,
            _ if has_source => Course::Line(LineStep::new(stride, console, self.depth(console))),
            Stride::Into => Course::Instruction,
            Stride::Over => Course::Depth(0),
            Stride::Out => Course::Depth(1),
        }
    }

    /// Has [`Self::run`] halt after this step, which may take more than one frame.
    pub fn begin_step(&mut self, stride: Stride, console: &Console) {
        self.course = Some(self.course(stride, console));
    }

    pub fn cancel_step(&mut self) {
        self.course = None;
    }

    /// Runs until the frame ends or it should halt.
    pub fn run(&mut self, console: &mut Console) -> Result<Option<Pause>, Stop> {
        let mut lookout = Lookout::new(&self.breaks, console);
        let watchpoints = lookout.watchpoints();
        let is_watching = !watchpoints.is_empty();
        if is_watching {
            console.set_watchpoints(watchpoints);
        }
        let result = self.run_pieces(console, &mut lookout);
        if is_watching {
            console.set_watchpoints(Vec::new());
        }
        if let Ok(Some(pause)) = &result {
            self.note_halt(pause, console);
        }
        if result != Ok(None) {
            self.cancel_step();
        }
        result
    }

    fn run_pieces(
        &mut self,
        console: &mut Console,
        lookout: &mut Lookout,
    ) -> Result<Option<Pause>, Stop> {
        let pace = match self.course {
            None | Some(Course::Frame) => lookout.pace(),
            _ => Pace::Instructions,
        };
        self.visit.take_if(|_| pace == Pace::Free);
        lookout.look(console);
        loop {
            let (before, scan_line) = (console.cpu().clone(), console.beam().line);
            let has_frame_ended = pace.run(console, u64::MAX)? == Progress::FrameEnded;
            // After a watchpoint, the end of the frame is a piece of its own.
            let has_moved = console.clock() != before.clock;
            (self.visit).take_if(|visit| visit.has_ended(before.clock, console));
            let is_new =
                |hit: &Break| !(self.visit.iter()).any(|it| it.covers(&hit.trigger, console));
            if has_moved && let Some(hit) = lookout.look(console).into_iter().find(is_new) {
                return Ok(Some(Pause::Hit(hit)));
            }
            let has_stepped = match &mut self.course {
                Some(Course::Frame) => has_frame_ended,
                _ if !has_moved => false,
                None => false,
                Some(Course::ScanLine) => console.beam().line != scan_line,
                Some(Course::Instruction) => next_instruction(console).is_some() || has_frame_ended,
                Some(Course::Line(step)) => {
                    let landing = step.landing(console).filter(|it| it.is_beyond_start);
                    self.shown = (landing.as_ref()).map(|it| (console.clock(), it.levels.len()));
                    landing.is_some()
                }
                Some(Course::Depth(depth)) => {
                    let effect = Effect::since(&before, console);
                    *depth += effect.deepening();
                    *depth <= 0 && effect.is_instruction()
                }
            };
            if has_stepped || has_frame_ended {
                return Ok(has_stepped.then_some(Pause::Stepped));
            }
        }
    }

    fn note_halt(&mut self, pause: &Pause, console: &Console) {
        self.visit = Visit::new(console);
        // A breakpoint's own line is shown, rather than that of a call inlined at its start.
        if let Pause::Hit(hit) = pause
            && let Trigger::Line { file, line } = &hit.trigger
        {
            let depth = depth_of(file, *line, &levels(console), console);
            self.shown = depth.map(|depth| (console.clock(), depth));
        }
    }

    /// The search for where a step backwards ends. Breakpoints do not halt it.
    pub fn step_back(&self, stride: Stride, console: &Console) -> Reversal {
        Reversal::along(self.course(stride, console), console)
    }

    /// For when the console has been taken back to where a [`Reversal`] said.
    pub fn arrive(&mut self, arrival: &Arrival, console: &Console) {
        self.shown = arrival.depth.map(|depth| (console.clock(), depth));
        self.note_halt(&arrival.pause, console);
    }
}
