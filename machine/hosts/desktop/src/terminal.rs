//! Output for people and for scripts. Colour follows `NO_COLOR` and whether there is a terminal.

use std::fmt::{Arguments, Display};
use std::io::{self, IsTerminal, Write};
use std::sync::{Once, OnceLock};
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use x4k_cart::{BUDGET, abridged, printable, steers_terminal};

use crate::spool::{MAX_WAITING_BYTES, Spool};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();

/// `println!` that never panics, and is silent once a write has failed. Pass a cartridge's own text
/// through `printable` first.
macro_rules! say {
    ($($argument:tt)*) => {
        $crate::terminal::to_stdout(format_args!("{}\n", format_args!($($argument)*)))
    };
}

/// `eprintln!` that never panics.
macro_rules! tell {
    ($($argument:tt)*) => {
        $crate::terminal::to_stderr(format_args!("{}\n", format_args!($($argument)*)))
    };
}

/// Why standard output takes no more.
#[derive(Clone, Copy, PartialEq)]
pub enum OutputLoss {
    /// As `head` does, which is no failure.
    ReaderLeft,
    Failed,
}

static OUTPUT_LOSS: OnceLock<OutputLoss> = OnceLock::new();

pub fn output_loss() -> Option<OutputLoss> {
    OUTPUT_LOSS.get().copied()
}

/// For standard output and standard error.
static SPOOLS: OnceLock<[Spool; 2]> = OnceLock::new();

/// From now on printing never waits for the reader, so that a window stays alive.
pub fn stop_blocking() {
    SPOOLS.get_or_init(|| [Spool::new(write_stdout), Spool::new(write_stderr)]);
}

/// Waits until all that was printed has been written.
pub fn drain() {
    SPOOLS.get().into_iter().flatten().for_each(Spool::drain);
}

pub fn to_stdout(text: Arguments) {
    static WARNING: Once = Once::new();
    match SPOOLS.get() {
        None => write_stdout(&text.to_string()),
        Some([spool, _]) if spool.push(text.to_string()) => {}
        Some(_) => WARNING.call_once(|| {
            let limit = MAX_WAITING_BYTES >> 20;
            warn(format!(
                "standard output is {limit} MiB behind, so some of it is left out"
            ));
        }),
    }
}

pub fn to_stderr(text: Arguments) {
    match SPOOLS.get() {
        None => write_stderr(&text.to_string()),
        Some([_, spool]) => drop(spool.push(text.to_string())),
    }
}

/// A failure is only noted, as the command may still have files to write and a status to give.
fn write_stdout(text: &str) {
    let mut stdout = anstream::stdout().lock();
    if output_loss().is_none()
        && let Err(error) = stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush())
    {
        OUTPUT_LOSS.get_or_init(|| {
            if error.kind() == io::ErrorKind::BrokenPipe {
                return OutputLoss::ReaderLeft;
            }
            report(&anyhow::Error::new(error).context("cannot write to standard output"));
            OutputLoss::Failed
        });
    }
}

fn write_stderr(text: &str) {
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn say_json(value: &impl Serialize) {
    let json = serde_json::to_string_pretty(value).expect("reports are plain data");
    // JSON need escape only the first 32 controls. The others can stand only inside strings.
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if steers_terminal(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    say!("{escaped}");
}

pub fn warn(message: impl Display) {
    tell!(
        "{YELLOW}warning:{YELLOW:#} {}",
        printable(&abridged(&format!("{message:#}")))
    );
}

/// Tells of something that was done on the side, or warns that it was not.
pub fn tell_outcome(outcome: anyhow::Result<String>) {
    match outcome {
        Ok(text) => tell!("{}", printable(&text)),
        Err(error) => warn(error),
    }
}

pub fn report(error: &anyhow::Error) {
    match error.downcast_ref() {
        Some(x4k_compiler::Error::Source(diagnostics)) => {
            // They quote the project, whose escapes could not be told from the colours.
            let plain = diagnostics.to_string();
            let safe = printable(&abridged(&plain));
            if safe != plain {
                tell!("{safe}");
            } else {
                tell!("{diagnostics:#}");
            }
        }
        _ => tell!(
            "{RED}error:{RED:#} {}",
            printable(&abridged(&format!("{error:#}")))
        ),
    }
}

/// How much of the budget is used, in colour.
pub fn budget_bar(stored: usize) -> String {
    const WIDTH: usize = 32;
    let full = (stored * WIDTH).div_ceil(BUDGET).min(WIDTH);
    let (style, rest) = match BUDGET.checked_sub(stored) {
        Some(free @ 256..) => (GREEN, format!("{free} free")),
        Some(free) => (YELLOW, format!("{free} free")),
        None => (RED, format!("{} over", stored - BUDGET)),
    };
    let (used, empty) = ("█".repeat(full), "░".repeat(WIDTH - full));
    format!("{style}{used}{style:#}{DIM}{empty}{DIM:#} {stored} of {BUDGET} bytes, {rest}")
}

/// Prints what a program writes to the debug port, without any control sequence in it.
#[derive(Default)]
pub struct DebugPrinter {
    /// The start of a character whose other bytes are still to come.
    unfinished: Vec<u8>,
}

impl DebugPrinter {
    pub fn print(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            to_stdout(format_args!("{}", self.clean(bytes)));
        }
    }

    fn clean(&mut self, bytes: &[u8]) -> String {
        let mut bytes = [&self.unfinished, bytes].concat();
        bytes.retain(|byte| *byte != b'\r');
        let tail = bytes
            .utf8_chunks()
            .last()
            .map_or(&[][..], |chunk| chunk.invalid());
        let may_go_on = str::from_utf8(tail).is_err_and(|error| error.error_len().is_none());
        self.unfinished = bytes.split_off(bytes.len() - if may_go_on { tail.len() } else { 0 });
        printable(&String::from_utf8_lossy(&bytes))
    }
}

/// A line on standard error that counts frames, if that is a terminal and the job is long.
pub struct Progress {
    total: Option<u64>,
    next_update: Option<Instant>,
    shown: bool,
}

impl Progress {
    pub fn new(total: Option<u64>) -> Self {
        let next_update = io::stderr()
            .is_terminal()
            .then(|| Instant::now() + Duration::from_secs(1));
        Self {
            total,
            next_update,
            shown: false,
        }
    }

    pub fn update(&mut self, frames: u64) {
        if self.next_update.is_some_and(|due| Instant::now() >= due) {
            self.next_update = Some(Instant::now() + Duration::from_millis(200));
            self.shown = true;
            let rest = match self.total {
                Some(total) => format!(" of {total} ({}%)", frames * 100 / total.max(1)),
                None => " (Ctrl-C ends the run)".to_owned(),
            };
            to_stderr(format_args!("\rframe {frames}{rest}"));
        }
    }

    /// Makes way for other output.
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.shown) {
            to_stderr(format_args!("\r{:60}\r", ""));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_may_span_frames_but_an_escape_never_passes() {
        let mut printer = DebugPrinter::default();
        let pieces = [&b"a\xe3\x81"[..], b"\x82\r", b"\n\x1b[2J\xc2", b"\x9b\xff"]
            .map(|bytes| printer.clean(bytes));
        assert_eq!(pieces, ["a", "あ", "\n�[2J", "��"]);
    }
}
