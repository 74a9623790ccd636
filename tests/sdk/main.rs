//! The SDK and the firmware in roms/, run on the console.

#![forbid(unsafe_code)]

mod backgrounds;
mod coverage;
mod drawing;
mod examples;
mod handlers;
mod input;
mod maps;
mod maths;
mod native_and_console;
mod rows;
mod saving;
mod screen;
mod sheets;
mod sprites;
mod typefaces;

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use x4k_cart::Cartridge;
use x4k_compiler::Project;
use x4k_console::Console;
use x4k_tests::{Play, compile_project};

/// What a test program traces to say that the screen is ready to be looked at.
const LOOK: u32 = 0x100C_100C;

/// Builds the body of a `main`, which may call `look()`, with some asset files.
fn build(body: &str, files: &[(&str, Vec<u8>)]) -> Cartridge {
    let source = format!(
        "#![no_std]
        use x4k_sdk::prelude::*;
        fn look() {{ frame::present(); frame::wait(1); trace({LOOK}); frame::wait(1); }}
        pub fn main() {{ {body} }}"
    );
    let project = files
        .iter()
        .fold(Project::from_source("test", &source), |project, file| {
            project.with_file(file.0, file.1.clone())
        });
    compile_project(&project)
}

fn start(body: &str) -> Console {
    Console::new(build(body, &[]))
}

fn traces(body: &str) -> Vec<u32> {
    x4k_tests::traces_of(build(body, &[]))
}

fn numbers(output: &str) -> Vec<u32> {
    let parse = |line| u32::from_str_radix(line, 16).unwrap();
    output.lines().map(parse).collect()
}

/// Runs to the program's next `look()`, and returns what it traced before that.
fn look(console: &mut Console) -> Vec<u32> {
    let mut traced = Vec::new();
    for _ in 0..1000 {
        traced.extend(numbers(&console.wait(1)));
        if traced.pop_if(|value| *value == LOOK).is_some() {
            return traced;
        }
    }
    panic!("the program never called look(), after tracing {traced:x?}");
}

/// Checks the top left of the screen, dot by dot.
#[track_caller]
fn assert_picture(
    console: &Console,
    what: &str,
    (width, height): (usize, usize),
    expected: impl Fn(usize, usize) -> u32,
) {
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let (shown, wanted) = (console.pixel(x, y), expected(x, y));
        assert!(
            shown == wanted,
            "{what}: ({x}, {y}) is {shown:06x}, not {wanted:06x}"
        );
    }
}

/// A colour word of the hardware, as `0xRRGGBB`.
fn rgb(word: u16) -> u32 {
    [6, 11, 1].into_iter().fold(0, |rgb, shift| {
        let six_bits = u32::from((word >> shift & 31) * 2 + (word & 1));
        rgb << 8 | six_bits << 2 | six_bits >> 4
    })
}

/// A different colour, which the console shows exactly, for each number up to 1023. Number 0 is
/// transparent in a PNG, and so black on the screen.
fn colour(number: usize) -> u32 {
    if number == 0 {
        0
    } else {
        rgb((number as u16) << 6 | 0x21)
    }
}

fn png(width: usize, height: usize, number: impl Fn(usize, usize) -> usize) -> Vec<u8> {
    let image = RgbaImage::from_fn(width as u32, height as u32, |x, y| {
        let colour = colour(number(x as usize, y as usize));
        let [_, red, green, blue] = colour.to_be_bytes();
        Rgba([red, green, blue, if colour == 0 { 0 } else { 255 }])
    });
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

/// Numbers below `count` with no symmetry that could hide a mistake.
fn noise(x: usize, y: usize, count: usize) -> usize {
    ((x as u32 * 73 + y as u32 * 1571 + 5)
        .wrapping_pow(2)
        .wrapping_mul(0x9E37_79B1)
        >> 16) as usize
        % count
}
