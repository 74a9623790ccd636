//! Live play: the loop that joins the player to windows, gamepads, the sound device and the clock.

mod desk;
mod inspector_window;
mod viewer;

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use x4k_console::Stop;
use x4k_player::{Output, Player, Start};

use self::desk::Desk;
use self::inspector_window::InspectorWindow;
pub use self::viewer::Viewer;
use crate::capture::{Captures, Outputs};
use crate::library::Shelf;
use crate::sound::SoundOptions;
use crate::terminal::DebugPrinter;
use crate::watch::Builds;
use crate::{interrupt, status, terminal};

/// What `x4k run` asks of the player.
pub struct Request {
    pub start: Start,
    pub frames: Option<u64>,
    pub outputs: Outputs,
    /// Rebuilt cartridges, with `--watch`.
    pub builds: Option<Builds>,
    pub inspect: bool,
}

struct Live {
    player: Player,
    desk: Desk,
    inspector: InspectorWindow,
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
        inspector: InspectorWindow::default(),
        printer: DebugPrinter::default(),
        captures: Captures::default(),
        outputs: Outputs::default(),
        builds: None,
        has_length: false,
    };
    interrupt::catch();
    if let Some(request) = request {
        live.begin(request);
    }
    let status = live.play();
    live.captures.finish().for_each(terminal::tell_outcome);
    status
}

impl Live {
    fn begin(&mut self, request: Request) {
        self.player.play(x4k_player::Request {
            start: request.start,
            frames: request.frames,
            outlasts_program: request.builds.is_some(),
        });
        if request.inspect {
            self.player.toggle_inspector();
        }
        (self.outputs, self.builds) = (request.outputs, request.builds);
        self.has_length = request.frames.is_some();
    }

    fn play(&mut self) -> Result<ExitCode> {
        let mut shown = Ok(());
        loop {
            (self.desk.take_events()).for_each(|event| self.player.event(event));
            self.inspector.pass_events(&mut self.player);
            self.take_builds();
            if let Some(outcome) = self.captures.poll() {
                self.player.report(outcome);
            }
            let mut deadline = self.desk.now();
            if shown.is_ok() && self.desk.window.is_open() && !interrupt::ends_run(self.has_length)
            {
                deadline = self.player.turn(deadline);
            } else {
                self.player.quit();
            }
            if let Some(stop) = self.obey_outputs()? {
                return shown.map(|()| stop.as_ref().map_or(0, status::of_stop).into());
            }
            shown = self.present();
            self.desk.wait_until(deadline, self.inspector.window());
        }
    }

    fn take_builds(&mut self) {
        match (self.builds.as_ref()).and_then(|builds| builds.try_iter().last()) {
            Some(Ok(loaded)) => {
                self.player.take_build(Ok(loaded.cartridge));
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
                    Output::Stopped(stop) => drop(status::report_stop(&stop)),
                    Output::Capture { id, capture } => {
                        self.player.report(self.captures.take(&id, capture));
                        if !self.captures.is_recording_sound() {
                            self.player.stop_recording_sound();
                        }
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

    fn present(&mut self) -> Result<()> {
        let window = &mut self.desk.window;
        match self.player.bare_picture(window.bounds()) {
            Some((picture, view)) => window.present_picture(picture, view)?,
            None => window.present(|canvas| self.player.draw(canvas))?,
        }
        self.inspector.present(&mut self.player)
    }
}
