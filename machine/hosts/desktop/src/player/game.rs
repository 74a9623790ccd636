//! One game being played: its console, its save file, and the passing of its time.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
use x4k_cart::Cartridge;
use x4k_console::{Console, InputTrack, Setup, Stop};
use x4k_settings::Hotkey;

use super::captures::Captures;
use super::notices::Notices;
use super::pacer::duration_of;
use super::save_file::SaveFile;
use super::stage::Stage;
use super::{Host, IDLE_TURN};
use crate::capture::Outputs;
use crate::inspector::{Inspector, Order};
use crate::session::Session;
use crate::status::report_stop;
use crate::terminal::DebugPrinter;

const FAST_FORWARD_FRAMES: u32 = 4;
const SLOW_MOTION_FACTOR: u32 = 4;
const REWIND_FRAMES: u64 = 2;

/// A seed that differs from run to run.
pub fn fresh_seed() -> u32 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |time| time.subsec_nanos() ^ time.as_secs() as u32)
}

pub struct Game {
    pub session: Session,
    /// Absent for a replay, whose records are not the player's, and where nothing can be saved.
    save_file: Option<SaveFile>,
    pub captures: Captures,
    pub outputs: Outputs,
    printer: DebugPrinter,
    pub inspector: Option<Inspector>,
    /// The inspector halted within a frame, where input could not be replayed.
    is_mid_frame: bool,
    pub stage: Stage,
    pub paused: bool,
    pub slow_motion: bool,
    /// Run one frame although paused.
    pub advance: bool,
    /// Frames run since the game was opened, whatever was rewound or loaded.
    pub frames_run: u64,
}

fn open_save_file(cartridge: &Cartridge, notices: &mut Notices) -> Option<SaveFile> {
    let opened = SaveFile::open(&cartridge.label.id);
    let (file, warning) = opened
        .map_err(|error| notices.warn(error.context("records will not be saved")))
        .ok()?;
    warning
        .into_iter()
        .for_each(|warning| notices.warn(warning));
    Some(file)
}

impl Game {
    /// Powers on, with the player's save RAM.
    pub fn start(
        cartridge: Arc<Cartridge>,
        seed: u32,
        script: InputTrack,
        notices: &mut Notices,
    ) -> Self {
        let save_file = open_save_file(&cartridge, notices);
        let save_ram = save_file
            .as_ref()
            .map_or(Vec::new(), |file| file.contents().to_vec());
        let console = Console::with_setup(
            cartridge,
            Setup {
                seed,
                save_ram,
                ..Setup::default()
            },
        );
        Self {
            save_file,
            ..Self::watch_replay(Session::new(console, script))
        }
    }

    pub fn resume(session: Session, notices: &mut Notices) -> Self {
        let save_file = open_save_file(session.console().cartridge(), notices);
        let mut game = Self {
            save_file,
            ..Self::watch_replay(session)
        };
        game.jumped_in_time();
        game
    }

    pub fn watch_replay(session: Session) -> Self {
        Self {
            session,
            save_file: None,
            captures: Captures::default(),
            outputs: Outputs::default(),
            printer: DebugPrinter::default(),
            inspector: None,
            is_mid_frame: false,
            stage: Stage::default(),
            paused: false,
            slow_motion: false,
            advance: false,
            frames_run: 0,
        }
    }

    pub fn console(&self) -> &Console {
        self.session.console()
    }

    /// Powers on again, with this cartridge and the records as they are on disk.
    pub fn restart(&mut self, cartridge: Arc<Cartridge>, seed: u32, notices: &mut Notices) {
        self.flush_save(notices);
        let fresh = Self::start(cartridge, seed, InputTrack::default(), notices);
        (self.session, self.save_file) = (fresh.session, fresh.save_file);
        self.stage.lose_touch();
        self.changed_console();
    }

    pub fn load(&mut self, console: Console, notices: &mut Notices) {
        self.flush_save(notices);
        self.session = Session::new(console, InputTrack::default());
        self.jumped_in_time();
        self.changed_console();
    }

    fn changed_console(&mut self) {
        self.is_mid_frame = false;
        if let Some(inspector) = &mut self.inspector {
            inspector.start_afresh(self.session.console());
        }
    }

    pub fn toggle_inspector(&mut self, notices: &mut Notices) {
        match self.inspector.take() {
            Some(inspector) => inspector.close(self.session.console_mut()),
            None => match Inspector::open(self.console()) {
                Ok(inspector) => self.inspector = Some(inspector),
                Err(error) => notices.warn(error),
            },
        }
    }

    pub fn obey_inspector(&mut self, notices: &mut Notices) {
        let Some(inspector) = &mut self.inspector else {
            return;
        };
        match inspector.take_order(&mut self.session, self.paused) {
            Some(Order::Pause) => self.paused = true,
            Some(Order::Run) => self.paused = false,
            Some(Order::StepBack) => {
                // From within a frame, the step is to that frame's start.
                self.rewind(u64::from(!self.is_mid_frame), notices);
                self.paused = true;
            }
            Some(Order::Close) => self.toggle_inspector(notices),
            None => {}
        }
    }

    pub fn rewind(&mut self, frames: u64, notices: &mut Notices) {
        self.flush_save(notices);
        self.session.rewind(frames);
        self.jumped_in_time();
    }

    fn jumped_in_time(&mut self) {
        self.stage.lose_touch();
        self.is_mid_frame = false;
        if let Some(file) = &mut self.save_file {
            file.accept_without_writing(self.session.console().save_ram());
        }
    }

    /// A turn in which the game stands still, as under a menu.
    pub fn idle(&mut self, notices: &mut Notices) -> (Duration, u32) {
        self.stage.lose_touch();
        self.flush_save(notices);
        (IDLE_TURN, 0)
    }

    /// Runs for one turn of the window. Returns how long that should last, and the frames run.
    pub fn turn(&mut self, host: &mut Host) -> (Duration, u32) {
        if let Some(outcome) = self.captures.poll() {
            host.notices.report(outcome);
        }
        if host.controls.is_holding(Hotkey::Rewind) {
            self.rewind(REWIND_FRAMES, &mut host.notices);
            return (IDLE_TURN, 0);
        }
        if self.console().stop().is_some() || self.paused && !std::mem::take(&mut self.advance) {
            return self.idle(&mut host.notices);
        }
        let is_fast = host.controls.is_holding(Hotkey::FastForward) && !self.paused;
        let (frames, before) = (
            if is_fast { FAST_FORWARD_FRAMES } else { 1 },
            self.console().clock(),
        );
        let is_audible = !(is_fast || self.slow_motion || self.paused);
        for _ in 0..frames {
            let result = self.run_frame(host, is_audible);
            if result.map_err(|stop| report_stop(&stop)).is_err() || self.paused {
                break;
            }
        }
        if let Some(Err(error)) = self
            .save_file
            .as_mut()
            .map(|file| file.update(self.session.console().save_ram()))
        {
            host.notices.warn(error);
        }
        let length = duration_of(self.console().clock() - before) / frames;
        (
            length
                * if self.slow_motion && !is_fast {
                    SLOW_MOTION_FACTOR
                } else {
                    1
                },
            frames,
        )
    }

    fn run_frame(&mut self, host: &mut Host, is_audible: bool) -> Result<(), Stop> {
        if !self.is_mid_frame {
            self.stage.give_input(&mut self.session, &mut host.controls);
        }
        let frame = self.console().frame();
        let result = match &mut self.inspector {
            Some(inspector) => (self.session.run_with(|console| inspector.run(console)))
                .map(|has_halted| self.paused |= has_halted),
            None => self.session.run_frame(),
        };
        self.is_mid_frame = self.console().frame() == frame;
        if self.is_mid_frame && result.is_ok() {
            return result;
        }
        self.frames_run += 1;
        let console = self.session.console();
        self.printer.print(console.debug_output());
        if is_audible && !self.paused {
            host.speaker.push(console.samples());
        }
        if let Err(error) = self.captures.push_samples(console.samples()) {
            host.notices.warn(error);
        }
        if let Some(error) = self.outputs.push_samples(console.samples()) {
            host.notices.warn(anyhow!("{error:#}"));
        }
        result
    }

    fn flush_save(&mut self, notices: &mut Notices) {
        if let Some(Err(error)) = self
            .save_file
            .as_mut()
            .map(|file| file.flush(self.session.console().save_ram()))
        {
            notices.warn(error);
        }
    }

    /// Writes all that is still to be written.
    pub fn close(mut self, notices: &mut Notices) -> Result<()> {
        self.flush_save(notices);
        self.captures
            .finish()
            .for_each(|outcome| notices.report(outcome));
        self.outputs.finish(&self.session)
    }
}
