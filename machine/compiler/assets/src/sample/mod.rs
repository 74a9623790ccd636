//! Sampled sound: from a recording to the bytes that the MSM6258 plays.

mod adpcm;
pub(crate) mod pdx;
#[cfg(test)]
pub(crate) mod tests;
mod wav;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Async, FixedAsync, Resampler, SincInterpolationParameters, SincInterpolationType,
    WindowFunction,
};
use x4k_sdk::sound::format;

use crate::Error;
use crate::options::Options;

/// The longest that a sample may play.
pub const MAX_SECONDS: f64 = 120.0;

/// Above the drums'.
const DEFAULT_PRIORITY: u8 = 5;

/// Silent samples at the end, in which the level and the step come to rest.
const SETTLING: usize = 64;

/// The resampling filter's length, in samples at the lower of the two rates.
const FILTER_TAPS: usize = 128;

/// One channel of sound.
pub(crate) struct Recording {
    pub hertz: f64,
    /// From -1 to 1.
    levels: Vec<f64>,
}

impl Recording {
    pub fn from_wav(file: &[u8]) -> Result<Self, String> {
        wav::read(file)
    }

    /// As a sample in a score. `rate` is an index into `format::SAMPLE_RATES`.
    pub fn encode(&self, rate: u8, attenuation: u8) -> Result<Vec<u8>, String> {
        let seconds = self.levels.len() as f64 / self.hertz;
        if seconds > MAX_SECONDS {
            return Err(format!(
                "it lasts {seconds:.1} s, and a sample may last {MAX_SECONDS} s"
            ));
        }
        let gain = 32768.0 * 10f64.powf(-0.75 * f64::from(attenuation) / 20.0);
        let levels = self.resample(hertz_of(rate))?.into_iter();
        // Rounding here keeps the last bits of a host's arithmetic out of the result.
        let mut levels = Vec::from_iter(levels.map(|level| (level * gain).round() as i16));
        levels.extend([0; SETTLING]);
        Ok(framed(&adpcm::encode(&levels)))
    }

    fn resample(&self, hertz: f64) -> Result<Vec<f64>, String> {
        if hertz == self.hertz {
            return Ok(self.levels.clone());
        }
        let stretch = (self.hertz / hertz).ceil() as usize;
        let filter =
            SincInterpolationParameters::new(FILTER_TAPS * stretch, WindowFunction::BlackmanHarris)
                .oversampling_factor(128usize.div_ceil(stretch).max(4))
                .interpolation(SincInterpolationType::Linear);
        let frames = self.levels.len();
        let input = InterleavedSlice::new(&self.levels, 1, frames).expect("it has so many frames");
        let resampler =
            Async::new_sinc(hertz / self.hertz, 1.0, &filter, 256, 1, FixedAsync::Output);
        let output =
            (resampler.map_err(|error| error.to_string())?).process_all(&input, frames, None);
        Ok(output.map_err(|error| error.to_string())?.take_data())
    }
}

/// The sampling rate that has this index in `format::SAMPLE_RATES`.
pub(crate) fn hertz_of(rate: u8) -> f64 {
    8e6 / f64::from(format::SAMPLE_RATES[usize::from(rate)])
}

/// Adds the length. Silence goes at both ends, since the chip may miss or repeat a byte there.
fn framed(code: &[u8]) -> Vec<u8> {
    let margin = [adpcm::SILENCE; 2];
    let length = (code.len() + 2 * margin.len()) as u32;
    [&length.to_be_bytes()[..], &margin, code, &margin].concat()
}

/// Whether a file that a sound macro names is a recording, of any format, rather than MML.
pub fn is_recording(path: &str, file: &[u8]) -> bool {
    // Some formats start with letters that could be notes.
    path.to_ascii_lowercase().ends_with(".wav") || infer::is_audio(file) && file.contains(&0)
}

/// A WAV file as an effect.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SampledEffect {
    /// What the firmware plays.
    pub bytes: Vec<u8>,
    pub seconds: f64,
}

impl SampledEffect {
    /// As `effect!` makes it with no options.
    pub fn from_wav(path: &str, file: &[u8]) -> Result<Self, Error> {
        Self::with_options(path, file, &mut Options::default())
    }

    pub(crate) fn with_options(
        path: &str,
        file: &[u8],
        options: &mut Options,
    ) -> Result<Self, Error> {
        let priority = options.number("priority", 0..=9)?;
        let volume = options.number("volume", 0..=15)?;
        let rates = [0, 1, 2, 3, 4].map(|rate| (hertz_of(rate) / 100.0).round() as usize * 100);
        let hertz = options.choice("rate", &rates)?;
        let rate = rates.iter().position(|&known| Some(known) == hertz);
        let rate = rate.unwrap_or(0) as u8;

        let in_file = |problem| Error::in_file(path, problem);
        let recording = Recording::from_wav(file).map_err(in_file)?;
        let attenuation = volume.map_or(format::FIRST_ATTENUATION, |volume| {
            format::attenuation(volume as u8)
        });
        let sample = recording.encode(rate, attenuation);
        let priority = priority.map_or(DEFAULT_PRIORITY, |priority| priority as u8);
        let header = [format::EXTENDED, format::SAMPLE_EFFECT, priority, rate];
        Ok(Self {
            bytes: [&header[..], &sample.map_err(in_file)?].concat(),
            seconds: recording.levels.len() as f64 / recording.hertz,
        })
    }
}
