//! Popping, scoring and levels.

use std::collections::BTreeSet;
use std::fs;

use rensa::rules::Game;
use rensa::rules::field::{Colour, Field, Spot};
use serde_json::Value;

use crate::{field, game};

/// The score of each step.
fn run_chain(game: &mut Game) -> Vec<u32> {
    let step = || {
        game.field.settle(|_, _| {});
        let points = game.start_pop();
        game.finish_pop();
        (points != 0).then_some(points)
    };
    std::iter::from_fn(step).collect()
}

/// Returns each case's score.
fn check_cases(lines: &str) -> Vec<u32> {
    let rows = |rows: &Value| {
        field(
            rows.as_array()
                .unwrap()
                .iter()
                .map(|row| row.as_str().unwrap()),
        )
    };
    let check = |line: &str| {
        let case: Value = serde_json::from_str(line).unwrap();
        let mut game = Game {
            field: rows(&case["field"]),
            ..Game::at_level(1)
        };
        assert_eq!(
            Value::from(run_chain(&mut game)),
            case["step_scores"],
            "{line}"
        );
        assert_eq!(game.field, rows(&case["after"]), "{line}");
        game.score
    };
    lines.lines().map(check).collect()
}

#[test]
fn chains_score_and_end_as_listed() {
    assert_eq!(check_cases(include_str!("chains.jsonl")).len(), 100);
}

#[test]
#[ignore = "reads ../shared"]
fn the_published_19_chains_score_175080() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../../shared/games/rensa-published.jsonl"
    );
    assert_eq!(
        check_cases(&fs::read_to_string(path).unwrap()),
        [175_080; 2]
    );
}

#[test]
fn bonuses_add_up() {
    for (rows, points) in [
        ("RRRR..", 40),
        ("RRRRR.", 50 * 2),
        ("RRRR.. RRRRRR", 100 * 7),
        ("RRRRRR RRRRRR", 120 * 10),
        ("GGGG.. RRRRR.", 90 * (2 + 3)),
        ("PPPP.. YYYY.. BBBB.. GGGG.. RRRR..", 200 * 24),
    ] {
        assert_eq!(run_chain(&mut game(rows)), [points], "{rows}");
    }
}

#[test]
fn the_hidden_row_links_only_once_it_has_fallen() {
    let tower = format!("R R R R {}", "G B Y ".repeat(3));
    assert!(run_chain(&mut game(&tower)).is_empty());
    let undermined = format!("R R R R {} PPPP", "G B ".repeat(4));
    assert_eq!(run_chain(&mut game(&undermined)), [40, 320]);
}

#[test]
fn what_is_left_above_the_hidden_row_vanishes() {
    let mut game = game(&"R G ".repeat(7));
    game.field.settle(|_, _| panic!("nothing can fall"));
    assert_eq!(game.field[Spot::new(0, 0)], None);
    assert_eq!(game.field[Spot::new(1, 0)], Some(Colour::Green));
}

#[test]
fn emptying_the_field_scores_by_the_level() {
    let mut emptied = Game {
        cleared: 78,
        ..game("RRRR")
    };
    run_chain(&mut emptied);
    assert!(emptied.award_all_clear());
    assert_eq!(
        (emptied.score, &emptied.field),
        (40 + 3600 + 5 * 3, &Field::EMPTY)
    );

    let mut one_left = game("RRRR.G");
    run_chain(&mut one_left);
    assert!(!one_left.award_all_clear());
    assert_eq!(one_left.score, 40);
}

#[test]
fn levels_bring_more_colours() {
    for (cleared, level, colours) in [
        (0, 1, 3),
        (39, 1, 3),
        (79, 2, 3),
        (80, 3, 4),
        (159, 4, 4),
        (160, 5, 5),
        (39_920, 999, 5),
        (u16::MAX, 999, 5),
    ] {
        let mut game = Game {
            cleared,
            ..Game::at_level(1)
        };
        let mut seen = BTreeSet::new();
        for _ in 0..100 {
            game.next_pair();
            seen.extend(game.coming[1].map(|colour| colour as u8));
        }
        assert_eq!((game.level(), seen.len()), (level, colours));
    }
}

#[test]
fn pairs_come_as_shown_until_the_entry_is_blocked() {
    let mut game = game(&"GRGRGR RGRGRG ".repeat(6));
    game.field[Spot::ENTRY] = None;
    for colours in game.coming {
        assert!(game.next_pair());
        assert_eq!(game.pair.colours, colours);
    }
    game.field[Spot::ENTRY] = Some(Colour::Blue);
    assert!(!game.next_pair());
}

#[test]
fn a_game_can_start_at_a_later_level() {
    let game = Game::at_level(5);
    assert_eq!((game.level(), game.cleared, game.score), (5, 160, 0));
}
