//! The CPU's side of the chips: address decoding, wait states and bus errors.

use std::fmt;

use crate::crtc::{Crtc, GraphicLayout};
use crate::graphics::Location;
use crate::memory::Write;
use crate::sprites::{BgControl, SpriteController};
use crate::video::Video;

/// Where things are on the bus.
pub mod address {
    pub const GRAPHIC_VRAM: u32 = 0xC0_0000;
    pub const TEXT_VRAM: u32 = 0xE0_0000;
    pub const CRTC: u32 = 0xE8_0000;
    pub const CRTC_OPERATION: u32 = 0xE8_0480;
    pub const GRAPHIC_PALETTE: u32 = 0xE8_2000;
    pub const SPRITE_PALETTE: u32 = 0xE8_2200;
    pub const CONTROLLER_LAYOUT: u32 = 0xE8_2400;
    pub const CONTROLLER_PRIORITIES: u32 = 0xE8_2500;
    pub const CONTROLLER_ENABLE: u32 = 0xE8_2600;
    pub const SPRITE_TABLE: u32 = 0xEB_0000;
    pub const BG_SCROLL: u32 = 0xEB_0800;
    pub const BG_CONTROL: u32 = 0xEB_0808;
    pub const SPRITE_H_TOTAL: u32 = 0xEB_080A;
    pub const SPRITE_H_DISP: u32 = 0xEB_080C;
    pub const SPRITE_V_DISP: u32 = 0xEB_080E;
    pub const SPRITE_RESOLUTION: u32 = 0xEB_0810;
    pub const PATTERNS: u32 = 0xEB_8000;
    pub const BG_MAPS: [u32; 2] = [0xEB_C000, 0xEB_E000];

    /// One of the CRTC's R00-R23.
    pub const fn crtc_register(number: usize) -> u32 {
        CRTC + 2 * number as u32
    }
}

/// The CPU clocks that an access takes on the console, beyond the usual four.
pub type WaitClocks = u32;

/// No chip answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BusError;

impl fmt::Display for BusError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("no video chip answers at this address in this screen mode")
    }
}

impl std::error::Error for BusError {}

/// The word that an address names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    GraphicVram {
        word: usize,
    },
    TextVram {
        offset: usize,
    },
    CrtcRegister(usize),
    CrtcOperation,
    /// 0-255 are the graphic palette, 256-511 that of text, sprites and BG.
    PaletteEntry(usize),
    ControllerRegister(usize),
    SpriteTable {
        sprite: usize,
        word: usize,
    },
    /// Counted in words from `$EB0800`.
    SpriteRegister(usize),
    PatternRam {
        offset: usize,
    },
    /// A gap among the registers: it ignores writes, and reads 0, or `$FFFF` in the sprite controller.
    Unused,
}

impl Target {
    /// `None` outside `$C00000-$E83FFF` and `$EB0000-$EBFFFF`.
    #[inline]
    pub fn at(address: u32) -> Option<Self> {
        let address = address as usize & !1;
        let word = address / 2;
        Some(match address {
            0xC0_0000..0xE0_0000 => Self::GraphicVram {
                word: word % 0x10_0000,
            },
            0xE0_0000..0xE8_0000 => Self::TextVram {
                offset: address % 0x8_0000,
            },
            0xE8_0000..0xE8_2000 if address & 0x400 == 0 && word % 32 < Crtc::REGISTER_COUNT => {
                Self::CrtcRegister(word % 32)
            }
            0xE8_0000..0xE8_2000 if address & 0x480 == 0x480 => Self::CrtcOperation,
            0xE8_2000..0xE8_2400 => Self::PaletteEntry(word % 512),
            0xE8_2400..0xE8_2700 => Self::ControllerRegister(address >> 8 & 3),
            0xEB_0000..0xEB_0400 => Self::SpriteTable {
                sprite: word / 4 % 128,
                word: word % 4,
            },
            0xEB_0800..0xEB_0820 if word % 16 < SpriteController::REGISTER_COUNT => {
                Self::SpriteRegister(word % 16)
            }
            0xEB_8000..0xEC_0000 => Self::PatternRam {
                offset: address % 0x8000,
            },
            0xE8_0000..0xE8_4000 | 0xEB_0000..0xEB_8000 => Self::Unused,
            _ => return None,
        })
    }
}

/// The chips must have been [advanced](Video::advance) to the time of each access.
impl Video {
    pub fn read_word(&self, address: u32) -> Result<(u16, WaitClocks), BusError> {
        let target = self.reachable(address)?;
        Ok((self.read(address, target)?, self.wait_clocks(target)))
    }

    pub fn read_byte(&self, address: u32) -> Result<(u8, WaitClocks), BusError> {
        let (word, wait) = self.read_word(address)?;
        if self.has_undefined_layout() && address & 0xE8_0000 == 0xC8_0000 {
            return Ok((0, wait));
        }
        Ok((word.to_be_bytes()[address as usize % 2], wait))
    }

    pub fn write_word(&mut self, address: u32, value: u16) -> Result<WaitClocks, BusError> {
        self.write(address, Write::word(value))
    }

    pub fn write_byte(&mut self, address: u32, value: u8) -> Result<WaitClocks, BusError> {
        self.write(address, Write::byte(address, value))
    }

    /// A byte as a debugger wants it: it also sees write-only registers, and the sprite memory in
    /// modes that cut it off.
    pub fn peek(&self, address: u32) -> Option<u8> {
        let word = match Target::at(address)? {
            Target::CrtcRegister(number) => self.crtc.register(number),
            target => self.read(address, target).ok()?,
        };
        Some(word.to_be_bytes()[address as usize % 2])
    }

    #[inline(always)]
    fn reachable(&self, address: u32) -> Result<Target, BusError> {
        match Target::at(address).ok_or(BusError)? {
            Target::SpriteTable { .. } | Target::PatternRam { .. }
                if !self.crtc.timing.mode().has_sprites() =>
            {
                Err(BusError)
            }
            target @ (Target::CrtcRegister(_) | Target::CrtcOperation | Target::Unused) => {
                self.among_registers(address & !1, target)
            }
            target => Ok(target),
        }
    }

    /// Not every gap answers. The first release had fewer repeats of the CRTC, and no such faults.
    #[inline(never)]
    fn among_registers(&self, address: u32, target: Target) -> Result<Target, BusError> {
        match address {
            address::CRTC..0xE8_0400 | address::CRTC_OPERATION => Ok(target),
            _ if self.is_first_release => Ok(Target::Unused),
            address::CRTC..address::GRAPHIC_PALETTE if address & 0x480 == 0x400 => Err(BusError),
            0xEB_0400..0xEB_0800 | 0xEB_0840..0xEB_4000
                if !self.crtc.timing.mode().has_sprites() =>
            {
                Err(BusError)
            }
            _ => Ok(target),
        }
    }

    /// With R20's colour code 2, the two pages of 256 colours repeat through the whole window. A
    /// write reaches both of them, and a byte is only read from the first. XEiJ's crtcmmtest.x has
    /// this from an X68030.
    #[inline]
    fn has_undefined_layout(&self) -> bool {
        self.crtc.has_undefined_layout() && !self.is_first_release
    }

    #[inline]
    fn read_graphics(&self, mut word: usize) -> Result<u16, BusError> {
        let mut layout = self.crtc.cpu_layout();
        if self.has_undefined_layout() {
            (layout, word) = (GraphicLayout::Colours256, word % 0x8_0000);
        }
        Ok((self.graphics).read(Location::of_word(layout, word).ok_or(BusError)?))
    }

    #[inline]
    fn write_graphics(&mut self, mut word: usize, mut write: Write) -> Result<(), BusError> {
        if self.has_undefined_layout() {
            (write.data, word) = ((write.data & 0xFF) * 0x0101, word % 0x4_0000);
        }
        let location = Location::of_word(self.crtc.cpu_layout(), word).ok_or(BusError)?;
        self.graphics.write(location, write);
        Ok(())
    }

    #[inline]
    fn wait_clocks(&self, target: Target) -> WaitClocks {
        match target {
            Target::SpriteTable { .. } | Target::SpriteRegister(_) | Target::PatternRam { .. } => {
                if self.sprites.control().contains(BgControl::DISPLAY) {
                    4
                } else {
                    2
                }
            }
            Target::PaletteEntry(_) => 3,
            Target::TextVram { .. } => 2,
            _ => 1,
        }
    }

    #[inline]
    fn read(&self, address: u32, target: Target) -> Result<u16, BusError> {
        Ok(match target {
            Target::GraphicVram { word } => self.read_graphics(word)?,
            Target::TextVram { offset } => self.text.read(offset),
            Target::CrtcRegister(number) => self.crtc.read(number),
            Target::CrtcOperation => self.crtc.operation().bits(),
            Target::PaletteEntry(entry) => self.palette.read(entry),
            Target::ControllerRegister(number) => self.controller.register(number),
            Target::SpriteTable { sprite, word } if self.is_first_release => {
                self.sprites.table_word(sprite, word)
            }
            Target::SpriteTable { sprite, word } => self.sprites.whole_table_word(sprite, word),
            Target::SpriteRegister(number) => self.sprites.register(number),
            Target::PatternRam { offset } => self.sprites.read_pattern(offset),
            Target::Unused if address >= address::SPRITE_TABLE && !self.is_first_release => 0xFFFF,
            Target::Unused => 0,
        })
    }

    #[inline]
    fn write(&mut self, address: u32, write: Write) -> Result<WaitClocks, BusError> {
        let target = self.reachable(address)?;
        let wait = self.wait_clocks(target);
        match target {
            Target::GraphicVram { word } => self.write_graphics(word, write)?,
            Target::TextVram { offset } => self.text.write(offset, write, &self.crtc),
            Target::CrtcRegister(number) => self.crtc.write(number, write),
            Target::CrtcOperation => self.crtc.write_operation(write),
            Target::PaletteEntry(entry) => self.write_palette(entry, write),
            Target::ControllerRegister(number) => self.controller.write(number, write),
            Target::SpriteTable { sprite, word } => self.sprites.write_table(sprite, word, write),
            Target::SpriteRegister(number) => self.sprites.write_register(number, write),
            Target::PatternRam { offset } => self.sprites.write_pattern(offset, write),
            Target::Unused => {}
        }
        Ok(wait)
    }
}
