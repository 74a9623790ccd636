//! What minifb leaves out on Windows: the screen's density, Alt, Alt+F4 and resizing.

use anyhow::Result;
use windows_sys::Win32::Foundation::RECT;
use windows_sys::Win32::UI::HiDpi::GetDpiForSystem;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetKeyState, VK_LMENU, VK_RMENU};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    AdjustWindowRect, GetSystemMetrics, MoveWindow, SM_CXSCREEN, SM_CYSCREEN, SetProcessDPIAware,
    WS_OVERLAPPEDWINDOW,
};
use x4k_player::ui::{Canvas, Rect};
use x4k_player::{Event, Key};

use super::layout::Screen;
use super::native::Native;
use super::plain::{PlainWindow, open_minifb};

/// Without this, Windows enlarges the window itself on a dense screen, and blurs it.
///
/// # Safety
/// No other thread may exist yet.
pub unsafe fn prepare() {
    // SAFETY: it takes no argument, and comes before any window.
    unsafe { SetProcessDPIAware() };
}

pub fn screen() -> Result<Screen> {
    // SAFETY: these only read the system's settings.
    let (width, height, dpi) = unsafe {
        (
            GetSystemMetrics(SM_CXSCREEN),
            GetSystemMetrics(SM_CYSCREEN),
            GetDpiForSystem(),
        )
    };
    Ok(Screen {
        area: Some(Rect::new(0, 0, width, height)),
        dpi: if dpi == 0 {
            Screen::UNKNOWN.dpi
        } else {
            dpi.into()
        },
    })
}

pub fn open(title: &str, size: (usize, usize)) -> Result<Box<dyn Native>> {
    Ok(Box::new(Win32Window {
        plain: PlainWindow::over(open_minifb(title, size)?),
        alts: [false; 2],
        is_closed: false,
    }))
}

struct Win32Window {
    plain: PlainWindow,
    /// Left and right.
    alts: [bool; 2],
    is_closed: bool,
}

impl Native for Win32Window {
    fn is_open(&self) -> bool {
        self.plain.is_open() && !self.is_closed
    }

    fn size(&self) -> (usize, usize) {
        self.plain.size()
    }

    fn place(&self) -> Rect {
        self.plain.place()
    }

    fn move_to(&mut self, place: Rect) {
        let mut frame = RECT {
            left: 0,
            top: 0,
            right: place.width,
            bottom: place.height,
        };
        // SAFETY: the rectangle and the window outlive the calls.
        unsafe {
            AdjustWindowRect(&mut frame, WS_OVERLAPPEDWINDOW, 0);
            let (width, height) = (frame.right - frame.left, frame.bottom - frame.top);
            MoveWindow(
                self.plain.minifb.get_window_handle(),
                place.x,
                place.y,
                width,
                height,
                1,
            );
        }
    }

    fn set_title(&mut self, title: &str) {
        self.plain.set_title(title);
    }

    fn poll(&mut self) -> Vec<Event> {
        let mut events = self.plain.poll();
        let alts = [(VK_LMENU, Key::LeftAlt), (VK_RMENU, Key::RightAlt)];
        for ((code, key), was_down) in alts.into_iter().zip(&mut self.alts) {
            // SAFETY: it only reads the keyboard's state.
            let is_down = unsafe { GetKeyState(code.into()) } < 0 && self.plain.minifb.is_active();
            if std::mem::replace(was_down, is_down) != is_down {
                events.insert(
                    0,
                    if is_down {
                        Event::press(key)
                    } else {
                        Event::KeyUp(key)
                    },
                );
            }
        }
        if self.alts.contains(&true) && events.contains(&Event::press(Key::F4)) {
            self.is_closed = true;
            events.clear();
        }
        events
    }

    fn present(&mut self, draw: &mut dyn FnMut(&mut Canvas)) {
        self.plain.present(draw);
    }
}
