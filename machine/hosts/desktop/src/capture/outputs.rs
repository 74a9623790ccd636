//! The files that `x4k run` writes as it ends, with or without a window.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail};
use x4k_console::Sample;

use super::gif::Film;
use super::png::write_png;
use super::wav::WavRecorder;
use crate::files::{self, Replacement};
use crate::terminal;
use crate::x68000::Follower;
use x4k_player::{GIF_FRAMES, Session};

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

impl OutputPaths {
    /// Refuses an output that is an input or another output. Only the state or the replay that the
    /// run begins from may be replaced, and only by one of its kind.
    pub fn check(
        &self,
        inputs: &[PathBuf],
        state: Option<&Path>,
        replay: Option<&Path>,
    ) -> Result<()> {
        let mut taken = BTreeMap::new();
        for (option, path, starts) in [
            ("--screenshot", &self.screenshot, [state, replay]),
            ("--gif", &self.gif, [state, replay]),
            ("--wav", &self.wav, [state, replay]),
            ("--record", &self.record, [state, None]),
            ("--save-state", &self.save_state, [None, replay]),
        ] {
            let Some(path) = path else { continue };
            let inputs = inputs.iter().map(PathBuf::as_path);
            let spared: Vec<_> = inputs.chain(starts.into_iter().flatten()).collect();
            files::check_not_input(path, &spared)?;
            if let Some(other) = files::destination(path).and_then(|it| taken.insert(it, option)) {
                bail!(
                    "{}: {other} and {option} both name it",
                    files::cannot_write(path)
                );
            }
        }
        Ok(())
    }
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
    /// It writes an X68000 program's own files.
    pub follower: Follower,
}

impl Outputs {
    pub fn begin(paths: &OutputPaths, follower: Follower) -> Result<Self> {
        let begin = |path: &Option<PathBuf>, ending| {
            let path = path
                .as_deref()
                .inspect(|path| files::warn_of_ending(path, ending));
            path.map(Replacement::begin).transpose()
        };
        Ok(Self {
            screenshot: begin(&paths.screenshot, "png")?,
            gif: begin(&paths.gif, "gif")?,
            wav: begin(&paths.wav, "wav")?
                .map(WavRecorder::new)
                .transpose()?,
            wav_failure: None,
            record: begin(&paths.record, "x4r")?,
            save_state: begin(&paths.save_state, "x4s")?,
            follower,
        })
    }

    /// Gives up the outputs that a rebuilt game has come to read, and returns why.
    pub fn spare(&mut self, inputs: &[PathBuf]) -> Vec<Error> {
        let mut refusals = Vec::new();
        let mut is_input = |path: &Path| {
            let check = files::check_not_input(path, inputs);
            check.map_err(|error| refusals.push(error)).is_err()
        };
        for output in [
            &mut self.screenshot,
            &mut self.gif,
            &mut self.record,
            &mut self.save_state,
        ] {
            output.take_if(|file| is_input(file.path()));
        }
        self.wav.take_if(|wav| is_input(wav.path()));
        refusals
    }

    pub fn has_replay(&self) -> bool {
        self.record.is_some()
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
            Some(self.follower.finish(console)),
            self.save_state
                .map(|file| file.write(&console.snapshot().to_bytes())),
            self.record
                .map(|file| file.write(&session.replay().to_bytes())),
            self.screenshot.map(|file| write_png(picture, file)),
            self.wav.map(WavRecorder::finish),
            self.wav_failure.map(Err),
            self.gif.map(|file| {
                Film::of(session.recent(GIF_FRAMES), console.host())?.write_gif(size, file)
            }),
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
