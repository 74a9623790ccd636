//! `x4k build`

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use x4k_cart::{Cartridge, Effort, printable};
use x4k_compiler::{Options, PatternUse, Project};

use crate::target::Target;
use crate::terminal::{BOLD, DIM, budget_bar};
use crate::{files, home};

/// Make a cartridge
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  x4k build mygame -o mygame.x4k\n  x4k build mygame --emit asm | less"
)]
pub struct Args {
    /// A project folder, a .rs file, a 68000 ELF file, or a game to copy
    #[arg(default_value = ".")]
    target: PathBuf,
    /// Where to write it [default: the target's name with .x4k; a listing goes to standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Pack in milliseconds instead of seconds, for about 2% more bytes
    #[arg(long)]
    quick: bool,
    /// Write a listing instead of a cartridge
    #[arg(long, value_name = "WHAT")]
    emit: Option<Listing>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Listing {
    /// The optimised intermediate representation
    Ir,
    /// The 68000 code beside its source lines
    Asm,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let target = Target::find(&self.target)?;
        if let Some(listing) = self.emit {
            let text = printable(&listing.of(&target.project()?)?);
            match &self.output {
                Some(path) => files::replace(path, text.as_bytes())?,
                None => say!("{}", text.trim_end()),
            }
            return Ok(ExitCode::SUCCESS);
        }
        let cartridge = build_and_report(
            &target,
            if self.quick {
                Effort::Quick
            } else {
                Effort::Strongest
            },
        )?;
        let path = self.output.unwrap_or_else(|| default_output(&self.target));
        files::replace(&path, &cartridge.to_bytes())?;
        tell!("wrote {}", printable(&path.display().to_string()));
        Ok(ExitCode::SUCCESS)
    }
}

impl Listing {
    fn of(self, project: &Project) -> Result<String> {
        Ok(match self {
            Self::Ir => x4k_compiler::intermediate(project, Options::default())?.to_string(),
            Self::Asm => x4k_compiler::build(project, Options::default())?
                .image
                .listing(),
        })
    }
}

fn default_output(target: &Path) -> PathBuf {
    let real = target.canonicalize().unwrap_or_else(|_| target.to_owned());
    // These names say nothing, so their project's folder speaks for them.
    let named = match real
        .ancestors()
        .nth(1 + usize::from(real.ends_with("src/lib.rs")))
    {
        Some(folder) if real.ends_with("Cargo.toml") || real.ends_with("src/lib.rs") => folder,
        _ => &real,
    };
    let mut name = named.file_stem().unwrap_or("game".as_ref()).to_owned();
    name.push(".x4k");
    name.into()
}

/// Loads or builds the target, and tells how it stands against the budget.
pub fn build_and_report(target: &Target, effort: Effort) -> Result<Cartridge> {
    match target {
        Target::Source(_) => build_project(&target.project()?, effort),
        _ => Ok(report(target.load(effort)?, &[], effort)),
    }
}

pub fn build_project(project: &Project, effort: Effort) -> Result<Cartridge> {
    let build = x4k_compiler::build(project, Options::default())?;
    Ok(report(build.cartridge(effort)?, &build.patterns, effort))
}

fn report(cartridge: Cartridge, patterns: &[PatternUse], effort: Effort) -> Cartridge {
    let (stored, raw) = (
        cartridge.program.stored_size(),
        cartridge.program.raw().len(),
    );
    let change = match swap_last_size(&cartridge, effort) {
        Some(last) if last == stored => ", no change".to_owned(),
        Some(last) => format!(", {:+} since the last build", stored as i64 - last as i64),
        None => String::new(),
    };
    tell!(
        "{BOLD}{}{BOLD:#} {}{change}",
        printable(&cartridge.label.title),
        budget_bar(stored)
    );
    tell!(
        "{DIM}  {raw} bytes unpacked, {} of assets{DIM:#}",
        cartridge.assets.len()
    );
    for (index, sheet) in patterns.iter().enumerate() {
        let line = describe_sheet(sheet, &patterns[..index]);
        tell!("{DIM}  pattern RAM: {}{DIM:#}", printable(&line));
    }
    cartridge
}

/// Sheets may share a place on purpose, so that is told and not warned of.
fn describe_sheet(sheet: &PatternUse, earlier: &[PatternUse]) -> String {
    let numbered = |what: &str, numbers: Range<usize>| match numbers.len() {
        0 => format!("no {what}"),
        1 => format!("{what} {}", numbers.start),
        _ => format!("{what}s {}-{}", numbers.start, numbers.end - 1),
    };
    let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
    let rival = earlier.iter().find(|other| {
        overlap(&other.bytes, &sheet.bytes) || overlap(&other.palettes, &sheet.palettes)
    });
    format!(
        "{} takes {} of {} bytes ({}, {}){}",
        sheet.file,
        sheet.bytes.len(),
        PatternUse::CAPACITY,
        numbered(
            "pattern",
            sheet.bytes.start / 128..sheet.bytes.end.div_ceil(128)
        ),
        numbered("palette", sheet.palettes.clone()),
        rival.map_or(String::new(), |other| format!("; overlaps {}", other.file)),
    )
}

/// Notes this build's size, and returns the last one's that was packed as hard.
fn swap_last_size(cartridge: &Cartridge, effort: Effort) -> Option<usize> {
    let name = format!("{}.{effort:?}", home::file_stem(&cartridge.label.id));
    let path = home::folder("sizes").ok()?.join(name.to_lowercase());
    let last = files::read(&path)
        .ok()
        .and_then(|text| String::from_utf8(text).ok()?.parse().ok());
    let size = cartridge.program.stored_size();
    if last != Some(size) {
        // Only a convenience: a build does not fail for it.
        let _ = files::store(&path, size.to_string().as_bytes());
    }
    last
}
