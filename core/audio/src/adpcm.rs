//! The Oki MSM6258: four-bit ADPCM, one voice.
//!
//! | Signal | Here |
//! |---|---|
//! | Command, status and data ports | [`Msm6258::command`], [`Msm6258::status`], [`Msm6258::write_data`], [`Msm6258::read_data`] |
//! | Clock, divider, and the board's two mute switches | [`AdpcmControls`] |
//! | The request for a byte | [`Msm6258::requests_data`], foretold by [`Msm6258::next_request`] |
//! | Sound | [`Msm6258::run_until`], at the YM2151's rate, which all five of its own divide |
//!
//! Bring it up to date with `run_until` before any access.
//!
//! Left out: three-bit data, the analogue filters after the chip, and an input to record from.

use serde::{Deserialize, Serialize};

use crate::{CLOCKS_PER_SAMPLE, LONGEST_RUN, SAMPLE_RATE, Sample};

const STOP: u8 = 1 << 0;
const PLAY: u8 = 1 << 1;
const RECORD: u8 = 1 << 2;
const NOT_PLAYING: u8 = 1 << 7;
/// The least step down and then up.
const SILENCE: u8 = 0x08;

/// 16 × 1.1ⁿ, rounded down.
const STEPS: [i16; 49] = {
    let (mut steps, mut step, mut index) = ([0; 49], 16.0, 0);
    while index < steps.len() {
        steps[index] = step as i16;
        step *= 1.1;
        index += 1;
    }
    steps
};

/// Turns nibbles into levels. An encoder runs one to know what the chip will make of its output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AdpcmDecoder {
    level: i16,
    index: u8,
}

impl AdpcmDecoder {
    /// Takes the low four bits, and gives the new level.
    #[inline]
    pub fn decode(&mut self, nibble: u8) -> i16 {
        let step = self.step();
        let term = |bit: u8, amount: i16| if nibble & bit == 0 { 0 } else { amount };
        let change = step / 8 + term(1, step / 4) + term(2, step / 2) + term(4, step);
        let change = if nibble & 8 == 0 { change } else { -change };
        self.level = self.level.saturating_add(change).clamp(-2048, 2047);
        let moved = [-1, -1, -1, -1, 2, 4, 6, 8][usize::from(nibble & 7)];
        self.index = self.index.saturating_add_signed(moved).min(48);
        self.level
    }

    /// Twelve bits, signed.
    #[inline]
    pub fn level(&self) -> i16 {
        self.level
    }

    /// Which of the 49 steps is in use, from the smallest.
    #[inline]
    pub fn index(&self) -> u8 {
        self.index
    }

    /// The size by which the next nibble is scaled: 16 to 1552.
    #[inline]
    pub fn step(&self) -> i16 {
        STEPS[usize::from(self.index.min(48))]
    }
}

/// What other chips' output pins decide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AdpcmControls {
    /// 4 MHz in place of 8.
    pub slow_clock: bool,
    /// 0 to 2 divide the clock by 1024, 768 and 512. 3 is prohibited, and acts as 2.
    pub divider: u8,
    /// Left, then right.
    pub muted: [bool; 2],
}

impl AdpcmControls {
    /// Nibbles in a second.
    pub fn rate_hz(self) -> f64 {
        f64::from(SAMPLE_RATE) / self.samples_per_nibble() as f64
    }

    fn samples_per_nibble(self) -> u64 {
        [8, 6, 4, 4][usize::from(self.divider & 3)] << u8::from(self.slow_clock)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum AdpcmActivity {
    #[default]
    Stopped,
    Playing,
    Recording,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Msm6258 {
    pub controls: AdpcmControls,
    activity: AdpcmActivity,
    decoder: AdpcmDecoder,
    /// The last byte written. It is played again and again if no other comes.
    data: u8,
    /// The second half of the byte being played.
    high_nibble: Option<u8>,
    requests_data: bool,
    /// How many more samples hold the present level.
    samples_to_hold: u8,
    samples_made: u64,
}

impl Msm6258 {
    /// Stop wins over the other bits, and play over record. Playing begins afresh only if the chip
    /// was not already playing.
    pub fn command(&mut self, value: u8) {
        let activity = match value {
            _ if value & STOP != 0 => AdpcmActivity::Stopped,
            _ if value & PLAY != 0 => AdpcmActivity::Playing,
            _ if value & RECORD != 0 => AdpcmActivity::Recording,
            _ => AdpcmActivity::Stopped,
        };
        if activity != self.activity {
            self.activity = activity;
            self.decoder = AdpcmDecoder::default();
            self.high_nibble = None;
            self.requests_data = activity != AdpcmActivity::Stopped;
            self.samples_to_hold = self.controls.samples_per_nibble() as u8;
        }
    }

    /// Bit 7 is 0 while it plays, as MDFourier expects.
    pub fn status(&self) -> u8 {
        match self.activity {
            AdpcmActivity::Playing => 0,
            _ => NOT_PLAYING,
        }
    }

    /// Two nibbles, of which the low one plays first.
    pub fn write_data(&mut self, value: u8) {
        self.data = value;
        self.acknowledge();
    }

    pub fn read_data(&self) -> u8 {
        match self.activity {
            AdpcmActivity::Recording => SILENCE,
            _ => self.data,
        }
    }

    /// It asks as it takes up a byte, so there is that byte's time in which to bring the next.
    pub fn requests_data(&self) -> bool {
        self.requests_data
    }

    /// The DMA controller is serving the request.
    pub fn acknowledge(&mut self) {
        self.requests_data = false;
    }

    /// The clock at which [`Self::requests_data`] turns true.
    pub fn next_request(&self) -> Option<u64> {
        (self.activity != AdpcmActivity::Stopped && !self.requests_data).then(|| {
            let rest_of_byte = (self.high_nibble).map_or(0, |_| self.controls.samples_per_nibble());
            (self.samples_made)
                .saturating_add(u64::from(self.samples_to_hold) + rest_of_byte)
                .saturating_mul(CLOCKS_PER_SAMPLE)
        })
    }

    /// Appends the sound up to `now` to `samples`: at most the last minute of it. Silence is left
    /// off the front, so that a chip that is not used costs nothing; [`mix_into`] allows for that.
    pub fn run_until(&mut self, now: u64, samples: &mut Vec<Sample>) {
        let end = now / CLOCKS_PER_SAMPLE;
        let mut due = end.saturating_sub(self.samples_made).min(LONGEST_RUN) as usize;
        self.samples_made = self.samples_made.max(end);
        if self.activity == AdpcmActivity::Stopped {
            if !samples.is_empty() {
                samples.resize(samples.len() + due, [0; 2]);
            }
            return;
        }
        loop {
            let count = due.min(self.samples_to_hold.into());
            let level = self.decoder.level.saturating_mul(16);
            let sample = (self.controls.muted).map(|muted| if muted { 0 } else { level });
            samples.resize(samples.len() + count, sample);
            self.samples_to_hold -= count as u8;
            due -= count;
            if self.samples_to_hold > 0 {
                return;
            }
            self.take_nibble();
        }
    }

    fn take_nibble(&mut self) {
        let nibble = self.high_nibble.take().unwrap_or_else(|| {
            self.high_nibble = Some(self.data >> 4);
            self.requests_data = true;
            self.data
        });
        if self.activity == AdpcmActivity::Playing {
            self.decoder.decode(nibble);
        }
        self.samples_to_hold = self.controls.samples_per_nibble() as u8;
    }

    pub fn activity(&self) -> AdpcmActivity {
        self.activity
    }

    pub fn decoder(&self) -> AdpcmDecoder {
        self.decoder
    }
}

/// Adds one stretch of sound to another that ends at the same instant.
pub fn mix_into(mix: &mut [Sample], added: &[Sample]) {
    for (sum, added) in mix.iter_mut().rev().zip(added.iter().rev()) {
        *sum = [0, 1].map(|side| sum[side].saturating_add(added[side]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steps_are_the_published_ones() {
        let steps = [0, 1, 10, 20, 37, 47, 48].map(|index| STEPS[index]);
        assert_eq!(steps, [16, 17, 41, 107, 544, 1411, 1552]);
    }

    #[test]
    fn each_term_is_rounded_down_and_the_level_is_held_to_twelve_bits() {
        let mut decoder = AdpcmDecoder::default();
        // 2 + 4 + 8 + 16; then by steps of 34: 4 + 8 + 17; then by steps of 31: 3 + 7.
        assert_eq!([7, 0xb, 1].map(|it| decoder.decode(it)), [30, 1, 11]);
        assert_eq!([7; 9].map(|it| decoder.decode(it))[8], 2047);
        assert_eq!([15; 2].map(|it| decoder.decode(it)), [-863, -2048]);
    }

    #[test]
    fn requests_come_when_foretold_however_time_is_cut() {
        let mut chip = Msm6258::default();
        chip.controls.divider = 1;
        chip.command(PLAY);
        let (mut stepped, mut whole, mut pieces) = (chip.clone(), Vec::new(), Vec::new());
        let mut now = 0;
        for byte in 0..40 {
            chip.write_data(byte * 6);
            stepped.write_data(byte * 6);
            let due = chip.next_request().unwrap();
            assert_eq!(due - now, if byte == 0 { 960 } else { 1920 });
            for clock in now..=due {
                assert!(!stepped.requests_data());
                stepped.run_until(clock, &mut pieces);
            }
            chip.run_until(due, &mut whole);
            assert!(chip.requests_data());
            now = due;
        }
        assert_eq!((chip, whole), (stepped, pieces));
    }
}
