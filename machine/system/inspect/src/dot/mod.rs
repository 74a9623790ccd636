//! What one dot of the picture is made of.

mod probe;

use std::fmt;
use std::ops::Range;

use x4k_console::Console;
use x4k_video::{Cell, Colour, GraphicLayout, Layers, Sprite, Video, address};

use self::probe::Probe;
use crate::attribution::Subject;
use crate::control::has_entered;
use crate::past::{Pace, Past, Rerun};

const TEXT_PLANE_BYTES: usize = 0x2_0000;
const PAGE_BYTES: usize = 0x8_0000;
const MAP_CELLS: usize = 64;
/// The palette of text, sprites and BG follows that of the graphics.
const SPRITE_PALETTE: usize = 256;

/// A dot of the text plane, or of a graphic page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlaneDot {
    pub page: Option<(GraphicLayout, usize)>,
    pub x: usize,
    pub y: usize,
}

impl PlaneDot {
    pub(crate) fn value(&self, video: &Video) -> u16 {
        match self.page {
            Some((layout, page)) => video.graphics().dot(layout, page, self.x, self.y),
            None => video.text().dot(self.x, self.y).into(),
        }
    }

    /// The words by which it can be written: one text write may reach every plane, and the CPU may
    /// see the pages in another layout than the screen does.
    pub(crate) fn addresses(&self) -> [Range<u32>; 4] {
        let (x, y) = (self.x, self.y);
        std::array::from_fn(|plane| {
            let (base, offset) = match self.page {
                Some((GraphicLayout::Large, _)) => (address::GRAPHIC_VRAM, (y * 1024 + x) * 2),
                Some(_) => (
                    address::GRAPHIC_VRAM,
                    plane * PAGE_BYTES + (y * 512 + x) * 2,
                ),
                None => (
                    address::TEXT_VRAM,
                    plane * TEXT_PLANE_BYTES + y * 128 + x / 16 * 2,
                ),
            };
            base + offset as u32..base + offset as u32 + 2
        })
    }
}

/// Where a layer's dot comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    Sprite {
        number: usize,
        sprite: Sprite,
    },
    Bg {
        plane: usize,
        map: usize,
        column: usize,
        row: usize,
        cell: Cell,
    },
    Plane(PlaneDot),
    /// What shows where nothing is drawn.
    Backdrop,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Sprite { number, sprite } => {
                let (x, y) = sprite.position();
                write!(f, "Sprite {number} at {x}, {y}: {}", sprite.cell)
            }
            Self::Bg {
                plane,
                column,
                row,
                cell,
                ..
            } => {
                write!(f, "BG{plane}, cell {column}, {row}: {cell}")
            }
            Self::Plane(PlaneDot { page: None, x, y }) => write!(f, "Text plane at {x}, {y}"),
            Self::Plane(PlaneDot {
                page: Some((_, page)),
                x,
                y,
            }) => {
                write!(f, "Graphic page {page} at {x}, {y}")
            }
            Self::Backdrop => f.write_str("Backdrop"),
        }
    }
}

/// What one layer has at a dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layer {
    pub part: Part,
    /// From 0 to 511. With 65536 colours there is none.
    pub palette_entry: Option<usize>,
    pub colour: Colour,
    /// The word of pattern memory that holds a sprite's or a cell's dot.
    pattern_word: Option<u32>,
}

impl Layer {
    /// The address of its palette entry.
    pub fn palette_address(&self) -> Option<u32> {
        Some(address::GRAPHIC_PALETTE + 2 * self.palette_entry? as u32)
    }

    /// The writes that have made it what it is, the one that put it there first.
    pub fn causes(&self) -> Vec<(&'static str, Subject)> {
        let word = |offset: usize, base: u32| Subject::word(base + offset as u32);
        let mut causes = match self.part {
            Part::Sprite { number, .. } => {
                vec![("Placed", word(number * 8, address::SPRITE_TABLE))]
            }
            Part::Bg {
                plane,
                map,
                column,
                row,
                ..
            } => vec![
                (
                    "Placed",
                    word((row * MAP_CELLS + column) * 2, address::BG_MAPS[map]),
                ),
                ("Scrolled", word(plane * 4, address::BG_SCROLL)),
            ],
            Part::Plane(dot) => {
                let pair = dot
                    .page
                    .map_or(0, |(layout, page)| 1 + page * 4 / layout.pages());
                let scroll = Subject::word(address::crtc_register(10 + 2 * pair));
                vec![("Drawn", Subject::Dot(dot)), ("Scrolled", scroll)]
            }
            Part::Backdrop => Vec::new(),
        };
        causes.extend(self.pattern_word.map(|at| ("Pattern", Subject::word(at))));
        causes.extend(
            self.palette_address()
                .map(|at| ("Colour", Subject::word(at))),
        );
        causes
    }

    fn is_opaque(&self) -> bool {
        self.part != Part::Backdrop
    }

    fn in_palette(part: Part, entry: usize, video: &Video) -> Self {
        let colour = match entry {
            ..SPRITE_PALETTE => video.palette().graphic(entry as u8),
            _ => video.palette().sprite(entry as u8),
        };
        Self {
            part,
            palette_entry: Some(entry),
            colour,
            pattern_word: None,
        }
    }
}

/// A dot of the picture, as it was when the beam last drew it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dot {
    pub x: usize,
    pub y: usize,
    /// When that was.
    pub clock: u64,
    /// The one that shows, and then the others that have a dot there.
    pub layers: Vec<Layer>,
    /// It is translucent, so the screen may show a blend with what is behind.
    pub may_be_blended: bool,
}

impl Dot {
    /// Plays the last frame again, so that raster effects count. Without a past, it goes by the
    /// chips as they are.
    pub fn at(past: &dyn Past, x: usize, y: usize, hidden: Layers) -> Self {
        let present = past.present();
        let timing = present.chips().video.timing();
        let mut probe = Probe::new(x, y, &timing, hidden);
        let mut dot = probe.take_all(present);
        let span = (timing.frame_clocks() + 4.0 * timing.line_clocks()) as u64;
        let clocks = present.clock().saturating_sub(span)..present.clock();
        let (blank, mut last_line) = (timing.horizontal().as_swept(), None);
        let first_dot = (blank.sync + blank.back_porch) as u16 * 8;
        let mut look = |console: &Console| {
            let (beam, video) = (console.beam(), &console.chips().video);
            // Counted from 1, so that the line before the first can be told.
            let swept = beam.line + u16::from(beam.dot >= first_dot);
            let last = last_line.replace(swept).unwrap_or(swept);
            let has_swept =
                |ahead| has_entered((probe.line + 1).saturating_sub(ahead), last, swept);
            let [sprites, planes, rest] = [2, 1, 0].map(has_swept);
            if sprites {
                probe.take_sprite(video);
            }
            if planes {
                probe.take_planes(video);
            }
            if rest {
                dot = probe.mix(console);
            }
        };
        if let Some(mut rerun) = Rerun::over(past, clocks) {
            rerun.finish(past, Pace::Instructions, &mut look);
        }
        dot
    }

    /// By the chips as they are now, which is quick.
    pub fn now(console: &Console, x: usize, y: usize, hidden: Layers) -> Self {
        Probe::new(x, y, &console.chips().video.timing(), hidden).take_all(console)
    }
}
