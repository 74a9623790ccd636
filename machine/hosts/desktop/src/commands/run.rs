//! `x4k run`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use x4k_cart::{Effort, Label, is_elf};
use x4k_console::Console;

use crate::build_report::build_and_report;
use crate::capture::{OutputPaths, Outputs};
use crate::live::{self, Request, Viewer};
use crate::sound::SoundOptions;
use crate::target::{Loaded, Target};
use crate::watch::{self, Builds};
use crate::{files, gdb, headless, number, terminal};
use x4k_player::{Session, Start};

/// Play a game
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  x4k run fifteen
  x4k run mygame --watch
  x4k run tsh --headless --frames 600 --screenshot tsh.png --wav tsh.wav
  x4k run fifteen --headless --input moves.txt --gif moves.gif

An input script has one command a line:
  wait 60 | wait 1.5s | at 300 | tap start | tap right times 3 | hold right a for 30
  press a | release a | tap key:esc | type hello | point 100 80 | click 100 80")]
pub struct Args {
    /// A bundled game, a .x4k file, a 68000 ELF file, a .rs file or a project folder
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
    /// Play a script of timed presses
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
    sound: SoundOptions,
    #[command(flatten)]
    outputs: OutputPaths,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let target = self.target.as_deref().map(Target::find).transpose()?;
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
        let start = self.start(target.as_ref(), builds.as_ref(), &mut inputs)?;
        self.outputs
            .check(&inputs, self.load_state.as_deref(), self.replay.as_deref())?;
        let outputs = Outputs::begin(&self.outputs)?;
        if !self.headless && self.gdb.is_none() {
            return live::run(
                Some(Request {
                    start,
                    frames: self.frames,
                    outputs,
                    builds,
                    inspect: self.inspect,
                }),
                &self.sound,
            );
        }
        let is_from_target = matches!(start, Start::PowerOn { .. });
        let session = start.without_save_ram();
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

    /// Adds the files that the target is made from to `inputs`.
    fn start(
        &self,
        target: Option<&Target>,
        builds: Option<&Builds>,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Start> {
        let script = files::load_script(self.input.as_deref())?.unwrap_or_default();
        let mut compare_with_target = |console: &Console| {
            if let Some(Ok(named)) = target.map(|target| target.load(Effort::Quick)) {
                warn_if_another_game(&named.cartridge.label, &console.cartridge().label);
                inputs.extend(named.files_read);
            }
        };
        if let Some(path) = &self.replay {
            let (console, track) = files::load_replay(path)?;
            compare_with_target(&console);
            return Ok(Start::Replay(Session::new(console, track)));
        }
        if let Some(path) = &self.load_state {
            let console = files::load_state(path)?;
            compare_with_target(&console);
            let script = script.delayed(console.frame());
            return Ok(Start::State(Session::new(console, script)));
        }
        let loaded = match (target.context("name a game")?, builds) {
            (_, Some(builds)) => first_good_build(builds)?,
            (source @ Target::Source(_), None) if !self.headless => {
                build_and_report(source, Effort::Quick)?
            }
            (target, None) => target.load(Effort::Quick)?,
        };
        inputs.extend(loaded.files_read);
        Ok(Start::PowerOn {
            cartridge: loaded.cartridge,
            seed: self.seed,
            script,
        })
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

fn warn_if_another_game(named: &Label, carried: &Label) {
    if named.id != carried.id {
        terminal::warn(format!(
            "the file was made with {}, not {}, and runs that",
            carried.title, named.title
        ));
    }
}
