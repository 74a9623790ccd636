//! What the capture hotkeys write, in the `captures` folder.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use x4k_console::{Host, Sample};
use x4k_player::{Capture, file_stem};

use super::gif::Film;
use super::png::write_png;
use super::wav::WavRecorder;
use crate::files::{self, Replacement};
use crate::home;

/// Each method returns what to tell the player.
#[derive(Default)]
pub struct Captures {
    sound: Option<WavRecorder>,
    /// A GIF takes seconds to make, and is not on disk until then.
    filming: VecDeque<(PathBuf, JoinHandle<Result<()>>)>,
}

fn saved(path: &Path) -> String {
    format!("Saved {}", path.display())
}

fn await_film((path, job): (PathBuf, JoinHandle<Result<()>>)) -> Result<String> {
    job.join()
        .map_err(|_| anyhow!(files::cannot_write(&path)))??;
    Ok(saved(&path))
}

impl Captures {
    pub fn take(&mut self, id: &str, capture: Capture, host: Option<&dyn Host>) -> Result<String> {
        match capture {
            Capture::Screenshot(picture) => {
                let path = self.new_path(id, "png")?;
                write_png(&picture, Replacement::begin(&path)?).map(|()| saved(&path))
            }
            Capture::Replay(replay) => {
                let path = self.new_path(id, "x4r")?;
                files::replace(&path, &replay.to_bytes()).map(|()| saved(&path))
            }
            Capture::Source(text, ending) => {
                let path = self.new_path(id, ending)?;
                files::replace(&path, text.as_bytes()).map(|()| saved(&path))
            }
            Capture::Gif(replay, size) => self.film(id, Film::of(replay, host)?, size),
            Capture::StartSound => {
                let file = Replacement::begin(&self.new_path(id, "wav")?)?;
                self.sound = Some(WavRecorder::new(file)?);
                Ok("Recording sound".into())
            }
            Capture::StopSound => {
                let recorder = self.sound.take().context("no sound was being recorded")?;
                let path = recorder.path().to_owned();
                recorder.finish().map(|()| saved(&path))
            }
        }
    }

    /// The game's first unused number.
    fn new_path(&self, id: &str, ending: &str) -> Result<PathBuf> {
        let (folder, stem) = (home::path("captures")?, file_stem(id));
        fs::create_dir_all(&folder).with_context(|| files::cannot_write(&folder))?;
        let mut paths = (1..).map(|number| folder.join(format!("{stem}-{number:03}.{ending}")));
        paths
            .find(|path| !path.exists() && self.filming.iter().all(|(taken, _)| taken != path))
            .context("there is no free name")
    }

    fn film(&mut self, id: &str, film: Film, size: (usize, usize)) -> Result<String> {
        let path = self.new_path(id, "gif")?;
        let file = Replacement::begin(&path)?;
        let job = thread::spawn(move || film.write_gif(size, file));
        self.filming.push_back((path, job));
        Ok("Making a GIF of the last seconds...".into())
    }

    pub fn is_recording_sound(&self) -> bool {
        self.sound.is_some()
    }

    /// A recording that fails is given up.
    pub fn push_samples(&mut self, samples: &[Sample]) -> Result<()> {
        let result = (self.sound.as_mut()).map_or(Ok(()), |recorder| recorder.push(samples));
        result.inspect_err(|_| self.sound = None)
    }

    /// The outcome of a GIF that has just been finished.
    pub fn poll(&mut self) -> Option<Result<String>> {
        (self.filming.pop_front_if(|(_, job)| job.is_finished())).map(await_film)
    }

    /// Waits for the GIFs that are under way.
    pub fn finish(self) -> impl Iterator<Item = Result<String>> {
        self.filming.into_iter().map(await_film)
    }
}
