//! The window for a game that a debugger drives: picture, sound and controls, but no menu.

use std::time::Instant;

use anyhow::Result;
use x4k_console::Console;
use x4k_settings::Hotkey;

use super::controls::{Command, Focus};
use super::notices::draw_status;
use super::pacer::duration_of;
use super::{Host, IDLE_TURN};
use crate::session::Session;
use crate::sound::SoundOptions;
use crate::ui::{Rect, picture_aspect};

pub struct Viewer {
    host: Host,
    /// Where and when the picture was last drawn.
    view: Rect,
    drawn_at: Instant,
    /// The console's clock when the last frame ended.
    clock: u64,
    /// The last frame was given the player's input, and the game has not stood still since.
    is_in_touch: bool,
}

impl Viewer {
    pub fn open(console: &Console, sound: &SoundOptions) -> Result<Self> {
        let mut host = Host::open(sound)?;
        let title = &console.cartridge().label.title;
        host.window.set_title(&format!("{title} - x4k (gdb)"));
        Ok(Self {
            host,
            view: Rect::default(),
            drawn_at: Instant::now(),
            clock: console.clock(),
            is_in_touch: false,
        })
    }

    pub fn is_open(&self) -> bool {
        self.host.window.is_open()
    }

    /// Only between frames. While a script or a replay plays, the player only watches.
    pub fn give_input(&mut self, session: &mut Session) {
        let (controls, is_playing) = (&mut self.host.controls, !session.is_scripted());
        if !(std::mem::replace(&mut self.is_in_touch, is_playing) && is_playing) {
            controls.resynchronise(session.console());
        }
        if is_playing {
            for input in controls.take_inputs(session.console(), self.view) {
                session.input(input);
            }
        }
    }

    /// Shows and sounds the frame that has just ended, and sleeps out its time.
    pub fn show_frame(&mut self, console: &Console) -> Result<()> {
        self.host.speaker.push(console.samples());
        self.show(console, "")?;
        let clocks = console.clock() - std::mem::replace(&mut self.clock, console.clock());
        self.host.finish_turn((duration_of(clocks), 1), None);
        Ok(())
    }

    /// Never sleeps, and draws only now and then, so it may be called at any rate.
    pub fn show_stopped(&mut self, console: &Console) -> Result<()> {
        if self.drawn_at.elapsed() < IDLE_TURN * 4 {
            return Ok(());
        }
        self.is_in_touch = false;
        self.host.window.poll();
        let status = format!("Stopped for gdb in frame {}", console.frame());
        self.show(console, &status)
    }

    fn show(&mut self, console: &Console, status: &str) -> Result<()> {
        let host = &mut self.host;
        let focus = if console.reads_typed_text() {
            Focus::Typing
        } else {
            Focus::Game
        };
        for command in host.take_commands(focus) {
            match command {
                Command::Hotkey(Hotkey::Fullscreen) => host.toggle_fullscreen(),
                Command::Hotkey(Hotkey::Mute) => host.speaker.toggle_mute(),
                _ => {}
            }
        }
        let picture = console.picture();
        let size = (picture.width(), picture.height());
        let aspect = picture_aspect(&console.chips().video.timing());
        host.window.present(|canvas| {
            self.view = (canvas.bounds()).place(size, aspect, host.settings.picture.scaling);
            canvas.picture_on_black(picture, self.view);
            draw_status(canvas, status);
            host.notices.draw(canvas);
        })?;
        self.drawn_at = Instant::now();
        Ok(())
    }
}
