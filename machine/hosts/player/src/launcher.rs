//! What the player shows while no game is: the list of games, and the ways to others and to the
//! settings.

use std::path::{Path, PathBuf};

use anyhow::Result;
use x4k_settings::Hotkey;

use crate::browser::{Browser, Outcome};
use crate::context::Context;
use crate::controls::{Command, Focus};
use crate::game_list::GameList;
use crate::library::{Library, Opened};
use crate::output::Output;
use crate::settings_screen::SettingsScreen;
use crate::ui::{Canvas, Font, Rect, colour};

pub enum Verdict {
    Play(Box<Opened>),
    Quit,
}

/// What Left and Right choose among.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    List,
    Open,
    Settings,
}

const PARTS: [Part; 3] = [Part::List, Part::Open, Part::Settings];

enum Cover {
    Browser(Browser),
    Settings(SettingsScreen),
}

pub struct Launcher {
    library: Box<dyn Library>,
    /// Read when the launcher is first shown.
    list: Option<GameList>,
    part: Part,
    /// A screen that has taken the list's place.
    cover: Option<Cover>,
    /// Where each button was drawn.
    buttons: Vec<(Rect, Part)>,
}

impl Launcher {
    pub fn new(library: Box<dyn Library>) -> Self {
        Self {
            library,
            list: None,
            part: Part::List,
            cover: None,
            buttons: Vec::new(),
        }
    }

    fn list(&mut self) -> &mut GameList {
        (self.list).get_or_insert_with(|| GameList::new(self.library.games()))
    }

    pub fn turn(&mut self, context: &mut Context) -> Option<Verdict> {
        let focus = match &self.cover {
            Some(Cover::Browser(_)) => Focus::Entry,
            Some(Cover::Settings(settings)) => settings.focus(),
            None => {
                self.list().advance();
                Focus::Menu
            }
        };
        (context.take_commands(focus).into_iter()).find_map(|command| {
            let verdict = self.command(command, context);
            verdict.map_err(|error| context.warn(error)).ok()?
        })
    }

    fn command(&mut self, command: Command, context: &mut Context) -> Result<Option<Verdict>> {
        let mut chosen = None;
        match (&mut self.cover, command) {
            (_, Command::Hotkey(Hotkey::Fullscreen)) => {
                context.outputs.push(Output::ToggleFullscreen)
            }
            (Some(Cover::Settings(settings)), _) => {
                if !settings.command(command, context) {
                    self.cover = None;
                }
            }
            (Some(Cover::Browser(browser)), _) => {
                match browser.command(command, &mut *self.library)? {
                    Outcome::Stay => {}
                    Outcome::Leave => self.cover = None,
                    Outcome::Open(path) => chosen = Some(path),
                }
            }
            (None, Command::Escape) => return Ok(Some(Verdict::Quit)),
            (None, _) => chosen = self.command_in_list(command, context)?,
        }
        let Some(path) = chosen else { return Ok(None) };
        let game = self.library.open(&path)?;
        self.cover = None;
        Ok(Some(Verdict::Play(game.into())))
    }

    /// Returns the game to start.
    fn command_in_list(&mut self, command: Command, context: &Context) -> Result<Option<PathBuf>> {
        self.part = match command {
            Command::Move(across, 0) => PARTS[(self.part as i32 + across).rem_euclid(3) as usize],
            Command::Move(..) => Part::List,
            Command::Point(at) | Command::Click(at) => {
                let button = self.buttons.iter().find(|(area, _)| area.contains(at));
                button.map_or(Part::List, |(_, part)| *part)
            }
            Command::Hotkey(Hotkey::Menu) => Part::Settings,
            _ => self.part,
        };
        let opens = matches!(
            command,
            Command::Confirm | Command::Click(_) | Command::Hotkey(Hotkey::Menu)
        );
        self.cover = Some(match self.part {
            Part::List => return Ok(self.list().command(command).map(Path::to_owned)),
            _ if !opens => return Ok(None),
            Part::Open => Cover::Browser(Browser::at(Path::new(""), &mut *self.library)?),
            Part::Settings => Cover::Settings(SettingsScreen::new(context)),
        });
        self.part = Part::List;
        Ok(None)
    }

    pub fn draw(&mut self, canvas: &mut Canvas, context: &Context) {
        canvas.fill(canvas.bounds(), colour::BACKGROUND);
        match &mut self.cover {
            Some(Cover::Browser(browser)) => return browser.draw(canvas),
            Some(Cover::Settings(settings)) => return settings.draw(canvas, context),
            None => {}
        }
        let mut page = canvas.bounds().centred(1400, 1000).inset(28, 16);
        let mut header = page.cut_top(64);
        canvas.text(header.cut_left(76), Font::TITLE, colour::ACCENT, "x4k");
        self.buttons.clear();
        for (part, label) in [(Part::Settings, "Settings"), (Part::Open, "Open...")] {
            let area = header
                .cut_right(Font::BODY.width_of(label) + 32)
                .inset(0, 14);
            header.cut_right(10);
            canvas.fill(area, colour::SELECTED);
            if part == self.part {
                canvas.outline(area, 2, colour::ACCENT);
            }
            canvas.text_centred(area, Font::BODY, colour::TEXT, label);
            self.buttons.push((area, part));
        }
        let motto = "A 68000, the X68000's video chips, and 4096 bytes a game";
        canvas.text(header, Font::BODY, colour::DIM, motto);
        let hints = format!(
            "Arrows or mouse: choose    Enter or A: play    Esc: quit    In a game, {}: menu and help",
            context.hotkey_name(Hotkey::Menu)
        );
        canvas.text(page.cut_bottom(40), Font::BODY, colour::DIM, &hints);
        self.list().draw(canvas, page, &context.pad_keys());
    }
}
