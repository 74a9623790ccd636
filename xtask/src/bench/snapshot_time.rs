//! Times snapshots of tsh in play.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use x4k_console::Console;
use x4k_tests::rom;

const FRAMES: u32 = 1500;

pub fn print() -> Result<()> {
    let mut console = Console::new(rom("tsh"));
    let mut times = Vec::new();
    for _ in 0..FRAMES {
        console.run_frame()?;
        let start = Instant::now();
        black_box(console.snapshot());
        times.push(start.elapsed());
    }
    times.sort();
    let bytes = console.snapshot().machine.len();
    println!(
        "a snapshot of {bytes} bytes takes {:.0?} (median of {FRAMES})",
        times[times.len() / 2]
    );
    Ok(())
}
