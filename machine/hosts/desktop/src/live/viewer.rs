//! The window for a game that gdb drives.

use std::time::Duration;

use anyhow::Result;
use x4k_console::Console;
use x4k_player::Session;

use super::desk::{self, Desk};
use crate::sound::SoundOptions;
use crate::terminal;

const REDRAW_STOPPED: Duration = Duration::from_millis(75);

pub struct Viewer {
    viewer: x4k_player::Viewer,
    desk: Desk,
    drawn_at: Duration,
}

impl Viewer {
    pub fn open(console: &Console, sound: &SoundOptions) -> Result<Self> {
        let mut viewer = x4k_player::Viewer::new(desk::options(sound), console);
        let mut desk = Desk::open(viewer.take_outputs(), viewer.settings(), sound)?;
        terminal::stop_blocking();
        let title = &console.cartridge().label.title;
        desk.window.set_title(&format!("{title} - x4k (gdb)"));
        Ok(Self {
            viewer,
            desk,
            drawn_at: Duration::ZERO,
        })
    }

    pub fn is_open(&self) -> bool {
        self.desk.window.is_open()
    }

    /// Only between frames.
    pub fn give_input(&mut self, session: &mut Session) {
        self.viewer.give_input(session);
    }

    /// Shows and sounds the frame that has just ended, and sleeps out its time.
    pub fn show_frame(&mut self, console: &Console) {
        (self.desk.take_events()).for_each(|event| self.viewer.event(event));
        let deadline = self.viewer.frame_ended(console, self.desk.now());
        self.show(console);
        self.desk.wait_until(deadline, None);
    }

    /// Never sleeps, and draws only now and then, so it may be called at any rate.
    pub fn show_stopped(&mut self, console: &Console) {
        if self.desk.now() < self.drawn_at + REDRAW_STOPPED {
            return;
        }
        self.desk.window.poll();
        (self.desk.take_events()).for_each(|event| self.viewer.event(event));
        self.viewer.stand_still(console, self.desk.now());
        self.show(console)
    }

    fn show(&mut self, console: &Console) {
        for output in self.viewer.take_outputs() {
            self.desk.obey(&output);
        }
        self.drawn_at = self.desk.now();
        let window = &mut self.desk.window;
        match self.viewer.bare_picture(window.bounds(), console) {
            Some((picture, view)) => window.present_picture(picture, view),
            None => window.present(|canvas| self.viewer.draw(canvas, console)),
        }
    }
}
