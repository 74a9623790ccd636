//! What the end-to-end tests share: building programs, running them, and looking at the result.
//!
//! Everything here panics with the cause, as a test wants.

#![forbid(unsafe_code)]

pub mod bots;
pub mod fuzzing;
pub mod human68k;
pub mod maps;
pub mod numbers;
pub mod pictures;
pub mod programs;
pub mod readers;
pub mod samples;
pub mod sections;
pub mod x68000;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use x4k_cart::{Cartridge, Effort, import_elf};
use x4k_compiler::{Options, Project, build};
use x4k_console::{Console, Fault, Input, Key, MouseButtons, Pad, Stop, parse_script};

/// Five emulated minutes: no test program that ends takes longer.
const FRAME_LIMIT: u64 = 16_400;

/// A path from the root of the workspace.
pub fn workspace(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A path in the folder of outside checks, beside the workspace.
pub fn shared(path: &str) -> PathBuf {
    workspace("../shared").join(path)
}

/// A project folder or a source file, from the root of the workspace.
pub fn project(path: &str) -> Project {
    Project::open(&workspace(path)).unwrap_or_else(|error| panic!("{error}"))
}

/// Builds with the verifier on.
pub fn compile_project(project: &Project) -> Cartridge {
    build(
        project,
        Options {
            verify: true,
            ..Options::default()
        },
    )
    .and_then(|build| build.cartridge(Effort::Quick))
    .unwrap_or_else(|error| panic!("{error}"))
}

pub fn compile(source: &str) -> Cartridge {
    compile_project(&Project::from_source("test", source))
}

/// A bundled game, as it is in roms/.
pub fn rom(name: &str) -> Cartridge {
    Cartridge::from_bytes(&fs::read(workspace(&format!("roms/{name}.x4k"))).unwrap()).unwrap()
}

/// Links a bare program with the cross gcc, run in `folder`, and returns the ELF file.
pub fn gcc(folder: &Path, arguments: &[&str]) -> Vec<u8> {
    let scratch = tempfile::tempdir().unwrap();
    let elf = scratch.path().join("program.elf");
    let output = Command::new("m68k-linux-gnu-gcc")
        .current_dir(folder)
        .args([
            "-m68000",
            "-ffreestanding",
            "-nostdlib",
            "-static",
            "-Wl,--build-id=none,-z,noexecstack",
        ])
        .args(arguments)
        .arg("-o")
        .arg(&elf)
        .output()
        .expect("m68k-linux-gnu-gcc is installed, as ./check does");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    fs::read(elf).unwrap()
}

/// Assembles Motorola-style source for GNU as, which starts at its first instruction.
pub fn assemble(source: &str) -> Cartridge {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(
        scratch.path().join("a.s"),
        format!(".globl _start\n_start:\n{source}\n"),
    )
    .unwrap();
    let arguments = [
        "-Wa,--register-prefix-optional",
        "-Wl,-Ttext=0x2000,-Tdata=0x6000",
        "a.s",
    ];
    import_elf("test", &gcc(scratch.path(), &arguments), Effort::Quick).unwrap()
}

/// Runs a program to its end with status 0, and returns what it wrote to the debug port.
pub fn output_of(cartridge: Cartridge) -> String {
    let (stop, output) = Console::new(cartridge).run_to_end();
    assert!(stop == Stop::Exited(0), "{stop}\nafter printing:\n{output}");
    output
}

/// As [`output_of`], for a program that only calls `trace`.
pub fn traces_of(cartridge: Cartridge) -> Vec<u32> {
    output_of(cartridge)
        .lines()
        .map(|line| u32::from_str_radix(line, 16).unwrap())
        .collect()
}

pub fn fault_of(cartridge: Cartridge) -> Fault {
    match Console::new(cartridge).run_to_end().0 {
        Stop::Faulted(fault) => *fault,
        exited => panic!("{exited}"),
    }
}

/// Whether a variable is shown as wanted, but for parts that are said to be unknown.
pub fn agrees(shown: &str, wanted: &str) -> bool {
    let Some((known, rest)) = shown.split_once("<optimised out>") else {
        return shown == wanted;
    };
    let Some(unknown) = wanted.strip_prefix(known) else {
        return false;
    };
    let mut depth = 0;
    let end = unknown.find(|letter| {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        depth < 0 || depth == 0 && letter == ','
    });
    let value = unknown[..end.unwrap_or(unknown.len())].trim_end();
    agrees(rest, &unknown[value.len()..])
}

/// A test's hands on the console. Methods that run it return the debug port's text.
pub trait Play {
    fn run_to_end(&mut self) -> (Stop, String);
    fn wait(&mut self, frames: u64) -> String;
    /// Plays an input script from the present frame.
    fn play(&mut self, script: &str) -> String;
    /// Mashes pad, keys and mouse.
    fn play_randomly(&mut self, seed: u64, frames: u64);
    /// `0x00RRGGBB`
    fn pixel(&self, x: usize, y: usize) -> u32;
    /// Of the last frame's picture and sound.
    fn frame_hash(&self) -> u32;
    fn save_screenshot(&self, path: &Path);
}

impl Play for Console {
    fn run_to_end(&mut self) -> (Stop, String) {
        let mut output = String::new();
        for _ in 0..FRAME_LIMIT {
            let result = self.run_frame();
            output += &String::from_utf8_lossy(self.debug_output());
            if let Err(stop) = result {
                return (stop, output);
            }
        }
        panic!("the program is still running, after printing:\n{output}");
    }

    fn wait(&mut self, frames: u64) -> String {
        self.play(&format!("wait {frames}"))
    }

    fn play(&mut self, script: &str) -> String {
        let track = parse_script(script.as_bytes())
            .unwrap()
            .delayed(self.frame());
        let mut output = String::new();
        track.feed(self);
        while self.frame() < track.end() {
            self.run_frame().unwrap_or_else(|stop| panic!("{stop}"));
            output += &String::from_utf8_lossy(self.debug_output());
            track.feed(self);
        }
        output
    }

    fn play_randomly(&mut self, seed: u64, frames: u64) {
        for _ in 0..frames {
            random_input(seed, self.frame())
                .into_iter()
                .for_each(|input| self.input(input));
            self.run_frame()
                .unwrap_or_else(|stop| panic!("with seed {seed}: {stop}"));
        }
    }

    fn pixel(&self, x: usize, y: usize) -> u32 {
        self.picture().pixels()[y * self.picture().width() + x]
    }

    fn frame_hash(&self) -> u32 {
        let samples = self
            .samples()
            .as_flattened()
            .iter()
            .map(|&sample| sample as u32);
        (self.picture().pixels().iter().copied().chain(samples))
            .fold(0x811c_9dc5, |hash: u32, word| {
                (hash ^ word).wrapping_mul(0x0100_0193).rotate_left(5)
            })
    }

    fn save_screenshot(&self, path: &Path) {
        let (width, height) = (
            self.picture().width() as u32,
            self.picture().height() as u32,
        );
        let colour = |x, y| {
            let [_, red, green, blue] = self.pixel(x as usize, y as usize).to_be_bytes();
            image::Rgb([red, green, blue])
        };
        image::RgbImage::from_fn(width, height, colour)
            .save(path)
            .unwrap();
    }
}

/// What a restless player does before one frame. It depends on nothing but its arguments.
pub fn random_input(seed: u64, frame: u64) -> Option<Input> {
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let [_, choice, a, b, c, d, ..] = mix(mix(mix(seed.wrapping_add(1)) ^ frame)).to_be_bytes();
    let rarely_held = if b < 16 {
        Pad::empty()
    } else {
        Pad::START | Pad::SELECT
    };
    match choice % 16 {
        0..4 => Some(Input::pad(Pad::from_bits_retain(a) - rarely_held)),
        4 => Some(Input::pad(Pad::empty())),
        5 | 6 => Key::all().nth(usize::from(a % 80)).map(|key| Input::Key {
            key,
            down: b % 2 == 0,
        }),
        7 => Some(Input::Pointer {
            x: i16::from(c) * 3 / 2,
            y: d.into(),
        }),
        8 => Some(Input::MouseButtons(MouseButtons::from_bits_truncate(a))),
        _ => None,
    }
}
