//! The project's chores: everything that generates, packages or measures.

#![forbid(unsafe_code)]

mod bench;
mod calls;
mod demos;
mod dictionaries;
mod fonts;
mod frame_hashes;
mod fuzz;
mod libretro;
mod package;
mod roms;
mod site;
mod tools;
mod unicode;
mod web;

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
    /// Record the demo of tsh, after a change to its rules or timing
    Demos,
    /// Derive kotoba's dictionaries from Debian's edict and scowl
    Dictionaries,
    /// Write the Unicode tables of the guest's `core`, from the installed rustc
    Unicode,
    /// Build a Debian package, and print its path
    Package,
    /// Build the core for RetroArch, and print its path
    Libretro,
    /// Fuzz the readers of files
    Fuzz {
        /// For each target
        seconds: u32,
        /// All of them if none is named
        targets: Vec<String>,
    },
    #[command(flatten)]
    Bench(bench::Bench),
    /// Rebuild the web player in roms/web/
    Web {
        /// Build nothing, and fail if the player is stale
        #[arg(long)]
        check: bool,
    },
    /// Build the studio, a static site, in target/site
    Site {
        /// Then serve it on loopback
        #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "4096")]
        serve: Option<u16>,
    },
    /// Print a hash of each frame's pixels and samples in a replay, to compare hosts by
    FrameHashes { replay: PathBuf },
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
        Task::Demos => demos::record(),
        Task::Dictionaries => dictionaries::write(),
        Task::Unicode => unicode::write(),
        Task::Package => package::build(),
        Task::Libretro => libretro::build(),
        Task::Fuzz { seconds, targets } => fuzz::run(seconds, &targets),
        Task::Bench(bench) => bench.run(),
        Task::Web { check: false } => web::rebuild(),
        Task::Web { check: true } => web::check(),
        Task::Site { serve } => site::run(serve),
        Task::FrameHashes { replay } => frame_hashes::print(&replay),
    }
}
