//! From key code, detune and vibrato to how far an operator's 20-bit phase moves in a sample.

use crate::registers::{ChannelSettings, OperatorSettings};

/// Pitches count 64 to a semitone.
const OCTAVE: i32 = 12 * 64;

/// The chip's frequency ROM: the number at each quarter of a semitone from C#.
const QUARTER_TONES: [u16; 48] = [
    1299, 1318, 1337, 1356, 1376, 1396, 1416, 1437, 1458, 1479, 1501, 1523, 1545, 1567, 1590, 1613,
    1637, 1660, 1685, 1709, 1734, 1759, 1785, 1811, 1837, 1864, 1891, 1918, 1946, 1975, 2003, 2032,
    2062, 2092, 2122, 2153, 2185, 2216, 2249, 2281, 2315, 2348, 2382, 2417, 2452, 2488, 2524, 2561,
];

/// The slopes that the ROM holds for the pitches in between, as far as five bits can say them.
const SLOPES: [u16; 37] = [
    19, 19, 19, 20, 20, 20, 21, 20, 21, 21, 22, 22, 22, 22, 23, 23, 23, 24, 24, 24, 25, 25, 26, 26,
    26, 27, 27, 28, 28, 28, 29, 30, 30, 30, 31, 31, 31,
];

/// The frequency number of every pitch of an octave.
static FREQUENCIES: [u16; OCTAVE as usize] = {
    let mut table = [0; OCTAVE as usize];
    let mut pitch = 0;
    while pitch < table.len() {
        table[pitch] = QUARTER_TONES[pitch / 16] + rise(pitch / 16, pitch as u16 % 16);
        pitch += 1;
    }
    table
};

/// The chip interpolates by adding a weight for each set bit of `sixteenths`, and halving.
const fn rise(quarter: usize, sixteenths: u16) -> u16 {
    let weights = if quarter < SLOPES.len() {
        let slope = SLOPES[quarter];
        [slope >> 3, slope >> 2, slope >> 1, slope]
    } else {
        [5, 8, 15, 32]
    };
    let mut sum = if quarter >= 42 && sixteenths >= 12 {
        4
    } else {
        0
    };
    let mut bit = 0;
    while bit < 4 {
        sum += weights[bit] * (sixteenths >> bit & 1);
        bit += 1;
    }
    sum / 2
}

/// DT2, as pitch: 0, 600, 781 and 950 cents.
const COARSE_DETUNE: [i32; 4] = [0, 384, 500, 608];

/// DT1 1 to 3, as phase a sample, by the top five bits of the key code.
#[rustfmt::skip]
const FINE_DETUNE: [[u8; 32]; 3] = [
    [0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 8, 8, 8],
    [1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 8, 9, 10, 11, 12, 13, 14, 16, 16, 16, 16],
    [2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 20, 22, 22, 22, 22],
];

/// The channel's pitch above the lowest C#, with the LFO at `vibrato`.
pub fn channel_pitch(channel: &ChannelSettings, vibrato: i8) -> i32 {
    let (octave, code) = (channel.key_code >> 4, channel.key_code & 15);
    let semitone = code - code / 4;
    let bend = match channel.pitch_sensitivity {
        0 => 0,
        gentle @ 1..=5 => i32::from(vibrato) >> (6 - gentle),
        wide => i32::from(vibrato) << (wide - 5),
    };
    i32::from(octave) * OCTAVE + i32::from(semitone) * 64 + i32::from(channel.key_fraction) + bend
}

/// The phase step of a plain operator at `pitch`, which stops at the ends of the eight octaves.
pub fn plain_step(pitch: i32) -> u32 {
    let pitch = pitch.clamp(0, 8 * OCTAVE - 1);
    u32::from(FREQUENCIES[(pitch % OCTAVE) as usize]) << (pitch / OCTAVE) >> 2
}

/// The phase step of `operator` in a channel at `pitch`.
pub fn operator_step(operator: &OperatorSettings, key_code: u8, pitch: i32) -> u32 {
    let step = plain_step(pitch + COARSE_DETUNE[usize::from(operator.coarse_detune)]);
    let detune = |row: u8| u32::from(FINE_DETUNE[usize::from(row)][usize::from(key_code >> 2)]);
    let step = match operator.fine_detune {
        sharp @ 1..=3 => step + detune(sharp - 1),
        flat @ 5..=7 => step - detune(flat - 5),
        _ => step,
    };
    match operator.multiple {
        0 => step / 2,
        multiple => step * u32::from(multiple),
    }
}
