//! What outlives any one game: the host's side of things, the settings and the user's hands.

use std::time::Duration;

use anyhow::{Error, Result};
use x4k_console::Console;
use x4k_settings::{DEFAULTS, Hotkey, Settings, Volume};

use crate::controls::{Command, Controls, Focus};
use crate::event::Event;
use crate::notices::Notices;
use crate::output::Output;
use crate::pacer::Pacer;
use crate::storage::Storage;

const SETTINGS_FILE: &str = "settings.toml";

/// What a host gives the player to begin with.
pub struct Options {
    pub storage: Box<dyn Storage>,
    /// Any number that differs from run to run, for the games' seeds.
    pub entropy: u32,
    pub volume: Option<Volume>,
    pub muted: bool,
    /// What the host cannot do. These are left out of the menu, and their keys do nothing.
    pub lacks: Vec<Hotkey>,
    /// Whether the menu offers to quit.
    pub can_quit: bool,
}

impl Options {
    /// For a host that can do everything.
    pub fn new(storage: impl Storage + 'static, entropy: u32) -> Self {
        Self {
            storage: Box::new(storage),
            entropy,
            volume: None,
            muted: false,
            lacks: Vec::new(),
            can_quit: true,
        }
    }
}

pub struct Context {
    pub host: Options,
    pub settings: Settings,
    pub controls: Controls,
    pub notices: Notices,
    pub pacer: Pacer,
    /// When the present turn began.
    pub now: Duration,
    pub events: Vec<Event>,
    pub outputs: Vec<Output>,
}

impl Context {
    pub fn new(host: Options) -> Self {
        let mut context = Self {
            host,
            settings: Settings::standard(),
            controls: Controls::default(),
            notices: Notices::default(),
            pacer: Pacer::default(),
            now: Duration::ZERO,
            events: Vec::new(),
            outputs: Vec::new(),
        };
        context.load_settings();
        context
    }

    /// Reads the user's file, or leaves them one to edit.
    fn load_settings(&mut self) {
        match self.host.storage.load(SETTINGS_FILE, Settings::parse) {
            Ok(Some(settings)) => self.settings = settings,
            // The defaults serve as well without their file.
            Ok(None) => drop(self.host.storage.write(SETTINGS_FILE, DEFAULTS.as_bytes())),
            Err(error) => self.warn(error),
        }
    }

    pub fn offers(&self, hotkey: Hotkey) -> bool {
        !self.host.lacks.contains(&hotkey)
    }

    pub fn take_commands(&mut self, focus: Focus) -> Vec<Command> {
        let events = self.events.drain(..);
        let mut commands: Vec<_> = events
            .filter_map(|event| self.controls.event(event, &self.settings, focus))
            .collect();
        commands.retain(|command| !matches!(command, Command::Hotkey(it) if !self.offers(*it)));
        commands
    }

    pub fn fresh_seed(&self) -> u32 {
        self.host.entropy ^ self.now.as_micros() as u32
    }

    /// Hands the host what the console's last frame made.
    pub fn put_out_frame(&mut self, console: &Console, is_audible: bool) {
        let volume = self.host.volume.unwrap_or_default();
        let gain = if self.host.muted { 0.0 } else { volume.gain() };
        self.outputs.push(Output::Frame {
            samples: console.samples().to_vec(),
            gain: is_audible.then_some(gain),
            debug_output: console.debug_output().to_vec(),
        });
    }

    pub fn toggle_mute(&mut self) {
        self.host.muted ^= true;
        self.notices.show(if self.host.muted {
            "Sound off"
        } else {
            "Sound on"
        });
    }

    /// Over the picture, and to the host.
    pub fn warn(&mut self, error: Error) {
        let text = format!("{error:#}");
        self.notices.warn(&text);
        self.outputs.push(Output::Warning(text));
    }

    /// Over the picture, and to the host, where a file's name can be copied.
    pub fn report(&mut self, outcome: Result<String>) {
        match outcome {
            Ok(text) => {
                self.notices.show(&text);
                self.outputs.push(Output::Notice(text));
            }
            Err(error) => self.warn(error),
        }
    }

    pub fn begin_turn(&mut self, now: Duration) {
        self.now = now;
        self.notices.pass_time(now);
    }
}
