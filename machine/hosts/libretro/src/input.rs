//! The frontend's pads, keyboard and mouse, as the console's.

#![forbid(unsafe_code)]

use std::collections::BTreeSet;
use std::ffi::{CStr, c_uint};
use std::mem;
use std::sync::Mutex;

use libretro_sys::{self as retro, Key as Retro};
use x4k_console::{Console, Input, Key, MouseButtons, Pad};

use crate::frontend::Frontend;
use crate::lock;

const PORTS: [c_uint; 2] = [0, 1];

/// As on the desktop: A is south or north, and B is east or west.
const BUTTONS: [(c_uint, Pad, &CStr); 10] = [
    (retro::DEVICE_ID_JOYPAD_UP, Pad::UP, c"Up"),
    (retro::DEVICE_ID_JOYPAD_DOWN, Pad::DOWN, c"Down"),
    (retro::DEVICE_ID_JOYPAD_LEFT, Pad::LEFT, c"Left"),
    (retro::DEVICE_ID_JOYPAD_RIGHT, Pad::RIGHT, c"Right"),
    (retro::DEVICE_ID_JOYPAD_B, Pad::A, c"A"),
    (retro::DEVICE_ID_JOYPAD_X, Pad::A, c"A"),
    (retro::DEVICE_ID_JOYPAD_A, Pad::B, c"B"),
    (retro::DEVICE_ID_JOYPAD_Y, Pad::B, c"B"),
    (retro::DEVICE_ID_JOYPAD_START, Pad::START, c"Start"),
    (retro::DEVICE_ID_JOYPAD_SELECT, Pad::SELECT, c"Select"),
];
const STICK_AXES: [(c_uint, Pad, Pad); 2] = [
    (retro::DEVICE_ID_ANALOG_X, Pad::LEFT, Pad::RIGHT),
    (retro::DEVICE_ID_ANALOG_Y, Pad::UP, Pad::DOWN),
];
const STICK_THRESHOLD: i16 = i16::MAX / 2;

/// Besides these, a key whose code is a character is the console's key of that name.
#[rustfmt::skip]
const KEYS: [(Retro, &str); 57] = [
    (Retro::Up, "up"), (Retro::Down, "down"), (Retro::Left, "left"), (Retro::Right, "right"),
    (Retro::Return, "return"), (Retro::Escape, "esc"), (Retro::Space, "space"), (Retro::Tab, "tab"),
    (Retro::Backspace, "backspace"), (Retro::Delete, "del"), (Retro::Insert, "ins"),
    (Retro::Home, "home"), (Retro::End, "undo"), (Retro::PageUp, "rolldown"), (Retro::PageDown, "rollup"),
    (Retro::Pause, "break"), (Retro::Capslock, "caps"), (Retro::Menu, "help"), (Retro::Print, "copy"),
    (Retro::Clear, "clr"),
    (Retro::Equals, "^"), (Retro::Backslash, "yen"), (Retro::Backquote, "@"), (Retro::Quote, ":"),
    (Retro::LShift, "shift"), (Retro::RShift, "shift"), (Retro::LCtrl, "ctrl"), (Retro::RCtrl, "ctrl"),
    (Retro::LAlt, "opt1"), (Retro::RAlt, "opt2"),
    (Retro::Kp0, "pad0"), (Retro::Kp1, "pad1"), (Retro::Kp2, "pad2"), (Retro::Kp3, "pad3"),
    (Retro::Kp4, "pad4"), (Retro::Kp5, "pad5"), (Retro::Kp6, "pad6"), (Retro::Kp7, "pad7"),
    (Retro::Kp8, "pad8"), (Retro::Kp9, "pad9"), (Retro::KpPeriod, "pad."), (Retro::KpDivide, "pad/"),
    (Retro::KpMultiply, "pad*"), (Retro::KpMinus, "pad-"), (Retro::KpPlus, "pad+"),
    (Retro::KpEquals, "pad="), (Retro::KpEnter, "enter"),
    (Retro::F1, "f1"), (Retro::F2, "f2"), (Retro::F3, "f3"), (Retro::F4, "f4"), (Retro::F5, "f5"),
    (Retro::F6, "f6"), (Retro::F7, "f7"), (Retro::F8, "f8"), (Retro::F9, "f9"), (Retro::F10, "f10"),
];

/// What the frontend's keyboard callback has said.
struct Keyboard {
    /// By the frontend's codes, as two of its keys may be one of the console's.
    held: BTreeSet<c_uint>,
    /// Since the last frame, in order, so that a short tap counts.
    changes: Vec<Input>,
}

impl Keyboard {
    const RELEASED: Self = Self {
        held: BTreeSet::new(),
        changes: Vec::new(),
    };

    fn held_keys(&self) -> Vec<Key> {
        self.held.iter().copied().filter_map(console_key).collect()
    }
}

static KEYBOARD: Mutex<Keyboard> = Mutex::new(Keyboard::RELEASED);

fn console_key(code: c_uint) -> Option<Key> {
    match KEYS.iter().find(|(key, _)| *key as c_uint == code) {
        Some((_, name)) => Key::named(name),
        None => Key::named(&char::from_u32(code)?.to_string()),
    }
}

extern "C" fn on_key(down: bool, code: c_uint, _character: u32, _modifiers: u16) {
    let Some(key) = console_key(code) else { return };
    let mut keyboard = lock(&KEYBOARD);
    if down {
        keyboard.held.insert(code);
    } else {
        keyboard.held.remove(&code);
    }
    let down = keyboard.held_keys().contains(&key);
    keyboard.changes.push(Input::Key { key, down });
}

pub fn connect(frontend: Frontend) {
    *lock(&KEYBOARD) = Keyboard::RELEASED;
    frontend.send_keys_to(on_key);
    let of_port = |port| BUTTONS.map(|(id, _, name)| (port, id, name));
    frontend.name_buttons(PORTS.into_iter().flat_map(of_port));
}

/// The input of one frame.
pub struct Controls {
    pads: [Pad; 2],
    key_changes: Vec<Input>,
    held_keys: Vec<Key>,
    pointer: Pointer,
    mouse_buttons: MouseButtons,
}

enum Pointer {
    /// The whole range of a number spans the picture.
    At([i16; 2]),
    MovedBy([i16; 2]),
}

fn read_pad(frontend: Frontend, port: c_uint) -> Pad {
    let buttons = (BUTTONS.into_iter())
        .filter(|(id, ..)| frontend.input(port, retro::DEVICE_JOYPAD, *id) != 0)
        .map(|(_, button, _)| button);
    let stick =
        STICK_AXES.map(
            |(id, back, on)| match frontend.input(port, retro::DEVICE_ANALOG, id) {
                lean if lean < -STICK_THRESHOLD => back,
                lean if lean > STICK_THRESHOLD => on,
                _ => Pad::empty(),
            },
        );
    buttons.chain(stick).collect()
}

pub fn read(frontend: Frontend) -> Controls {
    frontend.poll_input();
    let mouse = |id| frontend.input(0, retro::DEVICE_MOUSE, id);
    let touch = |id| frontend.input(0, retro::DEVICE_POINTER, id);
    let pointer = match [retro::DEVICE_ID_POINTER_X, retro::DEVICE_ID_POINTER_Y].map(touch) {
        // The frontend has no pointer, or it is off the picture.
        [0, 0] | [i16::MIN, _] | [_, i16::MIN] => {
            Pointer::MovedBy([retro::DEVICE_ID_MOUSE_X, retro::DEVICE_ID_MOUSE_Y].map(mouse))
        }
        place => Pointer::At(place),
    };
    let mut mouse_buttons = MouseButtons::empty();
    let left = mouse(retro::DEVICE_ID_MOUSE_LEFT) | touch(retro::DEVICE_ID_POINTER_PRESSED);
    mouse_buttons.set(MouseButtons::LEFT, left != 0);
    mouse_buttons.set(
        MouseButtons::RIGHT,
        mouse(retro::DEVICE_ID_MOUSE_RIGHT) != 0,
    );
    let pads = PORTS.map(|port| read_pad(frontend, port));

    // Last, as a frontend may put off its poll until it is asked for a button.
    let mut keyboard = lock(&KEYBOARD);
    Controls {
        pads,
        key_changes: mem::take(&mut keyboard.changes),
        held_keys: keyboard.held_keys(),
        pointer,
        mouse_buttons,
    }
}

impl Controls {
    pub fn feed(&self, console: &mut Console) {
        for (port, held) in (0..).zip(self.pads) {
            console.input(Input::Pad { port, held });
        }

        self.key_changes
            .iter()
            .for_each(|&change| console.input(change));
        // A loaded state has the keys that were held when it was saved.
        for key in Key::all() {
            let down = self.held_keys.contains(&key);
            if console.chips().keyboard.is_held(key) != down {
                console.input(Input::Key { key, down });
            }
        }

        let size = [console.picture().width(), console.picture().height()].map(|dots| dots as i32);
        let [x, y] = [0, 1].map(|axis| {
            let (old, size) = (i32::from(console.chips().mouse.position[axis]), size[axis]);
            (match self.pointer {
                Pointer::At(place) => ((i32::from(place[axis]) + 0x8000) * size) >> 16,
                Pointer::MovedBy([0, 0]) => old,
                Pointer::MovedBy(step) => (old + i32::from(step[axis])).clamp(0, size - 1),
            }) as i16
        });
        console.input(Input::Pointer { x, y });
        console.input(Input::MouseButtons(self.mouse_buttons));
    }
}
