//! Times the chips alone on a 384x256 frame with every layer on and 128 sprites, and a snapshot.
//!
//! Run with `cargo bench -p x4k-video`.

#![forbid(unsafe_code)]

use std::hint::black_box;
use std::time::{Duration, Instant};

use x4k_video::{BusError, Video, address};

fn busy_scene() -> Result<Video, BusError> {
    let mut video = Video::new();
    let noise = |address: u32| (address.wrapping_mul(0x9E37_79B9) >> 16) as u16;
    let memories = [
        address::GRAPHIC_VRAM..address::CRTC,
        address::crtc_register(10)..address::crtc_register(20),
        address::GRAPHIC_PALETTE..address::CONTROLLER_LAYOUT,
        address::BG_SCROLL..address::BG_CONTROL,
        address::PATTERNS..address::PATTERNS + 0x8000,
    ];
    for address in memories.into_iter().flat_map(|range| range.step_by(2)) {
        video.write_word(address, noise(address))?;
    }
    for sprite in 0..128 {
        let words = [noise(sprite) % 384, 8 + 2 * sprite as u16, noise(sprite), 3];
        for (offset, word) in (8 * sprite..).step_by(2).zip(words) {
            video.write_word(address::SPRITE_TABLE + offset, word)?;
        }
    }
    video.write_word(address::BG_CONTROL, 0x0201)?;
    video.write_word(address::CONTROLLER_ENABLE, 0x006F)?;
    Ok(video)
}

/// The quickest of many runs, which is the one least disturbed by other work.
fn quickest(mut work: impl FnMut()) -> Duration {
    let timed = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..1000).map(timed).min().unwrap_or_default()
}

fn main() -> Result<(), BusError> {
    let mut video = busy_scene()?;
    let [portable, chosen] = [true, false].map(|portable| {
        video.use_portable_drawing(portable);
        quickest(|| {
            while !video
                .advance(u64::MAX)
                .is_some_and(|event| event.frame_ended)
            {}
        })
    });
    println!("frame, portable:       {portable:.1?}");
    println!(
        "frame, this processor: {chosen:.1?} ({:.2}x)",
        portable.div_duration_f64(chosen)
    );
    let snapshot = quickest(|| drop(black_box(postcard::to_stdvec(&video))));
    println!("snapshot:              {snapshot:.1?}");
    Ok(())
}
