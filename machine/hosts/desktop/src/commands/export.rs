//! `x4k export`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use x4k_cart::{Effort, printable, printable_line};
use x4k_compiler::Project;
use x4k_export::x68000::{self, Medium};
use x4k_export::{ExportError, Format, Game};

use crate::build_report::build_and_report;
use crate::files::{self, Replacement};
use crate::target::Target;
use crate::terminal::{BOLD, DIM, budget_bar};
use crate::x68000::Manner;

/// What the bundled games owe to others, by their ids.
const BUNDLED_NOTICES: [(&str, &str); 2] = [
    (
        "x4k.kotoba",
        include_str!("../../../../../games/kotoba/dictionaries/LICENSE-edict.txt"),
    ),
    (
        "x4k.kotoba",
        include_str!("../../../../../games/kotoba/dictionaries/LICENSE-scowl.txt"),
    ),
];

/// Make a web page that plays a game, or a floppy or a program for a real X68000
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  x4k export mygame -o mygame.html\n  x4k export mygame -o mygame.zip --notice mygame/CREDITS.txt\n  x4k export mygame -o mygame.xdf\n  x4k export mygame -o MYGAME.X\n  x4k export GAME.X -o game.html"
)]
pub struct Args {
    /// A bundled game, a .x4k file, a 68000 ELF file, a .rs file, a project folder or an X68000 program
    #[arg(default_value = ".")]
    target: PathBuf,
    /// Where to write it: FILE.html is one page, FILE.zip that page ready for itch.io, FILE.xdf a floppy that boots, and FILE.X a program for Human68k
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Include the text of the source in a page, for the inspector to show
    #[arg(long)]
    source: bool,
    /// A text file of licences or credits for the file to carry; may be given more than once
    #[arg(long, value_name = "FILE")]
    notice: Vec<PathBuf>,
    /// Pack in milliseconds instead of seconds, for about 2% more bytes
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    program: crate::x68000::Options,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let name = self.output.display().to_string();
        let format = Format::of(&self.output).with_context(|| {
            format!("the ending of {name} must say what to make: .html for a web page, .zip for itch.io, .xdf for an X68000 floppy, or .X for Human68k")
        })?;
        let notices = (self.notice.iter())
            .map(|path| files::load(path, x4k_cart::decode_text_strictly))
            .collect::<Result<Vec<_>>>()?;
        let target = Target::find(&self.target)?;
        let file = Replacement::begin(&self.output)?;
        let manner = Manner {
            stays: true,
            ..Manner::default()
        };
        let (contents, files_read) = match (self.program.load(&target, manner)?, format.medium()) {
            (Some(mut program), medium) => {
                let bundle = medium.is_none().then(|| program.bundle()).transpose()?;
                let page = bundle.and_then(|bundle| format.export_program(&bundle, &notices));
                (
                    page.context("an X68000 program can only be exported as .html or .zip")?,
                    program.files_read,
                )
            }
            (None, Some(medium)) => for_x68000(&source_of(&target, format)?, medium, notices)?,
            (None, None) => self.page(&target, format, notices)?,
        };
        files::check_not_input(&self.output, &[files_read, self.notice].concat())?;
        file.write(&contents)?;
        tell!(
            "wrote {}: {format} of {} KB",
            printable(&name),
            contents.len().div_ceil(1000)
        );
        Ok(ExitCode::SUCCESS)
    }

    fn page(&self, target: &Target, format: Format, notices: Vec<String>) -> Result<Made> {
        let effort = if self.quick {
            Effort::Quick
        } else {
            Effort::Strongest
        };
        let mut built = build_and_report(target, effort)?;
        let cartridge = &mut built.cartridge;
        if !self.source {
            cartridge.debug.sources.forget_text();
        }
        let notices = &with_owed(notices, &cartridge.label.id);
        Ok((
            format.export(&Game { cartridge, notices })?,
            built.files_read,
        ))
    }
}

/// A file's contents, and the files that it was made from.
type Made = (Vec<u8>, Vec<PathBuf>);

fn with_owed(mut notices: Vec<String>, id: &str) -> Vec<String> {
    let owed = BUNDLED_NOTICES.iter().filter(|(owner, _)| *owner == id);
    notices.extend(owed.map(|(_, notice)| (*notice).to_owned()));
    notices
}

fn for_x68000(project: &Project, medium: Medium, notices: Vec<String>) -> Result<Made> {
    let exported = x68000::export(project, medium, &with_owed(notices, &project.label.id))?;
    tell!(
        "{BOLD}{}{BOLD:#} {}",
        printable_line(&project.label.title),
        budget_bar(exported.stored_bytes)
    );
    tell!(
        "{DIM}  {} bytes with the firmware and the packed assets; it needs {} of memory{DIM:#}",
        exported.program_bytes,
        exported.memory_bytes
    );
    Ok((exported.file, project.files_read()))
}

fn source_of(target: &Target, format: Format) -> Result<Project> {
    let no_source = ExportError::Unsupported(format);
    match target {
        Target::Source(_) | Target::DebugSource(_) => target.project(),
        Target::Binary(_) | Target::DebugBinary(_) => Err(no_source.into()),
        Target::Bundled(_) => Ok(Project::open(
            &target.folder_in_source().context(no_source)?,
        )?),
    }
}
