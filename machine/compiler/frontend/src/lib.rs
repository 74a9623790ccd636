//! From Rust source to the compiler's intermediate representation.
//!
//! Three crates are compiled together: `core` (embedded), `x4k_sdk`, and a game or the firmware.
//! `Program` answers questions about them on demand, down to the typed `tree` of each
//! body, and `lower` turns what the entry points reach into IR. Lifetimes are ignored: borrow
//! checking is left to rustc.

#![forbid(unsafe_code)]

mod check;
mod defs;
mod diagnostics;
mod host;
mod intern;
mod items;
mod lower;
mod memo;
mod names;
mod program;
mod roots;
mod show;
mod solve;
mod sources;
mod syntax;
mod tree;
mod ty;
mod unsupported;
mod validate;

use std::cell::RefCell;
use std::sync::mpsc;
use std::thread;

use defs::Crate;
use diagnostics::Error;
pub use diagnostics::{Diagnostic, Diagnostics};
pub use host::{Expansion, Host, Literal, MacroCall, Options, Package, Target};
use program::{HostCalls, Program, STACK_BYTES};
use x4k_ir::Module;

/// Compiles a game or the firmware.
pub fn compile(options: &Options, host: &mut dyn Host) -> Result<Module, Diagnostics> {
    compile_then(options, host, |module| module)
}

/// As [`compile`], and gives the module to `next` while another thread frees the syntax trees,
/// which takes a tenth of a build's time.
pub fn compile_then<T>(
    options: &Options,
    host: &mut dyn Host,
    next: impl FnOnce(Module) -> T,
) -> Result<T, Diagnostics> {
    let lower = |program: &Program| {
        program.validate(Crate::Main)?;
        lower::lower(program, &program.roots(options)?)
    };
    with_program(options, host, lower, next)
}

/// Type-checks every item of all three crates, where [`compile`] checks only as much of the
/// libraries as the main crate reaches.
pub fn check_everything(options: &Options, host: &mut dyn Host) -> Result<(), Diagnostics> {
    let check = |program: &Program| {
        program.read_lazy_modules()?;
        let crates = [Crate::Core, Crate::Sdk, Crate::Main];
        crates
            .into_iter()
            .try_for_each(|krate| program.validate(krate))
    };
    with_program(options, host, check, |()| ())
}

/// Loads the crates and runs `work`, on a thread of its own: the stack is then of a known size,
/// and the parser's record of the sources is freed at the end. `next` runs on this thread.
fn with_program<T: Send, U>(
    options: &Options,
    host: &mut dyn Host,
    work: impl FnOnce(&Program) -> diagnostics::Result<T> + Send,
    next: impl FnOnce(T) -> U,
) -> Result<U, Diagnostics> {
    let (sender, receiver) = mpsc::channel();
    let run = move || {
        let host = RefCell::new(host);
        let read = |package, path: &str| host.borrow_mut().read(package, path);
        let expand = |call: &MacroCall| host.borrow_mut().expand(call);
        let program = Program::new(HostCalls {
            read: &read,
            expand: &expand,
        });
        let outcome = (program.load(options).and_then(|()| work(&program)))
            .and_then(|value| program.verdict().map(|()| value))
            .map_err(|_| Diagnostics(program.errors.take()));
        sender.send(outcome).expect("the receiver outlives us");
    };
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("compiler".into());
        let thread =
            (builder.stack_size(STACK_BYTES).spawn_scoped(scope, run)).map_err(|cause| {
                let message = format!("cannot start the compiler's thread: {cause}");
                Diagnostics(vec![
                    Error::in_file(&options.root, message).into_diagnostic(None),
                ])
            })?;
        let outcome = receiver.recv().map(|outcome| outcome.map(next));
        (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        outcome.expect("a thread that did not panic has sent its outcome")
    })
}
