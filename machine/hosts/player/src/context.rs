//! What outlives any one game: the host's side of things, the settings and the user's hands.

use std::time::Duration;

use anyhow::{Context as _, Error, Result};
use x4k_cart::abridged;
use x4k_console::Console;
use x4k_settings::{Change, DEFAULTS, Hotkey, Settings, Volume};

use crate::controls::{Command, Controls, Focus};
use crate::event::Event;
use crate::key_caps::KeyCaps;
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
    /// In place of the settings' own, until the user changes that.
    pub volume: Option<Volume>,
    pub muted: bool,
    /// What the host cannot do. These are left out of the menu, and their keys do nothing.
    pub lacks: Vec<Hotkey>,
    /// Whether the menu offers to quit.
    pub can_quit: bool,
    /// Without one, no keys are named as a game starts or in the menu.
    pub has_keyboard: bool,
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
            has_keyboard: true,
        }
    }
}

pub struct Context {
    pub host: Options,
    pub settings: Settings,
    pub controls: Controls,
    pub key_caps: KeyCaps,
    pub notices: Notices,
    pub pacer: Pacer,
    /// When the present turn began.
    pub now: Duration,
    events: Vec<Event>,
    pub outputs: Vec<Output>,
}

impl Context {
    pub fn new(host: Options) -> Self {
        let mut context = Self {
            host,
            settings: Settings::standard(),
            controls: Controls::default(),
            key_caps: KeyCaps::default(),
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
        let storage = &self.host.storage;
        match storage.load(SETTINGS_FILE, |file| storage.parse_settings(file)) {
            Ok(Some(settings)) => self.settings = settings,
            // The defaults serve as well without their file.
            Ok(None) => drop(self.host.storage.write(SETTINGS_FILE, DEFAULTS.as_bytes())),
            Err(error) => self.warn(error.context("the default settings are used")),
        }
    }

    /// It takes effect even if it cannot be stored.
    pub fn change_setting(&mut self, change: Change) {
        self.settings.apply(change);
        if let Change::Volume(_) = change {
            self.host.volume = None;
        }
        let storage = &mut self.host.storage;
        let stored = storage.read(SETTINGS_FILE).and_then(|file| {
            let changed =
                storage.change_settings(file.as_deref().unwrap_or(DEFAULTS.as_bytes()), change);
            storage.write(
                SETTINGS_FILE,
                &changed.with_context(|| storage.describe(SETTINGS_FILE))?,
            )
        });
        if let Err(error) = stored {
            self.warn(error.context("the change lasts only for this run"));
        }
    }

    pub fn volume(&self) -> Volume {
        self.host.volume.unwrap_or(self.settings.sound.volume)
    }

    /// Those that the host can do.
    pub fn hotkeys(&self) -> impl Iterator<Item = Hotkey> {
        let all = self.settings.hotkey_names().map(|(hotkey, _)| hotkey);
        all.filter(|hotkey| self.offers(*hotkey))
    }

    pub fn hotkey_name(&self, hotkey: Hotkey) -> String {
        self.key_caps.hotkey(&self.settings, hotkey)
    }

    pub fn pad_keys(&self) -> String {
        self.key_caps.pad(&self.settings)
    }

    pub fn event(&mut self, event: Event) {
        match event {
            Event::KeyCap(key, letter) => self.key_caps.learn(key, letter),
            _ => self.events.push(event),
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
        let gain = if self.host.muted {
            0.0
        } else {
            self.volume().gain()
        };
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
        let text = abridged(&format!("{error:#}"));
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
