//! Games built for a real X68000: their files, their floppies in MAME, and their programs on our
//! own profile of that machine.

mod files;
mod floppies;
mod mame;
mod programs;

use image::RgbImage;
use x4k_compiler::Project;
use x4k_console::{Console, Input, Key, Pad};
use x4k_tests::pictures::rgb;
use x4k_tests::{Play, project};

const EXAMPLES: [&str; 14] = [
    "big_cells.rs",
    "custom_mode.rs",
    "mistakes/forgot_hrl.rs",
    "mistakes/sprites_in_256_mode.rs",
    "mouse.rs",
    "music.rs",
    "no_assets.rs",
    "platformer/main.rs",
    "racer/main.rs",
    "raster_split.rs",
    "saving.rs",
    "small_cells.rs",
    "sprite_queue.rs",
    "../../machine/guest/template",
];
const CONSOLE_STATUS: u32 = 0x300;
const GAMES: [&str; 5] = ["fifteen", "kotoba", "rensa", "stretori", "tsh"];

fn paths_of_everything() -> impl Iterator<Item = String> {
    let games = GAMES.iter().map(|name| format!("games/{name}"));
    games.chain(EXAMPLES.iter().map(|name| format!("games/examples/{name}")))
}

/// Bytes that do not pack.
fn noise(length: usize) -> Vec<u8> {
    let mut state = 1u64;
    let mut next = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 56) as u8
    };
    (0..length).map(|_| next()).collect()
}

/// Noise, runs and repeats, of lengths on both sides of the format's steps.
fn mixture() -> Vec<u8> {
    let mut bytes = Vec::new();
    for length in (0..40).chain(260..280).chain([70_000]) {
        let fresh = noise(bytes.len() % 1000 + length).split_off(bytes.len() % 1000);
        bytes.extend([&fresh[..], &vec![length as u8; length], &fresh].concat());
    }
    bytes
}

fn tap(frame: u64, held: Pad) -> [(u64, Input); 2] {
    [
        (frame, Input::pad(held)),
        (frame + 4, Input::pad(Pad::empty())),
    ]
}

fn tap_key(frame: u64, name: &str) -> [(u64, Input); 2] {
    let key = Key::named(name).unwrap();
    [(frame, true), (frame + 4, false)].map(|(frame, down)| (frame, Input::Key { key, down }))
}

fn differing_dots(ours: &RgbImage, theirs: &RgbImage) -> usize {
    assert_eq!(ours.dimensions(), theirs.dimensions());
    ours.pixels()
        .zip(theirs.pixels())
        .filter(|(ours, theirs)| ours != theirs)
        .count()
}

fn still() -> Project {
    project("games/examples/mouse.rs").with_root("still.rs", include_str!("still.rs"))
}

/// Enough to start each game and move in it.
fn some_play() -> Vec<(u64, Input)> {
    let taps = [Pad::A, Pad::A, Pad::RIGHT, Pad::DOWN, Pad::A, Pad::RIGHT];
    (1..)
        .zip(taps)
        .flat_map(|(turn, held)| tap(40 * turn, held))
        .collect()
}

/// Plays until the game has counted so many frames in its status block, which then does not depend
/// on the machine's speed. Returns the sound.
fn play(console: &mut Console, status: u32, inputs: &[(u64, Input)], frames: u64) -> Vec<[i16; 2]> {
    let (mut inputs, mut samples) = (inputs.iter().peekable(), Vec::new());
    // Some games count none.
    for _ in 0..frames + 1000 {
        let frame = console.peek_word(status).unwrap().into();
        if frame >= frames {
            break;
        }
        while let Some((_, input)) = inputs.next_if(|(due, _)| *due <= frame) {
            console.input(*input);
        }
        console.wait(1);
        samples.extend(console.samples());
    }
    samples
}

fn picture(console: &Console) -> RgbImage {
    let (width, height) = (console.picture().width(), console.picture().height());
    RgbImage::from_fn(width as u32, height as u32, |x, y| {
        rgb(console.pixel(x as usize, y as usize))
    })
}
