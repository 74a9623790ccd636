//! `x4k play`

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use x4k_assets::mml::{self, Dialect, Kind, Score};
use x4k_assets::sample::{self, SampledEffect};
use x4k_cart::Effort;
use x4k_compiler::{Options, Project};
use x4k_console::{CLOCK_HZ, Console, SAMPLE_RATE, Sample, Stop};

use crate::capture::{MAX_WAV_SECONDS, WavRecorder};
use crate::files::{self, Replacement};
use crate::sound::{SoundOptions, Speaker};
use crate::{interrupt, number, status, terminal};

/// The score goes through the same driver as a game's would. The program says when it has ended,
/// and then gives the last notes five seconds to ring.
const PROGRAM: &str = r#"#![no_std]
use x4k_sdk::prelude::*;

pub fn main() {
    unsafe { KIND::from_score(data!("score")) }.play();
    while sound::music_is_playing() || sound::effect_is_playing() {
        frame::present();
    }
    trace(0);
    frame::wait(275);
}
"#;

const LONGEST_SECONDS: f64 = MAX_WAV_SECONDS as f64;

/// Play a tune or an effect from an MML file, or a WAV file as a game would
#[derive(clap::Args)]
pub struct Args {
    /// The MML or WAV file
    tune: PathBuf,
    /// Which MML it is [default: mxdrv for a name that ends in .mus, else x4k]
    #[arg(long, value_name = "x4k|mxdrv")]
    dialect: Option<Dialect>,
    /// Record it instead of playing it. A tune that loops is recorded once through
    #[arg(long, value_name = "F.wav", conflicts_with_all = ["audio_device", "volume", "mute"])]
    wav: Option<PathBuf>,
    /// Stop after this long
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    seconds: Option<f64>,
    #[command(flatten)]
    sound: SoundOptions,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let piece = Piece::load(&self.tune, self.dialect)?;
        if let Some(path) = &self.wav {
            files::check_not_input(path, &Vec::from_iter(&piece.inputs))?;
            files::warn_of_ending(path, "wav");
            if self.seconds.is_none() && piece.seconds > LONGEST_SECONDS {
                bail!(
                    "{} lasts {:.0} hours, and a WAV file holds {}; record its start with --seconds",
                    self.tune.display(),
                    (piece.seconds / 3600.0).ceil(),
                    MAX_WAV_SECONDS / 3600
                );
            }
        }
        say!("{:.1} s, {} bytes", piece.seconds, piece.score.len());
        let program = PROGRAM.replace("KIND", &format!("{:?}", piece.kind));
        let project = Project::from_source("play", &program).with_file("score", piece.score);
        let cartridge =
            x4k_compiler::build(&project, Options::default())?.cartridge(Effort::Quick)?;
        let console = Console::new(cartridge);

        interrupt::catch();
        if let Some(path) = &self.wav {
            let once_through = piece.loops.then_some(piece.seconds);
            let seconds = self.seconds.or(once_through).unwrap_or(f64::MAX);
            let mut recorder = WavRecorder::new(Replacement::begin(path)?)?;
            perform(console, Some(seconds.min(LONGEST_SECONDS)), |samples| {
                recorder.push(samples)
            })?;
            recorder.finish()?;
        } else {
            let mut speaker = Speaker::open(&self.sound)?;
            if piece.loops && self.seconds.is_none() {
                say!("Ctrl-C stops it.");
            }
            let mut due = Instant::now();
            perform(console, self.seconds, |samples| {
                thread::sleep(due.saturating_duration_since(Instant::now()));
                speaker.push(samples, self.sound.gain());
                // After a stall, such as Ctrl-Z, the tune goes on from where it was.
                due = due.max(Instant::now() - Duration::from_millis(100));
                due += Duration::from_secs(samples.len() as u64) / SAMPLE_RATE;
                Ok(())
            })?;
        }
        Ok(status::report_end(None))
    }
}

/// What is to be played.
struct Piece {
    kind: Kind,
    score: Vec<u8>,
    /// Once through.
    seconds: f64,
    loops: bool,
    inputs: Vec<PathBuf>,
}

impl Piece {
    fn load(path: &Path, dialect: Option<Dialect>) -> Result<Self> {
        let (name, file) = (path.display().to_string(), files::read(path)?);
        let mut inputs = vec![path.to_owned()];
        if sample::is_recording(&name, &file) {
            let effect = SampledEffect::from_wav(&name, &file)?;
            return Ok(Self {
                kind: Kind::Effect,
                score: effect.bytes,
                seconds: effect.seconds,
                loops: false,
                inputs,
            });
        }
        let read_beside = &mut |name: &str| {
            let beside = path.with_file_name(name);
            let file = files::read(&beside)
                .map_err(|error| io::Error::other(error.root_cause().to_string()));
            inputs.push(beside);
            file
        };
        let dialect = dialect.or(Dialect::of_file(&name));
        let score = mml::compile_with(&file, Kind::Music, dialect, read_beside).context(name)?;
        describe(&score);
        Ok(Self {
            kind: Kind::Music,
            seconds: score.seconds(),
            loops: score.loops(),
            score: score.bytes,
            inputs,
        })
    }
}

/// Hands each frame's sound to `listener` until the tune has died away, or for `seconds`.
fn perform(
    mut console: Console,
    seconds: Option<f64>,
    mut listener: impl FnMut(&[Sample]) -> Result<()>,
) -> Result<()> {
    let mut samples_left = seconds.map_or(usize::MAX, |seconds| {
        (seconds * f64::from(SAMPLE_RATE)).round() as usize
    });
    let (mut has_ended, mut has_clipped) = (false, false);
    while samples_left > 0 && !status::is_asked_to_end(seconds.is_some()) {
        match console.run_frame() {
            Ok(()) => {}
            Err(Stop::Exited(_)) => break,
            Err(fault) => return Err(anyhow!("{fault}")),
        }
        let samples = &console.samples()[..console.samples().len().min(samples_left)];
        samples_left -= samples.len();
        listener(samples)?;

        let peak = samples
            .as_flattened()
            .iter()
            .map(|level| level.unsigned_abs())
            .max();
        if peak > Some(32_700) && !std::mem::replace(&mut has_clipped, true) {
            let time = console.clock() as f64 / CLOCK_HZ as f64;
            terminal::warn(format!(
                "the sound clips at {time:.1} s; turn some tracks down"
            ));
        }
        has_ended |= !console.debug_output().is_empty();
        if has_ended && peak == Some(0) {
            break;
        }
    }
    Ok(())
}

fn describe(score: &Score) {
    score.remarks.iter().for_each(terminal::warn);
    for track in &score.tracks {
        let lengths = match track.loop_start {
            None => bars(track.ticks),
            Some(0) => format!("a loop of {}", bars(track.ticks)),
            Some(start) => format!(
                "{}, then a loop of {}",
                bars(start),
                bars(track.ticks - start)
            ),
        };
        say!("{}: {lengths}", track.name);
    }
}

/// In bars of four quarter notes, with the ticks that are over.
fn bars(ticks: u64) -> String {
    let (whole, rest) = (ticks / Score::WHOLE_NOTE, ticks % Score::WHOLE_NOTE);
    let plural = if whole == 1 { "" } else { "s" };
    match (whole, rest) {
        (_, 0) => format!("{whole} bar{plural}"),
        (0, _) => format!("{rest}/{} of a bar", Score::WHOLE_NOTE),
        _ => format!("{whole} bar{plural} and {rest}/{}", Score::WHOLE_NOTE),
    }
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds =
        number::parse_real(text).filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("expected a number from 0 to {LONGEST_SECONDS}"))
}
