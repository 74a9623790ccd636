//! The video controller's mixing of one line.
//!
//! 1. The graphic pages become one colour: that of the first whose dot is not 0.
//! 2. Text and sprites compete by their dots, and one survives.
//! 3. The graphics' rank puts them before or behind the survivor.
//! 4. The front one shows unless its colour word is `$0000`.

use bitflags::bitflags;

use crate::controller::{Controller, Enable, Priorities};
use crate::crtc::{Crtc, GraphicLayout};
use crate::graphics::Graphics;
use crate::line::{LINE_CAPACITY, is_opaque, select};
use crate::memory::Memory;
use crate::palette::{Colour, Contrast, Palette};

bitflags! {
    /// Layers that the host can hide for inspection. The program cannot tell.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Layers: u8 {
        /// The graphic pages, numbered as the CPU addresses them.
        const PAGE_0 = 1 << 0;
        const PAGE_1 = 1 << 1;
        const PAGE_2 = 1 << 2;
        const PAGE_3 = 1 << 3;
        const TEXT = 1 << 4;
        const SPRITES = 1 << 5;
        const BG0 = 1 << 6;
        const BG1 = 1 << 7;
    }
}

/// What the mixer reads, for one picture row.
pub(crate) struct Sources<'a> {
    pub controller: &'a Controller,
    pub crtc: &'a Crtc,
    pub graphics: &'a Graphics,
    pub palette: &'a Palette,
    pub contrast: u8,
    pub hidden: Layers,
    pub row: usize,
    /// Palette indices, all 0 if the layer is off.
    pub text: &'a [u8],
    pub sprites: &'a [u8],
}

/// Working room; nothing in it outlasts a line.
#[derive(Clone, Default)]
pub(crate) struct Mixer {
    /// Palette indices of the survivor of text and sprites.
    survivors: Memory<u8, LINE_CAPACITY>,
    /// 1 where the survivor is in front of the graphics.
    survivor_in_front: Memory<u8, LINE_CAPACITY>,
    /// The survivors' colours, and in the end the line's.
    colours: Memory<u16, LINE_CAPACITY>,
    graphic_colours: Memory<u16, LINE_CAPACITY>,
    /// The values of the graphic pages, front first; with 65536 colours, low and high bytes.
    pages: [Memory<u8, LINE_CAPACITY>; 2],
    merged: Memory<u8, LINE_CAPACITY>,
    nibbles: Memory<u8, LINE_CAPACITY>,
}

impl Mixer {
    #[inline(always)]
    pub fn mix(&mut self, sources: &Sources, out: &mut [u32]) {
        let width = out.len();
        let priorities = sources.controller.priorities();
        self.choose_survivors(sources, priorities, width);
        if priorities.graphic_rank() == 3 {
            self.colours[..width].fill(0);
        } else {
            let look_up = |index| sources.palette.sprite(index);
            colour(
                &mut self.colours[..width],
                &self.survivors[..width],
                look_up,
            );
        }
        if sources.controller.shows_graphics() {
            self.colour_graphics(sources, width);
            self.apply_effects(sources, width);
            self.lay_graphics(width);
        }
        let pixels = out.iter_mut().zip(&self.colours[..width]);
        if sources.contrast == Contrast::FULL {
            for (pixel, &word) in pixels {
                *pixel = Colour(word).rgb();
            }
        } else {
            for (pixel, &word) in pixels {
                *pixel = Colour(word).dimmed(sources.contrast);
            }
        }
    }

    #[inline(always)]
    fn choose_survivors(&mut self, sources: &Sources, priorities: Priorities, width: usize) {
        let text_is_upper = priorities.text_rank() <= priorities.sprite_rank();
        let (upper, lower) = if text_is_upper {
            (sources.text, sources.sprites)
        } else {
            (sources.sprites, sources.text)
        };
        // Between two clear dots the sprite layer's palette block counts, and text has none.
        let upper_in_front = u8::from(priorities.graphic_rank() >= 1);
        let lower_in_front = u8::from(priorities.graphic_rank() >= 2);
        let results = self.survivors[..width]
            .iter_mut()
            .zip(&mut self.survivor_in_front[..width]);
        for ((survivor, in_front), (&upper, &lower)) in results.zip(upper.iter().zip(lower)) {
            let upper_wins = is_opaque(upper) | ((upper != 0) & !is_opaque(lower));
            *survivor = select(upper_wins, upper, lower);
            *in_front = select(upper_wins, upper_in_front, lower_in_front);
        }
    }

    #[inline(always)]
    fn colour_graphics(&mut self, sources: &Sources, width: usize) {
        let layout = sources.controller.graphic_layout();
        let colours = &mut self.graphic_colours[..width];
        let nibbles = &mut self.nibbles[..width];
        if layout == GraphicLayout::Colours65536 {
            let [low, high] = &mut self.pages;
            sources.draw_slot_pair(0, &mut low[..width], nibbles);
            sources.draw_slot_pair(2, &mut high[..width], nibbles);
            let shown = !sources.hidden.contains(Layers::PAGE_0);
            for (colour, (&low, &high)) in colours.iter_mut().zip(low.iter().zip(high.iter())) {
                *colour = select(
                    shown,
                    sources.palette.direct(u16::from_le_bytes([low, high])).0,
                    0,
                );
            }
            return;
        }
        let (merged, page) = (&mut self.merged[..width], &mut self.pages[0][..width]);
        merged.fill(0);
        for depth in (0..layout.pages()).rev() {
            if sources.shows_page_at(depth) {
                sources.draw_page_at(depth, page, nibbles);
                for (merged, &value) in merged.iter_mut().zip(&*page) {
                    *merged = select(value != 0, value, *merged);
                }
            }
        }
        colour(colours, merged, |value| sources.palette.graphic(value));
    }

    /// Special priority and translucency. It expects the front page's values in `pages`.
    #[inline(always)]
    fn apply_effects(&mut self, sources: &Sources, width: usize) {
        let enable = sources.controller.enable();
        if enable.contains(Enable::BLEND_ALL) {
            let rear = sources.palette.sprite(0);
            for word in &mut self.graphic_colours[..width] {
                *word = Colour(*word).over(rear).0;
            }
        } else if enable.contains(Enable::EFFECT) && sources.shows_page_at(0) {
            self.apply_to_marked_dots(sources, enable, width);
        }
    }

    fn apply_to_marked_dots(&mut self, sources: &Sources, enable: Enable, width: usize) {
        let (layout, palette) = (sources.controller.graphic_layout(), sources.palette);
        let blends_graphics =
            enable.contains(Enable::TRANSLUCENT | Enable::BLEND_GRAPHICS) && layout.pages() > 1;
        let [front, second] = &mut self.pages;
        if blends_graphics {
            sources.draw_page_at(1, &mut second[..width], &mut self.nibbles[..width]);
        }
        for x in 0..width {
            let direct = layout == GraphicLayout::Colours65536;
            let value = u16::from_le_bytes([front[x], if direct { second[x] } else { 0 }]);
            let look_up = |value| {
                if direct {
                    palette.direct(value)
                } else {
                    palette.graphic(value as u8)
                }
            };
            let (marked, mut colour) = if enable.contains(Enable::MARK_BY_VALUE) {
                (value & 1 == 1, look_up(value & !1))
            } else {
                (value != 0 && look_up(value).0 & 1 == 1, look_up(value))
            };
            if !marked {
                continue;
            }
            if blends_graphics {
                colour = colour.over(palette.graphic(second[x] | 1));
            }
            if !enable.contains(Enable::TRANSLUCENT) {
                self.survivor_in_front[x] = 0;
            } else if enable.contains(Enable::BLEND_TEXT) && self.survivor_in_front[x] == 0 {
                colour = colour.over(Colour(self.colours[x]));
            }
            self.graphic_colours[x] = colour.0;
        }
    }

    #[inline(always)]
    fn lay_graphics(&mut self, width: usize) {
        let graphics = self.graphic_colours[..width]
            .iter()
            .zip(&self.survivor_in_front[..width]);
        for (colour, (&graphic, &in_front)) in self.colours[..width].iter_mut().zip(graphics) {
            let survivor_shows = (graphic == 0) | ((in_front != 0) & (*colour != 0));
            *colour = select(survivor_shows, *colour, graphic);
        }
    }
}

impl Sources<'_> {
    /// Whether the layout's page at this depth, from 0 at the front, is on and not hidden.
    #[inline(always)]
    fn shows_page_at(&self, depth: usize) -> bool {
        let slots_per_page = 4 / self.controller.graphic_layout().pages();
        let page = self.controller.priorities().page(depth * slots_per_page) / slots_per_page;
        self.controller.shows_graphic_depth(depth) && self.hidden.bits() >> page & 1 == 0
    }

    /// The values of the page at a depth, in a layout of up to 256 colours.
    #[inline(always)]
    fn draw_page_at(&self, depth: usize, out: &mut [u8], nibbles: &mut [u8]) {
        match self.controller.graphic_layout() {
            GraphicLayout::Large => self.graphics.draw_large(self.crtc, self.row, out),
            GraphicLayout::Colours16 => self.draw_slot(depth, out),
            _ => self.draw_slot_pair(2 * depth, out, nibbles),
        }
    }

    #[inline(always)]
    fn draw_slot(&self, slot: usize, out: &mut [u8]) {
        self.graphics.draw_page(
            self.controller.priorities().page(slot),
            self.crtc,
            self.row,
            out,
        );
    }

    /// Bytes whose low half is from `slot` and whose high half is from the slot after it.
    #[inline(always)]
    fn draw_slot_pair(&self, slot: usize, out: &mut [u8], nibbles: &mut [u8]) {
        self.draw_slot(slot, out);
        self.draw_slot(slot + 1, nibbles);
        for (byte, &high) in out.iter_mut().zip(&*nibbles) {
            *byte |= high << 4;
        }
    }
}

#[inline(always)]
fn colour(colours: &mut [u16], indices: &[u8], look_up: impl Fn(u8) -> Colour) {
    for (colour, &index) in colours.iter_mut().zip(indices) {
        *colour = look_up(index).0;
    }
}
