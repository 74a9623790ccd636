//! The JSON file that Aseprite exports with a sheet: where each frame lies in the picture.

use super::{Frames, Tag, check_size};
use crate::Error;
use crate::graphics::image::{Image, Key, Piece};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use std::fmt;

#[derive(Deserialize)]
#[serde(expecting = "a sheet that Aseprite exported")]
struct Export {
    #[serde(deserialize_with = "array_or_hash")]
    frames: Vec<Frame>,
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame")]
struct Frame {
    #[serde(default)]
    filename: String,
    /// Its place in the picture.
    frame: Rectangle,
    #[serde(default)]
    rotated: bool,
    /// What trimming left of it.
    sprite_source_size: Rectangle,
    source_size: Extent,
    #[serde(default = "usual_duration")]
    duration: u16,
}

/// Packers other than Aseprite write none.
fn usual_duration() -> u16 {
    100
}

#[derive(Deserialize)]
struct Rectangle {
    x: u16,
    y: u16,
    w: u16,
    h: u16,
}

#[derive(Deserialize)]
struct Extent {
    w: u16,
    h: u16,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    size: Option<Extent>,
    #[serde(default)]
    frame_tags: Vec<FrameTag>,
    #[serde(default)]
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
struct Layer {
    name: String,
}

#[derive(Deserialize)]
struct FrameTag {
    name: String,
    from: usize,
    to: usize,
    direction: Direction,
    /// A number, which Aseprite writes as a string.
    repeat: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

/// In the hash form the frames are in the order of the file, not of their names.
fn array_or_hash<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Frame>, D::Error> {
    struct List;

    impl<'de> Visitor<'de> for List {
        type Value = Vec<Frame>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an array or a hash of frames")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Vec<Frame>, A::Error> {
            std::iter::from_fn(|| array.next_element().transpose()).collect()
        }

        fn visit_map<A: MapAccess<'de>>(self, mut hash: A) -> Result<Vec<Frame>, A::Error> {
            std::iter::from_fn(|| hash.next_entry().transpose())
                .map(|entry| entry.map(|(filename, frame)| Frame { filename, ..frame }))
                .collect()
        }
    }

    deserializer.deserialize_any(List)
}

pub fn is_json(bytes: &[u8]) -> bool {
    let start = x4k_cart::decode_text(&bytes[..bytes.len().min(512)]);
    start.trim_start().starts_with('{')
}

pub fn decode(
    path: &str,
    bytes: &[u8],
    read: &mut dyn FnMut(&str) -> Result<Vec<u8>, Error>,
    key: Key,
) -> Result<Frames, Error> {
    let wrong = |problem: String| Error::in_file(path, problem);
    let Export { frames, meta } = serde_json::from_str(&x4k_cart::decode_text(bytes))
        .map_err(|error| wrong(format!("not a sheet that Aseprite exported ({error})")))?;
    if has_split_layers(&frames, &meta.layers) {
        let problem = "each layer has frames of its own; export it without Split Layers";
        return Err(wrong(problem.to_owned()));
    }
    let largest = |side: fn(&Frame) -> u16| frames.iter().map(side).max().unwrap_or(0).into();
    let size = (
        largest(|frame| frame.source_size.w),
        largest(|frame| frame.source_size.h),
    );
    check_size(path, size, frames.len())?;

    let picture = picture_path(path, meta.image.as_deref());
    let image = (read(&picture))
        .and_then(|bytes| Image::decode_keyed(&picture, &bytes, key))
        .map_err(|error| wrong(error.to_string()))?;
    if let Some(Extent { w, h }) = meta.size
        && (w.into(), h.into()) != (image.width, image.height)
    {
        return Err(wrong(format!(
            "it describes a picture of {w}x{h}, but {picture} is {}x{}; export both again",
            image.width, image.height
        )));
    }
    let pieces = (frames.iter().enumerate())
        .map(|(number, frame)| {
            piece(frame, &image).map_err(|problem| wrong(format!("frame {number} {problem}")))
        })
        .collect::<Result<Vec<_>, _>>()?;
    let tags = meta.frame_tags.into_iter().map(tag);
    Ok(Frames {
        image: Image {
            path: path.to_owned(),
            ..image.stack(&pieces, size)
        },
        durations: frames.iter().map(|frame| frame.duration.into()).collect(),
        tags: tags.collect::<Result<_, _>>().map_err(wrong)?,
    })
}

/// Aseprite then puts the layer into each frame's name: `hero (Body) 0.aseprite`.
fn has_split_layers(frames: &[Frame], layers: &[Layer]) -> bool {
    let layer_of = |frame: Option<&Frame>| {
        let name = &frame?.filename;
        (layers.iter()).position(|layer| name.contains(&format!("({})", layer.name)))
    };
    let ends = layer_of(frames.first()).zip(layer_of(frames.last()));
    ends.is_some_and(|(first, last)| first != last)
}

/// Older versions name the picture by its whole path on the artist's machine; it is then looked
/// for beside the JSON file.
fn picture_path(json: &str, image: Option<&str>) -> String {
    let Some(image) = image.map(|image| image.replace('\\', "/")) else {
        return format!(
            "{}.png",
            json.rsplit_once('.').map_or(json, |parts| parts.0)
        );
    };
    let is_absolute = image.starts_with('/') || image.get(1..2) == Some(":");
    let relative = match image.rsplit_once('/') {
        Some((_, name)) if is_absolute => name,
        _ => &image,
    };
    let folder = &json[..json.rfind('/').map_or(0, |slash| slash + 1)];
    format!("{folder}{relative}")
}

fn piece(frame: &Frame, image: &Image) -> Result<Piece, String> {
    if frame.rotated {
        return Err("is rotated; export the sheet without rotation".to_owned());
    }
    let numbers = |&Rectangle { x, y, w, h }| [x, y, w, h].map(usize::from);
    let [x, y, width, height] = numbers(&frame.frame);
    let [left, top, kept_width, kept_height] = numbers(&frame.sprite_source_size);
    if x + width > image.width || y + height > image.height {
        return Err(format!("reaches beyond the edge of {}", image.path));
    }
    if kept_width > width
        || kept_height > height
        || left + kept_width > frame.source_size.w.into()
        || top + kept_height > frame.source_size.h.into()
    {
        return Err(
            "has a `spriteSourceSize` that does not fit its `frame` and `sourceSize`".into(),
        );
    }
    Ok(Piece {
        // The rectangle includes any inner padding.
        from: (x + (width - kept_width) / 2, y + (height - kept_height) / 2),
        size: (kept_width, kept_height),
        to: (left, top),
    })
}

fn tag(tag: FrameTag) -> Result<Tag, String> {
    use Direction::{Pingpong, PingpongReverse, Reverse};
    let repeat = tag.repeat.as_deref().unwrap_or("0");
    let passes: u16 = (repeat.parse())
        .map_err(|_| format!("the tag {:?} has a `repeat` of {repeat:?}", tag.name))?;
    Ok(Tag {
        name: tag.name,
        first: tag.from,
        last: tag.to,
        is_reversed: matches!(tag.direction, Reverse | PingpongReverse),
        is_ping_pong: matches!(tag.direction, Pingpong | PingpongReverse),
        passes: passes.into(),
    })
}
