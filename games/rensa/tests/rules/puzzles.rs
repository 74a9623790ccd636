//! Every puzzle can be solved, by the controls.

use rensa::rules::field::{COLUMNS, Spot};
use rensa::rules::puzzles::{PUZZLES, Puzzle};
use rensa::rules::{Controls, Game, Phase};

use crate::{lock, run_chain};

/// Whether some way of steering the pairs that are left makes the puzzle's chain.
fn can_solve(puzzle: &Puzzle, game: &Game) -> bool {
    if game.longest_chain >= puzzle.chain {
        return true;
    }
    let mut places = (0..COLUMNS).flat_map(|column| (0..4).map(move |turns| (column, turns)));
    game.turns <= puzzle.turns
        && game.phase == Phase::Steering
        && places.any(|(column, turns)| {
            let mut game = game.clone();
            for frame in 0..4 {
                game.step(Controls {
                    sideways: (column - game.pair.pivot.column()).signum(),
                    quarters: u8::from(frame < turns),
                    hurried: false,
                });
            }
            lock(&mut game, true);
            run_chain(&mut game);
            can_solve(puzzle, &game)
        })
}

fn check(puzzles: impl Iterator<Item = &'static Puzzle>) {
    for puzzle in puzzles {
        let mut game = Game::new(1, false, 0);
        puzzle.set_up(&mut game);
        assert!(run_chain(&mut game).is_empty(), "{puzzle:?} pops by itself");
        assert!(Spot::all().any(|spot| game.board.field[spot].is_some()));
        assert!(can_solve(puzzle, &game), "{puzzle:?}");
    }
}

#[test]
fn the_puzzles_of_one_or_two_pairs_can_be_solved() {
    check(PUZZLES.iter().filter(|puzzle| puzzle.turns < 3));
}

#[test]
#[ignore = "tries up to 13,824 ways for each"]
fn the_puzzles_of_three_pairs_can_be_solved() {
    check(PUZZLES.iter().filter(|puzzle| puzzle.turns == 3));
}
