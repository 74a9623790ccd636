//! From the compiler's intermediate representation to 68000 code.

mod error;
mod image;

pub use error::Error;
pub use image::{Image, Target};

use x4k_ir::Module;

/// Compiles and links what the module's entry and exports reach.
///
/// A game's code is not held to the 16 KB of the program area: the cartridge refuses it, and the
/// size report can then say why.
pub fn generate(module: &Module, target: Target) -> Result<Image, Error> {
    match (target, module.entry) {
        (Target::Game, None) => Err(Error::NoEntry),
        _ => Err(Error::Internal("code generation is not written yet".into())),
    }
}
