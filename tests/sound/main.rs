//! Music and effects on the console: the SDK's calls, compiled, with the firmware's driver on the
//! emulated 68000. The finer points of MML are tested beside the driver's source.

#![forbid(unsafe_code)]

mod calls;
mod samples;
mod timing;

use x4k_cart::Cartridge;
use x4k_compiler::Project;
use x4k_console::{Console, SAMPLE_RATE};
use x4k_tests::compile_project;

/// A game with these statements as its `main`.
fn game(statements: &str) -> Project {
    let source =
        format!("#![no_std]\nuse x4k_sdk::prelude::*;\npub fn main() {{\n{statements}\n}}");
    Project::from_source("sound", &source)
}

fn cartridge(statements: &str) -> Cartridge {
    compile_project(&game(statements))
}

/// The left side of what a game plays.
struct Recording(Vec<i16>);

impl Recording {
    fn of(project: &Project, seconds: f64) -> Self {
        let mut console = Console::new(compile_project(project));
        let mut wave = Vec::new();
        while wave.len() < index(seconds) {
            console.run_frame().unwrap_or_else(|stop| panic!("{stop}"));
            wave.extend(console.samples().iter().map(|[left, _]| left));
        }
        assert_eq!(console.chips().fm.writes_while_busy(), 0);
        Self(wave)
    }

    fn peak(&self, from: f64, to: f64) -> u16 {
        let levels = self.0[index(from)..index(to)]
            .iter()
            .map(|level| level.unsigned_abs());
        levels.max().unwrap()
    }

    /// Of a sine.
    fn hertz(&self, from: f64, to: f64) -> f64 {
        let rising = |&at: &usize| self.0[at - 1] < 0 && self.0[at] >= 0;
        let crossings = Vec::from_iter((index(from)..index(to)).filter(rising));
        let cycles = crossings.len() - 1;
        cycles as f64 / seconds(crossings[cycles] - crossings[0])
    }

    /// The times at which sound follows a silence of five milliseconds or more.
    fn onsets(&self) -> Vec<f64> {
        let mut previous = None;
        let sounding = (0..self.0.len()).filter(|&at| self.0[at] != 0);
        let follows_silence = |&at: &usize| {
            previous
                .replace(at)
                .is_none_or(|last| at - last > index(0.005))
        };
        sounding.filter(follows_silence).map(seconds).collect()
    }
}

fn index(seconds: f64) -> usize {
    (seconds * f64::from(SAMPLE_RATE)) as usize
}

fn seconds(index: usize) -> f64 {
    index as f64 / f64::from(SAMPLE_RATE)
}
