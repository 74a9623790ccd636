//! Seeded random programs for the chip.

use fastrand::Rng;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Write(u8, u8),
    Wait(usize),
}

/// Random values for every register, in bursts, with levels and attacks bent towards the audible.
///
/// Two things are arranged so that shortcuts of ymfm stay out of the comparison. It silences a
/// channel once all its envelopes have fallen 84 dB, when noise can still be heard, so M1 of
/// channel 7 stays keyed. And it holds the keys that CSM strikes until the next write, so while
/// CSM is on there is a write on every sample.
pub fn random_stream(seed: u64, bursts: usize) -> Vec<Step> {
    let mut rng = Rng::with_seed(seed);
    let uses_csm = seed.is_multiple_of(4);
    let mut steps: Vec<_> = (0x20..=0xFF)
        .map(|register| write(&mut rng, register, false))
        .collect();
    steps.push(Step::Write(0x08, 0x0F));
    for _ in 0..bursts {
        for _ in 0..rng.usize(1..8) {
            let register = match rng.u8(..10) {
                0..3 => 0x08,
                3..5 => [0x01, 0x0F, 0x10, 0x11, 0x12, 0x14, 0x18, 0x19, 0x1B][rng.usize(..9)],
                _ => rng.u8(..),
            };
            steps.push(write(&mut rng, register, uses_csm));
        }
        let scale = rng.u32(1..12);
        let samples = rng.usize(1..1 << scale);
        match uses_csm {
            true => steps.extend([Step::Write(0x00, 0), Step::Wait(1)].repeat(samples)),
            false => steps.push(Step::Wait(samples)),
        }
    }
    steps
}

fn write(rng: &mut Rng, register: u8, uses_csm: bool) -> Step {
    let value = rng.u8(..);
    let value = match register {
        0x01 => value & rng.u8(..),
        0x08 if value & 7 == 7 => value | 0x08,
        0x14 if !uses_csm => value & 0x7F,
        0x60..0x80 => value >> rng.u8(..6),
        0x80..0xA0 if rng.bool() => value | 0x18,
        0xA0..0xE0 if rng.bool() => value & 0xE7,
        _ => value,
    };
    Step::Write(register, value)
}
