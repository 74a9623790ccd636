//! What the command ends with.

use std::process::ExitCode;

use anyhow::Result;
use x4k_console::{Console, Stop};

use crate::interrupt;
use crate::terminal::{self, OutputLoss};

/// As Rust's own panics do.
const FAULT: u8 = 101;

/// A run of a stated length outlives its standard output, so that its files and its status are the
/// ones asked for. Any other might never end.
pub fn is_asked_to_end(has_length: bool) -> bool {
    interrupt::asked() || !has_length && terminal::output_loss().is_some()
}

/// Prints an error.
pub fn of_command(outcome: Result<ExitCode>) -> ExitCode {
    let outcome = outcome.inspect_err(terminal::report);
    terminal::drain();
    match outcome {
        Ok(status) if terminal::output_loss() != Some(OutputLoss::Failed) => status,
        _ => ExitCode::FAILURE,
    }
}

pub fn of_stop(stop: &Stop) -> u8 {
    match stop {
        // A status of 256 must not read as success.
        Stop::Exited(status) => u8::try_from(*status).unwrap_or(u8::MAX),
        Stop::Faulted(_) => FAULT,
    }
}

/// Prints a fault.
pub fn report_stop(stop: &Stop) -> ExitCode {
    if let Stop::Faulted(fault) = stop {
        terminal::report(&anyhow::anyhow!("{fault}"));
    }
    of_stop(stop).into()
}

/// For a run that has ended, whether or not its program has stopped.
pub fn report_end(stop: Option<Stop>) -> ExitCode {
    match stop {
        Some(stop) => report_stop(&stop),
        None if interrupt::asked() => interrupt::STATUS.into(),
        None => ExitCode::SUCCESS,
    }
}

/// For the commands that only measure a program, and so fail for its fault but not for its status.
pub fn report_any_fault(console: &Console) -> ExitCode {
    match console.stop() {
        Some(fault @ Stop::Faulted(_)) => report_stop(&fault),
        _ => ExitCode::SUCCESS,
    }
}
