//! `x4k profile`

use std::process::ExitCode;

use anyhow::Result;
use x4k_cart::printable;
use x4k_inspect::{Cost, FrameProfile, Profile, Profiler};

use crate::study::{Subject, say_heading};
use crate::terminal::{self, DIM};
use crate::{number, status};

const USUAL_ROWS: usize = 12;
const FUNCTIONS_A_FRAME: usize = 3;
const BAR_WIDTH: u64 = 20;

/// Count a program's CPU cycles by function and by line, and find its worst frames
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Leave out the frames before this one, such as those of loading
    #[arg(long, value_name = "FRAME", default_value = "0", value_parser = number::parse::<u64>)]
    from: u64,
    /// How many of the worst frames to list, from 1 to 100
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u8).range(1..=100))]
    worst: u8,
    /// List every function and line, not only the costliest
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let mut profiler = Profiler::keeping_worst(self.worst.into());
        let console = self.subject.run(|console| {
            if console.frame() < self.from {
                console.run_frame()
            } else {
                profiler.run_frame(console)
            }
        })?;
        let profile = profiler.profile(&console);
        if self.json {
            terminal::say_json(&profile);
        } else {
            say_profile(&profile, if self.all { usize::MAX } else { USUAL_ROWS });
        }
        Ok(status::report_any_fault(&console))
    }
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

fn say_profile(profile: &Profile, rows: usize) {
    let Some(worst) = &profile.worst_frame else {
        return say!("No frame was profiled: the run ended before it began.");
    };
    let Profile {
        frames,
        cycles,
        busy_cycles,
        full_frames,
        ..
    } = *profile;
    say!(
        "{frames} frames, {cycles} cycles, {:.1}% of them busy",
        percent(busy_cycles, cycles)
    );
    say!("The CPU never slept in {full_frames} of the frames.");
    say_heading("Functions: their own cycles, and their share with what they call");
    say_costs(&profile.functions, busy_cycles, rows, false);
    if !profile.lines.is_empty() {
        say_heading("Lines");
        say_costs(&profile.lines, busy_cycles, rows, true);
    }
    let share = percent(worst.busy_cycles, worst.cycles);
    say_heading(&format!(
        "Worst frame: number {}, {} busy cycles, {share:.1}% of it",
        worst.frame, worst.busy_cycles
    ));
    say_costs(&worst.functions, worst.busy_cycles, rows, false);
    if let [_, others @ ..] = &profile.worst_frames[..]
        && !others.is_empty()
    {
        say_heading("The next worst, and their costliest functions");
        others.iter().for_each(say_frame);
    }
}

fn say_frame(frame: &FrameProfile) {
    let costliest = frame.functions.iter().take(FUNCTIONS_A_FRAME).map(|cost| {
        let share = percent(cost.cycles, frame.busy_cycles);
        format!("{} {share:.0}%", printable(&cost.name))
    });
    say!(
        "{:>12} {:>5.1}% frame {:<8} {DIM}{}{DIM:#}",
        frame.busy_cycles,
        percent(frame.busy_cycles, frame.cycles),
        frame.frame,
        Vec::from_iter(costliest).join(", ")
    );
}

fn say_costs(costs: &[Cost], total: u64, rows: usize, with_source: bool) {
    for cost in costs.iter().take(rows) {
        let bar = "█".repeat((cost.cycles * BAR_WIDTH).div_ceil(total.max(1)) as usize);
        let remark = match &cost.place.source {
            Some(source) if with_source => format!("  {}", printable(source)),
            _ if cost.in_firmware => "  (firmware)".to_owned(),
            _ => String::new(),
        };
        let (share, name) = (percent(cost.cycles, total), printable(&cost.name));
        say!(
            "{:>12} {share:>5.1}% {bar:20} {:>5.1}% {name}{DIM}{remark}{DIM:#}",
            cost.cycles,
            percent(cost.inclusive_cycles, total)
        );
    }
    if costs.len() > rows {
        say!(
            "{DIM}{:>12} more; --all lists them{DIM:#}",
            costs.len() - rows
        );
    }
}
