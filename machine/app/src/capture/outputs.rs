//! The files that `x4k run` writes as it ends, with or without a window.

use std::path::PathBuf;

use anyhow::{Error, Result};
use x4k_console::Sample;

use super::{GIF_FRAMES, WavRecorder, write_gif, write_png};
use crate::files::Replacement;
use crate::session::Session;
use crate::terminal;

#[derive(clap::Args)]
#[command(next_help_heading = "Written when the run ends")]
pub struct OutputPaths {
    /// The last frame, at its logical size
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// The last eight seconds
    #[arg(long, value_name = "FILE.gif")]
    gif: Option<PathBuf>,
    /// All the sound, at the chip's 62,500 Hz
    #[arg(long, value_name = "FILE.wav")]
    wav: Option<PathBuf>,
    /// A replay of the run
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// A save state
    #[arg(long, value_name = "FILE")]
    save_state: Option<PathBuf>,
}

/// The files that a run was asked to write, open from its start.
#[derive(Default)]
pub struct Outputs {
    screenshot: Option<Replacement>,
    gif: Option<Replacement>,
    wav: Option<WavRecorder>,
    wav_failure: Option<Error>,
    record: Option<Replacement>,
    save_state: Option<Replacement>,
}

impl Outputs {
    pub fn begin(paths: &OutputPaths) -> Result<Self> {
        let begin = |path: &Option<PathBuf>| path.as_deref().map(Replacement::begin).transpose();
        Ok(Self {
            screenshot: begin(&paths.screenshot)?,
            gif: begin(&paths.gif)?,
            wav: begin(&paths.wav)?.map(WavRecorder::new).transpose()?,
            wav_failure: None,
            record: begin(&paths.record)?,
            save_state: begin(&paths.save_state)?,
        })
    }

    pub fn needs_keyframes(&self) -> bool {
        self.gif.is_some()
    }

    /// Returns the error if these samples are the ones that failed. [`Self::finish`] gives it too.
    pub fn push_samples(&mut self, samples: &[Sample]) -> Option<&Error> {
        let error = self.wav.as_mut()?.push(samples).err()?;
        self.wav = None;
        Some(self.wav_failure.insert(error))
    }

    /// Tries every file, even after one has failed. The last error is returned, and the rest printed.
    pub fn finish(self, session: &Session) -> Result<()> {
        let (console, picture) = (session.console(), session.console().picture());
        let size = (picture.width(), picture.height());
        let results = [
            self.save_state
                .map(|file| file.write(&console.snapshot().to_bytes())),
            self.record
                .map(|file| file.write(&session.replay().to_bytes())),
            self.screenshot.map(|file| write_png(picture, file)),
            self.wav.map(WavRecorder::finish),
            self.wav_failure.map(Err),
            self.gif
                .map(|file| write_gif(&session.recent(GIF_FRAMES), size, file)),
        ];
        let mut errors: Vec<_> = results
            .into_iter()
            .flatten()
            .filter_map(Result::err)
            .collect();
        let last = errors.pop();
        errors.iter().for_each(terminal::report);
        last.map_or(Ok(()), Err)
    }
}
