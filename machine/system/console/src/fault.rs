//! Why a program stopped, in its author's terms.

use std::fmt;

use x4k_cart::debug::DebugInfo;
use x4k_cart::printable;
use x4k_cpu::{ADDRESS_MASK, AccessKind, Exception, Memory, Vector};
use x4k_profile::{Area, Executable, MemoryLayout};

use crate::memory_map::MemoryMap;
use crate::{Console, stack};

pub(crate) const MAX_CALLS: usize = 32;
/// Calls, with those that were inlined.
const MAX_FRAMES: usize = 128;

/// The program has ended, and the console runs no further.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("the program ended with status {0}")]
    Exited(u16),
    #[error(transparent)]
    Faulted(Box<Fault>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    Panic(String),
    /// A jump to this address, which is neither program nor firmware.
    Executed(u32),
    WroteToProgram(u32),
    StackOverflow,
    /// An exception whose vector is zero.
    Unhandled(Exception),
    /// An exception while another was being taken, which halts a 68000.
    Double(Exception),
    /// Either of those two on a machine whose memory is not the console's, with the area of the
    /// address that it was about.
    Crashed {
        exception: Exception,
        halted: bool,
        area: Option<Area>,
    },
}

/// One call in a backtrace. A function that was inlined has its caller's address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackFrame {
    pub address: u32,
    pub function: Option<String>,
    /// `file:line:column`.
    pub place: Option<String>,
    /// The text of that line, where it is the author's own.
    pub source: Option<String>,
}

/// What went wrong and where. It prints with its backtrace, as text that is safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Fault {
    pub kind: FaultKind,
    /// The instruction responsible.
    pub address: u32,
    pub frame: u64,
    /// Innermost first.
    pub backtrace: Vec<StackFrame>,
}

impl FaultKind {
    /// The console's own rules, which no exception handler may catch.
    pub(crate) fn forbidden(exception: &Exception, memory_map: &MemoryMap) -> Option<Self> {
        let access = exception
            .fault
            .filter(|_| exception.vector == Vector::BUS_ERROR)?;
        let address = access.address & ADDRESS_MASK;
        let page = memory_map.page(address, None);
        let profile = &memory_map.profile;
        match access.kind {
            AccessKind::Fetch
                if profile.executable == Executable::ProgramAndFirmware
                    && !page.permissions.contains(x4k_cpu::Permissions::EXECUTE) =>
            {
                Some(Self::Executed(address))
            }
            AccessKind::Write if profile.read_only_program().contains(&address) => {
                Some(Self::WroteToProgram(address))
            }
            _ if memory_map.tripwire.contains(&address) => Some(Self::StackOverflow),
            _ if memory_map.guard.contains(&address)
                && memory_map.guard.end - address <= profile.memory.min_guard =>
            {
                Some(Self::StackOverflow)
            }
            _ => None,
        }
    }
}

fn crash(exception: Exception, halted: bool, layout: &MemoryLayout) -> FaultKind {
    let area = (exception.fault).map(|access| layout.area_of(access.address & ADDRESS_MASK));
    FaultKind::Crashed {
        exception,
        halted,
        area,
    }
}

fn describe(exception: &Exception, area: Option<Area>, f: &mut fmt::Formatter) -> fmt::Result {
    write!(f, "{}", exception.vector)?;
    let (Some(access), Some(area)) = (exception.fault, area) else {
        return Ok(());
    };
    let address = access.address & ADDRESS_MASK;
    let verb = match access.kind {
        AccessKind::Fetch => "jumping to",
        AccessKind::Read => "reading",
        AccessKind::Write => "writing to",
    };
    let odd = if exception.vector == Vector::ADDRESS_ERROR {
        "the odd address "
    } else {
        ""
    };
    write!(f, " {verb} {odd}${address:06X}, in {area}")
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Panic(message) => write!(f, "the program panicked: {}", printable(message)),
            Self::Executed(address) => write!(
                f,
                "the program tried to execute ${address:06X}, in {}; only the program and the \
                 firmware can be executed",
                MemoryLayout::CONSOLE.area_of(*address)
            ),
            Self::WroteToProgram(address) => {
                write!(
                    f,
                    "the program tried to write to ${address:06X}, in the program, which is read-only"
                )
            }
            Self::StackOverflow => write!(
                f,
                "stack overflow: calls nest too deeply, or local variables are too large (Rust has \
                 {} KB of stack, and C the RAM above its variables)",
                MemoryLayout::CONSOLE.stack.len() / 1024
            ),
            Self::Unhandled(exception) => crash(*exception, false, &MemoryLayout::CONSOLE).fmt(f),
            Self::Double(exception) => crash(*exception, true, &MemoryLayout::CONSOLE).fmt(f),
            Self::Crashed {
                exception,
                halted: false,
                area,
            } => {
                describe(exception, *area, f)?;
                write!(
                    f,
                    ", with no handler at ${:03X}",
                    exception.vector.address()
                )
            }
            Self::Crashed {
                exception,
                halted: true,
                area,
            } => {
                f.write_str("the CPU halted while taking an exception: ")?;
                describe(exception, *area, f)
            }
        }
    }
}

impl fmt::Display for StackFrame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "${:06X}", self.address)?;
        if let Some(function) = &self.function {
            write!(f, " in {}", printable(function))?;
        }
        if let Some(place) = &self.place {
            write!(f, " at {}", printable(place))?;
        }
        Ok(())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.kind)?;
        if let Some(StackFrame {
            place: Some(place),
            source: Some(source),
            ..
        }) = self.backtrace.iter().find(|frame| frame.source.is_some())
        {
            write!(
                f,
                "\n --> {}\n  |  {}",
                printable(place),
                printable(source.trim())
            )?;
        }
        write!(f, "\nbacktrace, in frame {}:", self.frame)?;
        self.backtrace
            .iter()
            .try_for_each(|frame| write!(f, "\n  {frame}"))
    }
}

/// From an instruction and its stack pointer, those of the call that led to it.
pub(crate) fn calling_frame(
    debug: &DebugInfo,
    layout: &MemoryLayout,
    memory: &Memory,
    (address, stack): (u32, u32),
) -> Option<(u32, u32)> {
    let is_code =
        |address: &u32| layout.program.contains(address) || layout.firmware_code.contains(address);
    let row = debug.row_at(Some(address).filter(is_code)?)?;
    let slot = stack.wrapping_add(row.stack_depth?);
    // Two bytes back is inside the call, whatever its length.
    let caller = memory.long(slot).wrapping_sub(2) & ADDRESS_MASK;
    is_code(&caller).then_some((caller, slot.wrapping_add(4)))
}

impl Console {
    pub(crate) fn explain(&self, exception: Exception, halted: bool) -> Fault {
        let address = exception.instruction_address & ADDRESS_MASK;
        let panic = self.debug_info_at(address).panic_at(address);
        let kind = match (FaultKind::forbidden(&exception, &self.board.map), panic) {
            _ if exception.fault.is_some()
                && stack::has_run_out(self.cpu().a[7], &self.board.map) =>
            {
                FaultKind::StackOverflow
            }
            (Some(kind), _) => kind,
            (None, Some(message)) if !halted && exception.interrupt_level.is_none() => {
                let filled_in = (self.board).read_values(&self.memory, |it| it.panic_message());
                FaultKind::Panic(filled_in.unwrap_or_else(|| message.to_owned()))
            }
            _ if *self.layout() != MemoryLayout::CONSOLE => crash(exception, halted, self.layout()),
            _ if halted => FaultKind::Double(exception),
            _ => FaultKind::Unhandled(exception),
        };
        Fault {
            kind,
            address,
            frame: self.frame(),
            backtrace: self.backtrace_from(address),
        }
    }

    /// The cartridge's tables or the firmware's, whichever cover the address.
    pub fn debug_info_at(&self, address: u32) -> &DebugInfo {
        if self.layout().is_firmware(address & ADDRESS_MASK) {
            &self.firmware().debug
        } else {
            &self.cartridge().debug
        }
    }

    /// The calls that lead to the next instruction, innermost first.
    pub fn backtrace(&self) -> Vec<StackFrame> {
        self.backtrace_from(self.cpu().pc & ADDRESS_MASK)
    }

    fn backtrace_from(&self, address: u32) -> Vec<StackFrame> {
        let calls = std::iter::successors(Some((address, self.cpu().a[7])), |&frame| {
            calling_frame(
                self.debug_info_at(frame.0),
                self.layout(),
                &self.memory,
                frame,
            )
        });
        calls
            .take(MAX_CALLS)
            .flat_map(|(address, _)| self.frames_at(address))
            .take(MAX_FRAMES)
            .collect()
    }

    fn frames_at(&self, address: u32) -> Vec<StackFrame> {
        let debug = self.debug_info_at(address);
        let symbol = debug.symbol_at(address);
        let origin = symbol.and(debug.row_at(address)).and_then(|row| row.origin);
        let mut frames: Vec<_> = (origin.into_iter())
            .flat_map(|origin| debug.sources.positions(origin))
            .map(|position| StackFrame {
                address,
                function: Some(position.function.to_owned()),
                place: Some(format!(
                    "{}:{}:{}",
                    position.file.path, position.line, position.column
                )),
                source: position
                    .text()
                    .filter(|_| !position.file.is_library)
                    .map(str::to_owned),
            })
            .collect();
        if frames.is_empty() {
            let function = symbol.map(|symbol| symbol.name.clone());
            frames.push(StackFrame {
                address,
                function,
                place: None,
                source: None,
            });
        }
        frames
    }
}
