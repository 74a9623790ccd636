//! The bundled games, played as their cartridges through input alone.

#![forbid(unsafe_code)]

mod debug_builds;
mod every_game;
mod fifteen;
mod kotoba;
mod platformer;
mod racer;
mod rensa;
mod stretori;
mod tsh;

use x4k_console::{Console, Setup};
use x4k_tests::{Play, compile, rom};

/// The word of one cell of the SDK's front BG plane: flips, palette block and pattern.
pub fn front_cell(console: &Console, column: u32, row: u32) -> u16 {
    console
        .peek_word(0xeb_e000 + row * 128 + column * 2)
        .unwrap()
}

/// The game again after the power has been off.
pub fn restarted(name: &str, console: &Console) -> Console {
    Console::with_setup(
        rom(name),
        Setup {
            save_ram: console.save_ram().to_vec(),
            ..Setup::default()
        },
    )
}

/// The first saved records, as the next run of the game would read them.
pub fn records<const N: usize>(console: &Console) -> [u32; N] {
    let reader = compile(&format!(
        "#![no_std] use x4k_sdk::*; pub fn main() {{ for n in 0..{N} {{ trace(Record::new(n).get()) }} }}"
    ));
    let setup = Setup {
        save_ram: console.save_ram().to_vec(),
        ..Setup::default()
    };
    let (_, output) = Console::with_setup(reader, setup).run_to_end();
    let mut values = output
        .lines()
        .map(|line| u32::from_str_radix(line, 16).unwrap());
    [(); N].map(|()| values.next().unwrap())
}

/// Runs until `is_reached`, which must be within so many frames.
pub fn wait_until(console: &mut Console, frames: u64, is_reached: impl Fn(&Console) -> bool) {
    let limit = console.frame() + frames;
    while !is_reached(console) {
        assert!(console.frame() < limit, "still waiting at frame {limit}");
        console.wait(1);
    }
}

/// With `X4K_TEST_PICTURES` naming a folder, keeps the picture there.
pub fn keep_picture(console: &Console, name: &str) {
    if let Some(folder) = std::env::var_os("X4K_TEST_PICTURES") {
        console.save_screenshot(&std::path::Path::new(&folder).join(format!("{name}.png")));
    }
}

/// The taps that take a cursor from one cell of a grid to another.
pub fn steer(from: u8, to: u8, columns: u8) -> String {
    let taps = |from: u8, to: u8, back, on| {
        format!(
            "tap {} times {}\n",
            if to < from { back } else { on },
            from.abs_diff(to)
        )
    };
    taps(from % columns, to % columns, "left", "right")
        + &taps(from / columns, to / columns, "up", "down")
}
