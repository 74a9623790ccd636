//! The sprite queue. Up and down change the number of stars; past 128, they take turns.

#![no_std]

use x4k_sdk::prelude::*;

const ART: Patterns = patterns!("assets/sprites.png");

pub fn main() {
    ART.load();
    let mut count = 96u8;
    loop {
        count = (i16::from(count) - pad::y()).clamp(1, 200) as u8;
        let time = frame::count() as u8;
        for star in 0..count {
            let x = Angle(time.wrapping_add(star.wrapping_mul(5))).wave(170);
            let y = Angle(time.wrapping_add(star).wrapping_mul(3)).wave(100);
            sprites::put_centred(192 + x, 136 + y, ART.sprite(2 + star % 2));
        }
        text!("{at 8 8}↑↓ {3}").show().number(count.into());
        frame::present();
    }
}
