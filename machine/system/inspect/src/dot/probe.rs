//! Works out one dot from the chips' state, by the rules that the mixer applies to whole lines.

use x4k_console::Console;
use x4k_video::{
    BgControl, Cell, Depth, Enable, GraphicLayout, Layers, SPRITES_PER_LINE, Scan, Sprite, Timing,
    Video, address,
};

use super::{Dot, Layer, MAP_CELLS, Part, PlaneDot, SPRITE_PALETTE};

const TEXT_SIDE: usize = 1024;
/// The coordinates of sprites and BG have ten bits.
const WRAP: i32 = 1024;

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
pub(super) struct Probe {
    x: usize,
    y: usize,
    pub line: u16,
    hidden: Layers,
    sprite: Option<(CellDot, Depth)>,
    planes: [Option<CellDot>; 2],
}

impl Probe {
    pub fn new(x: usize, y: usize, timing: &Timing, hidden: Layers) -> Self {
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

    pub fn take_all(&mut self, console: &Console) -> Dot {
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

    pub fn take_sprite(&mut self, video: &Video) {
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

    pub fn take_planes(&mut self, video: &Video) {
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

    pub fn mix(&self, console: &Console) -> Dot {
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
