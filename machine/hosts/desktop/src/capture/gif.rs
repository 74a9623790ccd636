//! A GIF of the last seconds, made by playing them again.

use anyhow::Result;
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, Rgba, RgbaImage};
use x4k_console::{CLOCK_HZ, Console, Host, InputTrack, Picture, Replay};

use crate::files::Replacement;

/// Viewers slow down anything much faster than every second frame.
const MIN_HUNDREDTHS: u64 = 3;
const QUANTISER_SPEED: i32 = 20;

pub struct Film {
    console: Console,
    track: InputTrack,
}

impl Film {
    /// `host` is that of the console which was recorded.
    pub fn of(replay: Replay, host: Option<&dyn Host>) -> Result<Self> {
        Ok(Self {
            console: Console::from_snapshot_with_host(&replay.start, host)?,
            track: replay.track,
        })
    }

    /// Plays to the end, at the size of its last picture.
    pub fn write_gif(self, size: (usize, usize), file: Replacement) -> Result<()> {
        let Self { mut console, track } = self;
        file.write_with(|writer| {
            let mut encoder = GifEncoder::new_with_speed(writer, QUANTISER_SPEED);
            encoder.set_repeat(Repeat::Infinite)?;
            let hundredths = |console: &Console| console.clock() / (CLOCK_HZ / 100);
            let mut filmed_to = hundredths(&console);
            loop {
                track.feed(&mut console);
                let is_over = console.frame() >= track.end() || console.run_frame().is_err();
                let elapsed = hundredths(&console) - filmed_to;
                if elapsed >= MIN_HUNDREDTHS || is_over {
                    let image = stretched(console.picture(), size);
                    let delay =
                        Delay::from_numer_denom_ms(elapsed.max(MIN_HUNDREDTHS) as u32 * 10, 1);
                    encoder.encode_frame(Frame::from_parts(image, 0, 0, delay))?;
                    filmed_to += elapsed;
                }
                if is_over {
                    return Ok(());
                }
            }
        })
    }
}

fn stretched(picture: &Picture, (width, height): (usize, usize)) -> RgbaImage {
    RgbaImage::from_fn(width as u32, height as u32, |x, y| {
        let (x, y) = (
            x as usize * picture.width() / width,
            y as usize * picture.height() / height,
        );
        let [_, red, green, blue] = picture.pixel(x, y).to_be_bytes();
        Rgba([red, green, blue, 255])
    })
}
