//! The chunks that bear on a sprite's look and timing. The others are stepped over unread.

use crate::graphics::image::{Rgba, Size};
use crate::graphics::readers::{MAX_FRAMES, Tag};
use aseprite_loader::binary::chunk::{Chunk, parse_chunk};
use aseprite_loader::binary::chunk_type::ChunkType;
use aseprite_loader::binary::chunks::cel::CelChunk;
use aseprite_loader::binary::chunks::layer::LayerChunk;
use aseprite_loader::binary::chunks::old_palette::OldPaletteChunk;
use aseprite_loader::binary::chunks::tags::{self, AnimationDirection};
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::header::{Header, parse_header};

const MAX_LAYERS: usize = 256;
const FRAME_HEADER_BYTES: usize = 16;
const CHUNK_HEADER_BYTES: usize = 6;
const FRAME_SIGNATURE: [u8; 2] = [0xFA, 0xF1];

pub type Palette = [Rgba; 256];

pub struct Document<'a> {
    pub header: Header,
    /// From the bottom up. A group comes before its layers.
    pub layers: Vec<LayerChunk<'a>>,
    pub tilesets: Vec<TilesetChunk<'a>>,
    pub frames: Vec<Frame<'a>>,
    pub tags: Vec<Tag>,
    /// Files carry an old palette beside the new one, for old versions to read.
    has_new_palette: bool,
}

pub struct Frame<'a> {
    pub duration: u16,
    pub cels: Vec<CelChunk<'a>>,
    palette: Palette,
}

impl<'a> Document<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self, String> {
        let (mut rest, header) = parse_header(file).map_err(|_| "its header is damaged")?;
        if let ColorDepth::Unknown(bits) = header.color_depth {
            return Err(format!("it has {bits} bits a dot"));
        }
        let mut document = Self {
            header,
            layers: Vec::new(),
            tilesets: Vec::new(),
            frames: Vec::new(),
            tags: Vec::new(),
            has_new_palette: false,
        };
        // One too many is enough for the caller to refuse.
        for number in 0..usize::from(header.frames).min(MAX_FRAMES + 1) {
            let offset = |part: &[u8]| part.as_ptr().addr() - file.as_ptr().addr();
            let at = |part: &[u8], problem: &str| {
                format!("frame {number}, byte {}: {problem}", offset(part))
            };
            let bytes = take_sized(&mut rest, FRAME_HEADER_BYTES)
                .ok_or_else(|| at(rest, "the frame is cut short"))?;
            if bytes[4..6] != FRAME_SIGNATURE {
                return Err(at(bytes, "no frame starts there"));
            }
            let mut frame = Frame {
                duration: u16::from_le_bytes([bytes[8], bytes[9]]),
                cels: Vec::new(),
                palette: (document.frames.last()).map_or([[0; 4]; 256], |last| last.palette),
            };
            let mut chunks = &bytes[FRAME_HEADER_BYTES..];
            while !chunks.is_empty() {
                let chunk = take_sized(&mut chunks, CHUNK_HEADER_BYTES)
                    .ok_or_else(|| at(chunks, "the chunk is cut short"))?;
                (document.add(chunk, &mut frame)).map_err(|problem| at(chunk, &problem))?;
            }
            document.frames.push(frame);
        }
        Ok(document)
    }

    fn add(&mut self, bytes: &'a [u8], frame: &mut Frame<'a>) -> Result<(), String> {
        use ChunkType::{Cel, Layer, Palette, Palette0004, Palette0011, Tags, Tileset};
        let kind = match ChunkType::from_repr(u16::from_le_bytes([bytes[4], bytes[5]]).into()) {
            Some(kind @ (Cel | Layer | Tags | Tileset)) => kind,
            Some(kind @ (Palette | Palette0004 | Palette0011)) if self.is_indexed() => kind,
            _ => return Ok(()),
        };
        let (_, chunk) =
            parse_chunk(bytes).map_err(|_| format!("its {kind:?} chunk is damaged"))?;
        match chunk {
            Chunk::Cel(cel) => frame.cels.push(cel),
            Chunk::Layer(layer) => self.layers.push(layer),
            Chunk::Tileset(tileset) => self.tilesets.push(tileset),
            Chunk::Tags(chunk) => {
                for tag in &chunk.tags {
                    self.tags.push(convert_tag(tag)?);
                }
            }
            Chunk::Palette(chunk) => {
                self.has_new_palette = true;
                for (index, entry) in chunk.indices.zip(chunk.entries) {
                    let colour = entry.color;
                    frame.palette[usize::from(index)] =
                        [colour.red, colour.green, colour.blue, colour.alpha];
                }
            }
            _ if self.has_new_palette => {}
            Chunk::Palette0004(old) => apply(&old, &mut frame.palette, |level| level),
            Chunk::Palette0011(old) => apply(&old, &mut frame.palette, |six| six << 2 | six >> 4),
            _ => {}
        }
        match self
            .layers
            .len()
            .max(frame.cels.len())
            .max(self.tilesets.len())
        {
            ..=MAX_LAYERS => Ok(()),
            _ => Err(format!("it has more than {MAX_LAYERS} layers")),
        }
    }

    pub fn size(&self) -> Size {
        (self.header.width.into(), self.header.height.into())
    }

    pub fn is_indexed(&self) -> bool {
        self.header.color_depth == ColorDepth::Indexed
    }

    /// A frame's colours as the background layer has them, with no transparent index.
    pub fn background_palette(&self, frame: usize) -> Palette {
        self.frames[frame].palette
    }

    pub fn palette(&self, frame: usize) -> Palette {
        let mut palette = self.background_palette(frame);
        palette[usize::from(self.header.transparent_index)] = [0; 4];
        palette
    }
}

/// Splits off a frame or a chunk, which starts with its own length.
fn take_sized<'a>(bytes: &mut &'a [u8], least: usize) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(*bytes.first_chunk()?) as usize;
    (length >= least).then(|| bytes.split_off(..length))?
}

fn apply(old: &OldPaletteChunk, palette: &mut Palette, widen: fn(u8) -> u8) {
    let mut start = 0;
    for packet in &old.packets {
        start += usize::from(packet.entries_to_skip);
        for (entry, colour) in palette.iter_mut().skip(start).zip(&packet.colors) {
            *entry = [
                widen(colour.red),
                widen(colour.green),
                widen(colour.blue),
                255,
            ];
        }
        start += packet.colors.len();
    }
}

fn convert_tag(tag: &tags::Tag) -> Result<Tag, String> {
    let (is_reversed, is_ping_pong) = match tag.animation_direction {
        AnimationDirection::Forward => (false, false),
        AnimationDirection::Reverse => (true, false),
        AnimationDirection::PingPong => (false, true),
        AnimationDirection::PingPongReverse => (true, true),
        AnimationDirection::Unknown(_) => {
            return Err(format!("the tag {:?} has an unknown direction", tag.name));
        }
    };
    Ok(Tag {
        name: tag.name.to_owned(),
        first: usize::from(*tag.frames.start()),
        last: usize::from(*tag.frames.end()),
        is_reversed,
        is_ping_pong,
        passes: tag.animation_repeat.into(),
    })
}
