//! `x4k check`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use x4k_cart::{Effort, printable};
use x4k_compiler::{RustcVerdict, check_with_rustc};

use crate::build_report::build_and_report;
use crate::target::Target;
use crate::terminal;

/// Compile a game, and have rustc check its borrows
#[derive(clap::Args)]
pub struct Args {
    /// A project folder or a .rs file
    #[arg(default_value = ".")]
    target: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let target = Target::find(&self.target)?;
        let project = target.project()?;
        build_and_report(&target, Effort::Quick)?;
        match check_with_rustc(&project).context("cannot run rustc")? {
            RustcVerdict::NotInstalled => {
                terminal::warn("rustc is not installed, so borrows and moves were not checked")
            }
            RustcVerdict::Accepted(warnings) => {
                tell!("{}rustc accepts it too", printable(&warnings))
            }
            RustcVerdict::Rejected(errors) => {
                tell!("{}", printable(errors.trim_end()));
                return Ok(ExitCode::FAILURE);
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
