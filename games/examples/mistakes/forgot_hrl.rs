//! A mistake on purpose: the registers of 384x256, without the HRL bit that they need.
//!
//! The program counts its own frames, and finds 73 a second where it should have 55. Ask
//! `x4k doctor` why, then set `hrl` to `true`.

#![no_std]

use x4k_sdk::prelude::*;
use x4k_sdk::screen::Crtc;

const MODE: Crtc = Crtc {
    timing: [69, 6, 11, 59, 567, 5, 40, 552, 27],
    r20: 0x11,
    hrl: false,
    small_cells: false,
};
/// In steps of 50 microseconds.
const HUNDREDTH_OF_A_SECOND: u8 = 200;

static HUNDREDTHS: Shared<u16> = Shared::new(0);

pub fn main() {
    screen::set_crtc(&MODE);
    screen::set_backdrop(Colour::hex(0x101838));
    text!("{at 192 40}{centre}{large}{ink sky}384x256 should refresh 55 times a second").show();
    interrupts::on_timer(HUNDREDTH_OF_A_SECOND, count_hundredth);
    loop {
        let rate = frames_in_a_second();
        text!("{at 192 104}{centre}{large}{scale 4}{ink yellow}{2} Hz")
            .show()
            .number(rate);
    }
}

fn count_hundredth() {
    HUNDREDTHS.update(|count| count + 1);
}

fn frames_in_a_second() -> u32 {
    frame::present();
    HUNDREDTHS.set(0);
    let mut frames = 0;
    while HUNDREDTHS.get() < 100 {
        frame::present();
        frames += 1;
    }
    frames
}
