//! The cells of the BG planes, and maps.

use super::patterns::{self, PatternSet};
use super::{layers, mode};
use crate::global::Global;
use crate::{memory, system};
use x4k_sdk::registers::sprite::MAPS;
use x4k_sdk::{Rect, status};

const SIDE: i16 = 64;
const CELLS: u16 = 64 * 64;

/// The part of a map that `follow_map` has drawn on a plane.
#[derive(Clone, Copy)]
struct Window {
    map: *const PatternSet,
    column: i16,
    row: i16,
}

const NO_WINDOW: Window = Window {
    map: core::ptr::null(),
    column: 0,
    row: 0,
};

static WINDOWS: Global<[Window; 2]> = Global::new([NO_WINDOW; 2]);

/// A plane that is in use.
#[derive(Clone, Copy)]
struct Cells(*mut u16);

impl Cells {
    /// Empties a plane and switches it on, the first time. Some modes have no planes.
    fn open(plane: u8) -> Option<Self> {
        system::start();
        if !mode::has_sprites() {
            return None;
        }
        // The front plane has the upper map, which leaves the most room for patterns.
        let cells = Self(MAPS.at((!plane & 1) as usize * CELLS as usize).as_ptr());
        let layer = layers::FIRST_PLANE + (plane & 1);
        if !layers::is_used(layer) {
            cells.clear();
            layers::begin_using(layer);
        }
        Some(cells)
    }

    fn clear(self) {
        // SAFETY: a plane has that many cells.
        unsafe { memory::fill_words(self.0, CELLS, patterns::with_own_block(0)) };
    }

    fn address(self, column: i16, row: i16) -> *mut u16 {
        let index = (row & (SIDE - 1)) * SIDE + (column & (SIDE - 1));
        self.0.wrapping_offset(index as isize)
    }

    fn put(self, column: i16, row: i16, tile: u16) {
        // SAFETY: the address wraps within the plane.
        unsafe { self.address(column, row).write_volatile(tile) }
    }

    /// Copies `part` of a map, which repeats, to the cells from (`column`, `row`).
    fn copy(self, map: &PatternSet, part: Rect, column: i16, row: i16) {
        let first_column = part.x.rem_euclid(map.columns);
        let mut map_row = part.y.rem_euclid(map.rows);
        for down in 0..part.height {
            let tiles = row_of(map, map_row);
            let mut map_column = first_column;
            for across in 0..part.width {
                // SAFETY: the column is within the map's row.
                let tile = unsafe { *tiles.offset(map_column as isize) };
                self.put(column.wrapping_add(across), row.wrapping_add(down), tile);
                map_column = next_round(map_column, map.columns);
            }
            map_row = next_round(map_row, map.rows);
        }
    }
}

fn next_round(index: i16, count: i16) -> i16 {
    if index + 1 == count { 0 } else { index + 1 }
}

fn row_of(map: &PatternSet, row: i16) -> *const u16 {
    map.tiles()
        .wrapping_offset(row as isize * map.columns as isize)
}

pub fn put_tile(plane: u8, column: i16, row: i16, tile: u16) {
    if let Some(cells) = Cells::open(plane) {
        cells.put(column, row, patterns::with_own_block(tile));
    }
}

pub fn get_tile(plane: u8, column: i16, row: i16) -> u16 {
    patterns::without_own_block(match Cells::open(plane) {
        // SAFETY: the address wraps within the plane.
        Some(cells) => unsafe { cells.address(column, row).read_volatile() },
        None => 0,
    })
}

#[inline(always)]
fn put_rectangle(plane: u8, area: Rect, mut tile: u16, step: u16) {
    let Some(cells) = Cells::open(plane) else {
        return;
    };
    for down in 0..area.height {
        for across in 0..area.width {
            let (column, row) = (area.x.wrapping_add(across), area.y.wrapping_add(down));
            cells.put(column, row, patterns::with_own_block(tile));
            tile = tile.wrapping_add(step);
        }
    }
}

pub fn fill_tiles(plane: u8, column: i16, row: i16, across: u8, down: u8, tile: u16) {
    let area = Rect::new(column, row, across as i16, down as i16);
    put_rectangle(plane, area, tile, 0);
}

pub fn put_tile_block(plane: u8, column: i16, row: i16, across: u8, down: u8, first: u16) {
    let area = Rect::new(column, row, across as i16, down as i16);
    put_rectangle(plane, area, first, 1);
}

pub fn clear_plane(plane: u8) {
    WINDOWS.put(plane as usize & 1, NO_WINDOW);
    if let Some(cells) = Cells::open(plane) {
        cells.clear();
    }
}

pub fn show_map(plane: u8, map: &PatternSet) {
    patterns::load_patterns(map);
    WINDOWS.put(plane as usize & 1, NO_WINDOW);
    if let Some(cells) = Cells::open(plane) {
        cells.copy(map, Rect::new(0, 0, SIDE, SIDE), 0, 0);
    }
}

pub fn draw_map(plane: u8, map: &PatternSet, column: i16, row: i16) {
    if let Some(cells) = Cells::open(plane) {
        let whole = Rect::new(0, 0, map.columns.min(SIDE), map.rows.min(SIDE));
        cells.copy(map, whole, column, row);
    }
}

pub fn follow_map(plane: u8, map: &PatternSet, x: i16, y: i16) {
    let Some(cells) = Cells::open(plane) else {
        return;
    };
    layers::scroll(layers::FIRST_PLANE + (plane & 1), x, y);
    let shift = if mode::has_small_cells() { 3 } else { 4 };
    let (column, row) = (x >> shift, y >> shift);
    let old = WINDOWS.at(plane as usize & 1);
    let same_map = core::ptr::eq(old.map, map);
    if same_map && (column, row) == (old.column, old.row) {
        return;
    }
    WINDOWS.put(plane as usize & 1, Window { map, column, row });

    let cells_over = |dots: i16| ((dots >> shift) + 2).min(SIDE);
    let across = cells_over(status::SCREEN_WIDTH.read() - 1);
    let down = cells_over(status::SCREEN_HEIGHT.read() - 1);
    let draw = |part: Rect| cells.copy(map, part, part.x, part.y);
    if same_map {
        let (first, count) = newly_covered(old.column, column, across);
        if count != 0 {
            draw(Rect::new(first, row, count, down));
        }
        let (first, count) = newly_covered(old.row, row, down);
        draw(Rect::new(column, first, across, count));
    } else {
        draw(Rect::new(column, row, across, down));
    }
}

/// The start and length of what a span covers after it moves from `old` to `new`, but not before.
fn newly_covered(old: i16, new: i16, length: i16) -> (i16, i16) {
    let count = (new - old).abs().min(length);
    (if new > old { new + length - count } else { new }, count)
}

pub(super) fn forget_maps() {
    WINDOWS.set([NO_WINDOW; 2]);
}

pub fn map_tile(map: &PatternSet, column: i16, row: i16) -> u16 {
    let wrap = |index: i16, count: i16| match (index as u16) < count as u16 {
        true => index,
        false => index.rem_euclid(count),
    };
    let tiles = row_of(map, wrap(row, map.rows));
    // SAFETY: the row and column are within the map.
    patterns::without_own_block(unsafe { *tiles.offset(wrap(column, map.columns) as isize) })
}
