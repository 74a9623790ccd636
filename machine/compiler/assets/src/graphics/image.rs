//! A picture as numbered dots, and the console's colours for them.

use super::readers;
use crate::Error;
use std::collections::HashMap;

/// The colour word that lets the layers behind show through.
pub const CLEAR: u16 = 0;

/// A width and a height, in dots.
pub type Size = (usize, usize);
pub type Rgba = [u8; 4];
/// The red, green and blue that stand for transparency in a file without alpha.
pub type Key = Option<[u8; 3]>;

/// A rectangle of an image, and its place in a frame.
#[derive(Clone, Copy)]
pub struct Piece {
    pub from: (usize, usize),
    pub size: Size,
    pub to: (usize, usize),
}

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
    /// Reads a picture of any format; of an animation, the first frame.
    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self, Error> {
        Self::decode_keyed(path, bytes, None)
    }

    pub fn decode_keyed(path: &str, bytes: &[u8], key: Key) -> Result<Self, Error> {
        Ok(readers::decode(path, bytes, key)?.into_first())
    }

    /// Numbers the colours of whole rows of dots.
    pub(super) fn from_rgba(
        path: &str,
        width: usize,
        samples: impl Iterator<Item = Rgba>,
        key: Key,
    ) -> Self {
        let mut colours = vec![CLEAR];
        let mut numbers = HashMap::from([(CLEAR, 0)]);
        let mut last = ([0; 4], 0);
        let dots = Vec::from_iter(samples.map(|sample| {
            if sample != last.0 {
                let word = keyed_word(sample, key);
                let number = *numbers.entry(word).or_insert_with(|| {
                    colours.push(word);
                    (colours.len() - 1) as u16
                });
                last = (sample, number);
            }
            last.1
        }));
        Self {
            path: path.to_owned(),
            width,
            height: dots.len() / width,
            dots,
            colours,
            is_indexed: false,
        }
    }

    pub(super) fn from_indices(
        path: &str,
        width: usize,
        dots: Vec<u16>,
        palette: &[Rgba],
        key: Key,
    ) -> Result<Self, Error> {
        let image = Self {
            path: path.to_owned(),
            width,
            height: dots.len() / width,
            dots,
            colours: palette.iter().map(|&rgba| keyed_word(rgba, key)).collect(),
            is_indexed: true,
        };
        let beyond_palette = |&dot: &u16| usize::from(dot) >= palette.len();
        // The greatest is found much faster than the first.
        if beyond_palette(&(image.dots.iter()).fold(0, |greatest, &dot| dot.max(greatest))) {
            let dot = image.dots.iter().position(beyond_palette).unwrap_or(0);
            return Err(image.error_at(dot, "has an index beyond the end of the palette"));
        }
        Ok(image)
    }

    /// Copies each piece to a frame of its own, and stacks the frames from the top down. What no
    /// piece covers is clear. Each piece must lie within this image and within a frame.
    pub(super) fn stack(&self, pieces: &[Piece], (width, height): Size) -> Self {
        let mut colours = self.colours.clone();
        let clear = (colours.iter().position(|&colour| colour == CLEAR)).unwrap_or_else(|| {
            colours.push(CLEAR);
            colours.len() - 1
        });
        let mut dots = vec![clear as u16; width * height * pieces.len()];
        for (frame, piece) in dots.chunks_mut(width * height).zip(pieces) {
            for row in 0..piece.size.1 {
                let from = (piece.from.1 + row) * self.width + piece.from.0;
                let to = (piece.to.1 + row) * width + piece.to.0;
                frame[to..][..piece.size.0].copy_from_slice(&self.dots[from..][..piece.size.0]);
            }
        }
        Self {
            path: self.path.clone(),
            width,
            height: height * pieces.len(),
            dots,
            colours,
            is_indexed: self.is_indexed,
        }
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
pub fn colour_word([red, green, blue, alpha]: Rgba) -> u16 {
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

fn keyed_word(sample: Rgba, key: Key) -> u16 {
    match key {
        Some(key) if key == sample[..3] => CLEAR,
        _ => colour_word(sample),
    }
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
