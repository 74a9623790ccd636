//! The player as its host sees it: the launcher or a game, a turn at a time.

use std::time::Duration;

use anyhow::{Context as _, Result};
use x4k_console::{Picture, Stop};
use x4k_settings::{Hotkey, Settings};

use crate::context::{Context, Options};
use crate::event::Event;
use crate::inspector::Inspector;
use crate::launcher::{Launcher, Verdict};
use crate::library::{Library, Opened};
use crate::output::Output;
use crate::pacer::Pace;
use crate::playing::{Next, Playing, Request};
use crate::session::Session;
use crate::ui::{Canvas, Rect};

pub struct Player {
    context: Context,
    /// Shown while no game is. A host without a library has none.
    launcher: Option<Launcher>,
    playing: Option<Playing>,
}

impl Player {
    /// Reads the settings, and shows the launcher until [`Self::play`] is called.
    pub fn new(mut options: Options, library: Option<Box<dyn Library>>) -> Self {
        options
            .lacks
            .extend(library.is_none().then_some(Hotkey::Library));
        Self {
            context: Context::new(options),
            launcher: library.map(Launcher::new),
            playing: None,
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.context.settings
    }

    /// Leaves any game for another.
    pub fn play(&mut self, request: Request) {
        self.close_game();
        self.playing = Some(Playing::requested(request, &mut self.context));
    }

    /// The run of the game that is being played.
    pub fn session(&self) -> Option<&Session> {
        Some(&self.playing.as_ref()?.game.session)
    }

    /// Restarts with a new build of the game, or shows why there is none.
    pub fn take_build(&mut self, build: Result<Opened, String>) {
        if let Some(playing) = &mut self.playing {
            playing.take_build(build, &mut self.context);
        }
    }

    /// From the game's surface. It takes effect in the next turn.
    pub fn event(&mut self, event: Event) {
        self.context.event(event);
    }

    /// Obeys the events, and runs a frame if the game is running. Returns when to call it next.
    pub fn turn(&mut self, now: Duration) -> Duration {
        self.context.begin_turn(now);
        let (pace, next) = match &mut self.playing {
            Some(playing) => playing.turn(&mut self.context),
            None => (Pace::IDLE, self.launcher_turn()),
        };
        match next {
            Some(Next::Launcher) => self.close_game(),
            Some(Next::Quit(stop)) => self.quit_with(stop),
            None => {}
        }
        self.context.pacer.next_deadline(pace, now)
    }

    fn launcher_turn(&mut self) -> Option<Next> {
        match self.launcher.as_mut()?.turn(&mut self.context)? {
            Verdict::Quit => return Some(Next::Quit(None)),
            Verdict::Play(game) => self.playing = Some(Playing::chosen(*game, &mut self.context)),
        }
        None
    }

    /// Writes the newest records now, as before a host is hidden or suspended.
    pub fn flush(&mut self) {
        if let Some(playing) = &mut self.playing {
            playing.game.flush_save(&mut self.context);
        }
    }

    /// Restarts the game with the records of a save file. The present ones are kept beside them.
    pub fn load_records(&mut self, file: &[u8]) -> Result<()> {
        let playing = self.playing.as_mut().context("no game is running")?;
        playing.load_records(file, &mut self.context)
    }

    pub fn is_muted(&self) -> bool {
        self.context.host.muted
    }

    /// Closes any game, and puts out [`Output::Quit`].
    pub fn quit(&mut self) {
        self.quit_with(self.session().and_then(|session| session.console().stop()));
    }

    fn quit_with(&mut self, stop: Option<Stop>) {
        self.close_game();
        self.context.outputs.push(Output::Quit(stop));
    }

    fn close_game(&mut self) {
        if let Some(playing) = self.playing.take() {
            playing.close(&mut self.context);
        }
    }

    pub fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.context.outputs)
    }

    /// Shows some words over the picture for a few seconds.
    pub fn show(&mut self, text: &str) {
        self.context.notices.show(text);
    }

    /// Shows how something that the host did went. It comes back as a notice or a warning.
    pub fn report(&mut self, outcome: Result<String>) {
        self.context.report(outcome);
    }

    /// For a host that could not go on with [`crate::Capture::StartSound`].
    pub fn stop_recording_sound(&mut self) {
        if let Some(playing) = &mut self.playing {
            playing.is_recording_sound = false;
        }
    }

    /// The picture and its place on a black surface, if nothing else is to be seen. A host may
    /// have a quicker way to show that than [`Self::draw`].
    pub fn bare_picture(&mut self, bounds: Rect) -> Option<(&Picture, Rect)> {
        self.playing.as_mut()?.bare_picture(bounds, &self.context)
    }

    /// Covers the game's surface.
    pub fn draw(&mut self, canvas: &mut Canvas) {
        match (&mut self.playing, &mut self.launcher) {
            (Some(playing), _) => playing.draw(canvas, &self.context),
            (None, Some(launcher)) => launcher.draw(canvas, &self.context),
            (None, None) => canvas.fill(canvas.bounds(), 0),
        }
        self.context.notices.draw(canvas);
    }

    fn inspector(&self) -> Option<&Inspector> {
        self.playing.as_ref()?.game.inspector.as_ref()
    }

    /// While it is, the host gives it a surface of its own.
    pub fn is_inspector_open(&self) -> bool {
        self.inspector().is_some()
    }

    pub fn toggle_inspector(&mut self) {
        if let Some(playing) = &mut self.playing {
            playing.game.toggle_inspector();
        }
    }

    /// From the inspector's surface.
    pub fn inspector_event(&mut self, event: Event) {
        if let Some(inspector) = (self.playing.as_mut()).and_then(|it| it.game.inspector.as_mut()) {
            inspector.event(event);
        }
    }

    /// Whether to call [`Self::draw_inspector`] after this turn. `cost` is how long that took the
    /// last time: a slow host is asked less often, so that the game keeps its speed.
    pub fn is_inspector_due(&self, cost: Duration) -> bool {
        (self.inspector()).is_some_and(|inspector| inspector.is_due(self.context.now, cost))
    }

    /// Covers the inspector's surface, which is laid out for 1280x800.
    pub fn draw_inspector(&mut self, canvas: &mut Canvas) {
        if let Some(playing) = &mut self.playing {
            playing.game.draw_inspector(canvas, self.context.now);
        }
    }
}
