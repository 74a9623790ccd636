//! A channel as an inspector shows it.

use std::array;

use serde::Serialize;

use crate::channel::Channel;
use crate::envelope::{EnvelopeStage, SILENCE};
use crate::registers::{ChannelSettings, OperatorSettings, Registers};
use crate::{SAMPLE_RATE, pitch};

/// For each algorithm, a bit for each operator that is heard rather than modulating another.
const CARRIERS: [u8; 8] = [8, 8, 8, 8, 0b1010, 0b1110, 0b1110, 0b1111];

/// The registers and running state of a channel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ChannelView {
    #[serde(flatten)]
    pub settings: ChannelSettings,
    /// Of an operator with a multiple of 1, without detune or vibrato.
    pub frequency_hz: f64,
    /// Whether any operator's key is down.
    pub keyed: bool,
    /// Whether noise replaces the last operator.
    pub noise: bool,
    /// M1, C1, M2 and C2.
    pub operators: [OperatorView; 4],
}

/// The registers and running state of an operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct OperatorView {
    #[serde(flatten)]
    pub settings: OperatorSettings,
    pub carrier: bool,
    pub stage: EnvelopeStage,
    /// The envelope's, from 0 (loudest) to 1023 (96 dB down).
    pub attenuation: u16,
}

impl ChannelView {
    pub(crate) fn new(registers: &Registers, index: usize, channel: &Channel) -> Self {
        let (settings, operators) = (registers.channel(index), registers.operators(index));
        let step = pitch::plain_step(pitch::channel_pitch(&settings, 0));
        Self {
            settings,
            frequency_hz: f64::from(step) * f64::from(SAMPLE_RATE) / f64::from(1 << 20),
            keyed: channel.keys != 0,
            noise: registers.plays_noise(index),
            operators: array::from_fn(|operator| OperatorView {
                settings: operators[operator],
                carrier: CARRIERS[usize::from(settings.algorithm)] >> operator & 1 != 0,
                stage: channel.envelopes[operator].stage(),
                attenuation: channel.envelopes[operator].attenuation(),
            }),
        }
    }

    /// The level of the loudest carrier on a scale of decibels, from 0 (silent) to 1023.
    pub fn level(&self) -> u16 {
        let carriers = self.operators.iter().filter(|operator| operator.carrier);
        let attenuations =
            carriers.map(|op| op.attenuation + 8 * u16::from(op.settings.total_level));
        SILENCE.saturating_sub(attenuations.min().unwrap_or(SILENCE))
    }

    /// The nearest note at concert pitch, such as `A4` for 440 Hz.
    pub fn note_name(&self) -> String {
        const NAMES: [&str; 12] = [
            "C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B",
        ];
        let above_c0 = (57.0 + 12.0 * (self.frequency_hz / 440.0).log2()).round() as usize;
        format!("{}{}", NAMES[above_c0 % 12], above_c0 / 12)
    }
}
