//! `x4k inspect`

use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use x4k_console::Console;
use x4k_inspect::mode::Diagram;
use x4k_inspect::{CrtcWrite, Discoveries, Report, registers};
use x4k_player::Session;

use crate::study::{Subject, say_heading, say_registers};
use crate::{status, terminal, variables};

/// The JSON log is held in memory, so it has an end.
const MAX_JSON_WRITES: usize = 200_000;
/// The lines behind deferred writes are found for so many frames at once, which is quicker.
const FRAMES_A_SEARCH: u64 = 32;

/// Run a program, then print the registers of every chip, or its variables
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Also list every write to the CRTC and to HRL, with its frame, line and source
    #[arg(long)]
    log_crtc: bool,
    /// As --log-crtc, but only the writes that set the screen mode: R00-R08, R20 and HRL
    #[arg(long, conflicts_with = "log_crtc")]
    log_mode: bool,
    /// Print a variable instead, as `{:?}` would: SCORE, main::hero or enemies[3].x; may be repeated
    #[arg(long, value_name = "PATH", conflicts_with_all = ["log_crtc", "log_mode"])]
    print: Vec<String>,
    /// List the variables instead: each frame's locals, and the statics
    #[arg(long, conflicts_with_all = ["log_crtc", "log_mode", "print"])]
    variables: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Output {
    #[serde(flatten)]
    report: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    crtc_writes: Option<Vec<CrtcWrite>>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        if self.variables || !self.print.is_empty() {
            let console = self.subject.run(Console::run_frame)?;
            let status = status::report_any_fault(&console);
            variables::say(&console, &self.print, self.json)?;
            return Ok(status);
        }
        let (mut writes, mut count) = (Vec::new(), 0);
        let logs = self.log_crtc || self.log_mode;
        let (mut pending, mut discoveries) = (Vec::new(), Discoveries::default());
        let mut flush = |pending: &mut Vec<CrtcWrite>, session: &Session| {
            CrtcWrite::attribute(pending, session, &mut discoveries);
            for write in pending.drain(..) {
                if !self.json {
                    say_write(&write, count == 0);
                } else if count < MAX_JSON_WRITES {
                    writes.push(write);
                }
                count += 1;
            }
        };
        let session = self.subject.run_session(|session| {
            let frame = session.console().frame();
            session.console_mut().observe(logs);
            if !logs {
                session.stop_keyframes();
            }
            let result = session.run_frame();
            let made = CrtcWrite::among_events(session.console(), frame);
            pending.extend(made.filter(|write| self.log_crtc || write.sets_mode()));
            if frame.is_multiple_of(FRAMES_A_SEARCH) {
                flush(&mut pending, session);
            }
            result
        })?;
        flush(&mut pending, &session);
        let console = session.into_console();
        let report = Report::of(&console);
        if self.json {
            if count > writes.len() {
                terminal::warn(format!(
                    "the JSON has the first {MAX_JSON_WRITES} of {count} writes; the table has all"
                ));
            }
            terminal::say_json(&Output {
                report,
                crtc_writes: logs.then_some(writes),
            });
        } else {
            say_report(&console, &report);
        }
        Ok(status::report_any_fault(&console))
    }
}

fn say_write(write: &CrtcWrite, is_first: bool) {
    if is_first {
        say_heading(" frame  line   dot  register         value  source");
    }
    let CrtcWrite {
        frame,
        beam,
        register,
        value,
        place,
        ..
    } = write;
    let half = match (write.bytes, write.address % 2) {
        (1, 0) => " high",
        (1, _) if register != "HRL" => " low",
        _ => "",
    };
    let (name, hex) = (format!("{register}{half}"), format!("${value:02X}"));
    say!(
        "{frame:>6}{:>6}{:>6}  {name:10}{hex:>6}{value:>6}  {place}",
        beam.line,
        beam.dot
    );
}

fn say_report(console: &Console, report: &Report) {
    let timing = console.chips().video.timing();
    say_heading(&format!("CRTC after {} frames: {timing}", report.frame));
    say_registers(&registers::crtc(console));
    say!("\n{}", Diagram(timing).to_string().trim_end());
    say_heading("Video controller");
    say_registers(&registers::video_controller(console));
    say_heading("Sprite controller");
    say_registers(&registers::sprite_controller(console));
    say_sprites(report);
    say_heading("MFP");
    say_registers(&registers::mfp(console));
    say_fm(report);
    say_heading("ADPCM");
    say_registers(&registers::adpcm(console));
    for (number, channel) in console.chips().dma.channels().iter().enumerate() {
        if *channel != Default::default() {
            say_heading(&format!(
                "DMA channel {number}: {}",
                registers::dma_state(channel)
            ));
            say_registers(&registers::dma_channel(console, number));
        }
    }

    let (input, cpu) = (&report.input, &report.cpu);
    say_heading("Input");
    say!(
        "  joysticks {:02X?}, keys {:02X?}",
        input.joysticks,
        input.keys
    );
    say!(
        "  mouse at {:?}, buttons {}",
        input.mouse_position,
        input.mouse_buttons
    );
    say_heading("CPU");
    let state = if cpu.sleeping { ", sleeping" } else { "" };
    say!(
        "  PC {:06X}  SR {:04X}  {}{state}",
        cpu.pc,
        cpu.sr,
        cpu.place
    );
    for (name, bank) in [("D", cpu.d), ("A", cpu.a)] {
        say!(
            "  {name}  {}",
            bank.map(|value| format!("{value:08X}")).join(" ")
        );
    }
}

fn say_sprites(report: &Report) {
    let (sprites, busiest) = (
        &report.sprite_controller.sprites,
        report.sprite_controller.busiest_line,
    );
    say_heading(&format!(
        "Sprites: {} shown, at most {busiest} on a line",
        sprites.len()
    ));
    if !sprites.is_empty() {
        say!("  number     x     y  pattern  palette  priority  flip");
    }
    for sprite in sprites {
        let flip =
            ["", "  H", "  V", "  HV"][usize::from(sprite.flip_x) + 2 * usize::from(sprite.flip_y)];
        let (number, x, y) = (sprite.number, sprite.x, sprite.y);
        say!(
            "{number:>8}{x:>6}{y:>6}{:>9}{:>9}{:>10}{flip}",
            sprite.pattern,
            sprite.palette,
            sprite.priority
        );
    }
}

fn say_fm(report: &Report) {
    say_heading("FM");
    say!("  channel  key         Hz  algorithm  feedback  output");
    for (number, channel) in report.fm.iter().enumerate() {
        let settings = channel.settings;
        let key = if channel.keyed { "on" } else { "off" };
        let output = ["none", "left", "right", "both"]
            [usize::from(settings.left) + 2 * usize::from(settings.right)];
        say!(
            "{number:>9}  {key:4}{:>10.1}{:>11}{:>10}  {output}",
            channel.frequency_hz,
            settings.algorithm,
            settings.feedback
        );
    }
}
