//! Looking at what a surface shows.

use std::path::Path;

use image::{Rgb, RgbImage};

pub fn count(image: &RgbImage, colour: Rgb<u8>) -> usize {
    let (pixels, _) = image.as_raw().as_chunks::<3>();
    pixels.iter().filter(|pixel| **pixel == colour.0).count()
}

/// One of the player's `0x00RRGGBB` colours.
pub fn rgb(colour: u32) -> Rgb<u8> {
    let [_, red, green, blue] = colour.to_be_bytes();
    Rgb([red, green, blue])
}

/// With `X4K_TEST_PICTURES` naming a folder, keeps the picture there.
pub fn keep(image: &RgbImage, name: &str) {
    if let Some(folder) = std::env::var_os("X4K_TEST_PICTURES") {
        let path = Path::new(&folder).join(format!("{name}.png"));
        image.save(path).unwrap();
    }
}
