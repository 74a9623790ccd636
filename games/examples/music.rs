//! A tune, with effects over it.

#![no_std]

use x4k_sdk::prelude::*;

const TUNE: Music = mml_music!(
    "t120 A: @epiano o4 l8 L [a>cec<]2 [fa>c<a]2 [gb>d<b]2 [eg+bg+]2 \
          B: @bass o2 l2 L aa ff gg ee",
    "in assets"
);
const CHIME: Effect = mml!("@bell o5 l32 ceg");

pub fn main() {
    text!("{at 192 96}{centre}{large}♪\n{small}A: CHIME\nB: FADE OUT\nSTART: PLAY AGAIN").show();
    TUNE.play();
    let mut pitch = 0;
    loop {
        frame::present();
        if pad::pressed(Buttons::A) {
            CHIME.play_transposed(pitch);
            pitch = (pitch + 2) % 12;
        } else if pad::pressed(Buttons::B) {
            sound::fade_music(20);
        } else if pad::pressed(Buttons::START) {
            TUNE.play();
        }
    }
}
