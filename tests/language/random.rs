//! Random programs run on the console as they do natively.

use std::ops::Range;

use crate::stages::{self, Ending};
use crate::{generator, native, reduce};

const PROGRAMS_PER_RUSTC: usize = 100;
const PROGRAMS_PER_FRONT_END: usize = 20;

/// Panics at the end if any program went wrong, after printing each of those, reduced.
fn compare(seeds: Range<u64>) {
    let seeds: Vec<_> = seeds.collect();
    let (mut wrong, mut too_large) = (Vec::new(), 0);
    for batch in seeds.chunks(PROGRAMS_PER_RUSTC) {
        let sources: Vec<_> = batch.iter().map(|&seed| generator::program(seed)).collect();
        let outcomes = native::run_mains(&sources).unwrap_or_else(|errors| panic!("{errors}"));
        let on_console = sources
            .chunks(PROGRAMS_PER_FRONT_END)
            .flat_map(stages::run_together);
        for (index, found) in on_console.enumerate() {
            let (seed, source, expected) = (batch[index], &sources[index], &outcomes[index]);
            if found.as_ref() == Some(expected) {
                continue;
            }
            match stages::check(source, expected) {
                Ok(()) if found.is_none() => {}
                Ok(()) => {
                    println!("seed {seed} is wrong only beside its neighbours");
                    wrong.push(seed);
                }
                Err(mismatch) if mismatch.found.ending == Ending::OverBudget => too_large += 1,
                Err(mismatch) => {
                    println!("seed {seed} is {mismatch}");
                    println!("{}", reduce::reduced(source, &mismatch));
                    wrong.push(seed);
                }
            }
        }
        println!(
            "up to seed {:?}: {} wrong, {too_large} over budget",
            batch.last(),
            wrong.len()
        );
    }
    assert!(wrong.is_empty(), "wrong for the seeds {wrong:?}");
    assert!(
        too_large * 20 <= seeds.len(),
        "{too_large} programs did not fit the budget"
    );
}

#[test]
fn a_quick_batch_agrees_with_rustc() {
    compare(0..100);
}

/// `X4K_SEEDS=FIRST..END` chooses other programs.
#[test]
#[ignore = "takes about twenty minutes"]
fn twenty_thousand_agree_with_rustc() {
    let seeds = std::env::var("X4K_SEEDS").unwrap_or_else(|_| "0..20000".to_owned());
    let (first, end) = seeds.split_once("..").expect("X4K_SEEDS is FIRST..END");
    compare(first.parse().unwrap()..end.parse().unwrap());
}
