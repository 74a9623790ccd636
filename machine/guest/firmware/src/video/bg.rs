//! The cells of the BG planes, and the maps that they show.

use super::patterns::{self, PatternSet};
use super::{layers, maps, mode};
use crate::global::Global;
use crate::{memory, system};
use x4k_sdk::registers::sprite::MAPS;
use x4k_sdk::{Rect, status};

const SIDE: i16 = 64;
const CELLS: u16 = 64 * 64;

/// The part of a map that is on a plane.
#[derive(Clone, Copy)]
struct Window {
    map: *const PatternSet,
    part: Rect,
    /// The plane's cell at the part's corner.
    corner: (i16, i16),
    is_followed: bool,
}

const NO_WINDOW: Window = Window {
    map: core::ptr::null(),
    part: Rect::new(0, 0, 0, 0),
    corner: (0, 0),
    is_followed: false,
};

static WINDOWS: Global<[Window; 2]> = Global::new([NO_WINDOW; 2]);
/// Whether each window's map is changing. It is kept apart, since every `put_tile` asks.
static IS_CHANGING: Global<[bool; 2]> = Global::new([false; 2]);

fn set_window(plane: u8, map: &PatternSet, part: Rect, corner: (i16, i16), is_followed: bool) {
    let window = Window {
        map,
        part,
        corner,
        is_followed,
    };
    WINDOWS.put(plane as usize & 1, window);
    IS_CHANGING.put(plane as usize & 1, maps::is_changing(map));
}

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
        let (all_tiles, map) = (maps::tiles(map), maps::pattern_set(map));
        let first_column = part.x.rem_euclid(map.columns);
        let mut map_row = part.y.rem_euclid(map.rows);
        for down in 0..part.height {
            let tiles = all_tiles.wrapping_offset(map_row as isize * map.columns as isize);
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

#[inline(always)]
fn shows_changing_map(plane: u8) -> bool {
    IS_CHANGING.at(plane as usize & 1)
}

/// Sets a rectangle of cells, and with them the plane's changing map where that covers them. A map
/// that is followed covers every cell, and they are counted as its own.
#[inline(never)]
fn change_rectangle(plane: u8, area: Rect, tile: u16, step: u16) {
    let window = WINDOWS.at(plane as usize & 1);
    // SAFETY: maps are constants.
    let map = unsafe { &*window.map };
    let set = maps::pattern_set(map);
    for_each_cell(plane, area, tile, step, |cells, column, row, tile| {
        let (mut across, mut down) = (column, row);
        if !window.is_followed {
            across = column.wrapping_sub(window.corner.0) & (SIDE - 1);
            down = row.wrapping_sub(window.corner.1) & (SIDE - 1);
            if !window.part.contains(across, down) {
                return cells.put(column, row, tile);
            }
        }
        maps::set_cell(
            map,
            across.rem_euclid(set.columns),
            down.rem_euclid(set.rows),
            tile,
        );
    });
}

pub fn put_tile(plane: u8, column: i16, row: i16, tile: u16) {
    if shows_changing_map(plane) {
        fill_tiles(plane, column, row, 1, 1, tile);
    } else if let Some(cells) = Cells::open(plane) {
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
fn for_each_cell(
    plane: u8,
    area: Rect,
    mut tile: u16,
    step: u16,
    put: impl Fn(Cells, i16, i16, u16),
) {
    let Some(cells) = Cells::open(plane) else {
        return;
    };
    for down in 0..area.height {
        for across in 0..area.width {
            let (column, row) = (area.x.wrapping_add(across), area.y.wrapping_add(down));
            put(cells, column, row, patterns::with_own_block(tile));
            tile = tile.wrapping_add(step);
        }
    }
}

#[inline(always)]
fn put_rectangle(plane: u8, area: Rect, tile: u16, step: u16) {
    match shows_changing_map(plane) {
        true => change_rectangle(plane, area, tile, step),
        false => for_each_cell(plane, area, tile, step, Cells::put),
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
    IS_CHANGING.put(plane as usize & 1, false);
    if let Some(cells) = Cells::open(plane) {
        cells.clear();
    }
}

pub fn show_map(plane: u8, map: &PatternSet) {
    patterns::load_patterns(map);
    let part = Rect::new(0, 0, SIDE, SIDE);
    set_window(plane, map, part, (0, 0), false);
    if let Some(cells) = Cells::open(plane) {
        cells.copy(map, part, 0, 0);
    }
}

pub fn draw_map(plane: u8, map: &PatternSet, column: i16, row: i16) {
    if let Some(cells) = Cells::open(plane) {
        let set = maps::pattern_set(map);
        let whole = Rect::new(0, 0, set.columns.min(SIDE), set.rows.min(SIDE));
        if maps::is_changing(map) {
            set_window(plane, map, whole, (column, row), false);
        }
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
    let same_map = old.is_followed && core::ptr::eq(old.map, map);
    let (old_column, old_row) = old.corner;
    if same_map && column == old_column && row == old_row {
        return;
    }

    let cells_over = |dots: i16| ((dots >> shift) + 2).min(SIDE);
    let across = cells_over(status::SCREEN_WIDTH.read() - 1);
    let down = cells_over(status::SCREEN_HEIGHT.read() - 1);
    let window = Rect::new(column, row, across, down);
    set_window(plane, map, window, (column, row), true);
    let draw = |part: Rect| cells.copy(map, part, part.x, part.y);
    if same_map {
        let (first, count) = newly_covered(old_column, column, across);
        if count != 0 {
            draw(Rect::new(first, row, count, down));
        }
        let (first, count) = newly_covered(old_row, row, down);
        draw(Rect::new(column, first, across, count));
    } else {
        draw(window);
    }
}

/// The start and length of what a span covers after it moves from `old` to `new`, but not before.
fn newly_covered(old: i16, new: i16, length: i16) -> (i16, i16) {
    let count = (new - old).abs().min(length);
    (if new > old { new + length - count } else { new }, count)
}

pub(super) fn forget_maps() {
    WINDOWS.set([NO_WINDOW; 2]);
    IS_CHANGING.set([false; 2]);
}

/// Draws a changed cell of a map wherever a plane shows it. The map repeats, so that may be twice.
pub(super) fn show_change(map: &PatternSet, column: i16, row: i16, tile: u16) {
    let set = maps::pattern_set(map);
    for_each_window(map, |cells, window| {
        let Window { part, corner, .. } = window;
        let mut down = (row - part.y).rem_euclid(set.rows);
        while down < part.height {
            let mut across = (column - part.x).rem_euclid(set.columns);
            while across < part.width {
                cells.put(corner.0 + across, corner.1 + down, tile);
                across += set.columns;
            }
            down += set.rows;
        }
    });
}

/// Draws a map again wherever a plane shows it.
pub(super) fn show_again(map: &PatternSet) {
    for_each_window(map, |cells, Window { part, corner, .. }| {
        cells.copy(map, part, corner.0, corner.1);
    });
}

fn for_each_window(map: &PatternSet, action: impl Fn(Cells, Window)) {
    for plane in 0..2 {
        if core::ptr::eq(WINDOWS.at(plane as usize).map, map)
            && let Some(cells) = Cells::open(plane)
        {
            action(cells, WINDOWS.at(plane as usize));
        }
    }
}
