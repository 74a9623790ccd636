//! Two BG planes of 8x8 cells in 256x256, with a sprite between them.

#![no_std]

use x4k_sdk::prelude::*;

const TOWN: Map = map!("assets/town.png", "cell 8");
const GROUND: Map = map!("assets/ground.png", "cell 8, at 32, palette 2");
/// The planes' 256 tiles are patterns 0-63, so sprites start above them.
const ART: Patterns = patterns!("assets/sprites.png", "at 64, palette 3");

pub fn main() {
    screen::set_mode(Mode::Square256x256);
    screen::set_backdrop(Colour::hex(0x101838));
    Plane::Back.show(TOWN);
    GROUND.load();
    ART.load();
    let mut distance = 0i16;
    loop {
        distance = distance.wrapping_add(1);
        Plane::Back.scroll(distance >> 1, 0);
        Plane::Front.follow(GROUND, distance, 0);
        let height = Angle(distance as u8).wave(60);
        sprites::put(120, 150 - height, ART.sprite(2).between_planes());
        frame::present();
    }
}
