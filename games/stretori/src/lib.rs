//! Stretori: take runs of consecutive digits until the board is empty.
//!
//! It has no asset bank: levels, texts and sounds are all inside the 4096 bytes.
#![no_std]
#![forbid(unsafe_code)]

pub mod levels;
pub mod rules;
mod view;

use x4k_sdk::mouse::Button;
use x4k_sdk::prelude::*;

use levels::{COLOURS, LEVELS, NAMES};
use rules::{CELLS, EMPTY, Game, Run, Survey};
use view::{FLIGHT_FRAMES, Look, TILE_DOTS};

/// The player's own level comes after the eight.
const OWN_LEVEL: u8 = LEVELS.len() as u8;
/// One bit for each level.
const CLEARED: Record = Record::new(0);

const TUNE: Music = mml_music!(
    "t96 A: @epiano v10 l8 L [cegb]2 [<a>ceg]2 [<fa>ce]2 [<gb>de]2
     B: @bass v11 o2 l4 L c. c8 r g <a. a8 r >e <f. f8 r >c <g. g8 r b
     C: @flute v10 o5 l4 L r1 r1 r1 r1 e. g8 b2 a g e c d. e8 c <a b >d g2
     D: @hat v7 l8 L r c"
);
const TICK: Effect = mml!("@marimba o5 c16");
const TAKE: Effect = mml!("@chime o5 l32 ceg>c4");
const BUZZ: Effect = mml!("@buzz c8");
const FANFARE: Effect = mml!("@bell o5 l12 [ceg kr2]3 >c2");

const BOARD_PANELS: Text = text!(
    "{at 24 24}{panel 207 207}{at 240 24}{panel 138 207}",
    "in program"
);

/// Where the player wants to go.
enum Next {
    Title,
    Level(u8),
}

pub fn main() {
    view::make_tiles();
    TUNE.play();
    let mut level = 0;
    loop {
        level = title(level);
        while let Next::Level(next) = play(level) {
            level = next;
        }
    }
}

fn confirmed() -> bool {
    pad::pressed(Buttons::A) || mouse::pressed(Button::Left)
}

fn cancelled() -> bool {
    pad::pressed(Buttons::B) || mouse::pressed(Button::Right) || keys::pressed() == Key::ESCAPE
}

fn restarted() -> bool {
    let both_buttons = mouse::held(Button::Left) && mouse::pressed(Button::Right);
    both_buttons || pad::pressed(Buttons::SELECT) || keys::pressed() == Key::R
}

fn typed_level() -> Option<u8> {
    keys::digit()?.checked_sub(1)
}

/// Returns the level to play.
fn title(mut level: u8) -> u8 {
    const LEFT: i16 = 48;
    const TOP: i16 = 160;
    view::begin_scene(
        COLOURS[0],
        text!(
            "{at 36 56}{panel 311 90}{at 36 152}{panel 311 96}",
            "in program"
        ),
    );
    text!(
        "{plain}{centre}{at 192 66}TAKE 3 TO 6 DIGITS IN LINE THAT ARE\nCONSECUTIVE, IN ANY ORDER\
         {ink sky}{at 192 220}STICK OR MOUSE, THEN A OR CLICK\nGOLD: CLEARED    ?: YOUR OWN",
        "in program"
    )
    .show();
    loop {
        let cleared = CLEARED.get() as u16;
        view::put_name(12, Look::Gold);
        show_example();
        for each in 0..=OWN_LEVEL {
            let x = LEFT + i16::from(each) * i16::from(TILE_DOTS);
            let face = if each == OWN_LEVEL {
                view::QUESTION_MARK
            } else {
                each + 1
            };
            view::put_tile(
                x,
                TOP,
                face,
                if cleared >> each & 1 == 0 {
                    Look::Ivory
                } else {
                    Look::Gold
                },
            );
            if each == level {
                view::put_cursor(x, TOP);
            }
        }
        text!("{large}{ink yellow}{at 192 198}{}", "in program")
            .show()
            .choice(NAMES, level);
        view::present();
        level = match mouse::cell(LEFT, TOP, TILE_DOTS, OWN_LEVEL + 1, 1) {
            Some(pointed) if mouse::moved() => pointed,
            _ => pad::choose_x(level, OWN_LEVEL + 1),
        };
        if let Some(typed) = typed_level() {
            return typed;
        }
        if confirmed() || pad::pressed(Buttons::START) {
            return level;
        }
    }
}

/// One row, in which each run that can be taken is lifted in turn.
fn show_example() {
    const DIGITS: [u8; 6] = [6, 1, 3, 2, 5, 4];
    const RUNS: [(u8, u8); 4] = [(1, 3), (2, 5), (1, 5), (0, 5)];
    let (first, last) = RUNS[usize::from(frame::count() / 128 % 4)];
    for (column, digit) in (0..).zip(DIGITS) {
        let x = 96 + i16::from(column * TILE_DOTS);
        let is_lifted = (first..=last).contains(&column);
        view::put_tile(
            x,
            96,
            digit,
            if is_lifted { Look::Hollow } else { Look::Ivory },
        );
        if is_lifted {
            view::put_bouncing(x, 93, digit, Look::Gold);
        }
    }
}

fn show_panel(level: u8, digits_left: u8, is_dead_end: bool) {
    text!(
        "{plain}{centre}{ink sky}{at 308 34}LEVEL {}{at 308 76}DIGITS LEFT\
         {large}{ink yellow}{at 308 46}{}{wide}{ink white}{at 308 88}{02}\
         {large}{ink red}{at 308 118}{}{plain}{ink silver}",
        "in program"
    )
    .show()
    .number((level + 1).into())
    .choice(NAMES, level)
    .number(digits_left.into())
    .choice(
        text!("               \nDEAD END: UNDO!", "in program"),
        is_dead_end.into(),
    );
}

/// Lets the player enter a level, starting from the one that they entered last.
fn edit() -> Game {
    let mut game = Game::new(&LEVELS[0]);
    save::load(&mut game.digits);
    view::begin_scene(COLOURS[usize::from(OWN_LEVEL)], BOARD_PANELS);
    let mut cursor = 0;
    loop {
        let survey = game.survey();
        show_panel(OWN_LEVEL, survey.digits_left, false);
        text!(
            "{at 248 152}A, B, 0-9:DIGIT\nSPACE: NO DIGIT\n\nSTART, OR CLICK\nHERE: PLAY",
            "in program"
        )
        .show();
        let digit = loop {
            view::present_board(&game, &survey, cursor, None, FLIGHT_FRAMES);
            cursor = view::steer(cursor);
            let clicked_panel = mouse::pressed(Button::Left) && view::cell_under_mouse().is_none();
            if (pad::pressed(Buttons::START) || clicked_panel) && survey.digits_left > 0 {
                save::store(&game.digits);
                return game;
            }
            let old = game.digit(cursor.into());
            match keys::digit() {
                Some(digit) => break digit,
                None if keys::pressed() == Key::SPACE => break EMPTY,
                None if confirmed() => break (old + 1) % (EMPTY + 1),
                None if cancelled() => break (old + EMPTY) % (EMPTY + 1),
                None => {}
            }
        };
        TICK.play_transposed(digit as i8);
        game.digits[usize::from(cursor)] = digit;
        if keys::typed() != 0 {
            cursor = (cursor + 1) % CELLS;
        }
    }
}

/// What the player does to the board.
enum Action {
    Take(Run),
    Undo,
    Restart,
    GoTo(u8),
}

fn play(level: u8) -> Next {
    TAKE.play();
    let mut game = LEVELS.get(usize::from(level)).map_or_else(edit, Game::new);
    view::begin_scene(COLOURS[usize::from(level)], BOARD_PANELS);
    text!("{plain}{ink silver}{at 248 152}A, CLICK: MARK\n EACH END\nB, ESC: UNDO\nSELECT,R: RESET\nSTART: PAUSE", "in program")
        .show();
    let mut cursor = 14;
    let mut flight = FLIGHT_FRAMES;
    loop {
        let survey = game.survey();
        show_panel(level, survey.digits_left, survey.is_dead_end);
        if survey.digits_left == 0 {
            (0..FLIGHT_FRAMES)
                .for_each(|flight| view::present_board(&game, &survey, CELLS, None, flight));
            return ending(level);
        }
        if survey.is_dead_end {
            BUZZ.play();
        }
        let action = choose_action(&game, &survey, &mut cursor, flight);
        flight = FLIGHT_FRAMES;
        match action {
            Action::Take(run) => {
                TAKE.play_transposed(12 - (survey.digits_left / 2) as i8);
                game.take(run);
                flight = 0;
            }
            Action::Undo => {
                TICK.play_transposed(-5);
                if !game.undo() {
                    return Next::Title;
                }
            }
            Action::Restart => {
                TICK.play_transposed(-12);
                while game.undo() {}
            }
            Action::GoTo(level) => return Next::Level(level),
        }
    }
}

fn choose_action(game: &Game, survey: &Survey, cursor: &mut u8, mut flight: u8) -> Action {
    // The end of the run that has been marked.
    let mut anchor = None;
    loop {
        let selection = anchor
            .and_then(|anchor| Run::between(anchor, *cursor).or(Run::between(anchor, anchor)));
        view::present_board(game, survey, *cursor, selection, flight);
        flight = flight.saturating_add(1);
        frame::pause_on_start(text!("{ink yellow}{at 248 216}PAUSED", "in program"));
        *cursor = view::steer(*cursor);
        if let Some(level) = typed_level() {
            return Action::GoTo(level);
        } else if restarted() {
            return Action::Restart;
        } else if cancelled() {
            if anchor.take().is_none() {
                return Action::Undo;
            }
            TICK.play_transposed(-5);
        } else if confirmed() {
            anchor = match selection {
                Some(run) if game.can_take(run) => return Action::Take(run),
                None if game.digit((*cursor).into()) != EMPTY => Some(*cursor),
                _ => None,
            };
            (if anchor.is_some() { TICK } else { BUZZ }).play();
        }
    }
}

fn ending(level: u8) -> Next {
    let cleared = CLEARED.get() as u16 | 1 << level;
    CLEARED.set(cleared.into());
    FANFARE.play();
    view::begin_scene(COLOURS[usize::from(level)], text!("", "in program"));
    let all_cleared = cleared as u8 == u8::MAX;
    text!(
        "{plain}{ink sky}{paper navy}{at 32 96}{panel 320 76}{centre}{at 192 152}A OR CLICK: GO ON\
         {wide}{scale 2}{ink yellow}{shadow maroon}{at 192 108}{}",
        "in program"
    )
    .show()
    .choice(text!("CLEAR!\nALL CLEAR", "in program"), all_cleared.into());
    loop {
        view::put_name(48, Look::Gold);
        view::put_confetti();
        view::present();
        if frame::any_pressed() {
            return if level + 1 < OWN_LEVEL {
                Next::Level(level + 1)
            } else {
                Next::Title
            };
        }
    }
}
