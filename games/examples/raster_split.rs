//! A raster handler scrolls the top and the bottom of one page at different speeds.

#![no_std]

use x4k_sdk::prelude::*;

const SCENERY: Page = Page::new(0);

/// What the game tells its handler.
static NEAR_X: Shared<i16> = Shared::new(0);

fn scroll_the_rest() {
    SCENERY.layer().scroll_now(NEAR_X.get(), 0);
}

pub fn main() {
    screen::set_backdrop(Colour::hex(0x88B8F0));
    SCENERY.show(picture!("assets/hills.png"));
    draw::on(Surface::page(SCENERY));
    for post in 0..16 {
        draw::ink(Ink(1 + post as u8 % 2));
        draw::fill(post * 32, 200, 32, 56);
    }
    interrupts::on_raster(200, scroll_the_rest);
    let mut distance = 0i16;
    loop {
        distance = distance.wrapping_add(1);
        SCENERY.scroll(distance >> 1, 0);
        frame::present();
        // Set after the frame has ended, it changes together with the rest of the picture.
        NEAR_X.set(distance.wrapping_mul(3));
    }
}
