#![forbid(unsafe_code)]

mod generator;
mod passes;
mod random;

use x4k_ir::Module;
use x4k_ir::interpret::{Limits, Run, run};
use x4k_optimiser::{Options, optimise};

fn run_entry(module: &Module, steps: u64) -> Run {
    let limits = Limits {
        steps,
        ..Limits::default()
    };
    run(module, module.entry.unwrap(), &[], limits)
}

/// Optimises a module whose run was `before`, and checks that it still does the same.
fn optimise_faithfully(module: &mut Module, before: &Run) -> Result<(), String> {
    optimise(module, Options { verify: true }).map_err(|error| error.to_string())?;
    let after = run_entry(module, before.steps * 10);
    let ending = |run: &Run| run.outcome.clone().map_err(|fault| fault.kind);
    if (&before.events, ending(before)) == (&after.events, ending(&after)) {
        return Ok(());
    }
    let same = before
        .events
        .iter()
        .zip(&after.events)
        .take_while(|(a, b)| a == b)
        .count();
    let describe = |run: &Run| format!("{:x?}, ending in {:?}", run.events.get(same), ending(run));
    Err(format!(
        "event {same} was {} and is {}",
        describe(before),
        describe(&after)
    ))
}
