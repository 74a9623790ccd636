//! The puzzle itself. Cells and pieces are numbered from 0 in reading order.

use x4k_sdk::random;

pub const SIDE: u8 = 4;
pub const CELLS: u8 = SIDE * SIDE;
/// The piece that is taken out. Where it would lie is the gap.
pub const LAST_PIECE: u8 = CELLS - 1;
const SHUFFLE_SLIDES: u8 = 200;

/// The way that a piece moves into the gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Up,
    Left,
    Right,
    Down,
}

impl Way {
    /// In the order of a phone's keys 2, 4, 6 and 8.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    pub fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pieces: [u8; CELLS as usize],
    gap: u8,
}

impl Puzzle {
    pub const SOLVED: Self = Self {
        pieces: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
        gap: LAST_PIECE,
    };

    pub fn piece_at(&self, cell: u8) -> u8 {
        self.pieces[usize::from(cell)]
    }

    pub fn gap(&self) -> u8 {
        self.gap
    }

    pub fn is_solved(&self) -> bool {
        (0..CELLS).all(|cell| self.piece_at(cell) == cell)
    }

    /// Returns the cell that the piece has moved to, if there was a piece to move that way.
    pub fn slide(&mut self, way: Way) -> Option<u8> {
        let to = self.gap;
        self.gap = match way {
            Way::Up if to / SIDE < SIDE - 1 => to + SIDE,
            Way::Down if to / SIDE > 0 => to - SIDE,
            Way::Left if to % SIDE < SIDE - 1 => to + 1,
            Way::Right if !to.is_multiple_of(SIDE) => to - 1,
            _ => return None,
        };
        self.pieces.swap(to.into(), self.gap.into());
        Some(to)
    }

    /// The way from a cell to the gap, if they share a row or a column.
    pub fn way_from(&self, cell: u8) -> Option<Way> {
        let (before, after) = match (
            cell / SIDE == self.gap / SIDE,
            cell % SIDE == self.gap % SIDE,
        ) {
            (true, false) => (Way::Right, Way::Left),
            (false, true) => (Way::Down, Way::Up),
            _ => return None,
        };
        Some(if cell < self.gap { before } else { after })
    }

    /// Makes a random slide that does not undo `last`. Returns its way, and where the piece went.
    pub fn wander(&mut self, last: Way) -> (Way, u8) {
        loop {
            let way = Way::ALL[usize::from(random::below(4))];
            if way != last.opposite()
                && let Some(cell) = self.slide(way)
            {
                return (way, cell);
            }
        }
    }

    /// Only legal slides are made, so the result can be solved. `watch` sees each step.
    pub fn shuffled(mut watch: impl FnMut(&Self, u8)) -> Self {
        let mut puzzle = Self::SOLVED;
        while puzzle.is_solved() {
            let mut last = Way::Down;
            for step in 0..SHUFFLE_SLIDES {
                (last, _) = puzzle.wander(last);
                watch(&puzzle, step);
            }
        }
        puzzle
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::vec::Vec;

    use super::*;

    /// The classic criterion: inversions plus the gap's row is odd.
    fn is_solvable(puzzle: &Puzzle) -> bool {
        let pieces: Vec<_> = puzzle
            .pieces
            .iter()
            .filter(|&&piece| piece != LAST_PIECE)
            .collect();
        let inversions: usize = (0..pieces.len())
            .map(|at| {
                pieces[at..]
                    .iter()
                    .filter(|&&later| later < pieces[at])
                    .count()
            })
            .sum();
        (inversions + usize::from(puzzle.gap / SIDE)) % 2 == 1
    }

    #[test]
    fn ten_thousand_shuffles_can_all_be_solved() {
        let mut swapped = Puzzle::SOLVED;
        swapped.pieces.swap(13, 14);
        assert!(!is_solvable(&swapped));
        for seed in 0..10_000 {
            random::seed(seed);
            let mut gaps = Vec::from([LAST_PIECE]);
            let puzzle = Puzzle::shuffled(|puzzle, _| gaps.push(puzzle.gap));
            assert!(is_solvable(&puzzle) && !puzzle.is_solved(), "seed {seed}");
            assert_eq!(gaps.len(), 201);
            assert!(
                gaps.windows(3)
                    .all(|three| three[0] != three[2]
                        && matches!(three[0].abs_diff(three[1]), 1 | 4))
            );
        }
    }

    #[test]
    fn pieces_slide_only_into_the_gap_beside_them() {
        let mut puzzle = Puzzle::SOLVED;
        assert_eq!(
            [Way::Up, Way::Left].map(|way| puzzle.slide(way)),
            [None, None]
        );
        assert_eq!(
            [Way::Right, Way::Down].map(|way| puzzle.slide(way)),
            [Some(15), Some(14)]
        );
        assert_eq!(puzzle.pieces[8..], [8, 9, 15, 11, 12, 13, 10, 14]);
        let ways = [2, 8, 11, 14, 10, 0].map(|cell| puzzle.way_from(cell));
        assert_eq!(
            ways,
            [
                Some(Way::Down),
                Some(Way::Right),
                Some(Way::Left),
                Some(Way::Up),
                None,
                None
            ]
        );
    }
}
