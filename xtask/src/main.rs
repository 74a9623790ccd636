//! The project's chores: everything that generates, packages or measures.

#![forbid(unsafe_code)]

mod calls;
mod fonts;
mod roms;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(
    bin_name = "cargo xtask",
    about = "Generates, packages and measures x4k"
)]
enum Task {
    /// Generate the SDK's stubs, the C header and the reference from machine/guest/calls.txt
    Calls,
    /// Derive the firmware's fonts from bold.txt and Debian's fonts-misaki and xfonts-shinonome
    Fonts,
    /// Rebuild the firmware and the cartridges in roms/
    Roms {
        /// `firmware` or a game; all of them if none is named
        names: Vec<String>,
    },
}

/// A path from the root of the workspace.
fn workspace(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Calls => calls::generate(),
        Task::Fonts => fonts::generate(),
        Task::Roms { names } => roms::rebuild(&names),
    }
}
