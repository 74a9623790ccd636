//! The rules. Cells are numbered from 0 in reading order.

pub const SIDE: u8 = 6;
pub const CELLS: u8 = SIDE * SIDE;
/// In place of a digit.
pub const EMPTY: u8 = 10;
pub const SHORTEST_RUN: u8 = 3;

pub type Board = [u8; CELLS as usize];

/// Adjacent cells of one row or column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub first: u8,
    pub last: u8,
    /// 1 along a row, [`SIDE`] down a column.
    pub step: u8,
}

impl Run {
    /// From either end to the other, if they are in line.
    pub fn between(one: u8, other: u8) -> Option<Self> {
        let (first, last) = if one < other {
            (one, other)
        } else {
            (other, one)
        };
        let step = if first % SIDE == last % SIDE {
            SIDE
        } else if last - first <= last % SIDE {
            1
        } else {
            return None;
        };
        Some(Self { first, last, step })
    }

    pub fn for_each_cell(self, mut visit: impl FnMut(usize)) {
        let mut cell = self.first;
        while cell <= self.last {
            visit(cell.into());
            cell += self.step;
        }
    }
}

/// A straight is an unbroken row of as many bits as there are cells.
fn is_straight(present: u16, length: u8) -> bool {
    let lowest = present & present.wrapping_neg();
    length >= SHORTEST_RUN && present + lowest == lowest << length
}

/// A board being played. Digits never move, so the whole past is when each was taken.
#[derive(Clone, Debug)]
pub struct Game {
    pub digits: Board,
    /// The number of the move that took each cell, from 1; or 0.
    taken_by: Board,
    moves: u8,
}

impl Game {
    pub fn new(digits: &Board) -> Self {
        Self {
            digits: *digits,
            taken_by: [0; CELLS as usize],
            moves: 0,
        }
    }

    /// What the cell holds now.
    pub fn digit(&self, cell: usize) -> u8 {
        if self.taken_by[cell] == 0 {
            self.digits[cell]
        } else {
            EMPTY
        }
    }

    pub fn was_just_taken(&self, cell: usize) -> bool {
        self.moves != 0 && self.taken_by[cell] == self.moves
    }

    /// Whether the run is long enough, and its digits are consecutive in some order.
    pub fn can_take(&self, run: Run) -> bool {
        let (mut present, mut length) = (0u16, 0);
        run.for_each_cell(|cell| {
            present |= 1 << self.digit(cell);
            length += 1;
        });
        present < 1 << EMPTY && is_straight(present, length)
    }

    /// The run must be one that can be taken.
    pub fn take(&mut self, run: Run) {
        self.moves += 1;
        run.for_each_cell(|cell| self.taken_by[cell] = self.moves);
    }

    /// Returns whether there was a move to take back.
    pub fn undo(&mut self) -> bool {
        if self.moves == 0 {
            return false;
        }
        for taken_by in &mut self.taken_by {
            if *taken_by == self.moves {
                *taken_by = 0;
            }
        }
        self.moves -= 1;
        true
    }

    /// Along the rows, then down the columns.
    pub fn for_each_takeable_run(&self, visit: &mut dyn FnMut(Run)) {
        for step in [1, SIDE] {
            for first in 0..CELLS {
                let end = if step == 1 {
                    first - first % SIDE + SIDE
                } else {
                    CELLS
                };
                let (mut present, mut length, mut last) = (0u16, 0, first);
                while last < end {
                    let digit = 1 << self.digit(last.into());
                    if (present | 1 << EMPTY) & digit != 0 {
                        break;
                    }
                    present |= digit;
                    length += 1;
                    if is_straight(present, length) {
                        visit(Run { first, last, step });
                    }
                    last += step;
                }
            }
        }
    }

    pub fn survey(&self) -> Survey {
        let mut survey = Survey {
            in_a_run: [false; CELLS as usize],
            digits_left: 0,
            is_dead_end: false,
        };
        self.for_each_takeable_run(&mut |run| {
            run.for_each_cell(|cell| survey.in_a_run[cell] = true)
        });
        for (cell, &is_in_a_run) in survey.in_a_run.iter().enumerate() {
            if self.digit(cell) != EMPTY {
                survey.digits_left += 1;
                survey.is_dead_end |= !is_in_a_run;
            }
        }
        survey
    }
}

/// How a game stands.
pub struct Survey {
    /// A digit that is in no takeable run is stranded: taking others can never help it.
    pub in_a_run: [bool; CELLS as usize],
    /// None left wins.
    pub digits_left: u8,
    pub is_dead_end: bool,
}
