//! The rules, natively.

#![forbid(unsafe_code)]

mod chains;
mod puzzles;
mod steering;
mod versus;

use rensa::rules::field::{BOTTOM_ROW, COLUMNS, Colour, Field, Spot};
use rensa::rules::{Controls, Event, Game, Phase};

/// Rows of `RGBYPo.`, of which the last is the bottom one.
fn field<'a>(rows: impl DoubleEndedIterator<Item = &'a str>) -> Field {
    let mut field = Field::EMPTY;
    for (row, text) in (0..=BOTTOM_ROW).rev().zip(rows.rev()) {
        for (column, letter) in (0..COLUMNS).zip(text.chars()) {
            field[Spot::new(row, column)] = match letter {
                'o' => Some(Colour::Stone),
                _ => "RGBYP".find(letter).map(|index| Colour::ALL[index]),
            };
        }
    }
    field
}

/// A game in which the blobs of `field` have just arrived.
fn game_on(field: &Field, level: u16) -> Game {
    let mut game = Game::new(level, false, 0);
    for spot in Spot::all() {
        if let Some(colour) = field[spot] {
            game.board.put(spot, colour, 0);
        }
    }
    game.board.settle();
    game
}

/// A game on these rows, which spaces separate.
fn game(rows: &str) -> Game {
    game_on(&field(rows.split_whitespace()), 1)
}

/// Runs on to the next pair, and returns the score of each step of the chain.
fn run_chain(game: &mut Game) -> Vec<u32> {
    let mut steps = Vec::new();
    while matches!(game.phase, Phase::Falling | Phase::Popping) {
        game.step(Controls::default());
        if game.event == Some(Event::Popped) {
            steps.push(game.points);
        }
    }
    steps
}

/// A game on these rows, with its first pair in play.
fn steering(rows: &str) -> Game {
    let mut game = game(rows);
    run_chain(&mut game);
    game
}

/// Lets the pair fall from where it is, and returns the frames that it takes to lock.
fn lock(game: &mut Game, hurried: bool) -> u32 {
    let mut frames = 0;
    while game.phase == Phase::Steering {
        game.step(Controls {
            hurried,
            ..Controls::default()
        });
        frames += 1;
    }
    frames
}
