//! X68000 programs on the desktop: their options, their drive, and powering them on.

mod drive;
mod folder;
mod follower;
mod packing;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use x4k_cart::printable_line;
use x4k_console::Console;
use x4k_human68k::{Bundle, FONT, Human68k, Launch, Program, calendar_at};
use x4k_player::{Boot, Mark, file_stem};

pub use self::drive::StandardInput;
use self::drive::{Drive, Writes};
use self::folder::Folder;
pub use self::follower::Follower;
use crate::target::Target;
use crate::{files, home, number, terminal};

const CONTROLS: &str = "\
Keyboard: all of it goes to the program
Joystick: the keys that move, A and B
F12: the menu, where the hotkeys work
Right Ctrl: hotkeys while held (not in a page)";

#[derive(clap::Args)]
#[command(next_help_heading = "For an X68000 program (.X or .R)")]
#[group(id = "x68000")]
pub struct Options {
    /// Drive A:, which `x4k run` lets it change [default: its own folder, which stays as it is]
    #[arg(long, value_name = "DIR")]
    drive: Option<PathBuf>,
    /// Run a driver first, as in --resident 'ZMUSIC.X -t100'; may be given more than once
    #[arg(long, value_name = "COMMAND")]
    resident: Vec<String>,
    /// Set a variable of its environment; may be given more than once
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    env: Vec<(String, String)>,
    /// Megabytes of memory, from 1 to 12 [default: 12]
    #[arg(long, value_name = "MB", value_parser = number::parse::<u32>)]
    megabytes: Option<u32>,
    /// Its command line
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        (text.split_once('=').filter(|(name, _)| !name.is_empty())).ok_or("write NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

/// How a command runs a program. By default it is the same every time, and changes no file.
#[derive(Clone, Copy, Default)]
pub struct Manner {
    /// It may change the drive that `--drive` names.
    pub may_write: bool,
    /// It has today's date, and the files that earlier plays kept apart.
    pub is_played: bool,
    /// The machine goes on after the program has ended.
    pub stays: bool,
    pub input: StandardInput,
}

/// A program, ready to run.
pub struct Loaded {
    pub boot: Boot,
    pub files_read: Vec<PathBuf>,
    drive: Drive,
}

impl Loaded {
    pub fn follower(&self, logs_calls: bool) -> Follower {
        Follower::new(Some(self.drive.clone()), logs_calls, Mark::default())
    }

    /// What a web page needs. Tells which files that gives away.
    pub fn bundle(&mut self) -> Result<Bundle> {
        let files = packing::files_of(&self.drive.folder, &mut self.files_read)?;
        let names = Vec::from_iter(files.iter().map(|(path, _)| path.clone()));
        let root = self.drive.folder.root().display();
        terminal::tell_outcome(Ok(format!(
            "The page carries the files in {root}: {}",
            some_of(&names)
        )));
        Ok(Bundle {
            start: self.boot.start().clone(),
            files,
        })
    }
}

fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 12;
    match names.split_at_checked(SHOWN) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

fn within(folder: &str, name: &str) -> String {
    match folder {
        "" => name.to_owned(),
        _ => format!("{folder}/{name}"),
    }
}

fn name_of(program: &Path) -> String {
    program
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Names a program's states and its files that are kept apart. Many programs are called MAIN.X.
pub fn stem_of(program: &Path) -> String {
    let real = program.canonicalize().unwrap_or(program.to_owned());
    let place = crc32fast::hash(real.as_os_str().as_encoded_bytes());
    format!("{}-{place:08x}", file_stem(&name_of(program)))
}

fn read_program(path: &Path, arguments: Vec<String>, drive: &Folder) -> Result<Program> {
    let folder = drive.path_of(files::folder_of(path)).unwrap_or_default();
    Ok(Program {
        path: within(&folder, &name_of(path)),
        file: files::read(path)?,
        arguments,
    })
}

impl Options {
    pub fn has_drivers(&self) -> bool {
        !self.resident.is_empty()
    }

    fn is_about_starting(&self) -> bool {
        self.has_drivers()
            || !self.env.is_empty()
            || self.megabytes.is_some()
            || !self.arguments.is_empty()
    }

    fn refuse_any(&self) -> Result<()> {
        ensure!(
            self.drive.is_none() && !self.is_about_starting(),
            "--drive, --resident, --env, --megabytes and arguments after `--` are for X68000 programs, whose names end in .X or .R"
        );
        Ok(())
    }

    fn drive(&self, program: Option<&Path>, manner: Manner) -> Result<Option<Drive>> {
        let (root, writes) = match (&self.drive, program) {
            (Some(root), _) if manner.may_write => (&**root, Writes::InPlace),
            (Some(root), _) => (&**root, Writes::Nowhere),
            (None, Some(path)) if manner.is_played => (
                files::folder_of(path),
                Writes::Apart(home::path("drives")?.join(stem_of(path))),
            ),
            (None, Some(path)) => (files::folder_of(path), Writes::Nowhere),
            (None, None) => return Ok(None),
        };
        Ok(Some(Drive {
            folder: Folder::open(root)?,
            writes,
            input: manner.input,
        }))
    }

    /// `None` if the target is no X68000 program.
    pub fn load(&self, target: &Target, manner: Manner) -> Result<Option<Loaded>> {
        let Some(path) = target.x68000_program() else {
            return self.refuse_any().map(|()| None);
        };
        ensure!(
            !matches!(target, Target::DebugBinary(_)),
            "--debug is for Rust source, and this is an X68000 program"
        );
        let drive = self
            .drive(Some(path), manner)?
            .context("it has no folder")?;
        let mut files_read = vec![path.to_owned()];
        let program = read_program(path, self.arguments.clone(), &drive.folder)?;
        let mut launch = Launch::new(program, Arc::new(drive.clone()), FONT);
        for command in &self.resident {
            // A path with spaces in it can only be given without arguments.
            let mut words = match Path::new(command).is_file() {
                true => vec![command.clone()],
                false => command.split_whitespace().map(str::to_owned).collect(),
            };
            ensure!(!words.is_empty(), "--resident needs a program's name");
            let driver = PathBuf::from(words.remove(0));
            launch
                .drivers
                .push(read_program(&driver, words, &drive.folder)?);
            files_read.push(driver);
        }
        if self.drive.is_some() {
            launch.folder = drive.folder.path_of(Path::new(".")).unwrap_or_default();
        }
        launch.environment = self.env.clone();
        launch.megabytes = self.megabytes.unwrap_or(launch.megabytes);
        launch.keeps_running = manner.stays;
        let mut console = launch.start()?;
        if manner.is_played {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            console.set_calendar(calendar_at(now.as_secs()));
        }
        let mut start = console.snapshot();
        let label = &mut Arc::make_mut(&mut start.cartridge).label;
        (label.description, label.controls) = ("An X68000 program".into(), CONTROLS.into());
        let boot = Boot::new(start, Arc::new(drive.clone()))?;
        Ok(Some(Loaded {
            boot,
            files_read,
            drive,
        }))
    }

    /// For the commands that only study a run. `None` if the target is no X68000 program.
    pub fn power_on(&self, target: &Path) -> Result<Option<Console>> {
        let manner = Manner {
            stays: self.has_drivers(),
            ..Manner::default()
        };
        let loaded = self.load(&Target::find(target)?, manner)?;
        Ok(loaded.map(|it| it.boot.power_on()))
    }

    /// Gives the machine of a state or a replay its drive, which those do not hold.
    pub fn attach(
        &self,
        console: &mut Console,
        target: Option<&Target>,
        manner: Manner,
        logs_calls: bool,
    ) -> Result<Follower> {
        let Some(saved) = console.host().map(|system| system.save()) else {
            return self.refuse_any().map(|()| Follower::default());
        };
        if self.is_about_starting() {
            bail!("the program has already started in this file, so only --drive can be given");
        }
        let drive = self.drive(target.and_then(Target::x68000_program), manner)?;
        match &drive {
            Some(drive) => {
                let system = Human68k::new(Arc::new(drive.clone()));
                console.set_host(x4k_console::Host::restored(&system, &saved)?);
            }
            None => terminal::warn(format!(
                "{} finds only the files that it wrote itself; name the program too, or give --drive",
                printable_line(&console.cartridge().label.title)
            )),
        }
        Ok(Follower::new(drive, logs_calls, Mark::of(console)))
    }
}
