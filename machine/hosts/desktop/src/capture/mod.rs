//! Pictures and sound, written to files.

mod gif;
mod hotkeys;
mod outputs;
mod png;
mod wav;

pub use hotkeys::Captures;
pub use outputs::{OutputPaths, Outputs};
pub use wav::{MAX_WAV_SECONDS, WavRecorder};
