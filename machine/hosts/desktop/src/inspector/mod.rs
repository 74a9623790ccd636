//! The live inspector: a second window, beside the running game.
//!
//! Drawing a page also says what each key and each rectangle does ([`widgets::Ui`]). So at most one
//! action is taken in a turn, and the next is looked up in what is drawn after it.

mod layout;
mod pages;
mod prompt;
mod record;
mod state;
mod widgets;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;
use x4k_console::video::Layers;
use x4k_console::{Console, MouseButtons, Picture, Stop};
use x4k_inspect::Halt;

pub use self::state::Order;
use self::state::{Action, State};
use self::widgets::{Bindings, Ui};
use crate::session::Session;
use crate::ui::{Event, Window};

const WINDOW_SIZE: (usize, usize) = (1280, 800);
const REDRAW_RUNNING: Duration = Duration::from_millis(50);
/// For a window that is uncovered or resized.
const REDRAW_PAUSED: Duration = Duration::from_millis(250);
/// On a slow host the game gets this many times as long as the inspector takes to draw.
const GAME_S_SHARE: u32 = 3;

pub struct Inspector {
    window: Window,
    state: State,
    bindings: Bindings,
    waiting: VecDeque<Event>,
    pointer: (i32, i32),
    next_redraw: Instant,
}

impl Inspector {
    pub fn open(console: &Console) -> Result<Self> {
        Ok(Self {
            window: Window::open("Inspector", WINDOW_SIZE)?,
            state: State::new(console),
            bindings: Bindings::default(),
            waiting: VecDeque::new(),
            pointer: (-1, -1),
            next_redraw: Instant::now(),
        })
    }

    /// Leaves the console as if it had never been looked at. Edits stay.
    pub fn close(self, console: &mut Console) {
        console.observe(false);
        console.hide_layers(Layers::empty());
    }

    pub fn window(&mut self) -> &mut Window {
        &mut self.window
    }

    /// For when another console takes the place of the last. Breakpoints stay.
    pub fn start_afresh(&mut self, console: &Console) {
        self.state.start_afresh(console);
    }

    /// What to show in place of the console's picture, which an edit has made out of date.
    pub fn preview(&self, console: &Console) -> Option<&Picture> {
        self.state.preview(console)
    }

    /// Acts on the user's next key or click. Returns what is for the player to do.
    pub fn take_order(&mut self, session: &mut Session, is_paused: bool) -> Option<Order> {
        if !self.window.is_open() {
            return Some(Order::Close);
        }
        self.state.set_paused(is_paused, session.console());
        for event in self.window.take_events() {
            let is_repeat = matches!(event, Event::KeyDown { repeat: true, .. });
            if !is_repeat || self.waiting.is_empty() {
                self.waiting.push_back(event);
            }
        }
        let action = loop {
            let event = self.waiting.pop_front()?;
            if let Some(action) = self.action_for(event) {
                break action;
            }
        };
        self.next_redraw = Instant::now();
        self.state.act(action, session)
    }

    fn action_for(&mut self, event: Event) -> Option<Action> {
        match event {
            Event::KeyDown { key, .. } if self.state.prompt.is_some() => Some(Action::Type(key)),
            Event::KeyDown { key, .. } => self.bindings.for_key(key),
            Event::Button { button, down: true } => self.bindings.for_click(button, self.pointer),
            Event::Wheel(amount) if amount != 0.0 => {
                Some(Action::MoveRow(-3 * amount.signum() as isize))
            }
            Event::Pointer(at) => {
                let [was_over, is_over] =
                    [self.pointer, at].map(|at| self.bindings.for_click(MouseButtons::LEFT, at));
                if was_over != is_over {
                    self.next_redraw = Instant::now();
                }
                self.pointer = at;
                None
            }
            _ => None,
        }
    }

    /// Runs to the end of the frame, or less far. Returns whether the game should now pause.
    pub fn run(&mut self, console: &mut Console) -> Result<bool, Stop> {
        console.observe(true);
        console.hide_layers(self.state.hidden);
        let frame = console.frame();
        let result = self.state.control.run(console);
        if result.is_err() || console.frame() != frame {
            self.state.record.frame_ended(console);
        }
        if result != Ok(None) {
            self.state.follow(console);
            self.next_redraw = Instant::now();
        }
        if let Ok(Some(Halt::Hit(breakpoint))) = &result {
            self.state.message = Some(format!("Stopped at {breakpoint}"));
        }
        result.map(|halt| halt.is_some())
    }

    /// Draws the window, if that is due.
    pub fn draw(&mut self, console: &Console, is_paused: bool) -> Result<()> {
        let began = Instant::now();
        if began < self.next_redraw {
            return Ok(());
        }
        self.state.set_paused(is_paused, console);
        self.state.record.note_registers(console);
        self.window.present(|canvas| {
            let mut ui = Ui::new(canvas, self.pointer);
            layout::draw(&mut ui, console, &mut self.state);
            self.bindings = ui.into_bindings();
        })?;
        let interval = if is_paused {
            REDRAW_PAUSED
        } else {
            REDRAW_RUNNING
        };
        self.next_redraw = Instant::now() + interval.max(began.elapsed() * GAME_S_SHARE);
        Ok(())
    }
}
