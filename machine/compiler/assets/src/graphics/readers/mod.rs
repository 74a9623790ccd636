//! The picture formats. A file is known by its contents, whatever its name ends in.

mod aseprite;
mod bitmaps;
mod exported;
mod png;

use super::image::{Image, Key, Size};
use crate::Error;
use image::ImageFormat;

pub(crate) use exported::is_json;

const MAX_SIDE: usize = 32_752;
const MAX_DOTS: usize = 1 << 24;
/// As many as a sprite has bits to number.
pub const MAX_FRAMES: usize = 1024;

/// The frames of a file, all of one size.
pub struct Frames {
    /// The frames, from the top down.
    pub image: Image,
    /// For each frame, in milliseconds. Empty for a still picture, which is one frame.
    pub durations: Vec<u32>,
    pub tags: Vec<Tag>,
}

/// A named run of frames.
pub struct Tag {
    pub name: String,
    pub first: usize,
    pub last: usize,
    /// It starts at the last frame.
    pub is_reversed: bool,
    /// It turns round at each end.
    pub is_ping_pong: bool,
    /// How many times it plays from one end to the other, or 0 for ever.
    pub passes: usize,
}

impl Frames {
    /// Reads a picture, an animation, or an exported sheet with the picture that it names.
    pub fn read(
        path: &str,
        read: &mut dyn FnMut(&str) -> Result<Vec<u8>, Error>,
        key: Key,
    ) -> Result<Self, Error> {
        let bytes = read(path)?;
        // An Aseprite file starts with its length, which may look like a brace.
        match exported::is_json(&bytes) && !aseprite::has_signature(&bytes) {
            true => exported::decode(path, &bytes, read, key),
            false => decode(path, &bytes, key),
        }
    }

    fn still(image: Image) -> Self {
        Self {
            image,
            durations: Vec::new(),
            tags: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.durations.len().max(1)
    }

    pub fn size(&self) -> Size {
        (self.image.width, self.image.height / self.count())
    }

    pub fn into_first(self) -> Image {
        let ((width, height), mut image) = (self.size(), self.image);
        image.dots.truncate(width * height);
        Image { height, ..image }
    }
}

pub fn decode(path: &str, bytes: &[u8], key: Key) -> Result<Frames, Error> {
    if aseprite::has_signature(bytes) {
        return aseprite::decode(path, bytes, key);
    }
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => png::decode(path, bytes, key).map(Frames::still),
        Ok(ImageFormat::Gif) => bitmaps::decode_gif(path, bytes, key),
        Ok(format @ (ImageFormat::Bmp | ImageFormat::Jpeg)) => {
            bitmaps::decode(path, bytes, format, key).map(Frames::still)
        }
        _ => {
            let kind = crate::files::describe(bytes);
            let problem =
                format!("it is {kind}; a picture is a PNG, GIF, BMP, JPEG or Aseprite file");
            Err(Error::in_file(path, problem))
        }
    }
}

/// Refuses a size before memory is taken for it.
pub fn check_size(path: &str, (width, height): Size, frames: usize) -> Result<(), Error> {
    let problem = if width == 0 || height == 0 || frames == 0 {
        "it has no dots".to_owned()
    } else if frames > MAX_FRAMES {
        format!("it has more than {MAX_FRAMES} frames")
    } else if width.max(height) > MAX_SIDE || width * height > MAX_DOTS / frames {
        let times = match frames {
            1 => String::new(),
            _ => format!(" in {frames} frames"),
        };
        let limits = format!("{MAX_SIDE} dots a side and {MAX_DOTS} in all");
        format!("{width}x{height}{times} is too large; the limits are {limits}")
    } else {
        return Ok(());
    };
    Err(Error::in_file(path, problem))
}
