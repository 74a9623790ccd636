//! Colours for a line of Rust. It knows nothing of the lines around it.

use crate::inspector::widgets::{BLUE, PINK, Ui, VIOLET};
use crate::ui::{Font, Rect, colour};

const KEYWORDS: &str = "as break const continue else enum false fn for if impl in let loop match mod \
    mut pub ref return self static struct trait true type unsafe use where while";

/// The length of the first token, and its colour.
fn token(text: &str) -> (usize, u32) {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let word = &text[..text.find(|it| !is_in_word(it)).unwrap_or(text.len())];
    match word.chars().next() {
        None if text.starts_with("//") => (text.len(), colour::DIM),
        None if text.starts_with('"') => {
            let mut quotes = text.match_indices('"').skip(1);
            let end = quotes.find(|(at, _)| !text[..*at].ends_with('\\'));
            (end.map_or(text.len(), |(at, _)| at + 1), colour::GOOD)
        }
        None => (text.ceil_char_boundary(1), colour::TEXT),
        Some('0'..='9') => (word.len(), PINK),
        Some('A'..='Z') => (word.len(), BLUE),
        _ if KEYWORDS.split(' ').any(|keyword| keyword == word) => (word.len(), VIOLET),
        _ => (word.len(), colour::TEXT),
    }
}

pub fn draw(ui: &mut Ui, mut row: Rect, line: &str) {
    let line = line.replace('\t', "    ");
    let mut rest = line.as_str();
    while !rest.is_empty() && row.width > 0 {
        let (length, ink) = token(rest);
        ui.text(
            row.cut_left(Font::SMALL.width_of(&rest[..length])),
            ink,
            &rest[..length],
        );
        rest = &rest[length..];
    }
}
