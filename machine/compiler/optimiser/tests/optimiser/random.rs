//! Random programs must do the same before and after, as the interpreter sees them.

use std::ops::Range;

use x4k_ir::interpret::FaultKind;

use crate::{generator, optimise_faithfully, run_entry};

fn check_seeds(seeds: Range<u64>) {
    let (total, mut finished) = (seeds.end - seeds.start, 0);
    let mut failures = Vec::new();
    for seed in seeds {
        let text = generator::program(seed);
        let mut module = x4k_ir::parse(&text).unwrap();
        let before = run_entry(&module, 200_000);
        match before.outcome.as_ref().map_err(|fault| &fault.kind) {
            Ok(_) => finished += 1,
            Err(FaultKind::Panic(_)) => {}
            Err(FaultKind::TooManySteps) => continue,
            Err(kind) => panic!("seed {seed} {kind}:\n{text}"),
        }
        if let Err(problem) = optimise_faithfully(&mut module, &before) {
            failures.push((
                text.len(),
                format!("seed {seed}: {problem}\n{text}\n{module}"),
            ));
        }
    }
    if let Some((_, shortest)) = failures.iter().min() {
        panic!("{} failed; the shortest is {shortest}", failures.len());
    }
    assert!(finished * 2 > total, "only {finished} ran to their end");
}

#[test]
fn a_quick_batch() {
    check_seeds(0..300);
}

#[test]
#[ignore = "takes minutes"]
fn a_long_soak() {
    check_seeds(300..20_000);
}
