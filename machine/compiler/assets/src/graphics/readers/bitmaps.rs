//! GIF, BMP and JPEG files.

use super::{Frames, check_size};
use crate::Error;
use crate::graphics::image::{Image, Key, Size};
use image::codecs::gif::GifDecoder;
use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits,
};
use std::io::Cursor;

/// How long browsers show a frame of a GIF that gives no delay, in milliseconds.
const USUAL_DELAY: u32 = 100;

fn unreadable(path: &str, format: ImageFormat, error: ImageError) -> Error {
    let format = format!("{format:?}").to_uppercase();
    Error::in_file(path, format!("not a readable {format} file ({error})"))
}

fn size_of(decoder: &impl ImageDecoder) -> Size {
    let (width, height) = decoder.dimensions();
    (width as usize, height as usize)
}

/// A photograph is turned the way that its camera was held.
pub fn decode(path: &str, bytes: &[u8], format: ImageFormat, key: Key) -> Result<Image, Error> {
    let unreadable = |error| unreadable(path, format, error);
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    check_size(path, size_of(&decoder), 1)?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    let picture = picture.into_rgba8();
    let dots = picture.pixels().map(|dot| dot.0);
    Ok(Image::from_rgba(path, picture.width() as usize, dots, key))
}

pub fn decode_gif(path: &str, bytes: &[u8], key: Key) -> Result<Frames, Error> {
    let unreadable = |error| unreadable(path, ImageFormat::Gif, error);
    let mut decoder = GifDecoder::new(Cursor::new(bytes)).map_err(unreadable)?;
    let size = size_of(&decoder);
    check_size(path, size, 1)?;
    let mut limits = Limits::default();
    // Four bytes for each dot of the picture, of the one before, and of a frame that may overhang it.
    limits.max_alloc = Some((3 * 4 * size.0 * size.1 + (1 << 16)) as u64);
    decoder.set_limits(limits).map_err(unreadable)?;

    let (mut dots, mut durations) = (Vec::new(), Vec::new());
    for frame in decoder.into_frames() {
        let frame = frame.map_err(unreadable)?;
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        durations.push(match numerator / denominator {
            0 => USUAL_DELAY,
            delay => delay,
        });
        check_size(path, size, durations.len())?;
        dots.extend_from_slice(frame.buffer().as_chunks().0);
    }
    check_size(path, size, durations.len())?;
    let mut frames = Frames::still(Image::from_rgba(path, size.0, dots.into_iter(), key));
    if durations.len() > 1 {
        frames.durations = durations;
    }
    Ok(frames)
}
