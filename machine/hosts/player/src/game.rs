//! One game being played: its console, its save file, and the passing of its time.

use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use x4k_cart::Cartridge;
use x4k_console::{Console, InputTrack, Picture, Stop};
use x4k_settings::Hotkey;

use crate::context::Context;
use crate::inspector::{Inspector, Order};
use crate::output::{Capture, Output};
use crate::pacer::Pace;
use crate::save_file::SaveFile;
use crate::session::Session;
use crate::stage::Stage;
use crate::start::Opening;
use crate::ui::{Canvas, Rect};
use crate::x68000::Mark;

const FAST_FORWARD_FRAMES: u32 = 4;
const SLOW_MOTION_FACTOR: u64 = 4;
const REWIND_FRAMES: u64 = 2;

pub struct Game {
    pub session: Session,
    /// Names its save and its states.
    pub stem: String,
    /// Absent for a replay, whose records are not the player's, and where nothing can be saved.
    save_file: Option<SaveFile>,
    pub inspector: Option<Inspector>,
    /// The inspector halted within a frame, where input could not be replayed.
    is_mid_frame: bool,
    stage: Stage,
    pub paused: bool,
    pub slow_motion: bool,
    /// Run one frame although paused.
    pub advance: bool,
    /// Frames run since the game was opened, whatever was rewound or loaded.
    pub frames_run: u64,
}

fn open_save_file(stem: &str, context: &mut Context) -> Option<SaveFile> {
    let opened = SaveFile::open(&mut *context.host.storage, stem);
    let (file, warning) = opened
        .map_err(|error| context.warn(error.context("records will not be saved")))
        .ok()?;
    warning.into_iter().for_each(|it| context.warn(it));
    Some(file)
}

impl Game {
    /// Powers on, with the user's save RAM unless the opening has its own.
    pub fn start(
        cartridge: Arc<Cartridge>,
        stem: String,
        mut opening: Opening,
        context: &mut Context,
    ) -> Self {
        let save_file = (opening.save_ram.is_none())
            .then(|| open_save_file(&stem, context))
            .flatten();
        if let Some(file) = &save_file {
            opening.save_ram = Some(file.contents().to_vec());
        }
        opening.seed.get_or_insert(context.fresh_seed());
        let (console, script) = opening.power_on(cartridge);
        Self {
            save_file,
            ..Self::without_records(Session::new(console, script), stem)
        }
    }

    pub fn resume(session: Session, stem: String, context: &mut Context) -> Self {
        let mut game = Self {
            save_file: open_save_file(&stem, context),
            ..Self::without_records(session, stem)
        };
        game.jumped_in_time();
        game
    }

    pub fn without_records(session: Session, stem: String) -> Self {
        Self {
            session,
            stem,
            save_file: None,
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

    /// Powers on again, with this cartridge and the records as they are stored.
    pub fn restart(
        &mut self,
        cartridge: Arc<Cartridge>,
        stem: String,
        opening: Opening,
        context: &mut Context,
    ) {
        self.flush_save(context);
        let fresh = Self::start(cartridge, stem, opening, context);
        (self.session, self.stem, self.save_file) = (fresh.session, fresh.stem, fresh.save_file);
        self.stage.lose_touch();
        self.changed_console(context);
    }

    /// The running console has other records, so it saves no more until it is restarted.
    pub fn replace_records(&mut self, file: &[u8], context: &mut Context) -> anyhow::Result<()> {
        self.flush_save(context);
        SaveFile::replace(&mut *context.host.storage, &self.stem, file)?;
        self.save_file = None;
        Ok(())
    }

    pub fn load(&mut self, console: Console, context: &mut Context) {
        self.flush_save(context);
        self.session = Session::new(console, InputTrack::default());
        self.jumped_in_time();
        self.changed_console(context);
    }

    fn changed_console(&mut self, context: &mut Context) {
        context.outputs.push(Output::Restarted);
        self.is_mid_frame = false;
        if let Some(inspector) = &mut self.inspector {
            inspector.start_afresh(self.session.console());
        }
    }

    pub fn toggle_inspector(&mut self) {
        match self.inspector.take() {
            Some(inspector) => inspector.close(&mut self.session),
            None => self.inspector = Some(Inspector::open(self.console())),
        }
    }

    pub fn obey_inspector(&mut self, context: &mut Context) {
        let Some(inspector) = &mut self.inspector else {
            return;
        };
        match inspector.take_order(&mut self.session, self.paused) {
            Some(Order::Pause) => self.paused = true,
            Some(Order::Run) => self.paused = false,
            Some(Order::WentBack { is_mid_frame }) => {
                self.jumped_in_time();
                self.is_mid_frame = is_mid_frame;
            }
            Some(Order::Save(text, ending)) => {
                let id = self.console().cartridge().label.id.clone();
                let capture = Capture::Source(text, ending);
                context.outputs.push(Output::Capture { id, capture });
            }
            Some(Order::Close) => self.toggle_inspector(),
            None => {}
        }
    }

    pub fn draw_inspector(&mut self, canvas: &mut Canvas, now: Duration) {
        if let Some(inspector) = &mut self.inspector {
            inspector.draw(canvas, self.session.console(), self.paused, now);
        }
    }

    fn rewind(&mut self, frames: u64, context: &mut Context) {
        self.flush_save(context);
        self.session.rewind(frames);
        self.jumped_in_time();
        if let Some(inspector) = &mut self.inspector {
            inspector.went_back(self.session.console());
        }
    }

    fn jumped_in_time(&mut self) {
        self.stage.lose_touch();
        self.is_mid_frame = false;
        if let Some(file) = &mut self.save_file {
            file.accept_without_writing(self.session.console().save_ram());
        }
    }

    /// A turn in which the game stands still, as under a menu.
    pub fn idle(&mut self, context: &mut Context) -> Pace {
        self.stage.lose_touch();
        self.flush_save(context);
        Pace::IDLE
    }

    pub fn turn(&mut self, context: &mut Context) -> Pace {
        if context.controls.is_holding(Hotkey::Rewind) {
            self.rewind(REWIND_FRAMES, context);
            return Pace::IDLE;
        }
        if self.console().stop().is_some() || self.paused && !std::mem::take(&mut self.advance) {
            return self.idle(context);
        }
        let is_fast = context.controls.is_holding(Hotkey::FastForward) && !self.paused;
        let frames = if is_fast { FAST_FORWARD_FRAMES } else { 1 };
        let before = self.console().clock();
        let is_audible = !(is_fast || self.slow_motion || self.paused);
        for _ in 0..frames {
            let result = self.run_frame(context, is_audible);
            let result = result.map_err(|stop| context.outputs.push(Output::Stopped(stop)));
            if result.is_err() || self.paused {
                break;
            }
        }
        if (self.save_file.as_ref()).is_some_and(|file| file.is_rested(context.now)) {
            self.flush_save(context);
        }
        let clocks = (self.console().clock() - before) / u64::from(frames);
        let is_slow = self.slow_motion && !is_fast;
        Pace::of(
            clocks * if is_slow { SLOW_MOTION_FACTOR } else { 1 },
            frames,
        )
    }

    fn run_frame(&mut self, context: &mut Context, is_audible: bool) -> Result<(), Stop> {
        if !self.is_mid_frame {
            self.stage
                .give_input(&mut self.session, &mut context.controls);
        }
        let (frame, mark) = (self.console().frame(), Mark::of(self.console()));
        let result = match &mut self.inspector {
            Some(inspector) => (self.session.run_with(|console| inspector.run(console)))
                .map(|has_halted| self.paused |= has_halted),
            None => self.session.run_frame(),
        };
        self.is_mid_frame = self.console().frame() == frame;
        if !self.is_mid_frame || result.is_err() {
            self.frames_run += 1;
            context.put_out_frame(self.console(), is_audible && !self.paused);
        }
        if let Some(mut news) = mark.news(self.console()) {
            (news.warnings.drain(..)).for_each(|warning| context.warn(anyhow!("{warning}")));
            context.outputs.push(Output::News(news));
        }
        result
    }

    pub fn flush_save(&mut self, context: &mut Context) {
        let ram = self.session.console().save_ram();
        if let Some(file) = &mut self.save_file
            && let Err(error) = file.flush(&mut *context.host.storage, ram, context.now)
        {
            context.warn(error);
        }
    }

    pub fn bare_picture(&mut self, bounds: Rect, context: &Context) -> Option<(&Picture, Rect)> {
        let console = self.session.console();
        let picture = shown_picture(console, self.inspector.as_ref());
        Some((
            picture,
            self.stage.bare_view(bounds, console, picture, context)?,
        ))
    }

    pub fn draw(&mut self, canvas: &mut Canvas, context: &Context) {
        let console = self.session.console();
        let picture = shown_picture(console, self.inspector.as_ref());
        self.stage.draw(canvas, console, picture, context);
    }
}

fn shown_picture<'a>(console: &'a Console, inspector: Option<&'a Inspector>) -> &'a Picture {
    (inspector.and_then(|inspector| inspector.preview(console))).unwrap_or(console.picture())
}
