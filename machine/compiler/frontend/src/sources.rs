//! Source files, and places in them.

/// Meaningful only on the thread that compiles.
pub use proc_macro2::Span;

/// The start of a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// An index into [`Program::source_files`](crate::program::Program::source_files).
    pub file: u32,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
}
