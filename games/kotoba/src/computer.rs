//! The computer player, which also gives hints.

use x4k_sdk::{in_assets, random};

use crate::dictionary::{Edge, IS_COMMON_WORD, IS_WORD};
use crate::letters::Word;
use crate::rules::{CELLS, Duel, Move, PLACES};

/// The most edges that it looks at for each length of word, which keeps a move under two seconds.
const PATIENCE: i16 = 6000;
/// The most of that which one starting place may use.
const PATIENCE_FOR_ONE_START: i16 = 2000;

pub struct Strength {
    /// [`IS_WORD`] or [`IS_COMMON_WORD`].
    vocabulary: u8,
    /// The lengths that it looks for, favourite first. 0 is none.
    lengths: [u8; 5],
}

in_assets! {
    /// Weakest first.
    pub static STRENGTHS: [Strength; 3] = [
        Strength { vocabulary: IS_COMMON_WORD, lengths: [3, 2, 4, 5, 6] },
        Strength { vocabulary: IS_COMMON_WORD, lengths: [5, 4, 6, 3, 2] },
        Strength { vocabulary: IS_WORD, lengths: [6, 5, 4, 3, 2] },
    ];
}

/// Sets `found` to a legal move, or leaves it alone and returns `false` to pass.
pub fn choose(duel: &Duel, strength: &Strength, found: &mut Move) -> bool {
    let first = Move {
        cell: random::below(CELLS.into()) as u8,
        ..Move::default()
    };
    for &length in &strength.lengths {
        let mut patience = PATIENCE;
        for number in 0..PLACES {
            // An odd factor scatters the places, and still comes to each once.
            let mut trial = first.moved(number.wrapping_mul(37) % PLACES);
            if patience > 0
                && duel.board[trial.cell_of(0)] != 0
                && length <= duel.room(&trial)
                && (1..length).any(|index| duel.board[trial.cell_of(index)] == 0)
            {
                let mut search = Search {
                    duel,
                    vocabulary: strength.vocabulary,
                    length,
                    patience: PATIENCE_FOR_ONE_START,
                };
                if search.extend(&mut trial, Edge::START) {
                    *found = trial;
                    return true;
                }
                patience -= PATIENCE_FOR_ONE_START - search.patience;
            }
        }
    }
    false
}

/// The common word that would have gained a player most over the move that they made instead.
#[derive(Default)]
pub struct Missed {
    pub word: Word,
    pub gain: u8,
}

impl Missed {
    /// Considers a turn on which the mover is about to score so much.
    pub fn review(&mut self, duel: &Duel, scored: u8) {
        let mut coach = Strength {
            vocabulary: IS_COMMON_WORD,
            lengths: [0; 5],
        };
        for (slot, length) in coach.lengths.iter_mut().zip((2..7).rev()) {
            if length > scored + self.gain {
                *slot = length;
            }
        }
        let mut better = Move::default();
        if choose(duel, &coach, &mut better) {
            (self.word, self.gain) = (better.word, better.word.length - scored);
        }
    }
}

/// A search for a word of one length, from one place.
struct Search<'a> {
    duel: &'a Duel,
    vocabulary: u8,
    length: u8,
    patience: i16,
}

impl Search<'_> {
    /// Tries to complete the move, whose letters so far have led along `edge`.
    fn extend(&mut self, next: &mut Move, edge: Edge) -> bool {
        if next.word.length == self.length {
            return edge.is(self.vocabulary) && self.duel.check(next).is_ok();
        }
        let crossed = self.duel.board[next.cell_of(next.word.length)];
        let choices = self.duel.dictionary.after(edge);
        // Starting anywhere among the letters makes each game different.
        let mut at = usize::from(random::below(choices.len() as u16));
        for _ in choices {
            at = if at == 0 { choices.len() } else { at } - 1;
            let choice = Edge::from(&choices[at]);
            self.patience -= 1;
            if self.patience > 0 && (crossed == 0 || crossed == choice.letter()) {
                next.word.push(choice.letter());
                if self.extend(next, choice) {
                    return true;
                }
                next.word.pop();
            }
        }
        false
    }
}
