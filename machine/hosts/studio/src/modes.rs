//! `x4k crtc solve` and `decode`, for the page of screen modes.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use x4k_compiler::scaffold::File;
use x4k_inspect::mode::{self, Diagram, Language, Listing, Request};
use x4k_inspect::registers;
use x4k_video::{Intervals, Timing};

use crate::mail::Answer;

/// The mode that a game starts in, from which the listings change.
const AT_POWER_ON: Request = Request::new(384, 256);

/// Each is answered with a list of modes, the best first.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Solve {
        width: u32,
        height: u32,
        khz: Option<f64>,
        hz: Option<f64>,
    },
    Decode {
        registers: [u16; 9],
        r20: u16,
        hrl: bool,
    },
}

pub fn obey(command: Command, _: Vec<File>) -> Result<Answer> {
    let modes = match command {
        Command::Solve {
            width,
            height,
            khz,
            hz,
        } => mode::solve(Request {
            width,
            height,
            khz,
            hz,
        })?,
        Command::Decode {
            registers,
            r20,
            hrl,
        } => vec![Timing::new(registers, r20, hrl)],
    };
    let from = mode::solve(AT_POWER_ON)?[0];
    let explained = modes.into_iter().map(|to| explain(from, to));
    Ok(Answer::of(Vec::from_iter(explained)))
}

fn explain(from: Timing, to: Timing) -> Value {
    let listing = |language| Listing { from, to, language }.to_string();
    // Registers that make no sense give lengths below zero, which the beam cannot sweep.
    let sweep = |parts: Intervals, formulas: [&str; 4], seconds: f64| {
        json!({
            "lengths": parts.lengths(),
            "swept": parts.as_swept().lengths(),
            "formulas": formulas,
            "seconds": seconds,
        })
    };
    json!({
        "decoded": mode::decode(&to),
        "registers": registers::timing(&to),
        "line": sweep(to.horizontal(), Diagram::LINE_FORMULAS, 8.0 / to.dot_clock_hz()),
        "field": sweep(to.vertical(), Diagram::FIELD_FORMULAS, 0.001 / to.h_khz()),
        "listings": {
            "sdk": listing(Language::Sdk),
            "rust": listing(Language::Rust),
            "c": listing(Language::C),
            "asm": listing(Language::Assembly),
        },
    })
}
