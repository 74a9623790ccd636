//! Systems on which minifb does all, such as macOS.

use anyhow::Result;

use super::layout::Screen;
use super::native::Native;
use super::plain::{PlainWindow, open_minifb};

/// # Safety
/// No other thread may exist yet.
pub unsafe fn prepare() {}

pub fn screen() -> Result<Screen> {
    Ok(Screen::UNKNOWN)
}

pub fn open(title: &str, size: (usize, usize)) -> Result<Box<dyn Native>> {
    Ok(Box::new(PlainWindow::over(open_minifb(title, size)?)))
}
