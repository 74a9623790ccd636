//! MML, the Music Macro Language: from text to the note data that the firmware plays.
//! `docs/music.md` describes the language.
//!
//! ```text
//! text → scanner (characters and places) → parser or mxdrv (commands by track) → track (note data) → link
//! ```

mod definitions;
mod dialect;
mod drums;
mod link;
mod mxdrv;
mod parser;
mod scanner;
mod syntax;
mod tempo;
#[cfg(test)]
mod tests;
mod track;
mod voice;
mod vopm;

use std::fmt::Display;
use std::io;

use x4k_sdk::sound::format;

use crate::ReadFile;
use scanner::Scanner;
use syntax::{Place, Tempo};
use track::{Shared, Track};

pub use dialect::Dialect;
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
    /// The note data, and the samples of its drums.
    pub bytes: Vec<u8>,
    pub tracks: Vec<TrackLength>,
    /// What was taken for granted, and is worth telling the author.
    pub remarks: Vec<String>,
    first_tempo: Tempo,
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
    /// changes the tempo more than 100,000 times on the way, and leaves out MXDRV's waits.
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

/// Compiles MML text in x4k's dialect, as it was saved. It can refer to no file.
pub fn compile(text: &[u8], kind: Kind) -> Result<Score, Error> {
    compile_with(text, kind, None, &mut |_| {
        Err(io::ErrorKind::NotFound.into())
    })
}

/// Compiles MML text, as it was saved. With no dialect it is read as x4k's, and refused if it
/// looks like another. `read_file` is given the names of files as the text has them.
pub fn compile_with(
    text: &[u8],
    kind: Kind,
    dialect: Option<Dialect>,
    read_file: ReadFile,
) -> Result<Score, Error> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Place::START.error("the text is longer than 1 MiB"));
    }
    let files = &mut Files(read_file);
    if dialect == Some(Dialect::Mxdrv) {
        if kind == Kind::Effect {
            return Err(
                Place::START.error("MXDRV's dialect is for tunes; write an effect in x4k's")
            );
        }
        let scanner = Scanner::new(&decode_shift_jis(text), Dialect::Mxdrv)?;
        return score(&mxdrv::parse(scanner, files)?, kind, files);
    }
    // Shift_JIS is not decoded, but it may fill comments: none of its bytes can end one.
    let text = x4k_cart::decode_text(text);
    let scanner = Scanner::new(&text, Dialect::X4k)?;
    if dialect.is_none() {
        dialect::check_is_x4k(&text, &scanner)?;
    }
    let song = parser::parse(scanner, files).map_err(|error| dialect::explain(error, &text))?;
    score(&song, kind, files)
}

fn score(song: &syntax::Song, kind: Kind, files: &mut Files) -> Result<Score, Error> {
    let mut shared = Shared::new(song, kind, files);
    let mut tracks = Vec::new();
    for (index, commands) in song.tracks.iter().enumerate() {
        let track = Track::compile(index, commands, &mut shared)?;
        if !track.is_needed() {
            continue;
        }
        let place = commands[0].0;
        if kind == Kind::Effect && track.is_drums() {
            return Err(
                place.error("only a tune has track P; play a sample with `effect!(\"a.wav\")`")
            );
        }
        if kind == Kind::Effect && tracks.len() == format::EFFECT_TRACKS {
            return Err(place.error("an effect can have three tracks at most"));
        }
        tracks.push(track);
    }
    let mut remarks = song.remarks.clone();
    if tracks.iter().all(|track| track.length().ticks == 0) {
        let problem = "there are no notes";
        // MXDRV's compilers take a tune that only sets the chip up.
        if song.dialect == Dialect::X4k || tracks.is_empty() {
            return Err(song.end.error(problem));
        }
        remarks.push(problem.into());
    }
    Ok(Score {
        bytes: link::link(&tracks, &shared).map_err(|problem| song.end.error(problem))?,
        tracks: tracks.iter().map(Track::length).collect(),
        remarks,
        first_tempo: match song.dialect {
            Dialect::X4k => Tempo::Quarters(shared.first_tempo.unwrap_or(DEFAULT_TEMPO)),
            Dialect::Mxdrv => Tempo::Timer(format::mxdrv::FIRST_TEMPO),
        },
        cues: tracks.into_iter().map(|track| track.cues).collect(),
    })
}

/// The text of an X68000's file, or of one with a byte order mark. Every line ends in `\n`.
fn decode_shift_jis(file: &[u8]) -> String {
    x4k_cart::decode_text(encoding_rs::SHIFT_JIS.decode(file).0.as_bytes())
}

/// The files that a text refers to.
struct Files<'a>(ReadFile<'a>);

impl Files<'_> {
    /// Reads a file and parses it, naming it in any error.
    fn parse<T>(
        &mut self,
        path: &str,
        parse: impl FnOnce(&[u8]) -> Result<T, String>,
    ) -> Result<T, String> {
        let file = (self.0)(path).map_err(|error| error.to_string());
        (file.and_then(|file| parse(&file))).map_err(|problem| format!("{path}: {problem}"))
    }
}
