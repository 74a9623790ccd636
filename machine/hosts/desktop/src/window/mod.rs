//! Windows, with their input turned into the player's events.

mod layout;
mod native;
mod plain;
#[cfg_attr(any(target_os = "linux", target_os = "freebsd"), path = "x11/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use x4k_cart::printable_line;
use x4k_console::Picture;
use x4k_player::Event;
use x4k_player::ui::{Canvas, Rect};

pub use self::layout::Screen;
use self::native::Native;
pub use self::system::prepare;

/// Where mouse buttons can only be polled, this is often enough to see a click.
const POLL_INTERVAL: Duration = Duration::from_millis(4);
const HEADLESS: &str = "`x4k run TARGET --headless` needs none";

/// Fails if no window can be opened, and says why.
pub fn screen() -> Result<Screen> {
    system::screen().with_context(|| format!("cannot open a window ({HEADLESS})"))
}

/// Its sizes and places are in points, which on a dense screen are several pixels each way.
pub struct Window {
    native: Box<dyn Native>,
    zoom: i32,
    /// In points, where those are not pixels.
    unzoomed: Canvas,
    events: Vec<Event>,
}

impl Window {
    /// `size` is in pixels.
    pub fn open(title: &str, size: (usize, usize), screen: &Screen) -> Result<Self> {
        let native = system::open(&printable_line(title), size)
            .with_context(|| format!("cannot open a window ({HEADLESS})"))?;
        let mut window = Self {
            native,
            zoom: screen.zoom(),
            unzoomed: Canvas::new((0, 0)),
            events: Vec::new(),
        };
        window.poll();
        Ok(window)
    }

    pub fn is_open(&self) -> bool {
        self.native.is_open()
    }

    pub fn set_title(&mut self, title: &str) {
        self.native.set_title(&printable_line(title));
    }

    /// Returns whether this system has a way to.
    pub fn toggle_fullscreen(&mut self) -> bool {
        self.native.toggle_fullscreen()
    }

    /// Where it is on the screen, in pixels.
    pub fn place(&self) -> Rect {
        self.native.place()
    }

    pub fn move_to(&mut self, place: Rect) {
        self.native.move_to(place);
    }

    fn size(&self) -> (usize, usize) {
        let (width, height) = self.native.size();
        let points = |pixels: usize| (pixels / self.zoom as usize).max(1);
        (points(width), points(height))
    }

    pub fn bounds(&self) -> Rect {
        let (width, height) = self.size();
        Rect::new(0, 0, width as i32, height as i32)
    }

    /// Shows a picture with nothing over it, which may be quicker than drawing it.
    pub fn present_picture(&mut self, picture: &Picture, view: Rect) {
        self.enlarge(picture.pixels(), picture.width(), view);
    }

    /// Lets `draw` cover a canvas of the window's size, and shows it.
    pub fn present(&mut self, mut draw: impl FnMut(&mut Canvas)) {
        if self.zoom == 1 {
            return self.native.present(&mut draw);
        }
        let mut canvas = std::mem::replace(&mut self.unzoomed, Canvas::new((0, 0)));
        if canvas.size() != self.size() {
            canvas = Canvas::new(self.size());
        }
        draw(&mut canvas);
        self.enlarge(canvas.pixels(), canvas.size().0, canvas.bounds());
        self.unzoomed = canvas;
    }

    fn enlarge(&mut self, pixels: &[u32], width: usize, view: Rect) {
        let zoom = self.zoom;
        let view = Rect::new(
            view.x * zoom,
            view.y * zoom,
            view.width * zoom,
            view.height * zoom,
        );
        if !self.native.present_enlarged(pixels, width, view) {
            self.native.present(&mut |canvas| {
                canvas.fill_around(canvas.bounds(), view, 0);
                canvas.stretch(pixels, width, view);
            });
        }
    }

    /// Sleeps, but for looking at its input and its companion's. It looks at least once, and last.
    pub fn wait_until(&mut self, deadline: Instant, mut companion: Option<&mut Self>) {
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            let other = companion.as_ref().map(|window| &*window.native);
            if !self.native.wait_for_input(other, left) {
                std::thread::sleep(left.min(POLL_INTERVAL));
            }
            self.poll();
            companion.iter_mut().for_each(|window| window.poll());
            if Instant::now() >= deadline {
                return;
            }
        }
    }

    /// Looks at its input, without waiting.
    pub fn poll(&mut self) {
        let in_points = |event| match event {
            Event::Pointer((x, y)) => Event::Pointer((x / self.zoom, y / self.zoom)),
            other => other,
        };
        self.events
            .extend(self.native.poll().into_iter().map(in_points));
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }
}
