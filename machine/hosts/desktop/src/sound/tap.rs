//! The device's end of the ring buffer. It runs on the sound thread, so it never waits or allocates.

use std::time::Duration;

use rodio::{ChannelCount, SampleRate, Source};
use rtrb::Consumer;

use super::feed::Frame;

/// When the ring is empty the last level sinks by this factor on each frame, rather than click.
const SINKING: f32 = 0.99;

/// Too soft for any converter, and well above the denormal numbers that slow a CPU down.
const INAUDIBLE: f32 = 1e-8;

pub struct Tap {
    ring: Consumer<Frame>,
    rate: SampleRate,
    /// rodio would give such a device the left side alone.
    is_mono: bool,
    frame: Frame,
    right_is_next: bool,
}

impl Tap {
    pub fn new(ring: Consumer<Frame>, rate: SampleRate, channels: ChannelCount) -> Self {
        Self {
            ring,
            rate,
            is_mono: channels.get() == 1,
            frame: Frame::default(),
            right_is_next: false,
        }
    }
}

impl Iterator for Tap {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if !self.right_is_next {
            let sink = |level: f32| {
                if level.abs() > INAUDIBLE {
                    level * SINKING
                } else {
                    0.0
                }
            };
            self.frame = self.ring.pop().unwrap_or_else(|_| self.frame.map(sink));
        }
        if self.is_mono {
            return Some(f32::midpoint(self.frame[0], self.frame[1]));
        }
        let level = self.frame[usize::from(self.right_is_next)];
        self.right_is_next = !self.right_is_next;
        Some(level)
    }
}

impl Source for Tap {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        ChannelCount::MIN.saturating_add((!self.is_mono).into())
    }

    fn sample_rate(&self) -> SampleRate {
        self.rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
