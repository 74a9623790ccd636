//! A picture as a PNG file.

use anyhow::Result;
use image::{ImageFormat, Rgb, RgbImage};
use x4k_console::Picture;

use crate::files::Replacement;

/// At its logical size.
pub fn write_png(picture: &Picture, file: Replacement) -> Result<()> {
    let image = RgbImage::from_fn(picture.width() as u32, picture.height() as u32, |x, y| {
        let [_, red, green, blue] = picture.pixel(x as usize, y as usize).to_be_bytes();
        Rgb([red, green, blue])
    });
    file.write_with(|writer| Ok(image.write_to(writer, ImageFormat::Png)?))
}
