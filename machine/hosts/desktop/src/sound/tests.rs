//! The feed and the tap against a simulated device, in simulated time.

use std::f64::consts::TAU;
use std::time::{Duration, Instant};

use rodio::{ChannelCount, SampleRate, Source};
use x4k_console::SAMPLE_RATE;

use super::feed::{DeviceLost, Feed};
use super::tap::Tap;

const FRAME_SAMPLES: usize = 1143;
const FRAME_SECONDS: f64 = FRAME_SAMPLES as f64 / SAMPLE_RATE as f64;
const PERIOD: usize = 512;

/// A game that plays a sine on the left at half of full scale, and a device that takes it.
struct Rig {
    feed: Feed,
    tap: Tap,
    hertz: f64,
    /// What the device's crystal really does.
    true_rate: f64,
    start: Instant,
    samples_pushed: usize,
    heard: Vec<f32>,
}

impl Rig {
    fn new(hertz: f64, rate: u32, clock_error: f64) -> Self {
        let (feed, tap) = Feed::new(
            SampleRate::new(rate).unwrap(),
            ChannelCount::new(2).unwrap(),
        )
        .unwrap();
        let true_rate = f64::from(rate) * (1.0 + clock_error);
        Self {
            feed,
            tap,
            hertz,
            true_rate,
            start: Instant::now(),
            samples_pushed: 0,
            heard: Vec::new(),
        }
    }

    fn listen_until(&mut self, seconds: f64) {
        while (self.heard.len() as f64) < seconds * self.true_rate {
            for _ in 0..PERIOD {
                self.heard.extend(self.tap.next());
                assert_eq!(self.tap.next(), Some(0.0), "the right side is silent");
            }
        }
    }

    fn push(&mut self, seconds: f64) -> Result<(), DeviceLost> {
        let wave = |index| (TAU * self.hertz * index as f64 / f64::from(SAMPLE_RATE)).sin();
        let indices = self.samples_pushed..self.samples_pushed + FRAME_SAMPLES;
        let samples = Vec::from_iter(indices.map(|index| [(wave(index) * 16384.0) as i16, 0]));
        self.samples_pushed += FRAME_SAMPLES;
        self.feed
            .push(&samples, 1.0, self.start + Duration::from_secs_f64(seconds))
    }

    /// Plays frames that are up to 5 ms late, and returns the most seconds that ever waited.
    fn play(&mut self, from: f64, to: f64) -> f64 {
        let mut longest_wait = 0;
        for frame in 0..((to - from) / FRAME_SECONDS) as u32 {
            let now = from + f64::from(frame) * FRAME_SECONDS + f64::from(frame * 7 % 11) * 0.0005;
            self.listen_until(now);
            self.push(now).unwrap();
            longest_wait = longest_wait.max(self.feed.waiting());
        }
        longest_wait as f64 / self.true_rate
    }

    fn since(&self, seconds: f64) -> &[f32] {
        &self.heard[(seconds * self.true_rate) as usize..]
    }

    fn peak(&self, since: f64) -> f32 {
        self.since(since)
            .iter()
            .fold(0.0, |peak, level| level.abs().max(peak))
    }

    /// The greatest departure from a sine, each of whose samples follows from the two before it.
    fn roughness(&self, since: f64) -> f32 {
        let factor = 2.0 * (TAU * self.hertz / self.true_rate).cos() as f32;
        let errors = self
            .since(since)
            .windows(3)
            .map(|s| (s[0] + s[2] - factor * s[1]).abs());
        errors.fold(0.0, f32::max)
    }
}

#[test]
fn steering_follows_a_device_whose_clock_is_out() {
    // Unsteered, these errors would use up the reserve, or double it, within ten seconds.
    for (rate, clock_error) in [(48_000, 0.0025), (44_100, -0.0025)] {
        let mut rig = Rig::new(440.0, rate, clock_error);
        let longest_wait = rig.play(0.0, 20.0);
        assert!(longest_wait < 0.056, "{longest_wait} s");
        assert!(rig.roughness(0.1) < 0.0005, "{}", rig.roughness(0.1));
        let rising = rig
            .since(10.0)
            .windows(2)
            .filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0);
        let hertz = rising.count() as f64 * rig.true_rate / rig.since(10.0).len() as f64;
        assert!((hertz - 440.0).abs() < 0.3, "{hertz} Hz");
    }
}

#[test]
fn treble_passes_and_what_the_device_cannot_play_does_not_alias() {
    for (hertz, levels) in [
        (16_000.0, 0.49..0.51),
        (23_000.0, 0.0..0.0002),
        (30_000.0, 0.0..0.0002),
    ] {
        let mut rig = Rig::new(hertz, 44_100, 0.0);
        rig.play(0.0, 0.3);
        assert!(
            levels.contains(&rig.peak(0.1)),
            "{hertz} Hz: {}",
            rig.peak(0.1)
        );
    }
}

#[test]
fn a_pause_is_silent_and_a_burst_adds_no_lasting_delay() {
    let mut rig = Rig::new(440.0, 48_000, 0.0);
    rig.play(0.0, 0.5);
    rig.listen_until(10.0);
    assert_eq!(rig.peak(0.7), 0.0);
    (0..100).for_each(|_| rig.push(10.0).unwrap());
    assert!(rig.play(10.0, 14.0) < 0.07);
    assert!(rig.play(14.0, 15.0) < 0.056);
    assert!(rig.roughness(14.1) < 0.0005);
}

#[test]
fn a_device_that_takes_nothing_is_given_up_after_three_seconds() {
    let mut rig = Rig::new(440.0, 48_000, 0.0);
    rig.play(0.0, 1.0);
    for seconds in [1.0, 2.0, 3.9] {
        assert_eq!(rig.push(seconds), Ok(()));
    }
    assert_eq!(rig.push(4.1), Err(DeviceLost));
}

#[test]
fn a_busy_machine_gets_a_deeper_reserve_and_a_calm_one_loses_it_again() {
    let mut rig = Rig::new(440.0, 48_000, 0.0);
    // One frame in twenty is 45 ms late, and those behind it follow at once.
    let mut now: f64 = 0.0;
    for frame in 0..220 {
        let lateness = if frame % 20 == 19 { 0.045 } else { 0.0 };
        now = now.max(f64::from(frame) * FRAME_SECONDS + lateness);
        rig.listen_until(now);
        rig.push(now).unwrap();
    }
    assert!(rig.roughness(0.6) < 0.0005, "{}", rig.roughness(0.6));
    rig.play(220.0 * FRAME_SECONDS, 25.0);
    assert!(rig.play(25.0, 26.0) < 0.056);
}

#[test]
fn a_mono_device_gets_both_sides() {
    for sample in [[16384, 0], [0, 16384]] {
        let (mut feed, mut tap) =
            Feed::new(SampleRate::new(48_000).unwrap(), ChannelCount::MIN).unwrap();
        feed.push(&[sample; FRAME_SAMPLES], 1.0, Instant::now())
            .unwrap();
        let level = tap.nth(feed.waiting() - 1).unwrap();
        assert!(
            tap.channels().get() == 1 && (level - 0.25).abs() < 0.001,
            "{level}"
        );
    }
}
