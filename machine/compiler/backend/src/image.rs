//! What the back end makes, and where it goes in memory.

use std::ops::Range;

use x4k_debug_info::DebugInfo;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Game,
    Firmware,
}

impl Target {
    /// Where [`Image::code`] is loaded.
    pub const fn code_base(self) -> u32 {
        match self {
            Self::Game => 0x2000,
            Self::Firmware => 0xFF_8000,
        }
    }

    /// Where [`Image::assets`] is loaded.
    pub const fn assets_base(self) -> u32 {
        match self {
            Self::Game => 0x40_0000,
            Self::Firmware => 0xF0_0000,
        }
    }

    pub const fn variables_base(self) -> u32 {
        match self {
            Self::Game => 0x6000,
            Self::Firmware => 0x400,
        }
    }

    /// A game leaves the top of RAM to its 256 KB of stack and 64 KB of guard.
    pub(crate) const fn variables_limit(self) -> u32 {
        match self {
            Self::Game => 0x1B_0000,
            Self::Firmware => 0x2000,
        }
    }

    pub(crate) const fn assets_limit(self) -> u32 {
        match self {
            Self::Game => 0x60_0000,
            Self::Firmware => self.code_base(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub target: Target,
    /// Instructions, constants and initial values. The firmware's begins with its jump table.
    pub code: Vec<u8>,
    /// The address that starts a game, called like a subroutine. The firmware's is its base.
    pub entry: u32,
    pub assets: Vec<u8>,
    /// The first address after the variables.
    pub variables_end: u32,
    pub debug: DebugInfo,
    /// The addresses within functions that hold tables of jumps, not instructions.
    pub jump_tables: Vec<Range<u32>>,
}
