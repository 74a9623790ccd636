//! A run with no window and no sound device.

use std::process::ExitCode;

use anyhow::Result;
use x4k_console::{Console, Stop};

use crate::capture::Outputs;
use crate::interrupt;
use crate::session::Session;
use crate::terminal::{self, DebugPrinter, Progress};

/// As Rust's own panics do.
const FAULT_STATUS: u8 = 101;

/// Runs until the program ends, or for so many frames.
pub fn run(mut session: Session, frames: Option<u64>, mut outputs: Outputs) -> Result<ExitCode> {
    interrupt::catch();
    if !outputs.needs_keyframes() {
        session.stop_keyframes();
    }
    let (mut printer, mut progress) = (DebugPrinter::default(), Progress::new(frames));
    let mut result = Ok(());
    for frame in 0..frames.unwrap_or(u64::MAX) {
        result = session.run_frame();
        let console = session.console();
        if !console.debug_output().is_empty() {
            progress.clear();
            printer.print(console.debug_output());
        }
        outputs.push_samples(console.samples())?;
        progress.update(frame);
        if result.is_err() || interrupt::asked() {
            break;
        }
    }
    drop(progress);
    let status = match result {
        Err(stop) => report_stop(&stop),
        Ok(()) if interrupt::asked() => ExitCode::from(interrupt::STATUS),
        Ok(()) => ExitCode::SUCCESS,
    };
    outputs.finish(&session)?;
    Ok(status)
}

/// Prints a fault.
pub fn report_stop(stop: &Stop) -> ExitCode {
    if let Stop::Faulted(fault) = stop {
        terminal::report(&anyhow::anyhow!("{fault}"));
    }
    status_of(stop)
}

/// For the commands that only measure a program, and so fail for its fault but not for its status.
pub fn report_any_fault(console: &Console) -> ExitCode {
    match console.stop() {
        Some(fault @ Stop::Faulted(_)) => report_stop(&fault),
        _ => ExitCode::SUCCESS,
    }
}

/// What the command should end with.
pub fn status_of(stop: &Stop) -> ExitCode {
    match stop {
        // A status of 256 must not read as success.
        Stop::Exited(status) => ExitCode::from(u8::try_from(*status).unwrap_or(u8::MAX)),
        Stop::Faulted(_) => ExitCode::from(FAULT_STATUS),
    }
}
