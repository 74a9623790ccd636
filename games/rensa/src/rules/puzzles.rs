//! Chain puzzles: a field, up to three pairs, and the chain to make with them.

use x4k_sdk::in_assets;

use super::Game;
use super::field::{COLUMNS, Colour};

const CELLS: usize = 9 * COLUMNS as usize;

#[derive(Debug)]
pub struct Puzzle {
    pub chain: u8,
    pub turns: u16,
    pairs: [[Colour; 2]; 3],
    /// With their columns, in the order in which they are dropped.
    blobs: [Option<(u8, Colour)>; CELLS],
}

impl Puzzle {
    /// `pairs` and `columns` are words of the colours' initials, with `o` for a stone and `.` for an
    /// empty column. A pair starts with its pivot, and a column at the floor.
    const fn new(chain: u8, pairs: &str, columns: &str) -> Self {
        let (pairs, columns) = (pairs.as_bytes(), columns.as_bytes());
        let mut puzzle = Self {
            chain,
            turns: 0,
            pairs: [[Colour::Red; 2]; 3],
            blobs: [None; CELLS],
        };
        while 3 * (puzzle.turns as usize) < pairs.len() {
            let turn = puzzle.turns as usize;
            puzzle.pairs[turn] = [colour(pairs[3 * turn]), colour(pairs[3 * turn + 1])];
            puzzle.turns += 1;
        }
        let (mut index, mut column) = (0, 0);
        while index < columns.len() {
            match columns[index] {
                b' ' => column += 1,
                b'.' => {}
                initial => puzzle.blobs[index] = Some((column, colour(initial))),
            }
            index += 1;
        }
        puzzle
    }

    /// Drops its blobs into a new game.
    pub fn set_up(&self, game: &mut Game) {
        game.coming = self.pairs;
        game.pairs_wait = true;
        for blob in &self.blobs {
            if let Some((column, colour)) = *blob {
                game.board.drop(column.into(), colour);
            }
        }
    }
}

const fn colour(initial: u8) -> Colour {
    match initial {
        b'R' => Colour::Red,
        b'G' => Colour::Green,
        b'B' => Colour::Blue,
        b'Y' => Colour::Yellow,
        b'P' => Colour::Purple,
        b'o' => Colour::Stone,
        _ => panic!("not a colour"),
    }
}

in_assets! {
    pub static PUZZLES: [Puzzle; 24] = [
        Puzzle::new(2, "RY", ". . RRRG GGG . ."),
        Puzzle::new(2, "BB", ". . B . RBRRR ."),
        Puzzle::new(3, "BB", "B . BRR RG RGG G"),
        Puzzle::new(2, "GR RR", ". RG . G G ."),
        Puzzle::new(3, "RG", ". . o RRoBB GRGGB B"),
        Puzzle::new(3, "GG RR", ". . R . RBBGBB G"),
        Puzzle::new(4, "YY", ". . RG BGGBBBR YYRG R"),
        Puzzle::new(3, "RB RR", "oGG GRGoBBB . . . ."),
        Puzzle::new(4, "BG GB", "B B RB GRRR . GBBB"),
        Puzzle::new(5, "RB", "RB RRBRBRYY YYGRRG G G ."),
        Puzzle::new(4, "RY RG", ". . o YYRYooB GGRGB BB"),
        Puzzle::new(3, "BB GB GG", ". . RGRRR B . ."),
        Puzzle::new(5, "RY YB", ". . YY RYRRYB YRYBBRR R"),
        Puzzle::new(6, "BG", ". oGGY YoYGGYYG BYG GBBYYGG GG"),
        Puzzle::new(4, "RR BG GB", "BBB . . GRRB GB B"),
        Puzzle::new(5, "YY GB", "G oGGBB oBRRoY RRYBBB B ."),
        Puzzle::new(6, "BG GY", ". GGGY BYYBBBY YG YYGG BBB"),
        Puzzle::new(5, "RR YY RB", ". GYYYRYG BGG BBYY . ."),
        Puzzle::new(7, "RB RB", ". . YYPPPR YPR RBGBGGBY BBRBRGR"),
        Puzzle::new(5, "YY GB GR", "oRoY RRYGGYY oB B BY Y"),
        Puzzle::new(6, "YY RR YR", "Y Y GGYRR YGR BBBRBRG Y"),
        Puzzle::new(8, "PP YP", "oYP oPRRYYP RBPRYPPG PBBPGG YYGB YP"),
        Puzzle::new(7, "RY RP BY", "Y GGBBBG PGPPPYR . RoPYoPP YYY"),
        Puzzle::new(9, "YP BB GP", "YPPP RGRRYYY PGPPRB BGBBBPB Y YYPPP"),
    ];
}
