//! MML as it is written, once comments are dropped and phrases written out.

use std::collections::HashMap;

use super::voice::Voice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: u32,
    pub column: u32,
}

impl Place {
    pub const START: Self = Self { line: 1, column: 1 };
}

pub type Commands = Vec<(Place, Command)>;

pub struct Song {
    /// A to H.
    pub tracks: [Commands; 8],
    /// The author's own, by name or by number in decimal.
    pub voices: HashMap<String, Voice>,
    /// Where the last command is.
    pub end: Place,
}

/// A length, which may build on the track's default length.
#[derive(Clone, Copy, Debug)]
pub struct Length {
    pub ticks: Option<u16>,
    pub dots: u8,
}

#[derive(Clone, Debug)]
pub enum Command {
    /// Semitones above the C of the current octave, which accidentals may take out of it.
    Note(i32, Length),
    Rest(Length),
    Tie(Length),
    Slur,
    /// Bends the note before it to this one, after moving by so many octaves.
    Glide {
        octaves: i32,
        semitone: i32,
    },
    DefaultLength(Length),
    Octave(i32),
    OctaveStep(i32),
    Tempo(u8),
    Voice(String),
    Noise(u8),
    RepeatStart,
    RepeatExit,
    RepeatEnd(u8),
    LoopPoint,
    /// A command that means the same wherever it stands, as note data.
    Setting(Vec<u8>),
}
