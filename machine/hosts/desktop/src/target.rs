//! TARGET: a bundled game's name, a cartridge, an ELF file, a `.rs` file, a project folder or an
//! X68000 program.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use x4k_cart::envelope::Kind;
use x4k_cart::{BUDGET, Cartridge, Effort, Program, import_elf, is_elf};
use x4k_compiler::{Options, PatternUse, Project};
use x4k_human68k::is_executable_name;

use crate::home::Home;
use crate::namesakes::{self, Origin};
use crate::{files, terminal};

/// Each bundled game's name and file.
pub const BUNDLED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

#[derive(Clone, Debug)]
pub enum Target {
    Bundled(&'static [u8]),
    /// A cartridge, an ELF file or an X68000 program.
    Binary(PathBuf),
    Source(PathBuf),
    /// Source to make a debug build of.
    DebugSource(PathBuf),
    /// A cartridge that is a debug build, and so may be over the budget.
    DebugBinary(PathBuf),
}

#[derive(Clone, Copy, Default, clap::Args)]
pub struct DebugOption {
    /// A debug build: it checks for overflow, keeps its variables readable, and may exceed the budget
    #[arg(long)]
    pub debug: bool,
}

/// A target's cartridge, and what is known of its making.
pub struct Loaded {
    pub cartridge: Cartridge,
    pub patterns: Vec<PatternUse>,
    pub files_read: Vec<PathBuf>,
    /// Packed just now, so that its size depends on the effort.
    pub is_fresh: bool,
    /// For a game that may have its id in common with others.
    origin: Option<Origin>,
}

/// What names the game's save and states, if its id alone may not do.
pub fn stem_of(cartridge: &Cartridge, origin: &Origin) -> Option<String> {
    let stem = namesakes::stem_for(cartridge, origin, &mut Home);
    let stem =
        stem.context("this game's records cannot be kept apart from those of others with its id");
    stem.map_err(terminal::warn).ok()
}

impl Loaded {
    pub fn build(project: &Project, effort: Effort) -> Result<Self> {
        let build = x4k_compiler::build(project, Options::default())?;
        let cartridge = build.cartridge(effort)?;
        if cartridge.program.is_over_budget() {
            terminal::warn(format!(
                "this debug build is over the budget, with {} stored bytes of {BUDGET}, and cannot \
                 be shipped",
                cartridge.program.stored_size()
            ));
        }
        let root_file = project
            .folder()
            .map(|folder| folder.join(project.root_file()));
        let may_clash = !project.has_own_id() || namesakes::has_title_as_id(&cartridge);
        Ok(Self {
            origin: root_file.filter(|_| may_clash).map(Origin::Source),
            cartridge,
            patterns: build.patterns,
            files_read: project.files_read(),
            is_fresh: true,
        })
    }

    /// As [`stem_of`].
    pub fn stem(&self) -> Option<String> {
        stem_of(&self.cartridge, self.origin.as_ref()?)
    }

    fn ready_made(cartridge: Cartridge) -> Self {
        Self {
            cartridge,
            patterns: Vec::new(),
            files_read: Vec::new(),
            is_fresh: false,
            origin: None,
        }
    }
}

impl Target {
    /// A bare name means the bundled game, unless a file or a project has that name here.
    pub fn find(name: &Path) -> Result<Self> {
        let is_project = name.join("Cargo.toml").exists();
        let bundled = BUNDLED
            .iter()
            .find(|(game, _)| name.as_os_str().eq_ignore_ascii_case(game));
        let is_source = name
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("rs"))
            || name.ends_with("Cargo.toml");
        Ok(match bundled {
            Some((_, file)) if !name.is_file() && !is_project => Self::Bundled(file),
            _ if !name.exists() => bail!(
                "there is no game or file named `{}`{}",
                name.display(),
                suggestion(name)
            ),
            _ if name.is_dir() && !is_project => {
                bail!(
                    "{} has no Cargo.toml, so it is not a project; `x4k new` makes one",
                    name.display()
                )
            }
            _ if is_project || is_source => Self::Source(name.to_owned()),
            _ => Self::Binary(name.to_owned()),
        })
    }

    /// As [`Self::find`], for a command that takes `--debug`.
    pub fn find_with(name: &Path, debug: DebugOption) -> Result<Self> {
        Ok(match Self::find(name)? {
            target if !debug.debug => target,
            Self::Source(path) => Self::DebugSource(path),
            Self::Binary(path) => Self::DebugBinary(path),
            bundled => {
                let folder = bundled.folder_in_source();
                Self::DebugSource(folder.context("a debug build is made from a game's project")?)
            }
        })
    }

    /// A bundled game's project is looked for in x4k's source, around the working folder or the command.
    pub fn folder_in_source(&self) -> Result<PathBuf> {
        let id = self.load(Effort::Quick)?.cartridge.label.id;
        let package = Path::new("games").join(id.rsplit('.').next().unwrap_or(&id));
        let places = [std::env::current_dir(), std::env::current_exe()];
        let around = places.iter().flatten().flat_map(|place| place.ancestors());
        (around.map(|folder| folder.join(&package)))
            .find(|folder| Project::open(folder).is_ok_and(|project| project.label.id == id))
            .with_context(|| format!("that is {} in x4k's source", package.display()))
    }

    pub fn is_source(&self) -> bool {
        matches!(self, Self::Source(_) | Self::DebugSource(_))
    }

    /// Whether a word on the command line is meant as a target, and not as a command.
    pub fn is_meant_by(word: &Path) -> bool {
        Self::find(word).is_ok() || word.extension().is_some() || word.components().count() > 1
    }

    pub fn load(&self, effort: Effort) -> Result<Loaded> {
        match self {
            Self::Bundled(file) => Ok(Loaded::ready_made(
                Cartridge::from_bytes(file).context("a bundled game is damaged")?,
            )),
            Self::Binary(path) | Self::DebugBinary(path) => files::load(path, |file| {
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                let advise = |kind, flag| {
                    anyhow!("this is a {kind}, not a cartridge; `x4k run` takes it after {flag}")
                };
                let cartridge = match Kind::of(file) {
                    Some(kind @ Kind::State) => return Err(advise(kind, "--load-state")),
                    Some(kind @ Kind::Replay) => return Err(advise(kind, "--replay")),
                    _ if is_elf(file) => import_elf(&name, file, effort)?,
                    _ if self.x68000_program().is_some() => bail!(
                        "this is an X68000 program, which only `run`, `info`, `inspect`, `doctor`, `profile`, `bench` and `export` to a page take"
                    ),
                    None if file.starts_with(b"HU") => {
                        bail!("this looks like an X68000 program, whose name must end in .X")
                    }
                    _ => Cartridge::from_debug_bytes(file)?,
                };
                self.check_kind(&cartridge.program)?;
                Ok(Loaded {
                    files_read: vec![path.clone()],
                    is_fresh: is_elf(file),
                    origin: path.canonicalize().ok().map(Origin::Built),
                    ..Loaded::ready_made(cartridge)
                })
            }),
            Self::Source(_) | Self::DebugSource(_) => Loaded::build(&self.project()?, effort),
        }
    }

    fn check_kind(&self, program: &Program) -> Result<()> {
        match self {
            Self::DebugBinary(_) if !program.is_debug_build() => {
                bail!("this is not a debug build, and --debug needs Rust source to make one")
            }
            Self::Binary(_) if program.is_over_budget() => bail!(
                "this debug build is over the budget, with {} stored bytes of {BUDGET}: it runs only \
                 with --debug, and cannot be shipped",
                program.stored_size()
            ),
            _ => Ok(()),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Bundled(_) => None,
            Self::Binary(path)
            | Self::Source(path)
            | Self::DebugBinary(path)
            | Self::DebugSource(path) => Some(path),
        }
    }

    /// An `.R` file has no header, so these go by their names, unless they hold something else.
    pub fn x68000_program(&self) -> Option<&Path> {
        let (Self::Binary(path) | Self::DebugBinary(path)) = self else {
            return None;
        };
        let is_ours = |file: Vec<u8>| Kind::of(&file).is_some() || is_elf(&file);
        let is_named_so = is_executable_name(&path.to_string_lossy()) && path.is_file();
        (is_named_so && !files::read(path).is_ok_and(is_ours)).then_some(path)
    }

    /// The project, for the commands that need source.
    pub fn project(&self) -> Result<Project> {
        match self {
            Self::Source(path) => Ok(Project::open(path)?),
            Self::DebugSource(path) => Ok(Project::open(path)?.with_debug(true)),
            _ => bail!("this needs Rust source: a `.rs` file or a project folder"),
        }
    }
}

/// Finds a target, and builds it quickly if it is source.
pub fn load(name: &Path, debug: DebugOption) -> Result<Cartridge> {
    let cartridge = Target::find_with(name, debug)?
        .load(Effort::Quick)?
        .cartridge;
    Ok(cartridge)
}

fn suggestion(name: &Path) -> String {
    let typed = name.to_string_lossy().to_lowercase();
    let folder = name.parent().unwrap_or(Path::new(""));
    let neighbours = Path::new(".")
        .join(folder)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let neighbours = neighbours
        .take(1000)
        .map(|entry| folder.join(entry.file_name()).display().to_string());
    let nearest = (BUNDLED
        .iter()
        .map(|(game, _)| (*game).to_owned())
        .chain(neighbours))
    .map(|candidate| {
        (
            strsim::damerau_levenshtein(&typed, &candidate.to_lowercase()),
            candidate,
        )
    })
    .filter(|(distance, candidate)| *distance <= 2 || candidate.starts_with(&format!("{typed}.")))
    .min_by_key(|(distance, _)| *distance);
    match nearest {
        Some((_, candidate)) => format!("; did you mean `{candidate}`?"),
        None => "; `x4k list` shows the games".to_owned(),
    }
}
