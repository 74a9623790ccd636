//! The host that answers the ROM's stubs.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use x4k_cart::envelope::FormatError;
use x4k_console::cpu::{ADDRESS_MASK, Activity, Exception, Status, Vector};
use x4k_console::{Answer, Console, Host};

use crate::calls::{CallId, Family, Unusual};
use crate::crash::is_unhandled;
use crate::files::{Change, Drive, Original, Overlay};
use crate::log::{Log, LoggedCall, Warning};
use crate::machine::Machine;
use crate::rom::{self, Routine};
use crate::{dos, fpack, iocs, opmdrv, shell, terminal};

const STATE_VERSION: u8 = 1;
const MAX_WARNINGS: usize = 1024;

/// What the system keeps outside the machine's memory.
#[derive(Default, Serialize, Deserialize)]
pub struct State {
    pub shell: shell::Shell,
    pub files: Overlay,
    pub handles: dos::handles::Handles,
    pub folders: dos::folders::Folders,
    pub input: dos::input::Input,
    pub terminal: terminal::Terminal,
    pub mouse: iocs::mouse::Pointer,
    pub music: opmdrv::Driver,
    pub random: fpack::random::Generators,
    pub warnings: Vec<Warning>,
}

/// The operating system of a console that a [`Launch`](crate::Launch) has started.
pub struct Human68k {
    pub(crate) state: State,
    pub(crate) drive: Arc<Original>,
    log: Log,
}

impl Human68k {
    /// One to restore snapshots with. While a machine runs, use its own, which remembers the drive
    /// as it first saw it.
    pub fn new(drive: Arc<dyn Drive>) -> Self {
        Self {
            state: State::default(),
            drive: Arc::new(Original::new(drive)),
            log: Log::default(),
        }
    }

    pub fn of(console: &Console) -> Option<&Self> {
        (console.host()? as &dyn Any).downcast_ref()
    }

    /// The last 256, and all of this frame and the one before, oldest first. They are no part of a
    /// snapshot.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = &LoggedCall> + ExactSizeIterator {
        self.log.0.iter()
    }

    /// Each is given once, and new ones are added at the end.
    pub fn warnings(&self) -> &[Warning] {
        &self.state.warnings
    }

    /// The program's exit status, once it has ended.
    pub fn status(&self) -> Option<u16> {
        self.state.shell.status
    }

    /// What brings a disk up to date with the files that were closed, renamed or deleted from this
    /// [clock](Console::clock) on. Apply them in order, and only after frames that ran live.
    pub fn changes_since(&self, clock: u64) -> Vec<Change> {
        (self.state.files).changes(|finished| finished.is_some_and(|at| at >= clock))
    }

    /// The files that have been written to and are still open.
    pub fn unfinished_changes(&self) -> Vec<Change> {
        self.state.files.changes(|finished| finished.is_none())
    }

    fn run(&mut self, call: CallId, address: u32, console: &mut Console) -> Answer {
        let mut m = Machine::new(console, &mut self.state, &self.drive);
        let is_continued = address == rom::stub(call) + rom::STUB_CONTINUATION;
        if is_continued {
            m.progress = m.pull();
        }
        m.number = call.1;
        m.find_caller(call.0);
        let outcome = match call.handler() {
            Some(handler) => handler(&mut m),
            None => Err(Unusual::Missing(None)),
        };

        let result = match outcome {
            Ok(result) => Some(result),
            Err(Unusual::Error(code)) => Some(code as u32),
            Err(Unusual::Missing(mode)) => Some(m.report_missing(call, mode)),
            _ => None,
        };
        let is_put_off = matches!(outcome, Err(Unusual::Wait | Unusual::Unfinished(_)))
            || m.cpu().pc == Routine::AtBlanking.address();
        if call.0 != Family::Service && !is_put_off {
            self.log.add(LoggedCall {
                number: 0,
                frame: m.console.frame(),
                caller: m.caller,
                code: call.code(),
                name: call.name().unwrap_or_default(),
                repeats: 0,
                arguments: std::mem::take(&mut m.arguments),
                result,
            });
        }
        if let Some(result) = result {
            m.cpu().d[0] = result;
        }
        let answer = match outcome {
            Err(Unusual::Exit(status)) => Answer::Exit(status),
            Err(Unusual::Wait) => {
                if is_continued {
                    m.push(m.progress);
                }
                m.cpu().activity = Activity::Stopped;
                Answer::Retry
            }
            Err(Unusual::Unfinished(progress)) => {
                m.push(progress);
                m.cpu().pc = rom::stub(call) + rom::STUB_CONTINUATION;
                m.pass_time(call)
            }
            _ => m.pass_time(call),
        };
        m.crash().unwrap_or(answer)
    }
}

impl Host for Human68k {
    fn answer(&mut self, exception: &Exception, console: &mut Console) -> Answer {
        let address = exception.instruction_address & ADDRESS_MASK;
        match rom::call_at(address) {
            Some(call) if exception.vector == Vector::LINE_A => self.run(call, address, console),
            _ if is_unhandled(console, exception.vector) => Answer::Fault(*exception),
            _ => Answer::Decline,
        }
    }

    fn save(&self) -> Vec<u8> {
        postcard::to_extend(&self.state, vec![STATE_VERSION]).expect("plain data can be encoded")
    }

    fn restored(&self, saved: &[u8]) -> Result<Box<dyn Host>, FormatError> {
        const NAME: &str = "operating system";
        let state = match *saved {
            [STATE_VERSION, ref rest @ ..] => postcard::from_bytes::<State>(rest).ok(),
            [version, ..] if version > STATE_VERSION => {
                return Err(FormatError::NewerSection {
                    name: NAME,
                    version: version.into(),
                    known: STATE_VERSION.into(),
                });
            }
            _ => None,
        };
        let state = state.filter(|state| state.files.is_possible());
        Ok(Box::new(Self {
            state: state.ok_or(FormatError::DamagedSection(NAME))?,
            drive: self.drive.clone(),
            log: Log::default(),
        }))
    }
}

impl Machine<'_> {
    pub fn warn(&mut self, message: String) {
        let warnings = &mut self.state.warnings;
        if warnings.len() < MAX_WARNINGS && warnings.iter().all(|old| old.message != message) {
            let symbol = self.console.cartridge().debug.symbol_at(self.caller);
            warnings.push(Warning {
                message,
                caller: self.caller,
                function: symbol.map(|symbol| symbol.name.clone()),
            });
        }
    }

    /// Returns the call's result.
    fn report_missing(&mut self, call: CallId, mode: Option<u16>) -> u32 {
        let mode = mode.map_or(String::new(), |mode| format!("mode {mode} of "));
        self.warn(format!("{mode}{call} is not implemented, and returns -1"));
        if call.0 == Family::Fpack {
            self.cpu().sr |= Status::CARRY;
        }
        u32::MAX
    }

    /// Spends the call's clocks: a few at once, and more in the stub's loop.
    fn pass_time(&mut self, call: CallId) -> Answer {
        const AT_ONCE: u64 = 200;
        if self.clocks > AT_ONCE && self.cpu().is_supervisor() {
            let (pc, flags) = (self.cpu().pc, self.cpu().sr.bits());
            self.push(pc);
            let top = self.reserve(2);
            self.set_word(top, flags);
            self.push((self.clocks / rom::LOOP_CLOCKS) as u32);
            self.cpu().pc = rom::stub(call) + rom::STUB_LOOP;
        } else {
            self.cpu().clock += self.clocks.min(AT_ONCE);
        }
        Answer::Resume
    }
}
