//! Where things are in memory, apart from the X68000's own chips.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::map;

const ADDRESS_SPACE: u32 = 1 << 24;
const PAGE_SIZE: u32 = 1 << 12;
/// Graphic VRAM is the first of the hardware, so there can be 12 MB of RAM.
const HARDWARE: Range<u32> = 0xc0_0000..0xf0_0000;
const SAVE_RAM_SOCKET: Range<u32> = 0xed_0000..0xee_0000;

/// Everything below `ram.end` is RAM, whatever else is said to be there. An area that a machine
/// lacks is empty. Permissions change only at multiples of 4 KB.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryLayout {
    /// Exception vectors, and what else the system keeps in low memory.
    pub work_area: Range<u32>,
    pub firmware_variables: Range<u32>,
    /// The author's code and constants.
    pub program: Range<u32>,
    /// What the program may use as it likes. Its variables come first.
    pub ram: Range<u32>,
    /// Where a guarded stack may grow.
    pub stack: Range<u32>,
    /// The least that is left unmapped under such a stack.
    pub min_guard: u32,
    pub assets: Range<u32>,
    pub save_ram: Range<u32>,
    /// Fonts and tables.
    pub firmware_data: Range<u32>,
    pub firmware_code: Range<u32>,
}

/// What an address belongs to. It prints as the end of a sentence such as "reading $400000, in".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Area {
    Program,
    WorkArea,
    Ram,
    Assets,
    Rom,
    /// Save RAM too.
    Hardware,
    Unmapped,
}

impl MemoryLayout {
    pub const CONSOLE: Self = Self {
        work_area: map::WORK_AREA,
        firmware_variables: 0x400..map::WORK_AREA.end,
        program: map::PROGRAM,
        ram: map::RAM,
        stack: map::STACK,
        min_guard: map::MIN_GUARD,
        assets: map::ASSETS,
        save_ram: map::SAVE_RAM,
        firmware_data: map::FIRMWARE_DATA,
        firmware_code: map::FIRMWARE_CODE,
    };

    /// Where a compiled game's variables may be: its RAM, less the stack and the guard.
    pub const fn variables(&self) -> Range<u32> {
        self.ram.start..self.stack.start.saturating_sub(self.min_guard)
    }

    pub fn area_of(&self, address: u32) -> Area {
        match address {
            _ if self.program.contains(&address) => Area::Program,
            _ if self.work_area.contains(&address) => Area::WorkArea,
            _ if self.assets.contains(&address) => Area::Assets,
            _ if address < self.ram.end => Area::Ram,
            _ if address >= HARDWARE.end => Area::Rom,
            _ if address >= HARDWARE.start => Area::Hardware,
            _ => Area::Unmapped,
        }
    }

    pub fn is_firmware(&self, address: u32) -> bool {
        self.firmware_code.contains(&address) || self.area_of(address) == Area::Rom
    }

    pub(crate) fn is_possible(&self) -> bool {
        let within = |area: &Range<u32>, room: Range<u32>| {
            room.start <= area.start && area.start <= area.end && area.end <= room.end
        };
        let in_ram = [
            &self.work_area,
            &self.firmware_variables,
            &self.program,
            &self.ram,
            &self.stack,
        ];
        let page_edges = [self.ram.end, self.save_ram.start, self.save_ram.end];
        (PAGE_SIZE..=HARDWARE.start).contains(&self.ram.end)
            && page_edges.iter().all(|edge| edge % PAGE_SIZE == 0)
            && in_ram.iter().all(|area| within(area, 0..self.ram.end))
            && within(&self.assets, 0..HARDWARE.start)
            && within(&self.save_ram, SAVE_RAM_SOCKET)
            && within(&self.firmware_data, 0..ADDRESS_SPACE)
            && within(&self.firmware_code, 0..ADDRESS_SPACE)
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Program => "the program",
            Self::WorkArea => "the firmware's work area",
            Self::Ram => "RAM",
            Self::Assets => "the asset bank",
            Self::Rom => "the firmware's ROM",
            Self::Hardware => "the hardware's area",
            Self::Unmapped => "unmapped memory",
        })
    }
}
