//! The CRTC's registers: R00-R23 at `$E80000` and the operation port at `$E80480`.
//!
//! Only R20, R21 and the port read back. HRL lives in a system port, but belongs with the timing.
//! Left out: R08 and video capture, which serve superimposing on television.

use std::fmt;

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::memory::Write;
use crate::timing::{DisplayMode, Timing};

/// The first register that is not part of [`Timing`].
const RASTER: usize = 9;
const TEXT_SCROLL: usize = 10;
const GRAPHIC_SCROLL: usize = 12;
const MODE: usize = 20;
const ACCESS: usize = 21;
const COPY: usize = 22;
const MASK: usize = 23;

/// The bits of R09-R23. The low byte of R20 is kept in [`Timing`].
#[rustfmt::skip]
const MASKS: [u16; 15] = [
    0x03FF,
    0x03FF, 0x03FF,
    0x03FF, 0x03FF, 0x01FF, 0x01FF, 0x01FF, 0x01FF, 0x01FF, 0x01FF,
    0x1F00, 0x03FF, 0xFFFF, 0xFFFF,
];

/// R20: text VRAM is plain storage and is not shown.
const TEXT_IS_STORAGE: u16 = 1 << 12;
/// R20: the CPU sees graphic VRAM as whole words, whatever the layout.
const GRAPHICS_ARE_STORAGE: u16 = 1 << 11;

/// How graphic VRAM is divided: bits 10-8 of R20, and the video controller's R0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphicLayout {
    Colours16,
    Colours256,
    /// Also what the undefined colour code 2 is taken for.
    Colours65536,
    /// One page of 1024x1024 dots and 16 colours.
    Large,
}

impl GraphicLayout {
    pub const fn from_bits(bits: u16) -> Self {
        match bits & 7 {
            0 => Self::Colours16,
            1 => Self::Colours256,
            2 | 3 => Self::Colours65536,
            _ => Self::Large,
        }
    }

    pub const fn bits(self) -> u16 {
        [0, 1, 3, 4][self as usize]
    }

    pub const fn pages(self) -> usize {
        [4, 2, 1, 1][self as usize]
    }

    /// The width and height of a page.
    pub const fn page_size(self) -> usize {
        if matches!(self, Self::Large) {
            1024
        } else {
            512
        }
    }
}

impl fmt::Display for GraphicLayout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Colours16 => "16 colours x 4 pages",
            Self::Colours256 => "256 colours x 2 pages",
            Self::Colours65536 => "65536 colours",
            Self::Large => "1024x1024, 16 colours",
        })
    }
}

bitflags! {
    /// R21.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct TextAccess: u16 {
        /// R23 protects dots from text writes.
        const MASKED = 1 << 9;
        /// A text write goes to [`written_planes`](Self::written_planes).
        const SIMULTANEOUS = 1 << 8;
        const _ = 0xFF;
    }
}

impl TextAccess {
    /// One bit for each text plane that a simultaneous write reaches.
    pub const fn written_planes(self) -> u8 {
        self.bits() as u8 >> 4
    }

    /// One bit for each text plane of a raster copy, or graphic page of a fast clear.
    pub const fn operation_planes(self) -> u8 {
        self.bits() as u8 & 15
    }
}

bitflags! {
    /// The operation port.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Operation: u16 {
        const RASTER_COPY = 1 << 3;
        const FAST_CLEAR = 1 << 1;
        const CAPTURE = 1 << 0;
    }
}

/// The dot of a plane that is shown at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Scroll {
    pub x: u16,
    pub y: u16,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crtc {
    pub(crate) timing: Timing,
    /// R09-R23.
    registers: [u16; 15],
    /// As written: `FAST_CLEAR` here is a request that waits for the next picture.
    operation: Operation,
    /// How many more fields the running fast clear lasts.
    clearing_fields: u8,
    /// The Y scroll of the text plane and the four graphic pages, sampled as V-DISP rose.
    sampled_y: [u16; 5],
}

impl Crtc {
    pub const REGISTER_COUNT: usize = 24;

    pub(crate) fn new() -> Self {
        let mut registers = [0; 15];
        registers[0] = MASKS[0]; // no raster interrupt
        Self {
            timing: Timing::DEFAULT,
            registers,
            operation: Operation::empty(),
            clearing_fields: 0,
            sampled_y: [0; 5],
        }
    }

    /// The value last written to one of R00-R23, though the CPU can read only R20 and R21.
    #[inline]
    pub fn register(&self, number: usize) -> u16 {
        match number.checked_sub(RASTER) {
            None => self.timing.register(number),
            Some(index) => {
                let low_byte = if number == MODE {
                    self.timing.mode().bits()
                } else {
                    0
                };
                self.registers[index] & MASKS[index] | low_byte
            }
        }
    }

    pub fn raster_line(&self) -> u16 {
        self.register(RASTER)
    }

    pub fn text_scroll(&self) -> Scroll {
        self.scroll_at(TEXT_SCROLL)
    }

    /// The scroll of one of the four 4-bit pages.
    pub fn graphic_scroll(&self, page: usize) -> Scroll {
        self.scroll_at(GRAPHIC_SCROLL + 2 * page)
    }

    fn scroll_at(&self, number: usize) -> Scroll {
        Scroll {
            x: self.register(number),
            y: self.register(number + 1),
        }
    }

    /// The layout that R20 names.
    pub fn graphic_layout(&self) -> GraphicLayout {
        GraphicLayout::from_bits(self.register(MODE) >> 8)
    }

    pub fn graphics_are_storage(&self) -> bool {
        self.register(MODE) & GRAPHICS_ARE_STORAGE != 0
    }

    pub fn text_is_storage(&self) -> bool {
        self.register(MODE) & TEXT_IS_STORAGE != 0
    }

    /// The layout in which the CPU sees graphic VRAM.
    pub fn cpu_layout(&self) -> GraphicLayout {
        if self.graphics_are_storage() {
            GraphicLayout::Colours65536
        } else {
            self.graphic_layout()
        }
    }

    /// Whether R20 has the undefined colour code 2, which [`Self::cpu_layout`] takes for 3.
    pub(crate) fn has_undefined_layout(&self) -> bool {
        self.register(MODE) & (GRAPHICS_ARE_STORAGE | 0x0700) == 0x0200
    }

    pub fn text_access(&self) -> TextAccess {
        TextAccess::from_bits_retain(self.register(ACCESS))
    }

    /// The source and the destination of a raster copy, in blocks of four rows.
    pub fn copy_blocks(&self) -> [u8; 2] {
        self.register(COPY).to_be_bytes()
    }

    /// The dots that text writes leave alone.
    pub fn protected_dots(&self) -> u16 {
        if self.text_access().contains(TextAccess::MASKED) {
            self.register(MASK)
        } else {
            0
        }
    }

    /// The operation port as the CPU reads it.
    pub fn operation(&self) -> Operation {
        let mut operation = self.operation;
        operation.set(Operation::FAST_CLEAR, self.clearing_fields > 0);
        operation
    }

    pub(crate) fn read(&self, number: usize) -> u16 {
        if matches!(number, MODE | ACCESS) {
            self.register(number)
        } else {
            0
        }
    }

    pub(crate) fn write(&mut self, number: usize, write: Write) {
        let value = write.onto(self.register(number));
        match number.checked_sub(RASTER) {
            None => self.timing = self.timing.with_register(number, value),
            Some(index) => self.registers[index] = value & MASKS[index],
        }
        if number == MODE {
            self.timing = self.timing.with_mode(DisplayMode::from_bits(value));
        }
    }

    /// Writing 0 does not take back a request for a fast clear.
    pub(crate) fn write_operation(&mut self, write: Write) {
        let written = Operation::from_bits_truncate(write.onto(self.operation.bits()));
        self.operation = written | self.operation & Operation::FAST_CLEAR;
    }

    /// V-DISP rises. A whole picture takes `fields` fields.
    pub(crate) fn start_picture(&mut self, fields: u8) {
        self.sampled_y = std::array::from_fn(|plane| self.register(TEXT_SCROLL + 2 * plane + 1));
        if self.operation.contains(Operation::FAST_CLEAR) {
            self.operation.remove(Operation::FAST_CLEAR);
            self.clearing_fields = fields;
        }
    }

    /// V-DISP falls.
    pub(crate) fn end_picture(&mut self) {
        self.clearing_fields = self.clearing_fields.saturating_sub(1);
    }

    /// Where a picture row starts in the text plane.
    #[inline(always)]
    pub fn text_origin(&self, row: usize) -> (usize, usize) {
        self.origin(0, row)
    }

    /// Where a picture row starts in a 4-bit graphic page.
    #[inline(always)]
    pub fn graphic_origin(&self, page: usize, row: usize) -> (usize, usize) {
        self.origin(1 + page, row)
    }

    #[inline(always)]
    fn origin(&self, plane: usize, row: usize) -> (usize, usize) {
        let x = self.register(TEXT_SCROLL + 2 * plane);
        (usize::from(x), usize::from(self.sampled_y[plane]) + row)
    }
}
