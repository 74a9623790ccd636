//! The field: where blobs lie, how they fall, and which of them pop.

use core::ops::{Index, IndexMut};

pub const COLUMNS: i16 = 6;
/// Row 0 is above the field: a pair may reach into it, but nothing stays there.
pub const HIDDEN_ROW: i16 = 1;
pub const TOP_ROW: i16 = 2;
pub const BOTTOM_ROW: i16 = 13;

/// Rows are stored with two spare columns, and a spare row follows them, so that every cell has
/// four neighbours to look at.
const STRIDE: i16 = 1 << STRIDE_BITS;
const STRIDE_BITS: u8 = 3;
pub const SPOTS: usize = (STRIDE * (BOTTOM_ROW + 2)) as usize;

/// The smallest group that pops.
const GROUP: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Colour {
    Red = 1,
    Green,
    Blue,
    Yellow,
    Purple,
}

impl Colour {
    pub const ALL: [Self; 5] = [
        Self::Red,
        Self::Green,
        Self::Blue,
        Self::Yellow,
        Self::Purple,
    ];
}

/// The way from a cell to a neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step(i16);

impl Step {
    pub const UP: Self = Self(-STRIDE);
    pub const RIGHT: Self = Self(1);
    pub const DOWN: Self = Self(STRIDE);
    pub const LEFT: Self = Self(-1);
    pub const CLOCKWISE: [Self; 4] = [Self::UP, Self::RIGHT, Self::DOWN, Self::LEFT];

    /// Left for -1, right for 1.
    pub const fn sideways(direction: i16) -> Self {
        Self(direction)
    }

    pub const fn reversed(self) -> Self {
        Self(-self.0)
    }
}

/// A cell of the field, or one just outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(i16);

impl Spot {
    /// Where pairs come in.
    pub const ENTRY: Self = Self::new(TOP_ROW, 2);

    pub const fn new(row: i16, column: i16) -> Self {
        Self(row * STRIDE + column)
    }

    /// The rows that are shown, from the top, with their spare columns.
    pub fn visible() -> impl Iterator<Item = Self> {
        (TOP_ROW * STRIDE..(BOTTOM_ROW + 1) * STRIDE).map(Self)
    }

    pub const fn row(self) -> i16 {
        self.0 >> STRIDE_BITS
    }

    pub const fn column(self) -> i16 {
        self.0 & (STRIDE - 1)
    }

    pub const fn after(self, step: Step) -> Self {
        Self(self.0 + step.0)
    }
}

/// A value for every spot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T>([T; SPOTS]);

impl<T: Copy> Grid<T> {
    pub const fn filled(value: T) -> Self {
        Self([value; SPOTS])
    }
}

impl<T> Index<Spot> for Grid<T> {
    type Output = T;

    fn index(&self, spot: Spot) -> &T {
        &self.0[spot.0 as usize]
    }
}

impl<T> IndexMut<Spot> for Grid<T> {
    fn index_mut(&mut self, spot: Spot) -> &mut T {
        &mut self.0[spot.0 as usize]
    }
}

pub type Field = Grid<Option<Colour>>;

impl Field {
    pub const EMPTY: Self = Self::filled(None);

    /// Whether a pair may be there.
    pub fn is_free(&self, spot: Spot) -> bool {
        spot.column() < COLUMNS && spot.row() <= BOTTOM_ROW && self[spot].is_none()
    }

    /// Of a settled field.
    pub fn is_empty(&self) -> bool {
        (0..COLUMNS).all(|column| self[Spot::new(BOTTOM_ROW, column)].is_none())
    }

    /// Lets every blob fall as far as it can, and tells `fell` where each came from and went.
    pub fn settle(&mut self, mut fell: impl FnMut(Spot, Spot)) {
        for column in 0..COLUMNS {
            let mut to = Spot::new(BOTTOM_ROW, column);
            let mut from = to;
            while from.0 >= 0 {
                if let Some(colour) = self[from].take()
                    && to.row() >= HIDDEN_ROW
                {
                    self[to] = Some(colour);
                    if from != to {
                        fell(from, to);
                    }
                    to = to.after(Step::UP);
                }
                from = from.after(Step::UP);
            }
        }
    }

    /// Calls `found` with each group that is large enough to pop.
    pub fn find_groups(&self, mut found: impl FnMut(Colour, &[Spot])) {
        let mut unvisited = self.clone();
        let mut group = [Spot(0); SPOTS];
        for start in Spot::visible() {
            let Some(colour) = unvisited[start].take() else {
                continue;
            };
            group[0] = start;
            let (mut size, mut explored) = (1, 0);
            while explored < size {
                for step in Step::CLOCKWISE {
                    let neighbour = group[explored].after(step);
                    if unvisited[neighbour] == Some(colour) && neighbour.row() >= TOP_ROW {
                        unvisited[neighbour] = None;
                        group[size] = neighbour;
                        size += 1;
                    }
                }
                explored += 1;
            }
            if size >= GROUP {
                found(colour, &group[..size]);
            }
        }
    }
}
