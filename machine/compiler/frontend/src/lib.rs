//! From Rust source to the compiler's intermediate representation.
//!
//! A graph of crates is compiled together, from `core` (embedded) to a game or the firmware.
//! The `stages` answer questions about them on demand, down to the typed `tree` of each
//! body. `mir` spells out its moves and drops, and `lower` turns what the entry points reach into IR. Lifetimes are ignored: borrow
//! checking is left to rustc.

#![forbid(unsafe_code)]

mod check;
mod compilation;
mod debug;
mod defs;
mod diagnostics;
mod evaluate;
mod graph;
mod host;
mod intern;
mod items;
mod lang;
mod lower;
mod macros;
mod memo;
mod mir;
mod names;
mod program;
mod roots;
mod session;
mod show;
mod solve;
mod sources;
mod stages;
mod syntax;
mod tree;
mod ty;
mod unsupported;
mod validate;
mod variables;

use std::cell::RefCell;

use compilation::Compilation;
pub use debug::{DEBUG_ASSERTIONS, Description, Extent, NamedLocal};
pub use diagnostics::{Diagnostic, Diagnostics};
pub use graph::{CfgOption, Crate, CrateGraph, CrateId, Edition};
pub use host::{Expansion, Host, Literal, MacroCall, Options, Target};
use program::Program;
use session::{HostCalls, Session};
pub use syntax::cfg::target_has;
use x4k_ir::Module;

/// A stack of this size holds any source within the limits. Only what is used is ever committed.
pub const STACK_BYTES: usize = 256 << 20;

/// Compiles a game or the firmware. Any span of `proc_macro2` on this thread ends with the call.
pub fn compile(options: &Options, host: &mut dyn Host) -> Result<Module, Diagnostics> {
    Ok(compile_and_describe(options, host)?.0)
}

/// As [`compile`], with what the debug tables need to know of types and variables.
pub fn compile_and_describe(
    options: &Options,
    host: &mut dyn Host,
) -> Result<(Module, Description), Diagnostics> {
    with_program(options, host, |program| {
        program.validate(CrateId::MAIN)?;
        lower::lower(program, &program.roots(options.target)?)
    })
}

/// The mid-level IR of the main crate's functions, as text.
pub fn list_mir(options: &Options, host: &mut dyn Host) -> Result<String, Diagnostics> {
    with_program(options, host, |program| {
        program.validate(CrateId::MAIN)?;
        mir::Bodies::new(program).listing(CrateId::MAIN)
    })
}

/// Type-checks every item of every crate, where [`compile`] checks only as much of the others as
/// the main crate reaches.
pub fn check_everything(options: &Options, host: &mut dyn Host) -> Result<(), Diagnostics> {
    with_program(options, host, |program| {
        program.read_lazy_modules()?;
        (options.crates.in_order().into_iter()).try_for_each(|krate| program.validate(krate))
    })
}

fn with_program<T>(
    options: &Options,
    host: &mut dyn Host,
    work: impl FnOnce(&Program) -> diagnostics::Result<T>,
) -> Result<T, Diagnostics> {
    let host = RefCell::new(host);
    let read = |krate, path: &str| host.borrow_mut().read(krate, path);
    let expand = |call: &MacroCall| host.borrow_mut().expand(call);
    let compilation = Compilation::new(Session::new(
        options,
        HostCalls {
            read: &read,
            expand: &expand,
        },
    ));
    let program = &compilation.program;
    let outcome = (program.load().and_then(|()| work(program)))
        .and_then(|value| program.verdict().map(|()| value))
        .map_err(|_| program.errors.take());
    // The parser keeps the text of every file until it is told otherwise.
    proc_macro2::extra::invalidate_current_thread_spans();
    intern::forget_names();
    ty::forget_types();
    outcome
}
