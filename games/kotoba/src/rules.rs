//! The rules of the duel. Cells are numbered from 0 in reading order.

use crate::dictionary::Dictionary;
use crate::letters::{Letter, Word};

pub const SIDE: u8 = 6;
pub const CELLS: u8 = SIDE * SIDE;
/// Where the six letters of an opening go: three to start words on, and three to end them on.
const OPENING_CELLS: [u8; 6] = [0, 6, 12, 23, 29, 35];
/// Each word fills a cell.
const MOST_WORDS: usize = CELLS as usize - OPENING_CELLS.len();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Move {
    pub cell: u8,
    pub is_down: bool,
    pub word: Word,
}

impl Move {
    /// How many cells there are from its first to the board's edge.
    pub fn room(&self) -> u8 {
        SIDE - if self.is_down {
            self.cell / SIDE
        } else {
            self.cell % SIDE
        }
    }

    /// The cell of its `index`th letter.
    pub fn cell_of(&self, index: u8) -> usize {
        usize::from(self.cell + if self.is_down { index * SIDE } else { index })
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
    pub board: [Letter; CELLS as usize],
    pub scores: [u8; 2],
    pub empty_cells: u8,
    /// Whose turn it is.
    pub is_second: bool,
    passes: u8,
    played: [Word; MOST_WORDS],
    words_played: u8,
}

impl Duel {
    pub fn new(dictionary: Dictionary, opening: &[Letter; 6]) -> Self {
        let mut duel = Self {
            dictionary,
            board: [0; CELLS as usize],
            scores: [0; 2],
            empty_cells: MOST_WORDS as u8,
            is_second: false,
            passes: 0,
            played: [Word::default(); MOST_WORDS],
            words_played: 0,
        };
        for (index, &letter) in opening.iter().enumerate() {
            duel.board[usize::from(OPENING_CELLS[index])] = letter;
        }
        duel
    }

    pub fn check(&self, next: &Move) -> Result<(), Refusal> {
        if self.board[next.cell_of(0)] == 0 {
            return Err(Refusal::StartsOnNothing);
        }
        if next.word.length < 2 {
            return Err(Refusal::TooShort);
        }
        if next.word.length > next.room() {
            return Err(Refusal::OffTheBoard);
        }
        let mut fills_a_cell = false;
        for (index, &letter) in (0..).zip(next.word.spelling()) {
            match self.board[next.cell_of(index)] {
                0 => fills_a_cell = true,
                crossed if crossed != letter => return Err(Refusal::Disagrees),
                _ => {}
            }
        }
        if !fills_a_cell {
            Err(Refusal::FillsNothing)
        } else if self
            .played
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
            let cell = &mut self.board[next.cell_of(index)];
            if *cell == 0 {
                self.empty_cells -= 1;
            }
            *cell = letter;
        }
        self.played[usize::from(self.words_played)] = next.word;
        self.words_played += 1;
        self.scores[usize::from(self.is_second)] += next.word.length;
        self.is_second = !self.is_second;
        self.passes = 0;
    }

    pub fn pass(&mut self) {
        self.is_second = !self.is_second;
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
