//! What the player itself can be asked to do.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hotkey {
    Inspector,
    Menu,
    Pause,
    Advance,
    SaveState,
    NextSlot,
    LoadState,
    Rewind,
    FastForward,
    SlowMotion,
    Fullscreen,
    Screenshot,
    FrameRate,
    Library,
    Reset,
    Mute,
    SaveReplay,
    RecordSound,
    ScanLines,
    Gif,
}

impl Hotkey {
    pub fn description(self) -> &'static str {
        match self {
            Self::Inspector => "Inspector",
            Self::Menu => "Menu and help",
            Self::Pause => "Pause",
            Self::Advance => "Advance one frame",
            Self::SaveState => "Save state",
            Self::NextSlot => "Next state slot",
            Self::LoadState => "Load state",
            Self::Rewind => "Rewind (hold)",
            Self::FastForward => "Fast-forward (hold)",
            Self::SlowMotion => "Slow motion",
            Self::Fullscreen => "Full screen",
            Self::Screenshot => "Screenshot",
            Self::FrameRate => "Show frame rate",
            Self::Library => "Choose another game",
            Self::Reset => "Reset",
            Self::Mute => "Mute",
            Self::SaveReplay => "Save a replay",
            Self::RecordSound => "Record sound",
            Self::ScanLines => "Scan lines",
            Self::Gif => "GIF of the last seconds",
        }
    }
}
