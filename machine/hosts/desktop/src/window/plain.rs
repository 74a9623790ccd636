//! A window in which minifb does all.

use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::Result;
use minifb::{InputCallback, MouseButton, MouseMode, ScaleMode, WindowOptions};
use x4k_console::MouseButtons;
use x4k_player::ui::{Canvas, Rect};
use x4k_player::{Event, Key};

use super::native::{HeldKeys, Native};
use crate::terminal;

/// Under Wayland minifb reports a character before its key, and elsewhere after it.
const TEXT_COMES_FIRST: bool = cfg!(all(unix, not(target_os = "macos")));

pub fn open_minifb(title: &str, (width, height): (usize, usize)) -> Result<minifb::Window> {
    let options = WindowOptions {
        resize: true,
        scale_mode: ScaleMode::UpperLeft,
        ..WindowOptions::default()
    };
    let mut window = minifb::Window::new(title, width, height, options)?;
    window.set_target_fps(0);
    Ok(window)
}

#[derive(Clone, Copy)]
enum Typing {
    Key(Key, bool),
    Text(char),
}

struct Typist(Sender<Typing>);

// The receiver lives as long as the window that calls these.
impl InputCallback for Typist {
    fn add_char(&mut self, code: u32) {
        if let Some(letter) = char::from_u32(code).filter(|letter| !letter.is_control()) {
            let _ = self.0.send(Typing::Text(letter));
        }
    }

    fn set_key_state(&mut self, key: minifb::Key, down: bool) {
        if let Ok(key) = Key::named(format!("{key:?}").trim_start_matches("Key")) {
            let _ = self.0.send(Typing::Key(key, down));
        }
    }
}

/// Joins each press with the character that it typed.
fn key_events(mut typing: &[Typing], text_comes_first: bool, held: &mut HeldKeys) -> Vec<Event> {
    let mut events = Vec::new();
    loop {
        let (event, length) = match (typing, text_comes_first) {
            ([], _) => return events,
            ([Typing::Text(letter), Typing::Key(key, true), ..], true)
            | ([Typing::Key(key, true), Typing::Text(letter), ..], false) => {
                (held.press(*key, Some(*letter)), 2)
            }
            ([Typing::Key(key, true), ..], _) => (held.press(*key, None), 1),
            ([Typing::Key(key, false), ..], _) => (held.release(*key), 1),
            ([Typing::Text(letter), ..], _) => (Event::Text(*letter), 1),
        };
        events.push(event);
        typing = &typing[length..];
    }
}

pub struct PlainWindow {
    pub minifb: minifb::Window,
    canvas: Canvas,
    typing: Receiver<Typing>,
    events: Vec<Event>,
    held: HeldKeys,
    buttons: MouseButtons,
    pointer: (i32, i32),
    is_active: bool,
    has_failed: bool,
}

impl PlainWindow {
    pub fn over(mut minifb: minifb::Window) -> Self {
        let (sender, typing) = mpsc::channel();
        minifb.set_input_callback(Box::new(Typist(sender)));
        Self {
            minifb,
            canvas: Canvas::new((0, 0)),
            typing,
            events: Vec::new(),
            held: HeldKeys::default(),
            buttons: MouseButtons::empty(),
            pointer: (0, 0),
            is_active: false,
            has_failed: false,
        }
    }

    /// Every update forgets the wheel, and on Windows one window's update may turn the other's. So
    /// it is read before and after each, and left at rest.
    fn collect_wheel(&mut self) {
        while let Some((_, amount)) = self.minifb.get_scroll_wheel().filter(|_| self.is_open()) {
            self.events.push(Event::Wheel(amount));
            self.minifb.update();
        }
    }

    fn collect_events(&mut self) {
        self.collect_wheel();
        let typing = Vec::from_iter(self.typing.try_iter());
        self.events
            .extend(key_events(&typing, TEXT_COMES_FIRST, &mut self.held));
        let was_active = std::mem::replace(&mut self.is_active, self.minifb.is_active());
        if was_active && !self.is_active {
            self.events.extend(self.held.release_all());
        }
        let pointer = self.minifb.get_unscaled_mouse_pos(MouseMode::Discard);
        let pointer = pointer.map(|(x, y)| (x as i32, y as i32));
        if let Some(pointer) = pointer.filter(|pointer| *pointer != self.pointer) {
            self.pointer = pointer;
            self.events.push(Event::Pointer(pointer));
        }
        for (native, button) in [
            (MouseButton::Left, MouseButtons::LEFT),
            (MouseButton::Right, MouseButtons::RIGHT),
        ] {
            let down = self.minifb.get_mouse_down(native);
            if down != self.buttons.contains(button) {
                self.buttons.set(button, down);
                self.events.push(Event::Button { button, down });
            }
        }
    }
}

impl Native for PlainWindow {
    fn is_open(&self) -> bool {
        self.minifb.is_open() && !self.has_failed
    }

    fn size(&self) -> (usize, usize) {
        let (width, height) = self.minifb.get_size();
        (width.max(1), height.max(1))
    }

    fn place(&self) -> Rect {
        let ((x, y), (width, height)) = (self.minifb.get_position(), self.size());
        Rect::new(x as i32, y as i32, width as i32, height as i32)
    }

    fn move_to(&mut self, place: Rect) {
        self.minifb.set_position(place.x as isize, place.y as isize);
    }

    fn set_title(&mut self, title: &str) {
        self.minifb.set_title(title);
    }

    fn poll(&mut self) -> Vec<Event> {
        self.collect_wheel();
        self.minifb.update();
        self.collect_events();
        std::mem::take(&mut self.events)
    }

    fn present(&mut self, draw: &mut dyn FnMut(&mut Canvas)) {
        self.collect_wheel();
        let (width, height) = self.size();
        if self.canvas.size() != (width, height) {
            self.canvas = Canvas::new((width, height));
        }
        draw(&mut self.canvas);
        if let Err(error) = self
            .minifb
            .update_with_buffer(self.canvas.pixels(), width, height)
        {
            terminal::warn(format!("cannot draw in the window: {error}"));
            self.has_failed = true;
        }
        self.collect_events();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_gets_its_own_character_in_either_order() {
        let (shift, two, at) = (
            Typing::Key(Key::LeftShift, true),
            Typing::Key(Key::Key2, true),
            Typing::Text('@'),
        );
        let typed = |repeat| Event::KeyDown {
            key: Key::Key2,
            text: Some('@'),
            repeat,
        };
        let up = Typing::Key(Key::Key2, false);
        for (typing, text_comes_first) in [
            ([shift, two, at, two, at, up, at], false),
            ([shift, at, two, at, two, up, at], true),
        ] {
            assert_eq!(
                key_events(&typing, text_comes_first, &mut HeldKeys::default()),
                [
                    Event::press(Key::LeftShift),
                    typed(false),
                    typed(true),
                    Event::KeyUp(Key::Key2),
                    Event::Text('@')
                ]
            );
        }
    }
}
