//! `x4k info`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use x4k_cart::{BUDGET, Cartridge, Effort, Label, printable, printable_line};

use crate::target::Target;
use crate::terminal::{self, BOLD, budget_bar};

const QUICK_NOTE: &str = "packed quickly; `x4k build` may store about 2% less";

/// Describe a game
#[derive(clap::Args)]
pub struct Args {
    /// A bundled game, a .x4k file, a 68000 ELF file, a .rs file or a project folder
    target: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
pub struct Summary<'a> {
    name: &'a str,
    #[serde(flatten)]
    label: &'a Label,
    budget: usize,
    stored: usize,
    raw: usize,
    assets: usize,
}

impl<'a> Summary<'a> {
    pub fn of(name: &'a str, cartridge: &'a Cartridge) -> Self {
        let Cartridge {
            label,
            program,
            assets,
            ..
        } = cartridge;
        Self {
            name,
            label,
            budget: BUDGET,
            stored: program.stored_size(),
            raw: program.raw().len(),
            assets: assets.len(),
        }
    }
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let name = self.target.to_string_lossy();
        let loaded = Target::find(&self.target)?.load(Effort::Quick)?;
        let summary = Summary::of(&name, &loaded.cartridge);
        if self.json {
            terminal::say_json(&summary);
            if loaded.is_fresh {
                tell!("{QUICK_NOTE}");
            }
            return Ok(ExitCode::SUCCESS);
        }
        let Label {
            id,
            title,
            description,
            controls,
        } = summary.label;
        say!("{BOLD}{}{BOLD:#}", printable_line(title));
        for (heading, text) in [("about", description), ("controls", controls), ("id", id)] {
            if !text.is_empty() {
                say!(
                    "{heading:<9} {}",
                    printable(text.trim_end()).replace('\n', "\n          ")
                );
            }
        }
        say!(
            "program   {} ({} unpacked)",
            budget_bar(summary.stored),
            summary.raw
        );
        if loaded.is_fresh {
            say!("          {QUICK_NOTE}");
        }
        say!("assets    {} bytes", summary.assets);
        Ok(ExitCode::SUCCESS)
    }
}
