//! The order of writes that changes mode without the line rate overshooting, which can harm a CRT.

use serde::Serialize;
use x4k_video::{Timing, address};

use super::sprite_mode_for;
use crate::registers::{HRL, HRL_PORT, KEYBOARD_MAY_SEND};

/// What the sprite controller needs between H-DISP and H-TOTAL.
const SPRITE_PAUSE: u32 = 130;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "step", rename_all = "lowercase")]
pub enum Step {
    Word {
        name: String,
        address: u32,
        value: u16,
    },
    Byte {
        name: String,
        address: u32,
        value: u8,
    },
    Pause {
        microseconds: u32,
    },
}

/// What to do, in order, to get from one mode to another, the sprite controller included.
pub fn steps_between(from: &Timing, to: &Timing) -> Vec<Step> {
    let word = |name: &str, address, value| Step::Word {
        name: name.to_owned(),
        address,
        value,
    };
    let byte = |name: &str, address, value| Step::Byte {
        name: name.to_owned(),
        address,
        value,
    };
    let count = |number| {
        word(
            &format!("R{number:02}"),
            address::crtc_register(number),
            to.register(number),
        )
    };

    // The low byte alone, so that the layout of the graphic pages stays as it is.
    let r20 = byte(
        "R20, low byte",
        address::crtc_register(20) + 1,
        to.mode().bits() as u8,
    );
    // HRL only ever slows the clock, so it is on for as long as either mode has it.
    let clock = if to.hrl() {
        [byte("HRL on", HRL_PORT, KEYBOARD_MAY_SEND | HRL), r20]
    } else {
        [r20, byte("HRL off", HRL_PORT, KEYBOARD_MAY_SEND)]
    };
    let mut steps: Vec<Step> = if to.dot_clock_hz() > from.dot_clock_hz() {
        (0..9).map(count).chain(clock).collect()
    } else {
        clock
            .into_iter()
            .chain((1..9).chain([0]).map(count))
            .collect()
    };
    if let Some(sprites) = sprite_mode_for(to) {
        steps.extend([
            word("sprite H-DISP", address::SPRITE_H_DISP, sprites.h_disp),
            Step::Pause {
                microseconds: SPRITE_PAUSE,
            },
            word("sprite H-TOTAL", address::SPRITE_H_TOTAL, sprites.h_total),
            word("sprite V-DISP", address::SPRITE_V_DISP, sprites.v_disp),
            word(
                "sprite RES",
                address::SPRITE_RESOLUTION,
                sprites.resolution.bits(),
            ),
        ]);
    }
    steps
}
