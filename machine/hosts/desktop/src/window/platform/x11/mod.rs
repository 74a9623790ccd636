//! What minifb leaves out on X11.

mod enlarger;
mod shared_canvas;

use std::env;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::time::Duration;

use anyhow::{Result, bail};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use rustix::event::{PollFd, PollFlags, poll};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{self, ClientMessageEvent, ConnectionExt, EventMask};

pub use shared_canvas::SharedCanvas;

use x4k_player::ui::Rect;

const DEPTH: u8 = 24;

/// For a part of a window, whose coordinates fit in 16 bits.
fn rectangle(rect: Rect) -> xproto::Rectangle {
    xproto::Rectangle {
        x: rect.x as i16,
        y: rect.y as i16,
        width: rect.width as u16,
        height: rect.height as u16,
    }
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

pub fn has_display() -> bool {
    is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// # Safety
/// No other thread may exist yet.
pub unsafe fn prepare() {
    // SAFETY: with one thread, nothing reads the environment meanwhile.
    unsafe {
        // minifb crashes if this names an input method that is not running.
        env::set_var("XMODIFIERS", "@im=none");
        // Its X11 side has title bars and full screen, which its Wayland side lacks.
        if is_set("DISPLAY") {
            env::remove_var("WAYLAND_DISPLAY");
        }
    }
}

fn id_of(window: &minifb::Window) -> Result<xproto::Window> {
    match window.window_handle().map(|handle| handle.as_raw()) {
        Ok(RawWindowHandle::Xlib(handle)) => Ok(handle.window as xproto::Window),
        _ => bail!("this is not an X11 window"),
    }
}

/// Asks the window manager, if there is one. Returns whether the request could be made.
pub fn toggle_fullscreen(window: &minifb::Window) -> bool {
    const TOGGLE: u32 = 2;
    let ask = || -> Result<()> {
        let (window, (x, screen)) = (id_of(window)?, x11rb::connect(None)?);
        let atom = |name: &[u8]| anyhow::Ok(x.intern_atom(false, name)?.reply()?.atom);
        let change = [TOGGLE, atom(b"_NET_WM_STATE_FULLSCREEN")?, 0, 0, 0];
        let message = ClientMessageEvent::new(32, window, atom(b"_NET_WM_STATE")?, change);
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        let root = x.setup().roots[screen].root;
        Ok(x.send_event(false, root, mask, message)?.check()?)
    };
    ask().is_ok()
}

/// minifb's connection to the X server, which becomes readable when its window has input.
pub struct Doorbell(OwnedFd);

impl Doorbell {
    pub fn of(window: &minifb::Window) -> Option<Self> {
        let RawDisplayHandle::Xlib(handle) = window.display_handle().ok()?.as_raw() else {
            return None;
        };
        let (xlib, display) = (x11_dl::xlib::Xlib::open().ok()?, handle.display?);
        // SAFETY: the display and its socket stay open while the window is borrowed.
        let socket =
            unsafe { BorrowedFd::borrow_raw((xlib.XConnectionNumber)(display.as_ptr().cast())) };
        socket.try_clone_to_owned().ok().map(Self)
    }

    /// Sleeps until any of them rings. It may wake early.
    pub fn wait(bells: &[&Self], longest: Duration) {
        let mut sockets: Vec<_> = (bells.iter())
            .map(|bell| PollFd::new(&bell.0, PollFlags::IN))
            .collect();
        let _ = poll(&mut sockets, Some(&longest.try_into().unwrap_or_default()));
    }
}
