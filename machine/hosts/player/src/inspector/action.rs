//! What a key or a click can ask of the inspector.

use x4k_console::video::Layers;
use x4k_inspect::{Breakpoint, Setting, Step};
use x4k_settings::Key;

use super::page::Page;

/// What the inspector asks of the player, which owns the game's time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Pause,
    Run,
    StepBack,
    Close,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Order(Order),
    Step(Step),
    Show(Page),
    Row(usize),
    MoveRow(isize),
    /// One of a page's planes, palette blocks or files.
    Choose(usize),
    ShowCode(u32),
    ShowMemory(u32),
    Ask(Question),
    /// A key, while a prompt is open.
    Type(Key),
    Set(Setting, u16),
    RevertAll,
    ToggleBreakpoint(Breakpoint),
    ToggleLayer(Layers),
    ToggleBoxes,
}

/// A number to ask the user for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Decimal(Setting),
    Hexadecimal(Setting),
    BreakAtAddress,
    BreakAtWrite,
    BreakAtScanLine,
    ShowCode,
    ShowMemory,
}

impl Question {
    /// Whether both ask for the same, though the program may have changed the register meanwhile.
    pub fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Decimal(a), Self::Decimal(b)) | (Self::Hexadecimal(a), Self::Hexadecimal(b)) => {
                a.address == b.address
            }
            _ => self == other,
        }
    }
}
