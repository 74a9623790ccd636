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
mod keeper;
mod tap;
#[cfg(test)]
mod tests;

use std::time::Instant;

use anyhow::Result;
use x4k_console::Sample;
use x4k_player::settings::Volume;

use crate::{number, terminal};
pub use devices::list_devices;
use feed::Feed;
use keeper::Keeper;

/// The command line's options for sound.
#[derive(Clone, Debug, clap::Args)]
pub struct SoundOptions {
    /// The sound device: its id, or part of its name (`x4k audio-devices` lists them)
    #[arg(long, value_name = "NAME")]
    pub audio_device: Option<String>,
    /// Loudness, from 0 to 100 [default: 100, or in a window what the settings say]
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

/// Plays the console's samples, or drops them while there is no device to play them on.
pub struct Speaker {
    keeper: Keeper,
    feed: Option<Feed>,
}

impl Speaker {
    /// Fails only if the options name a device that does not exist.
    pub fn open(options: &SoundOptions) -> Result<Self> {
        if let Some(wanted) = &options.audio_device {
            devices::choose(Some(wanted))?;
        }
        let keeper = Keeper::start(options.audio_device.clone());
        let feed = keeper.feeds.try_recv().ok();
        Ok(Self { keeper, feed })
    }

    /// Queues a frame's sound, without waiting. While nothing is pushed there is silence, and
    /// sound that is pushed faster than it plays is dropped.
    pub fn push(&mut self, samples: &[Sample], gain: f32) {
        if let Some(feed) = self.keeper.feeds.try_iter().last()
            && self.feed.replace(feed).is_none()
        {
            tell!("A sound device is playing now");
        }
        if (self
            .feed
            .take_if(|feed| feed.push(samples, gain, Instant::now()).is_err()))
        .is_some()
        {
            terminal::warn(
                "the sound device has stopped, so nothing will be heard until one is back",
            );
            self.keeper.report_loss();
        }
    }
}
