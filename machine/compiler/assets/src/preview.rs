//! A picture, an animation or a map as the converters see it, for an editor to show.

use crate::graphics::Frames;
use crate::{Error, ReadFile, maps, read_limited};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preview {
    /// Of one frame.
    pub width: usize,
    pub height: usize,
    /// The console's colour words, row by row and then frame by frame. 0 is transparent.
    pub dots: Vec<u16>,
    /// Each frame's, in milliseconds. Empty for a still picture.
    pub durations: Vec<u32>,
    /// Each tag's name, and its first and last frame.
    pub tags: Vec<(String, usize, usize)>,
}

/// Takes a map of Tiled or LDtk, or any picture file.
pub fn preview(path: &str, read_file: ReadFile) -> Result<Preview, Error> {
    let read = &mut |path: &str| read_limited(path, read_file);
    if let Some(level) = maps::preview(path, read)? {
        return Ok(level);
    }
    let frames = Frames::read(path, read, None)?;
    let ((width, height), image) = (frames.size(), &frames.image);
    Ok(Preview {
        width,
        height,
        dots: image.dots.iter().map(|&dot| image.colour(dot)).collect(),
        durations: frames.durations,
        tags: (frames.tags.into_iter())
            .map(|tag| (tag.name, tag.first, tag.last))
            .collect(),
    })
}
