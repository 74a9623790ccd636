//! The player for a game that a debugger drives: picture, sound and controls, but no menu.

use std::time::Duration;

use x4k_console::{Console, Picture};
use x4k_settings::{Hotkey, Settings};

use crate::context::{Context, Options};
use crate::controls::{Command, Focus};
use crate::event::Event;
use crate::notices::draw_status;
use crate::output::Output;
use crate::pacer::Pace;
use crate::session::Session;
use crate::stage::Stage;
use crate::ui::{Canvas, Rect};

/// Its methods are those of [`crate::Player`], but the host holds the session and runs it.
pub struct Viewer {
    context: Context,
    stage: Stage,
    /// The console's clock when the last frame ended.
    clock: u64,
    is_stopped: bool,
}

impl Viewer {
    pub fn new(options: Options, console: &Console) -> Self {
        Self {
            context: Context::new(options),
            stage: Stage::default(),
            clock: console.clock(),
            is_stopped: true,
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.context.settings
    }

    pub fn event(&mut self, event: Event) {
        self.context.event(event);
    }

    pub fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.context.outputs)
    }

    /// Only between frames.
    pub fn give_input(&mut self, session: &mut Session) {
        self.stage.give_input(session, &mut self.context.controls);
    }

    /// Returns when the next frame is due.
    pub fn frame_ended(&mut self, console: &Console, now: Duration) -> Duration {
        self.is_stopped = false;
        self.obey(console, now);
        self.context.put_out_frame(console, true);
        let clocks = console.clock() - std::mem::replace(&mut self.clock, console.clock());
        self.context.pacer.next_deadline(Pace::of(clocks, 1), now)
    }

    /// For now and then, while the debugger holds the program.
    pub fn stand_still(&mut self, console: &Console, now: Duration) {
        self.is_stopped = true;
        self.stage.lose_touch();
        self.obey(console, now);
    }

    fn obey(&mut self, console: &Console, now: Duration) {
        let context = &mut self.context;
        context.begin_turn(now);
        for command in context.take_commands(Focus::of_game(console)) {
            match command {
                Command::Hotkey(Hotkey::Fullscreen) => {
                    context.outputs.push(Output::ToggleFullscreen)
                }
                Command::Hotkey(Hotkey::Mute) => context.toggle_mute(),
                _ => {}
            }
        }
    }

    pub fn bare_picture<'a>(
        &mut self,
        bounds: Rect,
        console: &'a Console,
    ) -> Option<(&'a Picture, Rect)> {
        let picture = console.picture();
        let view = self
            .stage
            .bare_view(bounds, console, picture, &self.context)?;
        (!self.is_stopped).then_some((picture, view))
    }

    pub fn draw(&mut self, canvas: &mut Canvas, console: &Console) {
        let so_far = console.chips().video.picture_so_far();
        let picture = so_far.as_ref().unwrap_or(console.picture());
        self.stage.draw(canvas, console, picture, &self.context);
        if self.is_stopped {
            draw_status(
                canvas,
                &format!("Stopped for gdb in frame {}", console.frame()),
            );
        }
        self.context.notices.draw(canvas);
    }
}
