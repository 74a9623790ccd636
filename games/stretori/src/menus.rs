//! The screens that choose a board: the title, the endless boards' number, and the editor.

use x4k_sdk::mouse::Button;
use x4k_sdk::prelude::*;

use crate::endless::Number;
use crate::input::{changed_digit, confirmed, typed_level};
use crate::levels::{ENDLESS, LEVELS, NAMES, OWN_LEVEL};
use crate::records;
use crate::rules::{CELLS, EMPTY, Game};
use crate::sounds::TICK;
use crate::view::{self, FLIGHT_FRAMES, Look, TILE_DOTS};

fn begin_menu(level: u8) {
    view::begin_scene(
        level,
        text!(
            "{at 24 56}{panel 335 90}{at 24 152}{panel 335 96}",
            "in program"
        ),
    );
}

/// Returns the level to play.
pub fn title(mut level: u8) -> u8 {
    const FACES: [u8; 10] = [1, 2, 3, 4, 5, 6, 7, 8, view::QUESTION_MARK, view::INFINITY];
    begin_menu(0);
    text!(
        "{plain}{centre}{at 192 66}TAKE 3 TO 6 DIGITS IN LINE THAT ARE\nCONSECUTIVE, IN ANY ORDER\
         {ink sky}{at 192 220}A OR CLICK: PLAY\nGOLD: CLEARED",
        "in program"
    )
    .show();
    loop {
        show_example();
        text!("{large}{ink yellow}{at 192 198}{}", "in program")
            .show()
            .choice(NAMES, level);
        level = view::present_menu(&FACES, records::CLEARED.get() as u16, level);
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
    for column in 0..6 {
        let digit = DIGITS[usize::from(column)];
        let x = 96 + i16::from(column * TILE_DOTS);
        let is_lifted = first <= column && column <= last;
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

/// Offers a new board's number, which the player may change or turn down.
pub fn choose_number() -> Option<Number> {
    const GO: u8 = 5;
    begin_menu(ENDLESS);
    text!(
        "{plain}{centre}{at 192 66}SHARE OR TYPE A NUMBER\nGOLD: THE GRADE\nCLEAR WITH NO UNDO TO GO UP\
         {ink sky}{at 192 220}A, B, 0-9:DIGIT\nSTART OR >: PLAY{large}{ink yellow}{at 192 118}CLEARED: {}",
        "in program"
    )
    .show()
    .number(records::ENDLESS_CLEARED.get());
    random::stir();
    let mut faces = [view::ARROW; 6];
    for face in &mut faces[..usize::from(GO)] {
        *face = random::below(10) as u8;
    }
    faces[0] = records::GRADE.get() as u8;
    let mut cursor = GO;
    loop {
        cursor = view::present_menu(&faces, 1, cursor);
        let is_typing = keys::digit().is_some();
        if is_typing {
            cursor %= GO;
        }
        if pad::pressed(Buttons::START) || cursor == GO && confirmed() {
            let digits = faces[1..usize::from(GO)].iter();
            return Some(Number {
                grade: faces[0],
                serial: digits.fold(0, |serial, &digit| serial * 10 + u16::from(digit)),
            });
        }
        let face = &mut faces[usize::from(cursor)];
        if let Some(digit) = changed_digit(*face, 10) {
            if cursor == GO {
                return None;
            }
            TICK.play_transposed(digit as i8);
            *face = digit;
            cursor += u8::from(is_typing);
        }
    }
}

/// Lets the player enter a level, starting from the one that they entered last.
pub fn edit() -> Game {
    let mut game = Game::new(&LEVELS[0]);
    save::load(&mut game.digits);
    view::begin_board(OWN_LEVEL);
    let mut cursor = 0;
    loop {
        let survey = game.survey();
        view::show_count(survey.digits_left, false);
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
                records::best_time(OWN_LEVEL).set(0);
                return game;
            }
            if keys::pressed() == Key::SPACE {
                break EMPTY;
            }
            if let Some(digit) = changed_digit(game.digit(cursor.into()), EMPTY + 1) {
                break digit;
            }
        };
        TICK.play_transposed(digit as i8);
        game.digits[usize::from(cursor)] = digit;
        if keys::typed() != 0 {
            cursor = (cursor + 1) % CELLS;
        }
    }
}
