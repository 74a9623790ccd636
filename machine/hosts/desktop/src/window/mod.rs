//! A minifb window, with its input turned into a queue of events.

pub mod platform;

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use minifb::{InputCallback, MouseButton, MouseMode, ScaleMode, WindowOptions};
use x4k_cart::printable;
use x4k_console::{MouseButtons, Picture};
use x4k_player::ui::{Canvas, Rect};
use x4k_player::{Event, Key};

use self::platform::{Doorbell, SharedCanvas};

/// Mouse buttons can only be polled. Without a doorbell, this is often enough to see a click.
const POLL_INTERVAL: Duration = Duration::from_millis(4);

struct KeySender(Sender<(Key, bool)>);

impl InputCallback for KeySender {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: minifb::Key, down: bool) {
        if let Ok(key) = Key::named(format!("{key:?}").trim_start_matches("Key")) {
            // The receiver lives as long as the window that calls this.
            let _ = self.0.send((key, down));
        }
    }
}

pub struct Window {
    native: minifb::Window,
    doorbell: Option<Doorbell>,
    shared: Option<SharedCanvas>,
    /// For minifb to show, where none is shared.
    canvas: Canvas,
    key_changes: Receiver<(Key, bool)>,
    events: Vec<Event>,
    held: Vec<Key>,
    buttons: MouseButtons,
    pointer: (i32, i32),
    is_active: bool,
}

impl Window {
    pub fn open(title: &str, (width, height): (usize, usize)) -> Result<Self> {
        if !platform::has_display() {
            bail!(
                "there is no display to open a window on; `x4k run TARGET --headless` needs none"
            );
        }
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::UpperLeft,
            ..WindowOptions::default()
        };
        let mut native = minifb::Window::new(&printable(title), width, height, options)
            .context("cannot open a window; `x4k run TARGET --headless` needs none")?;
        native.set_target_fps(0);
        let (sender, key_changes) = mpsc::channel();
        native.set_input_callback(Box::new(KeySender(sender)));
        Ok(Self {
            doorbell: Doorbell::of(&native),
            shared: SharedCanvas::open(&native, (width, height)).ok(),
            native,
            canvas: Canvas::new((0, 0)),
            key_changes,
            events: Vec::new(),
            held: Vec::new(),
            buttons: MouseButtons::empty(),
            pointer: (0, 0),
            is_active: false,
        })
    }

    pub fn is_open(&self) -> bool {
        self.native.is_open()
    }

    pub fn set_title(&mut self, title: &str) {
        self.native.set_title(&printable(title));
    }

    /// Returns whether this system has a way to.
    pub fn toggle_fullscreen(&mut self) -> bool {
        platform::toggle_fullscreen(&self.native)
    }

    fn size(&self) -> (usize, usize) {
        let (width, height) = self.native.get_size();
        (width.max(1), height.max(1))
    }

    pub fn bounds(&self) -> Rect {
        let (width, height) = self.size();
        Rect::new(0, 0, width as i32, height as i32)
    }

    /// Shows a picture with nothing over it, which may be quicker than drawing it.
    pub fn present_picture(&mut self, picture: &Picture, view: Rect) -> Result<()> {
        let size = self.size();
        if let Some(shared) = &mut self.shared {
            let prepared = shared.prepare(size).map(drop);
            match prepared.and_then(|()| shared.show_enlarged(picture, view)) {
                Ok(true) => return Ok(()),
                Ok(false) => {}
                Err(_) => self.shared = None,
            }
        }
        self.present(|canvas| canvas.picture_on_black(picture, view))
    }

    /// Lets `draw` cover a canvas of the window's size, and shows it.
    pub fn present(&mut self, draw: impl FnOnce(&mut Canvas)) -> Result<()> {
        let (width, height) = self.size();
        if let Some(mut shared) = self.shared.take()
            && let Ok(canvas) = shared.prepare((width, height))
        {
            draw(canvas);
            self.shared = shared.show().is_ok().then_some(shared);
            return Ok(());
        }
        if self.canvas.size() != (width, height) {
            self.canvas = Canvas::new((width, height));
        }
        draw(&mut self.canvas);
        self.native
            .update_with_buffer(self.canvas.pixels(), width, height)
            .context("cannot draw in the window")?;
        self.collect_events();
        Ok(())
    }

    /// Sleeps, but for looking at its input and its companion's. It looks at least once, and last.
    pub fn wait_until(&mut self, deadline: Instant, companion: Option<&mut Self>) {
        let mut windows: Vec<&mut Self> = [self].into_iter().chain(companion).collect();
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            let bells = windows.iter().map(|window| window.doorbell.as_ref());
            match bells.collect::<Option<Vec<_>>>() {
                Some(bells) => Doorbell::wait(&bells, left),
                None => std::thread::sleep(left.min(POLL_INTERVAL)),
            }
            windows.iter_mut().for_each(|window| window.poll());
            if Instant::now() >= deadline {
                return;
            }
        }
    }

    /// Looks at its input, without waiting.
    pub fn poll(&mut self) {
        self.native.update();
        self.collect_events();
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    fn collect_events(&mut self) {
        for (key, down) in self.key_changes.try_iter() {
            let was_held = self.held.contains(&key);
            self.held.retain(|held| *held != key);
            self.held.extend(down.then_some(key));
            self.events.push(if down {
                Event::KeyDown {
                    key,
                    text: None,
                    repeat: was_held,
                }
            } else {
                Event::KeyUp(key)
            });
        }
        // The release of a key that is held as focus goes never arrives.
        let was_active = std::mem::replace(&mut self.is_active, self.native.is_active());
        if was_active && !self.is_active {
            self.events.extend(self.held.drain(..).map(Event::KeyUp));
        }
        let pointer = self
            .native
            .get_unscaled_mouse_pos(MouseMode::Discard)
            .map(|(x, y)| (x as i32, y as i32));
        if let Some(pointer) = pointer.filter(|pointer| *pointer != self.pointer) {
            self.pointer = pointer;
            self.events.push(Event::Pointer(pointer));
        }
        for (native, button) in [
            (MouseButton::Left, MouseButtons::LEFT),
            (MouseButton::Right, MouseButtons::RIGHT),
        ] {
            let down = self.native.get_mouse_down(native);
            if down != self.buttons.contains(button) {
                self.buttons.set(button, down);
                self.events.push(Event::Button { button, down });
            }
        }
        self.events.extend(
            self.native
                .get_scroll_wheel()
                .map(|(_, amount)| Event::Wheel(amount)),
        );
    }
}
