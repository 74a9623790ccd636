//! A field in motion: how blobs fall, which of them pop, and what that scores.

use x4k_sdk::in_assets;

use super::field::{COLUMNS, Colour, Field, Grid, SPOTS, Spot, Step};

/// The smallest group that pops.
const GROUP: usize = 4;
/// The dots of a cell.
pub const SIZE: i16 = 16;
/// The frames for which a blob wobbles once it has landed.
pub const TOUCHDOWN: u8 = 7;
/// In dots a frame.
pub const TOP_SPEED: u8 = 10;
/// The dots from which a dropped blob falls: from behind the roof, even to the floor.
const DROP_HEIGHT: u8 = 192;

in_assets! {
    /// By step. No chain is longer than 19, which takes 76 of the field's 78 cells.
    static CHAIN_BONUS: [u16; 19] =
        [0, 8, 16, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448, 480, 512];
    /// By the size of a group, up to 11.
    static LINK_BONUS: [u16; 12] = [0, 0, 0, 0, 0, 2, 3, 4, 5, 6, 7, 10];
    /// By the colours that pop at once, with a bit for each.
    static COLOUR_BONUS: [u16; 64] = {
        let (mut table, mut colours) = ([0; 64], 0usize);
        while colours < table.len() {
            table[colours] = [0, 0, 3, 6, 12, 24][(colours >> 1).count_ones() as usize];
            colours += 1;
        }
        table
    };
}

/// A chain is [`Board::settle`] and [`Board::pop`] in turn, for as long as anything pops.
#[derive(Clone, Debug)]
pub struct Board {
    pub field: Field,
    /// The blobs that [`Board::pop`] has taken out of the field.
    pub popping: Field,
    /// Above [`TOUCHDOWN`], the dots that a blob has still to fall; then the frames of its wobble.
    pub motion: Grid<u8>,
    /// The steps of the chain so far.
    pub chain: u8,
    /// The blobs that have popped, but for stones.
    pub cleared: u16,
    /// The sizes of the groups that the last [`Board::pop`] found too small, added up.
    pub near_misses: i16,
    /// Where blobs have arrived since the last pop. Only there can a group have grown.
    arrivals: [Spot; SPOTS],
    arrived: usize,
    group: [Spot; SPOTS],
}

impl Board {
    pub const EMPTY: Self = Self {
        field: Field::EMPTY,
        popping: Field::EMPTY,
        motion: Grid::filled(0),
        chain: 0,
        cleared: 0,
        near_misses: 0,
        arrivals: [Spot::new(0, 0); SPOTS],
        arrived: 0,
        group: [Spot::new(0, 0); SPOTS],
    };

    /// Adds a blob that has `height` dots to fall. Above the hidden row, it is lost.
    pub fn put(&mut self, spot: Spot, colour: Colour, height: u8) {
        if spot.is_under_ceiling() {
            self.field[spot] = Some(colour);
            self.motion[spot] = TOUCHDOWN + 1 + height;
            self.arrivals[self.arrived] = spot;
            self.arrived += 1;
        }
    }

    /// Adds a blob to the top of a settled column.
    pub fn drop(&mut self, column: i16, colour: Colour) -> Spot {
        let spot = self.field.landing(column);
        // Columns land one after another, as a frame has time to draw only so many blobs.
        self.put(spot, colour, DROP_HEIGHT + TOP_SPEED * column as u8);
        spot
    }

    /// Lets every blob fall as far as it can.
    pub fn settle(&mut self) {
        for column in 0..COLUMNS {
            let mut to = self.field.landing(column);
            let mut from = to;
            while from.is_visible() {
                from = from.after(Step::UP);
                if let Some(colour) = self.field[from] {
                    self.field[from] = None;
                    self.put(to, colour, ((to.row() - from.row()) * SIZE) as u8);
                    to = to.after(Step::UP);
                }
            }
        }
    }

    /// Pops the next step of the chain, and returns what it scores: 0 if no group is large enough.
    pub fn pop(&mut self) -> u32 {
        let (mut blobs, mut bonus, mut colours) = (0, 0, 0u8);
        self.near_misses = 0;
        while self.arrived != 0 {
            self.arrived -= 1;
            let start = self.arrivals[self.arrived];
            let Some(colour) = self.field[start] else {
                continue;
            };
            if colour == Colour::Stone || !start.is_visible() {
                continue;
            }
            let size = self.lift_group(start, colour);
            for index in 0..size {
                let spot = self.group[index];
                if size < GROUP {
                    self.field[spot] = Some(colour);
                    self.near_misses += 1;
                } else {
                    self.burst(spot, colour);
                    blobs += 1;
                    colours |= 1 << colour as u8;
                }
            }
            bonus += LINK_BONUS[size.min(LINK_BONUS.len() - 1)];
        }
        if blobs == 0 {
            return 0;
        }
        bonus += CHAIN_BONUS[usize::from(self.chain)] + COLOUR_BONUS[usize::from(colours)];
        self.chain += 1;
        self.cleared = self.cleared.saturating_add(blobs);
        u32::from(10 * blobs) * u32::from(bonus.max(1))
    }

    /// Moves the blobs that are joined to `start` from the field to `group`, and counts them.
    fn lift_group(&mut self, start: Spot, colour: Colour) -> usize {
        self.field[start] = None;
        self.group[0] = start;
        let (mut size, mut explored) = (1, 0);
        while explored < size {
            let spot = self.group[explored];
            for step in Step::CLOCKWISE {
                let neighbour = spot.after(step);
                if self.field.has(neighbour, colour) && neighbour.is_visible() {
                    self.field[neighbour] = None;
                    self.group[size] = neighbour;
                    size += 1;
                }
            }
            explored += 1;
        }
        size
    }

    fn burst(&mut self, spot: Spot, colour: Colour) {
        self.popping[spot] = Some(colour);
        for step in Step::CLOCKWISE {
            let neighbour = spot.after(step);
            if self.field.has(neighbour, Colour::Stone) && neighbour.is_visible() {
                self.popping[neighbour] = self.field[neighbour].take();
            }
        }
    }
}
