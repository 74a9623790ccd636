//! The keyboard, both pads and the mouse, read as one set of actions.

use x4k_sdk::mouse::Button;
use x4k_sdk::pad::Pad;
use x4k_sdk::prelude::*;

/// The first five are the letter grid's last keys, in order.
#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Delete,
    Turn,
    Hint,
    Pass,
    Play,
    Left,
    Right,
    Up,
    Down,
    /// Opens the letter grid, or presses its key.
    Choose,
    /// Deletes on the letter grid, and turns on the board.
    Back,
    Pause,
    Click,
    /// [`keys::typed`] has the character.
    Type,
    None,
}

struct Binding {
    key: Key,
    button: Buttons,
    repeats: bool,
    action: Action,
}

const fn once(key: Key, button: Buttons, action: Action) -> Binding {
    Binding {
        key,
        button,
        repeats: false,
        action,
    }
}

const fn repeating(key: Key, button: Buttons, action: Action) -> Binding {
    Binding {
        key,
        button,
        repeats: true,
        action,
    }
}

/// The keyboard has no such scan code.
const NO_KEY: Key = Key(0xff);

in_assets! {
    static BINDINGS: [Binding; 13] = [
        repeating(Key::LEFT, Buttons::LEFT, Action::Left),
        repeating(Key::RIGHT, Buttons::RIGHT, Action::Right),
        repeating(Key::UP, Buttons::UP, Action::Up),
        repeating(Key::DOWN, Buttons::DOWN, Action::Down),
        repeating(Key::BACKSPACE, Buttons::NONE, Action::Delete),
        once(Key::TAB, Buttons::NONE, Action::Turn),
        once(Key::SPACE, Buttons::SELECT, Action::Hint),
        once(Key::DIGIT_0, Buttons::NONE, Action::Pass),
        once(Key::RETURN, Buttons::NONE, Action::Play),
        once(Key::KEYPAD_ENTER, Buttons::NONE, Action::Play),
        once(Key::ESCAPE, Buttons::START, Action::Pause),
        once(NO_KEY, Buttons::A, Action::Choose),
        once(NO_KEY, Buttons::B, Action::Back),
    ];
}

pub fn read() -> Action {
    for binding in &BINDINGS {
        let (key, buttons) = if binding.repeats {
            (
                keys::repeated(),
                Pad::First.repeated() | Pad::Second.repeated(),
            )
        } else {
            (
                keys::pressed(),
                Pad::First.pressed() | Pad::Second.pressed(),
            )
        };
        if key == binding.key || buttons.has(binding.button) {
            return binding.action;
        }
    }
    if mouse::pressed(Button::Left) {
        Action::Click
    } else if mouse::pressed(Button::Right) {
        Action::Back
    } else if keys::typed() > b' ' {
        Action::Type
    } else {
        Action::None
    }
}

impl Action {
    /// Moves a cursor, if this is a direction. It wraps round at the edges.
    pub fn steer(self, cell: u8, cells_in_a_row: u8, columns: u8, rows: u8) -> u8 {
        let (mut column, mut row) = (cell % cells_in_a_row, cell / cells_in_a_row);
        match self {
            Self::Left => column += columns - 1,
            Self::Right => column += 1,
            Self::Up => row += rows - 1,
            Self::Down => row += 1,
            _ => {}
        }
        row % rows * cells_in_a_row + column % columns
    }
}
