//! Popping, scoring and levels.

use std::collections::BTreeSet;
use std::fs;

use rensa::rules::field::{Colour, Field, Spot};
use rensa::rules::{Game, Phase};
use serde_json::Value;

use crate::{field, game, game_on, lock, run_chain, steering};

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
        let mut game = game_on(&rows(&case["field"]), 1);
        let steps = run_chain(&mut game);
        assert_eq!(Value::from(steps.clone()), case["step_scores"], "{line}");
        assert_eq!(game.board.field, rows(&case["after"]), "{line}");
        steps.iter().sum()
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
    let mut game = game(&format!("G {}", "R G ".repeat(6)));
    let full = game.board.field;
    game.board.drop(0, Colour::Blue);
    assert_eq!(game.board.field, full);
    assert_eq!(full[Spot::new(1, 0)], Some(Colour::Green));
}

#[test]
fn emptying_the_field_scores_by_the_level() {
    let mut emptied = game("RRRR");
    emptied.board.cleared = 78;
    run_chain(&mut emptied);
    assert_eq!(
        (emptied.score, &emptied.board.field),
        (40 + 3600 + 5 * 3, &Field::EMPTY)
    );
    assert_eq!(steering("RRRR.G").score, 40);
}

#[test]
fn levels_follow_the_blobs_cleared() {
    for (cleared, level) in [(35, 1), (36, 2), (156, 5), (39_920, 999), (u16::MAX, 999)] {
        let mut game = game("RRRR.G");
        game.board.cleared = cleared;
        run_chain(&mut game);
        assert_eq!(game.level, level);
    }
}

#[test]
fn levels_bring_more_colours() {
    for (level, colours) in [(1, 3), (2, 3), (3, 4), (4, 4), (5, 5), (999, 5)] {
        let dealt = (0..50).flat_map(|seed| Game::new(level, false, seed).coming[2]);
        assert_eq!(
            BTreeSet::from_iter(dealt.map(|colour| colour as u8)).len(),
            colours
        );
    }
}

#[test]
fn pairs_come_as_shown_until_the_entry_is_blocked() {
    let mut game = game(&"..o ".repeat(6));
    game.coming = [
        [Colour::Red, Colour::Green],
        [Colour::Blue; 2],
        [Colour::Green, Colour::Red],
    ];
    for colours in game.coming {
        run_chain(&mut game);
        assert_eq!((game.phase, game.pair.colours), (Phase::Steering, colours));
        lock(&mut game, true);
    }
    run_chain(&mut game);
    assert_eq!(game.phase, Phase::Lost);
}

#[test]
fn a_game_can_start_at_a_later_level() {
    let game = Game::new(5, false, 0);
    assert_eq!((game.level, game.board.cleared, game.score), (5, 160, 0));
}
