//! A window on X11.

use std::any::Any;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, poll};
use x4k_player::Event;
use x4k_player::ui::{Canvas, Rect};
use x11rb::connection::Connection;
use x11rb::properties::{WmSizeHints, WmSizeHintsSpecification};
use x11rb::protocol::xproto::{
    self, AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask, Gravity,
    PropMode,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::events::{EventSource, Report};
use super::presenter::Presenter;
use super::screen::colour_bits;
use crate::terminal;
use crate::window::native::Native;

pub struct X11Window {
    presenter: Presenter,
    source: EventSource,
    /// A second connection, whose errors are values.
    x: Rc<RustConnection>,
    id: xproto::Window,
    root: xproto::Window,
    /// No more than the screen's, as no more can be seen and a window may be 32767 pixels square.
    size: (usize, usize),
    is_open: bool,
}

impl X11Window {
    pub fn over(minifb: minifb::Window) -> Result<Self> {
        let (source, (x, number)) = (EventSource::over(minifb)?, x11rb::connect(None)?);
        let (x, id) = (Rc::new(x), source.id as xproto::Window);
        let screen = &x.setup().roots[number];
        // By this a desktop finds the window's icon and name.
        x.change_property8(
            PropMode::REPLACE,
            id,
            AtomEnum::WM_CLASS,
            AtomEnum::STRING,
            b"x4k\0x4k\0",
        )?;
        let mut window = Self {
            presenter: Presenter::new(
                x.clone(),
                id,
                screen.root_depth,
                colour_bits(x.setup(), screen)?,
            )?,
            source,
            root: screen.root,
            x,
            id,
            size: (1, 1),
            is_open: true,
        };
        window.measure()?;
        Ok(window)
    }

    fn measure(&mut self) -> Result<()> {
        let (own, screen) = (
            self.x.get_geometry(self.id)?,
            self.x.get_geometry(self.root)?,
        );
        let (own, screen) = (own.reply()?, screen.reply()?);
        self.size = (
            own.width.min(screen.width).into(),
            own.height.min(screen.height).into(),
        );
        Ok(())
    }

    /// Does something with the window, and closes it if that fails.
    fn attempt<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let outcome = self.is_open.then(|| action(self))?;
        if let Err(error) = &outcome {
            terminal::warn(format!("the window or its display has gone: {error}"));
            self.is_open = false;
        }
        outcome.ok()
    }
}

impl Native for X11Window {
    fn is_open(&self) -> bool {
        self.is_open
    }

    fn size(&self) -> (usize, usize) {
        self.size
    }

    fn place(&self) -> Rect {
        let corner = self.x.translate_coordinates(self.id, self.root, 0, 0).ok();
        let (x, y) =
            (corner.and_then(|it| it.reply().ok())).map_or((0, 0), |it| (it.dst_x, it.dst_y));
        Rect::new(x.into(), y.into(), self.size.0 as i32, self.size.1 as i32)
    }

    fn move_to(&mut self, place: Rect) {
        // With these a window manager takes the place as the picture's, and not its frame's.
        let hints = WmSizeHints {
            position: Some((WmSizeHintsSpecification::UserSpecified, place.x, place.y)),
            win_gravity: Some(Gravity::STATIC),
            ..WmSizeHints::new()
        };
        let change = (ConfigureWindowAux::new().x(place.x).y(place.y))
            .width(place.width.max(1) as u32)
            .height(place.height.max(1) as u32);
        self.attempt(|this| {
            hints.set_normal_hints(&*this.x, this.id)?;
            this.x.configure_window(this.id, &change)?;
            this.measure()
        });
    }

    fn set_title(&mut self, title: &str) {
        self.source.minifb.set_title(title);
    }

    /// Asks the window manager, if there is one.
    fn toggle_fullscreen(&mut self) -> bool {
        const TOGGLE: u32 = 2;
        let ask = |Self { x, id, root, .. }: &mut Self| {
            let atom = |name: &[u8]| anyhow::Ok(x.intern_atom(false, name)?.reply()?.atom);
            let change = [TOGGLE, atom(b"_NET_WM_STATE_FULLSCREEN")?, 0, 0, 0];
            let message = ClientMessageEvent::new(32, *id, atom(b"_NET_WM_STATE")?, change);
            let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            Ok(x.send_event(false, *root, mask, message)?.check()?)
        };
        self.attempt(ask).is_some()
    }

    fn poll(&mut self) -> Vec<Event> {
        let (mut events, mut is_resized) = (Vec::new(), false);
        for report in self.source.poll() {
            match report {
                Report::Input(event) => events.push(event),
                Report::Resized => is_resized = true,
                Report::Closed => self.is_open = false,
            }
        }
        if is_resized {
            self.attempt(Self::measure);
        }
        events
    }

    fn wait_for_input(&self, other: Option<&dyn Native>, longest: Duration) -> bool {
        let other = other.and_then(|other| (other as &dyn Any).downcast_ref::<Self>());
        let sockets = [self]
            .into_iter()
            .chain(other)
            .map(|window| window.source.socket());
        let mut sockets =
            Vec::from_iter(sockets.map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN)));
        // Waking early, as for a signal, does no harm.
        let _ = poll(&mut sockets, Some(&longest.try_into().unwrap_or_default()));
        true
    }

    fn present(&mut self, draw: &mut dyn FnMut(&mut Canvas)) {
        self.attempt(|this| this.presenter.show(this.size, draw));
    }

    fn present_enlarged(&mut self, pixels: &[u32], width: usize, view: Rect) -> bool {
        let shown =
            self.attempt(|this| this.presenter.show_enlarged(this.size, pixels, width, view));
        shown != Some(false)
    }
}
