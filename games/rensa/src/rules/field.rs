//! The field: its cells, and what lies in them.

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Colour {
    Red = 1,
    Green,
    Blue,
    Yellow,
    Purple,
    /// A nuisance blob. It joins nothing, and goes when a neighbour pops.
    Stone,
}

impl Colour {
    /// Those that pairs are made of.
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

    /// The hidden row and the visible ones, from the top, with their spare columns.
    pub fn all() -> impl Iterator<Item = Self> {
        (HIDDEN_ROW * STRIDE..(BOTTOM_ROW + 1) * STRIDE).map(Self)
    }

    #[inline(always)]
    pub const fn is_visible(self) -> bool {
        self.0 >= TOP_ROW * STRIDE
    }

    /// Whether a blob can stay there.
    pub const fn is_under_ceiling(self) -> bool {
        self.0 >= HIDDEN_ROW * STRIDE
    }

    pub const fn row(self) -> i16 {
        self.0 >> STRIDE_BITS
    }

    pub const fn column(self) -> i16 {
        self.0 & (STRIDE - 1)
    }

    #[inline(always)]
    pub const fn after(self, step: Step) -> Self {
        Self(self.0 + step.0)
    }
}

/// A value for every spot. Aligned, it is copied several at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(2))]
pub struct Grid<T>([T; SPOTS]);

impl<T: Copy> Grid<T> {
    pub const fn filled(value: T) -> Self {
        Self([value; SPOTS])
    }
}

impl<T> Index<Spot> for Grid<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, spot: Spot) -> &T {
        &self.0[spot.0 as usize]
    }
}

impl<T> IndexMut<Spot> for Grid<T> {
    #[inline(always)]
    fn index_mut(&mut self, spot: Spot) -> &mut T {
        &mut self.0[spot.0 as usize]
    }
}

pub type Field = Grid<Option<Colour>>;

impl Field {
    pub const EMPTY: Self = Self::filled(None);

    /// Quicker than comparing `Option`s, which searches of the field spend their time on.
    #[inline(always)]
    pub fn has(&self, spot: Spot, colour: Colour) -> bool {
        self.number_at(spot) == colour as u8
    }

    #[inline(always)]
    fn number_at(&self, spot: Spot) -> u8 {
        match self[spot] {
            Some(colour) => colour as u8,
            None => 0,
        }
    }

    /// Whether a pair may be there.
    pub fn is_free(&self, spot: Spot) -> bool {
        spot.column() < COLUMNS && spot.row() <= BOTTOM_ROW && self[spot].is_none()
    }

    /// Where a blob that is dropped into a settled column lands: row 0 if it is full.
    pub fn landing(&self, column: i16) -> Spot {
        let mut spot = Spot::new(BOTTOM_ROW, column);
        while self[spot].is_some() {
            spot = spot.after(Step::UP);
        }
        spot
    }

    /// Of a settled field.
    pub fn is_empty(&self) -> bool {
        (0..COLUMNS).all(|column| self[Spot::new(BOTTOM_ROW, column)].is_none())
    }
}
