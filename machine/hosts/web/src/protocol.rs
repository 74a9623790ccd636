//! What the page and the module say to each other. page/src/protocol.ts has the same types.

use serde::{Deserialize, Serialize, Serializer};
use x4k_cart::Label;
use x4k_console::{MouseButtons, Pad, Picture};
use x4k_player::{Button, Event, GamepadEvent, Hotkey};

use crate::keys;

/// Times are in microseconds.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Takes a cartridge, and answers with its label. A game that is running restarts with it.
    Insert,
    /// The same, for one that may be a debug build over the budget.
    InsertDebug,
    /// Answers with a picture of the cartridge's title screen.
    Pose,
    /// Reads the settings, so the page's files must be ready. Answers with the keys.
    Open(Browser),
    /// Powers on with the cartridge.
    Play,
    Input(Surface, Input),
    Turn(u64),
    /// Answers with what to show on the game's surface, which has this size.
    Draw(usize, usize),
    /// Answers only if it is due, given what it cost the last time, or always if that is not given.
    DrawInspector(usize, usize, Option<u64>),
    /// Answers with the console's picture.
    Picture,
    /// Answers with a save state to download.
    Snapshot,
    /// Takes a file of records, a save state or a replay.
    Load,
    Flush,
}

#[derive(Deserialize)]
pub struct Browser {
    pub entropy: u32,
    pub lacks: Vec<Hotkey>,
    pub has_keyboard: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    Game,
    Inspector,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    KeyDown {
        code: String,
        text: Option<char>,
        repeat: bool,
    },
    KeyUp(String),
    KeyCap(String, char),
    Text(char),
    Pointer(i32, i32),
    Mouse {
        right: bool,
        down: bool,
    },
    Wheel(i8),
    /// `name` is as the settings spell it.
    Button {
        port: usize,
        name: String,
        down: bool,
    },
    Stick {
        port: usize,
        axis: u8,
        held: u8,
    },
    Unplugged(usize),
    Hotkey(Hotkey, bool),
}

impl Input {
    /// There is none for a key or a button that the player does not know.
    pub fn event(self) -> Option<Event> {
        Some(match self {
            Self::KeyDown { code, text, repeat } => {
                let key = keys::with_code(&code)?;
                Event::KeyDown { key, text, repeat }
            }
            Self::KeyUp(code) => Event::KeyUp(keys::with_code(&code)?),
            Self::KeyCap(code, letter) => Event::KeyCap(keys::with_code(&code)?, letter),
            Self::Text(letter) => Event::Text(letter),
            Self::Pointer(x, y) => Event::Pointer((x, y)),
            Self::Mouse { right, down } => {
                let button = if right {
                    MouseButtons::RIGHT
                } else {
                    MouseButtons::LEFT
                };
                Event::Button { button, down }
            }
            Self::Wheel(amount) => Event::Wheel(amount.into()),
            Self::Button { port, name, down } => {
                let button = Button::named(&name).ok()?;
                Event::Gamepad(GamepadEvent::Button { port, button, down })
            }
            Self::Stick { port, axis, held } => {
                let [axis, held] = [axis, held].map(Pad::from_bits_truncate);
                Event::Gamepad(GamepadEvent::Stick { port, axis, held })
            }
            Self::Unplugged(port) => Event::Gamepad(GamepadEvent::Unplugged { port }),
            Self::Hotkey(hotkey, down) => Event::Hotkey { hotkey, down },
        })
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message {
    /// The command failed, for a reason to show to the user.
    Refused {
        text: String,
    },
    Cartridge {
        label: Label,
        stored: usize,
        /// An X68000 program has none.
        budget: Option<usize>,
    },
    /// Each key's `KeyboardEvent.code`, and the bits that it holds on the two pads.
    Keys {
        keys: Vec<(String, [u8; 2])>,
    },
    Turned {
        due: u64,
        frame: u64,
        inspecting: bool,
        muted: bool,
    },
    /// Left and right in turn, from -1 to 1.
    Sound {
        samples: Lent<f32>,
    },
    /// What the program wrote to the debug port.
    Printed {
        bytes: Lent<u8>,
    },
    Warning {
        text: String,
    },
    Fullscreen,
    /// `place` is left, top, width and height.
    Picture {
        image: Image,
        place: [i32; 4],
    },
    Screenshot {
        image: Image,
    },
    Download {
        ending: &'static str,
        bytes: Lent<u8>,
    },
}

/// Numbers that the page reads in place: they are sent as their address and count.
pub struct Lent<T>(pub Vec<T>);

impl<T> Serialize for Lent<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.0.as_ptr().expose_provenance(), self.0.len()).serialize(serializer)
    }
}

#[derive(Serialize)]
pub struct Image {
    width: usize,
    /// Red, green, blue and alpha in the order of memory, as `ImageData` has them.
    pixels: Lent<u32>,
}

impl Image {
    pub fn new(pixels: &[u32], width: usize) -> Self {
        let opaque = |colour: &u32| (colour << 8 | 0xff).to_be();
        let pixels = Lent(pixels.iter().map(opaque).collect());
        Self { width, pixels }
    }

    pub fn of(picture: &Picture) -> Self {
        Self::new(picture.pixels(), picture.width())
    }
}
