//! Reports its input and its record on the debug port, over a chequerboard and a steady A.
//! harness.ts decodes the reports.

#![no_std]

use x4k_sdk::mouse::Button;
use x4k_sdk::prelude::*;

const PRESSES_OF_A: Record = Record::new(0);

fn report(kind: u32, value: u32) {
    x4k_sdk::trace(kind * 1_000_000 + value);
}

pub fn main() {
    for y in 0..8 {
        for x in (y % 2..384).step_by(2) {
            draw::dot(x, y);
            draw::dot(x, 248 + y);
        }
    }
    mml_music!("A: @square q8 o4 L a1^1^1^1").play();
    report(0, PRESSES_OF_A.get());
    loop {
        frame::present();
        for (kind, pad) in [(1, pad::Pad::First), (2, pad::Pad::Second)] {
            if pad.pressed().0 | pad.released().0 != 0 {
                report(kind, pad.held().0.into());
            }
        }
        if pad::pressed(Buttons::A) {
            PRESSES_OF_A.set(PRESSES_OF_A.get() + 1);
            report(0, PRESSES_OF_A.get());
        }
        if keys::pressed() != keys::Key::NONE {
            report(3, keys::pressed().0.into());
        }
        if keys::typed() != 0 {
            report(4, keys::typed().into());
        }
        for (kind, button) in [(5, Button::Left), (6, Button::Right)] {
            if mouse::pressed(button) {
                report(kind, mouse::x() as u32 * 1000 + mouse::y() as u32);
            }
        }
    }
}
