//! BG planes: scrolling grids of 64x64 cells, each showing a pattern.
//!
//! Modes 256 dots wide have two planes of 8x8 cells; the others have only [`Plane::Front`], of
//! 16x16 cells. A plane starts full of tile 0, so keep that tile blank. Columns and rows wrap.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! const CAVE: Map = map!("cave.png", "at 128, palette 8");
//! CAVE.load();
//! for camera in 0..4000 {
//!     Plane::Front.follow(CAVE, camera, 0);
//!     let solid = CAVE.tile_at((camera + 100) / 16, 9) != Tile::BLANK;
//!     frame::present();
//! }
//! ```

use crate::{Layer, calls};

/// What a cell shows: a pattern, its flips and its palette.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Tile(pub(crate) u16);

impl Tile {
    /// Tile 0, which empty cells show.
    pub const BLANK: Self = Self(0);

    /// A pattern (or 8x8 tile) in the palette that it was loaded with.
    pub const fn new(number: u8) -> Self {
        Self(number as u16)
    }

    /// The number of its pattern.
    pub const fn number(self) -> u8 {
        self.0 as u8
    }

    /// The tile `count` further on.
    pub const fn offset(self, count: u8) -> Self {
        Self(self.0.wrapping_add(count as u16))
    }

    /// Uses palette block 1-15 instead of its own. Choose a block once: they do not replace each
    /// other.
    pub const fn palette(self, block: u8) -> Self {
        Self(self.0 | (block as u16) << 8)
    }

    /// Mirrors it left to right, if `flip`.
    pub const fn flip_x(self, flip: bool) -> Self {
        if flip { Self(self.0 ^ 0x4000) } else { self }
    }

    /// Mirrors it top to bottom, if `flip`.
    pub const fn flip_y(self, flip: bool) -> Self {
        if flip { Self(self.0 ^ 0x8000) } else { self }
    }
}

/// A level or a picture of any size, cut into cells, with its patterns. It is made by
/// [`map!`](crate::map!), and [`maps`](crate::maps) tells how to play on it.
#[derive(Clone, Copy, Debug)]
pub struct Map(pub(crate) &'static u8);

impl Map {
    #[doc(hidden)]
    #[cfg(not(target_arch = "m68k"))]
    pub const STAND_IN: Self = Self(&0);

    /// # Safety
    ///
    /// The bytes must be the converter's, at an even address: the firmware trusts them.
    #[doc(hidden)]
    pub const unsafe fn from_bytes(bytes: &'static [u8]) -> Self {
        Self(&bytes[0])
    }

    /// Loads its patterns and palettes.
    pub fn load(self) {
        calls::load_patterns(self.0);
    }

    /// The tile of one cell of a loaded map. The map repeats beyond its edges.
    pub fn tile_at(self, column: i16, row: i16) -> Tile {
        Tile(calls::map_tile(self.0, column, row))
    }
}

/// A BG plane. It appears when it is first drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Plane {
    /// BG0. Its cells take the place of patterns 192-255.
    Front,
    /// BG1, in modes with 8x8 cells. Its cells take the place of patterns 128-191.
    Back,
}

impl Plane {
    /// Sets one cell. If the plane shows a `changing` map, that is changed too, and the cell
    /// survives scrolling.
    pub fn put(self, column: i16, row: i16, tile: Tile) {
        calls::put_tile(self as u8, column, row, tile.0);
    }

    /// Reads one cell. The tile names a palette block only if that is not its pattern's own.
    pub fn get(self, column: i16, row: i16) -> Tile {
        Tile(calls::get_tile(self as u8, column, row))
    }

    /// Sets a rectangle of cells to one tile.
    pub fn fill(self, column: i16, row: i16, across: u8, down: u8, tile: Tile) {
        calls::fill_tiles(self as u8, column, row, across, down, tile.0);
    }

    /// Sets a rectangle of cells to consecutive tiles, row by row: one frame of a sheet.
    pub fn put_block(self, column: i16, row: i16, across: u8, down: u8, first: Tile) {
        calls::put_tile_block(self as u8, column, row, across, down, first.0);
    }

    /// Makes every cell blank.
    pub fn clear(self) {
        calls::clear_plane(self as u8);
    }

    /// Loads a map's patterns and palettes, and covers the plane with it, repeating.
    pub fn show(self, map: Map) {
        calls::show_map(self as u8, map.0);
    }

    /// Draws a loaded map with its corner at a cell.
    pub fn draw(self, map: Map, column: i16, row: i16) {
        calls::draw_map(self as u8, map.0, column, row);
    }

    /// Scrolls to dot (`x`, `y`) of a loaded map, however large, drawing its cells as they come
    /// into view. The map repeats beyond its edges.
    pub fn follow(self, map: Map, x: i16, y: i16) {
        calls::follow_map(self as u8, map.0, x, y);
    }

    /// Shows the plane from its dot (`x`, `y`), as of the next frame.
    pub fn scroll(self, x: i16, y: i16) {
        self.layer().scroll(x, y);
    }

    /// The plane as a layer.
    pub const fn layer(self) -> Layer {
        Layer(5 + self as u8)
    }
}
