//! Shares the one channel of sampled sound between a tune's drums and effects.

use x4k_sdk::sound::format;

use super::score::{Cursor, Sample};
use super::track::Note;

/// Where samples go: to the MSM6258, or in tests to a log.
pub trait SampleChip {
    /// Plays `sample` in place of any other. `rate` is an index into `format::SAMPLE_RATES`, and
    /// `pan` is as in the `PAN` command.
    fn start_sample(&mut self, sample: Sample, rate: u8, pan: u8);
    fn stop_sample(&mut self);
    /// Whether the chip has been given the sample's last byte.
    fn sample_has_ended(&self) -> bool;
}

/// The chip has no volume control, so a tune that is turned down by 12 dB loses its drums.
const DAMPING_WITHOUT_DRUMS: u8 = 16;

#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Source {
    Nothing,
    Drum,
    Effect,
}

#[derive(Clone, Copy)]
pub struct Sampler {
    pub playing: Source,
    /// Of what is playing, or 0.
    priority: u8,
}

impl Sampler {
    pub const IDLE: Self = Self {
        playing: Source::Nothing,
        priority: 0,
    };

    /// `effect` is what follows `format::SAMPLE_EFFECT`.
    pub fn play_effect(&mut self, chip: &mut impl SampleChip, mut effect: Cursor) {
        if self.claim(Source::Effect, effect.byte()) {
            let rate = effect.byte();
            chip.start_sample(effect.sample(), rate, format::CENTRE);
        }
    }

    pub fn play_drum(&mut self, chip: &mut impl SampleChip, kit: Cursor, note: &Note, damping: u8) {
        if damping < DAMPING_WITHOUT_DRUMS && self.claim(Source::Drum, format::DRUM_PRIORITY) {
            chip.start_sample(kit.drum(note.key), note.noise, note.pan);
        }
    }

    /// Silences the chip if it is playing this kind of sound.
    pub fn stop(&mut self, chip: &mut impl SampleChip, source: Source) {
        if self.playing == source {
            *self = Self::IDLE;
            chip.stop_sample();
        }
    }

    /// Left to itself, the chip would repeat a sample's last byte for ever.
    pub fn run(&mut self, chip: &mut impl SampleChip) {
        if self.playing != Source::Nothing && chip.sample_has_ended() {
            self.stop(chip, self.playing);
        }
    }

    fn claim(&mut self, playing: Source, priority: u8) -> bool {
        let wins = priority >= self.priority;
        if wins {
            *self = Self { playing, priority };
        }
        wins
    }
}
