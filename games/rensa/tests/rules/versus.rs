//! Stones, and the computer's strengths.

use rensa::rules::computer::{Computer, STRENGTHS};
use rensa::rules::field::{Colour, Spot};
use rensa::rules::{Controls, Game, Phase};

use crate::{field, game, lock, run_chain, steering};

/// 40 + 320 + 640 points, which are 14 stones.
const CHAIN_OF_THREE: &str = "GB.... RGB... RGB... RRGB.Y";

fn stones_in(game: &Game) -> usize {
    Spot::all()
        .filter(|&spot| game.board.field[spot] == Some(Colour::Stone))
        .count()
}

#[test]
fn stones_join_nothing_and_go_with_a_neighbour() {
    assert!(run_chain(&mut game("oooooo")).is_empty());
    let mut game = game("o..... o..... RRRRoo");
    assert_eq!(run_chain(&mut game), [40]);
    assert_eq!(game.board.field, field(["o....o"].into_iter()));
}

#[test]
fn a_chain_cancels_its_own_stones_first_and_sends_the_rest() {
    for (overhead, left, sent) in [(0, 0, 14), (5, 0, 9), (20, 6, 0)] {
        let (mut game, mut rival) = (game(CHAIN_OF_THREE), steering(""));
        game.stones = overhead;
        assert_eq!(run_chain(&mut game), [40, 320, 640]);
        game.attack(&mut rival);
        assert_eq!((game.stones, rival.stones), (left, sent));
    }
}

#[test]
fn stones_wait_for_the_chain_and_fall_thirty_at_a_time() {
    let (mut attacker, mut victim) = (game(CHAIN_OF_THREE), steering(""));
    victim.stones = 33;
    while attacker.board.chain == 0 {
        attacker.step(Controls::default());
    }
    for (fallen, overhead) in [(0, 33), (30, 17)] {
        attacker.attack(&mut victim);
        victim.pair.colours = [Colour::Red, Colour::Green];
        lock(&mut victim, false);
        run_chain(&mut victim);
        assert_eq!((stones_in(&victim), victim.stones), (fallen, overhead));
        run_chain(&mut attacker);
    }
}

/// Returns whether the first side won, and its longest chain.
fn duel(strengths: [usize; 2], seed: u16) -> (bool, u8) {
    let mut games = [(); 2].map(|()| Game::new(1, true, seed));
    let mut computers = [Computer::NEW; 2];
    while games.iter().all(|game| game.phase != Phase::Lost) {
        for side in 0..2 {
            let controls = computers[side].control(&games[side], &STRENGTHS[strengths[side]]);
            games[side].step(controls);
        }
        let [first, second] = &mut games;
        first.attack(second);
        second.attack(first);
    }
    (games[0].phase != Phase::Lost, games[0].longest_chain)
}

/// The wins of the first side, and the games in which it made a chain of four or more.
fn series(strengths: [usize; 2], games: u16) -> (usize, usize) {
    let results = Vec::from_iter((0..games).map(|seed| duel(strengths, seed)));
    let wins = results.iter().filter(|result| result.0).count();
    let long_chains = results.iter().filter(|result| result.1 >= 4).count();
    println!("{strengths:?}: {wins} wins of {games}, {long_chains} with a chain of four");
    (wins, long_chains)
}

#[test]
fn the_strongest_builds_chains_of_four_and_beats_the_weakest() {
    let (wins, long_chains) = series([2, 0], 10);
    assert!(wins >= 9 && long_chains >= 8);
}

#[test]
#[ignore = "plays 300 games"]
fn each_strength_beats_those_below_it() {
    let [(wins, long_chains), (hard, _), (normal, _)] =
        [[2, 0], [2, 1], [1, 0]].map(|strengths| series(strengths, 100));
    assert!(wins >= 90 && long_chains >= 80 && hard >= 65 && normal >= 65);
}
