//! Bare-metal programs, built with gcc, against reference pictures. See README.md.

#![forbid(unsafe_code)]

mod exported;
mod sound;

use std::path::Path;

use x4k_cart::{Effort, import_elf};
use x4k_console::{Console, Input, Pad};
use x4k_tests::{Play, gcc, workspace};

/// Every scene is steady by now.
const FRAMES: u64 = 240;
/// The bits of each channel on which emulators agree, however they widen a colour.
const TOP_FIVE_BITS: u32 = 0xF8_F8F8;
const ALL_BITS: u32 = 0xFF_FFFF;

fn power_on(name: &str) -> Console {
    let source = format!("{name}.c");
    let arguments = [
        "-mstrict-align",
        "-Os",
        "-Wall",
        "-Werror",
        "-T",
        "scene.ld",
        &source,
    ];
    let elf = gcc(&workspace("tests/scenes"), &arguments);
    Console::new(import_elf(name, &elf, Effort::Quick).unwrap())
}

fn run(name: &str) -> Console {
    let mut console = power_on(name);
    console.wait(FRAMES);
    console
}

/// Transparent pixels of the reference are not compared.
fn assert_matches(name: &str, compared_bits: u32, contrast: u32) {
    let console = run(name);
    let drawn = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
    console.save_screenshot(&drawn);
    let reference = image::open(workspace(&format!("tests/scenes/{name}.png")))
        .unwrap()
        .to_rgba8();
    let picture = console.picture();
    assert_eq!(
        (picture.width() as u32, picture.height() as u32),
        reference.dimensions()
    );
    let differs = |&(expected, &found): &(&image::Rgba<u8>, &u32)| {
        let [red, green, blue, alpha] = expected.0;
        let [red, green, blue] = [red, green, blue].map(|level| u32::from(level) * contrast / 15);
        alpha != 0 && ((red << 16 | green << 8 | blue) ^ found) & compared_bits != 0
    };
    let count = reference
        .pixels()
        .zip(picture.pixels())
        .filter(differs)
        .count();
    assert_eq!(count, 0, "pixels differ in {}", drawn.display());
}

macro_rules! scenes {
    ($compared_bits:ident: $($name:ident)*) => {$(
        #[test]
        fn $name() {
            assert_matches(&stringify!($name).replace('_', "-"), $compared_bits, 15);
        }
    )*};
}

scenes!(TOP_FIVE_BITS:
    bg8_256 bg16_384 bg16_512 sprites sprite_priority sprite_line sprite_256_in_384 sprite_origin
    text_768 text_access text_copy gfx16_pages gfx256_pages gfx65536 gfx1024
    plane_order raster_split timer_flush translucency translucent_pages
);
scenes!(ALL_BITS: intensity special_priority fast_clear television interlaced joystick dma);

/// MAME's picture is at full brightness whatever the contrast.
#[test]
fn contrast() {
    assert_matches("contrast", ALL_BITS, 6);
}

#[test]
fn the_joystick_scene_lights_the_pressed_bits() {
    let mut console = run("joystick");
    console.input(Input::pad(Pad::UP | Pad::B));
    console.input(Input::Pad {
        port: 1,
        held: Pad::RIGHT | Pad::A,
    });
    console.wait(2);
    let is_red = |lamp: &usize| console.pixel(16 + lamp % 8 * 32, 16 + lamp / 8 * 32) == 0xFB_0000;
    assert_eq!(
        (0..16).filter(is_red).collect::<Vec<_>>(),
        [0, 6, 8 + 3, 8 + 5]
    );
}

#[test]
fn the_bench_scene_keeps_moving() {
    let mut console = run("bench");
    let before = console.picture().clone();
    console.wait(1);
    assert_ne!(console.picture(), &before);
}
