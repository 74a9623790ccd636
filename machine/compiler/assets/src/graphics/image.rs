//! Any kind of PNG, read as numbered dots and the console's colours for them.

use crate::Error;
use png::{BitDepth, ColorType, Decoder, OutputInfo, Transformations};
use std::collections::HashMap;
use std::io::Cursor;

const MAX_SIDE: u32 = 32_752;
const MAX_DOTS: u64 = 1 << 24;

/// The colour word that lets the layers behind show through.
pub const CLEAR: u16 = 0;

pub struct Image {
    pub path: String,
    pub width: usize,
    pub height: usize,
    /// Indices into `colours`, row by row.
    pub dots: Vec<u16>,
    /// An indexed file's palette; otherwise `CLEAR`, then each colour as it first appears.
    pub colours: Vec<u16>,
    pub is_indexed: bool,
}

impl Image {
    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self, Error> {
        let unreadable = |error| Error::in_file(path, format!("not a readable PNG file ({error})"));
        let mut decoder = Decoder::new(Cursor::new(bytes));
        let header = decoder.read_header_info().map_err(unreadable)?;
        let (width, height) = header.size();
        if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_DOTS {
            let limits = format!("{MAX_SIDE} dots a side and {MAX_DOTS} in all");
            let problem = format!("{width}x{height} is too large; the limits are {limits}");
            return Err(Error::in_file(path, problem));
        }
        let is_indexed = header.color_type == ColorType::Indexed;
        if !is_indexed {
            decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        }
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut samples).map_err(unreadable)?;
        samples.truncate(frame.buffer_size());

        let (dots, colours) = match is_indexed {
            true => (unpack_indices(&samples, &frame), palette_of(reader.info())),
            false => number_colours(&samples, frame.color_type.samples()),
        };
        let image = Self {
            path: path.to_owned(),
            width: frame.width as usize,
            height: frame.height as usize,
            dots,
            colours,
            is_indexed,
        };
        let beyond_palette = |&dot: &u16| usize::from(dot) >= image.colours.len();
        // The greatest is found much faster than the first.
        if beyond_palette(
            &image
                .dots
                .iter()
                .fold(0, |greatest, &dot| dot.max(greatest)),
        ) {
            let dot = image.dots.iter().position(beyond_palette).unwrap_or(0);
            return Err(image.error_at(dot, "has an index beyond the end of the palette"));
        }
        Ok(image)
    }

    pub fn colour(&self, index: u16) -> u16 {
        self.colours[usize::from(index)]
    }

    pub fn error(&self, problem: impl std::fmt::Display) -> Error {
        Error::in_file(&self.path, problem)
    }

    /// An error about the dot at a position in `dots`.
    pub fn error_at(&self, dot: usize, problem: &str) -> Error {
        let (x, y) = (dot % self.width, dot / self.width);
        self.error(format!("the dot at ({x}, {y}) {problem}"))
    }
}

/// The nearest colour word. Less than half opaque is clear, and black is the opaque `$0001`.
fn colour_word([red, green, blue, alpha]: [u8; 4]) -> u16 {
    if alpha < 128 {
        return CLEAR;
    }
    // The three channels share their lowest bit, so both values of it are tried.
    let with_half_step = |half: u8| {
        let mut error = 0;
        let word = [green, red, blue].into_iter().fold(0, |word, wanted| {
            let miss = |five_bits: &u8| {
                let six_bits = five_bits * 2 + half;
                (six_bits << 2 | six_bits >> 4).abs_diff(wanted)
            };
            let guess = wanted >> 3;
            let near = guess.saturating_sub(1)..=(guess + 1).min(31);
            let best = near.min_by_key(miss).unwrap_or(guess);
            error += u32::from(miss(&best)).pow(2);
            word << 5 | u16::from(best)
        });
        (error, word << 1 | u16::from(half))
    };
    with_half_step(0).min(with_half_step(1)).1.max(1)
}

fn palette_of(info: &png::Info) -> Vec<u16> {
    let alphas = info.trns.as_deref().unwrap_or_default();
    let entries = info.palette.as_deref().unwrap_or_default().chunks_exact(3);
    (entries.enumerate())
        .map(|(index, rgb)| {
            let alpha = alphas.get(index).copied().unwrap_or(255);
            colour_word([rgb[0], rgb[1], rgb[2], alpha])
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

/// Numbers the colours of grey-and-alpha or RGBA samples.
fn number_colours(samples: &[u8], channels: usize) -> (Vec<u16>, Vec<u16>) {
    let mut colours = vec![CLEAR];
    let mut numbers = HashMap::from([(CLEAR, 0)]);
    let mut last: (&[u8], u16) = (&[], 0);
    let dots = samples.chunks_exact(channels).map(|sample| {
        if sample != last.0 {
            let word = colour_word(match *sample {
                [red, green, blue, alpha] => [red, green, blue, alpha],
                _ => [sample[0], sample[0], sample[0], sample[channels - 1]],
            });
            let number = *numbers.entry(word).or_insert_with(|| {
                colours.push(word);
                (colours.len() - 1) as u16
            });
            last = (sample, number);
        }
        last.1
    });
    (dots.collect(), colours)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_colour_of_the_console_converts_back_to_itself() {
        for word in 1..=u16::MAX {
            let channel = |shift: u16| {
                let six_bits = ((word >> shift & 31) * 2 + (word & 1)) as u8;
                six_bits << 2 | six_bits >> 4
            };
            assert_eq!(
                colour_word([channel(6), channel(11), channel(1), 255]),
                word
            );
        }
    }

    #[test]
    fn black_is_opaque_and_faint_dots_are_clear() {
        assert_eq!(colour_word([0, 0, 0, 128]), 1);
        assert_eq!(colour_word([255, 0, 0, 127]), CLEAR);
    }
}
