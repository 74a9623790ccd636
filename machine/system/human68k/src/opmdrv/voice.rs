//! FM voices: five rows of 11 bytes, one for the whole and one for each operator.

use std::collections::BTreeMap;

use crate::iocs::sound::{set_outputs, set_register};
use crate::machine::Machine;

pub const VOICE_BYTES: usize = 55;
const ROW_BYTES: usize = 11;
/// Each operator's place among the registers.
const SLOTS: [u8; 4] = [0, 16, 8, 24];
/// For each algorithm, a bit for each operator that is heard.
const CARRIERS: [u8; 8] = [8, 8, 8, 8, 0xa, 0xe, 0xe, 0xf];

/// It stands in for all of the real driver's 68.
const PIANO: [[u8; ROW_BYTES]; 5] = [
    [0x24, 15, 0, 0, 0, 0, 0, 0, 0, 3, 0],
    [31, 6, 2, 6, 3, 34, 1, 1, 0, 0, 0],
    [31, 7, 3, 7, 2, 2, 1, 1, 0, 0, 0],
    [31, 12, 4, 6, 6, 42, 1, 4, 3, 0, 0],
    [31, 8, 3, 7, 3, 8, 1, 1, 7, 0, 0],
];

pub type Voices = BTreeMap<u8, Vec<u8>>;
type Voice = [u8; VOICE_BYTES];

pub fn numbered(m: &Machine, number: u8) -> Voice {
    let bytes = m
        .state
        .music
        .voices
        .get(&number)
        .map_or(PIANO.as_flattened(), Vec::as_slice);
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}

fn rows(voice: &Voice) -> &[[u8; ROW_BYTES]] {
    voice.as_chunks().0
}

pub fn load(m: &mut Machine, channel: u8, voice: &Voice) {
    let [
        _,
        _,
        wave,
        _,
        speed,
        pitch_depth,
        level_depth,
        pitch_sensitivity,
        level_sensitivity,
        sides,
        _,
    ] = rows(voice)[0];
    set_sides(m, channel, voice, sides);
    set_register(
        m,
        0x38 + channel,
        (pitch_sensitivity & 7) << 4 | level_sensitivity & 3,
    );
    // The channels share the LFO, so a voice that has no use for it leaves it alone.
    if pitch_sensitivity | level_sensitivity != 0 {
        set_outputs(m, 3, wave);
        set_register(m, 0x18, speed);
        set_register(m, 0x19, 0x80 | pitch_depth);
        set_register(m, 0x19, level_depth & 0x7f);
    }
    for (slot, row) in SLOTS.into_iter().zip(&rows(voice)[1..]) {
        let [
            attack,
            decay,
            sustain,
            release,
            sustain_level,
            level,
            scaling,
            multiple,
            fine,
            coarse,
            trembles,
        ] = *row;
        let values = [
            (fine & 7) << 4 | multiple & 15,
            level & 0x7f,
            scaling << 6 | attack & 31,
            trembles << 7 | decay & 31,
            coarse << 6 | sustain & 31,
            sustain_level << 4 | release & 15,
        ];
        for (group, value) in (2..).zip(values) {
            set_register(m, 0x20 * group + slot + channel, value);
        }
    }
}

pub fn set_sides(m: &mut Machine, channel: u8, voice: &Voice, sides: u8) {
    set_register(m, 0x20 + channel, sides << 6 | voice[0] & 0x3f);
}

/// From 0 to 127, in steps of 0.75 dB.
pub fn set_volume(m: &mut Machine, channel: u8, voice: &Voice, volume: u8) {
    let carriers = CARRIERS[usize::from(voice[0] & 7)];
    for operator in (0..4).filter(|operator| carriers >> operator & 1 != 0) {
        let level = rows(voice)[1 + operator][5].saturating_add(127 - volume.min(127));
        set_register(m, 0x60 + SLOTS[operator] + channel, level.min(127));
    }
}

pub fn key_on(m: &mut Machine, channel: u8, voice: &Voice) {
    let restarts_lfo = voice[3] != 0;
    if restarts_lfo {
        set_register(m, 0x01, 2);
        set_register(m, 0x01, 0);
    }
    set_register(m, 0x08, (voice[1] & 15) << 3 | channel);
}

pub fn key_off(m: &mut Machine, channel: u8) {
    set_register(m, 0x08, channel);
}
