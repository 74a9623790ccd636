//! A player's turn: choosing where to start, and spelling a word on the grid or the keyboard.

use x4k_sdk::prelude::*;

use crate::computer::{self, STRENGTHS};
use crate::input::{self, Action};
use crate::language::GRID_COLUMNS;
use crate::letters::Word;
use crate::romaji::Romaji;
use crate::rules::{Duel, Move, ROW, Refusal};
use crate::sounds;
use crate::view::{self, ACTIONS, Message, Table};

in_assets! {
    static GRID_ACTIONS: [Action; ACTIONS as usize] =
        [Action::Delete, Action::Turn, Action::Hint, Action::Pass, Action::Play];
}

pub enum Answer {
    Word,
    Pass,
    Quit,
}

/// For [`Answer::Word`], makes `draft` a legal move.
pub fn ask(duel: &Duel, table: &mut Table, draft: &mut Move, hints: &mut u8) -> Answer {
    let language = table.language;
    let last_key = language.grid_letters + ACTIONS - 1;
    let mut romaji = Romaji::default();
    let mut grid_key = None;
    let mut notice = None;
    // Whether the word is just the letter that was chosen on the board.
    let mut is_given = false;
    loop {
        table.draw(duel, draft);
        table.show_panel(duel, grid_key.is_some());
        view::show_waiting(romaji, *hints);
        let advice = advise(duel, draft, grid_key.is_some());
        let mut action = loop {
            table.say(notice.unwrap_or(match grid_key {
                Some(key) if key >= language.grid_letters => {
                    Message::FirstAction as u8 + key - language.grid_letters
                }
                _ => advice,
            }));
            table.present(duel, draft, grid_key);
            if mouse::moved() && grid_key.is_some() {
                grid_key = view::key_under_mouse(last_key).or(grid_key);
            }
            match input::read() {
                Action::None => {}
                action => break action,
            }
        };
        let is_by_keyboard = keys::repeated() != Key::NONE;
        if is_by_keyboard {
            grid_key = None;
        }
        sounds::TICK.play_transposed(2 * draft.word.length as i8);
        notice = None;

        if action == Action::Click {
            action = match view::cell_under_mouse(duel) {
                Some(cell) if cell == draft.cell && grid_key.is_some() => Action::Turn,
                Some(cell) => {
                    (draft.cell, grid_key) = (cell, None);
                    Action::Choose
                }
                None if view::is_mouse_on_scores() => Action::Pause,
                None if view::key_under_mouse(last_key).is_some() => Action::Choose,
                None => Action::None,
            };
        }
        match (action, grid_key) {
            (Action::Choose, Some(key)) if key >= language.grid_letters => {
                action = GRID_ACTIONS[usize::from(key - language.grid_letters)];
            }
            (Action::Back, Some(_)) => action = Action::Delete,
            _ => {}
        }

        match action {
            Action::Turn | Action::Back => draft.is_down = !draft.is_down,
            Action::Choose => match grid_key {
                Some(key) => {
                    draft.word.push(language.grid[usize::from(key)]);
                    duel.find_place(draft, 0);
                }
                None => {
                    (draft.word, romaji) = Default::default();
                    draft.word.push(duel.board[draft.cell_of(0)]);
                    (grid_key, is_given) = (Some(0), true);
                }
            },
            Action::Type => {
                let key = keys::typed().to_ascii_uppercase();
                if language.is_japanese() {
                    romaji.key(key, &mut draft.word);
                } else if key.is_ascii_uppercase() {
                    draft.word.push(key);
                }
                if is_given {
                    drop_repeated_start(&mut draft.word);
                }
                duel.find_place(draft, 0);
            }
            Action::Delete => {
                if core::mem::take(&mut romaji).waiting()[1] == 0 {
                    draft.word.pop();
                }
                grid_key = grid_key.filter(|_| draft.word.length > 0);
            }
            Action::Hint => {
                notice = Some(if *hints == 0 {
                    Message::HintsSpent
                } else if STRENGTHS[1..]
                    .iter()
                    .any(|strength| computer::choose(duel, strength, draft))
                {
                    *hints -= 1;
                    sounds::HINT.play();
                    romaji = Romaji::default();
                    grid_key = (!is_by_keyboard).then_some(last_key);
                    Message::Hint
                } else {
                    Message::NoHint
                } as u8);
            }
            Action::Pause => {
                if pause(table) {
                    return Answer::Quit;
                }
            }
            Action::Pass => return Answer::Pass,
            Action::Play => {
                romaji.key(b'\n', &mut draft.word);
                let Err(refusal) = duel.check(draft) else {
                    return Answer::Word;
                };
                sounds::REFUSE.play();
                let mut elsewhere = *draft;
                duel.find_place(&mut elsewhere, 1);
                notice = Some(if duel.check(&elsewhere).is_ok() {
                    *draft = elsewhere;
                    Message::Moved as u8
                } else {
                    Message::FirstRefusal as u8 + refusal as u8
                });
            }
            _ => match &mut grid_key {
                Some(key) => {
                    *key = action.steer(
                        *key,
                        GRID_COLUMNS,
                        GRID_COLUMNS,
                        last_key / GRID_COLUMNS + 1,
                    )
                }
                None => draft.cell = action.steer(draft.cell, ROW, duel.side, duel.side),
            },
        }
        is_given &= draft.word.length == 1;
    }
}

/// The message that suits the word so far.
fn advise(duel: &Duel, draft: &Move, is_on_grid: bool) -> u8 {
    match duel.check(draft) {
        Ok(()) => Message::Playable as u8,
        // No more letters can mend these.
        Err(refusal @ (Refusal::StartsOnNothing | Refusal::OffTheBoard | Refusal::Disagrees))
            if draft.word.length > 0 =>
        {
            Message::FirstRefusal as u8 + refusal as u8
        }
        _ if is_on_grid => Message::Spell as u8,
        _ if draft.word.length > 0 => Message::Typing as u8,
        _ => Message::Begin as u8,
    }
}

/// After choosing a letter on the board, people type either the rest of the word or all of it.
fn drop_repeated_start(word: &mut Word) {
    if word.letters[0] == word.letters[1] {
        let typed = core::mem::take(word);
        for &letter in &typed.letters[1..] {
            word.push(letter);
        }
    }
}

/// Returns whether the player gives the game up.
fn pause(table: &mut Table) -> bool {
    table.say(Message::Paused as u8);
    sound::pause_music(true);
    screen::set_brightness(8);
    while !frame::wait_for_press(u16::MAX) {}
    screen::fade_in();
    sound::pause_music(false);
    input::read() == Action::Back || keys::pressed() == Key::Q
}
