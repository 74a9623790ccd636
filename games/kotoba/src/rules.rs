//! The rules of the duel. Cells are numbered from 0 in reading order, eight to a row on either board.

use crate::dictionary::Dictionary;
use crate::letters::{Letter, Word};

pub const ROW: u8 = 8;
pub const CELLS: u8 = ROW * ROW;
/// A word can start on each cell, in two directions.
pub const PLACES: u8 = 2 * CELLS;
/// Each word fills a cell, and only one pass can come between two words.
const MOST_TURNS: usize = 2 * CELLS as usize;

/// The cells beyond a small board's edges stay empty.
pub type Board = [Letter; CELLS as usize];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Move {
    pub cell: u8,
    pub is_down: bool,
    pub word: Word,
}

impl Move {
    /// The cell of its `index`th letter.
    pub fn cell_of(&self, index: u8) -> usize {
        usize::from(self.cell + if self.is_down { index * ROW } else { index })
    }

    /// The same word at another place. Each number below [`PLACES`] gives a different one: 0 is
    /// this place, 1 is this cell turned, and low numbers are near it.
    pub fn moved(&self, number: u8) -> Self {
        Self {
            cell: self.cell ^ (number / 2),
            is_down: self.is_down ^ (number % 2 == 1),
            word: self.word,
        }
    }
}

/// Why a word is not a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    StartsOnNothing,
    TooShort,
    OffTheBoard,
    Disagrees,
    FillsNothing,
    PlayedBefore,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    FirstWins,
    SecondWins,
    Drawn,
}

#[derive(Clone)]
pub struct Duel {
    pub dictionary: Dictionary,
    /// The board's width and height.
    pub side: u8,
    pub board: Board,
    pub scores: [u8; 2],
    pub empty_cells: u8,
    pub turns: u8,
    passes: u8,
    /// The word of each turn so far. A pass has no letters.
    pub played: [Word; MOST_TURNS],
}

impl Duel {
    /// The board is empty until the opening's letters are [`put`](Self::put) on it.
    pub fn new(dictionary: Dictionary, side: u8) -> Self {
        Self {
            dictionary,
            side,
            board: [0; CELLS as usize],
            scores: [0; 2],
            empty_cells: side * side,
            turns: 0,
            passes: 0,
            played: [Word::default(); MOST_TURNS],
        }
    }

    /// Does nothing to a cell that has a letter.
    pub fn put(&mut self, cell: usize, letter: Letter) {
        if self.board[cell] == 0 {
            self.board[cell] = letter;
            self.empty_cells -= 1;
        }
    }

    /// Whose turn it is: 0 for the first side, and 1 for the second.
    pub fn mover(&self) -> u8 {
        self.turns % 2
    }

    /// How many cells there are from a move's first to the board's edge.
    pub fn room(&self, next: &Move) -> u8 {
        self.side
            - if next.is_down {
                next.cell / ROW
            } else {
                next.cell % ROW
            }
    }

    /// How many empty cells the letters would fill, if they can lie there at all.
    fn cells_filled(&self, next: &Move) -> Result<u8, Refusal> {
        if self.board[next.cell_of(0)] == 0 {
            return Err(Refusal::StartsOnNothing);
        }
        if next.word.length > self.room(next) {
            return Err(Refusal::OffTheBoard);
        }
        let mut filled = 0;
        for (index, &letter) in (0..).zip(next.word.spelling()) {
            match self.board[next.cell_of(index)] {
                0 => filled += 1,
                crossed if crossed != letter => return Err(Refusal::Disagrees),
                _ => {}
            }
        }
        Ok(filled)
    }

    /// Takes the letters to a place where they fit and fill at least so many cells, unless they are
    /// at one already or there is none.
    pub fn find_place(&self, next: &mut Move, least_filled: u8) {
        for number in 0..PLACES {
            let moved = next.moved(number);
            if self
                .cells_filled(&moved)
                .is_ok_and(|filled| filled >= least_filled)
            {
                *next = moved;
                return;
            }
        }
    }

    pub fn check(&self, next: &Move) -> Result<(), Refusal> {
        let filled = self.cells_filled(next)?;
        if next.word.length < 2 {
            Err(Refusal::TooShort)
        } else if filled == 0 {
            Err(Refusal::FillsNothing)
        } else if self.played[..usize::from(self.turns)]
            .iter()
            .any(|played| played.letters == next.word.letters)
        {
            Err(Refusal::PlayedBefore)
        } else if !self.dictionary.contains(next.word.spelling()) {
            Err(Refusal::Unknown)
        } else {
            Ok(())
        }
    }

    /// The move must have passed [`Self::check`].
    pub fn play(&mut self, next: &Move) {
        for (index, &letter) in (0..).zip(next.word.spelling()) {
            self.put(next.cell_of(index), letter);
        }
        self.played[usize::from(self.turns)] = next.word;
        self.scores[usize::from(self.mover())] += next.word.length;
        self.turns += 1;
        self.passes = 0;
    }

    pub fn pass(&mut self) {
        self.turns += 1;
        self.passes += 1;
    }

    pub fn outcome(&self) -> Option<Outcome> {
        // After two passes, no empty cell will be filled.
        let within_reach = if self.passes < 2 { self.empty_cells } else { 0 };
        let [first, second] = self.scores;
        if within_reach + second < first {
            Some(Outcome::FirstWins)
        } else if within_reach + first < second {
            Some(Outcome::SecondWins)
        } else {
            (within_reach == 0).then_some(Outcome::Drawn)
        }
    }
}
