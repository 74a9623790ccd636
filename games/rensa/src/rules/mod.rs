//! The rules, which know nothing of the console.

pub mod field;
pub mod pair;

use field::{Colour, Field, Spot, Step};
use pair::{CELL, Pair};
use x4k_sdk::{in_assets, random};

const BLOBS_PER_LEVEL: u16 = 40;
const LAST_LEVEL: u16 = 999;

/// The frames that a pair may rest before it locks. Holding down makes each count for more.
pub const LOCK_DELAY: u8 = 24;
const HURRIED_REST: u8 = 8;
const HURRIED_SPEED: i16 = CELL / 2;

in_assets! {
    /// By step. No chain is longer than 19, which takes 76 of the field's 78 cells.
    static CHAIN_BONUS: [u16; 19] =
        [0, 8, 16, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448, 480, 512];
    /// By the size of a group, up to 11.
    static LINK_BONUS: [u16; 12] = [0, 0, 0, 0, 0, 2, 3, 4, 5, 6, 7, 10];
    /// By the number of colours that pop at once.
    static COLOUR_BONUS: [u16; 6] = [0, 0, 3, 6, 12, 24];
}

/// What became of the pair in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fall {
    Steered,
    /// It went down a cell in a hurry, which scores.
    Scored,
    Locked,
}

/// A turn is [`Game::next_pair`], [`Game::fall`] until the pair locks, and then a chain: settle the
/// field, [`Game::start_pop`], [`Game::finish_pop`], and again for as long as anything pops.
#[derive(Clone, Debug)]
pub struct Game {
    pub field: Field,
    pub pair: Pair,
    /// The next pair and the one after.
    pub coming: [[Colour; 2]; 2],
    /// The blobs of `field` that are popping.
    pub popping: Field,
    /// The steps of this turn's chain so far.
    pub chain: u8,
    pub score: u32,
    pub cleared: u16,
}

impl Game {
    /// A game with no pair in play yet. Above level 1, the blobs up to it count as cleared.
    pub fn at_level(level: u16) -> Self {
        let mut game = Self {
            field: Field::EMPTY,
            pair: Pair::new([Colour::Red; 2]),
            coming: [[Colour::Red; 2]; 2],
            popping: Field::EMPTY,
            chain: 0,
            score: 0,
            cleared: (level - 1) * BLOBS_PER_LEVEL,
        };
        game.next_pair();
        game.next_pair();
        game
    }

    pub fn level(&self) -> u16 {
        (1 + self.cleared / BLOBS_PER_LEVEL).min(LAST_LEVEL)
    }

    /// Brings in the next pair. Returns false if its way in is blocked, which ends the game.
    pub fn next_pair(&mut self) -> bool {
        self.chain = 0;
        self.pair = Pair::new(self.coming[0]);
        self.coming = [self.coming[1], [self.random_colour(), self.random_colour()]];
        self.field[Spot::ENTRY].is_none()
    }

    fn random_colour(&self) -> Colour {
        let colours = match self.level() {
            ..=2 => 3,
            3..=4 => 4,
            _ => 5,
        };
        Colour::ALL[usize::from(random::below(colours))]
    }

    /// Lets one frame pass for the pair.
    pub fn fall(&mut self, hurried: bool) -> Fall {
        let speed = (5 + 3 * self.level() as i16).min(CELL);
        let pair = &mut self.pair;
        pair.height -= if hurried {
            speed.max(HURRIED_SPEED)
        } else {
            speed
        };
        if pair.height >= 0 {
            return Fall::Steered;
        }
        if pair.shift(&self.field, Step::DOWN) {
            pair.height += CELL;
            self.score += u32::from(hurried);
            return if hurried { Fall::Scored } else { Fall::Steered };
        }
        pair.height = 0;
        pair.rest += if hurried { HURRIED_REST } else { 1 };
        if pair.rest < LOCK_DELAY {
            return Fall::Steered;
        }
        self.field[pair.pivot] = Some(pair.colours[0]);
        self.field[pair.partner()] = Some(pair.colours[1]);
        Fall::Locked
    }

    /// Marks the groups that pop as the next step of the chain, and returns what that scores: 0
    /// if there are none.
    pub fn start_pop(&mut self) -> u32 {
        let (mut blobs, mut bonus) = (0, 0);
        let (mut colours_seen, mut colours) = (0u8, 0);
        self.field.find_groups(|colour, group| {
            for &spot in group {
                self.popping[spot] = Some(colour);
            }
            blobs += group.len() as u16;
            bonus += LINK_BONUS[group.len().min(LINK_BONUS.len() - 1)];
            if colours_seen & 1 << colour as u8 == 0 {
                colours_seen |= 1 << colour as u8;
                colours += 1;
            }
        });
        if blobs == 0 {
            return 0;
        }
        bonus += CHAIN_BONUS[usize::from(self.chain)] + COLOUR_BONUS[colours];
        let points = u32::from(10 * blobs) * u32::from(bonus.max(1));
        self.chain += 1;
        self.score += points;
        self.cleared = self.cleared.saturating_add(blobs);
        points
    }

    /// Removes the blobs that have popped.
    pub fn finish_pop(&mut self) {
        for spot in Spot::visible() {
            if self.popping[spot].take().is_some() {
                self.field[spot] = None;
            }
        }
    }

    /// Ends a turn. Returns whether it emptied the field, which earns a bonus.
    pub fn award_all_clear(&mut self) -> bool {
        let all_clear = self.field.is_empty();
        if all_clear {
            self.score += u32::from(3600 + 5 * self.level());
        }
        all_clear
    }
}
