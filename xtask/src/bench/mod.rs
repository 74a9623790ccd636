//! The benchmarks, whose figures stand in docs/.

mod against_gcc;
mod cold_build;
mod compare_speed;
mod saving_bytes;
mod scaling;
mod sdk_clocks;
mod site_speed;
mod snapshot_time;
mod usage;
mod web_speed;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Bench {
    /// Compare our compiler with gcc; fail if 3% worse than docs/compiler.md says
    AgainstGcc,
    /// Compare the CPU time of a cold ./run and ./check at HEAD with another commit's
    ColdBuild { commit: String },
    /// Measure the console, live play and builds of games, for docs/performance.md
    CompareSpeed,
    /// Print the table of docs/saving-bytes.md
    SavingBytes,
    /// Print how the time of a build grows with the program, for docs/performance.md
    Scaling,
    /// Print the table of what calls cost, for docs/sdk.md
    SdkClocks,
    /// Compare the studio's rebuilds in Chromium with the native command's, for docs/studio.md
    SiteSpeed,
    /// Time the snapshots that rewinding takes
    SnapshotTime,
    /// Compare an exported page in Chromium with the native command, for docs/sharing.md
    WebSpeed,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        match self {
            Self::AgainstGcc => against_gcc::compare(),
            Self::ColdBuild { commit } => cold_build::compare(&commit),
            Self::CompareSpeed => compare_speed::print(),
            Self::SavingBytes => saving_bytes::print(),
            Self::Scaling => scaling::print(),
            Self::SdkClocks => sdk_clocks::print(),
            Self::SiteSpeed => site_speed::print(),
            Self::SnapshotTime => snapshot_time::print(),
            Self::WebSpeed => web_speed::print(),
        }
    }
}
