//! Pads, keyboard and mouse.
//!
//! Interrupts collect what happens, so that a press during a slow frame is not lost; the game sees
//! it when its frame ends.

pub mod demo;
mod keyboard;
pub mod mouse;
pub mod pads;

use x4k_sdk::{Buttons, status};

pub(crate) fn start() {
    pads::start();
    keyboard::start();
    mouse::start();
}

/// Runs in every vertical blank.
pub(crate) fn sample() {
    #[cfg(not(feature = "x68000"))]
    {
        pads::sample(0);
        keyboard::sample();
    }
    #[cfg(feature = "x68000")]
    {
        keyboard::sample();
        pads::sample(crate::x68000::keys::take_buttons());
    }
    mouse::request_report();
}

/// Writes a new frame's input to the status block.
///
/// Interrupts are masked only for a few instructions at a time: when the music driver has held the
/// game up, this runs in mid-picture, where it must not delay a raster handler.
pub(crate) fn publish() {
    let (mut first, second) = (pads::take(0), pads::take(1));
    let demo_playing = status::DEMO_PLAYING.read();
    let key_pressed = keyboard::publish(demo_playing);
    let clicked = mouse::publish(demo_playing);
    let any_pressed =
        (first.pressed | second.pressed) & !Buttons::STICK.0 != 0 || key_pressed || clicked;
    status::ANY_PRESSED.write(any_pressed && !demo_playing);
    if demo_playing {
        first = demo::next_frame(any_pressed);
    }
    pads::publish(0, first);
    pads::publish(1, second);
}
