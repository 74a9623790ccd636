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

use crate::{number, terminal};
pub use devices::list_devices;
use feed::Feed;

const FULL_VOLUME: u8 = 100;

/// The command line's options for sound.
#[derive(Clone, Debug, clap::Args)]
pub struct SoundOptions {
    /// The sound device: its id, or part of its name (`x4k audio-devices` lists them)
    #[arg(long, value_name = "NAME")]
    pub audio_device: Option<String>,
    /// Loudness, from 0 to 100
    #[arg(long, value_name = "PERCENT", default_value_t = FULL_VOLUME, value_parser = parse_volume)]
    pub volume: u8,
    /// Start with the sound off
    #[arg(long)]
    pub mute: bool,
}

fn parse_volume(text: &str) -> Result<u8, String> {
    let volume = number::parse(text)
        .ok()
        .filter(|volume| *volume <= FULL_VOLUME);
    volume.ok_or_else(|| format!("write a whole number from 0 to {FULL_VOLUME}"))
}

/// Plays the console's samples, or drops them if there is no device to play them on.
pub struct Speaker {
    output: Option<Output>,
    volume: u8,
    muted: bool,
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
            volume: options.volume.min(FULL_VOLUME),
            muted: options.mute,
        })
    }

    /// Queues a frame's sound, without waiting. While nothing is pushed there is silence, and
    /// sound that is pushed faster than it plays is dropped.
    pub fn push(&mut self, samples: &[Sample]) {
        // The square is a fair match for the ear.
        let share = f32::from(self.volume) / f32::from(FULL_VOLUME);
        let gain = if self.muted { 0.0 } else { share * share };
        let lost = self
            .output
            .take_if(|output| output.feed.push(samples, gain, Instant::now()).is_err());
        if let Some(Output { stream, .. }) = lost {
            terminal::warn("the sound device has stopped, so nothing more will be heard");
            // Closing a device that hangs may hang too.
            thread::spawn(move || drop(stream));
        }
    }

    pub fn is_muted(&self) -> bool {
        self.muted
    }

    pub fn toggle_mute(&mut self) {
        self.muted = !self.muted;
    }
}
