//! The game's end of the ring buffer: resamples to the device's rate, and steers that rate.

use std::time::{Duration, Instant};

use anyhow::Result;
use rodio::{ChannelCount, SampleRate};
use rtrb::{Producer, RingBuffer};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Adjustable, Async, FixedAsync, Resampler, SincInterpolationParameters, SincInterpolationType,
    WindowFunction,
};
use x4k_console::{SAMPLE_RATE, Sample};

use super::tap::Tap;

/// Left and right, from -1 to 1.
pub type Frame = [f32; 2];

/// The seconds of sound that should still be waiting when more arrives: how late a frame may be.
const LEAST_RESERVE: f64 = 0.022;
/// On a busy machine the reserve is this much more than the worst lateness, which is forgotten slowly.
const MARGIN: f64 = 0.014;
const MOST_RESERVE: f64 = 0.1;
const RESERVE_DECAY_A_SECOND: f64 = 0.002;
/// A longer gap between frames is a pause, and not lateness.
const LATEST: Duration = Duration::from_millis(250);
/// With this much more than the reserve waiting, and as much again as that has grown, the game has
/// run ahead, and steering back would take too long.
const GLUT: f64 = 0.025;
/// The greatest change of rate: 7 cents, reached when the reserve is out by `FULL_STEERING_ERROR`.
const STEERING: f64 = 0.004;
const FULL_STEERING_ERROR: f64 = 0.008;
/// The device takes its samples in lumps, so the reserve is averaged over about this many seconds.
const AVERAGING: f64 = 0.5;

/// A device that takes nothing for this long is gone. Wireless ones take a second or two to wake.
const PATIENCE: Duration = Duration::from_secs(3);

/// The console's samples that are resampled at a time: one millisecond.
const CHUNK: usize = 64;

/// The device no longer takes samples.
#[derive(Debug, PartialEq, Eq)]
pub struct DeviceLost;

pub struct Feed {
    ring: Producer<Frame>,
    device_rate: f64,
    resampler: Async<f32>,
    /// Less than a chunk, between pushes.
    unconverted: Vec<Frame>,
    converted: Vec<Frame>,
    wanted_reserve: f64,
    average_reserve: f64,
    pushed_at: Option<Instant>,
    /// What the last push left in the ring.
    left_waiting: usize,
    stalled_since: Option<Instant>,
}

impl Feed {
    /// Both ends of a new ring buffer.
    pub fn new(device_rate: SampleRate, channels: ChannelCount) -> Result<(Self, Tap)> {
        // A second holds the longest frame that the video hardware can be set to.
        let (ring, far_end) = RingBuffer::new(device_rate.get() as usize);
        // The table of 64 filters fits a first-level cache, and errs by under -80 dB up to 16 kHz.
        let filter = SincInterpolationParameters::new(96, WindowFunction::BlackmanHarris)
            .oversampling_factor(64)
            .interpolation(SincInterpolationType::Linear);
        let ratio = f64::from(device_rate.get()) / f64::from(SAMPLE_RATE);
        let leeway = 1.0 + 2.0 * STEERING;
        let resampler = Async::new_sinc(ratio, leeway, &filter, CHUNK, 2, FixedAsync::Input)?;
        let feed = Self {
            ring,
            device_rate: device_rate.get().into(),
            converted: vec![Frame::default(); resampler.output_frames_max()],
            resampler,
            unconverted: Vec::new(),
            wanted_reserve: LEAST_RESERVE,
            average_reserve: LEAST_RESERVE,
            pushed_at: None,
            left_waiting: 0,
            stalled_since: None,
        };
        Ok((feed, Tap::new(far_end, device_rate, channels)))
    }

    pub fn push(&mut self, samples: &[Sample], gain: f32, now: Instant) -> Result<(), DeviceLost> {
        let waiting = self.waiting();
        if waiting == 0 || waiting < self.left_waiting {
            self.stalled_since = None;
        } else if now - *self.stalled_since.get_or_insert(now) > PATIENCE {
            return Err(DeviceLost);
        }

        let reserve = waiting as f64 / self.device_rate;
        let mut surplus = 0;
        let length = samples.len() as f64 / f64::from(SAMPLE_RATE);
        self.note_lateness(now, length);
        if waiting == 0 {
            self.restart();
        } else if reserve > 2.0 * self.wanted_reserve - LEAST_RESERVE + GLUT {
            surplus = ((reserve - self.wanted_reserve) * f64::from(SAMPLE_RATE)) as usize;
        } else {
            self.steer(reserve, length);
        }
        let scaled = |sample: &Sample| sample.map(|side| f32::from(side) * gain / 32768.0);
        self.unconverted
            .extend(samples.iter().skip(surplus).map(scaled));
        self.convert();
        self.left_waiting = self.waiting();
        Ok(())
    }

    fn note_lateness(&mut self, now: Instant, length: f64) {
        let gap = self.pushed_at.replace(now).map(|last| now - last);
        let lateness = gap
            .filter(|gap| *gap < LATEST)
            .map_or(0.0, |gap| gap.as_secs_f64() - length);
        self.wanted_reserve = (self.wanted_reserve - RESERVE_DECAY_A_SECOND * length)
            .max(lateness + MARGIN)
            .clamp(LEAST_RESERVE, MOST_RESERVE);
    }

    /// The frames in the ring.
    pub fn waiting(&self) -> usize {
        self.ring.buffer().capacity() - self.ring.slots()
    }

    /// After a pause or a late frame, one stretch of silence is better than many short ones.
    fn restart(&mut self) {
        let silence = vec![Frame::default(); (self.wanted_reserve * self.device_rate) as usize];
        enqueue(&mut self.ring, &silence);
        self.average_reserve = self.wanted_reserve;
    }

    fn steer(&mut self, reserve: f64, elapsed: f64) {
        self.average_reserve += (reserve - self.average_reserve) * (elapsed / AVERAGING).min(1.0);
        let shortage = (self.wanted_reserve - self.average_reserve) / FULL_STEERING_ERROR;
        let stretch = 1.0 + STEERING * shortage.clamp(-1.0, 1.0);
        (self.resampler.set_resample_ratio_relative(stretch, true))
            .expect("the resampler has leeway for all steering");
    }

    fn convert(&mut self) {
        let (chunks, rest) = self.unconverted.as_chunks::<CHUNK>();
        let room = self.converted.len();
        for chunk in chunks {
            let input = InterleavedSlice::new(chunk.as_flattened(), 2, CHUNK);
            let output = InterleavedSlice::new_mut(self.converted.as_flattened_mut(), 2, room);
            let (input, mut output) = input.ok().zip(output.ok()).expect("frames are stereo");
            let (_, made) = (self
                .resampler
                .process_into_buffer(&input, &mut output, None))
            .expect("the buffers have the sizes that the resampler asked for");
            enqueue(&mut self.ring, &self.converted[..made]);
        }
        let used = self.unconverted.len() - rest.len();
        self.unconverted.drain(..used);
    }
}

/// What does not fit is dropped.
fn enqueue(ring: &mut Producer<Frame>, frames: &[Frame]) {
    if let Ok(room) = ring.write_chunk_uninit(frames.len().min(ring.slots())) {
        room.fill_from_iter(frames.iter().copied());
    }
}
