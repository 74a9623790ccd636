//! No file and no program brings the host down, and released files keep working.

mod bombs;
mod damage;
mod files;
mod frozen;
mod fuzz_targets;
mod heap;
mod human68k;
mod programs;
mod texts;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use x4k_tests::samples::fixture;

fn setting(name: &str) -> Option<u32> {
    Some(std::env::var(name).ok()?.parse().expect("a whole number"))
}

/// Tries the same cases on every run. `X4K_SEED` chooses others, and `X4K_CASES` how many.
fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let mut runner = TestRunner::new(Config {
        cases: setting("X4K_CASES").unwrap_or(cases),
        rng_seed: RngSeed::Fixed(setting("X4K_SEED").unwrap_or(68_000).into()),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Config::default()
    });
    let outcome = runner.run(&strategy, |value| {
        test(value);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
