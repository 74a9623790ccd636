//! What the web player's frames and samples are compared with.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};
use x4k_console::{Console, Replay};
use x4k_tests::Play;

pub fn print(replay: &Path) -> Result<()> {
    let Replay { start, track } = Replay::from_bytes(&fs::read(replay)?)?;
    let mut console = Console::from_snapshot(&start)?;
    while console.frame() < track.end() {
        track.feed(&mut console);
        console.run_frame().map_err(|stop| anyhow!("{stop}"))?;
        println!("{}", console.frame_hash());
    }
    Ok(())
}
