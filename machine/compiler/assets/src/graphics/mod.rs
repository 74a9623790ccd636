//! Picture files to patterns, maps and pictures, in the layouts of docs/firmware.md.

mod animation;
mod bitmap;
mod cells;
mod font;
mod image;
mod map;
mod palettes;
mod patterns;
mod picture;
mod readers;
mod sheet;

pub(crate) use animation::expand_animation;
pub(crate) use bitmap::Bitmap;
pub(crate) use font::expand_font;
pub(crate) use image::colour_word;
pub(crate) use patterns::Destination;
pub(crate) use picture::{expand_colours, expand_picture};
pub(crate) use readers::{Frames, check_size as check_picture_size, is_json};
pub(crate) use sheet::expand_patterns;

/// Appends words in the 68000's byte order.
pub(crate) fn push_words(bytes: &mut Vec<u8>, words: impl IntoIterator<Item = u16>) {
    bytes.extend(words.into_iter().flat_map(u16::to_be_bytes));
}

/// Packs 4-bit dots two to a byte, the left one on top.
fn pack_nibbles(dots: &[u8]) -> impl Iterator<Item = u8> {
    let (pairs, odd) = dots.as_chunks();
    (pairs.iter().map(|[left, right]| left << 4 | right)).chain(odd.iter().map(|left| left << 4))
}
