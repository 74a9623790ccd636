//! The inspector's pages, by name, key and hint.

use x4k_settings::Key;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Crtc,
    Video,
    Sprites,
    Patterns,
    Planes,
    Palettes,
    Io,
    Fm,
    Memory,
    Adpcm,
    Dma,
    Events,
    Code,
    Doctor,
}

impl Page {
    pub const ALL: [Self; 14] = [
        Self::Crtc,
        Self::Video,
        Self::Sprites,
        Self::Patterns,
        Self::Planes,
        Self::Palettes,
        Self::Io,
        Self::Fm,
        Self::Memory,
        Self::Adpcm,
        Self::Dma,
        Self::Events,
        Self::Code,
        Self::Doctor,
    ];

    /// Its key, that key's name, and its title.
    pub fn tab(self) -> (Key, &'static str, &'static str) {
        match self {
            Self::Crtc => (Key::Key1, "1", "CRTC"),
            Self::Video => (Key::Key2, "2", "Video"),
            Self::Sprites => (Key::Key3, "3", "Sprites"),
            Self::Patterns => (Key::Key4, "4", "Patterns"),
            Self::Planes => (Key::Key5, "5", "Planes"),
            Self::Palettes => (Key::Key6, "6", "Palettes"),
            Self::Io => (Key::Key7, "7", "I/O"),
            Self::Fm => (Key::Key8, "8", "FM"),
            Self::Memory => (Key::Key9, "9", "Memory"),
            Self::Adpcm => (Key::Key0, "0", "ADPCM"),
            Self::Dma => (Key::M, "M", "DMA"),
            Self::Events => (Key::E, "E", "Events"),
            Self::Code => (Key::C, "C", "Code"),
            Self::Doctor => (Key::D, "D", "Doctor"),
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Crtc | Self::Video => {
                "Click a value, or Enter (decimal) or H (hex): edit    Left, Right: one less, one more    \
                 U: revert this register    K or right click: break at a write"
            }
            Self::Sprites => {
                "Up, Down, or a click on a box: choose a sprite    X: boxes in the side bar"
            }
            Self::Patterns => "Left, Right: palette block    Point at a pattern to enlarge it",
            Self::Planes => {
                "Left, Right: plane    The frame is what the screen shows    F5-F12: layers on and off"
            }
            Self::Palettes => {
                "Arrows or a click: choose    Enter: edit    U: revert this colour    K: break at a write"
            }
            Self::Io | Self::Adpcm => "Up, Down: choose    K or right click: break at a write",
            Self::Dma => {
                "Left, Right: channel    Up, Down: choose    K or right click: break at a write"
            }
            Self::Fm => "Up, Down: choose a channel",
            Self::Memory => "G: go to an address    Right click on a word: break at a write",
            Self::Events => {
                "Up, Down, or a click on a dot: choose    Enter: show the code    K: break at such a write    \
                 Right click on the map: break at that scan line"
            }
            Self::Code => {
                "K, or a click in a margin: breakpoint    Left, Right: file    G: go to an address    \
                 P: back to the next instruction"
            }
            Self::Doctor => "Up, Down: choose    Enter: show the code",
        }
    }
}
