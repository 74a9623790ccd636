//! Real keys, under other layouts.

use x4k_tests::compile;

use crate::Desk;
use crate::screen::{Display, Screen};

const A: u32 = 0x100;
const B: u32 = 0x200;
const ECHO: &str = "use x4k_sdk::prelude::*;
    pub fn main() { frame::wait(2); trace(0); loop {
        frame::present();
        if pad::pressed(Buttons::A) { trace(0x100); }
        if pad::pressed(Buttons::B) { trace(0x200); }
        if keys::typed() != 0 { trace(keys::typed().into()); }
    } }";

fn typed(screen: &Screen, count: usize) -> String {
    (0..count)
        .filter_map(|_| char::from_u32(screen.trace()))
        .collect()
}

#[test]
fn the_pad_goes_by_position_and_text_by_character_in_every_layout() {
    let desk = Desk::with(&compile(ECHO));
    let screen = Screen::open_on(Display::start(""), &desk, "run game.x4k");
    assert_eq!(screen.trace(), 0);
    // Key codes: 10 to 19 are the top row, 24 is under the 1, 50 is Shift and 108 is AltGr.
    for (layout, keys, text) in [
        (
            "us",
            "50+11 50+15 50+16 50+17 50+18 50+19 50+21 50+47 24",
            "@^&*()+:q",
        ),
        ("fr", "50+10 50+11 50+19 10 11 24 108+19 34 65", "120&a@^"),
        ("de", "29 50+16 108+24 49 49 49 26 50+19", "z/@^="),
        ("us -variant dvorak", "24 27 50+25", "'p<"),
        ("ru", "24 25 10", "qw1"),
        ("gr", "26 27 11", "er2"),
    ] {
        screen.display.run(&format!("setxkbmap {layout}"));
        screen.keys("52 53");
        assert_eq!([screen.trace(), screen.trace()], [A, B], "{layout}");
        screen.keys(keys);
        assert_eq!(typed(&screen, text.len()), text, "{layout}");
    }
}
