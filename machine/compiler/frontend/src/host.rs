//! What the front end is told, and what it asks of its caller.

use std::io;

use x4k_ir::Section;

use crate::graph::{CrateGraph, CrateId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Entered at `pub fn main()`.
    Game,
    /// Entered at each function marked `export(N)`.
    Firmware,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub target: Target,
    pub crates: CrateGraph,
    /// How much of the caller's stack may be used. Source that needs more is refused.
    /// [`STACK_BYTES`](crate::STACK_BYTES) is enough for all that the limits allow.
    pub stack_bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal {
    Str(String),
    Bytes(Vec<u8>),
    Int(i64),
    Char(char),
    Bool(bool),
}

/// A call of an expression macro that the SDK defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MacroCall {
    /// Without a path or `!`.
    pub name: String,
    pub arguments: Vec<Literal>,
    pub krate: CrateId,
    /// The file that holds the call, as it was passed to [`Host::read`].
    pub file: String,
}

/// What a [`MacroCall`] stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expansion {
    /// A Rust expression, in which `::x4k_sdk` names the SDK.
    pub expression: String,
    /// What a byte string in the expression stands for.
    pub bytes: Vec<u8>,
    /// Where those bytes lie, at an even address.
    pub section: Section,
}

/// The front end's only way to the outside.
pub trait Host {
    /// Reads a module or an included file. `path` is built from the crate's root file in
    /// [`Options`], has `/` between folders, and has `..` only at its start.
    fn read(&mut self, krate: CrateId, path: &str) -> io::Result<Vec<u8>>;

    /// Fails with a message for the author.
    fn expand(&mut self, call: &MacroCall) -> Result<Expansion, String>;
}
