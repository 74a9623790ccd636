//! The pair that the player steers.

use super::field::{Colour, Field, Spot, Step};

/// Heights and speeds count 256ths of a cell.
pub const CELL: i16 = 256;

/// Quarter turns.
pub const CLOCKWISE: u8 = 1;
pub const ANTICLOCKWISE: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    /// Of the pivot and of its partner.
    pub colours: [Colour; 2],
    pub pivot: Spot,
    /// Where the partner is, in quarter turns clockwise from above the pivot.
    pub turns: u8,
    /// How far the pair has still to sink into its cells.
    pub height: i16,
    /// How long it has rested on something. Moving does not reset this, so every pair locks.
    pub rest: u8,
    /// Whether its last turn was refused.
    pub is_wedged: bool,
}

impl Pair {
    pub const fn new(colours: [Colour; 2]) -> Self {
        Self {
            colours,
            pivot: Spot::ENTRY,
            turns: 0,
            height: CELL,
            rest: 0,
            is_wedged: false,
        }
    }

    pub fn partner(&self) -> Spot {
        self.pivot.after(arm(self.turns))
    }

    /// Moves by one cell, if there is room.
    pub fn shift(&mut self, field: &Field, step: Step) -> bool {
        let fits =
            field.is_free(self.pivot.after(step)) && field.is_free(self.partner().after(step));
        if fits {
            self.pivot = self.pivot.after(step);
        }
        fits
    }

    /// Swings the partner round the pivot. Whatever is in its way pushes the pair back, unless
    /// the other side is blocked too. There, a second try in a row makes the halves change places.
    pub fn turn(&mut self, field: &Field, quarters: u8) -> bool {
        let turns = (self.turns + quarters) % 4;
        let arm = arm(turns);
        if !field.is_free(self.pivot.after(arm)) {
            let pushed = self.pivot.after(arm.reversed());
            if !pushed.is_under_ceiling() || !field.is_free(pushed) {
                self.is_wedged = !self.is_wedged;
                if !self.is_wedged {
                    self.colours = [self.colours[1], self.colours[0]];
                }
                return !self.is_wedged;
            }
            self.pivot = pushed;
            if arm == Step::DOWN {
                self.height = 0;
            }
        }
        self.turns = turns;
        self.is_wedged = false;
        true
    }
}

fn arm(turns: u8) -> Step {
    Step::CLOCKWISE[usize::from(turns % 4)]
}
