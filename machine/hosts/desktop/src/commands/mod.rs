//! The command line. Each command is a file with its `Args` and their `run`.

mod audio_devices;
mod bench;
mod build;
mod check;
mod completions;
mod crtc;
mod doctor;
mod export;
mod info;
mod inspect;
mod list;
mod new;
mod new_c;
mod play;
mod profile;
mod run;
mod size;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::target::Target;

const EXAMPLES: &str = "\
Examples:
  x4k                            choose a game
  x4k run tsh                    play one
  x4k game.x4k                   play a file: short for x4k run game.x4k
  x4k GAME.X                     run an X68000 program
  x4k new mygame                 start your own
  x4k run mygame --watch         play it, rebuilding on every change
  x4k export mygame -o a.html    make a web page that plays it
  x4k size mygame                see where its bytes went
  x4k doctor mygame              find out why the picture is wrong
  x4k crtc solve 384x256         get the registers of a screen mode

TARGET is a bundled game's name, a .x4k file, a 68000 ELF file, a .rs file or a project folder;
or an X68000 program, whose name ends in .X or .R.
Numbers may be written 69, 0x45 or '$45'. X4K_HOME overrides the folder of settings and saves.";

/// A virtual console with a 68000, the X68000's video hardware and a 4096-byte limit.
#[derive(Parser)]
#[command(name = "x4k", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    sound: crate::sound::SoundOptions,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Args>),
    List(list::Args),
    Info(info::Args),
    New(new::Args),
    Build(build::Args),
    Export(export::Args),
    Check(check::Args),
    Size(size::Args),
    Play(play::Args),
    AudioDevices(audio_devices::Args),
    Inspect(inspect::Args),
    Doctor(doctor::Args),
    Crtc(crtc::Args),
    Profile(profile::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

impl Cli {
    /// `x4k FILE` is short for `x4k run FILE`.
    pub fn from_arguments() -> Self {
        let mut arguments: Vec<OsString> = std::env::args_os().collect();
        let is_option = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
        let is_command =
            |word: &OsString| word == "help" || Self::command().find_subcommand(word).is_some();
        let words = arguments.get(1..).unwrap_or_default();
        let words = words.split(|word| word == "--").next().unwrap_or_default();
        // After an option, any word may be its value.
        let reach = if words.first().is_some_and(is_option) {
            words.len()
        } else {
            1
        };
        let mut candidates = words.iter().take(reach).filter(|word| !is_option(word));
        if !candidates.clone().any(is_command)
            && candidates.any(|word| Target::is_meant_by(word.as_ref()))
            && Self::try_parse_from(&arguments).is_err()
        {
            arguments.insert(1, "run".into());
        }
        Self::parse_from(arguments)
    }

    pub fn run(self) -> Result<ExitCode> {
        match self.command {
            None => crate::live::run(None, &self.sound),
            Some(Command::Run(args)) => args.run(),
            Some(Command::List(args)) => args.run(),
            Some(Command::Info(args)) => args.run(),
            Some(Command::New(args)) => args.run(),
            Some(Command::Build(args)) => args.run(),
            Some(Command::Export(args)) => args.run(),
            Some(Command::Check(args)) => args.run(),
            Some(Command::Size(args)) => args.run(),
            Some(Command::Play(args)) => args.run(),
            Some(Command::AudioDevices(args)) => args.run(),
            Some(Command::Inspect(args)) => args.run(),
            Some(Command::Doctor(args)) => args.run(),
            Some(Command::Crtc(args)) => args.run(),
            Some(Command::Profile(args)) => args.run(),
            Some(Command::Bench(args)) => args.run(),
            Some(Command::Completions(args)) => args.run(),
        }
    }
}
