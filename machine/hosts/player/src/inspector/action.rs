//! What a key or a click can ask of the inspector.

use std::ops::Range;

use x4k_console::video::{Layers, Timing};
use x4k_inspect::mode::Language;
use x4k_inspect::variables::Edit;
use x4k_inspect::{Break, Setting, Stride};
use x4k_settings::Key;

use super::page::Page;
use super::question::Question;

/// What the inspector asks of the player, which owns the game's time and its files.
#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Pause,
    Run,
    /// It has taken the session back, and the player must follow.
    WentBack {
        is_mid_frame: bool,
    },
    /// Source code, with the ending of its file's name.
    Save(String, &'static str),
    Close,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Order(Order),
    Step(Stride),
    StepBack(Stride),
    /// To the last hit of any of these.
    RunBack(Vec<Break>),
    /// Has the buttons go backwards, as holding Shift does.
    ToggleBackwards,
    /// Closes a prompt, a message, or a view that is over the page.
    Cancel,
    Show(Page),
    Row(usize),
    MoveRow(isize),
    /// One of a page's planes, palette blocks, files or columns.
    Choose(usize),
    /// A row and a choice together.
    Point(usize, usize),
    ShowCode(u32),
    /// A file and a line, and an instruction that was made from it.
    ShowLine(String, u32, u32),
    /// The next instruction.
    Follow,
    ShowMemory(Range<u32>),
    ShowDot(usize, usize),
    /// The frame that began at this clock.
    Profile(u64),
    Ask(Question),
    /// A key and what it types, while a prompt is open.
    Type(Option<Key>, Option<char>),
    /// One of the prompt's suggestions.
    Complete(String),
    Set(Setting, u16),
    SetMode(Timing),
    RevertAll,
    Export(Language),
    WriteMemory(u32, Vec<u8>),
    /// From the chosen word on.
    Find(Vec<u8>),
    SetVariable(Edit),
    /// These take a variable's path.
    ShowVariable(String),
    ToggleOpen(String),
    ToggleWatch(String),
    /// Lists only the variables with this in their names.
    Filter(String),
    ToggleBreak(Break),
    SetBreak(Break),
    ToggleLayer(Layers),
    ToggleBoxes,
    /// FM channels, a bit each.
    Mute(u8),
    /// Kinds of event, a bit each.
    HideEvents(u8),
}
