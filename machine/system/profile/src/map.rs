//! The console's memory map, apart from the X68000's own chips. Cartridges are made for it;
//! what runs or inspects a program asks the machine's [`MemoryLayout`](crate::MemoryLayout).

use std::ops::Range;

/// Exception vectors, then the firmware's variables.
pub const WORK_AREA: Range<u32> = 0..0x2000;
pub const PROGRAM: Range<u32> = 0x2000..0x6000;
pub const RAM: Range<u32> = 0x6000..0x20_0000;
/// Where the stack of a cartridge with a guard may grow.
pub const STACK: Range<u32> = 0x1c_0000..RAM.end;
/// The least that is left unmapped under such a stack. A larger frame is entered in steps.
pub const MIN_GUARD: u32 = 0x1_0000;
pub const ASSETS: Range<u32> = 0x40_0000..0x60_0000;
pub const SAVE_RAM: Range<u32> = 0xed_0000..0xed_4000;
/// Fonts and tables.
pub const FIRMWARE_DATA: Range<u32> = 0xf0_0000..0xfc_0000;
/// Within reach of a short address, which the CPU extends with its sign.
pub const FIRMWARE_CODE: Range<u32> = 0xff_8000..0x100_0000;
