//! Plays a game through the library: starts fifteen, slides a piece, and takes the slide back.

#![forbid(unsafe_code)]

use std::error::Error;

use x4k_console::cpu::ADDRESS_MASK;
use x4k_console::{Cartridge, Console, Input, Pad, Stop};

/// Holds some buttons for so many frames, and returns the loudest sample.
fn hold(console: &mut Console, held: Pad, frames: u32) -> Result<u16, Stop> {
    console.input(Input::pad(held));
    let mut loudest = 0;
    for _ in 0..frames {
        console.run_frame()?;
        let levels = console
            .samples()
            .as_flattened()
            .iter()
            .map(|sample| sample.unsigned_abs());
        loudest = levels.fold(loudest, u16::max);
    }
    Ok(loudest)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut console = Console::new(Cartridge::from_bytes(include_bytes!(
        "../../../../roms/fifteen.x4k"
    ))?);
    hold(&mut console, Pad::empty(), 60)?;
    hold(&mut console, Pad::A, 150)?;
    let (picture, timing) = (console.picture().clone(), console.chips().video.timing());
    println!(
        "{}x{} at {:.3} Hz",
        picture.width(),
        picture.height(),
        timing.v_hz()
    );

    let shuffled = console.snapshot();
    for way in [Pad::UP, Pad::DOWN, Pad::LEFT, Pad::RIGHT] {
        let loudest = hold(&mut console, way, 12)?;
        let changed = console
            .picture()
            .pixels()
            .iter()
            .zip(picture.pixels())
            .filter(|(now, then)| now != then)
            .count();
        println!(
            "{way:?}: {changed} dots changed, peak level {loudest}, PC at ${:06X}",
            console.cpu().pc & ADDRESS_MASK
        );
        console.restore(&shuffled)?;
    }
    Ok(())
}
