//! A screen mode from raw CRTC values: 320x224 by HRL. `x4k crtc solve` finds others.

#![no_std]

use x4k_sdk::prelude::*;
use x4k_sdk::screen::Crtc;

/// The default mode with 4 columns less on each side, and 32 lines less above and below.
const MODE: Crtc = Crtc {
    timing: [69, 6, 15, 55, 567, 5, 72, 520, 27],
    r20: 0x11,
    hrl: true,
    small_cells: false,
};

pub fn main() {
    screen::set_crtc(&MODE);
    let (width, height) = screen::size();
    draw::ink(Ink::BLUE);
    draw::outline(0, 0, width, height);
    draw::line(0, 0, width - 1, height - 1);
    draw::line(0, height - 1, width - 1, 0);
    text!("{centre}{large}{ink white} {3} × {3} ")
        .show_at(width / 2, height / 2 - 8)
        .signed(width.into())
        .signed(height.into());
    loop {
        frame::present();
    }
}
