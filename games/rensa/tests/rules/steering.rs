//! Moving, turning, falling and locking.

use rensa::rules::field::{Colour, Field, Spot, Step};
use rensa::rules::pair::{ANTICLOCKWISE, CLOCKWISE, Pair};
use rensa::rules::{Fall, Game, LOCK_DELAY};

use crate::game;

/// As (row, column), by quarter turns.
const ARMS: [(i16, i16); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

fn pair(row: i16, column: i16, turns: u8) -> Pair {
    Pair {
        pivot: Spot::new(row, column),
        turns,
        ..Pair::new([Colour::Red, Colour::Green])
    }
}

/// Every pair in every cell, both ways round, with each choice of blobs on the two sides that
/// matter. Walls and the floor come with the cells at the edges.
#[test]
fn every_turn_is_free_pushed_or_refused() {
    let inside = |(row, column)| (0..=13).contains(&row) && (0..6).contains(&column);
    let mut outcomes = [0; 3];
    let cells = (2..=13).flat_map(|row| (0..6).map(move |column| (row, column)));
    for (row, column) in cells {
        for (turns, quarters, blobs) in (0..32).map(|n| {
            (
                n & 3,
                [CLOCKWISE, ANTICLOCKWISE][usize::from(n >> 2 & 1)],
                n >> 3,
            )
        }) {
            let (down, across) = ARMS[usize::from(turns)];
            if !inside((row + down, column + across)) {
                continue;
            }
            let new_turns = (turns + quarters) % 4;
            let (down, across) = ARMS[usize::from(new_turns)];
            let (ahead, behind) = ((row + down, column + across), (row - down, column - across));
            let mut field = Field::EMPTY;
            let [ahead_is_free, behind_is_free] = [(ahead, 1), (behind, 2)].map(|(cell, bit)| {
                if inside(cell) && blobs & bit != 0 {
                    field[Spot::new(cell.0, cell.1)] = Some(Colour::Blue);
                }
                inside(cell) && blobs & bit == 0
            });
            let (outcome, expected) = match (ahead_is_free, behind_is_free) {
                (true, _) => (0, pair(row, column, new_turns)),
                (false, true) => (1, pair(behind.0, behind.1, new_turns)),
                (false, false) => (2, pair(row, column, turns)),
            };
            let mut turned = pair(row, column, turns);
            assert_eq!(turned.turn(&field, quarters), outcome != 2);
            assert_eq!(
                (turned.pivot, turned.turns),
                (expected.pivot, expected.turns)
            );
            outcomes[outcome] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 400), "{outcomes:?}");
}

#[test]
fn the_pivot_is_not_pushed_above_the_hidden_row() {
    let field = game(&"R G ".repeat(6)).field;
    assert!(!pair(1, 0, 1).turn(&field, CLOCKWISE));
}

#[test]
fn walls_and_blobs_stop_either_half() {
    let field = game("...R").field;
    assert!(!pair(5, 0, 0).shift(&field, Step::LEFT));
    assert!(!pair(5, 4, 1).shift(&field, Step::RIGHT));
    assert!(!pair(12, 2, 2).shift(&field, Step::RIGHT));
    assert!(pair(12, 2, 0).shift(&field, Step::RIGHT));
}

fn frames_to_lock(game: &mut Game, hurried: bool) -> usize {
    (1..).find(|_| game.fall(hurried) == Fall::Locked).unwrap()
}

#[test]
fn holding_down_scores_one_a_cell() {
    for (hurried, score) in [(true, 9), (false, 0)] {
        let mut game = game("..R ..G");
        frames_to_lock(&mut game, hurried);
        assert_eq!(game.score, score);
    }
}

#[test]
fn pairs_fall_faster_with_the_level() {
    let frames = [0, 40, 400, 2000, 40_000].map(|cleared| {
        frames_to_lock(
            &mut Game {
                cleared,
                ..game("")
            },
            false,
        )
    });
    assert!(
        frames.is_sorted_by(|slower, faster| slower > faster),
        "{frames:?}"
    );
}

#[test]
fn a_resting_pair_can_slide_until_it_locks_and_then_its_halves_part() {
    let mut game = game("R G");
    game.pair = Pair {
        height: 0,
        ..pair(11, 0, 0)
    };
    for _ in 1..LOCK_DELAY {
        assert_eq!(game.fall(false), Fall::Steered);
    }
    assert!(game.pair.turn(&game.field, CLOCKWISE));
    assert_eq!(game.fall(false), Fall::Locked);
    let mut falls = Vec::new();
    game.field.settle(|from, to| falls.push((from, to)));
    assert_eq!(falls, [(Spot::new(11, 1), Spot::new(13, 1))]);
    assert_eq!(game.field, crate::game("R R GG").field);
}

#[test]
fn turning_cannot_keep_a_pair_up_for_ever() {
    for interval in 1..40 {
        let mut game = game("");
        let locked = (0..5000).any(|frame| {
            if frame % interval == 0 {
                game.pair.turn(&game.field, CLOCKWISE);
            }
            game.fall(false) == Fall::Locked
        });
        assert!(locked, "turning every {interval} frames");
    }
}
