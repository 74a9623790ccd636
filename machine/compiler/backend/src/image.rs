//! What the back end makes, and where it goes in memory.

use std::collections::BTreeMap;
use std::ops::Range;

use x4k_cpu::ADDRESS_MASK;
use x4k_debug_info::{DebugInfo, SymbolKind, Variables};
use x4k_profile::MemoryLayout;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Game,
    Firmware,
}

impl Target {
    /// Where [`Image::code`] is loaded on the console.
    pub const fn code_base(self) -> u32 {
        self.areas(&MemoryLayout::CONSOLE).code.start
    }

    /// Where [`Image::assets`] is loaded on the console.
    pub const fn assets_base(self) -> u32 {
        self.areas(&MemoryLayout::CONSOLE).assets.start
    }

    pub const fn variables_base(self) -> u32 {
        self.areas(&MemoryLayout::CONSOLE).variables.start
    }

    pub(crate) const fn areas(self, layout: &MemoryLayout) -> Areas {
        let (code, assets, variables) = match self {
            Self::Game => (&layout.program, &layout.assets, &layout.variables()),
            Self::Firmware => (
                &layout.firmware_code,
                &layout.firmware_data,
                &layout.firmware_variables,
            ),
        };
        Areas {
            code: code.start..code.end,
            assets: assets.start..assets.end,
            variables: variables.start..variables.end,
            firmware_calls: layout.firmware_code.start,
        }
    }
}

/// The part of a layout that one image may use.
pub(crate) struct Areas {
    pub code: Range<u32>,
    pub assets: Range<u32>,
    pub variables: Range<u32>,
    /// The firmware's jump table.
    pub firmware_calls: u32,
}

impl Areas {
    /// As offsets: the code's from the start of the program, and the others from [`Anchor::Data`].
    ///
    /// [`Anchor::Data`]: crate::code::Anchor::Data
    pub const RELOCATABLE: Self = Self {
        code: 0..ADDRESS_MASK,
        assets: 0..ADDRESS_MASK,
        variables: 0..ADDRESS_MASK,
        firmware_calls: 0,
    };
}

/// An address as a sign-extended word gives it, so that equal pointers have equal bits however they
/// were made.
pub(crate) const fn short(address: u32) -> i32 {
    address as i16 as i32
}

/// How far an area is from both ends of what a short address reaches, if it is within reach.
pub(crate) fn short_margin(area: &Range<u32>) -> Option<i32> {
    let start = short(area.start);
    let half = if start < 0 { -0x8000..0 } else { 0..0x8000 };
    let margin = (start - half.start).min(half.end - start - area.len() as i32);
    (start as u32 & ADDRESS_MASK == area.start && margin >= 0).then_some(margin)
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
    /// Empty until the driver has put together what each stage knows of them.
    pub variables: Variables,
    /// The addresses within functions that hold tables of jumps, not instructions.
    pub jump_tables: Vec<Range<u32>>,
}

/// A program that runs at any even address. It is linked for address 0, and lies in this order: the
/// code, the variables, the assets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relocatable {
    /// Its code has no table of calls, and ends where the variables start.
    pub image: Image,
    pub assets_start: u32,
    /// The address of each exported function, by its number.
    pub exports: BTreeMap<u16, u32>,
    /// The long words of the code and the assets that the loader adds the program's address to, in
    /// rising order.
    pub relocations: Vec<u32>,
}

impl Image {
    /// Where [`Self::code`] is loaded, in the layout that it was made for.
    pub fn code_base(&self) -> u32 {
        let mut symbols = self.debug.symbols.iter();
        let first =
            symbols.find(|it| matches!(it.kind, SymbolKind::Function | SymbolKind::Constant));
        first.map_or(self.entry, |symbol| symbol.address)
    }
}
