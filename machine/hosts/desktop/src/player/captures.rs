//! What the capture hotkeys write, in the `captures` folder.

use std::fs;
use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};
use x4k_console::{Console, Sample};

use crate::capture::{self, GIF_FRAMES, WavRecorder};
use crate::files::{self, Replacement};
use crate::home;
use crate::session::Session;

/// Each method returns what to tell the player.
#[derive(Default)]
pub struct Captures {
    sound: Option<(WavRecorder, PathBuf)>,
    /// A GIF takes seconds to make.
    filming: Option<JoinHandle<Result<String>>>,
}

/// The game's first unused number.
fn new_path(console: &Console, ending: &str) -> Result<PathBuf> {
    let (folder, stem) = (
        home::folder("captures")?,
        home::file_stem(&console.cartridge().label.id),
    );
    fs::create_dir_all(&folder).with_context(|| files::cannot_write(&folder))?;
    let mut paths = (1..).map(|number| folder.join(format!("{stem}-{number:03}.{ending}")));
    paths
        .find(|path| !path.exists())
        .context("there is no free name")
}

fn saved(path: &std::path::Path) -> String {
    format!("Saved {}", path.display())
}

impl Captures {
    pub fn screenshot(console: &Console) -> Result<String> {
        let path = new_path(console, "png")?;
        capture::write_png(console.picture(), Replacement::begin(&path)?)?;
        Ok(saved(&path))
    }

    pub fn replay(session: &Session) -> Result<String> {
        let path = new_path(session.console(), "x4r")?;
        files::replace(&path, &session.replay().to_bytes())?;
        Ok(saved(&path))
    }

    pub fn gif(&mut self, session: &Session) -> Result<String> {
        if self.filming.is_none() {
            let (path, picture) = (
                new_path(session.console(), "gif")?,
                session.console().picture(),
            );
            let (replay, size) = (
                session.recent(GIF_FRAMES),
                (picture.width(), picture.height()),
            );
            let file = Replacement::begin(&path)?;
            self.filming = Some(thread::spawn(move || {
                capture::write_gif(&replay, size, file).map(|()| saved(&path))
            }));
        }
        Ok("Making a GIF of the last seconds...".into())
    }

    pub fn is_recording_sound(&self) -> bool {
        self.sound.is_some()
    }

    pub fn toggle_sound(&mut self, console: &Console) -> Result<String> {
        self.finish_sound().unwrap_or_else(|| {
            let path = new_path(console, "wav")?;
            self.sound = Some((WavRecorder::new(Replacement::begin(&path)?)?, path));
            Ok("Recording sound".into())
        })
    }

    /// A recording that fails is given up.
    pub fn push_samples(&mut self, samples: &[Sample]) -> Result<()> {
        let result = self
            .sound
            .as_mut()
            .map_or(Ok(()), |(recorder, _)| recorder.push(samples));
        result.inspect_err(|_| self.sound = None)
    }

    fn finish_sound(&mut self) -> Option<Result<String>> {
        self.sound
            .take()
            .map(|(recorder, path)| recorder.finish().map(|()| saved(&path)))
    }

    /// The outcome of a GIF that has just been finished.
    pub fn poll(&mut self) -> Option<Result<String>> {
        self.filming.take_if(|job| job.is_finished())?.join().ok()
    }

    /// Completes whatever is under way.
    pub fn finish(&mut self) -> impl Iterator<Item = Result<String>> + use<> {
        self.finish_sound()
            .into_iter()
            .chain(self.filming.take().and_then(|job| job.join().ok()))
    }
}
