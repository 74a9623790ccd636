//! `x4k bench`

use std::hint::black_box;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;
use x4k_console::{CLOCK_HZ, Stop};

use crate::terminal::{self, Progress};
use crate::{input, number, status, target, x68000};

/// Time the console, making every pixel and sample of every frame
#[derive(clap::Args)]
pub struct Args {
    /// A bundled game, a .x4k file, a 68000 ELF file, a .rs file, a project folder or an X68000 program
    target: PathBuf,
    /// How many frames to run, unless the program ends first
    #[arg(long, value_name = "N", default_value = "3000", value_parser = number::parse::<u64>)]
    frames: u64,
    /// Play a script of timed presses, or the input of a replay
    #[arg(long, value_name = "SCRIPT")]
    input: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    x68000: x68000::Options,
}

#[derive(Serialize)]
struct Measurement {
    frames: u64,
    /// From the program's entry.
    cycles: u64,
    seconds: f64,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let opening = input::load(self.input.as_deref(), 0)?.unwrap_or_default();
        let (mut console, script) = match self.x68000.power_on(&self.target)? {
            Some(console) => (console, opening.script),
            None => opening.power_on(target::load(&self.target, Default::default())?),
        };
        let mut progress = Progress::new(Some(self.frames));
        let start = Instant::now();
        let result = (0..self.frames).try_for_each(|frame| {
            script.feed(&mut console);
            console.run_frame()?;
            black_box((console.picture().pixels(), console.samples()));
            progress.update(frame);
            Ok(())
        });
        let seconds = start.elapsed().as_secs_f64();
        drop(progress);
        if let Err(fault @ Stop::Faulted(_)) = result {
            return Ok(status::report_stop(&fault));
        }
        let (frames, cycles) = (console.frame(), console.clock());
        if self.json {
            terminal::say_json(&Measurement {
                frames,
                cycles,
                seconds,
            });
        } else {
            let (rate, speed) = (
                frames as f64 / seconds,
                cycles as f64 / CLOCK_HZ as f64 / seconds,
            );
            say!("{frames} frames and {cycles} cycles in {seconds:.3} s");
            say!("{rate:.0} frames a second, {speed:.1} times real time");
        }
        Ok(ExitCode::SUCCESS)
    }
}
