//! Plays notes on one channel of the chip. Writes are slow, so it remembers what the channel holds.

use x4k_sdk::sound::format;

use super::score::Voice;
use super::track::{Note, TICK, Vibrato};

/// Where register writes go: to the YM2151, or in tests to an emulated one.
pub trait Chip {
    fn write(&mut self, register: u8, value: u8);

    /// A write that a score asks for, which may be to any register.
    fn write_for_score(&mut self, register: u8, value: u8) {
        self.write(register, value);
    }
}

const KEYS: u8 = 0x08;
const NOISE: u8 = 0x0F;
const CONNECTION: u8 = 0x20;
const KEY_CODE: u8 = 0x28;
const KEY_FRACTION: u8 = 0x30;
const SENSITIVITY: u8 = 0x38;
const OPERATORS: u8 = 0x40;
const TOTAL_LEVEL: u8 = 0x60;
const RELEASE: u8 = 0xE0;

const ALL_KEYS: u8 = 0x78;
const NOISE_CHANNEL: u8 = 7;

/// Where a voice's four total levels are.
const VOICE_LEVELS: usize = format::VOICE_OPERATORS + 4;

/// For each algorithm, the first operator that is heard; all later ones in register order are too.
const FIRST_CARRIER: [u8; 8] = [3, 3, 3, 3, 2, 1, 1, 0];

/// Pitches count 64ths of a semitone from the chip's lowest, which at 4 MHz is 8 cents below D#0.
const PITCH_OF_C0: i16 = 5 - 64 * format::LOWEST_KEY as i16;
const HIGHEST_PITCH: i16 = 96 * 64 - 1;

/// A sliding pitch has this many bits of fraction.
const FRACTION: u32 = 10;
const SEMITONE: i32 = 64 << FRACTION;

/// The runs for which slides and vibrato go on after the key goes up: two seconds.
const TAIL: u8 = 250;

#[derive(Clone, Copy)]
pub struct Output {
    /// The chip's channel.
    pub index: u8,
    /// Runs left in which the pitch may move. They count down only while the key is up.
    pub motion: u8,
    /// Whether a change of pitch writes both its registers, which undoes a score's writes to them.
    pub writes_whole_pitch: bool,
    key_is_down: bool,
    /// The voice that the chip holds. Without one, nothing else that it holds is known.
    voice: Option<&'static Voice>,
    voice_is_spoilt: bool,
    written_pitch: i16,
    written_pan: u8,
    written_noise: u8,
    written_sensitivity: u8,
    written_attenuation: u8,
    note_attenuation: u8,
    pitch: i32,
    /// Added to `pitch` on each run, until that reaches `goal`.
    slope: i32,
    goal: i32,
    vibrato: Vibrato,
    vibrato_phase: u8,
}

impl Output {
    pub const UNUSED: Self = Self {
        index: 0,
        motion: 0,
        writes_whole_pitch: false,
        key_is_down: false,
        voice: None,
        voice_is_spoilt: false,
        written_pitch: 0,
        written_pan: 0,
        written_noise: 0,
        written_sensitivity: 0,
        written_attenuation: 0,
        note_attenuation: 0,
        pitch: 0,
        slope: 0,
        goal: 0,
        vibrato: Vibrato::NONE,
        vibrato_phase: 0,
    };

    /// Starts `note`, or if the key is still down, changes to it with no new attack.
    pub fn play(&mut self, chip: &mut impl Chip, note: &Note, tempo: u8, damping: u8) {
        let Some(voice) = note.voice else { return };
        match self.voice {
            Some(held) if core::ptr::eq(held, voice) && !self.voice_is_spoilt => {}
            _ => self.load(chip, voice),
        }
        if note.pan != self.written_pan {
            self.written_pan = note.pan;
            chip.write(
                CONNECTION + self.index,
                note.pan << 6 | voice[format::VOICE_CONNECTION],
            );
        }
        self.plan_motion(note, tempo);
        self.write_note(chip, note, damping);
        if !self.key_is_down {
            self.key_is_down = true;
            chip.write(KEYS, ALL_KEYS + self.index);
        }
    }

    /// Gives the note that is sounding, or still ringing, the pitch and level of `note`.
    pub fn adjust(&mut self, chip: &mut impl Chip, note: &Note, damping: u8) {
        if self.voice.is_some() {
            self.pitch = pitch_of(note);
            self.write_note(chip, note, damping);
        }
    }

    /// Has the next note write its voice, even if the chip should hold that one already.
    pub fn forget_voice(&mut self) {
        self.voice_is_spoilt = true;
    }

    /// Switches off the noise and the chip's LFO, whoever switched them on.
    pub fn clear_effects(&mut self, chip: &mut impl Chip) {
        self.written_sensitivity = 0;
        chip.write(SENSITIVITY + self.index, 0);
        if self.index == NOISE_CHANNEL {
            self.written_noise = 0;
            chip.write(NOISE, 0);
        }
    }

    pub fn lift_key(&mut self, chip: &mut impl Chip) {
        if self.key_is_down {
            self.key_is_down = false;
            chip.write(KEYS, self.index);
        }
    }

    /// Ends the note within a few milliseconds, however long its voice would ring.
    pub fn silence(&mut self, chip: &mut impl Chip) {
        self.lift_key(chip);
        self.motion = 0;
        if self.voice.take().is_some() {
            for slot in 0..4 {
                chip.write(RELEASE + 8 * slot + self.index, 0xFF);
            }
        }
    }

    /// Makes the note softer than written by `damping`.
    pub fn damp(&mut self, chip: &mut impl Chip, damping: u8) {
        let Some(voice) = self.voice else { return };
        let attenuation = softer(self.note_attenuation, damping);
        if attenuation != self.written_attenuation {
            self.written_attenuation = attenuation;
            for slot in first_carrier(voice)..4 {
                let level = softer(voice[VOICE_LEVELS + slot as usize], attenuation);
                chip.write(TOTAL_LEVEL + 8 * slot + self.index, level);
            }
        }
    }

    /// Moves the pitch on by one run. Only needed while `motion` is not zero.
    pub fn bend(&mut self, chip: &mut impl Chip) {
        if !self.key_is_down {
            self.motion -= 1;
        }
        if self.slope != 0 {
            self.pitch += self.slope;
            if (self.pitch >= self.goal) == (self.slope > 0) {
                self.pitch = self.goal;
                self.slope = 0;
            }
        }
        if self.vibrato.delay != 0 {
            self.vibrato.delay -= 1;
        } else {
            self.vibrato_phase = self.vibrato_phase.wrapping_add(self.vibrato.speed);
        }
        self.write_pitch(chip);
    }

    /// Writes all but the carriers' levels, so that the last note's tail does not jump out.
    fn load(&mut self, chip: &mut impl Chip, voice: &'static Voice) {
        let carrier_levels = TOTAL_LEVEL + 8 * first_carrier(voice);
        let mut register = OPERATORS + self.index;
        for &value in &voice[format::VOICE_OPERATORS..] {
            if register < carrier_levels || register >= TOTAL_LEVEL + 32 {
                chip.write(register, value);
            }
            register = register.wrapping_add(8);
        }
        self.voice = Some(voice);
        self.voice_is_spoilt = false;
        self.written_pitch = -1;
        self.written_pan = u8::MAX;
        self.written_attenuation = u8::MAX;
    }

    fn write_note(&mut self, chip: &mut impl Chip, note: &Note, damping: u8) {
        if self.index == NOISE_CHANNEL && note.noise != self.written_noise {
            self.written_noise = note.noise;
            chip.write(NOISE, note.noise);
        }
        if note.sensitivity != self.written_sensitivity {
            self.written_sensitivity = note.sensitivity;
            chip.write(SENSITIVITY + self.index, note.sensitivity);
        }
        self.note_attenuation = note.attenuation;
        self.damp(chip, damping);
        self.write_pitch(chip);
    }

    fn plan_motion(&mut self, note: &Note, tempo: u8) {
        self.pitch = pitch_of(note);
        self.slope = 0;
        if note.glide != 0 {
            const PER_TEMPO: i32 = 4 * SEMITONE / TICK as i32;
            self.goal = self.pitch + note.glide as i32 * SEMITONE;
            self.slope = (note.glide * tempo as i16) as i32 * PER_TEMPO / note.ticks as i32;
        } else if note.sweep != 0 {
            const PER_RUN: i32 = SEMITONE / format::DRIVER_RATE as i32;
            self.goal = if note.sweep < 0 {
                0
            } else {
                (HIGHEST_PITCH as i32) << FRACTION
            };
            self.slope = note.sweep as i32 * PER_RUN;
        }
        // A slur carries its vibrato on.
        let delay = self.vibrato.delay;
        self.vibrato = note.vibrato;
        if self.key_is_down {
            self.vibrato.delay = delay;
        } else {
            self.vibrato_phase = 0;
        }
        self.motion = if self.slope != 0 || note.vibrato.depth != 0 {
            TAIL
        } else {
            0
        };
    }

    fn write_pitch(&mut self, chip: &mut impl Chip) {
        let mut pitch = (self.pitch >> FRACTION) as i16;
        if self.vibrato.depth != 0 {
            pitch += (triangle(self.vibrato_phase) * self.vibrato.depth as i16 + 32) >> 6;
        }
        let pitch = pitch.clamp(0, HIGHEST_PITCH);
        let mut changed_bits = pitch ^ self.written_pitch;
        if changed_bits == 0 {
            return;
        } else if self.writes_whole_pitch {
            changed_bits = -1;
        }
        self.written_pitch = pitch;
        if changed_bits & !63 != 0 {
            // Key codes skip every fourth value.
            let semitones = (pitch >> 6) as u8;
            chip.write(KEY_CODE + self.index, semitones + semitones / 3);
        }
        // The sign stands for a pitch that is not known.
        if changed_bits & (i16::MIN | 63) != 0 {
            chip.write(KEY_FRACTION + self.index, (pitch as u8) << 2);
        }
    }
}

pub fn softer(attenuation: u8, more: u8) -> u8 {
    (attenuation + more).min(format::SILENT)
}

fn pitch_of(note: &Note) -> i32 {
    ((64 * note.key + PITCH_OF_C0 + note.detune) as i32) << FRACTION
}

fn first_carrier(voice: &Voice) -> u8 {
    FIRST_CARRIER[(voice[format::VOICE_CONNECTION] & 7) as usize]
}

/// From 0 up to 64, down to -64 and back.
fn triangle(phase: u8) -> i16 {
    match phase as i16 {
        rising @ 0..64 => rising,
        falling @ 64..192 => 128 - falling,
        rising => rising - 256,
    }
}
