//! The puzzle itself. Cells and pieces are numbered from 0 in reading order.

use x4k_sdk::random;

pub const MOST_CELLS: usize = 25;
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
    pieces: [u8; MOST_CELLS],
    side: u8,
    gap: u8,
}

impl Puzzle {
    /// A board of 3, 4 or 5 pieces a side.
    pub fn solved(side: u8) -> Self {
        Self {
            pieces: core::array::from_fn(|cell| cell as u8),
            side,
            gap: side * side - 1,
        }
    }

    pub fn side(&self) -> u8 {
        self.side
    }

    pub fn cells(&self) -> u8 {
        self.side * self.side
    }

    pub fn piece_at(&self, cell: u8) -> u8 {
        self.pieces[usize::from(cell)]
    }

    pub fn cell_of(&self, piece: u8) -> u8 {
        let mut cell = 0;
        while self.piece_at(cell) != piece {
            cell += 1;
        }
        cell
    }

    /// Where the last piece, which is taken out, would lie.
    pub fn gap(&self) -> u8 {
        self.gap
    }

    pub fn is_home(&self, piece: u8) -> bool {
        self.piece_at(piece) == piece
    }

    pub fn is_solved(&self) -> bool {
        (0..self.cells()).all(|piece| self.is_home(piece))
    }

    /// The cell from which a piece would move that way into `to`.
    pub fn source(&self, to: u8, way: Way) -> Option<u8> {
        let side = self.side;
        let (row, column) = (to / side, to % side);
        match way {
            Way::Up if row < side - 1 => Some(to + side),
            Way::Down if row > 0 => Some(to - side),
            Way::Left if column < side - 1 => Some(to + 1),
            Way::Right if column > 0 => Some(to - 1),
            _ => None,
        }
    }

    /// Returns the cell that the piece has moved to, if there was a piece to move that way.
    pub fn slide(&mut self, way: Way) -> Option<u8> {
        let to = self.gap;
        self.gap = self.source(to, way)?;
        self.pieces.swap(to.into(), self.gap.into());
        Some(to)
    }

    /// The way from a cell to the gap, if they share a row or a column.
    pub fn way_from(&self, cell: u8) -> Option<Way> {
        let (before, after) = match (
            cell / self.side == self.gap / self.side,
            cell % self.side == self.gap % self.side,
        ) {
            (true, false) => (Way::Right, Way::Left),
            (false, true) => (Way::Down, Way::Up),
            _ => return None,
        };
        Some(if cell < self.gap { before } else { after })
    }

    /// Makes a random slide that does not undo `last`, and returns its way.
    fn wander(&mut self, last: Way) -> Way {
        loop {
            let way = Way::ALL[usize::from(random::below(4))];
            if way != last.opposite() && self.slide(way).is_some() {
                return way;
            }
        }
    }

    /// Only legal slides are made, so the result can be solved. `watch` sees each step.
    pub fn shuffled(side: u8, mut watch: impl FnMut(&Self, u8)) -> Self {
        let mut puzzle = Self::solved(side);
        while puzzle.is_solved() {
            let mut last = Way::Down;
            for step in 0..SHUFFLE_SLIDES {
                last = puzzle.wander(last);
                watch(&puzzle, step);
            }
        }
        puzzle
    }
}

/// What a solution in so many moves earns: one to three stars.
pub fn stars(side: u8, moves: u32) -> u8 {
    let par = match side {
        3 => 40,
        4 => 120,
        _ => 240,
    };
    1 + u8::from(moves <= 2 * par) + u8::from(moves <= par)
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::vec::Vec;

    use super::*;

    /// The classic criterion: the inversions, plus on an even board the gap's rows from the
    /// bottom, are even.
    fn is_solvable(puzzle: &Puzzle) -> bool {
        let pieces: Vec<_> = puzzle
            .pieces
            .iter()
            .filter(|&&piece| piece < puzzle.cells() - 1)
            .collect();
        let inversions: usize = (0..pieces.len())
            .map(|at| {
                pieces[at..]
                    .iter()
                    .filter(|&&later| later < pieces[at])
                    .count()
            })
            .sum();
        let rows_below = puzzle.side - 1 - puzzle.gap / puzzle.side;
        (inversions + usize::from(rows_below * (puzzle.side - 1))).is_multiple_of(2)
    }

    #[test]
    fn ten_thousand_shuffles_can_all_be_solved() {
        let mut swapped = Puzzle::solved(4);
        swapped.pieces.swap(13, 14);
        assert!(!is_solvable(&swapped));
        for seed in 0..10_000 {
            random::seed(seed);
            let side = 3 + (seed % 3) as u8;
            let mut gaps = Vec::from([side * side - 1]);
            let puzzle = Puzzle::shuffled(side, |puzzle, _| gaps.push(puzzle.gap));
            assert!(is_solvable(&puzzle) && !puzzle.is_solved(), "seed {seed}");
            assert_eq!(gaps.len(), 201);
            assert!(
                gaps.windows(3).all(|three| three[0] != three[2]
                    && [1, side].contains(&three[0].abs_diff(three[1])))
            );
        }
    }

    #[test]
    fn pieces_slide_only_into_the_gap_beside_them() {
        let mut puzzle = Puzzle::solved(4);
        assert_eq!(
            [Way::Up, Way::Left].map(|way| puzzle.slide(way)),
            [None, None]
        );
        assert_eq!(
            [Way::Right, Way::Down].map(|way| puzzle.slide(way)),
            [Some(15), Some(14)]
        );
        assert_eq!(puzzle.pieces[8..16], [8, 9, 15, 11, 12, 13, 10, 14]);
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

    #[test]
    fn fewer_moves_earn_more_stars() {
        assert_eq!([40, 41, 80, 81].map(|moves| stars(3, moves)), [3, 2, 2, 1]);
        assert_eq!([3, 4, 5].map(|side| stars(side, 240)), [1, 2, 3]);
    }
}
