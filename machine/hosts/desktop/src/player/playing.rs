//! The screen of a game: its picture, its hotkeys and what is drawn over it.

use std::process::ExitCode;

use anyhow::Result;
use x4k_console::Stop;
use x4k_settings::{Hotkey, Settings};

use super::captures::Captures;
use super::controls::{Command, Focus};
use super::game::{Game, fresh_seed};
use super::menu::{Choice, Menu};
use super::notices::{draw_problem, draw_status};
use super::slots::{SLOTS, Slots};
use super::{Host, Request};
use crate::inspector::Inspector;
use crate::session::Start;
use crate::target::Loaded;
use crate::ui::Canvas;
use crate::watch::Builds;
use crate::{interrupt, status, terminal};

#[derive(Clone, Copy)]
pub enum Next {
    Launcher,
    Exit(ExitCode),
}

pub struct Playing {
    game: Game,
    menu: Option<Menu>,
    slot: usize,
    shows_frame_rate: bool,
    /// Chosen in the launcher, which is then where the program's end leads.
    is_chosen: bool,
    frame_limit: Option<u64>,
    /// Asked for on the command line, and kept over resets.
    seed: Option<u32>,
    builds: Option<Builds>,
    build_error: Option<String>,
}

impl Playing {
    pub fn chosen(game: Game) -> Self {
        Self {
            game,
            menu: None,
            slot: 0,
            shows_frame_rate: false,
            is_chosen: true,
            frame_limit: None,
            seed: None,
            builds: None,
            build_error: None,
        }
    }

    pub fn requested(
        Request {
            start,
            frames,
            outputs,
            builds,
            inspect,
        }: Request,
        host: &mut Host,
    ) -> Self {
        let (mut game, seed) = match start {
            Start::PowerOn {
                cartridge,
                seed,
                script,
            } => (
                Game::start(
                    cartridge.into(),
                    seed.unwrap_or_else(fresh_seed),
                    script,
                    &mut host.notices,
                ),
                seed,
            ),
            Start::State(session) => (Game::resume(session, &mut host.notices), None),
            Start::Replay(session) => (Game::watch_replay(session), None),
        };
        game.outputs = outputs;
        if inspect {
            game.toggle_inspector(&mut host.notices);
        }
        Self {
            is_chosen: false,
            frame_limit: frames,
            seed,
            builds,
            ..Self::chosen(game)
        }
    }

    pub fn play(mut self, host: &mut Host) -> Result<Next> {
        let (title, menu_key) = (
            &self.game.console().cartridge().label.title,
            host.settings.name_of(Hotkey::Menu),
        );
        host.window
            .set_title(&format!("{title} - x4k ({menu_key}: menu and help)"));
        let next = loop {
            match self.turn(host).transpose() {
                None => {}
                Some(next) => break next,
            }
        };
        self.game.close(&mut host.notices).and(next)
    }

    fn turn(&mut self, host: &mut Host) -> Result<Option<Next>> {
        let focus = match &self.menu {
            Some(_) => Focus::Menu,
            None => Focus::of_game(self.game.console()),
        };
        if let Some(next) = host
            .take_commands(focus)
            .into_iter()
            .find_map(|command| self.command(command, host))
        {
            return Ok(Some(next));
        }
        self.take_builds(host);
        self.game.obey_inspector(&mut host.notices);
        let pace = if self.menu.is_some() {
            self.game.idle(&mut host.notices)
        } else {
            self.game.turn(host)
        };
        self.present(host)?;
        if let Some(inspector) = &mut self.game.inspector {
            inspector.draw(self.game.session.console(), self.game.paused)?;
        }
        host.finish_turn(pace, self.game.inspector.as_mut().map(Inspector::window));
        Ok(self.ending(host))
    }

    fn ending(&self, host: &Host) -> Option<Next> {
        let stop = self.game.console().stop();
        let exit = Next::Exit(stop.as_ref().map_or(0, status::of_stop).into());
        let is_out_of_frames = self
            .frame_limit
            .is_some_and(|limit| self.game.frames_run >= limit || stop.is_some());
        let is_wanted = host.is_wanted() && !interrupt::ends_run(self.frame_limit.is_some());
        match stop {
            _ if !is_wanted || is_out_of_frames => Some(exit),
            Some(Stop::Exited(_)) if self.builds.is_none() => {
                Some(if self.is_chosen { Next::Launcher } else { exit })
            }
            _ => None,
        }
    }

    fn take_builds(&mut self, host: &mut Host) {
        match self
            .builds
            .as_ref()
            .and_then(|builds| builds.try_iter().last())
        {
            Some(Ok(Loaded {
                cartridge,
                files_read,
                ..
            })) => {
                host.notices.show(format!(
                    "Rebuilt: {} bytes",
                    cartridge.program.stored_size()
                ));
                self.game.restart(
                    cartridge.into(),
                    self.seed.unwrap_or_else(fresh_seed),
                    &mut host.notices,
                );
                self.build_error = None;
                for refusal in self.game.outputs.spare(&files_read) {
                    host.notices.warn(refusal);
                }
            }
            Some(Err(error)) => {
                terminal::report(&error);
                self.build_error = Some(format!("{error:#}"));
            }
            None => {}
        }
    }

    fn command(&mut self, command: Command, host: &mut Host) -> Option<Next> {
        let choice = match (&mut self.menu, command) {
            (Some(menu), _) => menu.command(command, self.slot)?,
            (None, Command::Hotkey(hotkey)) => Choice::Hotkey(hotkey),
            (None, _) => return None,
        };
        match choice {
            Choice::Resume => self.menu = None,
            Choice::Slot(slot) => self.slot = slot,
            Choice::Quit => return Some(Next::Exit(ExitCode::SUCCESS)),
            Choice::Hotkey(hotkey) => return self.hotkey(hotkey, host),
        }
        None
    }

    fn hotkey(&mut self, hotkey: Hotkey, host: &mut Host) -> Option<Next> {
        let (game, notices) = (&mut self.game, &mut host.notices);
        match hotkey {
            Hotkey::Inspector => game.toggle_inspector(notices),
            Hotkey::Menu if self.menu.is_some() => self.menu = None,
            Hotkey::Menu => self.menu = Some(Menu::new(&Slots::of(game.console()))),
            Hotkey::Pause => game.paused = !game.paused,
            Hotkey::Advance => (game.paused, game.advance) = (true, game.paused),
            Hotkey::SlowMotion => game.slow_motion = !game.slow_motion,
            // These act while they are held.
            Hotkey::Rewind | Hotkey::FastForward => {}
            Hotkey::SaveState => self.save_state(host),
            Hotkey::LoadState => self.load_state(host),
            Hotkey::NextSlot => {
                self.slot = (self.slot + 1) % SLOTS;
                let is_empty = Slots::of(game.console()).saved_at(self.slot).is_none();
                notices.show(format!(
                    "Slot {}{}",
                    self.slot + 1,
                    if is_empty { " (empty)" } else { "" }
                ));
            }
            Hotkey::Reset => {
                game.restart(
                    game.console().cartridge().clone(),
                    self.seed.unwrap_or_else(fresh_seed),
                    notices,
                );
                self.menu = None;
            }
            Hotkey::Library => return Some(Next::Launcher),
            Hotkey::Fullscreen => host.toggle_fullscreen(),
            Hotkey::ScanLines => host.settings.picture.scan_lines ^= true,
            Hotkey::FrameRate => self.shows_frame_rate ^= true,
            Hotkey::Mute => {
                host.speaker.toggle_mute();
                notices.show(if host.speaker.is_muted() {
                    "Sound off"
                } else {
                    "Sound on"
                });
            }
            Hotkey::Screenshot => notices.report(Captures::screenshot(game.console())),
            Hotkey::Gif => notices.report(game.captures.gif(&game.session)),
            Hotkey::SaveReplay => notices.report(Captures::replay(&game.session)),
            Hotkey::RecordSound => {
                notices.report(game.captures.toggle_sound(game.session.console()))
            }
        }
        None
    }

    fn save_state(&mut self, host: &mut Host) {
        let slots = Slots::of(self.game.console());
        host.notices.report(
            slots
                .save(self.slot, self.game.console())
                .map(|()| format!("Saved state {}", self.slot + 1)),
        );
        if let Some(menu) = &mut self.menu {
            menu.refresh(&slots, self.slot);
        }
    }

    fn load_state(&mut self, host: &mut Host) {
        match Slots::of(self.game.console()).load(self.slot) {
            Ok(console) => {
                host.notices.show(format!("Loaded state {}", self.slot + 1));
                self.game.load(console, &mut host.notices);
                self.menu = None;
            }
            Err(error) => host.notices.warn(error),
        }
    }

    fn status(&self, host: &Host) -> String {
        let (game, rate) = (
            &self.game,
            format!("{:.2} frames/s", host.pacer.frame_rate()),
        );
        let words = [
            (game.session.is_scripted(), "Replay"),
            (game.captures.is_recording_sound(), "Recording sound"),
            (host.controls.is_holding(Hotkey::Rewind), "<< Rewind"),
            (host.controls.is_holding(Hotkey::FastForward), ">> Fast"),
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

    fn present(&mut self, host: &mut Host) -> Result<()> {
        let status = self.status(host);
        let console = self.game.session.console();
        let preview =
            (self.game.inspector.as_ref()).and_then(|inspector| inspector.preview(console));
        let picture = preview.unwrap_or(console.picture());
        let has_panel =
            self.menu.is_some() || self.build_error.is_some() || console.stop().is_some();
        let overlay = |canvas: &mut Canvas, settings: &Settings| {
            if let Some(menu) = &mut self.menu {
                menu.draw(canvas, &console.cartridge().label, self.slot, settings);
            } else if let Some(error) = &self.build_error {
                draw_problem(
                    canvas,
                    "The build failed",
                    error,
                    "The last good build is still running",
                );
            } else if let Some(stop) = console.stop() {
                let [rewind, reset, menu] = [Hotkey::Rewind, Hotkey::Reset, Hotkey::Menu]
                    .map(|hotkey| settings.name_of(hotkey));
                let advice = format!("{rewind}: rewind    {reset}: reset    {menu}: menu");
                draw_problem(
                    canvas,
                    "The program has stopped",
                    &stop.to_string(),
                    &advice,
                );
            } else {
                draw_status(canvas, &status);
            }
        };
        let overlay = (has_panel || !status.is_empty()).then_some(overlay);
        self.game.stage.present(host, console, picture, overlay)
    }
}
