//! What every stage of one compilation needs.

use std::io;

use crate::diagnostics::{Errors, Result};
use crate::graph::{CrateGraph, CrateId};
use crate::host::{Expansion, MacroCall, Options};
use crate::sources::{Sources, Span};

/// The methods of the [`Host`](crate::Host), shared.
pub struct HostCalls<'host> {
    pub read: &'host dyn Fn(CrateId, &str) -> io::Result<Vec<u8>>,
    pub expand: &'host dyn Fn(&MacroCall) -> std::result::Result<Expansion, String>,
}

pub struct Session<'host> {
    pub host: HostCalls<'host>,
    pub graph: &'host CrateGraph,
    pub errors: Errors,
    pub sources: Sources,
    stack_base: usize,
    stack_bytes: usize,
}

fn stack_address() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl<'host> Session<'host> {
    pub fn new(options: &'host Options, host: HostCalls<'host>) -> Self {
        Self {
            host,
            graph: &options.crates,
            errors: Errors::default(),
            sources: Sources::default(),
            stack_base: stack_address(),
            stack_bytes: options.stack_bytes,
        }
    }

    /// Fails once half the stack is used. Call it wherever the source decides how deep a
    /// recursion goes.
    pub fn check_stack(&self, span: Span) -> Result<()> {
        if stack_address().abs_diff(self.stack_base) < self.stack_bytes / 2 {
            return Ok(());
        }
        let help = "shorten the chain of definitions that lead here";
        Err(self.error_with_help(span, "this code is nested too deeply", help))
    }
}
