//! The capacitor between the MSM6258 and the mixer.
//!
//! Z-MUSIC leaves the chip playing one byte for ever, which drives it to its lowest level. Without
//! the capacitor that would clip half of every FM note.

use serde::{Deserialize, Serialize};

use crate::Sample;

/// The time constant in samples, which puts the corner at 19 Hz. The figure is a guess.
const TIME_CONSTANT: i64 = 512;
const STEPS_IN_A_LEVEL: i64 = 4096;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coupling {
    charge: [i32; 2],
}

impl Coupling {
    /// Takes the steady level out of the next samples.
    pub fn pass(&mut self, samples: &mut [Sample]) {
        for sample in samples {
            for (level, charge) in sample.iter_mut().zip(&mut self.charge) {
                let across = i64::from(*level) * STEPS_IN_A_LEVEL - i64::from(*charge);
                *charge += (across / TIME_CONSTANT) as i32;
                *level = (across / STEPS_IN_A_LEVEL).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_level_dies_away_and_a_tone_passes() {
        let square = |at: usize| {
            if (at / 31).is_multiple_of(2) {
                1000
            } else {
                -1000
            }
        };
        let mut samples = Vec::from_iter((0..12_500).map(|at| [i16::MIN, 20_000 + square(at)]));
        Coupling::default().pass(&mut samples);
        for (at, &[steady, tone]) in samples.iter().enumerate().skip(10_000) {
            assert_eq!(steady, 0);
            assert!((tone - square(at)).abs() < 40, "{tone}");
        }
    }
}
