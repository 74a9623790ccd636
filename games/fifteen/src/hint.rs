//! The hint: the first slide of a shortest way to bring the next piece or two home.
//!
//! It goes about it as a person would: row by row, the last two of a row together, and the bottom
//! two rows column by column. Only the gap and those pieces matter, so a breadth-first search back
//! from their homes is small, and serves for every slide until they arrive.

use crate::rules::{MOST_CELLS, Puzzle, Way};

/// Few enough to share a frame with the moving picture.
const STEPS_PER_THOUGHT: u8 = 56;
const FORGOTTEN_PER_STEP: usize = 16;
const WALL: u8 = u8::MAX;

/// The pieces to bring home. One that goes alone is named twice.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Goal(u8, u8);

impl Goal {
    /// The goal that a piece is part of. Goals are reached in the order of their first pieces.
    fn of(piece: u8, side: u8) -> Self {
        let (row, column) = (piece / side, piece % side);
        if row == side - 1 {
            Self(piece - side, piece)
        } else if row == side - 2 {
            Self(piece, piece + side)
        } else if column == side - 1 {
            Self(piece - 1, piece)
        } else {
            Self(piece, piece + u8::from(column == side - 2))
        }
    }

    /// The first that is not reached.
    fn next(puzzle: &Puzzle) -> Option<Self> {
        let mut next = None;
        for piece in (0..puzzle.cells()).filter(|&piece| !puzzle.is_home(piece)) {
            let goal = Self::of(piece, puzzle.side());
            if next.is_none_or(|Self(first, _)| goal.0 < first) {
                next = Some(goal);
            }
        }
        next
    }
}

/// The cells of the gap and of a goal's pieces, in five bits each.
#[derive(Clone, Copy)]
struct Position(u16);

impl Position {
    fn new(gap: u8, first: u8, second: u8) -> Self {
        Self(u16::from(gap) | u16::from(first) << 5 | u16::from(second) << 10)
    }

    fn cells(self) -> (u8, u8, u8) {
        (
            self.0 as u8 & 31,
            (self.0 >> 5) as u8 & 31,
            (self.0 >> 10) as u8,
        )
    }
}

/// The search, which lasts for one game.
pub struct Hinter {
    goal: Option<Goal>,
    /// `Puzzle::source` of each cell, with walls round the goals that are reached.
    sources: [[u8; 4]; MOST_CELLS],
    /// How many positions are in the queue, and how many of those have been expanded.
    found: usize,
    expanded: usize,
    /// For each position, 0 until it is found, and then 1 + the way to slide.
    advice: [u8; MOST_CELLS << 10],
    queue: [Position; MOST_CELLS.pow(3)],
}

impl Default for Hinter {
    fn default() -> Self {
        Self {
            goal: None,
            sources: [[0; 4]; MOST_CELLS],
            found: 0,
            expanded: 0,
            advice: [0; _],
            queue: [Position(0); _],
        }
    }
}

impl Hinter {
    /// Searches a little further, and returns the way to slide once that is known.
    pub fn think(&mut self, puzzle: &Puzzle) -> Option<Way> {
        let goal = Goal::next(puzzle)?;
        if self.goal != Some(goal) {
            self.turn_to(goal, puzzle);
            return None;
        }
        let now = Position::new(puzzle.gap(), puzzle.cell_of(goal.0), puzzle.cell_of(goal.1));
        for _ in 0..STEPS_PER_THOUGHT {
            match self.advice[usize::from(now.0)] {
                0 => self.expand(),
                advice => return Some(Way::ALL[usize::from(advice - 1)]),
            }
        }
        None
    }

    /// Forgets some of the last search, and begins the new one when none is left.
    fn turn_to(&mut self, goal: Goal, puzzle: &Puzzle) {
        self.goal = None;
        if self.found > 0 {
            let kept = self
                .found
                .saturating_sub(usize::from(STEPS_PER_THOUGHT) * FORGOTTEN_PER_STEP);
            for position in &self.queue[kept..self.found] {
                self.advice[usize::from(position.0)] = 0;
            }
            self.found = kept;
            return;
        }
        (self.goal, self.expanded) = (Some(goal), 0);
        let is_free = |cell: u8| Goal::of(cell, puzzle.side()).0 >= goal.0;
        for cell in (0..puzzle.cells()).filter(|&cell| is_free(cell)) {
            for way in Way::ALL {
                let source = puzzle.source(cell, way).filter(|&source| is_free(source));
                self.sources[usize::from(cell)][way as usize] = source.unwrap_or(WALL);
            }
            // The very last goal is one piece and the gap itself.
            if cell != goal.0 && (cell != goal.1 || cell == puzzle.cells() - 1) {
                self.find(Position::new(cell, goal.0, goal.1), 1);
            }
        }
    }

    fn expand(&mut self) {
        let (gap, first, second) = self.queue[self.expanded].cells();
        self.expanded += 1;
        // `Way::ALL` backwards is their opposites, which undo these slides.
        let mut advice = 4;
        for &source in &self.sources[usize::from(gap)].clone() {
            if source != WALL {
                let after = |cell| match cell {
                    _ if cell == source => gap,
                    _ if cell == gap => source,
                    _ => cell,
                };
                self.find(Position::new(source, after(first), after(second)), advice);
            }
            advice -= 1;
        }
    }

    fn find(&mut self, position: Position, advice: u8) {
        let known = &mut self.advice[usize::from(position.0)];
        if *known == 0 {
            *known = advice;
            self.queue[self.found] = position;
            self.found += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use x4k_sdk::random;

    use super::*;

    /// Follows the hints, but makes `blunders` random slides on the way. Returns the slides made
    /// and the most thoughts that one took.
    fn follow(side: u8, mut blunders: u8) -> (u32, u32) {
        let (mut puzzle, mut hinter) = (Puzzle::shuffled(side, |_, _| {}), Hinter::default());
        let (mut slides, mut longest) = (0, 0);
        while !puzzle.is_solved() {
            let (thoughts, way) = (1..200)
                .find_map(|thoughts| Some((thoughts, hinter.think(&puzzle)?)))
                .expect("a hint comes");
            assert!(puzzle.slide(way).is_some());
            (slides, longest) = (slides + 1, longest.max(thoughts));
            assert!(slides < 1000);
            if blunders > 0 && slides % 3 == 0 {
                blunders -= 1;
                puzzle.slide(Way::ALL[usize::from(random::below(4))]);
                hinter.think(&puzzle);
            }
        }
        (slides, longest)
    }

    fn follow_many(games: u32) {
        for (side, most) in [(3, 60), (4, 180), (5, 400)] {
            let (mut total, mut longest) = (0, 0);
            for seed in 0..games {
                random::seed(seed);
                let (slides, thoughts) = follow(side, 0);
                assert!(slides <= most, "{side}x{side}, seed {seed}: {slides}");
                (total, longest) = (total + slides, longest.max(thoughts));
                follow(side, 60);
            }
            std::println!(
                "{side}x{side}: {} slides, {longest} thoughts",
                total / games
            );
        }
    }

    #[test]
    fn hints_solve_every_size_even_after_blunders() {
        follow_many(20);
    }

    #[test]
    #[ignore = "takes some seconds, optimised"]
    fn hints_solve_a_thousand_shuffles_of_each_size() {
        follow_many(1000);
    }
}
