//! Reads a window's events from minifb's connection, in minifb's place.

use std::ffi::{c_int, c_void};
use std::os::fd::BorrowedFd;
use std::ptr::null_mut;

use anyhow::{Result, bail};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use x4k_console::MouseButtons;
use x4k_player::Event;
use x11_dl::xlib::{self, Display, XEvent, Xlib};
use xkeysym::Keysym;

use super::keys::{self, Composer};
use crate::window::native::HeldKeys;

pub enum Report {
    Input(Event),
    Resized,
    Closed,
}

/// It owns the window, and so the connection that it reads.
pub struct EventSource {
    pub minifb: minifb::Window,
    pub id: xlib::Window,
    xlib: Xlib,
    display: *mut Display,
    held: HeldKeys,
    composer: Composer,
    /// The layout whose key caps have been reported.
    reported_group: Option<c_int>,
}

unsafe extern "C" fn ignore_error(_: *mut Display, _: *mut xlib::XErrorEvent) -> c_int {
    0
}

unsafe extern "C" fn ignore_loss(_: *mut Display) -> c_int {
    0
}

unsafe extern "C" fn do_not_exit(_: *mut Display, _: *mut c_void) {}

/// By default Xlib ends the process at any error, such as a request about a destroyed window, and
/// when the server goes. Before version 1.7 it cannot be kept from the second.
///
/// # Safety
/// `display` is open.
unsafe fn survive_errors(xlib: &Xlib, display: *mut Display) {
    type ExitHandler = unsafe extern "C" fn(*mut Display, *mut c_void);
    type SetExitHandler = unsafe extern "C" fn(*mut Display, ExitHandler, *mut c_void);
    // SAFETY: the library is loaded already, the type is that of Xlib.h, and the handlers do nothing.
    unsafe {
        (xlib.XSetErrorHandler)(Some(ignore_error));
        if let Ok(library) = libloading::Library::new("libX11.so.6")
            && let Ok(set) = library.get::<SetExitHandler>(b"XSetIOErrorExitHandler")
        {
            (xlib.XSetIOErrorHandler)(Some(ignore_loss));
            set(display, do_not_exit, null_mut());
        }
    }
}

impl EventSource {
    pub fn over(minifb: minifb::Window) -> Result<Self> {
        let display = minifb.display_handle().map(|handle| handle.as_raw());
        let window = minifb.window_handle().map(|handle| handle.as_raw());
        let (Ok(RawDisplayHandle::Xlib(display)), Ok(RawWindowHandle::Xlib(window))) =
            (display, window)
        else {
            bail!("this is not an X11 window");
        };
        let (xlib, display) = (
            Xlib::open()?,
            display.display.map_or(null_mut(), |it| it.as_ptr().cast()),
        );
        let mask = xlib::StructureNotifyMask
            | xlib::FocusChangeMask
            | xlib::KeyPressMask
            | xlib::KeyReleaseMask
            | xlib::ButtonPressMask
            | xlib::ButtonReleaseMask
            | xlib::PointerMotionMask
            | xlib::EnterWindowMask;
        // SAFETY: minifb keeps the display open.
        unsafe {
            survive_errors(&xlib, display);
            (xlib.XSelectInput)(display, window.window, mask);
            (xlib.XSync)(display, 0);
        }
        Ok(Self {
            minifb,
            id: window.window,
            xlib,
            display,
            held: HeldKeys::default(),
            composer: Composer::default(),
            reported_group: None,
        })
    }

    /// It becomes readable when the window has input.
    pub fn socket(&self) -> BorrowedFd<'_> {
        // SAFETY: the display and its socket stay open while the window is borrowed.
        unsafe { BorrowedFd::borrow_raw((self.xlib.XConnectionNumber)(self.display)) }
    }

    fn next_event(&self) -> Option<XEvent> {
        let mut event = XEvent { pad: [0; 24] };
        // SAFETY: the display is open, and an event that is pending is read without waiting.
        unsafe {
            ((self.xlib.XPending)(self.display) > 0)
                .then(|| (self.xlib.XNextEvent)(self.display, &mut event))?;
        }
        Some(event)
    }

    pub fn poll(&mut self) -> Vec<Report> {
        let (mut reports, mut inputs) = (Vec::new(), Vec::new());
        while let Some(event) = self.next_event() {
            match event.get_type() {
                xlib::KeyPress | xlib::KeyRelease => self.key(event.into(), &mut inputs),
                xlib::ButtonPress | xlib::ButtonRelease => button(event.into(), &mut inputs),
                xlib::MotionNotify => {
                    let xlib::XMotionEvent { x, y, .. } = event.into();
                    inputs.push(Event::Pointer((x, y)));
                }
                xlib::EnterNotify => {
                    let xlib::XCrossingEvent { x, y, .. } = event.into();
                    inputs.push(Event::Pointer((x, y)));
                }
                xlib::FocusOut => inputs.extend(self.held.release_all()),
                xlib::MappingNotify => {
                    // SAFETY: the event is of that type, and came from an open display.
                    unsafe { (self.xlib.XRefreshKeyboardMapping)(&mut event.into()) };
                    self.reported_group = None;
                }
                xlib::ConfigureNotify => reports.push(Report::Resized),
                xlib::DestroyNotify => reports.push(Report::Closed),
                xlib::ClientMessage if self.asks_to_close(event.into()) => {
                    reports.push(Report::Closed)
                }
                _ => {}
            }
        }
        if self.reported_group.is_none() {
            self.report_key_caps(self.present_group(), &mut inputs);
        }
        reports.extend(inputs.into_iter().map(Report::Input));
        reports
    }

    fn asks_to_close(&self, message: xlib::XClientMessageEvent) -> bool {
        // SAFETY: the display is open, and the name ends in a zero.
        let atom =
            unsafe { (self.xlib.XInternAtom)(self.display, c"WM_DELETE_WINDOW".as_ptr(), 0) };
        message.format == 32 && message.data.get_long(0) as xlib::Atom == atom
    }

    /// Which of the user's layouts is in force.
    fn present_group(&self) -> c_int {
        const CORE_KEYBOARD: u32 = 0x100;
        // SAFETY: the record is plain numbers, and the display is open.
        unsafe {
            let mut state: xlib::XkbStateRec = std::mem::zeroed();
            (self.xlib.XkbGetState)(self.display, CORE_KEYBOARD, &mut state);
            state.group.into()
        }
    }

    fn plain_symbol(&self, code: u32, group: c_int) -> Keysym {
        // SAFETY: the display is open, and a code or group that is out of range gives no symbol.
        Keysym::new(
            unsafe { (self.xlib.XkbKeycodeToKeysym)(self.display, code as u8, group, 0) } as u32,
        )
    }

    fn report_key_caps(&mut self, group: c_int, inputs: &mut Vec<Event>) {
        if self.reported_group.replace(group) != Some(group) {
            inputs.extend(keys::places().filter_map(|(code, key)| {
                let symbol = self.plain_symbol(code, group);
                Some(Event::KeyCap(
                    key,
                    symbol.key_char().or(keys::sign_of(symbol))?,
                ))
            }));
        }
    }

    fn key(&mut self, mut event: xlib::XKeyEvent, inputs: &mut Vec<Event>) {
        const GROUP_SHIFT: u32 = 13;
        self.report_key_caps((event.state >> GROUP_SHIFT & 3) as c_int, inputs);
        let key = keys::key_at(event.keycode, self.plain_symbol(event.keycode, 0));
        if event.type_ == xlib::KeyRelease {
            return inputs.extend(key.map(|key| self.held.release(key)));
        }
        let mut symbol = 0;
        // SAFETY: the event came from an open display, and no text is asked for.
        unsafe { (self.xlib.XLookupString)(&mut event, null_mut(), 0, &mut symbol, null_mut()) };
        let text = self.composer.type_symbol(Keysym::new(symbol as u32));
        inputs.extend(
            key.map(|key| self.held.press(key, text))
                .or(text.map(Event::Text)),
        );
    }
}

fn button(event: xlib::XButtonEvent, inputs: &mut Vec<Event>) {
    let down = event.type_ == xlib::ButtonPress;
    let input = match event.button {
        xlib::Button1 => Event::Button {
            button: MouseButtons::LEFT,
            down,
        },
        xlib::Button3 => Event::Button {
            button: MouseButtons::RIGHT,
            down,
        },
        xlib::Button4 if down => return inputs.push(Event::Wheel(1.0)),
        xlib::Button5 if down => return inputs.push(Event::Wheel(-1.0)),
        _ => return,
    };
    inputs.extend([Event::Pointer((event.x, event.y)), input]);
}
