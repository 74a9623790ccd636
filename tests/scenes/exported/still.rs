//! Shows every layer at rest, and what the stick, the keys and the mouse have done. A plays a sample,
//! and B a note.

#![no_std]

use x4k_sdk::mouse::Button;
use x4k_sdk::prelude::*;

const GROUND: Map = map!("assets/ground.png");
const SAMPLE: Effect = effect!("assets/racer/skid.wav");
const NOTE: Effect = mml!("@organ o5 l8 a");

in_assets! {
    /// Pointers in the assets are relocated apart from the others.
    static NAMES: [&str; 2] = ["NOT YET", "CLICKED"];
}

pub fn main() {
    screen::set_backdrop(Colour::hex(0x88B8F0));
    Page::new(0).show(picture!("assets/hills.png"));
    GROUND.load();
    Plane::Front.follow(GROUND, 40, 0);
    let (mut x, mut y, mut typed, mut has_clicked) = (100, 100, b'?', false);
    loop {
        x += 8 * pad::step_x();
        y += 8 * pad::step_y();
        typed = typed.max(keys::typed());
        has_clicked |= mouse::pressed(Button::Left);
        if pad::pressed(Buttons::A) {
            SAMPLE.play();
        }
        if pad::pressed(Buttons::B) {
            NOTE.play();
        }
        if pad::pressed(Buttons::START) {
            Record::new(0).raise(x as u32);
        }
        text!("{at 16 16}{large}{1} {3} {3} {3} {}")
            .show()
            .character(typed.into())
            .signed(mouse::x().into())
            .signed(mouse::y().into())
            .number(Record::new(0).get())
            .string(NAMES[has_clicked as usize]);
        sprites::put(x, y, Sprite::new(1));
        frame::present();
    }
}
