//! Random numbers, in the real driver's sequences.
//!
//! Both are Knuth's subtractive generator, x(n) = x(n - 55) - x(n - 24), whose first 55 values come
//! from a linear congruence. The constants are those that XEiJ records.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{FINE, Precision, give_float};
use crate::calls::Calls;

const LONG_LAG: usize = 55;
const SHORT_LAG: usize = 24;

pub const CALLS: Calls = &[
    ("0C __RANDOMIZE", |m| {
        m.state.random.fractions = Generator::for_fractions(m.d_word(0));
        Ok(0)
    }),
    ("0D __SRAND", |m| {
        m.state.random.integers = Generator::for_integers(m.d_word(0));
        Ok(0)
    }),
    ("0E __RAND", |m| Ok(m.state.random.integers.next() & 0x7fff)),
    ("40 __RND 70 __FRND", |m| {
        let generator = &mut m.state.random.fractions;
        let bits = u64::from(generator.next()) | u64::from(generator.next() & 0x1f_ffff) << 32;
        // Rounding up to a single could give 1.
        let precision = Precision::of(m);
        let bits = if precision == Precision::Single {
            bits >> 29 << 29
        } else {
            bits
        };
        give_float(m, precision, bits as f64 / (1u64 << 53) as f64, FINE)
    }),
];

#[derive(Serialize, Deserialize)]
pub struct Generators {
    integers: Generator,
    fractions: Generator,
}

impl Default for Generators {
    fn default() -> Self {
        Self {
            integers: Generator::for_integers(51),
            fractions: Generator::for_fractions(111),
        }
    }
}

/// The last values, oldest first.
#[derive(Serialize, Deserialize)]
struct Generator(VecDeque<u32>);

impl Generator {
    /// It throws away some rounds of 55.
    fn new(seed: u16, rounds: usize) -> Self {
        let congruence =
            std::iter::successors(Some(seed), |x| Some(x.wrapping_mul(15_625).wrapping_add(1)));
        let first = congruence
            .skip(1)
            .take(LONG_LAG)
            .map(|x| u32::from(x) * 0x1_0001);
        let mut generator = Self(first.collect());
        for _ in 0..rounds * LONG_LAG {
            generator.next();
        }
        generator
    }

    fn for_integers(seed: u16) -> Self {
        Self::new(seed, 1)
    }

    fn for_fractions(seed: u16) -> Self {
        Self::new(seed, 3)
    }

    fn next(&mut self) -> u32 {
        let recent = self.0.get(LONG_LAG - SHORT_LAG).copied().unwrap_or(0);
        let value = self.0.pop_front().unwrap_or(0).wrapping_sub(recent);
        self.0.push_back(value);
        value
    }
}
