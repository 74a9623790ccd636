//! The letters that are on the board before the first move.

use x4k_sdk::{in_assets, random};

use crate::language::Language;
use crate::letters::Letter;
use crate::rules::{Duel, ROW};

in_assets! {
    /// Three to start words on, and three to end them on.
    static CLASSIC_CELLS: [u8; 6] = [0, ROW, 2 * ROW, 3 * ROW + 5, 4 * ROW + 5, 5 * ROW + 5];
}

pub fn classic(duel: &mut Duel, letters: &[Letter; 6]) {
    for (index, &letter) in letters.iter().enumerate() {
        duel.put(CLASSIC_CELLS[index].into(), letter);
    }
}

/// As many different letters as the board is wide. Half are for starting words, on the top and left edges,
/// and half for ending them, on the opposite edges.
pub fn scatter(duel: &mut Duel, language: &Language) {
    let last = duel.side - 1;
    while duel.empty_cells > duel.side * last {
        let is_ending = duel.empty_cells % 2 == 1;
        let mut cell = random::below(last.into()) as u8;
        if random::below(2) == 0 {
            cell *= ROW;
        }
        if is_ending {
            cell = last * (ROW + 1) - cell;
        }
        let letters = &language.opening_letters[usize::from(is_ending)];
        let letter = letters[usize::from(random::below(letters.len() as u16))];
        if !duel.board.contains(&letter) {
            duel.put(cell.into(), letter);
        }
    }
}
