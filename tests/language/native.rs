//! The oracle: programs built by rustc for the host, many to a crate.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use crate::stages::{Ending, Outcome};

const PRELUDE: &str = r#"
#![allow(warnings, arithmetic_overflow, overflowing_literals, unconditional_panic)]
extern crate self as x4k_sdk;

pub fn trace(value: u32) {
    println!("{value:08x}");
}

fn run(program: fn()) {
    let has_returned = std::panic::catch_unwind(program).is_ok();
    println!("{}", if has_returned { "returned" } else { "panicked" });
}
"#;

/// A program, and the functions of it to run one after another.
pub struct Program<'a> {
    pub source: &'a str,
    pub entries: Vec<&'a str>,
}

/// The outcome of each entry of each program, with wrapping arithmetic. An error is rustc's.
pub fn run(programs: &[Program]) -> Result<Vec<Outcome>, String> {
    let (mut modules, mut calls) = (String::new(), String::new());
    for (index, program) in programs.iter().enumerate() {
        writeln!(modules, "mod program{index} {{\n{}\n}}", program.source).unwrap();
        for entry in &program.entries {
            writeln!(calls, "run(program{index}::{entry});").unwrap();
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let main = format!("fn main() {{\nstd::panic::set_hook(Box::new(|_| ()));\n{calls}}}");
    fs::write(
        folder.path().join("host.rs"),
        [PRELUDE, &modules, &main].concat(),
    )
    .unwrap();
    let built = Command::new("rustc")
        .current_dir(folder.path())
        .args([
            "--edition=2024",
            "-Coverflow-checks=off",
            "-Cdebug-assertions=off",
        ])
        .args(["-Ccodegen-units=1", "host.rs"])
        .output()
        .unwrap();
    if !built.status.success() {
        return Err(String::from_utf8_lossy(&built.stderr).into_owned());
    }
    let output = Command::new(folder.path().join("host")).output().unwrap();
    assert!(output.status.success(), "the host's build crashed");

    let (mut outcomes, mut traces) = (Vec::new(), String::new());
    for line in String::from_utf8(output.stdout)
        .unwrap()
        .split_inclusive('\n')
    {
        let ending = match line.trim_end() {
            "returned" => Ending::Returned,
            "panicked" => Ending::Panicked,
            _ => {
                traces += line;
                continue;
            }
        };
        outcomes.push(Outcome::from_output(&std::mem::take(&mut traces), ending));
    }
    Ok(outcomes)
}

/// As [`run`], for programs that are entered at `main`.
pub fn run_mains(sources: &[String]) -> Result<Vec<Outcome>, String> {
    let programs = sources.iter().map(|source| Program {
        source,
        entries: vec!["main"],
    });
    run(&programs.collect::<Vec<_>>())
}
