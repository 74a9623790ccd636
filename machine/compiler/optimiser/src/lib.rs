//! Whole-program optimisation for size and speed on the 68000.

#![forbid(unsafe_code)]

mod driver;

mod facts;
mod informed;
mod local;
mod pipeline;
mod program;
mod support;

use x4k_ir::{Module, VerifyError};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Runs the verifier first and after every pass.
    pub verify: bool,
}

/// Fails only when asked to verify. Functions and globals keep their ids.
pub fn optimise(module: &mut Module, options: Options) -> Result<(), VerifyError> {
    driver::Driver { module, options }.run()
}
