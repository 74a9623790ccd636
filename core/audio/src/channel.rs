//! One channel: four operators, wired by one of eight algorithms.

use std::array;

use serde::{Deserialize, Serialize};

use crate::envelope::{Contour, Envelope, SILENCE};
use crate::modulation::{Beat, Events};
use crate::pitch;
use crate::registers::{ChannelSettings, OperatorSettings, Registers};
use crate::wave::Loudness;

/// Arrays of operators are in the order M1, C1, M2, C2.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Channel {
    /// The key bits last written. Envelopes see them at the next sample.
    pub keys: u8,
    pub envelopes: [Envelope; 4],
    phases: [u32; 4],
    /// M1's last two outputs, the older first.
    feedback: [i16; 2],
}

impl Channel {
    /// Whether running the channel would change nothing that can ever be heard.
    pub fn is_idle(&self) -> bool {
        self.keys == 0 && self.envelopes.iter().all(Envelope::has_ended)
    }

    /// Adds a sample to `mix` for each of `beats`. `struck` holds all keys down meanwhile.
    pub fn run(&mut self, patch: &Patch, struck: bool, beats: &[Beat], mix: &mut [[i32; 2]]) {
        self.follow_keys(patch, if struck { 0b1111 } else { self.keys });
        match patch.channel.algorithm {
            0 => self.synthesise::<0>(patch, beats, mix),
            1 => self.synthesise::<1>(patch, beats, mix),
            2 => self.synthesise::<2>(patch, beats, mix),
            3 => self.synthesise::<3>(patch, beats, mix),
            4 => self.synthesise::<4>(patch, beats, mix),
            5 => self.synthesise::<5>(patch, beats, mix),
            6 => self.synthesise::<6>(patch, beats, mix),
            _ => self.synthesise::<7>(patch, beats, mix),
        }
        if self.is_idle() {
            // Key on restarts the phases anyway, and this way the state does not tell how long
            // the channel ran on in silence.
            *self = Self::default();
        }
    }

    fn follow_keys(&mut self, patch: &Patch, keys: u8) {
        for (index, envelope) in self.envelopes.iter_mut().enumerate() {
            if keys >> index & 1 == 0 {
                envelope.key_off();
            } else if !envelope.is_keyed() {
                envelope.key_on(&patch.contours[index]);
                self.phases[index] = 0;
            }
        }
    }

    fn synthesise<const ALGORITHM: u8>(
        &mut self,
        patch: &Patch,
        beats: &[Beat],
        mix: &mut [[i32; 2]],
    ) {
        let Some(first) = beats.first() else { return };
        let mut drive = Drive::new(patch, &self.envelopes, first);
        let mut phases = self.phases;
        let [mut older, mut newer] = self.feedback.map(i32::from);
        let feedback_gain = match patch.channel.feedback {
            0 => 0,
            level => 1 << level,
        };
        let [left, right] = [patch.channel.left, patch.channel.right].map(|on| -i32::from(on));

        for (beat, mix) in beats.iter().zip(mix) {
            if beat.events.meets(drive.concerns) {
                drive.update(patch, &mut self.envelopes, beat);
            }
            phases = array::from_fn(|index| phases[index].wrapping_add(drive.steps[index]));
            let m1 = drive.loudness[0].sine(phases[0], ((older + newer) * feedback_gain) >> 10);
            (older, newer) = (newer, m1);

            let operator = |n: usize, input: i32| drive.loudness[n].sine(phases[n], input >> 1);
            let c1 = |input| operator(1, input);
            let m2 = |input| operator(2, input);
            let c2 = |input| match patch.noise {
                false => operator(3, input),
                true => drive.loudness[3].noise(beat.noise_is_negative),
            };
            let output = match ALGORITHM {
                0 => c2(m2(c1(m1))),
                1 => c2(m2(m1 + c1(0))),
                2 => c2(m1 + m2(c1(0))),
                3 => c2(c1(m1) + m2(0)),
                4 => c1(m1) + c2(m2(0)),
                5 => c1(m1) + m2(m1) + c2(m1),
                6 => c1(m1) + m2(0) + c2(0),
                _ => m1 + c1(0) + m2(0) + c2(0),
            };
            mix[0] += output & left;
            mix[1] += output & right;
        }
        self.phases = phases;
        self.feedback = [older as i16, newer as i16];
    }
}

/// A channel's registers, decoded once for a run of samples.
pub struct Patch {
    channel: ChannelSettings,
    operators: [OperatorSettings; 4],
    contours: [Contour; 4],
    noise: bool,
}

impl Patch {
    pub fn new(registers: &Registers, index: usize) -> Self {
        let (channel, operators) = (registers.channel(index), registers.operators(index));
        Self {
            channel,
            operators,
            contours: operators.map(|operator| Contour::new(&operator, channel.key_code)),
            noise: registers.plays_noise(index),
        }
    }

    pub fn mute(&mut self) {
        (self.channel.left, self.channel.right) = (false, false);
    }
}

/// What the oscillators need on every sample, and the events that put it out of date.
#[derive(Default)]
struct Drive {
    steps: [u32; 4],
    loudness: [Loudness; 4],
    concerns: Events,
}

impl Drive {
    fn new(patch: &Patch, envelopes: &[Envelope; 4], beat: &Beat) -> Self {
        let mut drive = Self::default();
        drive.tune(patch, beat);
        drive.balance(patch, envelopes, beat);
        drive
    }

    #[inline(never)]
    fn update(&mut self, patch: &Patch, envelopes: &mut [Envelope; 4], beat: &Beat) {
        if beat.events.meets(Events::envelope_tick(0)) {
            for (envelope, contour) in envelopes.iter_mut().zip(&patch.contours) {
                envelope.tick(contour, beat.envelope_counter);
            }
        }
        if beat.events.meets(Events::VIBRATO_MOVED) {
            self.tune(patch, beat);
        }
        self.balance(patch, envelopes, beat);
    }

    fn tune(&mut self, patch: &Patch, beat: &Beat) {
        let pitch = pitch::channel_pitch(&patch.channel, beat.vibrato);
        for (step, operator) in self.steps.iter_mut().zip(&patch.operators) {
            *step = pitch::operator_step(operator, patch.channel.key_code, pitch);
        }
    }

    fn balance(&mut self, patch: &Patch, envelopes: &[Envelope; 4], beat: &Beat) {
        let sensitivity = patch.channel.amplitude_sensitivity;
        let tremolo = u16::from(beat.tremolo) * ((1 << sensitivity) >> 1);
        self.concerns = Events::NONE
            .with(Events::TREMOLO_MOVED, sensitivity != 0)
            .with(Events::VIBRATO_MOVED, patch.channel.pitch_sensitivity != 0);
        for (index, (envelope, operator)) in envelopes.iter().zip(&patch.operators).enumerate() {
            let attenuation = envelope.attenuation()
                + 8 * u16::from(operator.total_level)
                + tremolo * u16::from(operator.amplitude_modulated);
            self.loudness[index] = Loudness::from_attenuation(attenuation.min(SILENCE));
            if let Some(spacing) = envelope.tick_spacing(&patch.contours[index]) {
                self.concerns = self.concerns.with(Events::envelope_tick(spacing), true);
            }
        }
    }
}
