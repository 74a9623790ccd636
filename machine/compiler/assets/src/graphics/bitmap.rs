//! A picture in its file's own colours, for blending before they are rounded to the console's.

use super::image::{CLEAR, Image, Key, Rgba, Size};
use super::readers::check_size;
use crate::Error;
use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder};
use std::io::Cursor;

pub(crate) struct Bitmap {
    pub size: Size,
    /// Row by row.
    pub dots: Vec<Rgba>,
}

impl Bitmap {
    pub fn decode(path: &str, bytes: &[u8], key: Key) -> Result<Self, Error> {
        // Only a PNG keeps its translucency. The usual reader takes the rest, or names their fault.
        let Ok(decoder) = PngDecoder::new(Cursor::new(bytes)) else {
            let image = Image::decode_keyed(path, bytes, key)?;
            let dots = image.dots.iter().map(|&dot| rgba(image.colour(dot)));
            return Ok(Self {
                size: (image.width, image.height),
                dots: dots.collect(),
            });
        };
        let (width, height) = decoder.dimensions();
        let size = (width as usize, height as usize);
        check_size(path, size, 1)?;
        let picture = DynamicImage::from_decoder(decoder)
            .map_err(|error| Error::in_file(path, format!("not a readable PNG file ({error})")))?;
        let keyed = |&dot: &Rgba| match key.is_some_and(|key| key == dot[..3]) {
            true => [0; 4],
            false => dot,
        };
        let dots = Vec::from_iter(picture.into_rgba8().as_chunks().0.iter().map(keyed));
        Ok(Self { size, dots })
    }

    /// Beyond its edges it is clear.
    pub fn dot(&self, x: i32, y: i32) -> Rgba {
        let (x, y) = (x as usize, y as usize);
        match x < self.size.0 && y < self.size.1 {
            true => self.dots[y * self.size.0 + x],
            false => [0; 4],
        }
    }
}

fn rgba(word: u16) -> Rgba {
    let channel = |shift: u16| {
        let six_bits = ((word >> shift & 31) * 2 + (word & 1)) as u8;
        six_bits << 2 | six_bits >> 4
    };
    let alpha = if word == CLEAR { 0 } else { 255 };
    [channel(6), channel(11), channel(1), alpha]
}
