//! What the player gives back to its host, apart from pixels.

use x4k_console::{Picture, Replay, Sample, Stop};

use crate::session::Session;
use crate::x68000::News;

/// How far back a GIF reaches: about eight seconds.
pub const GIF_FRAMES: u64 = 440;

pub enum Output {
    /// The console has run a frame.
    Frame {
        /// At [`x4k_console::SAMPLE_RATE`].
        samples: Vec<Sample>,
        /// How loud to play them, from 0 to 1. With none, time is not passing at its own speed, and
        /// they are only for recordings.
        gain: Option<f32>,
        /// What the program wrote to the debug port.
        debug_output: Vec<u8>,
    },
    /// What an X68000 program did in that frame. Its warnings have been shown.
    News(News),
    Title(String),
    /// Already shown over the picture, and worth a line in a terminal or a log too.
    Notice(String),
    /// As [`Self::Notice`].
    Warning(String),
    /// The program has ended or faulted.
    Stopped(Stop),
    ToggleFullscreen,
    /// The host writes it, and tells the outcome to [`crate::Player::report`].
    Capture {
        /// The game's, to name the file by.
        id: String,
        capture: Capture,
    },
    /// A reset, a new build or a loaded state has begun a new run, and a new replay with it.
    Restarted,
    /// A game has been left, and this is its run.
    Closed(Box<Session>),
    /// The player is done. This is how its last program stopped, if it did.
    Quit(Option<Stop>),
}

pub enum Capture {
    Screenshot(Picture),
    Replay(Replay),
    /// To be played again and filmed at this size.
    Gif(Replay, (usize, usize)),
    /// Source code, with the ending of its file's name.
    Source(String, &'static str),
    /// Record each [`Output::Frame`] from now on.
    StartSound,
    StopSound,
}
