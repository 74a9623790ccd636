//! `x4k doctor`

use std::process::ExitCode;

use anyhow::Result;
use x4k_inspect::{Doctor, Severity};

use crate::study::{Subject, say_finding};
use crate::terminal::{self, GREEN};

/// Run a program and say what it does wrong with the hardware
#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if any finding is an error. docs/doctor.md lists the findings."
)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let mut doctor = Doctor::default();
        let console = self.subject.run(|console| {
            console.observe(true);
            let result = console.run_frame();
            doctor.examine(console);
            result
        })?;
        let findings = doctor.verdict();
        let errors = findings
            .iter()
            .filter(|finding| finding.severity == Severity::Error)
            .count();
        if self.json {
            terminal::say_json(&findings);
        } else if findings.is_empty() {
            say!(
                "{GREEN}Nothing wrong{GREEN:#} in {}.",
                counted(console.frame() as usize, "frame")
            );
        } else {
            for finding in &findings {
                say_finding(finding);
                say!("");
            }
            let (warnings, frames) = (findings.len() - errors, console.frame() as usize);
            say!(
                "{} and {} in {}.",
                counted(errors, "error"),
                counted(warnings, "warning"),
                counted(frames, "frame")
            );
        }
        Ok(if errors == 0 {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
