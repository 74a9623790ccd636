//! `x4k run --gdb`: serves GDB's remote protocol on the loopback interface.

mod debuggee;
mod link;
mod registers;
mod symbols;
mod target;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use gdbstub::common::Signal;
use gdbstub::conn::Connection;
use gdbstub::stub::state_machine::GdbStubStateMachine as State;
use gdbstub::stub::{DisconnectReason, GdbStub, SingleThreadStopReason};

use self::debuggee::Debuggee;
use self::link::Link;
use self::symbols::Executable;
use crate::capture::Outputs;
use crate::live::Viewer;
use crate::{interrupt, terminal};
use x4k_player::Session;

/// How long a stopped program waits for gdb before it attends to the window and to signals.
const PATIENCE: Duration = Duration::from_millis(15);

type StopReason = SingleThreadStopReason<u32>;

pub struct Request {
    /// Zero picks a free one.
    pub port: u16,
    pub session: Session,
    /// The file that the cartridge was made from, whose tables are better than the cartridge's.
    pub elf: Option<Vec<u8>>,
    pub frames: Option<u64>,
    pub outputs: Outputs,
    pub viewer: Option<Viewer>,
}

/// Waits for gdb at the first instruction, and runs as it says until the program ends.
pub fn run(mut request: Request) -> Result<ExitCode> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, request.port)).with_context(|| {
        format!(
            "cannot listen on port {}; `--gdb 0` picks a free one",
            request.port
        )
    })?;
    listener.set_nonblocking(true)?;
    let executable = match request.elf.take() {
        Some(elf) => Executable::from_elf(elf),
        None => Executable::describing(request.session.console())
            .context("cannot describe the program to gdb")?,
    };
    let mut debuggee = Debuggee::new(request, executable);
    interrupt::catch();
    tell!(
        "Waiting for: gdb-multiarch -ex 'target remote {}'",
        listener.local_addr()?
    );
    let result = accept_debuggers(&listener, &mut debuggee);
    let status = debuggee.finish();
    result.and(status)
}

/// Serves one debugger after another. The program runs freely once one has detached.
fn accept_debuggers(listener: &TcpListener, debuggee: &mut Debuggee) -> Result<()> {
    let mut is_free = false;
    while debuggee.is_wanted() {
        match listener.accept() {
            Ok((stream, _)) => {
                match serve(Link::new(stream)?, debuggee) {
                    Ok(DisconnectReason::Disconnect) => is_free = true,
                    Ok(_) => break,
                    Err(error) if debuggee.is_wanted() => {
                        terminal::warn(error.context("waiting for gdb to connect again"));
                        is_free = false;
                    }
                    Err(error) => return Err(error),
                }
                debuggee.release();
            }
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error.into()),
            Err(_) if is_free => {
                if debuggee.advance().is_some() {
                    break;
                }
            }
            Err(_) => {
                debuggee.idle();
                std::thread::sleep(PATIENCE);
            }
        }
    }
    Ok(())
}

fn serve(link: Link, debuggee: &mut Debuggee) -> Result<DisconnectReason> {
    let mut state = GdbStub::new(link).run_state_machine(debuggee)?;
    loop {
        state = match state {
            State::Idle(_) if !debuggee.is_wanted() => return Ok(DisconnectReason::Kill),
            State::Idle(mut stub) => {
                debuggee.idle();
                match stub.borrow_conn().receive(Some(PATIENCE))? {
                    Some(byte) => stub.incoming_data(debuggee, byte)?,
                    None => stub.into(),
                }
            }
            State::Running(stub) if !debuggee.is_wanted() => {
                stub.report_stop(debuggee, StopReason::Terminated(Signal::SIGTERM))?
            }
            State::Running(mut stub) => {
                if let Some(byte) = stub.borrow_conn().receive(None)? {
                    stub.incoming_data(debuggee, byte)?
                } else if let Some(reason) = debuggee.advance() {
                    if let (StopReason::Signal(_), Some(fault)) = (reason, debuggee.fault()) {
                        stub.borrow_conn().print(&format!("{fault}\n"));
                    }
                    stub.report_stop(debuggee, reason)?
                } else {
                    stub.into()
                }
            }
            State::CtrlCInterrupt(stub) => {
                stub.interrupt_handled(debuggee, Some(StopReason::Signal(Signal::SIGINT)))?
            }
            State::Disconnected(mut stub) => {
                let reason = stub.get_reason();
                if reason == DisconnectReason::Kill {
                    // gdb waits for this answer, which `gdbstub` gives only in extended mode.
                    stub.borrow_conn().send("OK");
                }
                // The debugger has no more to say, and may have gone already.
                let _ = stub.borrow_conn().flush();
                return Ok(reason);
            }
        };
    }
}
