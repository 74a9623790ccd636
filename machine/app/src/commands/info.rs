//! `x4k info`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use x4k_cart::{BUDGET, Cartridge, Label, printable};

use crate::target;
use crate::terminal::{self, BOLD, budget_bar};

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
        let (name, cartridge) = (self.target.to_string_lossy(), target::load(&self.target)?);
        let summary = Summary::of(&name, &cartridge);
        if self.json {
            terminal::say_json(&summary);
            return Ok(ExitCode::SUCCESS);
        }
        let Label {
            id,
            title,
            description,
            controls,
        } = summary.label;
        say!("{BOLD}{}{BOLD:#}", printable(title));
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
        say!("assets    {} bytes", summary.assets);
        Ok(ExitCode::SUCCESS)
    }
}
