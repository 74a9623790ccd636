//! A text field, at the foot of the window, with its suggestions above it.

use x4k_console::Console;
use x4k_inspect::names::Mistake;
use x4k_settings::Key;

use super::action::Action;
use super::question::Question;
use super::widgets::{GAP, ROW_HEIGHT, Ui};
use crate::ui::{Font, Rect, colour};

const MAX_BYTES: usize = 200;
const LEAST_FIELD_WIDTH: i32 = 220;

pub struct Prompt {
    pub question: Question,
    text: String,
    /// In bytes.
    caret: usize,
    /// For what was typed. They stay while Tab goes through them.
    suggestions: Vec<String>,
    /// Why the text was not accepted.
    mistake: Option<Mistake>,
}

impl Prompt {
    pub fn new(question: Question) -> Self {
        let text = question.draft();
        Self {
            question,
            caret: text.len(),
            text,
            suggestions: Vec::new(),
            mistake: None,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn complete(&mut self, text: String) {
        (self.caret, self.text, self.mistake) = (text.len(), text, None);
    }

    /// Returns what is to be done, once the prompt is over.
    pub fn type_key(
        &mut self,
        key: Option<Key>,
        letter: Option<char>,
        console: &Console,
    ) -> Option<Action> {
        let before = self.text.floor_char_boundary(self.caret.saturating_sub(1));
        let after = self.text.ceil_char_boundary(self.caret + 1);
        let length = self.text.len();
        match (key, letter.filter(|letter| !letter.is_control())) {
            (_, Some(letter)) if length < MAX_BYTES => {
                self.text.insert(self.caret, letter);
                self.caret += letter.len_utf8();
            }
            (Some(Key::Escape), _) => return Some(Action::Cancel),
            (Some(Key::Enter | Key::NumPadEnter), _) => {
                let answer = self.question.answered(&self.text, console);
                self.mistake = answer.as_ref().err().cloned();
                return answer.ok();
            }
            (Some(key @ (Key::Tab | Key::Down | Key::Up)), _) => {
                self.suggest(key == Key::Up);
                return None;
            }
            (Some(Key::Backspace), _) => {
                self.text
                    .drain(before..std::mem::replace(&mut self.caret, before));
            }
            (Some(Key::Delete), _) => drop(self.text.drain(self.caret..after)),
            (Some(Key::Left), _) => self.caret = before,
            (Some(Key::Right), _) => self.caret = after,
            (Some(Key::Home), _) => self.caret = 0,
            (Some(Key::End), _) => self.caret = length,
            _ => {}
        }
        if self.text.len() != length {
            self.suggestions = self.question.suggestions(&self.text, console);
            self.mistake = None;
        }
        None
    }

    fn suggest(&mut self, is_backwards: bool) {
        let count = self.suggestions.len();
        let index = match (
            self.suggestions.iter().position(|it| *it == self.text),
            is_backwards,
        ) {
            (Some(index), false) => index + 1,
            (None, false) => 0,
            (index, true) => index.unwrap_or(0) + count.saturating_sub(1),
        };
        if count != 0 {
            self.complete(self.suggestions[index % count].clone());
        }
    }

    pub fn draw(&self, ui: &mut Ui, foot: Rect) {
        let ((label, example), mut row) = (self.question.wording(), foot.inset(12, 2));
        ui.words(&mut row, colour::ACCENT, &label);
        let width = (Font::SMALL.width_of(&self.text) + 2 * GAP).max(LEAST_FIELD_WIDTH);
        let field = row.cut_left(width);
        ui.canvas.fill(field, colour::BACKGROUND);
        ui.canvas.outline(field, 1, colour::ACCENT);
        let mut inside = field.inset(6, 3);
        ui.text(inside, colour::TEXT, &self.text);
        inside.cut_left(Font::SMALL.width_of(&self.text[..self.caret]));
        ui.canvas.fill(inside.cut_left(1), colour::ACCENT);
        row.cut_left(2 * GAP);
        let keys = match self.suggestions[..] {
            [] => "Enter: accept   Esc: cancel",
            _ => "Tab: complete   Enter: accept   Esc: cancel",
        };
        ui.text(row.cut_right(Font::SMALL.width_of(keys)), colour::DIM, keys);
        ui.text(row, colour::DIM, example);

        let above = |x: i32, width: i32, height: i32| Rect::new(x, foot.y - height, width, height);
        if let Some(mistake) = &self.mistake {
            let (text, width) = (mistake.to_string(), foot.width - 2 * GAP);
            let area = above(
                GAP,
                width,
                Font::SMALL.paragraph_height(&text, width - 20) + GAP,
            );
            let mut inside = ui.popup(area, colour::BAD);
            ui.paragraph(&mut inside, colour::BAD, &text);
        } else if let Some(widest) = self
            .suggestions
            .iter()
            .map(|it| Font::SMALL.width_of(it))
            .max()
        {
            let height = self.suggestions.len() as i32 * ROW_HEIGHT + GAP;
            let mut inside = ui.popup(above(field.x - 4, widest + 20, height), colour::LINE);
            for suggestion in &self.suggestions {
                let row = inside.cut_top(ROW_HEIGHT);
                let ink = if *suggestion == self.text {
                    colour::ACCENT
                } else {
                    colour::TEXT
                };
                ui.text(row, ink, suggestion);
                ui.link(row, Action::Complete(suggestion.clone()));
            }
        }
    }
}
