//! `x4k list`

use std::process::ExitCode;

use anyhow::Result;
use x4k_cart::{BUDGET, printable_line};

use super::info::Summary;
use crate::library::{self, Entry};
use crate::target::BUNDLED;
use crate::terminal::{self, BOLD, DIM};

/// List the bundled games and your own cartridges
#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let entries = library::entries();
        if self.json {
            let summaries = entries
                .iter()
                .map(|entry| Summary::of(&entry.name, &entry.cartridge));
            terminal::say_json(&summaries.collect::<Vec<_>>());
            return Ok(ExitCode::SUCCESS);
        }
        // Apart, so that a long path does not push the bundled games' descriptions off the screen.
        let (bundled, own) = entries.split_at(BUNDLED.len().min(entries.len()));
        say_in_columns(bundled);
        say_in_columns(own);
        if let Ok(folder) = library::own_folder() {
            tell!(
                "{DIM}Cartridges in {} are listed too.{DIM:#}",
                folder.display()
            );
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn say_in_columns(entries: &[Entry]) {
    let widths = entries.iter().map(|entry| entry.name.chars().count());
    let width = widths.max().unwrap_or(0);
    for Entry {
        name, cartridge, ..
    } in entries
    {
        let (stored, description) = (
            cartridge.program.stored_size(),
            printable_line(&cartridge.label.description),
        );
        say!(
            "{BOLD}{:width$}{BOLD:#}  {stored:>4}/{BUDGET}  {description}",
            printable_line(name)
        );
    }
}
