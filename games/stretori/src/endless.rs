//! Endless boards, each made from its number.
//!
//! The board is cut into runs, which are then given straights over and over. A new straight is
//! kept only if the board still has exactly one solution and no fewer runs to choose from. So the
//! board is a fair puzzle at every step, and the work can stop at any time.
//!
//! Players share numbers: a change to anything here changes the boards that they stand for.

use x4k_sdk::random;

use crate::rules::{CELLS, EMPTY, Game, Run, SHORTEST_RUN, SIDE};

pub const TOP_GRADE: u8 = 9;
const MOST_PIECES: usize = (CELLS / SHORTEST_RUN) as usize;

/// Work is counted in steps of the solver, not in time, so that a number always makes the same
/// board. The top grade takes the 68000 under two seconds.
const WORK_PER_GRADE: i16 = 2200;
/// What it costs to deal a straight and list the board's runs.
const WORK_OF_A_DEAL: i16 = 190;

/// What players share, written as `3-0417`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Number {
    /// Higher grades have fuller boards and more false runs.
    pub grade: u8,
    pub serial: u16,
}

pub fn make(Number { grade, serial }: Number) -> Game {
    random::seed(u32::from(grade) << 16 | u32::from(serial));
    let mut pieces = [Run::default(); MOST_PIECES];
    let count = cut(grade, &mut pieces);
    // More than this would be too hard for the grade.
    let run_limit = 12 + 4 * grade;
    let floor = random::below(5) as u8;

    let mut game = Game::new(&[EMPTY; CELLS as usize]);
    let mut solver = Solver {
        shapes: [[0; 16]; CELLS as usize],
        work_left: WORK_PER_GRADE * (i16::from(grade) + 3),
    };
    let mut most_runs = 0;
    let mut turn = 0;
    while solver.work_left > 0 {
        let piece = pieces[usize::from(turn % count)];
        turn += 1;
        let before = game.digits;
        deal(&mut game, piece, floor);
        let runs = solver.list_runs(&game);
        let was_empty = before[usize::from(piece.first)] == EMPTY;
        if (was_empty || most_runs <= runs && runs <= run_limit) && solver.count(0, 0) == 1 {
            most_runs = runs;
        } else {
            game.digits = before;
        }
    }
    game
}

/// Cuts the board into runs, and returns how many. Cells that none fits are left as holes.
fn cut(grade: u8, pieces: &mut [Run; MOST_PIECES]) -> u8 {
    const TRIES_PER_EXTRA_HOLE: u8 = 8;
    let mut patience = (TOP_GRADE - grade) * 2 * TRIES_PER_EXTRA_HOLE;
    'board: loop {
        let mut holes_left = patience / TRIES_PER_EXTRA_HOLE;
        patience += 1;
        let mut uncut = Game::new(&[0; CELLS as usize]);
        let mut count = 0;
        'cell: for first in 0..CELLS {
            if uncut.digit(first.into()) == EMPTY {
                continue;
            }
            for _ in 0..grade + 1 {
                // Short runs are the likeliest, as they hide best.
                const REACHES: [u8; 14] = [2, 2, 2, 3, 3, 4, 5, 12, 12, 12, 18, 18, 24, 30];
                let last = first + REACHES[usize::from(random::below(14))];
                if last < CELLS
                    && let Some(piece) = Run::between(first, last)
                {
                    let mut is_free = true;
                    piece.for_each_cell(|cell| {
                        if uncut.digit(cell) == EMPTY {
                            is_free = false
                        }
                    });
                    if is_free {
                        uncut.take(piece);
                        pieces[usize::from(count)] = piece;
                        count += 1;
                        continue 'cell;
                    }
                }
            }
            if holes_left == 0 {
                continue 'board;
            }
            holes_left -= 1;
        }
        return count;
    }
}

/// Fills a piece with a shuffled straight from the six digits that start at `floor`.
fn deal(game: &mut Game, piece: Run, floor: u8) {
    let length = (piece.last - piece.first) / piece.step + 1;
    let lowest = floor + random::below((SIDE + 1 - length).into()) as u8;
    let mut dealt = 0;
    piece.for_each_cell(|cell| {
        let other =
            usize::from(piece.first + random::below(u16::from(dealt) + 1) as u8 * piece.step);
        game.digits[cell] = game.digits[other];
        game.digits[other] = lowest + dealt;
        dealt += 1;
    });
}

/// Counts solutions, by covering the cells in reading order. A set of cells is a `u32` with the
/// cell in hand as bit 0, which is just enough to reach the foot of its column.
struct Solver {
    /// The runs that start at each cell, ended by 0. There are eight at most, but 16 index faster.
    shapes: [[u32; 16]; CELLS as usize],
    work_left: i16,
}

impl Solver {
    /// Returns how many there are.
    fn list_runs(&mut self, game: &Game) -> u8 {
        const ROW: u32 = 0b11_1111;
        const COLUMN: u32 = 0x4104_1041;
        self.work_left -= WORK_OF_A_DEAL;
        for (shapes, &digit) in self.shapes.iter_mut().zip(&game.digits) {
            // A hole covers itself.
            shapes[0] = (digit == EMPTY).into();
            shapes[1] = 0;
        }
        let mut runs = 0;
        game.for_each_takeable_run(&mut |run| {
            let shapes = &mut self.shapes[usize::from(run.first)];
            let mut end = 0;
            while shapes[end] != 0 {
                end += 1;
            }
            let line = if run.step == 1 { ROW } else { COLUMN };
            shapes[end] = line & ((2 << (run.last - run.first)) - 1);
            shapes[end + 1] = 0;
            runs += 1;
        });
        runs
    }

    /// The ways to cover the rest of the board. It stops counting once there are two.
    fn count(&mut self, mut cell: u8, mut covered: u32) -> u8 {
        self.work_left -= 1;
        while covered & 1 != 0 {
            covered >>= 1;
            cell += 1;
        }
        if cell == CELLS {
            return 1;
        }
        let (mut ways, mut next) = (0, 0);
        loop {
            let shape = self.shapes[usize::from(cell)][next];
            if shape == 0 || ways > 1 {
                return ways;
            }
            if shape & covered == 0 {
                ways += self.count(cell, covered | shape);
            }
            next += 1;
        }
    }
}
