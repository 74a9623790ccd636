//! `x4k crtc decode` and `x4k crtc solve`

use std::process::ExitCode;

use anyhow::{Context, Result};
use serde::Serialize;
use x4k_console::video::Timing;
use x4k_inspect::mode::{self, Decoded, Diagram, Language, Listing, Monitor, Request, Step};
use x4k_inspect::registers;

use crate::number;
use crate::study::{say_finding, say_heading, say_registers};
use crate::terminal::{self, BOLD, DIM};

/// Explain a set of CRTC registers, or find one for a screen mode
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Decode(Decode),
    Solve(Solve),
}

/// Explain a set of registers, with a timing diagram
#[derive(clap::Args)]
#[command(after_help = "Example:\n  x4k crtc decode 69 6 11 59 567 5 40 552 27 --r20 0x11 --hrl 1")]
struct Decode {
    /// The nine timing registers
    #[arg(required = true, num_args = 9, value_parser = number::parse::<u16>,
        value_names = ["R00", "R01", "R02", "R03", "R04", "R05", "R06", "R07", "R08"])]
    registers: Vec<u16>,
    /// The mode register; its low five bits count here
    #[arg(long, value_name = "N", value_parser = number::parse::<u16>)]
    r20: u16,
    /// Bit 1 of $E8E007
    #[arg(long, value_name = "0|1", default_value = "0", value_parser = parse_bit, action = clap::ArgAction::Set)]
    hrl: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Find registers for a picture size, best first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  x4k crtc solve 384x256
  x4k crtc solve 320x224 --khz 15 --hz 60
  x4k crtc solve 640x480 --pick 2 --emit asm")]
struct Solve {
    /// Width and height, as 384x256
    #[arg(value_name = "WxH", value_parser = parse_size)]
    size: Request,
    /// The monitor (15, 24, 31 or 35), or an exact line rate [default: 31 if it can, else 15 or 24]
    #[arg(long, value_name = "K", value_parser = parse_rate)]
    khz: Option<f64>,
    /// The refresh rate [default: the monitor's usual one]
    #[arg(long, value_name = "V", value_parser = parse_rate)]
    hz: Option<f64>,
    /// The solution to explain or emit
    #[arg(long, value_name = "N", default_value = "1", value_parser = number::parse::<usize>, conflicts_with = "json")]
    pick: usize,
    /// The mode that the machine is in before, on which the safe order of writes depends
    #[arg(long, value_name = "WxH", default_value = "384x256", value_parser = parse_size)]
    from: Request,
    /// Print only a function that sets the mode
    #[arg(long, value_name = "LANGUAGE", conflicts_with = "json")]
    emit: Option<Emit>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emit {
    /// Rust, for a game that uses the SDK
    Sdk,
    /// Rust that writes the registers itself
    Rust,
    C,
    /// Motorola's syntax
    #[value(alias = "assembly")]
    Asm,
}

#[derive(Serialize)]
struct Solution {
    #[serde(flatten)]
    decoded: Decoded,
    writes: Vec<Step>,
}

fn parse_bit(text: &str) -> Result<bool, String> {
    match number::parse::<u64>(text)? {
        bit @ 0..2 => Ok(bit == 1),
        _ => Err("HRL is one bit: write 0 or 1".to_owned()),
    }
}

fn parse_size(text: &str) -> Result<Request, String> {
    // The `x` of a hexadecimal number may come before or after the one that parts the two.
    let sides = |(at, sign): (usize, &str)| {
        Some(Request::new(
            number::parse(&text[..at]).ok()?,
            number::parse(&text[at + sign.len()..]).ok()?,
        ))
    };
    let size = text.match_indices(['x', 'X', '×']).find_map(sides);
    size.ok_or_else(|| "write a width and a height, as 384x256".to_owned())
}

fn parse_rate(text: &str) -> Result<f64, String> {
    number::parse_real(text)
        .filter(|rate| rate.is_finite() && *rate > 0.0)
        .ok_or_else(|| "write a positive number, as 31 or 59.94".to_owned())
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        match self.action {
            Action::Decode(args) => args.run(),
            Action::Solve(args) => args.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Decode {
    fn run(self) {
        let typed = std::array::from_fn(|number| self.registers[number]);
        let timing = Timing::new(typed, self.r20, self.hrl);
        for (number, (typed, kept)) in typed.into_iter().zip(timing.registers()).enumerate() {
            if typed != kept {
                let bits = Timing::MASKS[number].count_ones();
                terminal::warn(format!(
                    "R{number:02} has {bits} bits, so the chip takes {typed} as {kept}"
                ));
            }
        }
        if self.json {
            terminal::say_json(&mode::decode(&timing));
        } else {
            explain(&timing);
        }
    }
}

impl Solve {
    fn run(self) -> Result<()> {
        let solutions = mode::solve(Request {
            khz: self.khz,
            hz: self.hz,
            ..self.size
        })?;
        let from = mode::solve(self.from).context("--from")?[0];
        let count = solutions.len();
        let picked = self
            .pick
            .checked_sub(1)
            .and_then(|index| solutions.get(index));
        let to = *picked.with_context(|| format!("--pick must be from 1 to {count}"))?;
        if self.json {
            let solution = |to| Solution {
                decoded: mode::decode(to),
                writes: mode::steps_between(&from, to),
            };
            terminal::say_json(&solutions.iter().map(solution).collect::<Vec<_>>());
        } else if let Some(emit) = self.emit {
            let language = [
                Language::Sdk,
                Language::Rust,
                Language::C,
                Language::Assembly,
            ][emit as usize];
            say!("{}", Listing { from, to, language }.to_string().trim_end());
        } else {
            say_solutions(&solutions);
            say!(
                "\n{DIM}Number {}; --pick shows another, and --emit prints it as code.{DIM:#}",
                self.pick
            );
            explain(&to);
            say_steps(&from, &to);
        }
        Ok(())
    }
}

fn say_solutions(solutions: &[Timing]) {
    say!(
        "{BOLD}   R00 R01 R02 R03  R04 R05  R06  R07 R08  R20 HRL     kHz      Hz  scan         sprites{BOLD:#}"
    );
    for (number, timing) in (1..).zip(solutions) {
        let widths = [4, 4, 4, 4, 5, 4, 5, 5, 4];
        let counts: String = timing
            .registers()
            .iter()
            .zip(widths)
            .map(|(value, width)| format!("{value:width$}"))
            .collect();
        let (r20, hrl) = (timing.mode().bits(), u8::from(timing.hrl()));
        let sprites = if mode::sprite_mode_for(timing).is_some() {
            "yes"
        } else {
            "no"
        };
        say!(
            "{number:<2}{counts}  ${r20:02X}{hrl:4}{:8.3}{:8.3}  {:13}{sprites}",
            timing.h_khz(),
            timing.v_hz(),
            timing.scan()
        );
    }
}

fn explain(timing: &Timing) {
    let monitor = Monitor::taking(timing).map_or("no monitor".to_owned(), |monitor| {
        format!("a {monitor} monitor")
    });
    say!("{BOLD}{timing}{BOLD:#}, {}, for {monitor}\n", timing.scan());
    say_registers(&registers::timing(timing));
    say!("\n{}", Diagram(*timing));
    let decoded = mode::decode(timing);
    match decoded.sprite_mode {
        Some(sprites) => {
            let [h_total, h_disp, v_disp, resolution] = sprites.registers();
            let values = format!(
                "H-TOTAL {h_total}, H-DISP {h_disp}, V-DISP {v_disp}, RES ${resolution:02X}"
            );
            say!(
                "Sprite controller: {values} ({0}x{0} cells)",
                sprites.cell_size()
            );
        }
        None if timing.mode().has_sprites() => {
            say!("No sprites or BG: the picture starts too late for H-DISP or V-DISP.")
        }
        None => say!("No sprites or BG: the dot clock is too fast for their controller."),
    }
    for finding in &decoded.findings {
        say!("");
        say_finding(finding);
    }
}

fn say_steps(from: &Timing, to: &Timing) {
    say_heading(&format!(
        "Order of writes, coming from {}x{}",
        from.width(),
        from.height()
    ));
    for step in mode::steps_between(from, to) {
        match step {
            Step::Word {
                name,
                address,
                value,
            } => say!("  ${address:06X}  word {value:>4}  {name}"),
            Step::Byte {
                name,
                address,
                value,
            } => say!("  ${address:06X}  byte  ${value:02X}  {name}"),
            Step::Pause { microseconds } => say!("  wait {microseconds} µs"),
        }
    }
}
