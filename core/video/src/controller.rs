//! The video controller's registers: R0 at `$E82400`, R1 at `$E82500` and R2 at `$E82600`.
//!
//! They choose which layers show and in what order. The bits for superimposing on television are
//! stored and ignored.

use std::fmt;

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::crtc::GraphicLayout;
use crate::memory::Write;

const MASKS: [u16; 3] = [0x0007, 0x3FFF, 0xFFFF];

/// R1. Rank 0 is the front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Priorities(pub u16);

impl Priorities {
    /// Sprites, text, graphics, with the pages in order.
    pub const NORMAL: Self = Self(0x06E4);

    pub const fn sprite_rank(self) -> u16 {
        self.0 >> 12 & 3
    }

    pub const fn text_rank(self) -> u16 {
        self.0 >> 10 & 3
    }

    pub const fn graphic_rank(self) -> u16 {
        self.0 >> 8 & 3
    }

    /// The 4-bit page in a graphic slot, counted from 0 at the front.
    pub const fn page(self, slot: usize) -> usize {
        self.0 as usize >> (2 * slot) & 3
    }
}

impl fmt::Display for Priorities {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (sprites, text, graphics) = (self.sprite_rank(), self.text_rank(), self.graphic_rank());
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|slot| self.page(slot));
        write!(
            f,
            "ranks: sprites {sprites}, text {text}, graphics {graphics}; "
        )?;
        write!(f, "pages from the front: {first} {second} {third} {fourth}")
    }
}

bitflags! {
    /// R2.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Enable: u16 {
        const SUPERIMPOSE_CUT = 1 << 15;
        /// AH: all graphics are blended with text palette entry 0.
        const BLEND_ALL = 1 << 14;
        const BLEND_TELEVISION = 1 << 13;
        /// EXON: marked dots get special priority, or translucency.
        const EFFECT = 1 << 12;
        /// H/P.
        const TRANSLUCENT = 1 << 11;
        /// B/P: bit 0 of a dot's value marks it, instead of bit 0 of its colour.
        const MARK_BY_VALUE = 1 << 10;
        /// G/G: blend with the second graphic page.
        const BLEND_GRAPHICS = 1 << 9;
        /// G/T: blend with the text or sprites behind.
        const BLEND_TEXT = 1 << 8;
        const BORDER = 1 << 7;
        const SPRITES = 1 << 6;
        const TEXT = 1 << 5;
        const GRAPHICS_1024 = 1 << 4;
        const SLOT_4 = 1 << 3;
        const SLOT_3 = 1 << 2;
        const SLOT_2 = 1 << 1;
        const SLOT_1 = 1 << 0;
    }
}

impl fmt::Display for Enable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_empty() {
            f.write_str("nothing")
        } else {
            bitflags::parser::to_writer(self, f)
        }
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Controller {
    registers: [u16; 3],
}

impl Controller {
    pub(crate) fn new() -> Self {
        Self {
            registers: [0, Priorities::NORMAL.0, 0],
        }
    }

    /// One of R0-R2.
    #[inline(always)]
    pub fn register(&self, number: usize) -> u16 {
        self.registers[number] & MASKS[number]
    }

    /// The layout in which graphic VRAM is shown.
    #[inline(always)]
    pub fn graphic_layout(&self) -> GraphicLayout {
        GraphicLayout::from_bits(self.register(0))
    }

    #[inline(always)]
    pub fn priorities(&self) -> Priorities {
        Priorities(self.register(1))
    }

    #[inline(always)]
    pub fn enable(&self) -> Enable {
        Enable::from_bits_retain(self.register(2))
    }

    /// Whether the layout's page at this depth, counted from 0 at the front, is switched on. A page
    /// that takes several slots is on if any of them is.
    #[inline(always)]
    pub fn shows_graphic_depth(&self, depth: usize) -> bool {
        let bits = match (self.graphic_layout(), depth) {
            (GraphicLayout::Colours16, 0..4) => 0b0001 << depth,
            (GraphicLayout::Colours256, 0..2) => 0b0011 << (2 * depth),
            (GraphicLayout::Colours65536, 0) => 0b1111,
            (GraphicLayout::Large, 0) => Enable::GRAPHICS_1024.bits(),
            _ => 0,
        };
        self.register(2) & bits != 0
    }

    #[inline(always)]
    pub fn shows_graphics(&self) -> bool {
        (0..4).any(|depth| self.shows_graphic_depth(depth))
    }

    pub(crate) fn write(&mut self, number: usize, write: Write) {
        self.registers[number] = write.onto(self.registers[number]) & MASKS[number];
    }
}
