//! `x4k info`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use x4k_cart::{BUDGET, Cartridge, Effort, Label, printable, printable_line};
use x4k_human68k::Sizes;

use crate::files;
use crate::target::Target;
use crate::terminal::{self, BOLD, budget_bar};

const QUICK_NOTE: &str = "packed quickly; `x4k build` may store about 2% less";

/// Describe a game
#[derive(clap::Args)]
pub struct Args {
    /// A bundled game, a .x4k file, a 68000 ELF file, a .rs file, a project folder or an X68000 program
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

#[derive(Serialize)]
struct ProgramSummary<'a> {
    name: &'a str,
    machine: &'static str,
    #[serde(flatten)]
    sizes: Sizes,
}

impl Args {
    fn say_program(&self, name: &str, sizes: Sizes) {
        if self.json {
            return terminal::say_json(&ProgramSummary {
                name,
                machine: "x68000",
                sizes,
            });
        }
        say!("{BOLD}{}{BOLD:#}", printable_line(name));
        say!("about     An X68000 program, which has no budget");
        say!("text      {} bytes", sizes.text);
        say!("data      {} bytes", sizes.data);
        say!("bss       {} bytes", sizes.bss);
        say!(
            "tables    {} relocations, {} symbols",
            sizes.relocations,
            sizes.symbols
        );
    }

    pub fn run(self) -> Result<ExitCode> {
        let name = self.target.to_string_lossy();
        let target = Target::find(&self.target)?;
        if let Some(path) = target.x68000_program() {
            let sizes = files::load(path, |file| Sizes::of(&name, file))?;
            self.say_program(&name, sizes);
            return Ok(ExitCode::SUCCESS);
        }
        let loaded = target.load(Effort::Quick)?;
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
