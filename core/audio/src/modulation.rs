//! What all channels share from sample to sample: the envelope counter, the LFO and the noise.

use serde::{Deserialize, Serialize};

use crate::registers::{LfoShape, Registers};

/// A set of things that can happen on a sample. A channel names those that concern it, and
/// on all other samples does nothing but turn its oscillators.
#[derive(Clone, Copy, Default)]
pub struct Events(u16);

impl Events {
    pub const NONE: Self = Self(0);
    pub const TREMOLO_MOVED: Self = Self(1 << 14);
    pub const VIBRATO_MOVED: Self = Self(1 << 15);

    /// Every 2^`spacing`-th tick of the envelope counter.
    pub fn envelope_tick(spacing: u8) -> Self {
        Self(1 << spacing)
    }

    /// The [`Self::envelope_tick`] of every power of two that divides `counter`.
    fn envelope_ticks_at(counter: u16) -> Self {
        Self((counter ^ counter.wrapping_sub(1)) & 0x0FFF)
    }

    pub fn with(self, other: Self, wanted: bool) -> Self {
        Self(self.0 | if wanted { other.0 } else { 0 })
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The shared signals during one sample.
#[derive(Clone, Copy, Default)]
pub struct Beat {
    pub events: Events,
    pub envelope_counter: u16,
    pub tremolo: u8,
    pub vibrato: i8,
    pub noise_is_negative: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Modulation {
    samples_since_tick: u8,
    envelope_counter: u16,
    noise: Noise,
    lfo: Lfo,
    amplitude_depth: u8,
    pitch_depth: u8,
}

impl Modulation {
    /// Register `$19` holds both depths; its top bit says which one is meant.
    pub fn set_depth(&mut self, value: u8) {
        match value & 0x80 {
            0 => self.amplitude_depth = value,
            _ => self.pitch_depth = value & 0x7F,
        }
    }

    /// The LFO's amplitude and pitch depths.
    pub fn depths(&self) -> (u8, u8) {
        (self.amplitude_depth, self.pitch_depth)
    }

    /// Moves on by one sample for each of `beats`.
    pub fn run(&mut self, registers: &Registers, beats: &mut [Beat]) {
        let (noise_period, shape) = (registers.noise_period(), registers.lfo_shape());
        let speed = (!registers.lfo_held()).then(|| Lfo::speed(registers.lfo_rate()));
        let mut previous = Beat::default();
        for beat in beats {
            self.noise.shift(noise_period);
            self.noise.shift(noise_period);
            self.lfo.advance(speed, self.noise.byte());
            let (amplitude, pitch) = self.lfo.levels(shape);
            let tremolo = ((u16::from(amplitude) * u16::from(self.amplitude_depth)) >> 7) as u8;
            let vibrato = ((i16::from(pitch) * i16::from(self.pitch_depth)) >> 7) as i8;
            *beat = Beat {
                events: (self.count_sample())
                    .with(Events::TREMOLO_MOVED, tremolo != previous.tremolo)
                    .with(Events::VIBRATO_MOVED, vibrato != previous.vibrato),
                envelope_counter: self.envelope_counter,
                tremolo,
                vibrato,
                noise_is_negative: self.noise.output,
            };
            previous = *beat;
        }
    }

    fn count_sample(&mut self) -> Events {
        if self.samples_since_tick < 2 {
            self.samples_since_tick += 1;
            return Events::NONE;
        }
        self.samples_since_tick = 0;
        self.envelope_counter = self.envelope_counter.wrapping_add(1);
        Events::envelope_ticks_at(self.envelope_counter)
    }
}

/// A 17-bit shift register that runs at twice the sample rate, and a latch on its output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Noise {
    /// The register in the low 17 bits, and above them the bits that have left it.
    bits: u32,
    shifts_since_latch: u8,
    output: bool,
}

impl Default for Noise {
    fn default() -> Self {
        Self {
            bits: 1,
            shifts_since_latch: 0,
            output: false,
        }
    }
}

impl Noise {
    fn shift(&mut self, period: u8) {
        self.bits = self.bits << 1 | !(self.bits >> 16 ^ self.bits >> 13) & 1;
        self.shifts_since_latch = self.shifts_since_latch.saturating_add(1);
        if self.shifts_since_latch >= period {
            self.shifts_since_latch = 0;
            self.output = self.byte() & 1 != 0;
        }
    }

    fn byte(&self) -> u8 {
        (self.bits >> 17) as u8
    }
}

/// The low-frequency oscillator: 256 steps to a cycle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Lfo {
    /// The step is in bits 29-22.
    phase: u32,
    /// The noise shape holds, for each step, the last noise seen during the step before.
    held_noise: u8,
    latest_noise: u8,
    noise_of_first_step: u8,
}

impl Lfo {
    /// The rate register is a float: four bits of exponent, four of mantissa.
    fn speed(rate: u8) -> u32 {
        (16 + u32::from(rate & 15)) << (rate >> 4)
    }

    fn step(&self) -> u8 {
        (self.phase >> 22) as u8
    }

    /// Without a `speed` the oscillator is held at its start.
    fn advance(&mut self, speed: Option<u32>, noise: u8) {
        let before = self.step();
        self.phase = speed.map_or(0, |speed| self.phase.wrapping_add(speed));
        match self.step() {
            0 => self.held_noise = self.noise_of_first_step,
            step if step != before => self.held_noise = self.latest_noise,
            _ => {}
        }
        self.latest_noise = noise;
        if self.step() == u8::MAX {
            self.noise_of_first_step = noise;
        }
    }

    /// The wave as an attenuation and as a bend, at full depth.
    fn levels(&self, shape: LfoShape) -> (u8, i8) {
        let step = self.step();
        match shape {
            LfoShape::Sawtooth => (255 - step, step as i8),
            LfoShape::Square if step < 128 => (255, i8::MAX),
            LfoShape::Square => (0, i8::MIN),
            LfoShape::Triangle => {
                let ramp = 2 * (step % 64) as i8;
                match step / 64 {
                    0 => (2 * (127 - step), ramp + 1),
                    1 => (2 * (127 - step), 126 - ramp),
                    2 => (2 * (step - 128), -1 - ramp),
                    _ => (2 * (step - 128), i8::MIN + ramp),
                }
            }
            LfoShape::Noise => (self.held_noise, self.held_noise as i8),
        }
    }
}
