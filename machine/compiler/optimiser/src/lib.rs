//! Whole-program optimisation for size and speed on the 68000.

#![forbid(unsafe_code)]

mod driver;

mod facts;
mod homes;
mod informed;
mod local;
mod pipeline;
mod program;
mod support;

pub use homes::{Homes, Loss, Owner};
use x4k_ir::{Module, VerifyError};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Runs the verifier first and after every pass.
    pub verify: bool,
}

/// Fails only when asked to verify. Functions and globals keep their ids.
pub fn optimise(module: &mut Module, options: Options) -> Result<(), VerifyError> {
    optimise_and_follow(module, options).map(drop)
}

/// As [`optimise`], and tells what became of the author's variables.
pub fn optimise_and_follow(module: &mut Module, options: Options) -> Result<Homes, VerifyError> {
    let ledger = homes::Ledger::default();
    let mut driver = driver::Driver {
        module,
        options,
        ledger: &ledger,
    };
    driver.run()?;
    Ok(ledger.0.into_inner())
}
