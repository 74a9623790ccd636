//! A run with no window and no sound device.

use std::process::ExitCode;

use anyhow::Result;

use crate::capture::Outputs;
use crate::terminal::{DebugPrinter, Progress};
use crate::{interrupt, status};
use x4k_player::Session;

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
        outputs.follower.follow(console);
        // With no length to reach, the run might go on for ever without its sound.
        let gives_up = outputs.push_samples(console.samples()).is_some() && frames.is_none();
        progress.update(frame);
        if result.is_err() || gives_up || status::is_asked_to_end(frames.is_some()) {
            break;
        }
    }
    drop(progress);
    let status = status::report_end(result.err());
    outputs.finish(&session)?;
    Ok(status)
}
