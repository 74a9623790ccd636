//! Rensa: pairs of dumplings fall under the harvest moon. Four of a colour pop, and what falls into
//! the gap may pop in turn.

#![no_std]
#![forbid(unsafe_code)]

pub mod rules;
mod scenery;
mod screens;
mod sounds;
mod view;

use rules::field::{Spot, Step, TOP_ROW};
use rules::pair::{ANTICLOCKWISE, CLOCKWISE};
use rules::{Fall, Game};
use screens::{BEST_CHAIN, HIGH_SCORE};
use view::View;
use x4k_sdk::prelude::*;

const DEMO: Demo = demo!("assets/demo.txt");
/// The demo was recorded with these pairs.
const DEMO_SEED: u32 = 7;

/// A pile that reaches this spot is close to blocking the entry.
const DANGER: Spot = Spot::new(TOP_ROW + 3, 2);

pub fn main() {
    screen::set_mode(Mode::Square256x256);
    screen::set_depth(screen::Depth::Colours256);
    pad::set_repeat(9, 2);
    view::load_art();
    let mut first_level = 1;
    loop {
        let is_demo = !screens::title(&mut first_level);
        screens::open_play();
        if is_demo {
            random::seed(DEMO_SEED);
            DEMO.play();
        } else {
            random::stir();
        }
        play(if is_demo { 1 } else { first_level }, is_demo);
        screen::fade_out();
    }
}

fn play(first_level: u16, is_demo: bool) {
    let (mut game, mut view) = (Game::at_level(first_level), View::NEW);
    let old_high_score = HIGH_SCORE.get();
    while game.next_pair() {
        screens::show_figures(&game);
        if game.field[DANGER].is_some() {
            scenery::WORRIED.load();
            sound::set_music_tempo(sounds::HASTY_TEMPO);
        } else {
            scenery::CALM.load();
            sound::set_music_tempo(sounds::TEMPO);
        }
        view.bring_in_pair();
        frame::wait(1);

        while steer(&mut game, &mut view) {
            view.show_pair(&game);
            if is_demo {
                if !pad::demo_playing() {
                    return;
                }
                screens::DEMO_NOTICE.blink();
            }
        }
        run_chain(&mut game, &mut view);
        if !is_demo {
            HIGH_SCORE.raise(game.score);
            BEST_CHAIN.raise(game.chain.into());
        }
    }
    sounds::GAME_OVER.play();
    screens::show_figures(&game);
    view.collapse(&game);
    screens::game_over(game.score > old_high_score);
}

/// One frame of the player's control. Returns false once the pair has locked.
fn steer(game: &mut Game, view: &mut View) -> bool {
    let sideways = pad::step_x();
    if sideways != 0 && game.pair.shift(&game.field, Step::sideways(sideways)) {
        sounds::MOVE.play();
    }
    if pad::pressed(Buttons::A | Buttons::B) {
        let quarters = if pad::pressed(Buttons::A) {
            CLOCKWISE
        } else {
            ANTICLOCKWISE
        };
        if game.pair.turn(&game.field, quarters) {
            sounds::TURN.play();
        } else {
            sounds::REFUSAL.play();
        }
    }
    match game.fall(pad::held(Buttons::DOWN)) {
        Fall::Steered => {}
        Fall::Scored => screens::show_score(game),
        Fall::Locked => {
            view.land_pair(&game.pair);
            return false;
        }
    }
    true
}

fn run_chain(game: &mut Game, view: &mut View) {
    let level = game.level();
    loop {
        game.field.settle(|from, to| view.drop_blob(from, to));
        view.show_falling(game);
        let points = game.start_pop();
        // Searching a full field, or writing large letters, is a frame's work by itself.
        frame::wait(1);
        if points == 0 {
            break;
        }
        scenery::CHEERING.load();
        view.show_flashing(game);
        sounds::POP.play_transposed(2 * game.chain as i8);
        screens::CHAIN_NOTICE
            .show()
            .number(game.chain.into())
            .number(points);
        screens::show_score(game);
        frame::wait(1);
        view.show_bursting(game);
        game.finish_pop();
        frame::wait(1);
    }
    if game.chain != 0 {
        screens::CHAIN_NOTICE.erase();
    }
    if game.award_all_clear() {
        sounds::ALL_CLEAR.play();
        view.announce(game, screens::ALL_CLEAR_NOTICE);
    }
    if game.level() != level {
        sounds::LEVEL_UP.play();
        view.announce(game, screens::LEVEL_UP_NOTICE);
    }
}
