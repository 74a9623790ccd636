//! The video controller's mixing of one line.
//!
//! 1. The graphic pages become one colour: that of the first whose dot is not 0.
//! 2. Text and sprites compete by their dots, and one survives.
//! 3. The graphics' rank puts them before or behind the survivor.
//! 4. The front one shows unless its colour word is `$0000`.
//!
//! Most lines end as one palette entry a dot, and take a single look-up. Blends and 65536 colours
//! make colours that no entry holds, so those lines are mixed as colour words.

use bitflags::bitflags;

use crate::controller::{Controller, Enable, Priorities};
use crate::crtc::{Crtc, GraphicLayout};
use crate::graphics::Graphics;
use crate::kernels::Kernels;
use crate::line::{CHUNK, LINE_CAPACITY, is_opaque, select};
use crate::memory::Memory;
use crate::palette::{Colour, Palette, Shades};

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

/// The graphic rank that leaves no room for text and sprites.
const GRAPHICS_ALONE: u16 = 3;

/// Which graphic dots get special priority or translucency.
#[derive(Clone, Copy, PartialEq)]
enum Marking {
    /// Those of the front page whose value is odd.
    Value,
    /// Those of any page whose even palette entry holds an odd colour word; with 65536 colours, whose
    /// odd entry does.
    EvenColour,
    /// What the first release had for `EvenColour`: those of the front page whose colour word is odd.
    OwnColour,
}

/// What the mixer reads, for one picture row.
pub(crate) struct Sources<'a> {
    pub controller: &'a Controller,
    pub crtc: &'a Crtc,
    pub graphics: &'a Graphics,
    pub palette: &'a Palette,
    pub shades: &'a Shades,
    pub contrast: u8,
    pub hidden: Layers,
    pub is_first_release: bool,
    pub row: usize,
    /// Palette indices in whole chunks, all 0 if the layer is off.
    pub text: &'a [u8],
    pub sprites: &'a [u8],
}

/// Working room; nothing in it outlasts a line.
#[derive(Clone, Default)]
pub(crate) struct Mixer {
    /// Palette indices of the survivor of text and sprites.
    survivors: Memory<u8, LINE_CAPACITY>,
    /// `0xFF` where the survivor is in front of the graphics, otherwise 0.
    survivor_in_front: Memory<u8, LINE_CAPACITY>,
    /// The value of the front-most graphic dot that is not 0.
    graphic_values: Memory<u8, LINE_CAPACITY>,
    /// The two front pages; with 65536 colours, the low and high bytes.
    pages: [Memory<u8, LINE_CAPACITY>; 2],
    /// Palette entries, or the graphics' colour words.
    words: Memory<u16, LINE_CAPACITY>,
    survivor_colours: Memory<u16, LINE_CAPACITY>,
}

impl Mixer {
    #[inline(always)]
    pub fn mix(&mut self, kernels: impl Kernels, sources: &Sources, out: &mut [u32]) {
        let controller = sources.controller;
        let priorities = controller.priorities();
        self.choose_survivors(sources, priorities);
        if !controller.shows_graphics() {
            if priorities.graphic_rank() == GRAPHICS_ALONE {
                return out.fill(0);
            }
            for (pixel, &index) in out.iter_mut().zip(&*self.survivors) {
                *pixel = sources.shades.pixels[256 + usize::from(index)];
            }
        } else if controller
            .enable()
            .intersects(Enable::BLEND_ALL | Enable::EFFECT)
            || controller.graphic_layout() == GraphicLayout::Colours65536
        {
            self.colour_graphics(sources);
            self.mix_colours(sources, out);
        } else {
            self.merge_pages(sources, 0xFF);
            self.mix_entries(kernels, sources, out);
        }
    }

    #[inline(always)]
    fn choose_survivors(&mut self, sources: &Sources, priorities: Priorities) {
        let (upper, lower) = if priorities.text_rank() <= priorities.sprite_rank() {
            (sources.text, sources.sprites)
        } else {
            (sources.sprites, sources.text)
        };
        let upper_in_front = select(priorities.graphic_rank() >= 1, 0xFF, 0);
        let lower_in_front = select(priorities.graphic_rank() >= 2, 0xFF, 0);
        let results = self
            .survivors
            .iter_mut()
            .zip(self.survivor_in_front.iter_mut());
        for ((survivor, in_front), (&upper, &lower)) in results.zip(upper.iter().zip(lower)) {
            // Between two clear dots the sprite layer's palette block counts, and text has none.
            let upper_wins = is_opaque(upper) | ((upper != 0) & !is_opaque(lower));
            *survivor = select(upper_wins, upper, lower);
            *in_front = select(upper_wins, upper_in_front, lower_in_front);
        }
    }

    /// Step 1, for a layout of up to 256 colours, on the bits of each value that are in `mask`.
    #[inline(always)]
    fn merge_pages(&mut self, sources: &Sources, mask: u8) {
        let layout = sources.controller.graphic_layout();
        let merged = &mut self.graphic_values[..sources.width()];
        let cover = |behind: u8, value: u8| select(value & mask != 0, value & mask, behind);
        merged.fill(0);
        for depth in (0..layout.pages()).rev() {
            if !sources.shows_page_at(depth) {
                continue;
            }
            if layout == GraphicLayout::Colours16 {
                sources.draw_slot(depth, merged, cover);
            } else {
                let page = &mut self.pages[0][..sources.width()];
                sources.draw_page_at(depth, page);
                for (merged, &value) in merged.iter_mut().zip(&*page) {
                    *merged = cover(*merged, value);
                }
            }
        }
    }

    /// Steps 3 and 4 on palette entries.
    #[inline(always)]
    fn mix_entries(&mut self, kernels: impl Kernels, sources: &Sources, out: &mut [u32]) {
        let [solid_graphics, mut solid_survivors] = sources.shades.solid;
        if sources.controller.priorities().graphic_rank() == GRAPHICS_ALONE {
            solid_survivors.fill(0);
        }
        let chunks = self.words[..sources.width()]
            .as_chunks_mut::<CHUNK>()
            .0
            .iter_mut();
        let graphics = self.graphic_values.as_chunks().0;
        let survivors = self
            .survivors
            .as_chunks()
            .0
            .iter()
            .zip(self.survivor_in_front.as_chunks::<CHUNK>().0);
        for ((entries, &graphics), (&survivors, &in_front)) in chunks.zip(graphics).zip(survivors) {
            let graphic_is_solid = kernels.members(&solid_graphics, &graphics);
            let survivor_is_solid = kernels.members(&solid_survivors, &survivors);
            for x in 0..CHUNK {
                let shows = survivor_is_solid[x] & (in_front[x] | !graphic_is_solid[x]);
                entries[x] =
                    u16::from_le_bytes([survivors[x] & shows | graphics[x] & !shows, shows & 1]);
            }
        }
        for (pixel, &entry) in out.iter_mut().zip(&*self.words) {
            *pixel = sources.shades.pixels[usize::from(entry) % 512];
        }
    }

    /// Step 1, as colour words.
    #[inline(always)]
    fn colour_graphics(&mut self, sources: &Sources) {
        let width = sources.width();
        if sources.controller.graphic_layout() != GraphicLayout::Colours65536 {
            // While bit 0 chooses what is translucent, it is no part of any page's value.
            let spares_bit_0 = sources.marking() == Some(Marking::Value)
                && sources.controller.enable().contains(Enable::TRANSLUCENT)
                && !sources.is_first_release;
            self.merge_pages(sources, select(spares_bit_0, 0xFE, 0xFF));
            for (word, &value) in self.words[..width].iter_mut().zip(&*self.graphic_values) {
                *word = sources.palette.graphic(value).0;
            }
        } else if sources.hidden.contains(Layers::PAGE_0) {
            self.words.fill(0);
        } else {
            let [low, high] = &mut self.pages;
            sources.draw_slot_pair(0, &mut low[..width]);
            sources.draw_slot_pair(2, &mut high[..width]);
            for (word, (&low, &high)) in self.words[..width]
                .iter_mut()
                .zip(low.iter().zip(high.iter()))
            {
                *word = sources.palette.direct(u16::from_le_bytes([low, high])).0;
            }
        }
    }

    /// The effects, and steps 3 and 4, on colour words.
    #[inline(always)]
    fn mix_colours(&mut self, sources: &Sources, out: &mut [u32]) {
        let (width, enable) = (sources.width(), sources.controller.enable());
        let alone = sources.controller.priorities().graphic_rank() == GRAPHICS_ALONE;
        for (word, &index) in self.survivor_colours[..width]
            .iter_mut()
            .zip(&*self.survivors)
        {
            *word = if alone {
                0
            } else {
                sources.palette.sprite(index).0
            };
        }
        if enable.contains(Enable::BLEND_ALL) {
            let rear = sources.palette.sprite(0);
            for word in &mut self.words[..width] {
                *word = Colour(*word).over(rear).0;
            }
        } else if let Some(marking) = sources.marking() {
            self.treat_marked_dots(sources, marking);
        }
        let survivors = self.survivor_colours.iter().zip(&*self.survivor_in_front);
        for ((pixel, &graphic), (&survivor, &in_front)) in
            out.iter_mut().zip(&*self.words).zip(survivors)
        {
            let survivor_shows = (graphic == 0) | ((in_front != 0) & (survivor != 0));
            *pixel = Colour(select(survivor_shows, survivor, graphic)).dimmed(sources.contrast);
        }
    }

    /// Special priority and translucency, as XEiJ's author found them on an X68030.
    fn treat_marked_dots(&mut self, sources: &Sources, marking: Marking) {
        let enable = sources.controller.enable();
        let (layout, palette) = (sources.controller.graphic_layout(), sources.palette);
        let direct = layout == GraphicLayout::Colours65536;
        let look_up = |value| {
            if direct {
                palette.direct(value)
            } else {
                palette.graphic(value as u8)
            }
        };
        let blends_graphics =
            enable.contains(Enable::TRANSLUCENT | Enable::BLEND_GRAPHICS) && layout.pages() > 1;
        let [front, second] = &mut self.pages;
        if marking == Marking::EvenColour && !direct {
            front.copy_from_slice(&*self.graphic_values);
        } else if !direct {
            sources.draw_page_at(0, &mut front[..sources.width()]);
        }
        if blends_graphics {
            sources.draw_page_at(1, &mut second[..sources.width()]);
        }
        for x in 0..sources.width() {
            let value = u16::from_le_bytes([front[x], if direct { second[x] } else { 0 }]);
            let is_odd = |colour: Colour| colour.0 & 1 == 1;
            let (own, even) = (look_up(value), look_up(value & !1));
            let partner = palette.graphic(second[x] | 1);
            let (marked, mut colour) = match marking {
                Marking::Value => (value & 1 == 1, even),
                Marking::OwnColour => (value != 0 && is_odd(own), own),
                Marking::EvenColour if direct => (is_odd(look_up(value | 1)), own),
                Marking::EvenColour => (is_odd(even), if blends_graphics { even } else { own }),
            };
            if !marked {
                // The palette's odd entries are busy with the second page.
                if marking == Marking::EvenColour && blends_graphics && value & 1 == 1 {
                    self.words[x] = partner.0;
                }
                continue;
            }
            if blends_graphics {
                colour = colour.over(partner);
            }
            if !enable.contains(Enable::TRANSLUCENT) {
                self.survivor_in_front[x] = 0;
            } else if enable.contains(Enable::BLEND_TEXT) && self.survivor_in_front[x] == 0 {
                colour = colour.over(Colour(self.survivor_colours[x]));
            }
            self.words[x] = colour.0;
        }
    }
}

impl Sources<'_> {
    #[inline(always)]
    fn width(&self) -> usize {
        self.text.len()
    }

    #[inline(always)]
    fn marking(&self) -> Option<Marking> {
        let enable = self.controller.enable();
        if enable & (Enable::EFFECT | Enable::BLEND_ALL) != Enable::EFFECT {
            None
        } else if enable.contains(Enable::MARK_BY_VALUE) {
            self.shows_page_at(0).then_some(Marking::Value)
        } else if self.is_first_release {
            self.shows_page_at(0).then_some(Marking::OwnColour)
        } else {
            let is_shown = (0..4).any(|depth| self.shows_page_at(depth));
            is_shown.then_some(Marking::EvenColour)
        }
    }

    /// Whether the layout's page at this depth, from 0 at the front, is on and not hidden.
    #[inline(always)]
    fn shows_page_at(&self, depth: usize) -> bool {
        let priorities = self.controller.priorities();
        let page = match self.controller.graphic_layout() {
            GraphicLayout::Colours16 => priorities.page(depth),
            GraphicLayout::Colours256 => priorities.page(2 * depth) / 2,
            GraphicLayout::Colours65536 | GraphicLayout::Large => 0,
        };
        self.controller.shows_graphic_depth(depth) && self.hidden.bits() >> page & 1 == 0
    }

    /// The values of the page at a depth, in a layout of up to 256 colours.
    #[inline(always)]
    fn draw_page_at(&self, depth: usize, out: &mut [u8]) {
        match self.controller.graphic_layout() {
            GraphicLayout::Large => {
                let slots = if self.is_first_release {
                    Priorities::NORMAL
                } else {
                    self.controller.priorities()
                };
                self.graphics.draw_large(self.crtc, slots, self.row, out);
            }
            GraphicLayout::Colours16 => self.draw_slot(depth, out, |_, value| value),
            _ => self.draw_slot_pair(2 * depth, out),
        }
    }

    /// Bytes whose low half is from `slot` and whose high half is from the slot after it.
    #[inline(always)]
    fn draw_slot_pair(&self, slot: usize, out: &mut [u8]) {
        self.draw_slot(slot, out, |_, low| low);
        self.draw_slot(slot + 1, out, |low, high| low | high << 4);
    }

    #[inline(always)]
    fn draw_slot(&self, slot: usize, out: &mut [u8], combine: impl Fn(u8, u8) -> u8) {
        let page = self.controller.priorities().page(slot);
        self.graphics
            .draw_page(page, self.crtc, self.row, out, combine);
    }
}
