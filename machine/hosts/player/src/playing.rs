//! The screen of a game: its picture, its hotkeys and what is drawn over it.

use anyhow::anyhow;
use x4k_cart::{Cartridge, abridged};
use x4k_console::{Console, InputTrack, Picture, Stop};
use x4k_settings::Hotkey;

use crate::context::Context;
use crate::controls::{Command, Focus, PROGRAM_MENU_KEY};
use crate::game::Game;
use crate::library::Opened;
use crate::menu::{Choice, Menu};
use crate::notices::{draw_problem, draw_status};
use crate::output::{Capture, GIF_FRAMES, Output};
use crate::pacer::Pace;
use crate::session::Session;
use crate::settings_screen::SettingsScreen;
use crate::slots::Slot;
use crate::start::{Opening, Start};
use crate::storage::{SLOTS, file_stem};
use crate::ui::{Canvas, Rect};
use crate::x68000::Boot;

/// A game that the host asks for.
pub struct Request {
    pub start: Start,
    /// Names its save and its states. With none, that is the [`file_stem`] of its id.
    pub stem: Option<String>,
    /// Quit after so many frames.
    pub frames: Option<u64>,
    /// Stay when the program ends by itself, as for the next build, instead of quitting.
    pub outlasts_program: bool,
}

impl Request {
    /// To be powered on and played until its program ends.
    pub fn new(cartridge: Cartridge) -> Self {
        Self {
            start: Start::PowerOn(cartridge, Opening::default()),
            stem: None,
            frames: None,
            outlasts_program: false,
        }
    }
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
    /// Over the menu.
    settings: Option<SettingsScreen>,
    /// The keys are named in the first turn, by when the host has told of their layout.
    owes_keys: bool,
    slot: usize,
    shows_frame_rate: bool,
    pub is_recording_sound: bool,
    /// What follows when the program ends by itself.
    at_exit: AtExit,
    frame_limit: Option<u64>,
    /// Each new build has all of it, and a reset all but its script.
    opening: Opening,
    /// What a reset starts in place of that.
    boot: Option<Boot>,
    build_error: Option<String>,
}

fn stem_or_usual(stem: Option<String>, cartridge: &Cartridge) -> String {
    stem.unwrap_or_else(|| file_stem(&cartridge.label.id))
}

fn menu_key(console: &Console, context: &Context) -> String {
    match Focus::of_game(console) {
        Focus::Program => PROGRAM_MENU_KEY.name(),
        _ => context.hotkey_name(Hotkey::Menu),
    }
}

impl Playing {
    pub fn chosen(Opened { cartridge, stem }: Opened, context: &mut Context) -> Self {
        let request = Request {
            stem,
            ..Request::new(cartridge)
        };
        Self {
            at_exit: AtExit::Launcher,
            ..Self::requested(request, context)
        }
    }

    pub fn requested(request: Request, context: &mut Context) -> Self {
        let mut boot = None;
        let stem = stem_or_usual(request.stem, request.start.cartridge());
        let (game, opening) = match request.start {
            Start::PowerOn(cartridge, opening) => (
                Game::start(cartridge.into(), stem, opening.clone(), context),
                opening,
            ),
            Start::Boot(program, script) => {
                let session = Session::new(boot.insert(program).power_on(), script);
                (Game::without_records(session, stem), Opening::default())
            }
            Start::State(session) => (Game::resume(session, stem, context), Opening::default()),
            Start::Replay(session) => (Game::without_records(session, stem), Opening::default()),
        };
        let title = &game.console().cartridge().label.title;
        let menu_key = menu_key(game.console(), context);
        (context.outputs).push(Output::Title(format!(
            "{title} - x4k ({menu_key}: menu and help)"
        )));
        Self {
            owes_keys: context.host.has_keyboard && !game.session.is_scripted(),
            game,
            menu: None,
            settings: None,
            slot: 0,
            shows_frame_rate: false,
            is_recording_sound: false,
            at_exit: if request.outlasts_program {
                AtExit::Stay
            } else {
                AtExit::Quit
            },
            frame_limit: request.frames,
            opening,
            boot,
            build_error: None,
        }
    }

    pub fn turn(&mut self, context: &mut Context) -> (Pace, Option<Next>) {
        if std::mem::take(&mut self.owes_keys) {
            let menu_key = menu_key(self.game.console(), context);
            let keys = match Focus::of_game(self.game.console()) {
                Focus::Program => "The keyboard is the program's   Hotkeys: hold right Ctrl".into(),
                _ => context.pad_keys(),
            };
            (context.notices).show(&format!("{keys}   Menu: {menu_key}"));
        }
        let focus = match (&self.settings, &self.menu) {
            (Some(settings), _) => settings.focus(),
            (None, Some(_)) => Focus::Menu,
            (None, None) => Focus::of_game(self.game.console()),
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
        context.notices.drop_remark();
        self.game.flush_save(context);
        if self.is_recording_sound {
            self.capture(Capture::StopSound, context);
        }
        let session = Box::new(self.game.session);
        (context.outputs).extend([Output::Closed(session), Output::Title("x4k".into())]);
    }

    pub fn take_build(&mut self, build: Result<Opened, String>, context: &mut Context) {
        self.build_error = match build {
            Ok(Opened { cartridge, stem }) => {
                let size = cartridge.program.stored_size();
                context.notices.show(&format!("Rebuilt: {size} bytes"));
                let stem = stem_or_usual(stem, &cartridge);
                self.game
                    .restart(cartridge.into(), stem, self.opening.clone(), context);
                None
            }
            Err(error) => Some(abridged(&error)),
        };
    }

    pub fn load_records(&mut self, file: &[u8], context: &mut Context) -> anyhow::Result<()> {
        self.game.replace_records(file, context)?;
        self.reset(context);
        Ok(())
    }

    fn reset(&mut self, context: &mut Context) {
        self.menu = None;
        if let Some(boot) = &self.boot {
            return self.game.load(boot.power_on(), context);
        }
        if self.game.console().host().is_some() {
            return context.warn(anyhow!(
                "a state of an X68000 program does not hold its start; run the program itself"
            ));
        }
        let (cartridge, stem) = (
            self.game.console().cartridge().clone(),
            self.game.stem.clone(),
        );
        let opening = Opening {
            script: InputTrack::default(),
            ..self.opening.clone()
        };
        self.game.restart(cartridge, stem, opening, context);
    }

    fn command(&mut self, command: Command, context: &mut Context) -> Option<Next> {
        if self.settings.is_some() {
            self.settings
                .take_if(|settings| !settings.command(command, context));
            return None;
        }
        let choice = match (&mut self.menu, command) {
            (Some(menu), _) => menu.command(command, self.slot)?,
            (None, Command::Hotkey(hotkey)) => Choice::Hotkey(hotkey),
            (None, _) => return None,
        };
        match choice {
            Choice::Resume => self.menu = None,
            Choice::Slot(slot) => self.slot = slot,
            Choice::Settings => self.settings = Some(SettingsScreen::new(context)),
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
            Hotkey::Menu => {
                context.notices.drop_remark();
                self.menu = Some(Menu::new(game, context));
            }
            Hotkey::Pause => game.paused = !game.paused,
            Hotkey::Advance => (game.paused, game.advance) = (true, game.paused),
            Hotkey::SlowMotion => game.slow_motion = !game.slow_motion,
            // These act while they are held.
            Hotkey::Rewind | Hotkey::FastForward => {}
            Hotkey::SaveState => self.save_state(context),
            Hotkey::LoadState => self.load_state(context),
            Hotkey::NextSlot => {
                self.slot = (self.slot + 1) % SLOTS;
                let slot = Slot::of(&game.stem, self.slot);
                let remark = slot.age(&*context.host.storage).map_or(" (empty)", |_| "");
                context
                    .notices
                    .show(&format!("Slot {}{remark}", slot.number));
            }
            Hotkey::Reset => self.reset(context),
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
        let slot = Slot::of(&self.game.stem, self.slot);
        let saved = slot.save(&mut *context.host.storage, console);
        context.report(saved.map(|()| format!("Saved state {}", slot.number)));
        if let Some(menu) = &mut self.menu {
            menu.refresh(&self.game, self.slot, &*context.host.storage);
        }
    }

    fn load_state(&mut self, context: &mut Context) {
        let slot = Slot::of(&self.game.stem, self.slot);
        match slot.load(&*context.host.storage, self.game.console().host()) {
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
        if let Some(settings) = &mut self.settings {
            settings.draw(canvas, context);
        } else if let Some(menu) = &mut self.menu {
            menu.draw(canvas, &console.cartridge().label, self.slot, context);
        } else if let Some(error) = &self.build_error {
            let advice = "The last good build is still running";
            draw_problem(canvas, "The build failed", error, advice);
        } else if let Some(stop) = console.stop() {
            let [rewind, reset, menu] = [Hotkey::Rewind, Hotkey::Reset, Hotkey::Menu]
                .map(|hotkey| context.hotkey_name(hotkey));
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
