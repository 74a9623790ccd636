//! The rules, natively.

#![forbid(unsafe_code)]

mod chains;
mod steering;

use rensa::rules::Game;
use rensa::rules::field::{BOTTOM_ROW, COLUMNS, Colour, Field, Spot};

/// Rows of `RGBYP.`, of which the last is the bottom one.
fn field<'a>(rows: impl DoubleEndedIterator<Item = &'a str>) -> Field {
    let mut field = Field::EMPTY;
    for (row, text) in (0..=BOTTOM_ROW).rev().zip(rows.rev()) {
        for (column, letter) in (0..COLUMNS).zip(text.chars()) {
            field[Spot::new(row, column)] = "RGBYP".find(letter).map(|index| Colour::ALL[index]);
        }
    }
    field
}

/// A game on these rows, which spaces separate.
fn game(rows: &str) -> Game {
    let mut game = Game {
        field: field(rows.split_whitespace()),
        ..Game::at_level(1)
    };
    game.next_pair();
    game
}
