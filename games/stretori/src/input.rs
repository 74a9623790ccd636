//! What the pad, the keys and the mouse ask for.

use x4k_sdk::mouse::Button;
use x4k_sdk::prelude::*;

use crate::levels::ENDLESS;

pub fn confirmed() -> bool {
    pad::pressed(Buttons::A) || mouse::pressed(Button::Left)
}

pub fn cancelled() -> bool {
    pad::pressed(Buttons::B) || mouse::pressed(Button::Right) || keys::pressed() == Key::ESCAPE
}

pub fn restarted() -> bool {
    let both_buttons = mouse::held(Button::Left) && mouse::pressed(Button::Right);
    both_buttons || pad::pressed(Buttons::SELECT) || keys::pressed() == Key::R
}

/// Keys 1 to 9 and then 0 stand for the title's tiles.
pub fn typed_level() -> Option<u8> {
    keys::digit().map(|digit| if digit == 0 { ENDLESS } else { digit - 1 })
}

/// A digit typed, or `old` stepped up or down among so many values.
pub fn changed_digit(old: u8, values: u8) -> Option<u8> {
    match keys::digit() {
        None if confirmed() => Some((old + 1) % values),
        None if cancelled() => Some((old + values - 1) % values),
        typed => typed,
    }
}
