//! FM voices: the names of the firmware's, and the notation for an author's own.

use std::ops::RangeInclusive;

use x4k_sdk::sound::format;

use super::Error;
use super::scanner::Scanner;

type Voice = [u8; format::VOICE_BYTES];

/// A voice, with what else choosing it sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    pub voice: Voice,
    pub lfo: Option<ChipLfo>,
    /// The frequency of the noise that replaces its last operator.
    pub noise: Option<u8>,
}

/// The chip's one LFO, and how far a channel follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChipLfo {
    pub shape: u8,
    pub speed: u8,
    pub pmd: u8,
    pub amd: u8,
    pub pms: u8,
    pub ams: u8,
}

impl ChipLfo {
    /// The note data for the part that all channels share.
    pub fn shared_settings(self) -> Vec<u8> {
        let writes = [
            (0x1B, self.shape),
            (0x18, self.speed),
            (0x19, 0x80 | self.pmd),
            (0x19, self.amd),
        ];
        writes
            .map(|(register, value)| [format::REGISTER, register, value])
            .concat()
    }

    pub fn sensitivity(self) -> u8 {
        self.pms << 4 | self.ams
    }
}

/// The names of the firmware's voices, by number.
pub const BUILT_IN_VOICES: [&str; 42] = [
    "piano", "epiano", "organ", "clav", "bell", "chime", "marimba", "musicbox", "harp", "guitar",
    "koto", "bass", "slap", "synbass", "subbass", "sine", "square", "saw", "lead", "brass",
    "flute", "reed", "strings", "pad", "choir", "kick", "snare", "hat", "openhat", "tom", "crash",
    "click", "blip", "coin", "zap", "laser", "jump", "pop", "hit", "boom", "noise", "buzz",
];

/// In semitones a second.
pub const SWEEPS: RangeInclusive<i32> = -4000..=4000;

pub const OPERATORS: [&str; 4] = ["M1", "C1", "M2", "C2"];

/// An operator's numbers in the order in which they are written, with their greatest values.
pub const FIELDS: [(&str, i32); 11] = [
    ("AR", 31),
    ("D1R", 31),
    ("D2R", 31),
    ("RR", 15),
    ("D1L", 15),
    ("TL", 127),
    ("KS", 3),
    ("MUL", 15),
    ("DT1", 7),
    ("DT2", 3),
    ("AME", 1),
];

/// The number of the built-in voice that has this name, or this number in decimal.
pub fn built_in(name: &str) -> Option<u8> {
    let named = BUILT_IN_VOICES.iter().position(|&known| known == name);
    let number = named.or_else(|| name.parse().ok())?;
    (number < BUILT_IN_VOICES.len()).then_some(number as u8)
}

/// Reads `{`, 47 numbers, perhaps a transposition and a sweep, and `}`.
pub fn parse(scanner: &mut Scanner) -> Result<Patch, Error> {
    skip_separators(scanner);
    if !scanner.take('{') {
        return Err(scanner
            .place()
            .error("a voice's numbers go between `{` and `}`"));
    }
    let mut operators = [[0; FIELDS.len()]; 4];
    for (values, operator) in operators.iter_mut().zip(OPERATORS) {
        for (value, (field, greatest)) in values.iter_mut().zip(FIELDS) {
            *value = next_number(scanner, &format!("{field} of {operator}"), 0..=greatest)? as u8;
        }
    }
    let algorithm = next_number(scanner, "the algorithm", 0..=7)? as u8;
    let feedback = next_number(scanner, "the feedback", 0..=7)? as u8;
    let in_use = next_number(scanner, "the mask of operators in use", 0..=15)? as u8;
    let mut optional = |what, range| match scanner.peek() {
        Some('}') => Ok(0),
        _ => next_number(scanner, what, range),
    };
    let transposition = optional("the transposition (or `}`)", -96..=96)? as i8;
    let sweep = optional("the sweep (or `}`)", SWEEPS)? as i16;
    if !scanner.take('}') {
        return Err(scanner
            .place()
            .error("a voice has 49 numbers at most, and then `}`"));
    }
    Ok(Patch {
        voice: pack(
            algorithm,
            feedback,
            in_use,
            (transposition, sweep),
            operators,
        ),
        lfo: None,
        noise: None,
    })
}

/// `in_use` has a bit for each operator that is keyed.
pub fn pack(
    algorithm: u8,
    feedback: u8,
    in_use: u8,
    (transposition, sweep): (i8, i16),
    mut operators: [[u8; 11]; 4],
) -> Voice {
    for (index, [attack, _, _, _, _, level, ..]) in operators.iter_mut().enumerate() {
        if in_use >> index & 1 == 0 {
            (*attack, *level) = (0, format::SILENT);
        }
    }
    format::voice(algorithm, feedback, transposition, sweep, operators)
}

fn next_number(
    scanner: &mut Scanner,
    what: &str,
    range: RangeInclusive<i32>,
) -> Result<i32, Error> {
    skip_separators(scanner);
    let number = scanner.number(what, range)?;
    skip_separators(scanner);
    Ok(number)
}

fn skip_separators(scanner: &mut Scanner) {
    scanner.take_while(|character| character == ',' || character.is_whitespace());
}
