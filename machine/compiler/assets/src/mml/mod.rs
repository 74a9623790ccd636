//! MML, the Music Macro Language: from text to the note data that the firmware plays.
//! `docs/music.md` describes the language.
//!
//! ```text
//! bytes → scanner (characters and places) → parser (commands by track) → track (note data) → link
//! ```

mod parser;
mod scanner;
mod syntax;
mod tempo;
#[cfg(test)]
mod tests;
mod track;
mod voice;

use std::fmt::Display;

use x4k_sdk::sound::format;

use crate::expansion::{BYTES, Expansion};
use syntax::{Place, Song};
use track::{Shared, Track};

pub use voice::BUILT_IN_VOICES;

/// The longest text that is read.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

/// The most note data that a signed 16-bit link can cross.
pub const MAX_SCORE_BYTES: usize = i16::MAX as usize;

const DEFAULT_TEMPO: u8 = 120;

/// What a text is to be played as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Music,
    Effect,
}

/// Compiled MML.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The note data.
    pub bytes: Vec<u8>,
    pub tracks: Vec<TrackLength>,
    first_tempo: u8,
    /// For each track.
    cues: Vec<Vec<tempo::Cue>>,
}

/// How long a track is, in ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrackLength {
    pub name: char,
    /// From its start to its end.
    pub ticks: u64,
    /// Where its loop point is, if it has one.
    pub loop_start: Option<u64>,
}

/// A mistake in MML text. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {problem}")]
pub struct Error {
    pub line: u32,
    pub column: u32,
    pub problem: String,
}

impl Place {
    fn error(self, problem: impl Display) -> Error {
        Error {
            line: self.line,
            column: self.column,
            problem: problem.to_string(),
        }
    }
}

impl Score {
    /// Ticks in a whole note, and so in a bar of common time.
    pub const WHOLE_NOTE: u64 = format::WHOLE_NOTE as u64;

    /// The time that the longest track takes to reach its end once. It is an estimate if a track
    /// changes the tempo more than 100,000 times on the way.
    pub fn seconds(&self) -> f64 {
        let end = self
            .tracks
            .iter()
            .map(|track| track.ticks)
            .max()
            .unwrap_or(0);
        tempo::seconds(self.first_tempo, &self.cues, end)
    }

    /// Whether any track goes on for ever.
    pub fn loops(&self) -> bool {
        self.tracks.iter().any(|track| track.loop_start.is_some())
    }
}

/// Compiles MML text, as it was saved.
pub fn compile(text: &[u8], kind: Kind) -> Result<Score, Error> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Place::START.error("the text is longer than 1 MiB"));
    }
    let song = parser::parse(text)?;
    let mut shared = Shared::new(&song, kind);
    let mut tracks = Vec::new();
    for (index, commands) in song.tracks.iter().enumerate() {
        let track = Track::compile(index, commands, &mut shared)?;
        if track.is_needed() {
            if kind == Kind::Effect && tracks.len() == format::EFFECT_TRACKS {
                return Err(commands[0]
                    .0
                    .error("an effect can have three tracks at most"));
            }
            tracks.push(track);
        }
    }
    if tracks.iter().all(|track| track.length().ticks == 0) {
        return Err(song.end.error("there are no notes"));
    }
    let first_tempo = shared.first_tempo.unwrap_or(DEFAULT_TEMPO);
    Ok(Score {
        bytes: link(&song, first_tempo, &tracks, &shared.voices)?,
        tracks: tracks.iter().map(Track::length).collect(),
        first_tempo,
        cues: tracks.into_iter().map(|track| track.cues).collect(),
    })
}

pub(crate) fn expand_file(path: &str, text: &[u8], kind: Kind) -> Result<Expansion, crate::Error> {
    expand(text, kind).map_err(|error| crate::Error::in_file(path, error))
}

pub(crate) fn expand_text(text: &str, kind: Kind) -> Result<Expansion, crate::Error> {
    expand(text.as_bytes(), kind)
        .map_err(|error| crate::Error::Markup(format!("in this MML, {error}")))
}

/// The expression that one of the SDK's sound macros stands for.
fn expand(text: &[u8], kind: Kind) -> Result<Expansion, Error> {
    Ok(Expansion::new(
        format!("unsafe {{ ::x4k_sdk::sound::{kind:?}::from_score({BYTES}) }}"),
        compile(text, kind)?.bytes,
    ))
}

/// Lays out the header, the tracks and the voices, and fills in the links between them.
fn link(
    song: &Song,
    tempo: u8,
    tracks: &[Track],
    voices: &[voice::Voice],
) -> Result<Vec<u8>, Error> {
    let mut bytes = vec![0; 2 * tracks.len()];
    bytes[0] = tracks.iter().map(|track| 1 << track.index).sum();
    bytes[1] = tempo;
    let voices_start = bytes.len() + tracks.iter().map(|track| track.bytes.len()).sum::<usize>();
    let size = voices_start + voices.len() * format::VOICE_BYTES;
    if size > MAX_SCORE_BYTES {
        return Err(song.end.error(format!(
            "the note data takes {size} bytes, and the limit is {MAX_SCORE_BYTES}; \
             repeats take less room than phrases"
        )));
    }
    for (position, track) in tracks.iter().enumerate() {
        let start = bytes.len();
        if position > 0 {
            set_link(&mut bytes, 2 * position, start);
        }
        bytes.extend(&track.bytes);
        for &(at, voice) in &track.voice_links {
            set_link(
                &mut bytes,
                start + at,
                voices_start + voice * format::VOICE_BYTES,
            );
        }
    }
    bytes.extend(voices.as_flattened());
    Ok(bytes)
}

/// Makes the link at `at` lead to `target`. One that is too long is in a score that is refused.
fn set_link(bytes: &mut [u8], at: usize, target: usize) {
    let distance = target.wrapping_sub(at + 2) as u16;
    bytes[at..at + 2].copy_from_slice(&distance.to_be_bytes());
}
