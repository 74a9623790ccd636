//! Runs a program after each stage of the compiler, to tell which one is at fault.

use std::fmt;
use std::panic::catch_unwind;

use x4k_cart::Effort;
use x4k_compiler::{Build, Options, Project, build, intermediate};
use x4k_console::{Console, Stop};
use x4k_ir::interpret::{self, FaultKind, Limits};
use x4k_tests::Play;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Returned,
    Panicked,
    OverBudget,
    NotBuilt(String),
    Broke(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub traces: Vec<u32>,
    pub ending: Ending,
}

impl Outcome {
    pub fn from_output(output: &str, ending: Ending) -> Self {
        let traces = output
            .lines()
            .map(|line| u32::from_str_radix(line, 16).unwrap());
        Self {
            traces: traces.collect(),
            ending,
        }
    }

    pub fn has_run(&self) -> bool {
        matches!(self.ending, Ending::Returned | Ending::Panicked)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The IR as it is first written, interpreted.
    FrontEnd,
    /// The optimised IR, interpreted.
    Optimiser,
    /// The cartridge, on the console.
    BackEnd,
}

impl Stage {
    pub fn run(self, source: &str) -> Outcome {
        let outcome = catch_unwind(|| {
            let project = Project::from_source("test", source);
            let options = Options {
                optimise: self != Self::FrontEnd,
                verify: true,
            };
            match self {
                Self::BackEnd => build(&project, options).and_then(|build| run_on_console(&build)),
                _ => run_in_interpreter(&project, options),
            }
        });
        let ending = match outcome {
            Ok(Ok(outcome)) => return outcome,
            Ok(Err(x4k_compiler::Error::OverBudget { .. })) => Ending::OverBudget,
            Ok(Err(x4k_compiler::Error::Internal(problem))) => Ending::Broke(problem),
            Ok(Err(error)) => Ending::NotBuilt(error.to_string()),
            Err(_) => Ending::Broke("the host panicked".to_owned()),
        };
        Outcome {
            traces: Vec::new(),
            ending,
        }
    }
}

fn run_in_interpreter(project: &Project, options: Options) -> Result<Outcome, x4k_compiler::Error> {
    let module = intermediate(project, options)?;
    let limits = Limits {
        steps: 200_000_000,
        ..Limits::default()
    };
    let run = interpret::run(&module, module.entry.unwrap(), &[], limits);
    let ending = match &run.outcome {
        Ok(_) => Ending::Returned,
        Err(fault) if matches!(fault.kind, FaultKind::Panic(_)) => Ending::Panicked,
        Err(fault) => {
            let positions = fault
                .backtrace
                .iter()
                .flat_map(|&origin| module.sources.positions(origin));
            let places = positions.map(|at| format!("\n  at {}:{}", at.file.path, at.line));
            Ending::Broke(format!("{fault}{}", places.collect::<String>()))
        }
    };
    Ok(Outcome {
        traces: run.traces(),
        ending,
    })
}

fn run_on_console(build: &Build) -> Result<Outcome, x4k_compiler::Error> {
    let cartridge = build.cartridge(Effort::Quick)?;
    let (stop, output) = Console::new(cartridge).run_to_end();
    let ending = match stop {
        Stop::Exited(0) => Ending::Returned,
        Stop::Faulted(fault) if matches!(fault.kind, x4k_console::FaultKind::Panic(_)) => {
            Ending::Panicked
        }
        other => Ending::Broke(other.to_string()),
    };
    Ok(Outcome::from_output(&output, ending))
}

/// What each program does on the console, or `None` where anything else goes wrong. The programs
/// share one run of the front end, most of which goes into reading `core`.
pub fn run_together(sources: &[String]) -> Vec<Option<Outcome>> {
    let (mut modules, mut calls) = (String::new(), String::new());
    for (index, source) in sources.iter().enumerate() {
        modules += &format!("mod program{index} {{\n{source}}}\n");
        calls += &format!("program{index}::main();");
    }
    let source = format!("{modules}pub fn main() {{ {calls} }}");
    let options = Options {
        optimise: false,
        verify: true,
    };
    let whole = catch_unwind(|| intermediate(&Project::from_source("test", &source), options).ok());
    let whole = whole.ok().flatten();
    let run = |index| {
        let mut module = whole.clone()?;
        let name = format!("program{index}::main");
        module.entry = module
            .functions
            .keys()
            .find(|&id| module.functions[id].name == name);
        x4k_optimiser::optimise(&mut module, x4k_optimiser::Options { verify: true }).ok()?;
        let image = x4k_backend::generate(&module, x4k_backend::Target::Game).ok()?;
        run_on_console(&Build {
            label: Default::default(),
            image,
            patterns: Vec::new(),
        })
        .ok()
    };
    (0..sources.len())
        .map(|index| catch_unwind(|| run(index)).ok().flatten())
        .collect()
}

/// The first stage at which a program goes wrong.
pub struct Mismatch {
    pub stage: Stage,
    pub expected: Outcome,
    pub found: Outcome,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (expected, found) = (&self.expected, &self.found);
        write!(f, "wrong after {:?}: ", self.stage)?;
        if let Ending::NotBuilt(problem) | Ending::Broke(problem) = &found.ending {
            return write!(f, "after {} traces: {problem}", found.traces.len());
        }
        let pairs = expected.traces.iter().zip(&found.traces);
        let index = pairs.take_while(|(a, b)| a == b).count();
        let event = |outcome: &Outcome| match outcome.traces.get(index) {
            Some(value) => format!("{value:08x}"),
            None => format!("{:?}", outcome.ending),
        };
        write!(
            f,
            "trace {} is {}, not {}",
            index + 1,
            event(found),
            event(expected)
        )
    }
}

/// Looks at the earlier stages only if the console disagrees.
pub fn check(source: &str, expected: &Outcome) -> Result<(), Mismatch> {
    let on_console = Stage::BackEnd.run(source);
    if on_console == *expected {
        return Ok(());
    }
    let earlier = [Stage::FrontEnd, Stage::Optimiser].into_iter();
    let mut outcomes = earlier.map(|stage| (stage, stage.run(source)));
    let first_wrong = outcomes.find(|(_, found)| found != expected);
    let (stage, found) = first_wrong.unwrap_or((Stage::BackEnd, on_console));
    Err(Mismatch {
        stage,
        expected: expected.clone(),
        found,
    })
}
