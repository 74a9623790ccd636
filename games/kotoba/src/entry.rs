//! A player's turn: choosing where to start, and spelling a word on the grid or the keyboard.

use x4k_sdk::prelude::*;

use crate::computer::{self, STRENGTHS};
use crate::language::{GRID_COLUMNS, Language};
use crate::letters::Word;
use crate::romaji::Romaji;
use crate::rules::{CELLS, Duel, Move, SIDE};
use crate::view::{self, ACTIONS, Message, Table};
use crate::{REFUSE, TICK};

/// The first five are the grid's last keys, in order.
#[derive(Clone, Copy)]
enum Action {
    Delete,
    Turn,
    Hint,
    Pass,
    Play,
    OpenGrid,
    Add(u8),
    Type(u8),
    Step(u8),
    Pause,
}

in_assets! {
    static GRID_ACTIONS: [Action; ACTIONS as usize] =
        [Action::Delete, Action::Turn, Action::Hint, Action::Pass, Action::Play];

    static KEY_ACTIONS: [(Key, Action); 11] = [
        (Key::BACKSPACE, Action::Delete),
        (Key::TAB, Action::Turn),
        (Key::SPACE, Action::Hint),
        (Key::DIGIT_0, Action::Pass),
        (Key::RETURN, Action::Play),
        (Key::KEYPAD_ENTER, Action::Play),
        (Key::ESCAPE, Action::Pause),
        (Key::RIGHT, Action::Step(1)),
        (Key::LEFT, Action::Step(CELLS - 1)),
        (Key::DOWN, Action::Step(SIDE)),
        (Key::UP, Action::Step(CELLS - SIDE)),
    ];
}

fn read_action(language: &Language, grid_key: Option<u8>) -> Option<Action> {
    if let Some(&(_, action)) = KEY_ACTIONS.iter().find(|(key, _)| *key == keys::repeated()) {
        Some(action)
    } else if keys::typed() > b' ' {
        Some(Action::Type(keys::typed().to_ascii_uppercase()))
    } else if pad::pressed(Buttons::A) {
        Some(match grid_key {
            None => Action::OpenGrid,
            Some(key) if key < language.grid_letters => {
                Action::Add(language.grid[usize::from(key)])
            }
            Some(key) => GRID_ACTIONS[usize::from(key - language.grid_letters)],
        })
    } else if pad::pressed(Buttons::B) {
        Some(if grid_key.is_some() {
            Action::Delete
        } else {
            Action::Turn
        })
    } else if pad::pressed(Buttons::SELECT) {
        Some(Action::Hint)
    } else {
        pad::pressed(Buttons::START).then_some(Action::Pause)
    }
}

/// Makes `draft` a legal move, or returns `false` to pass.
pub fn ask(
    duel: &Duel,
    language: &Language,
    table: &mut Table,
    draft: &mut Move,
    is_typing: bool,
) -> bool {
    let mut romaji = Romaji::default();
    let mut grid_key = None;
    let mut notice = None;
    loop {
        table.draw(duel, draft, romaji);
        let mut said = u8::MAX;
        let action = loop {
            let prompt = match grid_key {
                Some(key) if key >= language.grid_letters => {
                    Message::FirstAction as u8 + key - language.grid_letters
                }
                Some(_) => Message::Spell as u8,
                None if is_typing => Message::Type as u8,
                None => Message::ChooseStart as u8,
            };
            let line = notice.unwrap_or(prompt);
            if core::mem::replace(&mut said, line) != line {
                view::say(line);
            }
            view::present(duel, draft, grid_key);
            if pad::repeated(Buttons::STICK) {
                notice = None;
                match &mut grid_key {
                    Some(key) => {
                        *key = pad::choose_cell(
                            *key,
                            GRID_COLUMNS,
                            (language.grid_letters + ACTIONS) / GRID_COLUMNS,
                        )
                    }
                    None => {
                        break Action::Step(
                            CELLS + pad::choose_cell(draft.cell, SIDE, SIDE) - draft.cell,
                        );
                    }
                }
            }
            if let Some(action) = read_action(language, grid_key) {
                break action;
            }
        };

        TICK.play_transposed(draft.word.length as i8);
        notice = None;
        match action {
            Action::Step(cells) => draft.cell = (draft.cell + cells) % CELLS,
            Action::Turn => draft.is_down = !draft.is_down,
            Action::OpenGrid => {
                draft.word = Word::default();
                draft.word.push(duel.board[draft.cell_of(0)]);
                grid_key = Some(0);
            }
            Action::Type(key) if language.is_japanese() => romaji.key(key, &mut draft.word),
            Action::Type(key) if !key.is_ascii_uppercase() => {}
            Action::Type(letter) | Action::Add(letter) => draft.word.push(letter),
            Action::Delete => {
                if core::mem::take(&mut romaji).waiting()[1] == 0 {
                    draft.word.pop();
                }
                grid_key = grid_key.filter(|_| draft.word.length > 0);
            }
            Action::Hint => {
                let found = STRENGTHS[1..]
                    .iter()
                    .any(|strength| computer::choose(duel, strength, draft));
                notice = Some(if found {
                    Message::Hint
                } else {
                    Message::NoHint
                } as u8);
                grid_key = (!is_typing).then_some(language.grid_letters + ACTIONS - 1);
            }
            Action::Pause => {
                view::say(Message::Paused as u8);
                screen::set_brightness(8);
                while !frame::wait_for_press(u16::MAX) {}
                screen::fade_in();
            }
            Action::Pass => return false,
            Action::Play => {
                romaji.key(b'\n', &mut draft.word);
                let Err(refusal) = duel.check(draft) else {
                    return true;
                };
                REFUSE.play();
                notice = Some(Message::FirstRefusal as u8 + refusal as u8);
            }
        }
    }
}
