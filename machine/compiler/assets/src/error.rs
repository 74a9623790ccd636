//! Why an asset cannot be converted.

use std::fmt::Display;

/// Each message is a whole diagnostic, to be shown at the macro that named the asset.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("`{0}!` is not an asset macro")]
    UnknownMacro(String),
    #[error("`{0}!` takes one string, and may take a second that lists options")]
    Arguments(String),
    #[error("{0}")]
    Option(String),
    #[error("{0}")]
    Markup(String),
    #[error("{path}: {problem}")]
    File { path: String, problem: String },
}

impl Error {
    pub(crate) fn in_file(path: &str, problem: impl Display) -> Self {
        Self::File {
            path: path.to_owned(),
            problem: problem.to_string(),
        }
    }
}
