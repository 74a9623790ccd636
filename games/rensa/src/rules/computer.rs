//! The computer player. It tries every place for its pair, a little in each frame, and then steers
//! by the same controls as a person.
//!
//! To build chains, it follows each place with probes: one more blob on each column, in the colour
//! of each neighbour there. A place is worth the longest chain that a probe sets off.

use x4k_sdk::in_assets;

use super::board::Board;
use super::field::{COLUMNS, Field, Spot, Step};
use super::{Controls, DANGER, Game, Phase};

/// Places and probes are both numbered by column, then by quarter turns.
const CHOICES: i16 = 4 * COLUMNS;

/// What a frame has time for, and what the parts of a trial take of that.
const EFFORT_PER_FRAME: i16 = 22;
const PLACE_EFFORT: i16 = 4;
const PROBE_EFFORT: i16 = 2;
const POP_EFFORT: i16 = 7;

/// With so many stones overhead, it answers with whatever chain it has.
const THREAT: u16 = 12;

#[derive(Debug)]
pub struct Strength {
    /// The shortest chain that it sets off when it is safe.
    goal: i16,
    /// How many of the probes it tries.
    probes: i16,
    /// It moves in the frames whose number has none of these bits.
    idle_mask: u16,
    /// The frames for which it lets each pair fall unhurried.
    patience: u16,
}

in_assets! {
    pub static STRENGTHS: [Strength; 3] = [
        Strength { goal: 1, probes: 0, idle_mask: 15, patience: 200 },
        Strength { goal: 3, probes: CHOICES / 2, idle_mask: 7, patience: 110 },
        Strength { goal: 5, probes: CHOICES, idle_mask: 3, patience: 0 },
    ];
    /// Of a blob, by the row that it lands in.
    static HEIGHT_MERIT: [i16; 14] =
        [200, 200, 200, 400, 450, 470, 480, 486, 490, 493, 496, 498, 500, 502];
}

pub struct Computer {
    /// The place that is being tried.
    place: i16,
    /// The next probe of that place.
    probe: i16,
    /// Of that place, before any probe.
    merit: i16,
    best_merit: i16,
    best_place: i16,
    /// The field with the pair in that place.
    placed: Field,
    trial: Board,
}

impl Computer {
    pub const NEW: Self = Self {
        place: 0,
        probe: 0,
        merit: 0,
        best_merit: 0,
        best_place: 0,
        placed: Field::EMPTY,
        trial: Board::EMPTY,
    };

    /// One frame's thought or action.
    pub fn control(&mut self, game: &Game, strength: &Strength) -> Controls {
        let mut controls = Controls::default();
        if game.phase != Phase::Steering {
            (self.place, self.best_merit) = (0, 0);
        } else if self.place < CHOICES {
            if game.time == 0 {
                self.try_place(game);
            }
            let mut effort = 0;
            while effort < EFFORT_PER_FRAME && self.place < CHOICES {
                effort += self.think(game, strength);
            }
        } else {
            let sideways = ((self.best_place >> 2) - game.pair.pivot.column()).signum();
            let quarters = (self.best_place as u8).wrapping_sub(game.pair.turns) % 4;
            if sideways == 0 && quarters == 0 {
                controls.hurried = game.time > strength.patience;
            } else if game.time & strength.idle_mask == 0 {
                controls.sideways = sideways;
                // A half turn takes two presses.
                controls.quarters = if quarters == 2 { 1 } else { quarters };
            }
        }
        controls
    }

    /// Takes the search one step on, and returns the effort.
    fn think(&mut self, game: &Game, strength: &Strength) -> i16 {
        if self.trial.pop() != 0 {
            self.trial.settle();
            return POP_EFFORT;
        }
        let chain = i16::from(self.trial.chain);
        self.trial.chain = 0;
        if self.probe == 0 {
            self.judge_place(game, strength, chain);
        }
        let merit = self.merit + 32 * chain;
        if merit > self.best_merit {
            (self.best_merit, self.best_place) = (merit, self.place);
        }
        while self.probe < strength.probes {
            let (column, step) = column_and_step(self.probe);
            self.probe += 1;
            let spot = self.placed.landing(column);
            if spot.is_visible()
                && let Some(colour) = self.placed[spot.after(step)]
            {
                self.trial.field = self.placed;
                self.trial.put(spot, colour, 0);
                return PROBE_EFFORT;
            }
        }
        self.place += 1;
        self.try_place(game);
        PLACE_EFFORT
    }

    /// Drops the pair in the trial, unless the place is through a wall or past the last.
    fn try_place(&mut self, game: &Game) {
        (self.probe, self.merit) = (CHOICES, 0);
        let (column, arm) = column_and_step(self.place);
        let partner = Spot::new(1, column).after(arm).column();
        if column < COLUMNS && partner < COLUMNS {
            self.trial.field = game.board.field;
            let lower = usize::from(arm == Step::DOWN);
            let first = self.trial.drop(column, game.pair.colours[lower]);
            let second = self.trial.drop(partner, game.pair.colours[1 - lower]);
            self.merit = HEIGHT_MERIT[first.row() as usize] + HEIGHT_MERIT[second.row() as usize];
            self.probe = 0;
        }
    }

    /// Once the chain that the pair itself sets off has run.
    fn judge_place(&mut self, game: &Game, strength: &Strength, chain: i16) {
        if chain == 0 {
            self.merit += 6 * self.trial.near_misses;
            self.placed = self.trial.field;
            return;
        }
        self.probe = CHOICES;
        let is_pressed = game.stones >= THREAT || game.board.field[DANGER].is_some();
        if chain >= strength.goal || is_pressed {
            self.merit += 200;
        } else {
            self.merit -= 40 * chain;
        }
    }
}

fn column_and_step(choice: i16) -> (i16, Step) {
    (choice >> 2, Step::CLOCKWISE[choice as usize % 4])
}
