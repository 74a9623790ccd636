//! The host that answers the ROM's stubs, and the ways into and out of a call.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use x4k_cart::envelope::FormatError;
use x4k_console::cpu::{ADDRESS_MASK, AccessKind, Activity, Exception, Fault, Status, Vector};
use x4k_console::{Answer, Console, Host};

use crate::calls::{CallId, FAILED, Family, Outcome, Service, Unusual};
use crate::files::{Change, Drive, Original, Overlay};
use crate::log::{Log, LoggedCall, Warning};
use crate::machine::Machine;
use crate::rom::{self, Routine};
use crate::{dos, fpack, iocs, opmdrv, shell, terminal, work};

const STATE_VERSION: u8 = 1;
const MAX_WARNINGS: usize = 1024;
/// d1-d7 and a0-a6, which lie under a DOS call's frame.
pub const SAVED_REGISTER_BYTES: u32 = 14 * 4;
/// Exceptions whose frames do not say exactly where they arose, so the host sees them first.
pub const IMPRECISE_EXCEPTIONS: [Vector; 4] = [
    Vector::BUS_ERROR,
    Vector::ADDRESS_ERROR,
    Vector::DIVIDE_BY_ZERO,
    Vector::CHK,
];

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

/// As on the real machine, a vector that nobody has set has its own number in the top byte.
pub fn unset_vector(vector: Vector) -> u32 {
    u32::from(vector.0) << 24 | rom::stub(Service::Unhandled)
}

fn is_unhandled(console: &Console, vector: Vector) -> bool {
    console.memory().long(vector.address()) & ADDRESS_MASK == rom::stub(Service::Unhandled)
}

impl Machine<'_> {
    /// Looks up the stack for the dispatcher's return address, past whatever hooks have pushed.
    fn find_caller(&mut self, family: Family) {
        const MAX_DEPTH: u32 = 256;
        let (mark, distance) = match family {
            Family::Iocs => (rom::IOCS_RETURN, 10),
            Family::Dos => (Routine::DosReturn.address(), 4 + SAVED_REGISTER_BYTES),
            Family::Fpack => (Routine::FpackReturn.address(), 8),
            Family::Service => return,
        };
        let (stack, memory) = (self.console.cpu().a[7], self.console.memory());
        let mut slots = (0..MAX_DEPTH).step_by(2).map(|at| stack.wrapping_add(at));
        let found = slots.find(|&slot| memory.long(slot) == mark);
        self.frame = found.map(|slot| (slot & ADDRESS_MASK) + distance);
        let next = memory.long(self.frame.map_or(stack, |frame| frame + 2));
        self.caller = next.wrapping_sub(2) & ADDRESS_MASK;
    }

    /// The caller's SR, where it goes on, and the supervisor's stack pointer by then.
    pub fn caller_state(&mut self) -> Result<(u16, u32, u32), Unusual> {
        let frame = self.frame.ok_or(FAILED)?;
        Ok((self.word(frame), self.long(frame + 2), frame + 6))
    }

    /// Leaves a call by another way than its return.
    pub fn jump(&mut self, sr: u16, pc: u32, supervisor_stack: u32) -> Outcome {
        let cpu = self.cpu();
        cpu.set_sr(Status::SUPERVISOR.bits());
        (cpu.pc, cpu.a[7]) = (pc, supervisor_stack);
        cpu.set_sr(sr);
        Err(Unusual::Jumped)
    }

    /// The part of an IOCS call's return that comes before the `rte`.
    pub fn restore_iocs_caller(&mut self) -> Result<(), Unusual> {
        let frame = self.frame.ok_or(FAILED)?;
        let outer_call = self.word(frame - 6);
        self.set_word(work::CURRENT_IOCS_CALL, outer_call);
        self.cpu().a[0] = self.long(frame - 4);
        Ok(())
    }

    /// Likewise for a DOS call.
    pub fn restore_dos_caller(&mut self) -> Result<(), Unusual> {
        let frame = self.frame.ok_or(FAILED)?;
        let saved = frame - SAVED_REGISTER_BYTES;
        let registers: [u32; 14] = std::array::from_fn(|at| self.long(saved + 4 * at as u32));
        self.cpu().d[1..].copy_from_slice(&registers[..7]);
        self.cpu().a[..7].copy_from_slice(&registers[7..]);
        let depth = self.word(work::DOS_DEPTH);
        self.set_word(work::DOS_DEPTH, depth.saturating_sub(1));
        Ok(())
    }

    /// Enters supervisor mode on the user's stack for 0, or else leaves it with that as the SSP.
    pub fn switch_mode(&mut self, new_stack: u32, refusal: i32) -> Outcome {
        let (sr, pc, stack) = self.caller_state()?;
        let supervisor = Status::SUPERVISOR.bits();
        // A program that was refused often hands the refusal back as its old stack.
        let (result, sr, new_stack) = match (new_stack as i32, sr & supervisor != 0) {
            (0, false) => (stack, sr | supervisor, self.cpu().usp()),
            (1.., true) => {
                self.cpu().inactive_sp = stack;
                (0, sr & !supervisor, new_stack)
            }
            (1.., false) => (0, sr, new_stack),
            _ => (refusal as u32, sr, stack),
        };
        self.cpu().d[0] = result;
        self.jump(sr, pc, new_stack)
    }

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

    /// What becomes of a call that used a bad address, or found the program lost.
    fn crash(&mut self) -> Option<Answer> {
        let Some((address, kind)) = self.bad_access else {
            return self.fatal.map(Answer::Fault);
        };
        if !is_unhandled(self.console, Vector::BUS_ERROR) && self.console.peek(address).is_none() {
            let cpu = self.cpu();
            (cpu.a[0], cpu.pc, cpu.activity) =
                (address, Routine::Probe.address(), Activity::Running);
            return Some(Answer::Resume);
        }
        let fault = Some(Fault {
            address,
            kind,
            program_space: false,
            instruction_register: 0,
        });
        Some(Answer::Fault(Exception {
            fault,
            ..exception_at(Vector::BUS_ERROR, self.caller)
        }))
    }
}

fn exception_at(vector: Vector, address: u32) -> Exception {
    Exception {
        vector,
        instruction_address: address,
        return_address: address,
        fault: None,
        interrupt_level: None,
    }
}

/// Pops the exception's frame, so that the report shows the machine as the program left it.
fn end_with(m: &mut Machine, vector: Vector) -> Outcome {
    let mut frame = m.cpu().a[7] & ADDRESS_MASK;
    let mut fault = None;
    if matches!(vector, Vector::BUS_ERROR | Vector::ADDRESS_ERROR) {
        let was_read = m.word(frame) & 0x10 != 0;
        fault = Some(Fault {
            address: m.long(frame + 2),
            kind: [AccessKind::Write, AccessKind::Read][usize::from(was_read)],
            program_space: false,
            instruction_register: m.word(frame + 6),
        });
        frame += 8;
    }
    let has_run = matches!(vector.0, 2 | 3 | 5..=7 | 32..=47);
    let (sr, next) = (m.word(frame), m.long(frame + 2));
    let address = next.wrapping_sub(2 * u32::from(has_run));
    m.fatal = Some(Exception {
        fault,
        ..exception_at(vector, address)
    });
    m.jump(sr, address, frame + 6)
}

pub fn unhandled_exception(m: &mut Machine) -> Outcome {
    let vector = Vector((m.cpu().pc >> 24) as u8);
    end_with(m, vector)
}

/// Calls a DOS or FPACK handler as the real dispatchers do, with a6 at the caller's arguments.
pub fn enter_line_f(m: &mut Machine) -> Outcome {
    let frame = m.cpu().a[7] & ADDRESS_MASK;
    let (sr, pc) = (m.word(frame), m.long(frame + 2));
    m.caller = pc & ADDRESS_MASK;
    let (vector, way_back) = match m.word(pc).to_be_bytes() {
        [0xff, number] => {
            let cpu = m.cpu().clone();
            for &register in cpu.d[1..].iter().chain(&cpu.a[..7]).rev() {
                m.push(register);
            }
            let depth = m.word(work::DOS_DEPTH);
            if depth == 0 {
                m.set_byte(work::OUTER_DOS_CALL, number);
                m.set_long(
                    work::OUTER_DOS_STACK,
                    frame.wrapping_sub(SAVED_REGISTER_BYTES),
                );
            }
            m.set_word(work::DOS_DEPTH, depth.wrapping_add(1));
            m.spend(1, 200);
            (dos::vector_address(number), Routine::DosReturn)
        }
        [0xfe, number] => {
            let a6 = m.cpu().a[6];
            m.push(a6);
            (fpack::vector_address(number), Routine::FpackReturn)
        }
        _ => return end_with(m, Vector::LINE_F),
    };
    m.set_long(frame + 2, pc.wrapping_add(2));
    m.push(way_back.address());
    let was_supervisor = sr & Status::SUPERVISOR.bits() != 0;
    let handler = m.long(vector);
    let cpu = m.cpu();
    cpu.a[6] = if was_supervisor { frame + 6 } else { cpu.usp() };
    cpu.pc = handler;
    Err(Unusual::Jumped)
}
