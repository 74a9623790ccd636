//! The front end through its public entry: what it accepts, and how it refuses the rest.

#![forbid(unsafe_code)]

mod crates;
mod files;
mod hostile;
mod libraries;
mod messages;
mod mir;
mod overflow;
mod stages;
mod subset;

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use x4k_frontend::{
    Crate, CrateGraph, CrateId, Diagnostic, Diagnostics, Expansion, Host, Literal, MacroCall,
    Options, STACK_BYTES, Target,
};
use x4k_ir::interpret::{self, Limits};
use x4k_ir::{Module, Section};

const ROOT: &str = "src/lib.rs";

const SDK: CrateId = CrateId(2);

/// The files of a game and its crates in memory, and the real SDK.
struct Game {
    crates: CrateGraph,
    files: HashMap<String, Vec<u8>>,
    macro_calls: Vec<MacroCall>,
}

impl Host for Game {
    fn read(&mut self, krate: CrateId, path: &str) -> io::Result<Vec<u8>> {
        if krate == SDK {
            return fs::read(
                Path::new(env!("CARGO_MANIFEST_DIR"))
                    .join("../../guest/sdk")
                    .join(path),
            );
        }
        let file = self.files.get(path).cloned();
        file.ok_or(io::ErrorKind::NotFound.into())
    }

    fn expand(&mut self, call: &MacroCall) -> Result<Expansion, String> {
        self.macro_calls.push(call.clone());
        match call.arguments.as_slice() {
            [Literal::Str(text)] => Ok(Expansion {
                expression: "b\"\"".into(),
                bytes: text.clone().into_bytes(),
                section: Section::Asset,
            }),
            _ => Err("the host wants one string".to_owned()),
        }
    }
}

impl Game {
    fn new(source: impl Into<Vec<u8>>) -> Self {
        let mut crates = CrateGraph::new(Crate::new("game", ROOT));
        crates.add(Crate {
            is_built_in: true,
            ..Crate::new("x4k_sdk", ROOT)
        });
        crates.depend(CrateId::MAIN, "x4k_sdk", SDK);
        let empty = Self {
            crates,
            files: HashMap::new(),
            macro_calls: Vec::new(),
        };
        empty.with(ROOT, source)
    }

    fn with(mut self, path: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path.to_owned(), contents.into());
        self
    }

    /// Gives `work` the stack that the front end asks for.
    fn enter<T: Send>(&mut self, work: fn(&Options, &mut dyn Host) -> T) -> T {
        let options = Options {
            target: Target::Game,
            crates: self.crates.clone(),
            stack_bytes: STACK_BYTES,
        };
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread
                .spawn_scoped(scope, || work(&options, self))
                .unwrap()
                .join()
                .unwrap()
        })
    }

    fn compile(&mut self) -> Result<Module, Diagnostics> {
        self.enter(x4k_frontend::compile)
    }

    /// What the program traces.
    fn run(&mut self) -> Vec<u32> {
        let module = self.compile().unwrap_or_else(|errors| panic!("{errors}"));
        let run = interpret::run(&module, module.entry.unwrap(), &[], Limits::default());
        assert!(run.outcome.is_ok());
        run.traces()
    }

    fn errors(&mut self) -> Vec<Diagnostic> {
        self.compile()
            .map(drop)
            .expect_err("the program was accepted")
            .0
    }

    fn first_error(&mut self) -> Diagnostic {
        self.errors().remove(0)
    }
}

/// Each case is one line of source with one mistake, the text at which the caret must start, and
/// words that the report must hold. The cases are compiled together, each as a module.
fn assert_refused(cases: &[(&str, &str, &str)]) {
    let mut problems = String::new();
    let mut waiting: Vec<_> = cases.to_vec();
    // A run ends with the first stage that finds errors, so the other cases wait for the next.
    while !waiting.is_empty() {
        let lines = waiting
            .iter()
            .enumerate()
            .map(|(index, (source, ..))| format!("mod case{index} {{\n{source}\n}}\n"));
        let errors = Game::new(lines.collect::<String>() + "pub fn main() {}")
            .compile()
            .err();
        let errors = errors.map(|errors| errors.0).unwrap_or_default();
        let before = waiting.len();
        let mut lines = (2..).step_by(3);
        waiting.retain(|&(source, caret, words)| {
            let line = lines.next().unwrap();
            let Some(error) = errors.iter().find(|error| error.line == line) else {
                return true;
            };
            if !source[error.column as usize - 1..].starts_with(caret)
                || !error.plain.contains(words)
            {
                problems += &format!(
                    "\nwanted {words:?} at {caret:?}, but got\n{}\n",
                    error.plain
                );
            }
            false
        });
        assert!(
            waiting.len() < before,
            "{problems}\nnot refused: {waiting:#?}\n{errors:#?}"
        );
    }
    assert!(problems.is_empty(), "{problems}");
}
