//! Linux and FreeBSD. On X11 minifb makes the window, but its keys follow the layout, it loses
//! short clicks, it copies every frame twice, and it ends the process when the display goes. So
//! input and drawing are done here. Under Wayland minifb does all.

mod enlarger;
mod events;
mod keys;
mod presenter;
mod screen;
mod window;

use std::env;
use std::os::fd::AsFd;

use anyhow::{Result, bail};

use self::window::X11Window;
use super::layout::Screen;
use super::native::Native;
use super::plain::{PlainWindow, open_minifb};

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// # Safety
/// No other thread may exist yet.
pub unsafe fn prepare() {
    // SAFETY: with one thread, nothing reads the environment meanwhile.
    unsafe {
        // minifb crashes if this names an input method that is not running.
        env::set_var("XMODIFIERS", "@im=none");
        // X11 gives title bars, full screen and keys by position, which its Wayland side lacks.
        if is_set("DISPLAY") {
            env::remove_var("WAYLAND_DISPLAY");
        }
    }
}

pub fn screen() -> Result<Screen> {
    match (is_set("DISPLAY"), is_set("WAYLAND_DISPLAY")) {
        (true, _) => screen::measure(),
        (false, true) => Ok(Screen::UNKNOWN),
        (false, false) => bail!("there is no display"),
    }
}

pub fn open(title: &str, size: (usize, usize)) -> Result<Box<dyn Native>> {
    if is_set("DISPLAY") {
        return Ok(Box::new(X11Window::over(open_minifb(title, size)?)?));
    }
    // Where the compositor draws no title bars, minifb complains on standard output.
    let stdout = std::io::stdout().lock();
    let kept = stdout.as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(std::io::stderr())?;
    let window = open_minifb(title, size);
    rustix::stdio::dup2_stdout(kept)?;
    Ok(Box::new(PlainWindow::over(window?)))
}
