//! The game's window, the gamepads, the sound device and the clock.

use std::time::{Duration, Instant};

use anyhow::Result;
use x4k_player::settings::Settings;
use x4k_player::{Event, Options, Output};

use crate::gamepads::Gamepads;
use crate::home::Home;
use crate::sound::{SoundOptions, Speaker};
use crate::window::{self, Screen, Window};
use crate::{terminal, unifont};

/// What the desktop gives a player.
pub fn options(sound: &SoundOptions) -> Options {
    x4k_player::ui::use_glyphs(unifont::glyph);
    Options {
        volume: sound.volume,
        muted: sound.mute,
        ..Options::new(Home, fastrand::u32(..))
    }
}

pub struct Desk {
    pub screen: Screen,
    pub window: Window,
    gamepads: Gamepads,
    speaker: Speaker,
    opened_at: Instant,
}

fn print(output: &Output) {
    match output {
        Output::Notice(text) => terminal::tell_outcome(Ok(text.clone())),
        Output::Warning(text) => terminal::warn(text),
        _ => {}
    }
}

impl Desk {
    /// `so_far` is printed even if there is no display.
    pub fn open(so_far: Vec<Output>, settings: &Settings, sound: &SoundOptions) -> Result<Self> {
        so_far.iter().for_each(print);
        let screen = window::screen()?;
        let mut window = Window::open("x4k", screen.game_size(&settings.picture), &screen)?;
        if settings.picture.fullscreen {
            window.toggle_fullscreen();
        }
        Ok(Self {
            screen,
            window,
            gamepads: Gamepads::open(),
            speaker: Speaker::open(sound)?,
            opened_at: Instant::now(),
        })
    }

    pub fn now(&self) -> Duration {
        self.opened_at.elapsed()
    }

    pub fn take_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        let gamepads = self.gamepads.take_events().into_iter().map(Event::Gamepad);
        self.window.take_events().into_iter().chain(gamepads)
    }

    /// Does its own part of an output. Returns false if this system cannot.
    pub fn obey(&mut self, output: &Output) -> bool {
        match output {
            Output::Frame {
                samples,
                gain: Some(gain),
                ..
            } => self.speaker.push(samples, *gain),
            Output::Title(title) => self.window.set_title(title),
            Output::ToggleFullscreen => return self.window.toggle_fullscreen(),
            _ => print(output),
        }
        true
    }

    pub fn wait_until(&mut self, deadline: Duration, companion: Option<&mut Window>) {
        self.window.wait_until(self.opened_at + deadline, companion);
    }
}
