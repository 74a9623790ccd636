//! PNG files. They are not left to `image`, which would not give us an indexed file's numbers.

use super::check_size;
use crate::Error;
use crate::graphics::image::{Image, Key, Rgba};
use png::{BitDepth, ColorType, Decoder, OutputInfo, Transformations};
use std::io::Cursor;

pub fn decode(path: &str, bytes: &[u8], key: Key) -> Result<Image, Error> {
    let unreadable = |error| Error::in_file(path, format!("not a readable PNG file ({error})"));
    let mut decoder = Decoder::new(Cursor::new(bytes));
    let header = decoder.read_header_info().map_err(unreadable)?;
    check_size(path, (header.width as usize, header.height as usize), 1)?;
    let is_indexed = header.color_type == ColorType::Indexed;
    if !is_indexed {
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    }
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(unreadable)?;
    samples.truncate(frame.buffer_size());

    let width = frame.width as usize;
    if is_indexed {
        let (dots, palette) = (unpack_indices(&samples, &frame), palette_of(reader.info()));
        return Image::from_indices(path, width, dots, &palette, key);
    }
    let channels = frame.color_type.samples();
    let dots = samples.chunks_exact(channels).map(|sample| match *sample {
        [red, green, blue, alpha] => [red, green, blue, alpha],
        _ => [sample[0], sample[0], sample[0], sample[channels - 1]],
    });
    Ok(Image::from_rgba(path, width, dots, key))
}

fn palette_of(info: &png::Info) -> Vec<Rgba> {
    let alphas = info.trns.as_deref().unwrap_or_default();
    let entries = info.palette.as_deref().unwrap_or_default().chunks_exact(3);
    (entries.enumerate())
        .map(|(index, rgb)| {
            let alpha = alphas.get(index).copied().unwrap_or(255);
            [rgb[0], rgb[1], rgb[2], alpha]
        })
        .collect()
}

fn unpack_indices(samples: &[u8], frame: &OutputInfo) -> Vec<u16> {
    /// A constant depth lets the loop work on many bytes at once.
    fn unpack<const PER_BYTE: usize>(samples: &[u8], frame: &OutputInfo) -> Vec<u16> {
        let bits = 8 / PER_BYTE;
        let indices = |byte: &u8| -> [u16; PER_BYTE] {
            std::array::from_fn(|place| (byte << (place * bits) >> (8 - bits)).into())
        };
        let (mut dots, mut padded) = (Vec::with_capacity(samples.len() * PER_BYTE), Vec::new());
        for row in samples.chunks(frame.line_size) {
            padded.clear();
            padded.extend(row.iter().map(indices));
            dots.extend_from_slice(&padded.as_flattened()[..frame.width as usize]);
        }
        dots
    }
    match frame.bit_depth {
        BitDepth::One => unpack::<8>(samples, frame),
        BitDepth::Two => unpack::<4>(samples, frame),
        BitDepth::Four => unpack::<2>(samples, frame),
        // The decoder refuses indices of 16 bits.
        BitDepth::Eight | BitDepth::Sixteen => unpack::<1>(samples, frame),
    }
}
