//! The ids of a tile layer, in each of Tiled's encodings.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::element::Element;
use crate::Error;

/// Reads the `count` ids of `block`, which is `data` itself or one of its chunks.
pub fn decode(data: &Element, block: &Element, count: usize) -> Result<Vec<u32>, Error> {
    let ids = match data.get("encoding") {
        Some("csv") => csv(&block.text, count).map_err(|problem| block.error(problem))?,
        Some("base64") => packed(&block.text, data.get("compression"), count)
            .map_err(|error| block.error(format!("the tiles cannot be unpacked: {error}")))?,
        Some(other) => return Err(data.error(format!("`{other}` is not an encoding of Tiled's"))),
        None => (block.all("tile"))
            .map(|tile| Ok(tile.integer("gid")?.unwrap_or(0)))
            .collect::<Result<_, Error>>()?,
    };
    match ids.len() {
        found if found == count => Ok(ids),
        found if found < count => Err(block.error(format!("it has {found} of its {count} tiles"))),
        _ => Err(block.error(format!("it has more than its {count} tiles"))),
    }
}

fn csv(text: &str, count: usize) -> Result<Vec<u32>, String> {
    let ids = text.trim().split_terminator(',').map(str::trim);
    let parse = |(index, id): (usize, &str)| {
        (id.parse()).map_err(|_| format!("tile {} is `{id:.20}`, not an id", index + 1))
    };
    ids.take(count + 1).enumerate().map(parse).collect()
}

fn packed(text: &str, compression: Option<&str>, count: usize) -> io::Result<Vec<u32>> {
    let text = String::from_iter(text.split_ascii_whitespace());
    let packed = STANDARD.decode(text).map_err(io::Error::other)?;
    let packed = packed.as_slice();
    let reader: Box<dyn Read> = match compression {
        None => Box::new(packed),
        Some("zlib") => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        Some("gzip") => Box::new(flate2::bufread::GzDecoder::new(packed)),
        Some("zstd") => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(io::Error::other)?)
        }
        Some(other) => {
            let problem = format!("`{other}` is not zlib, gzip or zstd");
            return Err(io::Error::other(problem));
        }
    };
    let mut bytes = Vec::new();
    (reader.take(4 * (count as u64 + 1))).read_to_end(&mut bytes)?;
    match bytes.as_chunks() {
        (ids, []) => Ok(ids.iter().copied().map(u32::from_le_bytes).collect()),
        _ => Err(io::Error::other("the last id is cut short")),
    }
}
