//! A host for tests, with hands and eyes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use image::{Rgb, RgbImage};
use x4k_cart::Cartridge;
use x4k_console::{Console, MouseButtons};
use x4k_player::ui::Canvas;
use x4k_player::{
    Event, Folder, Key, Library, MemoryStorage, Opened, Opening, Options, Output, Player, Request,
    Start,
};

pub const WINDOW: (usize, usize) = (1152, 768);
pub const INSPECTOR: (usize, usize) = (1280, 800);

pub struct Rig {
    pub player: Player,
    pub storage: MemoryStorage,
    pub now: Duration,
    /// All but the frames.
    pub outputs: Vec<Output>,
    /// How loud each frame was to be.
    pub gains: Vec<Option<f32>>,
    /// Whether the hands and eyes are on the inspector.
    pub at_inspector: bool,
    pub size: (usize, usize),
    printed: String,
    /// As it was last drawn.
    inspector: Canvas,
}

pub fn request(cartridge: Cartridge) -> Request {
    let opening = Opening {
        seed: Some(1),
        ..Opening::default()
    };
    Request {
        start: Start::PowerOn(cartridge.clone(), opening),
        ..Request::new(cartridge)
    }
}

/// Games by their paths. The launcher lists those that are in no folder.
pub struct Shelf(pub Vec<(&'static str, Cartridge)>);

impl Library for Shelf {
    fn games(&mut self) -> Vec<(PathBuf, Cartridge)> {
        let listed = self.0.iter().filter(|(path, _)| !path.contains('/'));
        listed
            .map(|(path, game)| (path.into(), game.clone()))
            .collect()
    }

    fn folder(&mut self, path: &Path) -> Result<Folder> {
        let path = match path.ends_with("..") {
            true => path.ancestors().nth(2).unwrap().to_owned(),
            false => Path::new("/").join(path),
        };
        let inside = self
            .0
            .iter()
            .filter_map(|(game, _)| Path::new(game).strip_prefix(&path).ok());
        let inside = Vec::from_iter(inside.filter(|rest| rest.file_name().is_some()));
        ensure!(!inside.is_empty(), "no such folder");
        let names = |is_folder: bool| {
            let chosen = inside
                .iter()
                .filter(|rest| (rest.iter().count() > 1) == is_folder);
            chosen
                .map(|rest| rest.iter().next().unwrap().to_str().unwrap().into())
                .collect()
        };
        Ok(Folder {
            folders: names(true),
            games: names(false),
            path,
        })
    }

    fn open(&mut self, path: &Path) -> Result<Opened> {
        let (_, game) = self
            .0
            .iter()
            .find(|(own, _)| path == Path::new(own))
            .context("no such game")?;
        Ok(Opened {
            cartridge: game.clone(),
            stem: None,
        })
    }
}

impl Rig {
    pub fn of(player: Player, storage: MemoryStorage) -> Self {
        Self {
            player,
            storage,
            now: Duration::ZERO,
            outputs: Vec::new(),
            gains: Vec::new(),
            at_inspector: false,
            size: WINDOW,
            printed: String::new(),
            inspector: Canvas::new(INSPECTOR),
        }
    }

    pub fn launcher(storage: MemoryStorage, games: Vec<(&'static str, Cartridge)>) -> Self {
        let player = Player::new(
            Options::new(storage.clone(), 7),
            Some(Box::new(Shelf(games))),
        );
        Self::of(player, storage)
    }

    pub fn playing_with(storage: MemoryStorage, cartridge: Cartridge) -> Self {
        let mut rig = Self::launcher(storage, Vec::new());
        rig.player.play(request(cartridge));
        rig
    }

    pub fn playing(cartridge: Cartridge) -> Self {
        Self::playing_with(MemoryStorage::default(), cartridge)
    }

    pub fn console(&self) -> &Console {
        self.player.session().unwrap().console()
    }

    pub fn turns(&mut self, count: u32) {
        for _ in 0..count {
            self.now = self.player.turn(self.now);
            if self.player.is_inspector_due(Duration::from_millis(100)) {
                self.player.draw_inspector(&mut self.inspector);
            }
            self.collect();
        }
    }

    pub fn collect(&mut self) {
        for output in self.player.take_outputs() {
            match output {
                Output::Frame {
                    gain, debug_output, ..
                } => {
                    self.gains.push(gain);
                    self.printed += str::from_utf8(&debug_output).unwrap();
                }
                other => self.outputs.push(other),
            }
        }
    }

    pub fn event(&mut self, event: Event) {
        if self.at_inspector {
            self.player.inspector_event(event);
        } else {
            self.player.event(event);
        }
    }

    /// Taps each key, as in `F2 Down LeftShift+F5`, and lets a turn pass after each.
    pub fn keys(&mut self, keys: &str) {
        for chord in keys.split(' ') {
            let keys = Vec::from_iter(chord.split('+').map(|name| Key::named(name).unwrap()));
            keys.iter().for_each(|key| self.event(Event::press(*key)));
            keys.iter().for_each(|key| self.event(Event::KeyUp(*key)));
            self.turns(1);
        }
    }

    /// Types into the inspector's prompt, and accepts.
    pub fn enter(&mut self, text: &str) {
        text.chars().for_each(|it| self.event(Event::Text(it)));
        self.turns(text.len() as u32);
        self.keys("Enter");
    }

    pub fn hold(&mut self, key: Key, turns: u32) {
        self.event(Event::press(key));
        self.turns(turns);
        self.event(Event::KeyUp(key));
    }

    /// All within one turn.
    pub fn click(&mut self, x: i32, y: i32) {
        let button = MouseButtons::LEFT;
        self.event(Event::Pointer((x, y)));
        for down in [true, false] {
            self.event(Event::Button { button, down });
        }
        self.turns(1);
    }

    /// The numbers that the program has traced since this was last asked.
    pub fn traces(&mut self) -> Vec<u32> {
        let printed = std::mem::take(&mut self.printed);
        (printed
            .lines()
            .map(|line| u32::from_str_radix(line, 16).unwrap()))
        .collect()
    }

    pub fn warnings(&self) -> Vec<&str> {
        (self.outputs.iter())
            .filter_map(|output| match output {
                Output::Warning(text) => Some(text.as_str()),
                _ => None,
            })
            .collect()
    }

    pub fn has_quit(&self) -> bool {
        matches!(self.outputs.last(), Some(Output::Quit(_)))
    }

    /// With `X4K_TEST_PICTURES` naming a folder, the picture is kept there as `name`.
    pub fn look(&mut self, name: &str) -> RgbImage {
        let size = if self.at_inspector {
            self.inspector.size()
        } else {
            self.size
        };
        let mut canvas = Canvas::new(size);
        if self.at_inspector {
            self.player.draw_inspector(&mut canvas);
        } else if let Some((picture, view)) = self.player.bare_picture(canvas.bounds()) {
            canvas.picture_on_black(picture, view);
        } else {
            self.player.draw(&mut canvas);
        }
        let image = RgbImage::from_fn(size.0 as u32, size.1 as u32, |x, y| {
            let [_, red, green, blue] =
                canvas.pixels()[y as usize * size.0 + x as usize].to_be_bytes();
            Rgb([red, green, blue])
        });
        x4k_tests::pictures::keep(&image, name);
        image
    }

    pub fn resize_inspector(&mut self, size: (usize, usize)) {
        self.inspector = Canvas::new(size);
    }
}
