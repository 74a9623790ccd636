//! Moving, turning, falling and locking.

use rensa::rules::field::{Colour, Field, Spot, Step};
use rensa::rules::pair::{ANTICLOCKWISE, CLOCKWISE, Pair};
use rensa::rules::{Controls, LOCK_DELAY, Phase};

use crate::{field, game, game_on, lock, run_chain, steering};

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
    let field = game(&"R G ".repeat(6)).board.field;
    assert!(!pair(1, 0, 1).turn(&field, CLOCKWISE));
}

#[test]
fn walls_and_blobs_stop_either_half() {
    let field = game("...R").board.field;
    assert!(!pair(5, 0, 0).shift(&field, Step::LEFT));
    assert!(!pair(5, 4, 1).shift(&field, Step::RIGHT));
    assert!(!pair(12, 2, 2).shift(&field, Step::RIGHT));
    assert!(pair(12, 2, 0).shift(&field, Step::RIGHT));
}

#[test]
fn a_second_tap_flips_a_pair_in_a_narrow_well() {
    let well = game(&".o.o ".repeat(4)).board.field;
    let mut wedged = pair(12, 2, 0);
    for colours in [[Colour::Green, Colour::Red], [Colour::Red, Colour::Green]] {
        assert!(!wedged.turn(&well, CLOCKWISE));
        assert!(wedged.turn(&well, CLOCKWISE));
        assert_eq!(
            wedged,
            Pair {
                colours,
                ..pair(12, 2, 0)
            }
        );
    }
}

#[test]
fn holding_down_scores_one_a_cell() {
    for (hurried, score) in [(true, 9), (false, 0)] {
        let mut game = steering("..R ..G");
        lock(&mut game, hurried);
        assert_eq!(game.score, score);
    }
}

#[test]
fn pairs_fall_faster_with_the_level() {
    let frames = [1, 2, 11, 51, 999].map(|level| {
        let mut game = game_on(&Field::EMPTY, level);
        run_chain(&mut game);
        lock(&mut game, false)
    });
    assert!(
        frames.is_sorted_by(|slower, faster| slower > faster),
        "{frames:?}"
    );
}

#[test]
fn a_resting_pair_can_slide_until_it_locks_and_then_its_halves_part() {
    let mut game = steering("R G");
    game.pair = Pair {
        height: 0,
        ..pair(11, 0, 0)
    };
    for _ in 1..LOCK_DELAY {
        game.step(Controls::default());
    }
    assert!(game.pair.turn(&game.board.field, CLOCKWISE));
    assert_eq!(lock(&mut game, false), 1);
    assert_eq!(game.board.field, field(["R", "R", "GG"].into_iter()));
}

#[test]
fn turning_cannot_keep_a_pair_up_for_ever() {
    for interval in 1..40 {
        let mut game = steering("");
        let locked = (0..5000).any(|frame| {
            if frame % interval == 0 {
                game.pair.turn(&game.board.field, CLOCKWISE);
            }
            game.step(Controls::default());
            game.phase != Phase::Steering
        });
        assert!(locked, "turning every {interval} frames");
    }
}
