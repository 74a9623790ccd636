//! Times snapshots of tsh in play: `cargo run -p x4k-console --example snapshot_time`

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use x4k_console::{Cartridge, Console};

const FRAMES: u32 = 1500;

fn main() -> Result<(), Box<dyn Error>> {
    let mut console = Console::new(Cartridge::from_bytes(include_bytes!(
        "../../../../roms/tsh.x4k"
    ))?);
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
