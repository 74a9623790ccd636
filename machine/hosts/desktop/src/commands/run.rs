//! `x4k run`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use x4k_cart::{Cartridge, Effort, is_elf, printable_line};

use crate::build_report::build_and_report;
use crate::capture::{OutputPaths, Outputs};
use crate::live::{self, Request, Viewer};
use crate::namesakes::Origin;
use crate::sound::SoundOptions;
use crate::target::{self, Loaded, Target};
use crate::watch::{self, Builds};
use crate::x68000::{self, Follower, Manner, StandardInput};
use crate::{files, gdb, headless, input, number, terminal};
use x4k_player::{Session, Start};

/// Play a game
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  x4k run fifteen
  x4k run mygame --watch --debug
  x4k run tsh --headless --frames 600 --screenshot tsh.png --wav tsh.wav
  x4k run mygame --watch --input bug.x4r
  x4k run fifteen --headless --input moves.txt --gif moves.gif
  x4k run HAS060.X --headless --drive . -- hello.s

An input script has one command a line:
  wait 60 | wait 1.5s | at 300 | tap start | tap right times 3 | hold right a for 30
  press a | release a | tap key:esc | type hello | point 100 80 | click 100 80")]
pub struct Args {
    /// A bundled game, a .x4k file, a 68000 ELF file, a .rs file, a project folder or an X68000 program
    #[arg(required_unless_present_any = ["replay", "load_state"])]
    target: Option<PathBuf>,
    /// No window or sound device. Starts with empty save RAM, and leaves the player's alone
    #[arg(long)]
    headless: bool,
    /// Rebuild and restart whenever a source file or an asset changes
    #[arg(long, conflicts_with_all = ["headless", "replay", "load_state"])]
    watch: bool,
    /// Open the inspector beside the game, as F1 does
    #[arg(long, conflicts_with_all = ["headless", "gdb"])]
    inspect: bool,
    /// End after this many frames [headless default: when the program, script or replay ends]
    #[arg(long, value_name = "N", value_parser = number::parse::<u64>)]
    frames: Option<u64>,
    /// Seed of the game's random numbers [default: 0 with --headless or --gdb, else the time]
    #[arg(long, value_name = "N", value_parser = number::parse::<u32>, conflicts_with_all = ["replay", "load_state"])]
    seed: Option<u32>,
    /// Play a script of timed presses, or the input of a replay
    #[arg(long, value_name = "SCRIPT")]
    input: Option<PathBuf>,
    /// Play a recording, with the cartridge that it carries
    #[arg(long, value_name = "FILE", conflicts_with_all = ["input", "load_state"])]
    replay: Option<PathBuf>,
    /// Start from a save state, with the cartridge that it carries
    #[arg(long, value_name = "FILE")]
    load_state: Option<PathBuf>,
    /// Wait for gdb-multiarch on this loopback port; 0 picks a free one
    #[arg(long, value_name = "PORT", value_parser = number::parse::<u16>, conflicts_with = "watch")]
    gdb: Option<u16>,
    #[command(flatten)]
    debug: target::DebugOption,
    #[command(flatten)]
    sound: SoundOptions,
    #[command(flatten)]
    outputs: OutputPaths,
    #[command(flatten)]
    x68000: x68000::Options,
    /// Go on after it has ended well, to see its last picture [default: with --resident, in a window or for --frames]
    #[arg(long)]
    stay: bool,
    /// Print its IOCS, DOS and FPACK calls on standard error, with their frames and callers
    #[arg(long)]
    log_calls: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let target = (self
            .target
            .as_deref()
            .map(|name| Target::find_with(name, self.debug)))
        .transpose()?;
        let program = target.as_ref().and_then(Target::x68000_program);
        ensure!(
            program.is_none() || !self.watch,
            "--watch does not take an X68000 program"
        );
        let builds = target
            .clone()
            .filter(|_| self.watch)
            .map(watch::watch)
            .transpose()?;
        let named = [
            target.as_ref().and_then(Target::path),
            self.input.as_deref(),
        ];
        let mut inputs = named.into_iter().flatten().map(Path::to_owned).collect();
        let mut follower = Follower::default();
        let (start, stem) =
            self.start(target.as_ref(), builds.as_ref(), &mut inputs, &mut follower)?;
        self.outputs
            .check(&inputs, self.load_state.as_deref(), self.replay.as_deref())?;
        let outputs = Outputs::begin(&self.outputs, follower)?;
        if self.is_played() {
            return live::run(
                Some(Request {
                    game: x4k_player::Request {
                        start,
                        stem,
                        frames: self.frames,
                        outlasts_program: self.watch,
                    },
                    outputs,
                    builds,
                    inspect: self.inspect,
                }),
                &self.sound,
            );
        }
        let is_from_target = matches!(start, Start::PowerOn(..));
        let session = start.into_session();
        let is_scripted = self.headless && (self.input.is_some() || self.replay.is_some());
        let frames = self
            .frames
            .or(is_scripted.then(|| session.scripted_frames_left()));
        let Some(port) = self.gdb else {
            return headless::run(session, frames, outputs);
        };
        let file = match target {
            Some(Target::Binary(path)) if is_from_target => Some(files::read(&path)?),
            _ => None,
        };
        let viewer = (!self.headless).then(|| Viewer::open(session.console(), &self.sound));
        gdb::run(gdb::Request {
            port,
            session,
            elf: file.filter(|file| is_elf(file)),
            frames,
            outputs,
            viewer: viewer.transpose()?,
        })
    }

    /// Only then are the user's records used.
    fn is_played(&self) -> bool {
        !self.headless && self.gdb.is_none()
    }

    fn manner(&self) -> Manner {
        let is_scripted = self.input.is_some() || self.replay.is_some();
        let has_length = self.frames.is_some();
        Manner {
            may_write: self.replay.is_none(),
            is_played: self.is_played() && self.replay.is_none(),
            stays: self.stay || self.x68000.has_drivers() && (!self.headless || has_length),
            input: match (self.headless && !is_scripted, has_length) {
                (false, _) => StandardInput::Keyboard,
                (true, false) => StandardInput::Ours,
                (true, true) => StandardInput::OursIfAny,
            },
        }
    }

    /// Also returns the stem of the game's save, adds the files that the target is made from to
    /// `inputs`, and sets `follower` up for an X68000 program.
    fn start(
        &self,
        target: Option<&Target>,
        builds: Option<&Builds>,
        inputs: &mut Vec<PathBuf>,
        follower: &mut Follower,
    ) -> Result<(Start, Option<String>)> {
        let mut session_of = |mut console, track| {
            *follower =
                (self.x68000).attach(&mut console, target, self.manner(), self.log_calls)?;
            anyhow::Ok(Session::new(console, track))
        };
        let program = target.and_then(Target::x68000_program);
        let start = match (&self.replay, &self.load_state) {
            (Some(path), _) => {
                let (console, track) = files::load(path, files::parse_replay)?;
                Start::Replay(session_of(console, track)?)
            }
            (None, Some(path)) => {
                let console = files::load_state(path)?;
                let input = input::load(self.input.as_deref(), console.frame())?;
                Start::State(session_of(console, input.unwrap_or_default().script)?)
            }
            (None, None) => {
                let target = target.context("name a game")?;
                let Some(loaded) = self.x68000.load(target, self.manner())? else {
                    return self.power_on(target, builds, inputs);
                };
                *follower = loaded.follower(self.log_calls);
                inputs.extend(loaded.files_read);
                let input = input::load(self.input.as_deref(), 0)?;
                Start::Boot(loaded.boot, input.unwrap_or_default().script)
            }
        };
        if let Some(path) = program {
            return Ok((start, Some(x68000::stem_of(path))));
        }
        let named = target.and_then(|target| {
            let warn = |_| terminal::warn("the target does not build, so the file's own game runs");
            target.load(Effort::Quick).map_err(warn).ok()
        });
        if let Some(named) = &named {
            self.warn_if_different(&named.cartridge, start.cartridge());
            inputs.extend_from_slice(&named.files_read);
        }
        let stem = match named.filter(|it| it.cartridge.label.id == start.cartridge().label.id) {
            _ if !self.is_played() => None,
            Some(named) => named.stem(),
            None => target::stem_of(start.cartridge(), &Origin::Unknown),
        };
        Ok((start, stem))
    }

    fn power_on(
        &self,
        target: &Target,
        builds: Option<&Builds>,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<(Start, Option<String>)> {
        let mut opening = input::load(self.input.as_deref(), 0)?.unwrap_or_default();
        opening.seed = self.seed.or(opening.seed);
        let loaded = match (target, builds) {
            (_, Some(builds)) => first_good_build(builds)?,
            (_, None) if target.is_source() && !self.headless => {
                build_and_report(target, Effort::Quick)?
            }
            (_, None) => target.load(Effort::Quick)?,
        };
        let stem = self.is_played().then(|| loaded.stem()).flatten();
        inputs.extend(loaded.files_read);
        Ok((Start::PowerOn(loaded.cartridge, opening), stem))
    }

    fn warn_if_different(&self, named: &Cartridge, carried: &Cartridge) {
        let [named_title, title] = [named, carried].map(|it| printable_line(&it.label.title));
        let advice = match self.replay {
            Some(_) => "; --input in place of --replay plays its input on the game as it is now",
            None => "",
        };
        if named.label.id != carried.label.id {
            terminal::warn(format!(
                "the file was made with {title}, not {named_title}, and runs that"
            ));
        } else if (named.program.raw(), &named.assets) != (carried.program.raw(), &carried.assets) {
            terminal::warn(format!(
                "the file was made with a different build of {title}, and runs that{advice}"
            ));
        }
    }
}

fn first_good_build(builds: &Builds) -> Result<Loaded> {
    let report = |error| {
        terminal::report(&error);
        tell!("Waiting for a change...");
    };
    builds
        .iter()
        .find_map(|build| build.map_err(report).ok())
        .context("cannot watch for changes")
}
