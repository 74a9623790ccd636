//! MML as it is written, once comments are dropped and phrases written out.

use std::collections::HashMap;

use super::parser::MAX_TICKS;
use super::voice::Patch;
use super::{Dialect, Error};

/// The YM2151's eight tracks, then the drums'.
pub const TRACK_NAMES: [char; 9] = ['A', 'B', 'C', 'D', 'E', 'F', 'G', 'H', 'P'];

/// Phrases can double a text's length on every line.
const MAX_COMMANDS: usize = 100_000;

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
    pub dialect: Dialect,
    pub tracks: [Commands; TRACK_NAMES.len()],
    /// The author's own, by name or by number in decimal.
    pub voices: HashMap<String, Patch>,
    pub banks: Vec<HashMap<String, Patch>>,
    /// The files of the voices that are samples.
    pub recordings: HashMap<String, String>,
    /// What `#pcmfile` names.
    pub pdx: Option<String>,
    pub remarks: Vec<String>,
    /// Where the last command is.
    pub end: Place,
    commands_made: usize,
}

impl Song {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            tracks: Default::default(),
            voices: HashMap::new(),
            banks: Vec::new(),
            recordings: HashMap::new(),
            pdx: None,
            remarks: Vec::new(),
            end: Place::START,
            commands_made: 0,
        }
    }

    /// Adds `commands` to each of `tracks`.
    pub fn deal(
        &mut self,
        place: Place,
        tracks: &[usize],
        commands: &[(Place, Command)],
    ) -> Result<(), Error> {
        self.count(place, commands.len() * tracks.len())?;
        for &track in tracks {
            self.tracks[track].extend_from_slice(commands);
        }
        Ok(())
    }

    pub fn count(&mut self, place: Place, commands: usize) -> Result<(), Error> {
        self.commands_made += commands;
        match self.commands_made {
            ..=MAX_COMMANDS => Ok(()),
            _ => Err(place.error(format!("there are more than {MAX_COMMANDS} commands"))),
        }
    }
}

/// A length, which may build on the track's default length.
#[derive(Clone, Copy, Debug)]
pub struct Length {
    pub ticks: Option<u16>,
    pub dots: u8,
    /// Ticks to add after the dots.
    pub more: i32,
}

impl Length {
    pub fn ticks(self, default: u16) -> Result<u16, String> {
        let mut part = self.ticks.unwrap_or(default);
        let mut ticks = i32::from(part);
        for _ in 0..self.dots {
            if !part.is_multiple_of(2) {
                return Err("this dot would add less than a whole number of ticks".into());
            }
            part /= 2;
            ticks += i32::from(part);
        }
        within_limit(ticks + self.more)
    }
}

pub fn within_limit(ticks: i32) -> Result<u16, String> {
    match u16::try_from(ticks) {
        Ok(ticks @ 1..=MAX_TICKS) => Ok(ticks),
        _ if ticks < 1 => Err("this length is less than a tick".into()),
        _ => Err(format!(
            "a note lasts {MAX_TICKS} ticks at most; join two with `&`"
        )),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tempo {
    /// Quarter notes a minute.
    Quarters(u8),
    /// A value for the YM2151's Timer B, which is how MXDRV keeps time.
    Timer(u8),
}

/// The note that a glide ends on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Target {
    /// The track's octave is first set to this, and then moved by `octaves`.
    pub octave: Option<i32>,
    pub octaves: i32,
    pub semitone: i32,
    /// The time from the start of the glide until which the target is held.
    pub length: Option<Length>,
}

#[derive(Clone, Debug)]
pub enum Command {
    /// Semitones above the C of the current octave, which accidentals may take out of it.
    Note(i32, Length),
    /// Semitones above C0.
    Key(u8, Length),
    Rest(Length),
    Tie(Length),
    Slur,
    /// Bends the note before it to this one.
    Glide(Target),
    /// Bends the note before it by 64ths of a semitone.
    Bend(i32),
    DefaultLength(Length),
    Octave(i32),
    OctaveStep(i32),
    Tempo(Tempo),
    Voice(String),
    /// MXDRV's `@v`, with 127 the loudest.
    FineVolume(u8),
    Noise(u8),
    /// An index into `format::SAMPLE_RATES`.
    SampleRate(u8),
    Register(u8, u8),
    /// MXDRV's command for a wave, and the wave.
    Wave(u8, Vec<u8>),
    RepeatStart,
    RepeatExit,
    RepeatEnd(u8),
    LoopPoint,
    /// A command that means the same wherever it stands, as note data.
    Setting(Vec<u8>),
}
