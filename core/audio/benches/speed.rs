//! Speed against real time and against ymfm: `cargo bench -p x4k-audio`.

#![forbid(unsafe_code)]

use std::hint::black_box;
use std::time::{Duration, Instant};

use x4k_audio::{CLOCKS_PER_SAMPLE, SAMPLE_RATE, Ym2151};
use ymfm_sys::ffi::{self, ChipType};

/// About a frame's worth.
const SAMPLES: usize = 1125;
const FRAMES: u64 = 10;

/// Holds a note with feedback, vibrato and a slow decay on each of `channels`.
fn chord(channels: u8) -> Vec<(u8, u8)> {
    let mut writes = vec![(0x18, 0xC8), (0x19, 0xA0), (0x1B, 2)];
    for channel in 0..channels {
        let settings = [(0x20, 0xE8 + channel), (0x28, 0x40 + channel), (0x38, 0x30)];
        writes.extend(settings.map(|(register, value)| (register + channel, value)));
        for slot in (channel..32).step_by(8) {
            let settings = [
                (0x40, 1 + slot / 8),
                (0x60, 20),
                (0x80, 31),
                (0xA0, 8),
                (0xE0, 0xF7),
            ];
            writes.extend(settings.map(|(register, value)| (register + slot, value)));
        }
        writes.push((0x08, 0x78 + channel));
    }
    writes
}

fn time_ours(writes: &[(u8, u8)]) -> Duration {
    let (mut chip, mut samples) = (Ym2151::default(), Vec::new());
    for &(register, value) in writes {
        chip.write_address(register);
        chip.write_data(0, value, &mut samples);
    }
    let start = Instant::now();
    for frame in 1..=FRAMES {
        samples.clear();
        chip.run_until(
            frame * SAMPLES as u64 * CLOCKS_PER_SAMPLE,
            black_box(&mut samples),
        );
    }
    start.elapsed()
}

fn time_ymfm(writes: &[(u8, u8)]) -> Duration {
    let mut chip = ffi::create_chip(ChipType::Ym2151, 4_000_000);
    for &(register, value) in writes {
        chip.pin_mut().write(0, register);
        chip.pin_mut().write(1, value);
    }
    let start = Instant::now();
    (0..FRAMES).for_each(|_| chip.pin_mut().generate(&mut [0; 2 * SAMPLES]));
    start.elapsed()
}

fn main() {
    let played = FRAMES as f64 * SAMPLES as f64 / f64::from(SAMPLE_RATE);
    for channels in [0, 3, 8] {
        let writes = chord(channels);
        let [ours, ymfm] = [time_ours, time_ymfm].map(|time| {
            let best = (0..100).map(|_| time(&writes)).min().unwrap_or_default();
            played / best.as_secs_f64()
        });
        println!(
            "{channels} channels: {ours:.0} times real time, {:.1} times ymfm",
            ours / ymfm
        );
    }
}
