//! A map four screens wide on the 16x16 BG plane, in front of a graphic page. Left and right fly.

#![no_std]

use x4k_sdk::prelude::*;

const GROUND: Map = map!("assets/ground.png");
const FAR: Page = Page::new(0);

pub fn main() {
    screen::set_backdrop(Colour::hex(0x88B8F0));
    FAR.show(picture!("assets/hills.png"));
    GROUND.load();
    let mut camera = 0i16;
    loop {
        camera = camera.wrapping_add(1 + pad::x() * 3);
        Plane::Front.follow(GROUND, camera, 0);
        FAR.scroll(camera >> 2, 0);
        frame::present();
    }
}
