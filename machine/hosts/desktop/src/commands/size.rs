//! `x4k size`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use x4k_cart::Effort;
use x4k_compiler::{Error, SizeReport};

use crate::target::Target;
use crate::terminal::{self, budget_bar};

const USUAL_ROWS: usize = 20;

/// Show where a program's bytes went
#[derive(clap::Args)]
pub struct Args {
    /// A bundled game, a .x4k file, a 68000 ELF file, a .rs file or a project folder
    #[arg(default_value = ".")]
    target: PathBuf,
    /// List every item and line, not only the largest
    #[arg(long)]
    all: bool,
    /// Pack in milliseconds instead of seconds, for about 2% more bytes
    #[arg(long)]
    quick: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let effort = if self.quick {
            Effort::Quick
        } else {
            Effort::Strongest
        };
        let (report, over) = match Target::find(&self.target)?.load(effort) {
            Ok(loaded) => (SizeReport::of(&loaded.cartridge), None),
            Err(error) => match error.downcast_ref() {
                Some(Error::OverBudget { report, over }) => ((**report).clone(), Some(*over)),
                _ => return Err(error),
            },
        };
        if self.json {
            terminal::say_json(&report);
        } else {
            let rows = if self.all { usize::MAX } else { USUAL_ROWS };
            say!("{}", budget_bar(report.stored));
            say!(
                "{} bytes unpacked, {} of assets\n",
                report.raw,
                report.assets
            );
            say!("{}", report.item_table(rows).trim_end());
            if !report.lines.is_empty() {
                say!("\n{}", report.line_table(rows).trim_end());
            }
        }
        over.map_or(Ok(ExitCode::SUCCESS), |over| Err(over.into()))
    }
}
