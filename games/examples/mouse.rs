//! Painting with the mouse on a graphic page.

#![no_std]

use x4k_sdk::mouse::Button;
use x4k_sdk::prelude::*;

const SWATCH: u8 = 24;

pub fn main() {
    text!("{at 8 240}LEFT: PAINT OR PICK   RIGHT: CLEAR").show();
    for ink in 0..16 {
        draw::ink(Ink(ink));
        draw::fill(i16::from(ink) * 24, 0, 24, 24);
    }
    draw::on(Surface::page(Page::new(0)));
    draw::ink(Ink::YELLOW);
    loop {
        let (last_x, last_y) = (mouse::x(), mouse::y());
        frame::present();
        if mouse::pressed(Button::Right) {
            draw::clear();
        } else if mouse::held(Button::Left) {
            match mouse::cell(0, 0, SWATCH, 16, 1) {
                Some(ink) => draw::ink(Ink(ink)),
                None if mouse::pressed(Button::Left) => draw::disc(mouse::x(), mouse::y(), 2),
                None => draw::line(last_x, last_y, mouse::x(), mouse::y()),
            }
        }
    }
}
