//! Errors, as values that print like rustc's.

use std::fmt;

/// Proof that an error has been recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reported(());

pub type Result<T> = std::result::Result<T, Reported>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    /// The way forward.
    pub help: Option<String>,
    pub file: String,
    /// From 1, or 0 where the error is about no one place.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The whole report, with the source line and a caret.
    pub plain: String,
    /// The same for a terminal.
    pub coloured: String,
}

/// At least one error, in the order found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostics(pub Vec<Diagnostic>);

/// `{}` is plain text, and `{:#}` is coloured.
impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, error) in self.0.iter().enumerate() {
            let gap = if index == 0 { "" } else { "\n\n" };
            let text = if f.alternate() {
                &error.coloured
            } else {
                &error.plain
            };
            write!(f, "{gap}{text}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostics {}
