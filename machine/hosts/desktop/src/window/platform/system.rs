//! Systems on which minifb does all.

use std::time::Duration;

use anyhow::{Result, bail};
use x4k_console::Picture;

use x4k_player::ui::{Canvas, Rect};

pub fn has_display() -> bool {
    true
}

/// # Safety
/// No other thread may exist yet.
pub unsafe fn prepare() {}

/// minifb has no call for it. The title bar's button maximises.
pub fn toggle_fullscreen(_window: &minifb::Window) -> bool {
    false
}

pub enum Doorbell {}

impl Doorbell {
    pub fn of(_window: &minifb::Window) -> Option<Self> {
        None
    }

    pub fn wait(_bells: &[&Self], longest: Duration) {
        std::thread::sleep(longest);
    }
}

pub enum SharedCanvas {}

impl SharedCanvas {
    pub fn open(_window: &minifb::Window, _size: (usize, usize)) -> Result<Self> {
        bail!("this system shares no memory with its display")
    }

    pub fn prepare(&mut self, _size: (usize, usize)) -> Result<&mut Canvas> {
        match *self {}
    }

    pub fn show_enlarged(&mut self, _picture: &Picture, _view: Rect) -> Result<bool> {
        match *self {}
    }

    pub fn show(&mut self) -> Result<()> {
        match *self {}
    }
}
