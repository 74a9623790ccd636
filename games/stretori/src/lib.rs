//! Stretori: take runs of consecutive digits until the board is empty.
//!
//! It has no asset bank: levels, texts and sounds are all inside the 4096 bytes.
#![no_std]

pub mod levels;
pub mod rules;
mod view;

use x4k_sdk::mouse::Button;
use x4k_sdk::prelude::*;

use levels::{COLOURS, LEVELS, NAMES};
use rules::{CELLS, EMPTY, Game, Run};
use view::{FLIGHT_FRAMES, Look, TILE_DOTS};

/// The player's own level comes after the eight.
const OWN_LEVEL: u8 = LEVELS.len() as u8;
/// One bit for each level.
const CLEARED: Record = Record::new(0);

const TICK: Effect = mml!("@marimba o5 c16");
const TAKE: Effect = mml!("@chime o5 l32 ceg>c4");
const BUZZ: Effect = mml!("@buzz c8");
const FANFARE: Effect = mml!("@bell o5 l12 [ceg kr2]3 >c2");

/// Where the player wants to go.
enum Next {
    Title,
    Level(u8),
}

pub fn main() {
    view::make_tiles();
    mml_music!("t80 @epiano v10 l8 L [cegb]2 [<a>ceg]2 [<fa>ce]2 [<gb>de]2").play();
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

fn typed_level() -> Option<u8> {
    keys::digit()?.checked_sub(1)
}

/// Returns the level to play.
fn title(mut level: u8) -> u8 {
    const LEFT: i16 = 48;
    const TOP: i16 = 144;
    view::begin_scene(COLOURS[0]);
    text!(
        "{plain}{centre}{shadow black}{large}{at 192 72}TAKE 3 TO 6 DIGITS IN LINE\nTHAT MAKE A STRAIGHT\n{ink yellow}\
         ● 132   ● 613254   × 54\
         {small}{ink white}{at 192 214}STICK OR MOUSE: MOVE   A OR CLICK: PICK\nGOLD: CLEARED   ?: YOUR OWN",
        "in program"
    )
    .show();
    loop {
        let cleared = CLEARED.get() as u16;
        view::put_name(24, Look::Gold);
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
        text!("{large}{at 192 184}{}", "in program")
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

/// The state of the panel's last line.
#[derive(Clone, Copy)]
enum Notice {
    None,
    DeadEnd,
}

fn show_panel(level: u8, digits_left: u8, notice: Notice) {
    text!(
        "{plain}{centre}{shadow black}{at 308 32}LEVEL {}{large}{at 308 44}{}\
         {small}{at 308 76}DIGITS LEFT{wide}{at 308 88}{02}{ink yellow}{large}{at 308 116}{}{plain}{shadow black}",
        "in program"
    )
    .show()
    .number((level + 1).into())
    .choice(NAMES, level)
    .number(digits_left.into())
    .choice(text!("          \nDEAD END!", "in program"), notice as u8);
}

/// Lets the player enter a level, starting from the one that they entered last.
fn edit() -> Game {
    let mut game = Game::new(&LEVELS[0]);
    save::load(&mut game.digits);
    view::begin_scene(COLOURS[usize::from(OWN_LEVEL)]);
    let mut cursor = 0;
    loop {
        let survey = game.survey();
        show_panel(OWN_LEVEL, survey.digits_left, Notice::None);
        text!(
            "{at 244 152}A, B, 0-9: DIGIT\nSPACE: NONE\n\nSTART, OR CLICK\nHERE: PLAY",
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

fn play(level: u8) -> Next {
    TAKE.play();
    let mut game = match LEVELS.get(usize::from(level)) {
        Some(digits) => Game::new(digits),
        None => edit(),
    };
    view::begin_scene(COLOURS[usize::from(level)]);
    let mut cursor = 14;
    let mut flight = FLIGHT_FRAMES;
    loop {
        let survey = game.survey();
        show_panel(
            level,
            survey.digits_left,
            if survey.is_dead_end {
                Notice::DeadEnd
            } else {
                Notice::None
            },
        );
        text!(
            "{at 244 152}A, CLICK: MARK\nEACH END\nB, ESC: UNDO\nSELECT, R: RESET\nSTART: PAUSE",
            "in program"
        )
        .show();
        if survey.is_dead_end {
            BUZZ.play();
        }
        // Until the board changes.
        let mut anchor = None;
        loop {
            let selection = anchor
                .and_then(|anchor| Run::between(anchor, cursor).or(Run::between(anchor, anchor)));
            view::present_board(&game, &survey, cursor, selection, flight);
            if flight < FLIGHT_FRAMES {
                flight += 1;
            } else if survey.digits_left == 0 {
                return ending(level);
            }
            frame::pause_on_start(text!("{at 244 224}PAUSED", "in program"));
            cursor = view::steer(cursor);
            if let Some(level) = typed_level() {
                return Next::Level(level);
            }
            let both_buttons = mouse::held(Button::Left) && mouse::pressed(Button::Right);
            if both_buttons || pad::pressed(Buttons::SELECT) || keys::pressed() == Key::R {
                while game.undo() {}
            } else if cancelled() {
                if anchor.is_none() && !game.undo() {
                    return Next::Title;
                }
            } else if confirmed() {
                match selection {
                    Some(run) if game.can_take(run) => {
                        TAKE.play_transposed(12 - (survey.digits_left / 2) as i8);
                        game.take(run);
                        flight = 0;
                        break;
                    }
                    None if game.digit(cursor.into()) != EMPTY => {
                        TICK.play();
                        anchor = Some(cursor);
                    }
                    _ => {
                        BUZZ.play();
                        anchor = None;
                    }
                }
                continue;
            } else {
                continue;
            }
            TICK.play_transposed(-5);
            flight = FLIGHT_FRAMES;
            break;
        }
    }
}

fn ending(level: u8) -> Next {
    let cleared = CLEARED.get() as u16 | 1 << level;
    CLEARED.set(cleared.into());
    FANFARE.play();
    view::begin_scene(COLOURS[usize::from(level)]);
    let all_cleared = cleared as u8 == u8::MAX;
    text!("{plain}{centre}{shadow black}{at 192 208}A OR CLICK{wide}{scale 2}{ink yellow}{at 192 112}{}", "in program")
        .show()
        .choice(text!("CLEAR!\nALL CLEAR!", "in program"), all_cleared.into());
    loop {
        view::put_name(56, Look::Gold);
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
