//! Drawing. Stones are BG cells and letters are text; each is drawn only when it changes.

use x4k_sdk::prelude::*;

use crate::language::{GRID_COLUMNS, Language};
use crate::letters::{LONGEST_WORD, Letter};
use crate::romaji::Romaji;
use crate::rules::{CELLS, Duel, Move, Outcome, SIDE};

const BOARD_LEFT: i16 = 16;
const BOARD_TOP: i16 = 32;
const GRID_LEFT: i16 = 216;
const GRID_TOP: i16 = 96;
pub const ACTIONS: u8 = 5;

const STONES: Patterns = patterns!("assets/stones.png", "at 4, frame 32x32");
const ARROW_RIGHT: u8 = 5;
const CURSORS: Patterns = patterns!("assets/cursors.png", "at 40, palette 2");

/// A frame of [`STONES`].
#[derive(Clone, Copy, PartialEq)]
pub enum Stone {
    None,
    Opening,
    First,
    Second,
    /// Of a word that has not been played yet.
    Draft,
}

impl Stone {
    pub fn of_side(is_second: bool) -> Self {
        if is_second { Self::Second } else { Self::First }
    }
}

/// A line of [`MESSAGES`].
#[derive(Clone, Copy)]
pub enum Message {
    /// The first of the seven refusals.
    FirstRefusal = 0,
    /// The first of the five actions.
    FirstAction = 7,
    Over = 12,
    ChooseStart,
    Spell,
    Type,
    Thinking,
    Passed,
    Hint,
    NoHint,
    Paused,
}

const MESSAGES: Text = text!(
    "× A word starts on a letter that is there\n\
     × A word has two letters or more\n\
     × That runs off the board\n\
     × That disagrees with a letter on the board\n\
     × That fills no empty cell\n\
     × That word has been played already\n\
     × That word is not in the dictionary\n\
     A: take back a letter\n\
     A: turn the word right or down\n\
     A: get a hint\n\
     A: pass\n\
     A: play the word\n\
     The game is over. Press anything\n\
     A: start here   B: turn   SELECT: hint\n\
     A: add   B: take back   ●: play the word\n\
     Type, RETURN: play  TAB: turn  SPACE: hint\n\
     The computer is thinking…\n\
     Passed. Two passes in a row end the game\n\
     Try this one, or find a longer\n\
     No word comes to mind. ■ or 0 passes\n\
     Paused. Press anything"
);

pub fn say(line: u8) {
    text!("{at 0 234}{erase 384 18}{plain}{large}{centre}{shadow black}{at 192 234}{}")
        .show()
        .choice(MESSAGES, line);
}

pub fn begin_scene(picture: Picture) {
    screen::clear();
    Page::new(0).show(picture);
    STONES.load();
    CURSORS.load();
}

pub fn show_scores(duel: &Duel, opponent: u8) {
    text!("{plain}{wide}{shadow black}{at 102 8}{2}{at 338 8}{2}{large}{at 34 8}RED{at 160 8}Empty {2}{at 270 8}{}")
        .show()
        .number(duel.scores[0].into())
        .number(duel.scores[1].into())
        .number(duel.empty_cells.into())
        .choice(text!("BLUE\nEASY\nNORMAL\nHARD"), opponent);
}

fn grid_corner(key: u8) -> (i16, i16) {
    (
        GRID_LEFT + 16 * i16::from(key % GRID_COLUMNS),
        GRID_TOP + 16 * i16::from(key / GRID_COLUMNS),
    )
}

const LETTERS: Style = Style::PLAIN.font(Font::Wide).ink(Ink::BLACK);

/// The table: the board as it is on screen, and the letter grid beside it.
pub struct Table {
    language: &'static Language,
    /// Who filled each cell.
    stones: [Stone; CELLS as usize],
    shown: [Letter; CELLS as usize],
}

impl Table {
    pub fn new(language: &'static Language) -> Self {
        begin_scene(picture!("assets/table.png"));
        draw::style(LETTERS);
        for key in 0..language.grid_letters {
            let (x, y) = grid_corner(key);
            text::character(x, y, language.character(language.grid[usize::from(key)]));
        }
        let (x, y) = grid_corner(language.grid_letters);
        text!("{ink maroon}◀↓★■●").show_at(x, y);
        if !language.is_japanese() {
            text!("{plain}{ink slate}{at 220 180}◀ take back  ↓ turn\n★ hint       ■ pass\n● play the word").show();
        }
        Self {
            language,
            stones: [Stone::Opening; CELLS as usize],
            shown: [0; CELLS as usize],
        }
    }

    /// Puts down the mover's stones one by one, for a move that is about to be played.
    pub fn lay_down(&mut self, duel: &Duel, next: &Move) {
        self.draw(duel, next, Romaji::default());
        for index in 0..next.word.length {
            let cell = next.cell_of(index);
            if duel.board[cell] == 0 {
                self.stones[cell] = Stone::of_side(duel.is_second);
            }
            put_stone(cell as u8, self.stones[cell]);
            crate::STONE.play_transposed(2 * index as i8);
            for _ in 0..7 {
                present(duel, next, None);
            }
        }
    }

    /// Draws the board, with a word that is being spelt laid over its empty cells.
    pub fn draw(&mut self, duel: &Duel, draft: &Move, romaji: Romaji) {
        draw::style(LETTERS);
        let mut board = duel.board;
        for index in 0..LONGEST_WORD as u8 {
            let letter = draft.word.letters[usize::from(index)];
            text::character(
                226 + 20 * i16::from(index),
                62,
                self.language.character(letter),
            );
            if index < draft.room() && board[draft.cell_of(index)] == 0 {
                board[draft.cell_of(index)] = letter;
            }
        }
        for cell in 0..CELLS {
            let (x, y) = corner(cell);
            let cell = usize::from(cell);
            let stone = match (board[cell], duel.board[cell]) {
                (0, _) => Stone::None,
                (_, 0) => Stone::Draft,
                _ => self.stones[cell],
            };
            put_stone(cell as u8, stone);
            if core::mem::replace(&mut self.shown[cell], board[cell]) != board[cell] {
                text::character(x + 8, y + 7, self.language.character(board[cell]));
            }
        }
        let [first, second] = romaji.waiting();
        text!("{large}{ink slate}{at 352 62}{}{}")
            .show()
            .character(first.max(b' ').into())
            .character(second.max(b' ').into());
    }
}

fn corner(cell: u8) -> (i16, i16) {
    (
        BOARD_LEFT + 32 * i16::from(cell % SIDE),
        BOARD_TOP + 32 * i16::from(cell / SIDE),
    )
}

fn put_stone(cell: u8, stone: Stone) {
    let (x, y) = corner(cell);
    Plane::Front.put_block(x >> 4, y >> 4, 2, 2, STONES.tile(stone as u8));
}

pub fn put_pointer(x: i16, y: i16) {
    let sway = Angle((frame::count() as u8).wrapping_mul(8)).wave(2);
    sprites::put(x + sway, y, CURSORS.sprite(1));
}

pub fn show_outcome(outcome: Outcome) {
    text!("{plain}{at 216 96}{erase 160 128}{centre}{wide}{scale 2}{ink maroon}{shadow orange}{at 296 120}{}{at 296 160}{}")
        .show()
        .choice(text!("RED\nBLUE\nA"), outcome as u8)
        .choice(text!("WINS\nWINS\nDRAW"), outcome as u8);
    say(Message::Over as u8);
}

/// Shows one frame, with the cursors and the mark of whose turn it is.
pub fn present(duel: &Duel, draft: &Move, grid_key: Option<u8>) {
    let (x, y) = corner(draft.cell);
    sprites::put(x, y, STONES.sprite(ARROW_RIGHT + u8::from(draft.is_down)));
    put_pointer(if duel.is_second { 250 } else { 14 }, 8);
    if let Some(key) = grid_key {
        let (x, y) = grid_corner(key);
        sprites::put(x, y, CURSORS.sprite(0));
    }
    frame::present();
}
