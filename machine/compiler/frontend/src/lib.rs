//! From Rust source to the compiler's intermediate representation.
//!
//! Three crates are compiled together: `core` (embedded), `x4k_sdk`, and a game or the firmware.
//! [`program::Program`] answers questions about them on demand, down to the typed [`tree`] of each
//! body, and [`lower`] turns what the entry points reach into IR. Lifetimes are ignored: borrow
//! checking is left to rustc.

pub mod defs;
pub mod diagnostics;
mod host;
pub mod intern;
pub mod lower;
pub mod program;
pub mod sources;
pub mod tree;
pub mod ty;

pub use diagnostics::{Diagnostic, Diagnostics};
pub use host::{Expansion, Host, Literal, MacroCall, Options, Package, Target};

/// Compiles a game or the firmware.
pub fn compile(options: &Options, host: &mut dyn Host) -> Result<x4k_ir::Module, Diagnostics> {
    let _ = (options, host);
    unimplemented!()
}
