//! Ctrl-C and termination signals, which ask a run to end tidily.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::status;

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
