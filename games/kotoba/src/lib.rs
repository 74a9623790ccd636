//! Kotoba: a crossword duel, in Japanese or English.
#![no_std]
#![forbid(unsafe_code)]

pub mod computer;
pub mod dictionary;
mod entry;
pub mod language;
pub mod letters;
pub mod romaji;
pub mod rules;
mod view;

use x4k_sdk::prelude::*;

use computer::STRENGTHS;
use language::{LANGUAGES, OPENINGS};
use letters::Word;
use romaji::Romaji;
use rules::{Duel, Move, Outcome};
use view::{Message, Table};

const IDLE_FRAMES_BEFORE_DEMO: u16 = 600;

/// Openings come round in turn.
const GAMES_BEGUN: Record = Record::new(0);
const WINS: Record = Record::new(1);
const BEST_SCORE: Record = Record::new(2);

const TICK: Effect = mml!("@koto o5 d16", "in assets");
const REFUSE: Effect = mml!("@buzz c16 r32 c8", "in assets");
const STONE: Effect = mml!("A: @click c16 B: @marimba o4 g8", "in assets");

/// What the title screen's three lines are set to.
#[derive(Clone, Copy)]
struct Options([u8; 3]);

impl Options {
    const CHOICES: [u8; 3] = [LANGUAGES.len() as u8, 1 + STRENGTHS.len() as u8, 2];

    fn language(self) -> u8 {
        self.0[0]
    }

    /// 0 is a second player, and the rest are the computer's strengths.
    fn opponent(self) -> u8 {
        self.0[1]
    }

    fn is_typing(self) -> bool {
        self.0[2] != 0
    }
}

pub fn main() {
    let mut options = Options([0, 1, 0]);
    loop {
        let is_demo = !title(&mut options);
        play(options, is_demo);
    }
}

/// Returns whether the player has asked for a game.
fn title(options: &mut Options) -> bool {
    keys::set_typing(false);
    view::begin_scene(picture!("assets/title.png"));
    music!("assets/tune.mml").play();
    let (mut line, mut idle_frames) = (0, 0);
    text!(
        "{plain}{centre}{ink black}{at 192 98}Start each word on a letter that is there.\nThe longer the word, the more it scores.\
         {left}{large}{at 72 128}Language\nOpponent\nSpell with\
         {small}{centre}{ink navy}{at 192 218}Wins over the computer {}   Best score {}"
    )
    .show()
    .number(WINS.get())
    .number(BEST_SCORE.get());
    while idle_frames < IDLE_FRAMES_BEFORE_DEMO {
        if idle_frames == 0 {
            text!("{plain}{large}{ink maroon}{at 184 128}{}{at 184 148}{}{at 184 168}{}")
                .show()
                .choice(text!("◀ English  ▶\n◀ にほんご ▶"), options.language())
                .choice(
                    text!("◀ A friend ▶\n◀ Easy     ▶\n◀ Normal   ▶\n◀ Hard     ▶"),
                    options.opponent(),
                )
                .choice(
                    text!("◀ Stick    ▶\n◀ Keyboard ▶"),
                    options.is_typing().into(),
                );
        }
        text!("{plain}{large}{centre}{ink maroon}{at 192 194}Press A or START").blink();
        view::put_pointer(52, 128 + 20 * i16::from(line));
        frame::present();
        idle_frames += 1;
        if pad::pressed(Buttons::A | Buttons::START) {
            return true;
        }
        if pad::repeated(Buttons::STICK) {
            TICK.play();
            line = pad::choose_y(line, 3);
            let line = usize::from(line);
            options.0[line] = pad::choose_x(options.0[line], Options::CHOICES[line]);
            idle_frames = 0;
        }
    }
    false
}

/// In a demo the computer plays both sides, until something is pressed.
fn play(options: Options, is_demo: bool) {
    let language = &LANGUAGES[usize::from(options.language())];
    let games = GAMES_BEGUN.get();
    if !is_demo {
        GAMES_BEGUN.set(games + 1);
        keys::set_typing(options.is_typing());
    }
    random::stir();
    let mut duel = Duel::new(
        language.dictionary,
        &language.openings[games as usize % OPENINGS],
    );
    let mut table = Table::new(language);
    let mut next = Move::default();
    let outcome = loop {
        next.word = Word::default();
        view::show_scores(&duel, options.opponent());
        table.draw(&duel, &next, Romaji::default());
        if let Some(outcome) = duel.outcome() {
            break outcome;
        }
        let has_word = if is_demo || duel.is_second && options.opponent() > 0 {
            view::say(Message::Thinking as u8);
            computer::choose(
                &duel,
                &STRENGTHS[usize::from(options.opponent().saturating_sub(1))],
                &mut next,
            )
        } else {
            entry::ask(&duel, language, &mut table, &mut next, options.is_typing())
        };
        if has_word {
            table.lay_down(&duel, &next);
            duel.play(&next);
        } else {
            REFUSE.play();
            view::say(Message::Passed as u8);
            duel.pass();
        }
        if frame::wait_for_press(if is_demo || !has_word { 80 } else { 10 }) && is_demo {
            return;
        }
    };

    if !is_demo {
        BEST_SCORE.raise(duel.scores[0].into());
        if outcome == Outcome::FirstWins && options.opponent() > 0 {
            WINS.set(WINS.get() + 1);
        }
    }
    music!("assets/ending.mml").play();
    view::show_outcome(outcome);
    frame::wait(40);
    frame::wait_for_press(if is_demo { 200 } else { u16::MAX });
}
