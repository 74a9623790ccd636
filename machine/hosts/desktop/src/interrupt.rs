//! What asks a run to end tidily: Ctrl-C and termination signals.

use std::sync::{OnceLock, RwLock};
use std::time::{Duration, Instant};

/// The status that a shell gives a process that Ctrl-C ended.
pub const STATUS: u8 = 130;
/// Signals come in bursts: `timeout` sends two, and people press twice.
const GRACE: Duration = Duration::from_secs(2);

static ASKED_AT: OnceLock<Instant> = OnceLock::new();
static ENDING: RwLock<()> = RwLock::new(());

/// From now on a signal only sets [`asked`]. One that comes well after the first ends the process.
pub fn catch() {
    // If a handler cannot be set, the default of ending at once is safe: files are replaced whole.
    let _ = ctrlc::set_handler(|| {
        ASKED_AT.get_or_init(Instant::now);
        if is_overdue() {
            let _turn = ENDING.write();
            std::process::exit(STATUS.into());
        }
    });
}

pub fn asked() -> bool {
    ASKED_AT.get().is_some()
}

/// Whether the end was asked for so long ago that nothing more should be waited for.
pub fn is_overdue() -> bool {
    ASKED_AT.get().is_some_and(|at| at.elapsed() > GRACE)
}

/// While this lives, no signal ends the process.
pub fn hold_off() -> impl Sized {
    ENDING.read()
}
