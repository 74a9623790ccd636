//! Drawing a frame's visible layers over each other, as Aseprite exports them.

use super::blend::{blend, scale};
use super::cels::{Samples, Unpacker};
use super::document::Document;
use crate::graphics::image::{Rgba, Size};
use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags, LayerType};
use aseprite_loader::binary::color_depth::ColorDepth;

/// In the header's flags: the layers' opacities count, and the groups' too.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_HAVE_OPACITY: u32 = 2;
/// In a layer's flags: it is only there to be traced.
const REFERENCE: u16 = 0x40;
/// Each takes a canvas while its layers are drawn.
const MAX_BLENDED_GROUPS: usize = 4;

pub struct Canvas {
    pub colours: Vec<Rgba>,
    /// For an indexed file, the top layer's number for each dot.
    pub indices: Vec<u8>,
}

/// Where a layer stands in the tree of groups.
#[derive(Clone, Copy)]
struct Standing {
    is_shown: bool,
    /// The group on whose canvas it is drawn, if not on the frame's.
    blended_in: Option<usize>,
}

pub struct Flattener<'a> {
    document: &'a Document<'a>,
    unpacker: Unpacker<'a>,
    standings: Vec<Standing>,
}

impl<'a> Flattener<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        let mut standings: Vec<Standing> = Vec::new();
        for (index, layer) in document.layers.iter().enumerate() {
            let below = &document.layers[..index];
            let parent = (below.iter()).rposition(|other| other.child_level < layer.child_level);
            let is_visible =
                layer.flags.contains(LayerFlags::VISIBLE) && layer.flags.bits() & REFERENCE == 0;
            standings.push(Standing {
                is_shown: is_visible && parent.is_none_or(|parent| standings[parent].is_shown),
                blended_in: parent.and_then(|parent| {
                    let is_blended = is_blended_group(document, &below[parent]);
                    is_blended
                        .then_some(parent)
                        .or(standings[parent].blended_in)
                }),
            });
        }
        Self {
            document,
            unpacker: Unpacker::new(document),
            standings,
        }
    }

    pub fn flatten(&mut self, frame: usize) -> Result<Canvas, String> {
        let document = self.document;
        let is_stray = |cel: &&CelChunk| usize::from(cel.layer_index) >= document.layers.len();
        if let Some(cel) = document.frames[frame].cels.iter().find(is_stray) {
            return Err(format!(
                "a cel is on layer {}, which is missing",
                cel.layer_index
            ));
        }
        let (width, height) = document.size();
        let mut indices = vec![document.header.transparent_index; width * height];
        let colours = self.draw(frame, None, 0, &mut indices)?;
        Ok(Canvas { colours, indices })
    }

    /// Draws the layers of a blended group, or those that are in none.
    fn draw(
        &mut self,
        frame: usize,
        group: Option<usize>,
        depth: usize,
        indices: &mut [u8],
    ) -> Result<Vec<Rgba>, String> {
        let document = self.document;
        if depth > MAX_BLENDED_GROUPS {
            return Err(format!(
                "more than {MAX_BLENDED_GROUPS} blended groups are nested"
            ));
        }
        let mut members = Vec::from_iter(
            (self.standings.iter().enumerate())
                .filter(|(_, standing)| standing.is_shown && standing.blended_in == group)
                .map(|(index, _)| (index, cel_at(document, frame, index))),
        );
        // A z-index moves a cel that many layers up, and wins a tie in the same direction.
        members.sort_by_key(|&(index, cel)| {
            let z = cel.map_or(0, |cel| isize::from(cel.z_index));
            (index as isize + z, z)
        });

        let mut canvas = vec![[0; 4]; indices.len()];
        for (index, cel) in members {
            let layer = &document.layers[index];
            let in_layer = |problem| format!("layer {:?}: {problem}", layer.name);
            let picture = match cel {
                _ if is_blended_group(document, layer) => {
                    self.unpacker.charge(document.size()).map_err(in_layer)?;
                    Picture {
                        corner: (0, 0),
                        size: document.size(),
                        opacity: 255,
                        colours: self.draw(frame, Some(index), depth + 1, indices)?,
                    }
                }
                Some(cel) => self.picture(frame, cel, indices).map_err(in_layer)?,
                None => continue,
            };
            if let BlendMode::Unknown(mode) = layer.blend_mode {
                return Err(in_layer(format!("its blend mode, {mode}, is unknown")));
            }
            let opacity = match document.header.flags & LAYERS_HAVE_OPACITY {
                0 => picture.opacity,
                _ => scale(picture.opacity, layer.opacity),
            };
            for (dot, place) in picture.placed(document.size()) {
                canvas[place] = blend(
                    layer.blend_mode,
                    canvas[place],
                    picture.colours[dot],
                    opacity,
                );
            }
        }
        Ok(canvas)
    }

    /// Unpacks a cel, and notes the numbers of its dots.
    fn picture(
        &mut self,
        frame: usize,
        cel: &CelChunk,
        indices: &mut [u8],
    ) -> Result<Picture, String> {
        let document = self.document;
        let layer = &document.layers[usize::from(cel.layer_index)];
        let cel = match cel.content {
            CelContent::LinkedCel { frame_position } => {
                cel_at(document, frame_position.into(), cel.layer_index.into())
                    .ok_or("its cel is linked to one that is missing")?
            }
            _ => cel,
        };
        let Samples { size, bytes } = self.unpacker.unpack(&cel.content, layer)?;
        let colours = match document.header.color_depth {
            ColorDepth::Indexed => {
                let palette = match layer.flags.contains(LayerFlags::BACKGROUND) {
                    true => document.background_palette(frame),
                    false => document.palette(frame),
                };
                (bytes.iter().map(|&index| palette[usize::from(index)])).collect()
            }
            ColorDepth::Grayscale => (bytes.as_chunks().0.iter())
                .map(|&[grey, alpha]| [grey, grey, grey, alpha])
                .collect(),
            _ => bytes.as_chunks().0.to_vec(),
        };
        let picture = Picture {
            corner: (cel.x, cel.y),
            size,
            opacity: cel.opacity,
            colours,
        };
        if document.is_indexed() {
            let is_drawn = |&(dot, _): &(usize, usize)| picture.colours[dot][3] != 0;
            for (dot, place) in picture.placed(document.size()).filter(is_drawn) {
                indices[place] = bytes[dot];
            }
        }
        Ok(picture)
    }
}

/// What one layer adds to a frame.
struct Picture {
    corner: (i16, i16),
    size: Size,
    opacity: u8,
    colours: Vec<Rgba>,
}

fn cel_at<'a>(document: &'a Document, frame: usize, layer: usize) -> Option<&'a CelChunk<'a>> {
    let cels = &document.frames.get(frame)?.cels;
    cels.iter()
        .find(|cel| usize::from(cel.layer_index) == layer)
}

/// Whether it is a group whose layers are flattened first, and then blended as one.
fn is_blended_group(document: &Document, layer: &LayerChunk) -> bool {
    layer.layer_type == LayerType::Group
        && document.header.flags & GROUPS_HAVE_OPACITY != 0
        && (layer.opacity, layer.blend_mode) != (255, BlendMode::Normal)
}

impl Picture {
    /// Each of its dots that is on a canvas, with its place there.
    fn placed(&self, (width, height): Size) -> impl Iterator<Item = (usize, usize)> {
        (0..self.colours.len()).filter_map(move |dot| {
            let x = (dot % self.size.0).wrapping_add_signed(self.corner.0.into());
            let y = (dot / self.size.0).wrapping_add_signed(self.corner.1.into());
            (x < width && y < height).then(|| (dot, y * width + x))
        })
    }
}
