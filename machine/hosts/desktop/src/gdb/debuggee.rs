//! The program under the debugger: how far it runs, and why it stops.

use std::process::ExitCode;
use std::task::Poll;

use anyhow::Result;
use gdbstub::common::Signal;
use gdbstub::target::ext::base::reverse_exec::ReplayLogPosition;
use gdbstub::target::ext::breakpoints::WatchKind;
use x4k_console::cpu::{ADDRESS_MASK, Activity, Vector};
use x4k_console::{Console, Fault, FaultKind, Progress, Stop, Watchpoint};
use x4k_inspect::{Arrival, Break, Pause, Reversal, Trigger};

use super::symbols::Executable;
use super::{Request, StopReason};
use crate::capture::Outputs;
use crate::live::Viewer;
use crate::status;
use crate::terminal::{self, DebugPrinter};
use x4k_player::Session;

/// How much of the past is searched between two looks for Ctrl-C.
const SEARCHED_FRAMES: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Continue,
    Step,
    /// A step that waits for an interrupt to return to this instruction and stack pointer. Without
    /// it, stepping through a game would keep landing in the firmware's handlers.
    StepAfterInterrupt(u32, u32),
}

pub struct Debuggee {
    session: Session,
    pub executable: Executable,
    motion: Motion,
    /// Takes the place of `motion` while the program goes backwards.
    reversal: Option<Reversal>,
    /// Kept here and not in memory, so that the program cannot tell.
    pub breakpoints: Vec<u32>,
    watchpoints: Vec<Watchpoint>,
    /// The debugger has changed the machine since it last ran.
    is_altered: bool,
    is_within_frame: bool,
    frames_left: Option<u64>,
    outputs: Outputs,
    viewer: Option<Viewer>,
    printer: DebugPrinter,
    /// How much of this frame's debug output has been printed.
    printed: usize,
}

impl Debuggee {
    pub fn new(request: Request, executable: Executable) -> Self {
        Self {
            session: request.session,
            executable,
            motion: Motion::Continue,
            reversal: None,
            breakpoints: Vec::new(),
            watchpoints: Vec::new(),
            is_altered: false,
            is_within_frame: false,
            frames_left: request.frames,
            outputs: request.outputs,
            viewer: request.viewer,
            printer: DebugPrinter::default(),
            printed: 0,
        }
    }

    pub fn console(&self) -> &Console {
        self.session.console()
    }

    /// For changing registers and memory.
    pub fn alter(&mut self) -> &mut Console {
        self.is_altered = true;
        self.session.console_mut()
    }

    pub fn change_watchpoints<T>(&mut self, change: impl FnOnce(&mut Vec<Watchpoint>) -> T) -> T {
        let result = change(&mut self.watchpoints);
        (self.session.console_mut()).set_watchpoints(self.watchpoints.clone());
        result
    }

    pub fn go(&mut self, motion: Motion) {
        (self.motion, self.reversal) = (motion, None);
    }

    pub fn step_back(&mut self) {
        self.reversal = Some(Reversal::over_interrupts(self.console()));
    }

    pub fn run_back(&mut self) {
        let watches = self.watchpoints.iter().flat_map(|watchpoint| {
            let bytes = &watchpoint.addresses;
            let read = (watchpoint.on_read).then(|| Trigger::Read(bytes.clone()));
            let write = (watchpoint.on_write).then(|| Trigger::Write(bytes.clone()));
            write.into_iter().chain(read)
        });
        let places = self.breakpoints.iter().copied().map(Trigger::Address);
        let breaks = places.chain(watches).map(Break::from).collect();
        self.reversal = Some(Reversal::to_breaks(breaks, self.console()));
    }

    fn arrive(&mut self, arrival: Arrival) -> StopReason {
        let frame = self.console().frame();
        self.is_within_frame = self.session.go_back_to(arrival.clock);
        self.change_watchpoints(|_| ());
        let undone = frame - self.console().frame();
        self.frames_left = self.frames_left.map(|frames| frames + undone);
        self.printed = match self.is_within_frame {
            true => self.console().debug_output().len(),
            false => 0,
        };
        let watch = |kind, addr| StopReason::Watch {
            tid: (),
            kind,
            addr,
        };
        match arrival.pause {
            Pause::Hit(hit) => match hit.trigger {
                Trigger::Read(bytes) => watch(WatchKind::Read, bytes.start),
                Trigger::Write(bytes) => watch(WatchKind::Write, bytes.start),
                _ => StopReason::SwBreak(()),
            },
            Pause::Beginning => StopReason::ReplayLog {
                tid: None,
                pos: ReplayLogPosition::Begin,
            },
            _ => StopReason::DoneStep,
        }
    }

    /// Forgets what a debugger that has gone asked for.
    pub fn release(&mut self) {
        self.go(Motion::Continue);
        self.session.forget_undone();
        self.breakpoints.clear();
        self.change_watchpoints(Vec::clear);
    }

    pub fn is_wanted(&self) -> bool {
        !status::is_asked_to_end(self.frames_left.is_some())
            && self.viewer.as_ref().is_none_or(Viewer::is_open)
    }

    pub fn fault(&self) -> Option<Box<Fault>> {
        match self.console().stop()? {
            Stop::Faulted(fault) => Some(fault),
            Stop::Exited(_) => None,
        }
    }

    /// Keeps the window alive while the program stands still.
    pub fn idle(&mut self) {
        if let Some(viewer) = &mut self.viewer {
            viewer.show_stopped(self.session.console());
        }
    }

    /// Runs to the end of the frame, unless there is a reason to stop before.
    pub fn advance(&mut self) -> Option<StopReason> {
        self.note_alterations();
        if let Some(reversal) = &mut self.reversal {
            let Poll::Ready(arrival) = reversal.advance(&self.session, SEARCHED_FRAMES) else {
                return None;
            };
            self.reversal = None;
            return Some(self.arrive(arrival));
        }
        if let Some(fault) = self.fault() {
            return Some(StopReason::Terminated(signal_of(&fault.kind)));
        }
        if self.frames_left == Some(0) {
            return Some(StopReason::Exited(0));
        }
        if !std::mem::replace(&mut self.is_within_frame, true) {
            self.session.begin_frame();
            if let Some(viewer) = &mut self.viewer {
                viewer.give_input(&mut self.session);
            }
        }
        let (frame, clock) = (self.console().frame(), self.console().clock());
        let mut result = Ok(None);
        while result == Ok(None) && self.console().frame() == frame {
            result = self.run_piece();
        }
        let has_frame_ended = self.console().frame() != frame;
        // Until it runs, the console still holds the output of the frame before.
        if self.console().clock() != clock || has_frame_ended {
            let output = self.session.console().debug_output();
            self.printer
                .print(output.get(self.printed..).unwrap_or_default());
            self.printed = output.len();
        }
        if has_frame_ended || result.is_err() {
            self.end_frame();
        }
        result.unwrap_or_else(|stop| {
            Some(match stop {
                Stop::Exited(_) => StopReason::Exited(status::of_stop(&stop)),
                Stop::Faulted(fault) => StopReason::Signal(signal_of(&fault.kind)),
            })
        })
    }

    /// One instruction, or the rest of the frame if nothing could stop it.
    fn run_piece(&mut self) -> Result<Option<StopReason>, Stop> {
        let console = self.session.console_mut();
        if self.motion == Motion::Continue
            && self.breakpoints.is_empty()
            && self.watchpoints.is_empty()
        {
            return console.run_frame().map(|()| None);
        }
        let cpu = console.cpu();
        let is_awake = cpu.activity == Activity::Running;
        let returning_here = Motion::StepAfterInterrupt(cpu.pc, cpu.a[7]);
        if self.motion == Motion::Step || self.motion == returning_here {
            let is_next = is_awake && cpu.interrupt_level() <= cpu.sr.interrupt_mask();
            self.motion = if is_next {
                Motion::Step
            } else {
                returning_here
            };
        } else if is_awake && self.breakpoints.contains(&(cpu.pc & ADDRESS_MASK)) {
            return Ok(Some(StopReason::SwBreak(())));
        }
        Ok(match console.step()? {
            Progress::Watched { address, wrote } => Some(StopReason::Watch {
                tid: (),
                kind: if wrote {
                    WatchKind::Write
                } else {
                    WatchKind::Read
                },
                addr: address,
            }),
            _ => (self.motion == Motion::Step).then_some(StopReason::DoneStep),
        })
    }

    fn end_frame(&mut self) {
        (self.is_within_frame, self.printed) = (false, 0);
        self.frames_left = self.frames_left.map(|frames| frames - 1);
        self.session.frame_ended();
        let console = self.session.console();
        self.outputs.follower.follow(console);
        if let Some(error) = self.outputs.push_samples(console.samples()) {
            terminal::warn(error);
        }
        if let Some(viewer) = &mut self.viewer {
            viewer.show_frame(console);
        }
    }

    fn note_alterations(&mut self) {
        if std::mem::take(&mut self.is_altered) {
            self.session.forget_past();
        }
    }

    /// Writes the run's files, and returns what the command should end with.
    pub fn finish(mut self) -> Result<ExitCode> {
        self.note_alterations();
        if self.console().stop().is_some() {
            // Nothing runs, but the frame in which the program ended joins the recording.
            let _ = self.session.run_frame();
        }
        let status = status::report_end(self.console().stop());
        self.outputs.finish(&self.session)?;
        Ok(status)
    }
}

fn signal_of(fault: &FaultKind) -> Signal {
    match fault {
        FaultKind::Panic(_) => Signal::SIGABRT,
        FaultKind::Unhandled(exception)
        | FaultKind::Crashed {
            exception,
            halted: false,
            ..
        } => match exception.vector {
            Vector::BUS_ERROR => Signal::SIGSEGV,
            Vector::ADDRESS_ERROR => Signal::SIGBUS,
            Vector::DIVIDE_BY_ZERO | Vector::CHK | Vector::TRAPV => Signal::SIGFPE,
            Vector::ILLEGAL_INSTRUCTION
            | Vector::PRIVILEGE_VIOLATION
            | Vector::LINE_A
            | Vector::LINE_F => Signal::SIGILL,
            _ => Signal::SIGEMT,
        },
        _ => Signal::SIGSEGV,
    }
}
