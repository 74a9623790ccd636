//! The inspector's pages, by group, name, key and hint.

use x4k_settings::Key;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    Screen,
    Sound,
    System,
    Program,
}

impl Group {
    pub const ALL: [Self; 4] = [Self::Screen, Self::Sound, Self::System, Self::Program];

    pub fn pages(self) -> impl Iterator<Item = Page> {
        (Page::ALL.into_iter()).filter(move |page| page.tab().0 == self)
    }
}

/// In the order of their tabs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Crtc,
    Video,
    Sprites,
    Patterns,
    Planes,
    Palettes,
    Dot,
    Fm,
    Adpcm,
    Events,
    Io,
    Dma,
    Calls,
    Code,
    Variables,
    Memory,
    Profiler,
    Doctor,
}

impl Page {
    pub const ALL: [Self; 18] = [
        Self::Crtc,
        Self::Video,
        Self::Sprites,
        Self::Patterns,
        Self::Planes,
        Self::Palettes,
        Self::Dot,
        Self::Fm,
        Self::Adpcm,
        Self::Events,
        Self::Io,
        Self::Dma,
        Self::Calls,
        Self::Code,
        Self::Variables,
        Self::Memory,
        Self::Profiler,
        Self::Doctor,
    ];

    /// Its group, its key and its title.
    pub fn tab(self) -> (Group, Key, &'static str) {
        match self {
            Self::Crtc => (Group::Screen, Key::Key1, "CRTC"),
            Self::Video => (Group::Screen, Key::Key2, "Video"),
            Self::Sprites => (Group::Screen, Key::Key3, "Sprites"),
            Self::Patterns => (Group::Screen, Key::Key4, "Patterns"),
            Self::Planes => (Group::Screen, Key::Key5, "Planes"),
            Self::Palettes => (Group::Screen, Key::Key6, "Palettes"),
            Self::Dot => (Group::Screen, Key::Z, "Dot"),
            Self::Fm => (Group::Sound, Key::Key8, "FM"),
            Self::Adpcm => (Group::Sound, Key::Key0, "ADPCM"),
            Self::Events => (Group::System, Key::E, "Events"),
            Self::Io => (Group::System, Key::Key7, "I/O"),
            Self::Dma => (Group::System, Key::M, "DMA"),
            Self::Calls => (Group::System, Key::F2, "Calls"),
            Self::Code => (Group::Program, Key::C, "Code"),
            Self::Variables => (Group::Program, Key::V, "Variables"),
            Self::Memory => (Group::Program, Key::Key9, "Memory"),
            Self::Profiler => (Group::Program, Key::T, "Profiler"),
            Self::Doctor => (Group::Program, Key::D, "Doctor"),
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Crtc | Self::Video => {
                "Enter (decimal), H (hex) or a click: edit    Left, Right: one less, one more    \
                 U: revert    K: break at a write    Y: run back to the last write"
            }
            Self::Sprites => {
                "Up, Down, or a click on a box: choose a sprite    K: break at a write    X: boxes in the side bar"
            }
            Self::Patterns => "Left, Right: palette block    Point at a pattern to enlarge it",
            Self::Planes => {
                "Left, Right: plane    The frame is what the screen shows    F5-F12: layers on and off"
            }
            Self::Palettes => {
                "Arrows or a click: choose    Enter: edit    U: revert this colour    K: break at a write"
            }
            Self::Dot => {
                "A click or the arrows: choose a dot    Page Up, Page Down: layer    Enter: show the code"
            }
            Self::Io | Self::Adpcm => {
                "Up, Down: choose    K or right click: break at a write    Y: run back to the last write"
            }
            Self::Dma => {
                "Left, Right: channel    Up, Down: choose    K or right click: break at a write    \
                 Y: run back to the last write"
            }
            Self::Calls => "Up, Down: choose    Enter or a click on the caller: show the code",
            Self::Fm => "Up, Down: choose a channel    Enter: mute    Shift+Enter: solo",
            Self::Memory => {
                "Arrows or a click: choose a word    Enter: edit    K or right click: break at a write"
            }
            Self::Events => {
                "Enter: show the code    K: break at such a write    Left, Right, or a click on a kind: filter    \
                 Right click on the map: break at that scan line"
            }
            Self::Code => {
                "K or a click in a margin: breakpoint    Shift+K: with a condition    Left, Right: file    \
                 G: go to    P: back to the next instruction"
            }
            Self::Variables => {
                "Right, Left or a click: open, close    Click a value: edit    Shift+K: break on a change, with a condition"
            }
            Self::Profiler => {
                "A click on a bar, or Left, Right: frame    G: the worst    P: functions or lines    \
                 Enter: show the code"
            }
            Self::Doctor => "Up, Down: choose    Enter: show the code",
        }
    }
}
