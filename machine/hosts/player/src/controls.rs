//! From the host's keys, mouse and gamepads to the console's input, hotkeys and menu moves.

use std::collections::VecDeque;

use x4k_console::{Console, Input, MouseButtons, Pad};
use x4k_settings::{Button, Hotkey, Key, Settings, Trigger, guest_key};

use crate::event::{Event, GamepadEvent};
use crate::typing::Stroke;
use crate::ui::Rect;

/// An X68000 has none of these keys, so they stay x4k's while a program has the keyboard.
pub const PROGRAM_MENU_KEY: Key = Key::F12;
/// It keeps its hotkey.
const PROGRAM_FREE_KEY: Key = Key::F11;
/// All hotkeys work while it is held.
const PROGRAM_HOTKEY_KEY: Key = Key::RightCtrl;

/// What the player asks of x4k itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Hotkey(Hotkey),
    /// Across and down.
    Move(i32, i32),
    Confirm,
    Back,
    /// Goes back too, and may leave x4k.
    Escape,
    Point((i32, i32)),
    Click((i32, i32)),
    /// Delete or Backspace.
    Clear,
    /// For [`Focus::Entry`].
    Type(char),
    /// For [`Focus::Binding`].
    Pressed(Trigger),
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Key(Key),
    /// A character that came without a key.
    Text,
    Button(usize, Button),
    Hotkey(Hotkey),
    /// A port's stick, along the axis of these two directions.
    Stick(usize, Pad),
}

/// What a press was taken as. It stays that until it is released, whatever changes meanwhile.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Hotkey(Hotkey),
    Pads([Pad; 2]),
    /// On the console's keyboard.
    Stroke(Stroke),
    /// Both, as nothing tells which of the two an X68000 program reads.
    StrokeAndPads(Stroke, [Pad; 2]),
    /// Made in a menu, so that the game does not see it.
    None,
}

/// Who is listening.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    Menu,
    /// A menu with a field of text.
    Entry,
    /// A menu that waits for any key or button.
    Binding,
    Game,
    /// A game that reads typed text.
    Typing,
    /// An X68000 program, which has the whole keyboard until it stops.
    Program,
}

impl Focus {
    fn is_menu(self) -> bool {
        matches!(self, Self::Menu | Self::Entry | Self::Binding)
    }

    pub fn of_game(console: &Console) -> Self {
        if console.host().is_some() && console.stop().is_none() {
            Self::Program
        } else if console.reads_typed_text() {
            Self::Typing
        } else {
            Self::Game
        }
    }
}

#[derive(Default)]
pub struct Controls {
    held: Vec<(Source, Role)>,
    pointer: Option<(i32, i32)>,
    mouse: MouseButtons,
    /// Changes that the console has not had yet.
    waiting: VecDeque<Input>,
}

fn only_on(port: usize, pad: Pad) -> [Pad; 2] {
    std::array::from_fn(|each| if each == port { pad } else { Pad::empty() })
}

fn shift_key() -> x4k_console::Key {
    guest_key(Key::LeftShift).expect("the X68000 has a Shift key")
}

fn usual_in_menus(key: Key) -> Option<Pad> {
    match key {
        Key::Up => Some(Pad::UP),
        Key::Down => Some(Pad::DOWN),
        Key::Left => Some(Pad::LEFT),
        Key::Right => Some(Pad::RIGHT),
        Key::Enter | Key::NumPadEnter | Key::Space => Some(Pad::A),
        _ => None,
    }
}

fn menu_command(pad: Pad) -> Option<Command> {
    let commands = [
        (Pad::UP, Command::Move(0, -1)),
        (Pad::DOWN, Command::Move(0, 1)),
        (Pad::LEFT, Command::Move(-1, 0)),
        (Pad::RIGHT, Command::Move(1, 0)),
        (Pad::A | Pad::START, Command::Confirm),
        (Pad::B, Command::Back),
    ];
    commands
        .into_iter()
        .find(|(buttons, _)| buttons.intersects(pad))
        .map(|(_, command)| command)
}

impl Controls {
    pub fn event(&mut self, event: Event, settings: &Settings, focus: Focus) -> Option<Command> {
        match event {
            Event::KeyDown { key, text, repeat } => {
                self.key_down((key, text), repeat, settings, focus)
            }
            Event::KeyCap(..) => None,
            Event::Text(letter) if focus == Focus::Entry => Some(Command::Type(letter)),
            Event::Text(letter) => {
                let stroke = Stroke::that_types(letter).filter(|_| !focus.is_menu())?;
                self.press(Source::Text, Role::Stroke(stroke));
                self.release(|source| source == Source::Text)
            }
            Event::Gamepad(event) => self.gamepad_event(event, settings, focus),
            Event::Hotkey { hotkey, down: true } => {
                self.press(Source::Hotkey(hotkey), Role::Hotkey(hotkey));
                Some(Command::Hotkey(hotkey))
            }
            Event::Hotkey { hotkey, .. } => self.release(|source| source == Source::Hotkey(hotkey)),
            Event::KeyUp(key) => self.release(|source| source == Source::Key(key)),
            // A pointer that the window merely opens under chooses nothing.
            Event::Pointer(at) => self.pointer.replace(at).map(|_| Command::Point(at)),
            Event::Button { button, down: true } if focus.is_menu() => {
                Some(if button == MouseButtons::LEFT {
                    Command::Click(self.pointer?)
                } else {
                    Command::Back
                })
            }
            Event::Button { button, down } => {
                self.mouse.set(button, down);
                self.waiting.push_back(Input::MouseButtons(self.mouse));
                None
            }
            Event::Wheel(amount) => {
                (amount != 0.0).then_some(Command::Move(0, -amount.signum() as i32))
            }
        }
    }

    fn key_down(
        &mut self,
        (key, text): (Key, Option<char>),
        repeat: bool,
        settings: &Settings,
        focus: Focus,
    ) -> Option<Command> {
        let shift = self
            .held
            .iter()
            .any(|(source, _)| matches!(source, Source::Key(key) if key.is_shift()));
        let claimed = match (focus, text.filter(|letter| !letter.is_control())) {
            (Focus::Binding, _) if repeat => return None,
            (Focus::Binding, _) if key == Key::Escape => Some(Command::Escape),
            (Focus::Binding, _) if shift => Some(Command::Pressed(Trigger::ShiftKey(key))),
            (Focus::Binding, _) => Some(Command::Pressed(Trigger::Key(key))),
            (Focus::Entry, Some(letter)) => Some(Command::Type(letter)),
            _ => (focus.is_menu() && matches!(key, Key::Delete | Key::Backspace))
                .then_some(Command::Clear),
        };
        if claimed.is_some() {
            self.press(Source::Key(key), Role::None);
            return claimed;
        }
        let wants_hotkeys =
            (self.held.iter()).any(|(it, _)| *it == Source::Key(PROGRAM_HOTKEY_KEY));
        if focus == Focus::Program && !wants_hotkeys && key != PROGRAM_FREE_KEY {
            return (!repeat).then(|| self.program_key_down(key, text, settings))?;
        }
        let shifted = settings.hotkey(Trigger::ShiftKey(key)).filter(|_| shift);
        // Menus answer to their usual keys, however the pad and the hotkeys are bound.
        let usual = usual_in_menus(key).filter(|_| focus.is_menu());
        let hotkey = shifted.or_else(|| {
            settings
                .hotkey(Trigger::Key(key))
                .filter(|_| usual.is_none())
        });
        let pads = settings.pads_of_key(key);
        let role = match (hotkey, focus) {
            (Some(hotkey), _) => Role::Hotkey(hotkey),
            (None, _) if focus.is_menu() || focus == Focus::Program => Role::None,
            (None, Focus::Game) if pads != [Pad::empty(); 2] => Role::Pads(pads),
            (None, _) => Stroke::of_press(key, text).map_or(Role::None, Role::Stroke),
        };
        if !repeat {
            self.press(Source::Key(key), role);
        }
        if key == Key::Escape && role == Role::None && focus.is_menu() && !repeat {
            return Some(Command::Escape);
        }
        let command = hotkey
            .map(Command::Hotkey)
            .or(menu_command(usual.unwrap_or(pads[0])).filter(|_| focus.is_menu()));
        command.filter(|command| {
            !repeat
                || matches!(
                    command,
                    Command::Move(..) | Command::Hotkey(Hotkey::Advance)
                )
        })
    }

    fn program_key_down(
        &mut self,
        key: Key,
        text: Option<char>,
        settings: &Settings,
    ) -> Option<Command> {
        // Return and Tab must not reach a plain joystick as two directions at once.
        let pads = (settings.pads_of_key(key)).map(|pad| pad - Pad::START - Pad::SELECT);
        let role = match Stroke::of_press(key, text).filter(|_| key != PROGRAM_HOTKEY_KEY) {
            Some(stroke) => Role::StrokeAndPads(stroke, pads),
            None => Role::None,
        };
        self.press(Source::Key(key), role);
        (key == PROGRAM_MENU_KEY).then_some(Command::Hotkey(Hotkey::Menu))
    }

    fn gamepad_event(
        &mut self,
        event: GamepadEvent,
        settings: &Settings,
        focus: Focus,
    ) -> Option<Command> {
        let (source, port, pad) = match event {
            GamepadEvent::Button {
                port,
                button,
                down: true,
            } => {
                if focus == Focus::Binding {
                    return Some(Command::Pressed(Trigger::Gamepad(button)));
                }
                if let Some(hotkey) = settings.hotkey(Trigger::Gamepad(button)) {
                    self.press(Source::Button(port, button), Role::Hotkey(hotkey));
                    return Some(Command::Hotkey(hotkey));
                }
                (
                    Source::Button(port, button),
                    port,
                    settings.pad_of_button(button),
                )
            }
            GamepadEvent::Button {
                port,
                button,
                down: false,
            } => {
                return self.release(|source| source == Source::Button(port, button));
            }
            GamepadEvent::Stick { port, axis, held } => (Source::Stick(port, axis), port, held),
            GamepadEvent::Unplugged { port } => {
                return self.release(|source| matches!(source, Source::Button(on, _) | Source::Stick(on, _) if on == port));
            }
        };
        // A stick reports all the time, and must move a menu once for each lean.
        let is_stick = matches!(source, Source::Stick(..));
        let role = if focus.is_menu() && !is_stick {
            Role::None
        } else {
            Role::Pads(only_on(port, pad))
        };
        let is_new = !self.held.contains(&(source, role));
        if is_new {
            self.press(source, role);
        }
        menu_command(pad).filter(|_| is_new && focus.is_menu())
    }

    fn press(&mut self, source: Source, role: Role) {
        self.held.retain(|(held, _)| *held != source);
        self.held.push((source, role));
        self.queue(role, true);
    }

    fn release(&mut self, matches: impl Fn(Source) -> bool) -> Option<Command> {
        for (_, role) in self
            .held
            .extract_if(.., |(source, _)| matches(*source))
            .collect::<Vec<_>>()
        {
            self.queue(role, false);
        }
        None
    }

    fn queue(&mut self, role: Role, down: bool) {
        match role {
            Role::Pads(_) => self.waiting.extend(self.pads()),
            Role::Stroke(Stroke { key, .. }) => {
                let shift = shift_key();
                let change = |key| Input::Key {
                    key,
                    down: self.holds(key),
                };
                // Shift is right before a key goes down, and until it is up.
                let keys = if down { [shift, key] } else { [key, shift] };
                let changes: Vec<_> = keys.into_iter().map(change).collect();
                self.waiting.extend(changes);
            }
            Role::StrokeAndPads(stroke, pads) => {
                self.queue(Role::Stroke(stroke), down);
                self.queue(Role::Pads(pads), down);
            }
            Role::Hotkey(_) | Role::None => {}
        }
    }

    fn strokes(&self) -> impl DoubleEndedIterator<Item = Stroke> {
        self.held.iter().filter_map(|(_, role)| match role {
            Role::Stroke(stroke) | Role::StrokeAndPads(stroke, _) => Some(*stroke),
            _ => None,
        })
    }

    /// Whether a key of the console's keyboard should be down. Shift follows the character that
    /// was typed last, for as long as its key is held.
    fn holds(&self, key: x4k_console::Key) -> bool {
        let wanted = (self.strokes().next_back()).and_then(|stroke| stroke.shift);
        (wanted.filter(|_| key == shift_key()))
            .unwrap_or_else(|| self.strokes().any(|stroke| stroke.key == key))
    }

    fn pads(&self) -> [Input; 2] {
        [0, 1].map(|port| {
            let held = self.held.iter().map(|(_, role)| match role {
                Role::Pads(pads) | Role::StrokeAndPads(_, pads) => pads[usize::from(port)],
                _ => Pad::empty(),
            });
            Input::Pad {
                port,
                held: held.collect(),
            }
        })
    }

    pub fn is_holding(&self, hotkey: Hotkey) -> bool {
        self.held
            .iter()
            .any(|(_, role)| *role == Role::Hotkey(hotkey))
    }

    /// Forgets what was pressed while the game was not running, and has the console catch up with
    /// what is held now: it may remember something else, after a rewind or a loaded state.
    pub fn resynchronise(&mut self, console: &Console) {
        let keys = x4k_console::Key::all()
            .filter(|key| console.chips().keyboard.is_held(*key) != self.holds(*key))
            .map(|key| Input::Key {
                key,
                down: self.holds(key),
            });
        self.waiting = keys
            .chain(self.pads())
            .chain([Input::MouseButtons(self.mouse)])
            .collect();
    }

    /// The input for the next frame. A button changes at most once a frame, so a tap that is
    /// shorter than a frame still counts.
    pub fn take_inputs(&mut self, console: &Console, view: Rect) -> Vec<Input> {
        let (chips, picture) = (console.chips(), console.picture());
        let logical = |at: i32, start: i32, shown: i32, size: usize| {
            ((at - start) * size as i32 / shown.max(1))
                .min(size as i32 - 1)
                .max(0) as i16
        };
        let pointer = self.pointer.unwrap_or_default();
        let x = logical(pointer.0, view.x, view.width, picture.width());
        let y = logical(pointer.1, view.y, view.height, picture.height());
        let mut inputs =
            Vec::from_iter((chips.mouse.position != [x, y]).then_some(Input::Pointer { x, y }));

        let (mut pads, mut changed) = (chips.joysticks.pads, [Pad::empty(); 2]);
        while let Some(&input) = self.waiting.front() {
            if let Input::Pad { port, held } = input {
                let port = usize::from(port);
                let change = pads[port] ^ held;
                if change.intersects(changed[port]) {
                    break;
                }
                (pads[port], changed[port]) = (held, changed[port] | change);
                inputs.extend((!change.is_empty()).then_some(input));
            } else if let Input::Key { key, down } = input {
                let was_down = inputs.iter().rev().find_map(|earlier| match *earlier {
                    Input::Key { key: same, down } if same == key => Some(down),
                    _ => None,
                });
                let is_change = down != was_down.unwrap_or(chips.keyboard.is_held(key));
                inputs.extend(is_change.then_some(input));
            } else {
                inputs.push(input);
            }
            self.waiting.pop_front();
        }
        inputs
    }
}

#[cfg(test)]
mod tests {
    use x4k_cart::{Cartridge, Effort, Program};

    use super::*;

    struct Rig(Controls, Settings, Console);

    impl Rig {
        fn new() -> Self {
            let cartridge = Cartridge::new(
                "idle",
                Program::pack(vec![0x60, 0xfe], Effort::Quick).unwrap(),
            );
            Self(
                Controls::default(),
                Settings::standard(),
                Console::new(cartridge),
            )
        }

        fn tap(&mut self, key: Key, focus: Focus) -> Option<Command> {
            let command = self.0.event(Event::press(key), &self.1, focus);
            self.0.event(Event::KeyUp(key), &self.1, focus);
            command
        }

        fn frame(&mut self) -> Vec<Input> {
            let inputs = self.0.take_inputs(&self.2, Rect::new(0, 0, 1152, 768));
            inputs.iter().for_each(|input| self.2.input(*input));
            inputs
        }
    }

    #[test]
    fn two_taps_within_a_frame_both_count() {
        let mut rig = Rig::new();
        rig.tap(Key::Z, Focus::Game);
        rig.tap(Key::Z, Focus::Game);
        let frames = [(); 4].map(|()| rig.frame());
        assert_eq!(
            frames,
            [Pad::A, Pad::empty(), Pad::A, Pad::empty()].map(|held| [Input::pad(held)])
        );
    }

    #[test]
    fn a_key_goes_to_whoever_is_listening() {
        let (mut rig, key) = (Rig::new(), x4k_console::Key::named("z").unwrap());
        assert_eq!(
            (rig.tap(Key::Z, Focus::Menu), rig.frame()),
            (Some(Command::Confirm), vec![])
        );
        assert_eq!(rig.tap(Key::Z, Focus::Typing), None);
        assert_eq!(
            rig.frame(),
            [true, false].map(|down| Input::Key { key, down })
        );
    }

    #[test]
    fn unplugging_a_gamepad_lets_go_of_it() {
        let mut rig = Rig::new();
        let stick = GamepadEvent::Stick {
            port: 1,
            axis: Pad::LEFT | Pad::RIGHT,
            held: Pad::LEFT,
        };
        for event in [
            stick,
            GamepadEvent::Button {
                port: 1,
                button: Button::South,
                down: true,
            },
            stick,
        ] {
            rig.0.gamepad_event(event, &rig.1, Focus::Game);
        }
        assert_eq!(
            rig.frame().last(),
            Some(&Input::Pad {
                port: 1,
                held: Pad::LEFT | Pad::A
            })
        );
        rig.0
            .gamepad_event(GamepadEvent::Unplugged { port: 1 }, &rig.1, Focus::Game);
        assert_eq!(
            rig.frame(),
            [Input::Pad {
                port: 1,
                held: Pad::empty()
            }]
        );
    }

    #[test]
    fn the_pointer_lands_on_the_dot_under_it() {
        let mut rig = Rig::new();
        rig.0.event(Event::Pointer((400, 119)), &rig.1, Focus::Game);
        assert_eq!(
            rig.0.take_inputs(&rig.2, Rect::new(16, 20, 768, 512)),
            [Input::Pointer { x: 192, y: 49 }]
        );
    }
}
