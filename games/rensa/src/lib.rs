//! Rensa: pairs of dumplings fall under the harvest moon. Four of a colour pop, and what falls into
//! the gap may pop in turn.

#![no_std]
#![forbid(unsafe_code)]

mod modes;
pub mod rules;
mod scenery;
mod screens;
mod sounds;
mod view;

use modes::{DEMO, ENTRIES, Entry, FIRST_PUZZLE};
use rules::computer::Computer;
use rules::field::{Spot, TOP_ROW};
use rules::pair::{ANTICLOCKWISE, CLOCKWISE};
use rules::{Controls, DANGER, Game, Phase};
use screens::{BEST_CHAIN, HIGH_SCORE, Menu};
use view::View;
use x4k_sdk::pad::Pad;
use x4k_sdk::prelude::*;

/// The danger tune goes on until the pile is below this spot, so that the tunes do not alternate.
const RELIEF: Spot = Spot::new(TOP_ROW + 5, 2);
/// The frames that a lost field takes to sink.
const COLLAPSE_FRAMES: u16 = 64;
const ROUNDS_TO_WIN: u8 = 2;
const DEMO_PAIRS: u16 = 40;

pub fn main() {
    screen::set_mode(Mode::Square256x256);
    screen::set_depth(screen::Depth::Colours256);
    pad::set_repeat(9, 2);
    scenery::SPARKS.load();
    let mut menu = Menu::default();
    loop {
        let number = menu.choose();
        play_series(number, &mut menu);
        screen::fade_out();
    }
}

/// An endless game, the rounds of a match, or puzzles one after another.
fn play_series(mut number: u8, menu: &mut Menu) {
    // Of the first player.
    let (mut wins, mut losses) = (0, 0);
    loop {
        let entry = &ENTRIES[usize::from(number)];
        screen::fade_out();
        screens::open_play(entry.kind);
        if entry.is_versus {
            screens::show_tally(wins, losses);
        }
        let Some(has_won) = play(entry, number) else {
            return;
        };
        if has_won {
            wins += 1;
            scenery::CHEERING.load();
            sounds::VICTORY.play();
        } else {
            losses += 1;
            scenery::SAD.load();
            sounds::GAME_OVER.play();
        }
        if entry.is_versus {
            screens::show_tally(wins, losses);
        }
        let has_star = has_won && (entry.puzzle.is_some() || wins == ROUNDS_TO_WIN);
        screens::star(number).raise(has_star.into());
        screens::show_ending(entry.ending + u8::from(has_won));
        if entry.puzzle.is_some() {
            (wins, losses) = (0, 0);
            number += u8::from(has_won);
            if number == DEMO {
                return;
            }
            menu.point_at_puzzle(number - FIRST_PUZZLE);
        } else if !entry.is_versus || wins.max(losses) == ROUNDS_TO_WIN {
            return;
        }
    }
}

struct Player {
    game: Game,
    view: View,
}

impl Player {
    fn new(entry: &'static Entry, side: usize, seed: u16) -> Self {
        Self {
            game: Game::new(entry.level, entry.is_versus, seed),
            view: View::new(&entry.kind.layouts[side]),
        }
    }
}

/// Returns whether the first player won, or in the endless game set a record, unless they quit.
fn play(entry: &'static Entry, number: u8) -> Option<bool> {
    random::stir();
    let seed = random::below(0);
    let mut players = [Player::new(entry, 0, seed), Player::new(entry, 1, seed)];
    let sides = 1 + usize::from(entry.is_versus);
    let mut computer = Computer::NEW;
    let mut pairs = u16::MAX;
    if let Some(puzzle) = entry.puzzle {
        puzzle.set_up(&mut players[0].game);
        pairs = puzzle.turns;
    }
    let old_high_score = HIGH_SCORE.get();
    let mut is_in_danger = false;
    // Once a field is lost, only that side goes on, to sink.
    let mut loser = None;
    loop {
        for side in 0..sides {
            let Player { game, view } = &mut players[side];
            let controls = match entry.computers[side] {
                Some(strength) => computer.control(game, strength),
                None => read([Pad::First, Pad::Second][side]),
            };
            game.event = None;
            if loser.is_none_or(|loser| loser == side) {
                game.step(controls);
            }
            view.put(game, pairs.saturating_sub(game.turns));
            if game.phase == Phase::Lost {
                loser = Some(side);
                if game.time == COLLAPSE_FRAMES {
                    return Some(side == 1 || entry.is_ranked && game.score > old_high_score);
                }
            }
        }
        let [Player { game, .. }, rival] = &mut players;
        if entry.is_versus {
            game.attack(&mut rival.game);
            rival.game.attack(game);
        }
        if game.phase == Phase::Popping {
            if game.time == 4 {
                scenery::CHEERING.load();
            }
        } else if game.phase != Phase::Falling && game.time == 0 {
            if let Some(puzzle) = entry.puzzle {
                let is_solved = game.longest_chain >= puzzle.chain;
                screens::show_task(
                    number + 1 - FIRST_PUZZLE,
                    puzzle.chain,
                    pairs + 1 - game.turns,
                );
                if is_solved || game.turns > pairs {
                    return Some(is_solved);
                }
            } else if !entry.is_versus {
                if entry.is_ranked {
                    HIGH_SCORE.raise(game.score);
                    BEST_CHAIN.raise(game.longest_chain.into());
                }
                screens::show_figures(game);
            }
            is_in_danger = set_mood(game, is_in_danger, entry.kind.tune);
        }
        if number == DEMO {
            screens::DEMO_NOTICE.blink();
            if frame::any_pressed() || game.turns > DEMO_PAIRS || loser.is_some() {
                return None;
            }
        }
        scenery::put_rabbit(entry.kind.rabbit_x);
        view::blink();
        frame::present();
        for Player { game, view } in &mut players[..sides] {
            view.draw(game);
        }
        if number != DEMO && screens::either_pressed(Buttons::START) && screens::pause() {
            return None;
        }
    }
}

fn read(pad: Pad) -> Controls {
    let pressed = pad.pressed();
    Controls {
        sideways: pad.step_x(),
        quarters: if pressed.has(Buttons::A) {
            CLOCKWISE
        } else if pressed.has(Buttons::B) {
            ANTICLOCKWISE
        } else {
            0
        },
        hurried: pad.held().has(Buttons::DOWN),
    }
}

/// Suits the rabbit and the music to the height of the pile, and returns whether it is dangerous.
fn set_mood(game: &Game, was_in_danger: bool, calm_tune: Music) -> bool {
    let is_in_danger = game.board.field[if was_in_danger { RELIEF } else { DANGER }].is_some();
    let (rabbit, tune) = if is_in_danger {
        (scenery::WORRIED, sounds::DANGER)
    } else {
        (scenery::CALM, calm_tune)
    };
    rabbit.load();
    if is_in_danger != was_in_danger {
        tune.play();
    }
    is_in_danger
}
