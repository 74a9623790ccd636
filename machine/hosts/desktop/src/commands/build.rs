//! `x4k build`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use x4k_cart::{Effort, printable};
use x4k_compiler::{Options, Project};
use x4k_export::Format;

use crate::build_report::build_and_report;
use crate::files;
use crate::target::{DebugOption, Target};

/// Make a cartridge
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  x4k build mygame -o mygame.x4k\n  x4k build mygame --emit asm | less"
)]
pub struct Args {
    /// A project folder, a .rs file, a 68000 ELF file, or a game to copy
    #[arg(default_value = ".")]
    target: PathBuf,
    /// Where to write it [default: the target's name with .x4k, or -debug.x4k; a listing goes to standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Pack in milliseconds instead of seconds, for about 2% more bytes
    #[arg(long)]
    quick: bool,
    /// Leave out the text of the source, which a cartridge otherwise holds for the inspector
    #[arg(long, conflicts_with = "emit")]
    no_source: bool,
    /// Write a listing instead of a cartridge
    #[arg(long, value_name = "WHAT")]
    emit: Option<Listing>,
    #[command(flatten)]
    debug: DebugOption,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Listing {
    /// The game's functions with their moves and drops, before any optimisation
    Mir,
    /// The optimised intermediate representation
    Ir,
    /// The 68000 code beside its source lines
    Asm,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let target = Target::find_with(&self.target, self.debug)?;
        if let Some(listing) = self.emit {
            let project = target.project()?;
            let text = printable(&listing.of(&project)?);
            match &self.output {
                Some(path) => {
                    files::check_not_input(path, &project.files_read())?;
                    files::replace(path, text.as_bytes())?;
                }
                None => say!("{}", text.trim_end()),
            }
            return Ok(ExitCode::SUCCESS);
        }
        let mut built = build_and_report(
            &target,
            if self.quick {
                Effort::Quick
            } else {
                Effort::Strongest
            },
        )?;
        let path = self
            .output
            .unwrap_or_else(|| default_output(&self.target, self.debug));
        files::check_not_input(&path, &built.files_read)?;
        if self.no_source {
            built.cartridge.debug.sources.forget_text();
        }
        files::replace(&path, &built.cartridge.to_bytes())?;
        files::warn_of_ending(&path, "x4k");
        if let Some(format) = Format::of(&path) {
            tell!("`x4k export` is the command for {format}");
        }
        tell!("wrote {}", printable(&path.display().to_string()));
        Ok(ExitCode::SUCCESS)
    }
}

impl Listing {
    fn of(self, project: &Project) -> Result<String> {
        Ok(match self {
            Self::Mir => x4k_compiler::mir_listing(project)?,
            Self::Ir => x4k_compiler::intermediate(project, Options::default())?.to_string(),
            Self::Asm => x4k_compiler::build(project, Options::default())?
                .image
                .listing(),
        })
    }
}

fn default_output(target: &Path, DebugOption { debug }: DebugOption) -> PathBuf {
    let real = target.canonicalize().unwrap_or_else(|_| target.to_owned());
    // These names say nothing, so their project's folder speaks for them.
    let named = match real
        .ancestors()
        .nth(1 + usize::from(real.ends_with("src/lib.rs")))
    {
        Some(folder) if real.ends_with("Cargo.toml") || real.ends_with("src/lib.rs") => folder,
        _ => &real,
    };
    // A dot in a folder's name begins no extension.
    let stem = if named.is_dir() {
        named.file_name()
    } else {
        named.file_stem()
    };
    let mut name = stem.unwrap_or("game".as_ref()).to_owned();
    name.push(if debug { "-debug.x4k" } else { ".x4k" });
    name.into()
}
