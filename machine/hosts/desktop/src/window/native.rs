//! What a system's window must do.

use std::any::Any;
use std::time::Duration;

use x4k_player::ui::{Canvas, Rect};
use x4k_player::{Event, Key};

/// Sizes and places are in pixels. A window that fails, as when its display has gone, says so on
/// standard error and closes, so that the run ends in order.
pub trait Native: Any {
    fn is_open(&self) -> bool;

    fn size(&self) -> (usize, usize);

    fn place(&self) -> Rect;

    /// As far as the system allows.
    fn move_to(&mut self, place: Rect);

    fn set_title(&mut self, title: &str);

    /// Returns whether this system has a way to.
    fn toggle_fullscreen(&mut self) -> bool {
        false
    }

    /// What has happened since the last call. It never waits.
    fn poll(&mut self) -> Vec<Event>;

    /// Sleeps until this window or the other may have input. Returns false at once if it cannot.
    fn wait_for_input(&self, _other: Option<&dyn Native>, _longest: Duration) -> bool {
        false
    }

    fn present(&mut self, draw: &mut dyn FnMut(&mut Canvas));

    /// Has the system show rows of `width` pixels over `view`, with black around. Returns false if
    /// it cannot do that exactly.
    fn present_enlarged(&mut self, _pixels: &[u32], _width: usize, _view: Rect) -> bool {
        false
    }
}

/// The keys that are down, which tells a repeat from a press.
#[derive(Default)]
pub struct HeldKeys(Vec<Key>);

impl HeldKeys {
    pub fn press(&mut self, key: Key, text: Option<char>) -> Event {
        let repeat = self.0.contains(&key);
        self.0.extend((!repeat).then_some(key));
        Event::KeyDown { key, text, repeat }
    }

    pub fn release(&mut self, key: Key) -> Event {
        self.0.retain(|held| *held != key);
        Event::KeyUp(key)
    }

    /// The release of a key that is held as the focus goes never arrives.
    pub fn release_all(&mut self) -> impl Iterator<Item = Event> {
        self.0.drain(..).map(Event::KeyUp)
    }
}
