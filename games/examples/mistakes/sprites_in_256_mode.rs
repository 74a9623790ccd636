//! A mistake on purpose: 8x8 BG cells, which put the sprite controller in 256 mode, under a picture
//! 384 dots wide.
//!
//! All is well until a sprite crosses dot 256. Ask `x4k doctor` why, then set `small_cells` to
//! `false`.

#![no_std]

use x4k_sdk::prelude::*;
use x4k_sdk::screen::Crtc;

const MODE: Crtc = Crtc {
    timing: [69, 6, 11, 59, 567, 5, 40, 552, 27],
    r20: 0x11,
    hrl: true,
    small_cells: true,
};
const ART: Patterns = patterns!("assets/sprites.png");
const SHIPS: u8 = 6;

pub fn main() {
    screen::set_crtc(&MODE);
    screen::set_backdrop(Colour::hex(0x101838));
    ART.load();
    draw::ink(Ink::SLATE);
    draw::line(256, 0, 256, 255);
    text!("{at 250 8}{right}{ink silver}x = 256").show();
    let mut phase = 0u8;
    loop {
        for ship in 0..SHIPS {
            let x = 150 + Angle(phase.wrapping_sub(ship * 9)).wave(190);
            sprites::put(x, 40 + 32 * ship as i16, ART.sprite(ship % 3));
        }
        phase = phase.wrapping_add(1);
        frame::present();
    }
}
