//! The list of games, with the chosen one playing beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use x4k_cart::{BUDGET, Cartridge};
use x4k_console::Console;

use crate::controls::Command;
use crate::thumbnail::Thumbnail;
use crate::ui::{Canvas, Font, Rect, colour};

/// By then a game has faded its title in.
pub const COVER_FRAME: u64 = 70;
/// Covers are made a little at a time, so that the list opens at once.
const COVER_FRAMES_A_TURN: u64 = 12;
const ROW_HEIGHT: i32 = 120;

struct Game {
    path: PathBuf,
    cartridge: Arc<Cartridge>,
    cover: Option<Thumbnail>,
}

pub struct GameList {
    games: Vec<Game>,
    chosen: usize,
    first_shown: usize,
    /// Where each game that is shown was drawn.
    rows: Vec<(usize, Rect)>,
    preview: Option<Console>,
    /// The game whose cover is being made.
    posing: Option<(usize, Console)>,
}

impl GameList {
    pub fn new(games: Vec<(PathBuf, Cartridge)>) -> Self {
        let games = games.into_iter().map(|(path, cartridge)| Game {
            path,
            cartridge: cartridge.into(),
            cover: None,
        });
        Self {
            games: games.collect(),
            chosen: 0,
            first_shown: 0,
            rows: Vec::new(),
            preview: None,
            posing: None,
        }
    }

    /// Returns the game to start.
    pub fn command(&mut self, command: Command) -> Option<&Path> {
        let row_at = |at| {
            self.rows
                .iter()
                .find(|(_, rect)| rect.contains(at))
                .map(|(index, _)| *index)
        };
        let chosen = match command {
            Command::Move(_, down) => {
                (self.chosen as i32 + down).checked_rem_euclid(self.games.len() as i32)? as usize
            }
            Command::Point(at) | Command::Click(at) => row_at(at)?,
            _ => self.chosen,
        };
        if std::mem::replace(&mut self.chosen, chosen) != chosen {
            self.preview = None;
        }
        let starts = matches!(command, Command::Confirm | Command::Click(_));
        Some(&self.games.get(chosen).filter(|_| starts)?.path)
    }

    /// Runs the preview for a frame, and gets on with the covers. A game that stops keeps its last
    /// picture.
    pub fn advance(&mut self) {
        if let Some(game) = self.games.get(self.chosen) {
            let _ = self
                .preview
                .get_or_insert_with(|| Console::new(game.cartridge.clone()))
                .run_frame();
        }
        let uncovered = self
            .rows
            .iter()
            .map(|(index, _)| *index)
            .find(|index| self.games[*index].cover.is_none());
        let next =
            || uncovered.map(|index| (index, Console::new(self.games[index].cartridge.clone())));
        if let Some((index, mut console)) = self.posing.take().or_else(next) {
            let stopped = (0..COVER_FRAMES_A_TURN).any(|_| console.run_frame().is_err());
            if stopped || console.frame() >= COVER_FRAME {
                self.games[index].cover = Some(Thumbnail::of(&console));
            } else {
                self.posing = Some((index, console));
            }
        }
    }

    /// `keys` names the pad's keys.
    pub fn draw(&mut self, canvas: &mut Canvas, mut page: Rect, keys: &str) {
        if page.width >= 900 {
            self.draw_details(canvas, page.cut_right(page.width * 45 / 100), keys);
            page.cut_right(20);
        }
        self.draw_list(canvas, page);
    }

    fn draw_list(&mut self, canvas: &mut Canvas, mut area: Rect) {
        let room = (area.height / ROW_HEIGHT).max(1) as usize;
        self.first_shown = self
            .first_shown
            .min(self.chosen)
            .max((self.chosen + 1).saturating_sub(room));
        self.rows.clear();
        for (index, game) in self
            .games
            .iter()
            .enumerate()
            .skip(self.first_shown)
            .take(room)
        {
            let mut row = area.cut_top(ROW_HEIGHT);
            self.rows.push((index, row));
            row.cut_bottom(8);
            game.draw_row(canvas, row, index == self.chosen);
        }
        if self.games.len() > room {
            let place = format!("{} of {}", self.chosen + 1, self.games.len());
            canvas.text_centred(area.cut_top(20), Font::SMALL, colour::DIM, &place);
        }
    }

    fn draw_details(&self, canvas: &mut Canvas, mut area: Rect, keys: &str) {
        area.height = (area.height / ROW_HEIGHT * ROW_HEIGHT - 8).max(0);
        canvas.fill(area, colour::PANEL);
        let screen = area.cut_top(area.width * 2 / 3);
        canvas.fill(screen, 0);
        let Some(console) = &self.preview else { return };
        Thumbnail::of(console).draw(canvas, screen);
        let (mut area, label) = (area.inset(16, 10), &console.cartridge().label);
        canvas.text(area.cut_bottom(20), Font::SMALL, colour::DIM, keys);
        canvas.paragraph(&mut area, Font::BODY, colour::TEXT, &label.description);
        if !label.controls.is_empty() {
            canvas.text(area.cut_top(34), Font::BOLD, colour::ACCENT, "Controls");
            canvas.paragraph(&mut area, Font::SMALL, colour::TEXT, &label.controls);
        }
    }
}

impl Game {
    fn draw_row(&self, canvas: &mut Canvas, mut row: Rect, is_chosen: bool) {
        canvas.fill(
            row,
            if is_chosen {
                colour::SELECTED
            } else {
                colour::PANEL
            },
        );
        canvas.fill(
            row.cut_left(4),
            if is_chosen {
                colour::ACCENT
            } else {
                colour::PANEL
            },
        );
        let frame = row.cut_left(160).inset(8, 8);
        canvas.fill(frame, 0);
        if let Some(cover) = &self.cover {
            cover.draw(canvas, frame);
        }
        let (mut text, label) = (row.inset(10, 8), &self.cartridge.label);
        canvas.text(text.cut_top(34), Font::TITLE, colour::TEXT, &label.title);
        let (mut gauge, stored) = (text.cut_bottom(18), self.cartridge.program.stored_size());
        canvas.paragraph(&mut text, Font::SMALL, colour::DIM, &label.description);
        canvas.text_right(
            gauge.cut_right(150),
            Font::SMALL,
            colour::DIM,
            &format!("{stored} of {BUDGET} bytes"),
        );
        let mut bar = gauge.inset(0, 6);
        canvas.fill(
            bar.cut_left(bar.width * stored as i32 / BUDGET as i32),
            colour::GOOD,
        );
        canvas.fill(bar, colour::LINE);
    }
}
