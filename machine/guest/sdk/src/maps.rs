//! What a game knows of a [`Map`]: its size, its squares, and what is solid.
//!
//! A *square* is a place in the editor's grid, with the tiles that the layers stack there. It may
//! be larger or smaller than a BG cell. The squares of a map made from a picture are its cells, and
//! those that are not blank are solid.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! use x4k_sdk::maps::Body;
//!
//! const LEVEL: Map = map!("level.tmx", "changing");
//! const COIN: u16 = 7;
//!
//! LEVEL.load();
//! let mut hero = Body::new(32, 32, 12, 16);
//! loop {
//!     hero.velocity.x = Fixed::new(pad::x() * 2);
//!     hero.velocity.y += Fixed::ratio(1, 4);
//!     if LEVEL.move_body(&mut hero).floor() && pad::pressed(Buttons::A) {
//!         hero.velocity.y = Fixed::new(-5);
//!     }
//!     let (column, row) = ((hero.x() + 6) / 16, (hero.y() + 8) / 16);
//!     if LEVEL.square(column, row).id() == COIN {
//!         LEVEL.remove(column, row);
//!     }
//!     Plane::Front.follow(LEVEL, (hero.x() - 192).clamp(0, LEVEL.width() - 384), 0);
//!     frame::present();
//! }
//! ```

use crate::formats::map::{self, Changing, Kind};
use crate::{Map, Rect, Vector, calls};

impl Map {
    #[doc(hidden)]
    pub const fn changing(changing: &'static Changing) -> Self {
        // SAFETY: any byte is a `u8`.
        Self(unsafe { &*(changing as *const Changing as *const u8) })
    }

    /// Its width in dots.
    pub fn width(self) -> i16 {
        calls::measure_map(self.0, map::WIDTH)
    }

    /// Its height in dots.
    pub fn height(self) -> i16 {
        calls::measure_map(self.0, map::HEIGHT)
    }

    /// Its width in squares.
    pub fn columns(self) -> i16 {
        calls::measure_map(self.0, map::COLUMNS)
    }

    /// Its height in squares.
    pub fn rows(self) -> i16 {
        calls::measure_map(self.0, map::ROWS)
    }

    /// The width and height of a square, in dots.
    pub fn square_size(self) -> (i16, i16) {
        (
            calls::measure_map(self.0, map::SQUARE_WIDTH),
            calls::measure_map(self.0, map::SQUARE_HEIGHT),
        )
    }

    /// What is in a square. Those beyond the map's edges are empty.
    pub fn square(self, column: i16, row: i16) -> Square {
        Square::at(calls::map_square(self.0, column, row))
    }

    /// What is in the square around a dot.
    pub fn square_at(self, x: i16, y: i16) -> Square {
        Square::at(calls::map_square_at(self.0, x, y))
    }

    /// A square with nothing but one tile in it, or none for id 0, to [`set`](Self::set).
    ///
    /// Panics unless the map is `changing`, and uses the tile or lists it as `spare`.
    pub fn lone_tile(self, id: u16) -> Square {
        Square::at(calls::lone_tile(self.0, id))
    }

    /// Makes a square like another of this map, in play and on any plane that shows it. The change
    /// lasts until [`restore`](Self::restore). A square beyond the edges is left alone.
    ///
    /// Panics unless the map is an editor's, with the option `changing`.
    pub fn set(self, column: i16, row: i16, square: Square) {
        calls::set_square(self.0, column, row, square.0);
    }

    /// Takes the top tile off a square, and shows what was beneath it. Panics as `set` does.
    pub fn remove(self, column: i16, row: i16) {
        calls::remove_tile(self.0, column, row);
    }

    /// Undoes every change to a `changing` map.
    pub fn restore(self) {
        calls::restore_map(self.0);
    }

    /// Moves a body by its velocity, across and then down, and stops it at solid squares however
    /// fast it is. The part of the velocity that was stopped becomes 0.
    ///
    /// A one-way square stops only a body that falls on to it. To drop through, add 1 to `y`.
    pub fn move_body(self, body: &mut Body) -> Contacts {
        Contacts(calls::move_body(self.0, body))
    }
}

/// The tiles that a map's layers stack in one place. Hidden layers count too.
#[derive(Clone, Copy, Debug)]
pub struct Square(&'static Kind);

impl Square {
    fn at(address: u32) -> Self {
        // SAFETY: the firmware returns the address of a kind, which never changes.
        Self(unsafe { &*(address as usize as *const Kind) })
    }

    /// The top tile's id, or 0 for none: the number in Tiled's files, without its flips. It is an
    /// index into the table of [`tiles!`](crate::tiles!).
    pub const fn id(self) -> u16 {
        self.0.id
    }

    /// The topmost value of an LDtk IntGrid, or 0 for none.
    pub const fn value(self) -> u16 {
        self.0.value
    }

    /// The top tile's layer, counted from 0 at the back, without groups and layers of objects.
    pub const fn layer(self) -> u8 {
        self.0.layer
    }

    /// Whether any of its tiles is solid.
    pub const fn is_solid(self) -> bool {
        self.0.flags & map::SOLID != 0
    }

    /// Whether any of its tiles is a platform that can be jumped through from below.
    pub const fn is_one_way(self) -> bool {
        self.0.flags & map::ONE_WAY != 0
    }

    /// The same without its top tile. Beneath an empty square is itself.
    pub const fn beneath(self) -> Self {
        Self(self.0.beneath())
    }
}

/// A box that moves, for [`Map::move_body`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Body {
    /// Of its top left corner.
    pub position: Vector,
    /// In dots for each move.
    pub velocity: Vector,
    /// In dots, at least 1.
    pub width: i16,
    /// In dots, at least 1.
    pub height: i16,
}

impl Body {
    /// A body at rest.
    pub const fn new(x: i16, y: i16, width: i16, height: i16) -> Self {
        Self {
            position: Vector::from_dots(x, y),
            velocity: Vector::ZERO,
            width,
            height,
        }
    }

    /// The column of dots at its left edge.
    pub const fn x(&self) -> i16 {
        self.position.x.floor()
    }

    /// The row of dots at its top edge.
    pub const fn y(&self) -> i16 {
        self.position.y.floor()
    }

    /// The dots that it covers.
    pub const fn rect(&self) -> Rect {
        Rect::new(self.x(), self.y(), self.width, self.height)
    }
}

/// What stopped a [`Body`] in one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contacts(u8);

impl Contacts {
    /// It was moving down. A body that gravity presses to the ground meets it in every move.
    pub const fn floor(self) -> bool {
        self.0 & map::FLOOR != 0
    }

    /// It was moving up.
    pub const fn ceiling(self) -> bool {
        self.0 & map::CEILING != 0
    }

    /// It was moving left.
    pub const fn left(self) -> bool {
        self.0 & map::LEFT != 0
    }

    /// It was moving right.
    pub const fn right(self) -> bool {
        self.0 & map::RIGHT != 0
    }

    /// It was moving left or right.
    pub const fn wall(self) -> bool {
        self.0 & (map::LEFT | map::RIGHT) != 0
    }
}
