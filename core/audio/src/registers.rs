//! The register file and the meaning of its fields.
//!
//! | Register | Bits, high to low |
//! |---|---|
//! | `$01` | bit 1: hold the LFO at its start |
//! | `$08` | -, keys C2 M2 C1 M1, channel (3) |
//! | `$0F` | noise on, --, noise frequency (5) |
//! | `$10`, `$11`, `$12`, `$14` | Timer A high (8) and low (2), Timer B, [`TimerControl`] |
//! | `$18`, `$19`, `$1B` | LFO rate; 1 = pitch or 0 = amplitude, depth (7); shape (low 2) |
//! | `$20` + channel | right, left, feedback (3), algorithm (3) |
//! | `$28`, `$30` + channel | -, octave (3), note (4); key fraction (6), -- |
//! | `$38` + channel | -, PMS (3), --, AMS (2) |
//! | `$40`, `$60` + slot | -, DT1 (3), MUL (4); -, TL (7) |
//! | `$80`, `$A0` + slot | KS (2), -, AR (5); AM on, --, D1R (5) |
//! | `$C0`, `$E0` + slot | DT2 (2), -, D2R (5); D1L (4), RR (4) |

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

pub const KEY_ON: u8 = 0x08;
pub const LFO_DEPTH: u8 = 0x19;
pub const TIMER_CONTROL: u8 = 0x14;

/// Where the registers of M1, C1, M2 and C2 lie: signals flow in that order, addresses do not.
const OPERATOR_OFFSETS: [usize; 4] = [0, 16, 8, 24];

bitflags! {
    /// What a read of the data port returns.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Status: u8 {
        const TIMER_A = 1 << 0;
        const TIMER_B = 1 << 1;
        const BUSY = 1 << 7;
    }

    /// Register `$14`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct TimerControl: u8 {
        const RUN_A = 1 << 0;
        const RUN_B = 1 << 1;
        const INTERRUPT_A = 1 << 2;
        const INTERRUPT_B = 1 << 3;
        const CLEAR_A = 1 << 4;
        const CLEAR_B = 1 << 5;
        /// Composite sine mode: Timer A strikes every key.
        const CSM = 1 << 7;
    }
}

/// The wave of the low-frequency oscillator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum LfoShape {
    Sawtooth,
    Square,
    Triangle,
    Noise,
}

/// The registers of one channel, decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ChannelSettings {
    pub left: bool,
    pub right: bool,
    pub feedback: u8,
    pub algorithm: u8,
    /// Octave in bits 6-4; the notes C# to C in bits 3-0, skipping every fourth code.
    pub key_code: u8,
    /// Sixty-fourths of a semitone.
    pub key_fraction: u8,
    pub pitch_sensitivity: u8,
    pub amplitude_sensitivity: u8,
}

/// The registers of one operator, decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct OperatorSettings {
    /// DT1: 1-3 sharpen, 5-7 flatten.
    pub fine_detune: u8,
    /// DT2.
    pub coarse_detune: u8,
    /// 0 means one half.
    pub multiple: u8,
    /// Attenuation in steps of 0.75 dB.
    pub total_level: u8,
    pub key_scaling: u8,
    pub attack_rate: u8,
    pub decay_rate: u8,
    pub sustain_rate: u8,
    /// Attenuation at which the decay ends, in steps of 3 dB; 15 means 93 dB.
    pub sustain_level: u8,
    pub release_rate: u8,
    pub amplitude_modulated: bool,
}

/// The last value written to each register, in rows of 32 because serde stops at that length.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registers([[u8; 32]; 8]);

impl Registers {
    pub fn bytes(&self) -> &[u8; 256] {
        let bytes = self.0.as_flattened();
        bytes.try_into().expect("8 rows of 32 are 256")
    }

    pub fn set(&mut self, address: u8, value: u8) {
        self.0.as_flattened_mut()[usize::from(address)] = value;
    }

    fn field(&self, address: usize, lowest_bit: u8, width: u8) -> u8 {
        (self.bytes()[address & 0xFF] >> lowest_bit) & (0xFF >> (8 - width))
    }

    fn flag(&self, address: usize, bit: u8) -> bool {
        self.field(address, bit, 1) != 0
    }

    pub fn lfo_held(&self) -> bool {
        self.flag(0x01, 1)
    }

    pub fn lfo_rate(&self) -> u8 {
        self.field(0x18, 0, 8)
    }

    pub fn lfo_shape(&self) -> LfoShape {
        match self.field(0x1B, 0, 2) {
            0 => LfoShape::Sawtooth,
            1 => LfoShape::Square,
            2 => LfoShape::Triangle,
            _ => LfoShape::Noise,
        }
    }

    /// Whether `channel` plays noise in place of its last operator, as only channel 7 can.
    pub fn plays_noise(&self, channel: usize) -> bool {
        channel == 7 && self.flag(0x0F, 7)
    }

    /// Half samples from one noise bit to the next.
    pub fn noise_period(&self) -> u8 {
        32 - self.field(0x0F, 0, 5)
    }

    /// In samples.
    pub fn timer_a_period(&self) -> u64 {
        1024 - (u64::from(self.field(0x10, 0, 8)) << 2 | u64::from(self.field(0x11, 0, 2)))
    }

    /// In samples.
    pub fn timer_b_period(&self) -> u64 {
        16 * (256 - u64::from(self.field(0x12, 0, 8)))
    }

    pub fn timer_control(&self) -> TimerControl {
        TimerControl::from_bits_truncate(self.field(TIMER_CONTROL.into(), 0, 8))
    }

    pub fn channel(&self, channel: usize) -> ChannelSettings {
        ChannelSettings {
            right: self.flag(0x20 + channel, 7),
            left: self.flag(0x20 + channel, 6),
            feedback: self.field(0x20 + channel, 3, 3),
            algorithm: self.field(0x20 + channel, 0, 3),
            key_code: self.field(0x28 + channel, 0, 7),
            key_fraction: self.field(0x30 + channel, 2, 6),
            pitch_sensitivity: self.field(0x38 + channel, 4, 3),
            amplitude_sensitivity: self.field(0x38 + channel, 0, 2),
        }
    }

    /// M1, C1, M2 and C2 of `channel`.
    pub fn operators(&self, channel: usize) -> [OperatorSettings; 4] {
        OPERATOR_OFFSETS.map(|offset| self.operator(channel + offset))
    }

    fn operator(&self, slot: usize) -> OperatorSettings {
        OperatorSettings {
            fine_detune: self.field(0x40 + slot, 4, 3),
            multiple: self.field(0x40 + slot, 0, 4),
            total_level: self.field(0x60 + slot, 0, 7),
            key_scaling: self.field(0x80 + slot, 6, 2),
            attack_rate: self.field(0x80 + slot, 0, 5),
            amplitude_modulated: self.flag(0xA0 + slot, 7),
            decay_rate: self.field(0xA0 + slot, 0, 5),
            coarse_detune: self.field(0xC0 + slot, 6, 2),
            sustain_rate: self.field(0xC0 + slot, 0, 5),
            sustain_level: self.field(0xE0 + slot, 4, 4),
            release_rate: self.field(0xE0 + slot, 0, 4),
        }
    }
}
