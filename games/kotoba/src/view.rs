//! Drawing. The table is on the back page, stones are on the front one, and letters are text. Each
//! is drawn only when it changes.

use x4k_sdk::prelude::*;

use crate::computer::Missed;
use crate::language::{GRID_COLUMNS, Language};
use crate::letters::{LONGEST_WORD, Letter, Word};
use crate::romaji::Romaji;
use crate::rules::{CELLS, Duel, Move, Outcome, ROW};
use crate::sounds;

const BOARD_LEFT: i16 = 16;
const BOARD_TOP: i16 = 32;
const BOARD_DOTS: u8 = 192;
const PANEL_LEFT: i16 = 216;
const PANEL_TOP: i16 = 96;
/// The list shows the latest so many words of each side.
const LISTED_ROUNDS: u8 = 12;
pub const ACTIONS: u8 = 5;

/// A column for each [`Stone`]. The row for the small board is above that for the large one.
const STONES: Picture = picture!("assets/stones.png", "colours 256");
/// Right and down, for the small board and then the large one.
const BRACKETS: Patterns = patterns!("assets/brackets.png", "at 4, frame 32x32");
const CURSORS: Patterns = patterns!("assets/cursors.png", "at 40, palette 2");
const KEY_FRAME: u8 = 0;
const POINTER: u8 = 1;
const MOUSE_ARROW: u8 = 2;
const PETAL: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Stone {
    None,
    Opening,
    First,
    Second,
    /// Of a word that has not been played yet.
    Draft,
}

/// A line of [`MESSAGES`].
#[derive(Clone, Copy)]
pub enum Message {
    /// The first of the seven refusals.
    FirstRefusal = 0,
    /// The first of the five actions.
    FirstAction = 7,
    Over = 12,
    OverWithHints,
    OverWithBestScore,
    Begin,
    Spell,
    Typing,
    Playable,
    Moved,
    Thinking,
    Demo,
    Passed,
    Hint,
    NoHint,
    HintsSpent,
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
     Take back a letter\n\
     Turn the word right or down\n\
     Get a hint. The game then sets no record\n\
     Pass\n\
     Play the word\n\
     The game is over. Press anything\n\
     No record, as Red had hints. Press anything\n\
     A new best score for Red! Press anything\n\
     Type a word, or pick its start by pad or mouse\n\
     Spell, then ●. B or right click deletes\n\
     Return: play   Tab: turn   Arrows: move\n\
     ♪ That is a word. Return or ● plays it\n\
     Not there, but it fits here. Play it?\n\
     The computer is thinking…\n\
     Demo. Press anything\n\
     Passed. Two passes in a row end the game\n\
     Try this. A game with hints sets no record\n\
     No word comes to mind. ■ or 0 passes\n\
     You have no hints left. ■ or 0 passes\n\
     Paused. Q, B or right click gives up"
);

const LETTERS: Style = Style::PLAIN.font(Font::Wide).ink(Ink::BLACK);

pub fn begin_scene(picture: Picture) {
    screen::clear();
    picture.load_palette();
    Page::new(1).draw(picture, 0, 0);
    BRACKETS.load();
    CURSORS.load();
}

pub fn show_scores(duel: &Duel, opponent: u8) {
    text!("{plain}{large}{shadow black}{at 110 8}{3}{at 346 8}{3}{at 34 8}RED{at 160 8}Empty {2}{at 270 8}{}")
        .show()
        .number(duel.scores[0].into())
        .number(duel.scores[1].into())
        .number(duel.empty_cells.into())
        .choice(text!("BLUE\nEASY\nNORMAL\nHARD"), opponent);
}

/// Shows the consonants that wait for a vowel, and the hints that the mover has left.
pub fn show_waiting(romaji: Romaji, hints: u8) {
    let [first, second] = romaji.waiting();
    text!("{plain}{large}{ink slate}{at 352 62}{}{}{small}{ink yellow}{at 360 33}{}")
        .show()
        .character(first.max(b' ').into())
        .character(second.max(b' ').into())
        .choice(text!("☆☆\n★☆\n★★"), hints);
}

/// The table: the board as it is on screen, and the panel beside it.
pub struct Table {
    pub language: &'static Language,
    /// Whether anything has been pressed since the game began.
    pub was_pressed: bool,
    /// What each cell's letter lies on.
    stones: [Stone; CELLS as usize],
    shown: [Option<(Letter, Stone)>; CELLS as usize],
    /// Otherwise the panel lists the words.
    shows_grid: bool,
    said: u8,
}

impl Table {
    pub fn new(language: &'static Language, duel: &Duel) -> Self {
        begin_scene(picture!("assets/table.png", "colours 256"));
        text!("{plain}{shadow black}{at 220 33}Space/Select hint{at 220 44}0 pass   Esc pause")
            .show();
        let mut table = Self {
            language,
            was_pressed: false,
            stones: [Stone::Draft; CELLS as usize],
            shown: [None; CELLS as usize],
            shows_grid: false,
            said: 0,
        };
        for (cell, &letter) in duel.board.iter().enumerate() {
            if letter != 0 {
                table.stones[cell] = Stone::Opening;
            }
        }
        table
    }

    pub fn say(&mut self, line: u8) {
        if core::mem::replace(&mut self.said, line) != line {
            text!("{at 0 234}{erase 384 18}{plain}{large}{centre}{shadow black}{at 192 234}{}")
                .show()
                .choice(MESSAGES, line);
        }
    }

    fn clear_panel(&mut self, shows_grid: bool) {
        self.shows_grid = shows_grid;
        text!("{plain}{at 216 96}{erase 160 128}").show();
    }

    pub fn show_panel(&mut self, duel: &Duel, wants_grid: bool) {
        match (self.shows_grid, wants_grid) {
            (false, true) => self.show_grid(),
            (true, false) => self.show_words(duel),
            _ => {}
        }
    }

    fn show_grid(&mut self) {
        self.clear_panel(true);
        let language = self.language;
        draw::style(LETTERS);
        for key in 0..language.grid_letters {
            let (x, y) = key_corner(key);
            text::character(x, y, language.character(language.grid[usize::from(key)]));
        }
        let (x, y) = key_corner(language.grid_letters);
        text!("{ink maroon}◀↓★■●").show_at(x, y);
        if !language.is_japanese() {
            text!("{plain}{ink slate}{at 220 180}◀ take back ↓ turn\n★ hint      ■ pass\n● play the word").show();
        }
    }

    /// Lists the words played and their scores, in a column for each side.
    pub fn show_words(&mut self, duel: &Duel) {
        self.clear_panel(false);
        let first = duel.turns.saturating_sub(2 * LISTED_ROUNDS - 1) & !1;
        if duel.turns == 0 {
            text!("{centre}{ink slate}{at 296 148}The words played\nare listed here").show();
        }
        for turn in first..duel.turns {
            let word = &duel.played[usize::from(turn)];
            let x = PANEL_LEFT + 8 + 80 * i16::from(turn % 2);
            let y = PANEL_TOP + 5 + 10 * i16::from((turn - first) / 2);
            draw::ink(if turn % 2 == 0 {
                Ink::MAROON
            } else {
                Ink::BLUE
            });
            let cursor = text::number(x, y, word.length.into(), 1).character(' ');
            if word.length == 0 {
                cursor.text(text!("pass"));
            } else {
                self.spell(cursor, word);
            }
        }
    }

    /// Under the result.
    pub fn show_missed(&self, missed: &Missed) {
        let cursor = text!("{plain}{transparent}{at 224 75}Red missed {ink yellow}").show();
        self.spell(cursor, &missed.word);
    }

    fn spell(&self, mut cursor: text::Cursor, word: &Word) {
        for &letter in word.spelling() {
            cursor = cursor.character(self.language.character(letter));
        }
    }

    /// Puts down the mover's stones one by one, for a move that is about to be played.
    pub fn lay_down(&mut self, duel: &Duel, next: &Move) {
        for index in 0..next.word.length {
            let stone = &mut self.stones[next.cell_of(index)];
            if *stone == Stone::Draft {
                *stone = if duel.mover() == 0 {
                    Stone::First
                } else {
                    Stone::Second
                };
                sounds::STONE.play();
            }
            sounds::LETTER.play_transposed(2 * index as i8);
            self.draw(duel, next);
            self.linger(duel, next, 7);
        }
        if usize::from(next.word.length) == LONGEST_WORD {
            sounds::GONG.play();
        }
    }

    /// Draws the board, with a word that is being spelt laid over its empty cells.
    pub fn draw(&mut self, duel: &Duel, draft: &Move) {
        draw::style(LETTERS);
        let mut board = duel.board;
        for index in 0..LONGEST_WORD as u8 {
            let letter = draft.word.letters[usize::from(index)];
            text::character(
                226 + 20 * i16::from(index),
                62,
                self.language.character(letter),
            );
            if index < duel.room(draft) && board[draft.cell_of(index)] == 0 {
                board[draft.cell_of(index)] = letter;
            }
        }
        let size = i16::from(cell_size(duel));
        for row in 0..duel.side {
            for cell in row * ROW..row * ROW + duel.side {
                let index = usize::from(cell);
                let letter = board[index];
                let stone = if letter == 0 {
                    Stone::None
                } else {
                    self.stones[index]
                };
                if self.shown[index].replace((letter, stone)) != Some((letter, stone)) {
                    let (x, y) = corner(duel, cell);
                    let top = if duel.side == ROW { 32 } else { 0 };
                    let part = Rect::new(32 * stone as i16, top, size, size);
                    Page::new(0).draw_part(STONES, &part, x, y);
                    text::character(
                        x + size / 2 - 8,
                        y + size / 2 - 8,
                        self.language.character(letter),
                    );
                }
            }
        }
    }

    pub fn linger(&mut self, duel: &Duel, draft: &Move, frames: u8) {
        for _ in 0..frames {
            self.present(duel, draft, None);
            self.was_pressed |= frame::any_pressed();
        }
    }

    /// Shows one frame, with the cursors and the mark of whose turn it is.
    pub fn present(&self, duel: &Duel, draft: &Move, grid_key: Option<u8>) {
        put_mouse();
        let (x, y) = corner(duel, draft.cell);
        sprites::put(
            x,
            y,
            BRACKETS.sprite(2 * u8::from(duel.side == ROW) + u8::from(draft.is_down)),
        );
        put_pointer(if duel.mover() == 0 { 14 } else { 250 }, 8);
        if let Some(key) = grid_key {
            let (x, y) = key_corner(key);
            sprites::put(x, y, CURSORS.sprite(KEY_FRAME));
        }
        frame::present();
    }
}

fn cell_size(duel: &Duel) -> u8 {
    BOARD_DOTS / duel.side
}

fn corner(duel: &Duel, cell: u8) -> (i16, i16) {
    let size = cell_size(duel);
    (
        BOARD_LEFT + i16::from(cell % ROW * size),
        BOARD_TOP + i16::from(cell / ROW * size),
    )
}

fn key_corner(key: u8) -> (i16, i16) {
    (
        PANEL_LEFT + 16 * i16::from(key % GRID_COLUMNS),
        PANEL_TOP + 16 * i16::from(key / GRID_COLUMNS),
    )
}

pub fn cell_under_mouse(duel: &Duel) -> Option<u8> {
    mouse::cell(BOARD_LEFT, BOARD_TOP, cell_size(duel), ROW, duel.side)
        .filter(|cell| cell % ROW < duel.side)
}

pub fn key_under_mouse(last_key: u8) -> Option<u8> {
    mouse::cell(
        PANEL_LEFT,
        PANEL_TOP,
        16,
        GRID_COLUMNS,
        last_key / GRID_COLUMNS + 1,
    )
}

pub fn is_mouse_on_scores() -> bool {
    mouse::y() < BOARD_TOP
}

/// It stays out of sight until it has been moved.
fn put_mouse() {
    if mouse::x() > 0 {
        sprites::put(mouse::x(), mouse::y(), CURSORS.sprite(MOUSE_ARROW));
    }
}

pub fn put_pointer(x: i16, y: i16) {
    let sway = Angle((frame::count() as u8).wrapping_mul(8)).wave(2);
    sprites::put(x + sway, y, CURSORS.sprite(POINTER));
}

pub fn put_petals() {
    for petal in 0..24_u8 {
        let fall = (frame::count() as u8).wrapping_add(petal.wrapping_mul(101));
        let sway = Angle(fall.wrapping_mul(3)).wave(12);
        sprites::put(
            16 * i16::from(petal) + sway,
            i16::from(fall) - 8,
            CURSORS.sprite(PETAL).flip_x(sway < 0),
        );
    }
}

/// In the winner's colour, above the list of words.
pub fn show_outcome(outcome: Outcome) {
    match outcome {
        Outcome::FirstWins => text!("{plain}{paper red}{at 214 32}{panel 164 56}{large}{scale 2}{centre}{shadow maroon}{at 296 38}RED WINS"),
        Outcome::SecondWins => text!("{plain}{paper blue}{at 214 32}{panel 164 56}{large}{scale 2}{centre}{shadow navy}{at 296 38}BLUE WINS"),
        Outcome::Drawn => text!("{plain}{paper slate}{at 214 32}{panel 164 56}{large}{scale 2}{centre}{shadow black}{at 296 38}A DRAW"),
    }
    .show();
}

/// Shows one frame of a screen that has no board cursor.
pub fn present() {
    put_mouse();
    frame::present();
}
