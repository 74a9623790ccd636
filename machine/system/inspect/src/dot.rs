//! What one dot of the picture is made of.

use std::fmt;
use std::ops::Range;

use x4k_console::Console;
use x4k_video::{
    BgControl, Cell, Colour, Depth, Enable, GraphicLayout, Layers, SPRITES_PER_LINE, Scan, Sprite,
    Timing, Video, address,
};

use crate::attribution::Subject;
use crate::control::has_entered;
use crate::past::{Pace, Past, Rerun};

const TEXT_SIDE: usize = 1024;
const TEXT_PLANE_BYTES: usize = 0x2_0000;
const PAGE_BYTES: usize = 0x8_0000;
/// The coordinates of sprites and BG have ten bits.
const WRAP: i32 = 1024;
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

/// A dot of a sprite or a BG cell, before its colour is looked up.
#[derive(Clone, Copy)]
struct CellDot {
    part: Part,
    /// A clear dot of a BG cell still has its palette block.
    index: u8,
    pattern_word: u32,
}

impl CellDot {
    fn new(part: Part, cell: Cell, side: usize, (x, y): (usize, usize), video: &Video) -> Self {
        let index = video.sprites().cell_dot(cell, side, x, y);
        let flip = |at, is_flipped| if is_flipped { side - 1 - at } else { at };
        let (x, y) = (
            flip(x, cell.flips_horizontally()),
            flip(y, cell.flips_vertically()),
        );
        let offset = usize::from(cell.pattern()) * side * side / 2 + x / 8 * 64 + y * 4 + x % 8 / 2;
        Self {
            part: index.map_or(Part::Backdrop, |_| part),
            index: index.unwrap_or(cell.palette() << 4),
            pattern_word: address::PATTERNS + offset as u32,
        }
    }
}

/// The sprite controller works ahead of the beam, so its parts are taken at their own times.
struct Probe {
    x: usize,
    y: usize,
    line: u16,
    hidden: Layers,
    sprite: Option<(CellDot, Depth)>,
    planes: [Option<CellDot>; 2],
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

impl Probe {
    fn new(x: usize, y: usize, timing: &Timing, hidden: Layers) -> Self {
        let lines = match timing.scan() {
            Scan::Progressive => y,
            Scan::Doubled => 2 * y + 1,
            Scan::Interlaced => y / 2,
        };
        Self {
            x,
            y,
            line: timing.first_visible_line() + lines as u16,
            hidden,
            sprite: None,
            planes: [None; 2],
        }
    }

    fn take_all(&mut self, console: &Console) -> Dot {
        self.take_sprite(&console.chips().video);
        self.take_planes(&console.chips().video);
        self.mix(console)
    }

    /// The dot's place on the sprite screen, if the controller is showing anything.
    fn on_sprite_screen(&self, video: &Video) -> Option<(i32, i32)> {
        let (chip, timing) = (video.sprites(), video.timing());
        let is_odd = timing.scan() == Scan::Interlaced && self.y % 2 == 1;
        let x = self.x as i32 - chip.mode().shift_in_dots(&timing);
        (chip.control().contains(BgControl::DISPLAY) && timing.mode().has_sprites())
            .then(|| (x, chip.row_on_line(self.line, is_odd, &timing) as i32))
    }

    fn take_sprite(&mut self, video: &Video) {
        let side = usize::from(Sprite::SIZE);
        self.sprite = self.on_sprite_screen(video).and_then(|(x, y)| {
            let within = |at: i32, corner: i32| (at - corner).rem_euclid(WRAP) as usize;
            (video.sprites().sprites().enumerate())
                .filter(|(_, it)| it.depth != Depth::Hidden && within(y, it.position().1) < side)
                .take(SPRITES_PER_LINE)
                .filter(|(_, sprite)| within(x, sprite.position().0) < side)
                .map(|(number, sprite)| {
                    let (part, (left, top)) = (Part::Sprite { number, sprite }, sprite.position());
                    let at = (within(x, left), within(y, top));
                    (
                        CellDot::new(part, sprite.cell, side, at, video),
                        sprite.depth,
                    )
                })
                .find(|(dot, _)| dot.part != Part::Backdrop)
                .filter(|_| !self.hidden.contains(Layers::SPRITES))
        });
    }

    fn take_planes(&mut self, video: &Video) {
        let (chip, side) = (video.sprites(), video.sprites().mode().cell_size());
        self.planes = [(0, Layers::BG0), (1, Layers::BG1)].map(|(plane, layer)| {
            let (x, y) = self
                .on_sprite_screen(video)
                .filter(|_| !self.hidden.contains(layer))?;
            let (map, scroll) = (chip.shown_map(plane)?, chip.bg_scroll(plane));
            let [x, y] = [(x, scroll.x), (y, scroll.y)]
                .map(|(at, scroll)| (at + i32::from(scroll)).rem_euclid(WRAP) as usize);
            let (column, row) = (x / side % MAP_CELLS, y / side % MAP_CELLS);
            let cell = chip.map_cell(map, column, row);
            let part = Part::Bg {
                plane,
                map,
                column,
                row,
                cell,
            };
            Some(CellDot::new(part, cell, side, (x % side, y % side), video))
        });
    }

    /// Text, sprites and BG from the front, each with whether it is in front of the graphics. The
    /// last is what shows if all are clear.
    fn upper_layers(&self, video: &Video) -> Vec<(Layer, bool)> {
        let (enable, ranks) = (video.controller().enable(), video.controller().priorities());
        let at_depth = |depth| self.sprite.filter(|it| it.1 == depth).map(|it| it.0);
        let [front, rear] = self.planes;
        let cells = [
            at_depth(Depth::Front),
            front,
            at_depth(Depth::Between),
            rear,
            at_depth(Depth::Behind),
        ];
        let cells = (cells.into_iter().flatten()).filter(|_| enable.contains(Enable::SPRITES));
        let colour = |dot: CellDot| Layer {
            pattern_word: (dot.part != Part::Backdrop).then_some(dot.pattern_word),
            ..Layer::in_palette(dot.part, SPRITE_PALETTE + usize::from(dot.index), video)
        };
        let (solid, clear): (Vec<Layer>, Vec<Layer>) =
            cells.map(colour).partition(Layer::is_opaque);

        let (x, y) = video.crtc().text_origin(self.y);
        let (x, y) = ((x + self.x) % TEXT_SIDE, y % TEXT_SIDE);
        let shows_text = enable.contains(Enable::TEXT)
            && !video.crtc().text_is_storage()
            && !self.hidden.contains(Layers::TEXT);
        let dot = PlaneDot { page: None, x, y };
        let text = Some(usize::from(dot.value(video)))
            .filter(|&value| shows_text && value != 0)
            .map(|value| Layer::in_palette(Part::Plane(dot), SPRITE_PALETTE + value, video));

        let text_is_upper = ranks.text_rank() <= ranks.sprite_rank();
        let is_in_front = |is_upper: bool| ranks.graphic_rank() >= 2 - u16::from(is_upper);
        let mut layers = Vec::from_iter(
            solid
                .into_iter()
                .map(|it| (it, is_in_front(!text_is_upper))),
        );
        if let Some(text) = text {
            let index = if text_is_upper { 0 } else { layers.len() };
            layers.insert(index, (text, is_in_front(text_is_upper)));
        }
        let block = (clear.into_iter()).rfind(|it| it.palette_entry != Some(SPRITE_PALETTE));
        let backdrop = block.unwrap_or(Layer::in_palette(Part::Backdrop, SPRITE_PALETTE, video));
        layers.push((backdrop, is_in_front(block.is_some() && !text_is_upper)));
        layers
    }

    /// The graphic pages from the front, each with whether its dot is marked for special priority or
    /// translucency. The last is what shows if all are clear.
    fn pages(&self, video: &Video) -> Vec<(Layer, bool)> {
        let (controller, layout) = (video.controller(), video.controller().graphic_layout());
        let (slots, enable) = (4 / layout.pages(), controller.enable());
        let has_effect = enable & (Enable::EFFECT | Enable::BLEND_ALL) == Enable::EFFECT;
        let page_at = |depth: usize| {
            let slot = controller.priorities().page(depth * slots);
            let (page, side) = (slot / slots, layout.page_size());
            let scrolled = if layout == GraphicLayout::Large {
                0
            } else {
                slot
            };
            let (x, y) = video.crtc().graphic_origin(scrolled, self.y);
            let (mut x, mut y) = ((x + self.x) % side, y % side);
            if layout == GraphicLayout::Large {
                // Each slot supplies a quarter.
                let quarter = controller.priorities().page(y / 512 * 2 + x / 512);
                (x, y) = (x % 512 + quarter % 2 * 512, y % 512 + quarter / 2 * 512);
            }
            let dot = PlaneDot {
                page: Some((layout, page)),
                x,
                y,
            };
            let is_shown =
                controller.shows_graphic_depth(depth) && self.hidden.bits() >> page & 1 == 0;
            let value = Some(dot.value(video)).filter(|&value| is_shown && value != 0)?;
            let marks_by_value = has_effect && enable.contains(Enable::MARK_BY_VALUE);
            let is_marking = marks_by_value && (depth == 0 || enable.contains(Enable::TRANSLUCENT));
            let layer = |value: u16| match layout {
                GraphicLayout::Colours65536 => Layer {
                    part: Part::Plane(dot),
                    palette_entry: None,
                    colour: video.palette().direct(value),
                    pattern_word: None,
                },
                _ => Layer::in_palette(Part::Plane(dot), value.into(), video),
            };
            let mark = match layout {
                _ if marks_by_value => value & u16::from(depth == 0),
                GraphicLayout::Colours65536 => layer(value | 1).colour.0,
                _ => layer(value & !1).colour.0,
            };
            Some((
                layer(value & !u16::from(is_marking)),
                has_effect && mark & 1 == 1,
            ))
        };
        let backdrop = (Layer::in_palette(Part::Backdrop, 0, video), false);
        let pages = (0..layout.pages()).filter_map(page_at);
        (pages.chain(controller.shows_graphics().then_some(backdrop))).collect()
    }

    fn mix(&self, console: &Console) -> Dot {
        const GRAPHICS_ALONE: u16 = 3;
        let video = &console.chips().video;
        let (upper, pages) = (self.upper_layers(video), self.pages(video));
        let (enable, (survivor, is_in_front)) = (video.controller().enable(), upper[0]);
        let is_marked = pages.first().is_some_and(|(_, is_marked)| *is_marked);
        let has_priority = is_marked && !enable.contains(Enable::TRANSLUCENT);
        let upper_shows = pages.first().is_none_or(|(graphic, _)| {
            video.controller().priorities().graphic_rank() != GRAPHICS_ALONE
                && survivor.colour.0 != 0
                && (is_in_front && !has_priority || graphic.colour.0 == 0)
        });
        let in_order = if upper_shows {
            [upper, pages]
        } else {
            [pages, upper]
        };
        let mut layers = Vec::from_iter(in_order.into_iter().flatten().map(|(layer, _)| layer));
        let shown = layers.remove(0);
        layers.retain(Layer::is_opaque);
        layers.insert(0, shown);
        Dot {
            x: self.x,
            y: self.y,
            clock: console.clock(),
            layers,
            may_be_blended: !upper_shows
                && (enable.contains(Enable::BLEND_ALL) || is_marked && !has_priority),
        }
    }
}
