//! The live inspector: a second surface, beside the running game.
//!
//! Drawing a page also says what each key and each rectangle does ([`widgets::Ui`]). So at most one
//! action is taken in a turn, and the next is looked up in what is drawn after it.

mod action;
mod cursor;
mod halt;
mod inquiries;
mod layout;
mod page;
mod pages;
mod prompt;
mod question;
mod record;
mod side_bar;
mod state;
mod tree;
mod who;
mod widgets;

use std::collections::VecDeque;
use std::task::Poll;
use std::time::Duration;

use x4k_console::video::Layers;
use x4k_console::{Console, Picture, Stop};
use x4k_inspect::Pause;
use x4k_settings::Key;

use self::action::Action;
pub use self::action::Order;
use self::halt::Halt;
use self::page::Page;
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
/// How many frames of the past a search may play in one turn.
const SEARCHED_RUNNING: u32 = 4;
const SEARCHED_PAUSED: u32 = 64;

pub struct Inspector {
    state: State,
    bindings: Bindings,
    waiting: VecDeque<Event>,
    pointer: (i32, i32),
    is_shifted: bool,
    /// Something was done since the bindings were drawn. A late host may take two turns at once.
    are_bindings_stale: bool,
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
            is_shifted: false,
            are_bindings_stale: false,
            drawn_at: None,
        }
    }

    /// Leaves the run as if it had never been looked at. Edits stay.
    pub fn close(self, session: &mut Session) {
        session.forget_undone();
        let console = session.console_mut();
        console.observe(false);
        console.hide_layers(Layers::empty());
        console.mute_fm_channels(0);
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

    /// For when the player has rewound the run.
    pub fn went_back(&mut self, console: &Console) {
        self.state.reversal = None;
        self.state.went_back(console);
    }

    /// What to show in place of the console's picture: after an edit, or within a frame.
    pub fn preview(&self, console: &Console) -> Option<&Picture> {
        self.state.preview(console)
    }

    /// Goes on with its searches, or acts on the user's next key or click. Returns what is for the
    /// player to do.
    pub fn take_order(&mut self, session: &mut Session, is_paused: bool) -> Option<Order> {
        self.state.set_paused(is_paused, session.console());
        if let Some(order) = self.search(session) {
            return Some(order);
        }
        // Keys are meant for where a step backwards ends, so they wait, unless one gives it up.
        let gives_up = |event: &Event| {
            matches!(
                event,
                Event::KeyDown {
                    key: Key::Escape,
                    ..
                }
            )
        };
        (self.state.reversal).take_if(|_| self.waiting.iter().any(gives_up));
        if self.state.reversal.is_some() || self.are_bindings_stale {
            return None;
        }
        let action = loop {
            let event = self.waiting.pop_front()?;
            if let Some(action) = self.action_for(event) {
                break action;
            }
        };
        (self.drawn_at, self.are_bindings_stale) = (None, true);
        self.state.act(action, session)
    }

    fn search(&mut self, session: &mut Session) -> Option<Order> {
        let state = &mut self.state;
        let frames = if state.is_paused {
            SEARCHED_PAUSED
        } else {
            SEARCHED_RUNNING
        };
        if state.inquiries.advance(session, frames) && state.is_paused {
            self.drawn_at = None;
        }
        if let Some((dot, holds_for)) = &state.dot
            && (state.page == Page::Dot && state.is_paused)
            && *holds_for != (session.console().clock(), state.hidden)
        {
            state.probe(dot.x, dot.y, session);
            self.drawn_at = None;
        }
        let Poll::Ready(arrival) = state.reversal.as_mut()?.advance(session, frames) else {
            return None;
        };
        (state.reversal, self.drawn_at) = (None, None);
        if arrival.pause == Pause::Beginning {
            state.halt = Halt::new(&arrival.pause, arrival.hit_at, session.console());
            return None;
        }
        session.console_mut().observe(true);
        let is_mid_frame = session.go_back_to(arrival.clock);
        let console = session.console();
        state.debugger.arrive(&arrival, console);
        state.went_back(console);
        state.halt = Halt::new(&arrival.pause, arrival.hit_at, console);
        Some(Order::WentBack { is_mid_frame })
    }

    fn action_for(&mut self, event: Event) -> Option<Action> {
        let is_typing = self.state.prompt.is_some();
        match event {
            Event::KeyDown { key, .. } | Event::KeyUp(key) if key.is_shift() => {
                self.is_shifted = matches!(event, Event::KeyDown { .. });
                (self.state.is_backwards, self.drawn_at) = (self.is_shifted && !is_typing, None);
                None
            }
            Event::KeyDown { key, text, .. } if is_typing => {
                Some(Action::Type(Some(key), text.or_else(|| letter_on(key))))
            }
            Event::Text(letter) if is_typing => Some(Action::Type(None, Some(letter))),
            Event::KeyDown {
                text: Some('/'), ..
            } => self.bindings.for_key(Key::Slash, false),
            Event::KeyDown { key, text, .. } => {
                self.bindings.for_key(mnemonic(key, text), self.is_shifted)
            }
            Event::Button { button, down: true } => self.bindings.for_click(button, self.pointer),
            Event::Wheel(amount) if amount != 0.0 => {
                Some(Action::MoveRow(-3 * amount.signum() as isize))
            }
            Event::Pointer(at) => {
                let [was_over, is_over] = [self.pointer, at].map(|at| self.bindings.target(at));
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
        let state = &mut self.state;
        console.observe(true);
        console.hide_layers(state.hidden);
        console.mute_fm_channels(state.muted);
        let frame = console.frame();
        let result = state.debugger.run(console);
        if result.is_err() || console.frame() != frame {
            state.record.frame_ended(console);
            let mended = state.record.doctor.forget_mended();
            state.announce_mended(&mended);
        }
        let pause = result.as_ref().ok().and_then(Option::as_ref);
        state.halt = pause.and_then(|pause| Halt::new(pause, console.clock(), console));
        if result != Ok(None) {
            state.follow(console);
            self.drawn_at = None;
        }
        result.map(|pause| pause.is_some())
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
        self.state.inquiries.sweep();
        self.are_bindings_stale = false;
        (self.bindings, self.drawn_at) = (ui.into_bindings(), Some(now));
    }
}

/// For a host that does not know what its keys type.
fn letter_on(key: Key) -> Option<char> {
    let name = key.name().to_lowercase();
    name.trim_start_matches("numpad").parse().ok()
}
