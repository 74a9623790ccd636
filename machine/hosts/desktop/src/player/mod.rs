//! The player: a window that shows the launcher or a game, and the loop that drives it.

mod captures;
mod controls;
mod game;
mod gamepads;
mod launcher;
mod menu;
mod notices;
mod pacer;
mod playing;
mod save_file;
mod slots;
mod stage;
mod thumbnail;
mod viewer;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use x4k_cart::Cartridge;
use x4k_console::InputTrack;
use x4k_settings::{Hotkey, Settings};

use self::controls::{Command, Controls, Focus};
use self::game::Game;
use self::gamepads::Gamepads;
use self::launcher::Launcher;
use self::notices::Notices;
use self::pacer::Pacer;
use self::playing::{Next, Playing};
pub use self::viewer::Viewer;
use crate::capture::Outputs;
use crate::session::Start;
use crate::sound::{SoundOptions, Speaker};
use crate::ui::Window;
use crate::watch::Builds;
use crate::{files, home, interrupt};

/// The length of a turn in which no game sets the pace: a frame of the default mode.
const IDLE_TURN: Duration = Duration::from_micros(18_293);

/// What `x4k run` asks of the player.
pub struct Request {
    pub start: Start,
    pub frames: Option<u64>,
    pub outputs: Outputs,
    /// Rebuilt cartridges, with `--watch`.
    pub builds: Option<Builds>,
    pub inspect: bool,
}

/// What outlives any one game.
struct Host {
    window: Window,
    settings: Settings,
    controls: Controls,
    gamepads: Gamepads,
    speaker: Speaker,
    notices: Notices,
    pacer: Pacer,
}

/// Plays a game, or with none opens the launcher.
pub fn run(request: Option<Request>, sound: &SoundOptions) -> Result<ExitCode> {
    let mut host = Host::open(sound)?;
    interrupt::catch();
    let mut playing = request.map(|request| Playing::requested(request, &mut host));
    let mut launcher = None;
    loop {
        let game = match playing.take() {
            Some(playing) => playing,
            None => match host.choose(launcher.get_or_insert_with(Launcher::new))? {
                Some(cartridge) => Playing::chosen(Game::start(
                    cartridge,
                    game::fresh_seed(),
                    InputTrack::default(),
                    &mut host.notices,
                )),
                None => return Ok(ExitCode::SUCCESS),
            },
        };
        if let Next::Exit(status) = game.play(&mut host)? {
            return Ok(status);
        }
    }
}

/// Reads the player's file, or leaves them one to edit.
fn load_settings() -> Result<Settings> {
    match home::root().map(|root| root.join("settings.toml")) {
        Ok(path) if path.exists() => files::load(&path, Settings::parse),
        path => {
            // The defaults serve as well without their file.
            let _ = path.map(|path| files::store(&path, x4k_settings::DEFAULTS.as_bytes()));
            Settings::parse(b"")
        }
    }
}

impl Host {
    fn open(sound: &SoundOptions) -> Result<Self> {
        let settings = load_settings()?;
        let mut window = Window::open("x4k", settings.picture.window_size())?;
        if settings.picture.fullscreen {
            window.toggle_fullscreen();
        }
        Ok(Self {
            window,
            settings,
            controls: Controls::default(),
            gamepads: Gamepads::open(),
            speaker: Speaker::open(sound)?,
            notices: Notices::default(),
            pacer: Pacer::new(Instant::now()),
        })
    }

    fn is_wanted(&self) -> bool {
        self.window.is_open() && !interrupt::asked()
    }

    fn take_commands(&mut self, focus: Focus) -> Vec<Command> {
        let Self {
            window,
            settings,
            controls,
            gamepads,
            ..
        } = self;
        let mut commands: Vec<_> = window
            .take_events()
            .into_iter()
            .filter_map(|event| controls.window_event(event, settings, focus))
            .collect();
        commands.extend(
            gamepads
                .take_events()
                .into_iter()
                .filter_map(|event| controls.gamepad_event(event, settings, focus)),
        );
        commands
    }

    /// Sleeps out a turn that ran so many frames and should last so long.
    fn finish_turn(&mut self, (length, frames): (Duration, u32), companion: Option<&mut Window>) {
        self.window.wait_until(
            self.pacer.next_deadline(length, frames, Instant::now()),
            companion,
        );
    }

    fn toggle_fullscreen(&mut self) {
        if !self.window.toggle_fullscreen() {
            self.notices
                .show("This system has no full screen for x4k; maximise the window instead");
        }
    }

    /// Shows the launcher until a game is chosen, or the player leaves.
    fn choose(&mut self, launcher: &mut Launcher) -> Result<Option<Arc<Cartridge>>> {
        self.window.set_title("x4k");
        while self.is_wanted() {
            for command in self.take_commands(Focus::Menu) {
                match command {
                    Command::Escape => return Ok(None),
                    Command::Hotkey(Hotkey::Fullscreen) => self.toggle_fullscreen(),
                    _ => {}
                }
                if let Some(cartridge) = launcher.command(command) {
                    return Ok(Some(cartridge));
                }
            }
            launcher.advance();
            self.window.present(|canvas| {
                launcher.draw(canvas, &self.settings);
                self.notices.draw(canvas);
            })?;
            self.finish_turn((IDLE_TURN, 0), None);
        }
        Ok(None)
    }
}
