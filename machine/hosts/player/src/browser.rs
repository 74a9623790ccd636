//! The launcher's way to a cartridge anywhere: a list of one folder, narrowed by typing.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::controls::Command;
use crate::library::{Folder, Library};
use crate::ui::{Canvas, Font, Rect, colour};

const ROW_HEIGHT: i32 = 30;
const MAX_TYPED: usize = 1024;
const PARENT: &str = "..";

pub enum Outcome {
    Stay,
    Leave,
    Open(PathBuf),
}

pub struct Browser {
    folder: Folder,
    /// Part of a name, or a whole path.
    typed: String,
    chosen: usize,
    first_shown: usize,
    /// Where each row that is shown was drawn.
    rows: Vec<(usize, Rect)>,
}

impl Browser {
    pub fn at(path: &Path, library: &mut dyn Library) -> Result<Self> {
        Ok(Self {
            folder: library.folder(path)?,
            typed: String::new(),
            chosen: 0,
            first_shown: 0,
            rows: Vec::new(),
        })
    }

    /// The names that match what is typed, games first, and whether each is a folder.
    fn entries(&self) -> Vec<(&str, bool)> {
        let Folder {
            path,
            folders,
            games,
        } = &self.folder;
        let games = games.iter().map(|name| (name.as_str(), false));
        let folders = folders.iter().map(|name| (name.as_str(), true));
        let parent = path.parent().map(|_| (PARENT, true));
        let wanted = self.typed.to_lowercase();
        (parent.into_iter().chain(games).chain(folders))
            .filter(|(name, _)| name.to_lowercase().contains(&wanted))
            .collect()
    }

    pub fn command(&mut self, command: Command, library: &mut dyn Library) -> Result<Outcome> {
        let row_at = |at| {
            self.rows
                .iter()
                .find(|(_, rect)| rect.contains(at))
                .map(|(index, _)| *index)
        };
        match command {
            Command::Move(-1, _) => *self = Self::at(&self.folder.path.join(PARENT), library)?,
            Command::Move(0, down) => {
                let count = self.entries().len().max(1) as i32;
                self.chosen = (self.chosen as i32 + down).rem_euclid(count) as usize;
            }
            Command::Point(at) => self.chosen = row_at(at).unwrap_or(self.chosen),
            Command::Click(at) => {
                if let Some(row) = row_at(at) {
                    self.chosen = row;
                    return self.enter(library);
                }
            }
            Command::Confirm | Command::Move(..) => return self.enter(library),
            Command::Type(letter) if self.typed.len() < MAX_TYPED => {
                self.typed.push(letter);
                self.chosen = 0;
            }
            Command::Clear => {
                self.typed.pop();
                self.chosen = 0;
            }
            Command::Back | Command::Escape => return Ok(Outcome::Leave),
            _ => {}
        }
        Ok(Outcome::Stay)
    }

    /// What matches no name is taken as a path.
    fn enter(&mut self, library: &mut dyn Library) -> Result<Outcome> {
        let (name, is_folder) = match self.entries().get(self.chosen) {
            Some(&(name, is_folder)) => (name, Some(is_folder)),
            None => (self.typed.as_str(), None),
        };
        let path = self.folder.path.join(name);
        if is_folder.unwrap_or_else(|| library.folder(&path).is_ok()) {
            *self = Self::at(&path, library)?;
            return Ok(Outcome::Stay);
        }
        Ok(Outcome::Open(path))
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        let mut page = canvas.bounds().centred(1000, 1000).inset(28, 16);
        canvas.text(
            page.cut_top(52),
            Font::TITLE,
            colour::ACCENT,
            "Open a cartridge",
        );
        let hint = "Enter or A: open    Left: the folder above    Esc or B: back";
        canvas.text(page.cut_bottom(40), Font::BODY, colour::DIM, hint);
        let path = self.folder.path.display().to_string();
        canvas.text(page.cut_top(28), Font::BOLD, colour::TEXT, &path);
        let (ink, typed) = match self.typed.as_str() {
            "" => (colour::DIM, "Type part of a name, or a path".to_owned()),
            typed => (colour::ACCENT, format!("{typed}_")),
        };
        canvas.text(page.cut_top(36), Font::BODY, ink, &typed);

        let (entries, room) = (self.entries(), (page.height / ROW_HEIGHT).max(1) as usize);
        let first = page.scroll_bar(canvas, self.first_shown, self.chosen, (room, entries.len()));
        let mut rows = Vec::new();
        for (index, (name, is_folder)) in entries.into_iter().enumerate().skip(first).take(room) {
            let row = page.cut_top(ROW_HEIGHT).inset(0, 1);
            canvas.fill(
                row,
                if index == self.chosen {
                    colour::SELECTED
                } else {
                    colour::PANEL
                },
            );
            let (ink, ending) = if is_folder {
                (colour::DIM, "/")
            } else {
                (colour::TEXT, "")
            };
            canvas.text(
                row.inset(12, 0),
                Font::BODY,
                ink,
                &format!("{name}{ending}"),
            );
            rows.push((index, row));
        }
        (self.first_shown, self.rows) = (first, rows);
    }
}
