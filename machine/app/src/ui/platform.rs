//! All that differs between systems.

pub use system::{has_display, prepare, toggle_fullscreen};

#[cfg(all(unix, not(target_os = "macos")))]
mod system {
    use std::env;
    use std::ffi::{CStr, c_void};
    use std::ptr::null;

    use x11_dl::xlib::{self, Xlib};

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

    /// Asks the window manager, if there is one. Returns whether the request could be made.
    pub fn toggle_fullscreen(window: *mut c_void) -> bool {
        const TOGGLE: std::ffi::c_long = 2;
        let Some(x) = is_set("DISPLAY").then(Xlib::open).and_then(Result::ok) else {
            return false;
        };
        // SAFETY: the connection is our own, checked, and used only until it is closed. The event
        // is plain data, for which zeros are valid.
        unsafe {
            let display = (x.XOpenDisplay)(null());
            if display.is_null() {
                return false;
            }
            let atom = |name: &CStr| (x.XInternAtom)(display, name.as_ptr(), xlib::False);
            let mut message: xlib::XClientMessageEvent = std::mem::zeroed();
            (message.type_, message.format) = (xlib::ClientMessage, 32);
            (message.window, message.message_type) =
                (window as xlib::Window, atom(c"_NET_WM_STATE"));
            message.data.set_long(0, TOGGLE);
            message
                .data
                .set_long(1, atom(c"_NET_WM_STATE_FULLSCREEN") as _);
            let mask = xlib::SubstructureRedirectMask | xlib::SubstructureNotifyMask;
            (x.XSendEvent)(
                display,
                (x.XDefaultRootWindow)(display),
                xlib::False,
                mask,
                &mut message.into(),
            );
            (x.XCloseDisplay)(display);
        }
        true
    }
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
mod system {
    pub fn has_display() -> bool {
        true
    }

    /// # Safety
    /// No other thread may exist yet.
    pub unsafe fn prepare() {}

    /// minifb has no call for it. The title bar's button maximises.
    pub fn toggle_fullscreen(_window: *mut std::ffi::c_void) -> bool {
        false
    }
}
