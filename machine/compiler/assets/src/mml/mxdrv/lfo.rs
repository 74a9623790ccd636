//! MXDRV's commands that start with `M`: its two software LFOs, and the chip's.

use x4k_sdk::sound::format::mxdrv;

use super::command;
use crate::mml::Error;
use crate::mml::scanner::Scanner;
use crate::mml::syntax::{Command, Place};
use crate::mml::voice::ChipLfo;

/// Four quarters must fit a signed word.
const LONGEST_QUARTER: i32 = 8191;

pub fn parse(scanner: &mut Scanner, place: Place) -> Result<Command, Error> {
    let letter = scanner.take_if(|letter| "PAHD".contains(letter));
    let letter = letter.ok_or_else(|| place.error("`M` starts `MP`, `MA`, `MH` and `MD`"))?;
    let switch = match letter {
        'P' => mxdrv::PITCH_WAVE_SWITCH,
        'A' => mxdrv::LEVEL_WAVE_SWITCH,
        'H' => mxdrv::CHIP_LFO_SWITCH,
        _ => {
            let delay = scanner.number("the LFO's delay", 0..=255)?;
            return Ok(command(mxdrv::WAVE_DELAY, &[delay as u8]));
        }
    };
    for (word, on) in [("ON", 1), ("OF", 0)] {
        if scanner.take_word(word) {
            return Ok(command(switch, &[on]));
        }
    }
    match letter {
        'P' => pitch_wave(scanner),
        'A' => level_wave(scanner),
        _ => chip_lfo(scanner),
    }
}

/// The fields that `format::mxdrv` describes. Values count 65536ths.
#[derive(Default)]
struct Wave {
    first_turn: i32,
    first_value: i32,
    step: i32,
    turn: i32,
    pivot: i32,
}

impl Wave {
    fn into_command(self, command: u8, shape: u8) -> Command {
        let definition = [
            &[shape][..],
            &(self.turn as u16).to_be_bytes(),
            &self.pivot.to_be_bytes(),
            &(self.first_turn as u16).to_be_bytes(),
            &self.first_value.to_be_bytes(),
            &self.step.to_be_bytes(),
        ];
        Command::Wave(command, definition.concat())
    }
}

/// One of so many equal steps that make `depth`. MXDRV keeps it in 256ths, and tunes rely on the
/// depth that this rounding leaves.
fn step(depth: i32, steps: i32) -> i32 {
    (256 * depth / steps) << 8
}

/// A wave about the note's pitch.
fn pitch_wave(scanner: &mut Scanner) -> Result<Command, Error> {
    let [shape, quarter, depth] = scanner.numbers([
        ("the LFO's shape", 0..=7),
        ("a quarter of the LFO's period", 1..=LONGEST_QUARTER),
        ("the LFO's depth", -6144..=6144),
    ])?;
    // Shapes 4 to 7 are the first four, 256 times as deep.
    let step = |steps| match shape {
        0..4 => step(depth, steps),
        _ => (256 * i64::from(step(depth, steps))).clamp(
            -(0x3000 << 16) / i64::from(steps),
            (0x3000 << 16) / i64::from(steps),
        ) as i32,
    };
    let (shape, half) = (shape as u8 & 3, 2 * quarter);
    let wave = match shape {
        mxdrv::SAWTOOTH => Wave {
            first_turn: half,
            step: step(half),
            turn: 2 * half,
            pivot: -step(half) * half,
            ..Wave::default()
        },
        mxdrv::SQUARE => Wave {
            first_turn: 1,
            step: step(1),
            turn: half,
            ..Wave::default()
        },
        mxdrv::TRIANGLE => Wave {
            first_turn: quarter,
            first_value: step(quarter),
            step: step(quarter),
            turn: half,
            pivot: 0,
        },
        _ => Wave {
            first_turn: 1,
            step: step(1) / 128,
            turn: half,
            pivot: -step(1),
            ..Wave::default()
        },
    };
    Ok(wave.into_command(mxdrv::PITCH_WAVE, shape))
}

/// A wave between the note's volume and `depth` below it. A negative one starts from below.
fn level_wave(scanner: &mut Scanner) -> Result<Command, Error> {
    let [shape, quarter, depth] = scanner.numbers([
        ("the LFO's shape", 0..=3),
        ("a quarter of the LFO's period", 1..=LONGEST_QUARTER),
        ("the LFO's depth", -127..=127),
    ])?;
    let shape = shape as u8;
    let turn = quarter * if shape == mxdrv::SAWTOOTH { 4 } else { 2 };
    let steps = if matches!(shape, mxdrv::SAWTOOTH | mxdrv::TRIANGLE) {
        turn
    } else {
        1
    };
    let step = step(depth, steps);
    let first_value = (-step * steps).max(0);
    let (step, pivot) = match shape {
        mxdrv::SQUARE => (first_value + step, 2 * first_value + step),
        mxdrv::RANDOM => (step / 256, first_value),
        _ => (step, first_value),
    };
    let wave = Wave {
        first_turn: turn,
        first_value,
        step,
        turn,
        pivot,
    };
    Ok(wave.into_command(mxdrv::LEVEL_WAVE, shape))
}

fn chip_lfo(scanner: &mut Scanner) -> Result<Command, Error> {
    let values = scanner.numbers([
        ("the LFO's shape", 0..=3),
        ("LFRQ", 0..=255),
        ("PMD", 0..=127),
        ("AMD", 0..=127),
        ("PMS", 0..=7),
        // MXC takes more than the two bits that the chip heeds.
        ("AMS", 0..=15),
        ("the key sync", 0..=1),
    ])?;
    let [shape, speed, pmd, amd, pms, ams, sync] = values.map(|value| value as u8);
    let lfo = ChipLfo {
        shape,
        speed,
        pmd,
        amd,
        pms,
        ams,
    };
    let channel = [
        x4k_sdk::sound::format::MXDRV,
        mxdrv::CHIP_LFO,
        lfo.sensitivity(),
        sync,
    ];
    Ok(Command::Setting(
        [&lfo.shared_settings()[..], &channel].concat(),
    ))
}
