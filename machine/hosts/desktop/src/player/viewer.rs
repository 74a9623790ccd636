//! The window for a game that a debugger drives: picture, sound and controls, but no menu.

use std::time::Instant;

use anyhow::Result;
use x4k_console::Console;
use x4k_settings::{Hotkey, Settings};

use super::controls::{Command, Focus};
use super::notices::draw_status;
use super::pacer::duration_of;
use super::stage::Stage;
use super::{Host, IDLE_TURN};
use crate::session::Session;
use crate::sound::SoundOptions;
use crate::ui::Canvas;

pub struct Viewer {
    host: Host,
    stage: Stage,
    drawn_at: Instant,
    /// The console's clock when the last frame ended.
    clock: u64,
}

impl Viewer {
    pub fn open(console: &Console, sound: &SoundOptions) -> Result<Self> {
        let mut host = Host::open(sound)?;
        let title = &console.cartridge().label.title;
        host.window.set_title(&format!("{title} - x4k (gdb)"));
        Ok(Self {
            host,
            stage: Stage::default(),
            drawn_at: Instant::now(),
            clock: console.clock(),
        })
    }

    pub fn is_open(&self) -> bool {
        self.host.window.is_open()
    }

    /// Only between frames.
    pub fn give_input(&mut self, session: &mut Session) {
        self.stage.give_input(session, &mut self.host.controls);
    }

    /// Shows and sounds the frame that has just ended, and sleeps out its time.
    pub fn show_frame(&mut self, console: &Console) -> Result<()> {
        self.host.speaker.push(console.samples());
        self.show(console, None)?;
        let clocks = console.clock() - std::mem::replace(&mut self.clock, console.clock());
        self.host.finish_turn((duration_of(clocks), 1), None);
        Ok(())
    }

    /// Never sleeps, and draws only now and then, so it may be called at any rate.
    pub fn show_stopped(&mut self, console: &Console) -> Result<()> {
        if self.drawn_at.elapsed() < IDLE_TURN * 4 {
            return Ok(());
        }
        self.stage.lose_touch();
        self.host.window.poll();
        let status = format!("Stopped for gdb in frame {}", console.frame());
        self.show(console, Some(&status))
    }

    fn show(&mut self, console: &Console, status: Option<&str>) -> Result<()> {
        let host = &mut self.host;
        for command in host.take_commands(Focus::of_game(console)) {
            match command {
                Command::Hotkey(Hotkey::Fullscreen) => host.toggle_fullscreen(),
                Command::Hotkey(Hotkey::Mute) => host.speaker.toggle_mute(),
                _ => {}
            }
        }
        let overlay =
            status.map(|text| move |canvas: &mut Canvas, _: &Settings| draw_status(canvas, text));
        self.stage
            .present(host, console, console.picture(), overlay)?;
        self.drawn_at = Instant::now();
        Ok(())
    }
}
