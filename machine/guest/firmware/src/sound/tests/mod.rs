//! The driver, compiled natively, playing real MML on an emulated chip. Tests listen to the result.

mod effects;
mod music;
mod mxdrv;
mod samples;
mod voices;

extern crate std;

use std::vec::Vec;

use x4k_assets::mml::{self, Dialect, Kind};
use x4k_audio::{CLOCKS_PER_SAMPLE, SAMPLE_RATE, Sample, Ym2151};
use x4k_sdk::sound::format::{DRIVER_RATE, SAMPLE_RATES};

use super::driver::{Driver, Request};
use super::output::Chip;
use super::sampler::SampleChip;
use super::score::{self, Cursor};

const CLOCKS_PER_SECOND: u64 = SAMPLE_RATE as u64 * CLOCKS_PER_SAMPLE;

/// A key going down.
#[derive(Clone, Copy, Debug)]
struct Strike {
    seconds: f64,
    channel: u8,
    /// Semitones above C0.
    key: u8,
}

/// A sample that has been started. Times are in seconds.
struct Played {
    from: f64,
    to: f64,
    rate: u8,
    pan: u8,
}

#[derive(Default)]
struct Recorder {
    chip: Ym2151,
    now: u64,
    samples: Vec<Sample>,
    strikes: Vec<Strike>,
    writes: usize,
    /// The last value written to each, once any has been.
    registers: Vec<u8>,
    played: Vec<Played>,
}

impl Recorder {
    fn seconds(&self) -> f64 {
        self.now as f64 / CLOCKS_PER_SECOND as f64
    }
}

impl SampleChip for Recorder {
    fn start_sample(&mut self, sample: score::Sample, rate: u8, pan: u8) {
        self.stop_sample();
        let from = self.seconds();
        let to = from + f64::from(sample.bytes) * f64::from(SAMPLE_RATES[usize::from(rate)]) / 4e6;
        self.played.push(Played {
            from,
            to,
            rate,
            pan,
        });
    }

    fn stop_sample(&mut self) {
        let now = self.seconds();
        if let Some(last) = self.played.last_mut() {
            last.to = last.to.min(now);
        }
    }

    fn sample_has_ended(&self) -> bool {
        self.played
            .last()
            .is_none_or(|last| last.to <= self.seconds())
    }
}

impl Chip for Recorder {
    fn write(&mut self, register: u8, value: u8) {
        self.chip.write_address(register);
        self.chip.write_data(self.now, value, &mut self.samples);
        self.now += CLOCKS_PER_SAMPLE;
        self.writes += 1;
        self.registers.resize(256, 0);
        self.registers[usize::from(register)] = value;
        if register == 0x08 && value & 0x78 != 0 {
            let hertz = self.chip.channel(value.into()).frequency_hz;
            self.strikes.push(Strike {
                seconds: self.seconds(),
                channel: value & 7,
                key: key_of(hertz).round() as u8,
            });
        }
    }
}

struct Studio {
    driver: Driver,
    recorder: Recorder,
    runs: u64,
}

impl Studio {
    fn new() -> Self {
        let mut driver = Driver::SILENT;
        driver.number_channels();
        Self {
            driver,
            recorder: Recorder::default(),
            runs: 0,
        }
    }

    fn playing(tune: &str, seconds: f64) -> Self {
        let mut studio = Self::new();
        studio.ask(Request::PlayMusic(score(tune, Kind::Music)), seconds);
        studio
    }

    fn playing_mxdrv(tune: &str, seconds: f64) -> Self {
        let mut studio = Self::new();
        studio.ask(
            Request::PlayMusic(score_in(Dialect::Mxdrv, tune, Kind::Music)),
            seconds,
        );
        studio
    }

    /// Makes a request, and lets `seconds` pass.
    fn ask(&mut self, request: Request, seconds: f64) {
        self.driver.obey(&mut self.recorder, request);
        self.wait(seconds);
    }

    fn wait(&mut self, seconds: f64) {
        for _ in 0..(seconds * f64::from(DRIVER_RATE)).round() as u32 {
            self.driver.run(&mut self.recorder);
            self.runs += 1;
            let Recorder {
                chip, now, samples, ..
            } = &mut self.recorder;
            *now = (*now).max(self.runs * CLOCKS_PER_SECOND / u64::from(DRIVER_RATE));
            chip.run_until(*now, samples);
        }
    }

    fn keys(&self) -> Vec<u8> {
        self.recorder
            .strikes
            .iter()
            .map(|strike| strike.key)
            .collect()
    }

    fn times_on(&self, channel: u8) -> Vec<f64> {
        let strikes = self
            .recorder
            .strikes
            .iter()
            .filter(|strike| strike.channel == channel);
        strikes.map(|strike| strike.seconds).collect()
    }

    fn left(&self, from: f64, to: f64) -> Vec<f64> {
        let [from, to] = [from, to].map(|seconds| (seconds * f64::from(SAMPLE_RATE)) as usize);
        self.recorder.samples[from..to]
            .iter()
            .map(|sample| sample[0].into())
            .collect()
    }

    fn peak(&self, from: f64, to: f64) -> f64 {
        self.left(from, to)
            .iter()
            .fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// The pitch of a sine, in semitones above C0.
    fn key(&self, from: f64, to: f64) -> f64 {
        let wave = self.left(from, to);
        let crossings: Vec<f64> = (wave.windows(2).zip(0..))
            .filter(|(pair, _)| pair[0] < 0.0 && pair[1] >= 0.0)
            .map(|(pair, at)| f64::from(at) + pair[0] / (pair[0] - pair[1]))
            .collect();
        let cycles = crossings.len() - 1;
        key_of(f64::from(SAMPLE_RATE) * cycles as f64 / (crossings[cycles] - crossings[0]))
    }
}

fn score(text: &str, kind: Kind) -> Cursor {
    score_in(Dialect::X4k, text, kind)
}

/// Any file that the text names is a recording of 0.2 s.
fn score_in(dialect: Dialect, text: &str, kind: Kind) -> Cursor {
    let score = mml::compile_with(text.as_bytes(), kind, Some(dialect), &mut |_| Ok(wav(0.2)));
    let score = score.unwrap_or_else(|error| panic!("{text}: {error}"));
    // SAFETY: this is the compiler's output, and it is never freed.
    unsafe { Cursor::new(score.bytes.leak().as_ptr()) }
}

/// Silence, in bytes at 1000 Hz.
fn wav(seconds: f64) -> Vec<u8> {
    let header =
        b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\xE8\x03\0\0\xE8\x03\0\0\x01\0\x08\0data";
    let count = (1000.0 * seconds) as u32;
    [
        &header[..],
        &count.to_le_bytes(),
        &[0x80].repeat(count as usize),
    ]
    .concat()
}

fn key_of(hertz: f64) -> f64 {
    57.0 + 12.0 * (hertz / 440.0).log2()
}

fn decibels(ratio: f64) -> f64 {
    20.0 * ratio.log10()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}
