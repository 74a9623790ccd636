//! The rules, which know nothing of the console.

pub mod board;
pub mod computer;
pub mod field;
pub mod pair;
pub mod puzzles;

use board::{Board, TOP_SPEED, TOUCHDOWN};
use field::{COLUMNS, Colour, Field, Spot, Step, TOP_ROW};
use pair::{CELL, Pair};
use x4k_sdk::{Random, random};

const BLOBS_PER_LEVEL: u16 = 40;
const LAST_LEVEL: u16 = 999;
const VERSUS_COLOURS: u16 = 4;

/// The frames that a pair may rest before it locks. Holding down makes each count for more.
pub const LOCK_DELAY: u8 = 24;
const HURRIED_REST: u8 = 8;
const HURRIED_SPEED: i16 = CELL / 2;
/// Those in which a pair comes into view at level 1.
const ENTRY_FRAMES: u16 = 64;
pub const POP_FRAMES: u16 = 36;

const POINTS_PER_STONE: u32 = 70;
const STONES_PER_TURN: u16 = 30;

/// A pile that reaches this spot is close to blocking the entry.
pub const DANGER: Spot = Spot::new(TOP_ROW + 3, 2);

/// What a player asks of the pair in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// -1, 0 or 1.
    pub sideways: i16,
    /// Quarter turns clockwise.
    pub quarters: u8,
    pub hurried: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Falling,
    Popping,
    Steering,
    /// The entry is blocked.
    Lost,
}

/// The most notable thing that happened in a frame, from the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub enum Event {
    Moved,
    Turned,
    Refused,
    Landed,
    StonesFell,
    Popped,
    AllClear,
    LevelUp,
}

/// One player's game.
#[derive(Clone, Debug)]
pub struct Game {
    pub phase: Phase,
    /// The frames since the phase began.
    pub time: u16,
    pub event: Option<Event>,
    pub pair: Pair,
    /// The next pair and those after it.
    pub coming: [[Colour; 2]; 3],
    /// The pairs that have come in.
    pub turns: u16,
    pub score: u32,
    /// What the last step of a chain scored.
    pub points: u32,
    pub longest_chain: u8,
    pub level: u16,
    /// The stones that hang over the field.
    pub stones: u16,
    /// Whether they fall when this turn ends.
    stones_are_due: bool,
    /// The part of the score that has become stones.
    spent: u32,
    is_versus: bool,
    /// Whether a pair that has come into view falls on only when it is hurried.
    pairs_wait: bool,
    dealer: Random,
    pub board: Board,
}

impl Game {
    /// A game with no pair in play yet. Above level 1, the blobs up to it count as cleared. Versus
    /// games with one seed get the same pairs.
    pub fn new(level: u16, is_versus: bool, seed: u16) -> Self {
        let mut game = Self {
            phase: Phase::Falling,
            time: 0,
            event: None,
            pair: Pair::new([Colour::Red; 2]),
            coming: [[Colour::Red; 2]; 3],
            turns: 0,
            score: 0,
            points: 0,
            longest_chain: 0,
            level,
            stones: 0,
            stones_are_due: false,
            spent: 0,
            is_versus,
            pairs_wait: false,
            dealer: Random::new(seed.into()),
            board: Board::EMPTY,
        };
        game.board.cleared = (level - 1) * BLOBS_PER_LEVEL;
        for _ in 0..game.coming.len() {
            game.deal();
        }
        game
    }

    /// Lets one frame pass.
    pub fn step(&mut self, controls: Controls) {
        self.time = self.time.wrapping_add(1);
        self.event = None;
        match self.phase {
            Phase::Falling => self.let_blobs_fall(),
            Phase::Popping if self.time == POP_FRAMES => self.start_falling(),
            Phase::Steering => self.steer(controls),
            _ => {}
        }
    }

    /// Turns new points into stones. They cancel this player's own first, and the rest go to
    /// `rival`, where they wait for the chain to end.
    pub fn attack(&mut self, rival: &mut Self) {
        while self.spent + POINTS_PER_STONE <= self.score {
            self.spent += POINTS_PER_STONE;
            if self.stones == 0 {
                rival.stones += 1;
            } else {
                self.stones -= 1;
            }
        }
        if self.board.chain != 0 {
            rival.stones_are_due = false;
        } else if rival.phase == Phase::Steering {
            rival.stones_are_due = true;
        }
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.time) = (phase, 0);
    }

    fn deal(&mut self) {
        self.pair = Pair::new(self.coming[0]);
        let last = [self.random_colour(), self.random_colour()];
        self.coming = [self.coming[1], self.coming[2], last];
    }

    fn random_colour(&mut self) -> Colour {
        let colours = if self.is_versus {
            VERSUS_COLOURS
        } else {
            ((self.level + 5) / 2).min(5)
        };
        Colour::ALL[usize::from(self.dealer.below(colours))]
    }

    fn steer(&mut self, controls: Controls) {
        let (pair, field) = (&mut self.pair, &self.board.field);
        if controls.sideways != 0 && pair.shift(field, Step::sideways(controls.sideways)) {
            self.event = Some(Event::Moved);
        }
        if controls.quarters != 0 {
            self.event = Some(if pair.turn(field, controls.quarters) {
                Event::Turned
            } else {
                Event::Refused
            });
        }
        let speed = if self.pairs_wait && self.time > ENTRY_FRAMES {
            0
        } else {
            (5 + 3 * self.level as i16).min(CELL)
        };
        pair.height -= if controls.hurried {
            speed.max(HURRIED_SPEED)
        } else {
            speed
        };
        if pair.height >= 0 {
            return;
        }
        if pair.shift(field, Step::DOWN) {
            pair.height += CELL;
            self.score += u32::from(controls.hurried);
            return;
        }
        pair.height = 0;
        pair.rest += if controls.hurried { HURRIED_REST } else { 1 };
        if pair.rest >= LOCK_DELAY {
            self.board.put(pair.pivot, pair.colours[0], 0);
            self.board.put(pair.partner(), pair.colours[1], 0);
            self.start_falling();
        }
    }

    fn start_falling(&mut self) {
        self.board.popping = Field::EMPTY;
        self.board.settle();
        self.enter(Phase::Falling);
    }

    fn let_blobs_fall(&mut self) {
        let speed = (self.time as u8 / 2 + 1).min(TOP_SPEED);
        let mut is_still = true;
        for spot in Spot::all() {
            let motion = &mut self.board.motion[spot];
            if *motion == 0 {
                continue;
            }
            is_still = false;
            if *motion <= TOUCHDOWN {
                *motion -= 1;
            } else if *motion > TOUCHDOWN + speed {
                *motion -= speed;
            } else {
                *motion = TOUCHDOWN;
                self.event = Some(Event::Landed);
            }
        }
        if is_still {
            self.come_to_rest();
        }
    }

    /// Does the next thing that is left of this turn.
    fn come_to_rest(&mut self) {
        self.time = 0;
        self.points = self.board.pop();
        let level = (1 + self.board.cleared / BLOBS_PER_LEVEL).min(LAST_LEVEL);
        if self.points != 0 {
            self.score += self.points;
            self.longest_chain = self.longest_chain.max(self.board.chain);
            self.event = Some(Event::Popped);
            self.phase = Phase::Popping;
        } else if self.board.chain != 0 {
            self.board.chain = 0;
            if self.board.field.is_empty() {
                self.score += u32::from(3600 + 5 * level);
                self.event = Some(Event::AllClear);
            } else if level != self.level {
                self.event = Some(Event::LevelUp);
            }
            self.level = level;
        } else if self.stones_are_due && self.stones != 0 {
            self.drop_stones();
        } else if self.board.field[Spot::ENTRY].is_some() {
            self.phase = Phase::Lost;
        } else {
            self.deal();
            self.turns = self.turns.wrapping_add(1);
            self.phase = Phase::Steering;
        }
    }

    /// In whole rows, and the rest side by side from a random column.
    fn drop_stones(&mut self) {
        let first = random::below(COLUMNS as u16);
        for place in first..first + self.stones.min(STONES_PER_TURN) {
            self.board
                .drop((place % COLUMNS as u16) as i16, Colour::Stone);
            self.stones -= 1;
        }
        self.stones_are_due = false;
        self.event = Some(Event::StonesFell);
    }
}
