//! The live inspector: a second surface, beside the running game.
//!
//! Drawing a page also says what each key and each rectangle does ([`widgets::Ui`]). So at most one
//! action is taken in a turn, and the next is looked up in what is drawn after it.

mod action;
mod cursor;
mod layout;
mod page;
mod pages;
mod prompt;
mod record;
mod state;
mod widgets;

use std::collections::VecDeque;
use std::time::Duration;

use x4k_console::video::Layers;
use x4k_console::{Console, MouseButtons, Picture, Stop};
use x4k_inspect::Halt;

use self::action::Action;
pub use self::action::Order;
use self::state::State;
use self::widgets::{Bindings, Ui};
use crate::event::Event;
use crate::session::Session;
use crate::typing::mnemonic;
use crate::ui::Canvas;

const REDRAW_RUNNING: Duration = Duration::from_millis(50);
/// For a surface that is uncovered or resized.
const REDRAW_PAUSED: Duration = Duration::from_millis(250);
/// On a slow host the game gets this many times as long as the inspector takes to draw.
const GAME_S_SHARE: u32 = 3;

pub struct Inspector {
    state: State,
    bindings: Bindings,
    waiting: VecDeque<Event>,
    pointer: (i32, i32),
    /// None while what was last drawn is out of date.
    drawn_at: Option<Duration>,
}

impl Inspector {
    pub fn open(console: &Console) -> Self {
        Self {
            state: State::new(console),
            bindings: Bindings::default(),
            waiting: VecDeque::new(),
            pointer: (-1, -1),
            drawn_at: None,
        }
    }

    /// Leaves the console as if it had never been looked at. Edits stay.
    pub fn close(self, console: &mut Console) {
        console.observe(false);
        console.hide_layers(Layers::empty());
    }

    pub fn event(&mut self, event: Event) {
        let is_repeat = matches!(event, Event::KeyDown { repeat: true, .. });
        if !is_repeat || self.waiting.is_empty() {
            self.waiting.push_back(event);
        }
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
        self.state.set_paused(is_paused, session.console());
        let action = loop {
            let event = self.waiting.pop_front()?;
            if let Some(action) = self.action_for(event) {
                break action;
            }
        };
        self.drawn_at = None;
        self.state.act(action, session)
    }

    fn action_for(&mut self, event: Event) -> Option<Action> {
        match event {
            Event::KeyDown { key, text, .. } => match (self.state.prompt, mnemonic(key, text)) {
                (Some(_), key) => Some(Action::Type(key)),
                (None, key) => self.bindings.for_key(key),
            },
            Event::Button { button, down: true } => self.bindings.for_click(button, self.pointer),
            Event::Wheel(amount) if amount != 0.0 => {
                Some(Action::MoveRow(-3 * amount.signum() as isize))
            }
            Event::Pointer(at) => {
                let [was_over, is_over] =
                    [self.pointer, at].map(|at| self.bindings.for_click(MouseButtons::LEFT, at));
                if was_over != is_over {
                    self.drawn_at = None;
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
            self.drawn_at = None;
        }
        if let Ok(Some(Halt::Hit(breakpoint))) = &result {
            self.state.message = Some(format!("Stopped at {breakpoint}"));
        }
        result.map(|halt| halt.is_some())
    }

    /// `cost` is how long drawing takes.
    pub fn is_due(&self, now: Duration, cost: Duration) -> bool {
        let interval = if self.state.is_paused {
            REDRAW_PAUSED
        } else {
            REDRAW_RUNNING
        };
        (self.drawn_at).is_none_or(|at| now >= at + cost + interval.max(cost * GAME_S_SHARE))
    }

    pub fn draw(&mut self, canvas: &mut Canvas, console: &Console, is_paused: bool, now: Duration) {
        self.state.set_paused(is_paused, console);
        self.state.record.note_registers(console);
        let mut ui = Ui::new(canvas, self.pointer);
        layout::draw(&mut ui, console, &mut self.state);
        (self.bindings, self.drawn_at) = (ui.into_bindings(), Some(now));
    }
}
