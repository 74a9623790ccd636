//! Live play: the loop that joins the player to windows, gamepads, the sound device and the clock.

mod desk;
mod inspector_window;
mod viewer;

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use x4k_console::Stop;
use x4k_player::{Opened, Output, Player};

use self::desk::Desk;
use self::inspector_window::InspectorWindow;
pub use self::viewer::Viewer;
use crate::capture::{Captures, Outputs};
use crate::library::Shelf;
use crate::sound::SoundOptions;
use crate::terminal::DebugPrinter;
use crate::watch::Builds;
use crate::{interrupt, status, terminal};

/// A slow machine leaves out up to this many pictures in a row, to keep the game's speed and sound.
const MAX_SKIPPED_PICTURES: u32 = 3;

/// What `x4k run` asks of the player.
pub struct Request {
    pub game: x4k_player::Request,
    pub outputs: Outputs,
    /// Rebuilt cartridges, with `--watch`.
    pub builds: Option<Builds>,
    pub inspect: bool,
}

struct Live {
    player: Player,
    desk: Desk,
    inspector: Option<InspectorWindow>,
    printer: DebugPrinter,
    captures: Captures,
    /// These three belong to the game that the command line named, and end with it.
    outputs: Outputs,
    builds: Option<Builds>,
    has_length: bool,
}

/// Plays a game, or with none opens the launcher.
pub fn run(request: Option<Request>, sound: &SoundOptions) -> Result<ExitCode> {
    let mut player = Player::new(desk::options(sound), Some(Box::new(Shelf)));
    let mut live = Live {
        desk: Desk::open(player.take_outputs(), player.settings(), sound)?,
        player,
        inspector: None,
        printer: DebugPrinter::default(),
        captures: Captures::default(),
        outputs: Outputs::default(),
        builds: None,
        has_length: false,
    };
    interrupt::catch();
    terminal::stop_blocking();
    if let Some(request) = request {
        live.begin(request);
    }
    let status = live.play();
    // What is left may take seconds, which the user need not watch.
    drop((live.inspector, live.desk));
    live.captures.finish().for_each(terminal::tell_outcome);
    status
}

impl Live {
    fn begin(&mut self, request: Request) {
        self.has_length = request.game.frames.is_some();
        self.player.play(request.game);
        if request.inspect {
            self.player.toggle_inspector();
        }
        (self.outputs, self.builds) = (request.outputs, request.builds);
    }

    fn play(&mut self) -> Result<ExitCode> {
        let mut skipped = 0;
        loop {
            (self.desk.take_events()).for_each(|event| self.player.event(event));
            if let Some(inspector) = &mut self.inspector {
                inspector.pass_events(&mut self.player);
            }
            self.take_builds();
            if let Some(outcome) = self.captures.poll() {
                self.player.report(outcome);
            }
            let mut deadline = self.desk.now();
            if self.desk.window.is_open() && !status::is_asked_to_end(self.has_length) {
                deadline = self.player.turn(deadline);
            } else {
                self.player.quit();
            }
            if let Some(stop) = self.obey_outputs()? {
                return Ok(stop.as_ref().map_or(0, status::of_stop).into());
            }
            if self.desk.now() > deadline && skipped < MAX_SKIPPED_PICTURES {
                skipped += 1;
            } else {
                skipped = 0;
                self.present();
            }
            let companion = self.inspector.as_mut().map(|it| &mut it.window);
            self.desk.wait_until(deadline, companion);
        }
    }

    fn take_builds(&mut self) {
        match (self.builds.as_ref()).and_then(|builds| builds.try_iter().last()) {
            Some(Ok(loaded)) => {
                let stem = loaded.stem();
                self.player.take_build(Ok(Opened {
                    cartridge: loaded.cartridge,
                    stem,
                }));
                for refusal in self.outputs.spare(&loaded.files_read) {
                    self.player.report(Err(refusal));
                }
            }
            Some(Err(error)) => {
                terminal::report(&error);
                self.player.take_build(Err(format!("{error:#}")));
            }
            None => {}
        }
    }

    /// Returns how the last program stopped, once the player has quit.
    fn obey_outputs(&mut self) -> Result<Option<Option<Stop>>> {
        let mut ending = None;
        // Reporting how one output went makes another.
        while let outputs = self.player.take_outputs()
            && !outputs.is_empty()
        {
            for output in outputs {
                if !self.desk.obey(&output) {
                    self.player.show(
                        "This system has no full screen for x4k; maximise the window instead",
                    );
                }
                match output {
                    Output::Frame {
                        samples,
                        debug_output,
                        ..
                    } => {
                        self.printer.print(&debug_output);
                        if let Err(error) = self.captures.push_samples(&samples) {
                            self.player.stop_recording_sound();
                            self.player.report(Err(error));
                        }
                        if let Some(error) = self.outputs.push_samples(&samples) {
                            self.player.report(Err(anyhow!("{error:#}")));
                        }
                    }
                    Output::News(news) => {
                        for failure in self.outputs.follower.take(news) {
                            self.player.report(Err(failure));
                        }
                    }
                    Output::Stopped(stop) => drop(status::report_stop(&stop)),
                    Output::Capture { id, capture } => {
                        let host = self.player.session().and_then(|it| it.console().host());
                        let outcome = self.captures.take(&id, capture, host);
                        self.player.report(outcome);
                        if !self.captures.is_recording_sound() {
                            self.player.stop_recording_sound();
                        }
                    }
                    Output::Restarted if self.outputs.has_replay() => {
                        self.player
                            .report(Err(anyhow!("the replay of --record starts again here")));
                    }
                    Output::Closed(session) => {
                        (self.builds, self.has_length) = (None, false);
                        std::mem::take(&mut self.outputs).finish(&session)?;
                    }
                    Output::Quit(stop) => ending = Some(stop),
                    _ => {}
                }
            }
        }
        Ok(ending)
    }

    fn present(&mut self) {
        if !self.player.is_inspector_open() {
            self.inspector
                .take()
                .into_iter()
                .for_each(|it| it.close(&mut self.desk));
        } else if self.inspector.is_none() {
            match InspectorWindow::open(&mut self.desk) {
                Ok(inspector) => self.inspector = Some(inspector),
                Err(error) => {
                    self.player.toggle_inspector();
                    self.player.report(Err(error));
                }
            }
        }
        let window = &mut self.desk.window;
        match self.player.bare_picture(window.bounds()) {
            Some((picture, view)) => window.present_picture(picture, view),
            None => window.present(|canvas| self.player.draw(canvas)),
        }
        if let Some(inspector) = &mut self.inspector {
            inspector.present(&mut self.player);
        }
    }
}
