//! The note data that the MML compiler writes and the firmware plays. Cartridges carry it, so
//! commands may be added but never changed.
//!
//! | Bytes | Meaning |
//! |---|---|
//! | 1 | A bit for each track, from A in bit 0 |
//! | 1 | Tempo, in quarter notes a minute |
//! | 2 for each track but the first | Link to the track |
//! | | The tracks, each a list of commands; then the author's voices |
//!
//! Words and longs are big-endian and need not be aligned. A link is a signed word, counted from
//! its own end.
//!
//! That is a plain score. Any other starts with [`EXTENDED`], and then one of these:
//!
//! | Byte | Then |
//! |---|---|
//! | [`SAMPLE_EFFECT`] | A priority, an index into [`SAMPLE_RATES`], and a sample |
//! | [`HAS_DRUMS`], [`IN_MXDRV`] or both | If it has drums, links to their track and to the kit; then a plain score, which may have no tracks |
//!
//! A sample is a long that counts its bytes, and so many bytes for the MSM6258. A kit has a long
//! for each key of the drum track: the distance from the kit's start to that key's sample.

pub mod mxdrv;

pub const EXTENDED: u8 = 0;
pub const SAMPLE_EFFECT: u8 = 0;
pub const HAS_DRUMS: u8 = 1;
/// The tune is played as [`mxdrv`] says, and the tempo in its header means nothing.
pub const IN_MXDRV: u8 = 2;

/// The number of the drum track, P, which comes after the eight of the YM2151.
pub const DRUM_TRACK: u8 = 8;
/// A sample cuts off another unless that has a higher priority.
pub const DRUM_PRIORITY: u8 = 2;
/// The MSM6258's rates, as divisors of 8 MHz: from 15,625 Hz down to 3906.25 Hz.
pub const SAMPLE_RATES: [u16; 5] = [512, 768, 1024, 1536, 2048];
/// A little over two minutes at the highest rate.
pub const MAX_SAMPLE_BYTES: u32 = 960_000;

/// Ticks in a whole note.
pub const WHOLE_NOTE: u16 = 192;
/// How often the driver runs, in hertz.
pub const DRIVER_RATE: u16 = 125;
/// How many tracks an effect may have.
pub const EFFECT_TRACKS: usize = 3;
/// How deep repeats may nest.
pub const REPEAT_DEPTH: usize = 4;

/// Keys count semitones from C0. These are the ends of the chip's range, D#0 and D8.
pub const LOWEST_KEY: u8 = 3;
pub const HIGHEST_KEY: u8 = 98;

/// Attenuations count 0.75 dB, up to this one.
pub const SILENT: u8 = 127;
/// The attenuation in one step of volume.
pub const VOLUME_UNIT: u8 = 3;

/// The attenuation of a volume from 0 to 15.
pub const fn attenuation(volume: u8) -> u8 {
    match volume {
        0 => SILENT,
        1..=15 => (15 - volume) * VOLUME_UNIT,
        _ => 0,
    }
}

/// How a track starts; its voice is the first built-in one.
pub const FIRST_LENGTH: u16 = WHOLE_NOTE / 4;
pub const FIRST_ATTENUATION: u8 = attenuation(13);
/// The pan at first.
pub const CENTRE: u8 = 0b11;

/// A voice is feedback and algorithm as in register `$20`, a signed transposition, a signed word of
/// sweep, and then the values of registers `$40`, `$48` ... `$F8`.
pub const VOICE_BYTES: usize = 28;
pub const VOICE_CONNECTION: usize = 0;
pub const VOICE_TRANSPOSITION: usize = 1;
pub const VOICE_SWEEP: usize = 2;
pub const VOICE_OPERATORS: usize = 4;

// A byte below `REST` plays that key for the current length.

pub const REST: u8 = 0x7F;
/// Plus n, from 1 to `LONGEST_SHORT_LENGTH`: the length is now n ticks. Alone: a word of ticks follows.
pub const LENGTH: u8 = 0x80;
pub const LONGEST_SHORT_LENGTH: u8 = 96;

pub const END: u8 = 0xE1;
/// A link.
pub const JUMP: u8 = 0xE2;
/// The number of passes.
pub const REPEAT: u8 = 0xE3;
/// A link to the start of the repeat, followed unless this was the last pass.
pub const REPEAT_END: u8 = 0xE4;
/// A link past the end of the repeat, followed on the last pass.
pub const REPEAT_EXIT: u8 = 0xE5;
/// The number of a built-in voice.
pub const VOICE: u8 = 0xE6;
/// A link to a voice.
pub const OWN_VOICE: u8 = 0xE7;
/// An attenuation.
pub const VOLUME: u8 = 0xE8;
/// A signed change of attenuation.
pub const VOLUME_STEP: u8 = 0xE9;
/// Bit 0 for the left speaker, bit 1 for the right.
pub const PAN: u8 = 0xEA;
/// The eighths of each note that pass with the key up.
pub const GATE: u8 = 0xEB;
/// Quarter notes a minute.
pub const TEMPO: u8 = 0xEC;
/// Signed 64ths of a semitone.
pub const DETUNE: u8 = 0xED;
/// Signed semitones.
pub const TRANSPOSE: u8 = 0xEE;
/// A signed change of transposition.
pub const TRANSPOSE_STEP: u8 = 0xEF;
/// The next note runs into the one after it, with no new attack.
pub const SLUR: u8 = 0xF0;
/// The signed semitones through which the next note glides.
pub const GLIDE: u8 = 0xF1;
/// A signed word of semitones a second.
pub const SWEEP: u8 = 0xF2;
/// Depth in 64ths of a semitone, speed in 256ths of a cycle a run of the driver, and delay in runs.
pub const VIBRATO: u8 = 0xF3;
/// A value for register `$0F`.
pub const NOISE: u8 = 0xF4;
/// What that byte means on the drum track: an index into [`SAMPLE_RATES`].
pub const SAMPLE_RATE: u8 = NOISE;
/// A register and its value.
pub const REGISTER: u8 = 0xF5;
/// A value for the channel's register `$38`: how far it follows the chip's LFO.
pub const SENSITIVITY: u8 = 0xF6;
/// One of the commands in [`mxdrv`].
pub const MXDRV: u8 = 0xF7;

/// Packs a voice. The operators are M1, C1, M2 and C2, each as AR, D1R, D2R, RR, D1L, TL, KS, MUL,
/// DT1, DT2 and AME.
pub const fn voice(
    algorithm: u8,
    feedback: u8,
    transposition: i8,
    sweep: i16,
    operators: [[u8; 11]; 4],
) -> [u8; VOICE_BYTES] {
    let mut voice = [0; VOICE_BYTES];
    voice[VOICE_CONNECTION] = feedback << 3 | algorithm;
    voice[VOICE_TRANSPOSITION] = transposition as u8;
    voice[VOICE_SWEEP] = (sweep >> 8) as u8;
    voice[VOICE_SWEEP + 1] = sweep as u8;
    let mut slot = 0;
    while slot < 4 {
        // The chip's registers are in the order M1, M2, C1, C2.
        let [ar, d1r, d2r, rr, d1l, tl, ks, mul, dt1, dt2, ame] =
            operators[slot % 2 * 2 + slot / 2];
        let at = VOICE_OPERATORS + slot;
        voice[at] = dt1 << 4 | mul;
        voice[at + 4] = tl;
        voice[at + 8] = ks << 6 | ar;
        voice[at + 12] = ame << 7 | d1r;
        voice[at + 16] = dt2 << 6 | d2r;
        voice[at + 20] = d1l << 4 | rr;
        slot += 1;
    }
    voice
}
