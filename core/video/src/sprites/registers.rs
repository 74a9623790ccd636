//! The sprite controller's registers, as types.

use std::fmt;

use bitflags::bitflags;
use serde::Serialize;

use crate::timing::{DisplayMode, DotClass, LineClass, Scan, Timing};

/// A map entry, or the third word of a sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(pub u16);

impl Cell {
    pub const fn pattern(self) -> u8 {
        self.0 as u8
    }

    /// The block of 16 colours.
    pub const fn palette(self) -> u8 {
        (self.0 >> 8) as u8 & 15
    }

    pub const fn flips_horizontally(self) -> bool {
        self.0 & 0x4000 != 0
    }

    pub const fn flips_vertically(self) -> bool {
        self.0 & 0x8000 != 0
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let flips = ["", ", flipped H", ", flipped V", ", flipped HV"][usize::from(self.0 >> 14)];
        write!(
            f,
            "pattern {}, palette {}{flips}",
            self.pattern(),
            self.palette()
        )
    }
}

/// A sprite's PRW field: its place among the BG planes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Hidden,
    Behind,
    Between,
    Front,
}

impl Depth {
    pub const fn from_bits(bits: u16) -> Self {
        [Self::Hidden, Self::Behind, Self::Between, Self::Front][bits as usize & 3]
    }
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["hidden", "behind both BGs", "between the BGs", "in front"][*self as usize])
    }
}

/// An entry of the sprite table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sprite {
    /// 16 more than the position on the screen, as is `y`.
    pub x: u16,
    pub y: u16,
    pub cell: Cell,
    pub depth: Depth,
}

impl Sprite {
    /// The width and height, and so also the offset of the coordinates.
    pub const SIZE: u16 = 16;

    /// The top left corner on the screen, given mode registers that match the CRTC's.
    pub fn position(self) -> (i32, i32) {
        let size = i32::from(Self::SIZE);
        (i32::from(self.x) - size, i32::from(self.y) - size)
    }
}

bitflags! {
    /// `$EB0808`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct BgControl: u16 {
        /// Sprites and BG are drawn, and the CPU waits longer for their memory.
        const DISPLAY = 1 << 9;
        const BG1 = 1 << 3;
        const BG0 = 1 << 0;
        const _ = 0b11_0110; // the two map fields
    }
}

impl BgControl {
    /// The map that BG0 or BG1 names, even while that plane is off.
    #[inline(always)]
    pub const fn named_map(self, bg: usize) -> usize {
        self.bits() as usize >> (3 * bg + 1) & 1
    }

    /// The map of BG0 or BG1, if that plane is switched on.
    #[inline(always)]
    pub const fn map_of(self, bg: usize) -> Option<usize> {
        if self.bits() >> (3 * bg) & 1 != 0 {
            Some(self.named_map(bg))
        } else {
            None
        }
    }
}

impl fmt::Display for BgControl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.contains(Self::DISPLAY) {
            "display on"
        } else {
            "display off"
        })?;
        (0..2).try_for_each(|bg| match self.map_of(bg) {
            Some(map) => write!(f, ", BG{bg} shows map {map}"),
            None => write!(f, ", BG{bg} off"),
        })
    }
}

/// `$EB080A`-`$EB0810`: the controller's own idea of the screen mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct SpriteMode {
    pub h_total: u16,
    pub h_disp: u16,
    pub v_disp: u16,
    pub resolution: DisplayMode,
}

impl SpriteMode {
    /// The values that agree with the CRTC. They are not cut to the registers' widths.
    pub fn matching(timing: &Timing) -> Self {
        let mode = timing.mode();
        let slowest = !mode.high_frequency() && mode.dot_class() == DotClass::Dots256;
        Self {
            h_total: if slowest { timing.register(0) } else { 255 },
            h_disp: timing.register(2) + 4,
            v_disp: timing.register(6),
            resolution: mode,
        }
    }

    /// As [`matching`](Self::matching), but never in 256 mode under a picture that is wider.
    pub fn suiting(timing: &Timing) -> Self {
        let (matching, mode) = (Self::matching(timing), timing.mode());
        if timing.width() <= 256 || matching.cell_size() == 16 {
            return matching;
        }
        let resolution =
            DisplayMode::new(mode.high_frequency(), mode.line_class(), DotClass::Dots512);
        Self {
            resolution,
            ..matching
        }
    }

    /// Whether H-DISP (6 bits) and V-DISP (8 bits) can hold these values.
    pub const fn fits_registers(self) -> bool {
        self.h_disp <= 0x3F && self.v_disp <= 0xFF
    }

    /// In the order of their addresses.
    pub const fn registers(self) -> [u16; 4] {
        [
            self.h_total,
            self.h_disp,
            self.v_disp,
            self.resolution.bits(),
        ]
    }

    /// The side of a BG cell: 8 in 256 mode, otherwise 16.
    #[inline(always)]
    pub const fn cell_size(self) -> usize {
        if matches!(self.resolution.dot_class(), DotClass::Dots256) {
            8
        } else {
            16
        }
    }

    /// How many dots to the right of their coordinates sprites and BG appear.
    #[inline(always)]
    pub fn shift_in_dots(self, timing: &Timing) -> i32 {
        (i32::from(self.h_disp) - i32::from(timing.register(2)) - 4) * 8
    }

    /// How many rows of sprites and BG pass in two lines of a field: 1, 2 or 4. Under 512 lines at
    /// 31 kHz it takes RES's own high-frequency bit to double them, which MMDSP relies on.
    #[inline(always)]
    pub fn rows_in_two_lines(self, timing: &Timing) -> i32 {
        let may_double = self.resolution.high_frequency() || timing.scan() == Scan::Doubled;
        match (timing.mode().high_frequency(), self.resolution.line_class()) {
            (true, LineClass::Lines256) if may_double => 1,
            (true, _) | (false, LineClass::Lines256) => 2,
            (false, _) => 4,
        }
    }

    /// How many lines below their coordinates sprites and BG appear.
    pub fn shift_in_lines(self, timing: &Timing) -> i32 {
        i32::from(self.v_disp) - i32::from(timing.register(6))
    }
}
