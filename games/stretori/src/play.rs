//! One board, from its first move to its ending.

use x4k_sdk::mouse::Button;
use x4k_sdk::prelude::*;

use crate::endless::{self, Number, TOP_GRADE};
use crate::input::{cancelled, confirmed, restarted, typed_level};
use crate::levels::{ENDLESS, LEVELS, OWN_LEVEL};
use crate::rules::{CELLS, EMPTY, Game, Run, Survey};
use crate::sounds::{BUZZ, FANFARE, TAKE, TICK};
use crate::view::{self, FLIGHT_FRAMES};
use crate::{menus, records};

const FRAMES_A_SECOND: u16 = 55;

/// What the player does to the board.
enum Action {
    Take(Run),
    Undo,
    Restart,
    GoTo(u8),
}

struct Round {
    game: Game,
    cursor: u8,
    /// Frames since the last run was taken.
    flight: u8,
    frames: u16,
}

/// Returns the level that comes next, or nothing for the title.
pub fn play(level: u8) -> Option<u8> {
    TAKE.play();
    let mut number = Number::default();
    let game = match level {
        ENDLESS => {
            number = menus::choose_number()?;
            text!("{at 192 198}DEALING", "in program").show();
            endless::make(number)
        }
        OWN_LEVEL => menus::edit(),
        _ => Game::new(&LEVELS[usize::from(level)]),
    };
    view::begin_board(level);
    if level == ENDLESS {
        text!("{small}{ink sky}{at 308 34}BOARD {}-{04}", "in program")
            .show()
            .number(number.grade.into())
            .number(number.serial.into());
    }
    let best_time = records::best_time(level + number.grade);
    text!("{plain}{ink silver}{at 248 152}A, CLICK: MARK\n ENDS, OR DRAG\nB, ESC: UNDO\nSELECT,R: RESET\nSTART: PAUSE", "in program")
.show();
    show_best(best_time.get());
    let mut round = Round {
        game,
        cursor: 14,
        flight: FLIGHT_FRAMES,
        frames: 0,
    };
    let mut is_perfect = true;
    loop {
        let survey = round.game.survey();
        view::show_count(survey.digits_left, survey.is_dead_end);
        if survey.digits_left == 0 {
            for flight in 0..FLIGHT_FRAMES {
                view::present_board(&round.game, &survey, CELLS, None, flight);
            }
            break;
        }
        if survey.is_dead_end {
            BUZZ.play();
        }
        let action = round.choose_action(&survey);
        round.flight = FLIGHT_FRAMES;
        match action {
            Action::Take(run) => {
                TAKE.play_transposed(12 - (survey.digits_left / 2) as i8);
                round.game.take(run);
                round.flight = 0;
            }
            Action::Undo => {
                TICK.play_transposed(-5);
                if !round.game.undo() {
                    return None;
                }
                is_perfect = false;
            }
            Action::Restart => {
                TICK.play_transposed(-12);
                while round.game.undo() {
                    is_perfect = false;
                }
            }
            Action::GoTo(level) => return Some(level),
        }
    }
    if level == ENDLESS {
        records::ENDLESS_CLEARED.set(records::ENDLESS_CLEARED.get() + 1);
        let is_promoted = is_perfect && number.grade < TOP_GRADE;
        records::GRADE.set((number.grade + u8::from(is_promoted)).into());
    }
    show_best(best_time.lower(round.seconds()));
    ending(level, is_perfect)
}

fn show_best(seconds: u32) {
    text!("{at 248 136}BEST {5}", "in program")
        .show()
        .number(seconds);
}

impl Round {
    /// Counts the second that has begun, so that no time is 0, which is no record.
    fn seconds(&self) -> u32 {
        (self.frames / FRAMES_A_SECOND + 1).into()
    }

    fn tick(&mut self) {
        self.flight = self.flight.saturating_add(1);
        self.frames = self.frames.saturating_add(1);
        text!("{at 248 124}TIME {5}", "in program")
            .show()
            .number(self.seconds());
    }

    fn choose_action(&mut self, survey: &Survey) -> Action {
        // The end of the run that has been marked.
        let mut anchor = None;
        let mut selection = None;
        loop {
            view::present_board(&self.game, survey, self.cursor, selection, self.flight);
            self.tick();
            frame::pause_on_start(text!("{ink yellow}{at 248 216}PAUSED", "in program"));
            self.cursor = view::steer(self.cursor);
            selection = anchor.map(|anchor| {
                Run::between(anchor, self.cursor).unwrap_or(Run {
                    first: anchor,
                    last: anchor,
                    step: 1,
                })
            });
            let was_dragged =
                mouse::released(Button::Left) && anchor.is_some() && anchor != Some(self.cursor);
            if let Some(level) = typed_level() {
                return Action::GoTo(level);
            } else if restarted() {
                return Action::Restart;
            } else if cancelled() {
                if anchor.take().is_none() {
                    return Action::Undo;
                }
                TICK.play_transposed(-5);
            } else if confirmed() || was_dragged {
                anchor = match selection {
                    Some(run) if self.game.can_take(run) => return Action::Take(run),
                    None if self.game.digit(self.cursor.into()) != EMPTY => Some(self.cursor),
                    _ => None,
                };
                (if anchor.is_some() { TICK } else { BUZZ }).play();
            }
        }
    }
}

fn ending(level: u8, is_perfect: bool) -> Option<u8> {
    let cleared = records::CLEARED.get() | 1 << level;
    records::CLEARED.set(cleared);
    FANFARE.play();
    let verdict = if level < OWN_LEVEL && cleared as u8 == u8::MAX {
        2
    } else {
        is_perfect.into()
    };
    text!(
        "{plain}{ink sky}{paper navy}{at 40 88}{panel 175 76}{centre}{at 128 144}A OR CLICK: GO ON\
         {large}{scale 2}{ink yellow}{shadow maroon}{at 128 100}{}",
        "in program"
    )
    .show()
    .choice(text!("CLEAR!\nPERFECT!\nALL CLEAR", "in program"), verdict);
    loop {
        view::put_confetti();
        view::present();
        if frame::any_pressed() {
            return match typed_level() {
                None if level == OWN_LEVEL => None,
                None if level < OWN_LEVEL - 1 => Some(level + 1),
                None => Some(ENDLESS),
                typed => typed,
            };
        }
    }
}
