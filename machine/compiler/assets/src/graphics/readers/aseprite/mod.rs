//! Aseprite's own files.
//!
//! `aseprite-loader` parses the chunks, but does not draw them: it shows the layers of hidden groups,
//! knows nothing of tilemaps or a cel's opacity and z-index, and has five blend modes wrong.

mod blend;
mod cels;
mod document;
mod flatten;

use super::{Frames, check_size};
use crate::Error;
use crate::graphics::image::{Image, Key};
use document::Document;
use flatten::Flattener;

/// It follows the file's length, where a JPEG has the length of its first segment.
pub fn has_signature(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xE0, 0xA5]) && !bytes.starts_with(&[0xFF, 0xD8, 0xFF])
}

pub fn decode(path: &str, bytes: &[u8], key: Key) -> Result<Frames, Error> {
    let unreadable =
        |problem| Error::in_file(path, format!("not a readable Aseprite file ({problem})"));
    let document = Document::parse(bytes).map_err(unreadable)?;
    let (width, _) = document.size();
    check_size(path, document.size(), document.frames.len())?;

    let mut flattener = Flattener::new(&document);
    let (mut colours, mut indices) = (Vec::new(), Vec::new());
    for frame in 0..document.frames.len() {
        let canvas = flattener
            .flatten(frame)
            .map_err(|problem| Error::in_file(path, format!("frame {frame}: {problem}")))?;
        colours.extend(canvas.colours);
        indices.extend(canvas.indices);
    }

    // An indexed file keeps its numbers, unless blending has made other colours.
    let palette = document.palette(0);
    let is_as_numbered = |(&index, colour): (&u8, &[u8; 4])| {
        let entry = &palette[usize::from(index)];
        entry == colour || entry[3] == 0 && colour[3] == 0
    };
    let image = if document.is_indexed() && indices.iter().zip(&colours).all(is_as_numbered) {
        let dots = indices.into_iter().map(u16::from).collect();
        Image::from_indices(path, width, dots, &palette, key)?
    } else {
        Image::from_rgba(path, width, colours.into_iter(), key)
    };
    Ok(Frames {
        image,
        durations: (document.frames.iter().map(|frame| frame.duration.into())).collect(),
        tags: document.tags,
    })
}
