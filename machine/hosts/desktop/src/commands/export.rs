//! `x4k export`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use x4k_cart::{Effort, printable};
use x4k_export::{Format, Game};

use crate::build_report::build_and_report;
use crate::files::{self, Replacement};
use crate::target::Target;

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

/// Make a web page that plays a game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  x4k export mygame -o mygame.html\n  x4k export mygame -o mygame.zip --notice mygame/CREDITS.txt"
)]
pub struct Args {
    /// A bundled game, a .x4k file, a 68000 ELF file, a .rs file or a project folder
    #[arg(default_value = ".")]
    target: PathBuf,
    /// Where to write it: FILE.html is one page, and FILE.zip is that page ready for itch.io
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Include the text of the source, for the inspector to show
    #[arg(long)]
    source: bool,
    /// A text file of licences or credits for the page to carry; may be given more than once
    #[arg(long, value_name = "FILE")]
    notice: Vec<PathBuf>,
    /// Pack in milliseconds instead of seconds, for about 2% more bytes
    #[arg(long)]
    quick: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let name = self.output.display().to_string();
        let format = Format::of(&self.output).with_context(|| {
            format!("the ending of {name} must say what to make: .html for a web page, or .zip for itch.io")
        })?;
        let mut notices = (self.notice.iter())
            .map(|path| files::load(path, x4k_cart::decode_text_strictly))
            .collect::<Result<Vec<_>>>()?;
        let target = Target::find(&self.target)?;
        let file = Replacement::begin(&self.output)?;
        let effort = if self.quick {
            Effort::Quick
        } else {
            Effort::Strongest
        };
        let mut built = build_and_report(&target, effort)?;
        files::check_not_input(&self.output, &[built.files_read, self.notice].concat())?;

        let cartridge = &mut built.cartridge;
        if !self.source {
            cartridge.debug.sources.forget_text();
        }
        let owed = BUNDLED_NOTICES
            .iter()
            .filter(|(id, _)| *id == cartridge.label.id);
        notices.extend(owed.map(|(_, notice)| (*notice).to_owned()));
        let contents = format.export(&Game {
            cartridge,
            notices: &notices,
        })?;
        file.write(&contents)?;
        tell!(
            "wrote {}: {format} of {} KB",
            printable(&name),
            contents.len().div_ceil(1000)
        );
        Ok(ExitCode::SUCCESS)
    }
}
