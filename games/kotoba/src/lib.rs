//! Kotoba: a crossword duel, in Japanese or English.
#![no_std]
#![forbid(unsafe_code)]

pub mod computer;
pub mod dictionary;
mod entry;
mod input;
pub mod language;
pub mod letters;
pub mod opening;
pub mod romaji;
pub mod rules;
mod sounds;
mod title;
mod view;

use x4k_sdk::prelude::*;
use x4k_sdk::screen::Depth;

use computer::{Missed, STRENGTHS};
use entry::Answer;
use language::{CLASSIC_OPENINGS, LANGUAGES};
use letters::Word;
use rules::{Duel, Move, Outcome};
use title::{GAMES_BEGUN, Options, WINS};
use view::{Message, Table};

/// For each side, in a game.
const HINTS: u8 = 2;
/// The music quickens when the leader is within about one long word of winning.
const ENDGAME_MARGIN: u8 = 12;

pub fn main() {
    screen::set_depth(Depth::Colours256);
    let mut options = Options::load();
    loop {
        let is_demo = !title::run(&mut options);
        play(&options, is_demo);
    }
}

/// In a demo the computer plays both sides, until something is pressed.
fn play(options: &Options, is_demo: bool) {
    let language = &LANGUAGES[usize::from(options.language())];
    let games = GAMES_BEGUN.get();
    if !is_demo {
        GAMES_BEGUN.set(games + 1);
        options.store();
        keys::set_typing(true);
        sounds::DUEL.play();
    }
    random::stir();
    let mut duel = Duel::new(language.dictionary, if options.is_large() { 8 } else { 6 });
    if options.is_classic() {
        opening::classic(
            &mut duel,
            &language.classic_openings[games as usize % CLASSIC_OPENINGS],
        );
    } else {
        opening::scatter(&mut duel, language);
    }
    let mut table = Table::new(language, &duel);
    let mut next = Move::default();
    // With no letters yet, this puts the cursor on the first stone.
    duel.find_place(&mut next, 0);
    let mut hints = [HINTS; 2];
    let mut missed = Missed::default();
    let mut is_endgame = false;
    let outcome = loop {
        next.word = Word::default();
        view::show_scores(&duel, options.opponent());
        table.draw(&duel, &next);
        table.show_words(&duel);
        if let Some(outcome) = duel.outcome() {
            break outcome;
        }
        let lead = duel.scores[0].abs_diff(duel.scores[1]);
        if duel.empty_cells < lead + ENDGAME_MARGIN && !core::mem::replace(&mut is_endgame, true) {
            sounds::ENDGAME.play();
        }
        let answer = if is_demo || duel.mover() == 1 && options.opponent() > 0 {
            table.say(if is_demo {
                Message::Demo
            } else {
                Message::Thinking
            } as u8);
            table.linger(&duel, &next, if is_demo { 40 } else { 1 });
            let strength = &STRENGTHS[usize::from(options.opponent().saturating_sub(1))];
            if computer::choose(&duel, strength, &mut next) {
                Answer::Word
            } else {
                Answer::Pass
            }
        } else {
            entry::ask(
                &duel,
                &mut table,
                &mut next,
                &mut hints[usize::from(duel.mover())],
            )
        };
        let is_reviewed = duel.mover() == 0 && !is_demo;
        match answer {
            Answer::Word => {
                table.lay_down(&duel, &next);
                if is_reviewed {
                    missed.review(&duel, next.word.length);
                }
                duel.play(&next);
            }
            Answer::Pass => {
                sounds::REFUSE.play();
                table.say(Message::Passed as u8);
                table.linger(&duel, &next, 70);
                if is_reviewed {
                    missed.review(&duel, 0);
                }
                duel.pass();
            }
            Answer::Quit => return,
        }
        if is_demo && table.was_pressed {
            return;
        }
    };

    let mut message = Message::Over;
    if hints[0] < HINTS {
        message = Message::OverWithHints;
    } else if !is_demo {
        let (best, score) = (options.best_score(), duel.scores[0].into());
        if score > best.get() {
            best.set(score);
            message = Message::OverWithBestScore;
        }
        if outcome == Outcome::FirstWins && options.opponent() > 0 {
            for wins in [WINS, options.wins()] {
                wins.set(wins.get() + 1);
            }
        }
    }
    table.say(message as u8);
    let is_celebrated = outcome == Outcome::FirstWins || options.opponent() == 0;
    if is_celebrated {
        sounds::VICTORY
    } else {
        sounds::DEFEAT
    }
    .play();
    view::show_outcome(outcome);
    if missed.gain > 0 {
        table.show_missed(&missed);
    }
    let mut frames: u16 = 0;
    while !(frames > 60 && frame::any_pressed() || frames > 250 && is_demo) {
        if is_celebrated {
            view::put_petals();
        }
        view::present();
        frames = frames.saturating_add(1);
    }
}
