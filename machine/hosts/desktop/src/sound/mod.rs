//! The host's loudspeaker.
//!
//! ```text
//! console, 62,500 Hz → feed (resampler, steered) → ring buffer → tap → rodio → device
//! ```
//!
//! The console's clock sets the game's speed and the device has a clock of its own, so the feed
//! stretches the sound by a fraction of a percent to keep the ring buffer at one depth.

mod devices;
mod feed;
mod tap;
#[cfg(test)]
mod tests;

use std::thread;
use std::time::Instant;

use anyhow::Result;
use rodio::MixerDeviceSink;
use x4k_console::Sample;
use x4k_player::settings::Volume;

use crate::{number, terminal};
pub use devices::list_devices;
use feed::Feed;

/// The command line's options for sound.
#[derive(Clone, Debug, clap::Args)]
pub struct SoundOptions {
    /// The sound device: its id, or part of its name (`x4k audio-devices` lists them)
    #[arg(long, value_name = "NAME")]
    pub audio_device: Option<String>,
    /// Loudness, from 0 to 100 [default: 100]
    #[arg(long, value_name = "PERCENT", value_parser = parse_volume)]
    pub volume: Option<Volume>,
    /// Start with the sound off
    #[arg(long)]
    pub mute: bool,
}

impl SoundOptions {
    pub fn gain(&self) -> f32 {
        if self.mute {
            0.0
        } else {
            self.volume.unwrap_or_default().gain()
        }
    }
}

fn parse_volume(text: &str) -> Result<Volume, &'static str> {
    Volume::try_from(number::parse(text).unwrap_or(i64::MAX))
}

/// Plays the console's samples, or drops them if there is no device to play them on.
pub struct Speaker {
    output: Option<Output>,
}

struct Output {
    feed: Feed,
    /// The device plays for as long as this lives.
    stream: MixerDeviceSink,
}

impl Speaker {
    /// Fails only if the options name a device that does not exist. A device that cannot be opened
    /// gets a warning on standard error.
    pub fn open(options: &SoundOptions) -> Result<Self> {
        let chosen = options
            .audio_device
            .as_deref()
            .map(devices::find)
            .transpose()?;
        let output = devices::open(chosen).and_then(|stream| {
            let (feed, tap) = Feed::new(stream.config().sample_rate())?;
            stream.mixer().add(tap);
            Ok(Output { feed, stream })
        });
        if let Err(error) = &output {
            let cause = error.root_cause();
            terminal::warn(format!(
                "no sound device could be opened, so nothing will be heard: {cause}"
            ));
        }
        Ok(Self {
            output: output.ok(),
        })
    }

    /// Queues a frame's sound, without waiting. While nothing is pushed there is silence, and
    /// sound that is pushed faster than it plays is dropped.
    pub fn push(&mut self, samples: &[Sample], gain: f32) {
        let lost = self
            .output
            .take_if(|output| output.feed.push(samples, gain, Instant::now()).is_err());
        if let Some(Output { stream, .. }) = lost {
            terminal::warn("the sound device has stopped, so nothing more will be heard");
            // Closing a device that hangs may hang too.
            thread::spawn(move || drop(stream));
        }
    }
}
