//! What the commands that study a program share: the run, and tables of registers and findings.

use std::path::PathBuf;

use anyhow::Result;
use x4k_cart::printable;
use x4k_console::{Console, Stop};
use x4k_inspect::registers::Register;
use x4k_inspect::{Finding, Severity};
use x4k_player::{Mark, Session};

use crate::terminal::{BOLD, DIM, GREEN, Progress, RED, YELLOW};
use crate::x68000::{self, Follower, Manner};
use crate::{files, input, number, target};

/// Eleven seconds: past the set-up of any program.
const USUAL_FRAMES: u64 = 600;
const TEXT_WIDTH: usize = 96;

/// A run with no window, sound or debug output.
#[derive(clap::Args)]
pub struct Subject {
    /// A bundled game, a .x4k file, a 68000 ELF file, a .rs file, a project folder or an X68000 program
    #[arg(default_value = ".", conflicts_with_all = ["replay", "load_state"])]
    target: PathBuf,
    /// How many frames to run, unless the program ends first [default: 600, or all of a script or replay]
    #[arg(long, value_name = "N", value_parser = number::parse::<u64>)]
    frames: Option<u64>,
    /// Play a script of timed presses, or the input of a replay
    #[arg(long, value_name = "SCRIPT")]
    input: Option<PathBuf>,
    /// Seed of the game's random numbers [default: 0]
    #[arg(long, value_name = "N", value_parser = number::parse::<u32>)]
    seed: Option<u32>,
    /// Play a recording, with the cartridge that it carries
    #[arg(long, value_name = "FILE", conflicts_with_all = ["input", "seed", "debug"])]
    replay: Option<PathBuf>,
    /// Start from a save state, with the cartridge that it carries
    #[arg(long, value_name = "FILE", conflicts_with_all = ["replay", "seed", "debug"])]
    load_state: Option<PathBuf>,
    #[command(flatten)]
    debug: target::DebugOption,
    #[command(flatten)]
    x68000: x68000::Options,
    /// Print its IOCS, DOS and FPACK calls on standard error, with their frames and callers
    #[arg(long)]
    log_calls: bool,
}

impl Subject {
    /// Calls `run_frame` for each frame, until the program stops, and gives the console back.
    pub fn run(
        &self,
        mut run_frame: impl FnMut(&mut Console) -> Result<(), Stop>,
    ) -> Result<Console> {
        let session = self.run_session(|session| {
            session.stop_keyframes();
            session.run_with(&mut run_frame)
        });
        session.map(Session::into_console)
    }

    /// As [`Self::run`], for a command that looks into the run's past.
    pub fn run_session(
        &self,
        mut run_frame: impl FnMut(&mut Session) -> Result<(), Stop>,
    ) -> Result<Session> {
        let (mut console, track) = match (&self.replay, &self.load_state) {
            (Some(path), _) => files::load(path, files::parse_replay)
                .map(|(console, track)| (console, Some(track)))?,
            (None, Some(path)) => {
                let console = files::load_state(path)?;
                let input = input::load(self.input.as_deref(), console.frame())?;
                (console, input.map(|opening| opening.script))
            }
            (None, None) => {
                let input = input::load(self.input.as_deref(), 0)?;
                let (is_scripted, mut opening) = (input.is_some(), input.unwrap_or_default());
                opening.seed = self.seed.or(opening.seed);
                let (console, script) = match self.x68000.power_on(&self.target)? {
                    Some(console) => (console, opening.script),
                    None => opening.power_on(target::load(&self.target, self.debug)?),
                };
                (console, is_scripted.then_some(script))
            }
        };
        if self.replay.is_some() || self.load_state.is_some() {
            (self.x68000).attach(&mut console, None, Manner::default(), false)?;
        }
        let mut follower = Follower::new(None, self.log_calls, Mark::of(&console));
        let scripted = track
            .as_ref()
            .map(|track| track.end().saturating_sub(console.frame()));
        let frames = self.frames.or(scripted).unwrap_or(USUAL_FRAMES);
        let mut session = Session::new(console, track.unwrap_or_default());
        let mut progress = Progress::new(Some(frames));
        for frame in 0..frames {
            let result = run_frame(&mut session);
            follower.follow(session.console());
            if result.is_err() {
                break;
            }
            progress.update(frame);
        }
        follower.finish(session.console())?;
        Ok(session)
    }
}

pub fn say_heading(title: &str) {
    say!("\n{BOLD}{title}{BOLD:#}");
}

pub fn say_registers(registers: &[Register]) {
    for register in registers {
        let Register {
            name,
            address,
            value,
            meaning,
            ..
        } = register;
        let hex = register.hex();
        say!("  {name:10}{DIM}${address:06X}{DIM:#} {hex:>6} {value:>5}  {meaning}");
    }
}

pub fn say_finding(finding: &Finding) {
    let Finding {
        code,
        severity,
        message,
        fix,
        ..
    } = finding;
    let style = if *severity == Severity::Error {
        RED
    } else {
        YELLOW
    };
    let label = format!("{severity}[{code}]:");
    say!("{style}{label}{style:#}{}", hanging(message, label.len()));
    let since = finding.frame.map(|frame| format!("from frame {frame}"));
    match (&finding.place, since) {
        (Some(place), since) => say!("  --> {place}, {}", since.unwrap_or_default()),
        (None, Some(since)) => say!("  --> {since}"),
        (None, None) => {}
    }
    if let Some(source) = finding
        .place
        .as_ref()
        .and_then(|place| place.source.as_ref())
    {
        say!("   |  {}", printable(source));
    }
    say!("  {GREEN}fix:{GREEN:#}{}", hanging(fix, "  fix:".len()));
}

/// The text, broken into indented lines, to follow a label that ends at `column`.
fn hanging(text: &str, mut column: usize) -> String {
    const INDENT: &str = "      ";
    let mut lines = String::new();
    for word in printable(text).split_whitespace() {
        if column + 1 + word.len() > TEXT_WIDTH {
            lines.extend(["\n", INDENT]);
            column = INDENT.len();
        }
        lines.extend([" ", word]);
        column += 1 + word.len();
    }
    lines
}
