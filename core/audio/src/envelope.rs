//! The envelope generator of one operator: a 10-bit attenuation, 96 dB in all.
//!
//! All envelopes share a counter that ticks every third sample. A rate (0-63) moves the envelope
//! on every 2^n-th tick, where n falls by one for every four rates, by an amount that cycles through
//! eight values to give the rates in between.

use serde::{Deserialize, Serialize};

use crate::registers::OperatorSettings;

/// The greatest attenuation.
pub const SILENCE: u16 = 1023;

/// Attack rates from here up reach full level at key on, and never move afterwards.
const INSTANT_ATTACK: u8 = 62;

/// Where an envelope is in its course.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EnvelopeStage {
    Attack,
    Decay,
    Sustain,
    Release,
}

/// An operator's envelope registers, with key scaling applied.
#[derive(Clone, Copy)]
pub struct Contour {
    rates: [u8; 4],
    sustain_attenuation: u16,
}

impl Contour {
    pub fn new(operator: &OperatorSettings, key_code: u8) -> Self {
        let scaling = key_code >> (5 - operator.key_scaling);
        let scaled = |rate| match rate {
            0 => 0,
            _ => u8::min(2 * rate + scaling, 63),
        };
        let sustain_steps = match operator.sustain_level {
            15 => 31,
            level => u16::from(level),
        };
        Self {
            rates: [
                scaled(operator.attack_rate),
                scaled(operator.decay_rate),
                scaled(operator.sustain_rate),
                scaled(2 * operator.release_rate + 1),
            ],
            sustain_attenuation: sustain_steps * 32,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Envelope {
    stage: EnvelopeStage,
    attenuation: u16,
}

impl Default for Envelope {
    fn default() -> Self {
        Self {
            stage: EnvelopeStage::Release,
            attenuation: SILENCE,
        }
    }
}

impl Envelope {
    pub fn stage(&self) -> EnvelopeStage {
        self.stage
    }

    pub fn attenuation(&self) -> u16 {
        self.attenuation.min(SILENCE)
    }

    pub fn is_keyed(&self) -> bool {
        self.stage != EnvelopeStage::Release
    }

    /// Whether nothing more can happen until the next key on.
    pub fn has_ended(&self) -> bool {
        !self.is_keyed() && self.attenuation >= SILENCE
    }

    pub fn key_on(&mut self, contour: &Contour) {
        self.stage = EnvelopeStage::Attack;
        if self.rate(contour) >= INSTANT_ATTACK {
            self.attenuation = 0;
        }
    }

    pub fn key_off(&mut self) {
        self.stage = EnvelopeStage::Release;
    }

    /// The n for which only every 2^n-th tick can change the envelope; `None` if no tick can.
    pub fn tick_spacing(&self, contour: &Contour) -> Option<u8> {
        if self.due_stage(contour) != self.stage {
            return Some(0);
        }
        let rate = self.rate(contour);
        let faded = self.stage != EnvelopeStage::Attack && self.attenuation >= SILENCE;
        (rate != 0 && !faded).then(|| spacing(rate))
    }

    pub fn tick(&mut self, contour: &Contour, counter: u16) {
        self.stage = self.due_stage(contour);
        let rate = self.rate(contour);
        let spacing = spacing(rate);
        if counter.trailing_zeros() < spacing.into() {
            return;
        }
        let (now, amount) = (self.attenuation(), amount(rate, counter >> spacing & 7));
        if self.stage != EnvelopeStage::Attack {
            self.attenuation = SILENCE.min(now + amount);
        } else if rate < INSTANT_ATTACK {
            // The attack is exponential: it covers a share of the distance that is left.
            self.attenuation = now.saturating_sub(((now + 1) * amount).div_ceil(16));
        }
    }

    fn rate(&self, contour: &Contour) -> u8 {
        contour.rates[self.stage as usize]
    }

    /// The stage that the next tick will find; a sustain level of 0 skips the decay altogether.
    fn due_stage(&self, contour: &Contour) -> EnvelopeStage {
        let decaying = match self.stage {
            EnvelopeStage::Attack => self.attenuation == 0,
            stage => stage == EnvelopeStage::Decay,
        };
        match decaying {
            true if self.attenuation >= contour.sustain_attenuation => EnvelopeStage::Sustain,
            true => EnvelopeStage::Decay,
            false => self.stage,
        }
    }
}

fn spacing(rate: u8) -> u8 {
    11u8.saturating_sub(rate / 4)
}

/// How far `rate` moves an envelope on the `turn`-th of its eight turns.
fn amount(rate: u8, turn: u16) -> u16 {
    /// Below rate 48: the turns on which the envelope moves by one.
    const MOVES: [u16; 4] = [0b1010_1010, 0b1011_1010, 0b1110_1110, 0b1111_1110];
    /// From rate 48: the turns on which it moves twice as far as on the others.
    const DOUBLES: [u16; 4] = [0b0000_0000, 0b1000_1000, 0b1010_1010, 0b1110_1110];
    let fine = usize::from(rate % 4);
    match rate {
        0..2 => 0,
        2..6 => MOVES[0] >> turn & 1,
        6..8 => MOVES[2] >> turn & 1,
        8..48 => MOVES[fine] >> turn & 1,
        48..60 => 1 << (rate / 4 - 12) << (DOUBLES[fine] >> turn & 1),
        _ => 8,
    }
}
