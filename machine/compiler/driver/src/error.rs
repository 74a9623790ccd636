//! Why a build failed.

use std::io;
use std::path::PathBuf;

use x4k_cart::OverBudget;
use x4k_frontend::Diagnostics;

use crate::SizeReport;

const BIGGEST_ITEMS: usize = 8;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot read {}: {cause}", .path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{}: {message}", .path.display())]
    Manifest { path: PathBuf, message: String },
    /// Prints as rustc's errors do, headings included.
    #[error(transparent)]
    Source(#[from] Diagnostics),
    #[error("{0}")]
    Backend(x4k_backend::Error),
    #[error("{over}\n\n{}The biggest items are:\n{}\n`x4k size` lists them all, and each line's share.", .report.biggest_file(), .report.item_table(BIGGEST_ITEMS))]
    OverBudget {
        over: OverBudget,
        report: Box<SizeReport>,
    },
    #[error("internal compiler error: {0}")]
    Internal(String),
}
