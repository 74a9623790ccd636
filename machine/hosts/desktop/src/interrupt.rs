//! What asks a run to end tidily: Ctrl-C, termination signals and the loss of standard output.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::{status, terminal};

static ASKED: AtomicBool = AtomicBool::new(false);

/// From now on the first signal only sets [`asked`]. A second ends the process at once.
pub fn catch() {
    // If a handler cannot be set, the default of ending at once is safe: files are replaced whole.
    let _ = ctrlc::set_handler(|| {
        if ASKED.swap(true, Ordering::Relaxed) {
            std::process::exit(status::INTERRUPTED.into());
        }
    });
}

pub fn asked() -> bool {
    ASKED.load(Ordering::Relaxed)
}

/// A run of a stated length outlives its standard output, so that its files and its status are the
/// ones asked for. Any other might never end.
pub fn ends_run(has_length: bool) -> bool {
    asked() || !has_length && terminal::output_loss().is_some()
}
