//! Exceptions that are answered from outside the machine, as an operating system's calls can be.

use std::any::Any;
use std::sync::Arc;

use x4k_cart::debug::DebugInfo;
use x4k_cart::envelope::FormatError;
use x4k_cpu::{ADDRESS_MASK, BusError, BusWidth, Exception, Exit, Memory, Vector};

use crate::board::{DEBUG_PORT, FIRST_REGISTER};
use crate::{Console, Event, EventKind};

/// What taking an exception and returning from it would have cost. It also lets time pass while a
/// call is tried again and again.
const CALL_CLOCKS: u64 = 34 + 20;

/// Answers the profile's [`HostCall`](x4k_profile::HostCall)s. It is asked from inside a run, so
/// frames, steps, watchpoints and rewinding need not know of it. For a replay to repeat, its answers
/// must depend only on the console and on what it saves.
pub trait Host: Any + Send + Sync {
    /// Nothing is stacked and the CPU is in the caller's mode, with `pc` where
    /// [`Answer::Resume`] goes on. Work that should take time adds to the CPU's `clock`, well
    /// under a frame in one answer. It must not run the console or take a snapshot of it.
    fn answer(&mut self, call: &Exception, console: &mut Console) -> Answer;

    /// Its state, for a snapshot. The format and its versions are the host's own.
    fn save(&self) -> Vec<u8>;

    /// A host like this one, in a state that [`Self::save`] gave.
    fn restored(&self, saved: &[u8]) -> Result<Box<dyn Host>, FormatError>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// Goes on after the instruction, or wherever the host has set `pc`.
    Resume,
    /// Runs the instruction again, after any interrupt: how a call waits, as for a key.
    Retry,
    /// Takes the exception through its vector, as if there were no host.
    Decline,
    /// Ends the run with this status.
    Exit(u16),
    /// Ends the run as if this exception had found no handler.
    Fault(Exception),
}

/// An opcode that the 68000 refuses would stack its own address.
fn address_after(call: &Exception) -> u32 {
    match call.vector {
        Vector::ILLEGAL_INSTRUCTION | Vector::LINE_A | Vector::LINE_F => {
            call.instruction_address.wrapping_add(2)
        }
        _ => call.return_address,
    }
}

impl Console {
    pub fn host(&self) -> Option<&dyn Host> {
        self.host.as_deref()
    }

    /// For a host that has first set the machine up.
    pub fn set_host(&mut self, host: Box<dyn Host>) {
        self.host.0 = Some(host);
    }

    /// Lets the host answer, if that is why the CPU returned. What is still intercepted is fatal.
    pub(crate) fn ask_host(&mut self, exit: Exit) -> Exit {
        let Exit::Intercepted(call) = exit else {
            return exit;
        };
        let is_call = self.board.is_host_call(&call);
        let Some(mut host) = self.host.take_if(|_| is_call) else {
            return exit;
        };
        self.cpu.pc = address_after(&call);
        let answer = host.answer(&call, self);
        self.host.0 = Some(host);
        match answer {
            Answer::Resume => {}
            Answer::Retry => self.cpu.pc = call.instruction_address,
            Answer::Exit(status) => {
                self.board.chips.debug_port.exit_status = Some(status);
                // No later frame will show what the program drew last.
                self.board.chips.video.repaint();
            }
            Answer::Fault(exception) => return Exit::Intercepted(exception),
            Answer::Decline => {
                self.cpu.pc = call.instruction_address;
                if self.board.is_fatal(&call, &self.memory) {
                    return exit;
                }
                return (self.cpu).take_exception(&mut self.memory, &mut self.board, call);
            }
        }
        self.cpu.clock += CALL_CLOCKS;
        Exit::Completed
    }

    /// Copies bytes straight into memory, as a loader does: past chips, permissions and locks. Only
    /// RAM and save RAM are kept in a snapshot.
    pub fn load(&mut self, address: u32, bytes: &[u8]) {
        self.memory.load(address, bytes);
    }

    /// RAM and ROM, without the chips.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// A supervisor's write that the host makes for the program's instruction at `caller`. It takes
    /// no time, but watchpoints and observers see it.
    pub fn write_for(
        &mut self,
        caller: u32,
        address: u32,
        width: BusWidth,
        value: u16,
    ) -> Result<(), BusError> {
        self.write(address, width, value)?;
        if !self.board.map.watchpoints.is_empty() {
            self.board.check_watchpoints(address, width, true);
        }
        if self.is_observed() && (FIRST_REGISTER..DEBUG_PORT).contains(&address) {
            let event = Event {
                clock: self.cpu.clock,
                beam: self.beam(),
                instruction_address: self.cpu.instruction_address & ADDRESS_MASK,
                caller: Some(caller),
                kind: EventKind::Write {
                    address,
                    width,
                    value,
                },
            };
            self.board
                .log
                .iter_mut()
                .for_each(|log| log.events.push(event));
        }
        Ok(())
    }

    /// For a program that the host has loaded.
    pub fn set_debug_info(&mut self, debug: DebugInfo) {
        Arc::make_mut(&mut self.cartridge).debug = debug;
    }

    /// Adds to [`Self::debug_output`].
    pub fn print(&mut self, text: &[u8]) {
        self.board.debug_output.extend_from_slice(text);
    }
}
