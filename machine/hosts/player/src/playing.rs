//! The screen of a game: its picture, its hotkeys and what is drawn over it.

use std::sync::Arc;

use x4k_cart::Cartridge;
use x4k_console::{InputTrack, Picture, Stop};
use x4k_settings::Hotkey;

use crate::context::Context;
use crate::controls::{Command, Focus};
use crate::game::Game;
use crate::menu::{Choice, Menu};
use crate::notices::{draw_problem, draw_status};
use crate::output::{Capture, GIF_FRAMES, Output};
use crate::pacer::Pace;
use crate::session::Start;
use crate::slots::{SLOTS, Slot};
use crate::ui::{Canvas, Rect};

/// A game that the host asks for.
pub struct Request {
    pub start: Start,
    /// Quit after so many frames.
    pub frames: Option<u64>,
    /// Stay when the program ends by itself, as for the next build, instead of quitting.
    pub outlasts_program: bool,
}

pub enum Next {
    Launcher,
    Quit(Option<Stop>),
}

#[derive(Clone, Copy, PartialEq)]
enum AtExit {
    Launcher,
    Quit,
    Stay,
}

pub struct Playing {
    pub game: Game,
    menu: Option<Menu>,
    slot: usize,
    shows_frame_rate: bool,
    pub is_recording_sound: bool,
    /// What follows when the program ends by itself.
    at_exit: AtExit,
    frame_limit: Option<u64>,
    /// Asked for by the host, and kept over resets.
    seed: Option<u32>,
    build_error: Option<String>,
}

impl Playing {
    fn new(game: Game, at_exit: AtExit, context: &mut Context) -> Self {
        let title = &game.console().cartridge().label.title;
        let menu_key = context.settings.name_of(Hotkey::Menu);
        let title = format!("{title} - x4k ({menu_key}: menu and help)");
        context.outputs.push(Output::Title(title));
        Self {
            game,
            menu: None,
            slot: 0,
            shows_frame_rate: false,
            is_recording_sound: false,
            at_exit,
            frame_limit: None,
            seed: None,
            build_error: None,
        }
    }

    pub fn chosen(cartridge: Arc<Cartridge>, context: &mut Context) -> Self {
        let seed = context.fresh_seed();
        let game = Game::start(cartridge, seed, InputTrack::default(), context);
        Self::new(game, AtExit::Launcher, context)
    }

    pub fn requested(request: Request, context: &mut Context) -> Self {
        let (game, seed) = match request.start {
            Start::PowerOn {
                cartridge,
                seed,
                script,
            } => {
                let first_seed = seed.unwrap_or(context.fresh_seed());
                (
                    Game::start(cartridge.into(), first_seed, script, context),
                    seed,
                )
            }
            Start::State(session) => (Game::resume(session, context), None),
            Start::Replay(session) => (Game::watch_replay(session), None),
        };
        let at_exit = if request.outlasts_program {
            AtExit::Stay
        } else {
            AtExit::Quit
        };
        Self {
            frame_limit: request.frames,
            seed,
            ..Self::new(game, at_exit, context)
        }
    }

    pub fn turn(&mut self, context: &mut Context) -> (Pace, Option<Next>) {
        let focus = match &self.menu {
            Some(_) => Focus::Menu,
            None => Focus::of_game(self.game.console()),
        };
        let mut commands = context.take_commands(focus).into_iter();
        if let Some(next) = commands.find_map(|command| self.command(command, context)) {
            return (Pace::IDLE, Some(next));
        }
        self.game.obey_inspector(context);
        let pace = if self.menu.is_some() {
            self.game.idle(context)
        } else {
            self.game.turn(context)
        };
        (pace, self.ending())
    }

    fn ending(&self) -> Option<Next> {
        let stop = self.game.console().stop();
        let is_out_of_frames = self
            .frame_limit
            .is_some_and(|limit| self.game.frames_run >= limit || stop.is_some());
        match (&stop, self.at_exit) {
            _ if is_out_of_frames => Some(Next::Quit(stop)),
            (Some(Stop::Exited(_)), AtExit::Quit) => Some(Next::Quit(stop)),
            (Some(Stop::Exited(_)), AtExit::Launcher) => Some(Next::Launcher),
            _ => None,
        }
    }

    /// Writes the last records, and hands the run to the host.
    pub fn close(mut self, context: &mut Context) {
        self.game.flush_save(context);
        if self.is_recording_sound {
            self.capture(Capture::StopSound, context);
        }
        let session = Box::new(self.game.session);
        (context.outputs).extend([Output::Closed(session), Output::Title("x4k".into())]);
    }

    pub fn take_build(&mut self, build: Result<Cartridge, String>, context: &mut Context) {
        self.build_error = match build {
            Ok(cartridge) => {
                let size = cartridge.program.stored_size();
                context.notices.show(&format!("Rebuilt: {size} bytes"));
                self.restart(cartridge.into(), context);
                None
            }
            Err(error) => Some(error),
        };
    }

    fn restart(&mut self, cartridge: Arc<Cartridge>, context: &mut Context) {
        let seed = self.seed.unwrap_or(context.fresh_seed());
        self.game.restart(cartridge, seed, context);
    }

    fn command(&mut self, command: Command, context: &mut Context) -> Option<Next> {
        let choice = match (&mut self.menu, command) {
            (Some(menu), _) => menu.command(command, self.slot)?,
            (None, Command::Hotkey(hotkey)) => Choice::Hotkey(hotkey),
            (None, _) => return None,
        };
        match choice {
            Choice::Resume => self.menu = None,
            Choice::Slot(slot) => self.slot = slot,
            Choice::Quit => return Some(Next::Quit(None)),
            Choice::Hotkey(hotkey) => return self.hotkey(hotkey, context),
        }
        None
    }

    fn hotkey(&mut self, hotkey: Hotkey, context: &mut Context) -> Option<Next> {
        let game = &mut self.game;
        match hotkey {
            Hotkey::Inspector => game.toggle_inspector(),
            Hotkey::Menu if self.menu.is_some() => self.menu = None,
            Hotkey::Menu => self.menu = Some(Menu::new(game.console(), context)),
            Hotkey::Pause => game.paused = !game.paused,
            Hotkey::Advance => (game.paused, game.advance) = (true, game.paused),
            Hotkey::SlowMotion => game.slow_motion = !game.slow_motion,
            // These act while they are held.
            Hotkey::Rewind | Hotkey::FastForward => {}
            Hotkey::SaveState => self.save_state(context),
            Hotkey::LoadState => self.load_state(context),
            Hotkey::NextSlot => {
                self.slot = (self.slot + 1) % SLOTS;
                let slot = Slot::of(game.console(), self.slot);
                let remark = slot.age(&*context.host.storage).map_or(" (empty)", |_| "");
                context
                    .notices
                    .show(&format!("Slot {}{remark}", slot.number));
            }
            Hotkey::Reset => {
                self.restart(self.game.console().cartridge().clone(), context);
                self.menu = None;
            }
            Hotkey::Library => return Some(Next::Launcher),
            Hotkey::Fullscreen => context.outputs.push(Output::ToggleFullscreen),
            Hotkey::ScanLines => context.settings.picture.scan_lines ^= true,
            Hotkey::FrameRate => self.shows_frame_rate ^= true,
            Hotkey::Mute => context.toggle_mute(),
            Hotkey::Screenshot => {
                let picture = game.console().picture().clone();
                self.capture(Capture::Screenshot(picture), context);
            }
            Hotkey::Gif => {
                let picture = game.console().picture();
                let size = (picture.width(), picture.height());
                let replay = game.session.recent(GIF_FRAMES);
                self.capture(Capture::Gif(replay, size), context);
            }
            Hotkey::SaveReplay => {
                let replay = game.session.replay().clone();
                self.capture(Capture::Replay(replay), context);
            }
            Hotkey::RecordSound => {
                self.is_recording_sound ^= true;
                let capture = if self.is_recording_sound {
                    Capture::StartSound
                } else {
                    Capture::StopSound
                };
                self.capture(capture, context);
            }
        }
        None
    }

    fn capture(&self, capture: Capture, context: &mut Context) {
        let id = self.game.console().cartridge().label.id.clone();
        context.outputs.push(Output::Capture { id, capture });
    }

    fn save_state(&mut self, context: &mut Context) {
        let console = self.game.console();
        let slot = Slot::of(console, self.slot);
        let saved = slot.save(&mut *context.host.storage, console);
        context.report(saved.map(|()| format!("Saved state {}", slot.number)));
        if let Some(menu) = &mut self.menu {
            menu.refresh(console, self.slot, &*context.host.storage);
        }
    }

    fn load_state(&mut self, context: &mut Context) {
        let slot = Slot::of(self.game.console(), self.slot);
        match slot.load(&*context.host.storage) {
            Ok(console) => {
                context
                    .notices
                    .show(&format!("Loaded state {}", slot.number));
                self.game.load(console, context);
                self.menu = None;
            }
            Err(error) => context.warn(error),
        }
    }

    fn status(&self, context: &Context) -> String {
        let (game, controls) = (&self.game, &context.controls);
        let rate = format!("{:.2} frames/s", context.pacer.frame_rate());
        let words = [
            (game.session.is_scripted(), "Replay"),
            (self.is_recording_sound, "Recording sound"),
            (controls.is_holding(Hotkey::Rewind), "<< Rewind"),
            (controls.is_holding(Hotkey::FastForward), ">> Fast"),
            (game.slow_motion, "Slow"),
            (
                game.paused,
                &format!("Paused at frame {}", game.console().frame()),
            ),
            (self.shows_frame_rate, &rate),
        ];
        words
            .into_iter()
            .filter(|(shown, _)| *shown)
            .map(|(_, word)| word)
            .collect::<Vec<_>>()
            .join("  ")
    }

    pub fn bare_picture(&mut self, bounds: Rect, context: &Context) -> Option<(&Picture, Rect)> {
        let has_panel = self.menu.is_some()
            || self.build_error.is_some()
            || self.game.console().stop().is_some();
        if has_panel || !self.status(context).is_empty() {
            return None;
        }
        self.game.bare_picture(bounds, context)
    }

    pub fn draw(&mut self, canvas: &mut Canvas, context: &Context) {
        self.game.draw(canvas, context);
        let console = self.game.console();
        if let Some(menu) = &mut self.menu {
            menu.draw(canvas, &console.cartridge().label, self.slot, context);
        } else if let Some(error) = &self.build_error {
            let advice = "The last good build is still running";
            draw_problem(canvas, "The build failed", error, advice);
        } else if let Some(stop) = console.stop() {
            let [rewind, reset, menu] = [Hotkey::Rewind, Hotkey::Reset, Hotkey::Menu]
                .map(|hotkey| context.settings.name_of(hotkey));
            let advice = format!("{rewind}: rewind    {reset}: reset    {menu}: menu");
            draw_problem(
                canvas,
                "The program has stopped",
                &stop.to_string(),
                &advice,
            );
        } else {
            draw_status(canvas, &self.status(context));
        }
    }
}
