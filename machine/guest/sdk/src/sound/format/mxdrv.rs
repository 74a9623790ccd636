//! The commands of tunes in MXDRV's dialect. Each follows the byte [`MXDRV`](super::MXDRV).

/// The period of a tick, as a value for the YM2151's Timer B: (256 - n) × 256 µs.
pub const TEMPO: u8 = 0;
/// A volume from 0 to 15, or [`FINE`] plus an attenuation.
pub const VOLUME: u8 = 1;
/// So many signed steps louder, on the scale of the last `VOLUME`.
pub const VOLUME_STEP: u8 = 2;
/// The eighths of each note that pass with the key up, then the ticks. One of them is 0.
pub const GATE: u8 = 3;
/// The ticks by which each key goes down late.
pub const KEY_DELAY: u8 = 4;
/// A signed word of 64ths of a semitone.
pub const DETUNE: u8 = 5;
/// A signed long: the next note's change of pitch on each tick, in 64ths of a semitone as 16.16.
pub const BEND: u8 = 6;
/// A link to a wave, which moves the pitch in 64ths of a semitone. It starts at once.
pub const PITCH_WAVE: u8 = 7;
/// A link to a wave, which adds to the attenuation. It starts at once.
pub const LEVEL_WAVE: u8 = 8;
/// 1 to start the wave again, 0 to stop it.
pub const PITCH_WAVE_SWITCH: u8 = 9;
pub const LEVEL_WAVE_SWITCH: u8 = 10;
/// The ticks from each attack until the waves start again, or 0 to let them run on.
pub const WAVE_DELAY: u8 = 11;
/// A value for the channel's register `$38`; then 1 if each attack resets the chip's LFO.
pub const CHIP_LFO: u8 = 12;
/// 1 to follow the chip's LFO as the last `CHIP_LFO` said, 0 to ignore it.
pub const CHIP_LFO_SWITCH: u8 = 13;
/// A track, from 0 for A to 8 for the drums, which may now pass a `WAIT`.
pub const SIGNAL: u8 = 14;
pub const WAIT: u8 = 15;
/// The next note writes its voice to the chip again, which undoes writes to those registers.
pub const RELOAD_VOICE: u8 = 16;

pub const FINE: u8 = 0x80;
pub const FIRST_VOLUME: u8 = 8;
pub const FIRST_TEMPO: u8 = 200;

/// The attenuation of each volume: 2 dB a step.
pub const ATTENUATIONS: [u8; 16] = [42, 40, 37, 34, 32, 29, 26, 24, 21, 18, 16, 13, 10, 8, 5, 2];

/// A wave is its shape, a word of ticks between turns, and the pivot. Then, from this offset, comes
/// how it starts: a word of ticks to the first turn, the value and the step. Pivot, value and step
/// are signed longs, in 16.16.
pub const WAVE_START: isize = 7;

/// The step is added on each tick. At a turn the value becomes the pivot.
pub const SAWTOOTH: u8 = 0;
/// At a turn the value becomes the step, and the step is taken from the pivot.
pub const SQUARE: u8 = 1;
/// The step is added on each tick, and changes its sign at a turn.
pub const TRIANGLE: u8 = 2;
/// At a turn the value becomes the pivot plus the step times a random number below 256.
pub const RANDOM: u8 = 3;
