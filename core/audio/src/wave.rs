//! The operator's arithmetic. The chip has no multiplier: it adds an attenuation to the logarithm
//! of a sine, and turns the sum back through a table of powers of two.
//!
//! The tables are worked out at compile time from series, so no host's maths library is involved.

use std::f64::consts::{LN_2, PI};

/// Logarithms count 256 to a halving, and thirteen halvings leave nothing of the loudest sample.
const INAUDIBLE: usize = 13 * 256;

/// For each of 1024 phases, twice the attenuation of the sine, plus one where it is negative.
static LOG_SINE: [u16; 1024] = {
    let mut table = [0; 1024];
    let mut step = 0;
    while step < 256 {
        let height = sine((step as f64 + 0.5) * PI / 512.0);
        let entry = 2 * (0.5 - 256.0 * logarithm(height) / LN_2) as u16;
        table[step] = entry;
        table[511 - step] = entry;
        table[512 + step] = entry + 1;
        table[1023 - step] = entry + 1;
        step += 1;
    }
    table
};

/// The 14-bit sample for each sum of an entry of [`LOG_SINE`] and a [`Loudness`].
static LINEAR: [i16; 1 << 14] = {
    let mut table = [0; 1 << 14];
    let mut fraction = 0;
    while fraction < 256 {
        let mantissa = (1024.0 * exponential((255 - fraction) as f64 / 256.0 * LN_2) + 0.5) as i16;
        let mut attenuation = fraction;
        while attenuation < INAUDIBLE {
            let magnitude = (mantissa << 2) >> (attenuation / 256);
            table[2 * attenuation] = magnitude;
            table[2 * attenuation + 1] = -magnitude;
            attenuation += 256;
        }
        fraction += 1;
    }
    table
};

/// A 10-bit attenuation, scaled for the tables.
#[derive(Clone, Copy, Default)]
pub struct Loudness(u32);

impl Loudness {
    pub fn from_attenuation(attenuation: u16) -> Self {
        Self(u32::from(attenuation) << 3)
    }

    /// The operator's output at a 20-bit `phase`, advanced by `offset` 1024ths of a turn.
    #[inline(always)]
    pub fn sine(self, phase: u32, offset: i32) -> i32 {
        let angle = (phase >> 10).wrapping_add_signed(offset) as usize % LOG_SINE.len();
        LINEAR[(u32::from(LOG_SINE[angle]) + self.0) as usize % LINEAR.len()].into()
    }

    /// The noise output, which follows the attenuation linearly.
    #[inline(always)]
    pub fn noise(self, negative: bool) -> i32 {
        let magnitude = 2 * (1023 - (self.0 >> 3) as i32);
        if negative { -magnitude } else { magnitude }
    }
}

/// What the YM3012 makes of a mix: it is sent ten significant bits and an exponent.
/// A mix that overflows gives full scale.
pub fn convert(mix: i32) -> i16 {
    let Ok(sample) = i16::try_from(mix) else {
        return if mix < 0 { i16::MIN } else { i16::MAX };
    };
    let magnitude = (sample ^ (sample >> 15)) as u16;
    let lost_bits = 7u32.saturating_sub(magnitude.leading_zeros());
    sample >> lost_bits << lost_bits
}

const fn sine(x: f64) -> f64 {
    let (mut sum, mut term, mut power) = (0.0, x, 1.0);
    while power < 30.0 {
        sum += term;
        term *= -x * x / ((power + 1.0) * (power + 2.0));
        power += 2.0;
    }
    sum
}

const fn exponential(x: f64) -> f64 {
    let (mut sum, mut term, mut power) = (0.0, 1.0, 1.0);
    while power < 20.0 {
        sum += term;
        term *= x / power;
        power += 1.0;
    }
    sum
}

/// The natural logarithm of an `x` in (0, 1].
const fn logarithm(mut x: f64) -> f64 {
    let mut sum = 0.0;
    while x < 0.5 {
        x *= 2.0;
        sum -= LN_2;
    }
    let ratio = (x - 1.0) / (x + 1.0);
    let (mut term, mut power) = (2.0 * ratio, 1.0);
    while power < 40.0 {
        sum += term / power;
        term *= ratio * ratio;
        power += 2.0;
    }
    sum
}
