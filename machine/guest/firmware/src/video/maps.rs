//! Reading and changing maps. docs/firmware.md has their layout.
//!
//! The calls are given a *handle*: a map's pattern set, or else the [`Changing`] that points to it.

use super::bg;
use super::patterns::{self, PatternSet};
use crate::memory;
use x4k_sdk::formats::map::{self, Changing, Kind};

/// Follows the tiles of an editor's map. After it come the squares, and then their kinds.
#[repr(C)]
struct Grid {
    /// In the order of `map::WIDTH` and the others.
    measures: [i16; 6],
    kind_bytes: u16,
    lone_kinds: u16,
    /// The offset of the last kind.
    last_kind: u16,
}

/// What a picture's cells are, blank and not.
static PICTURE_KINDS: [Kind; 2] = [Kind::of_flags(0), Kind::of_flags(map::SOLID)];

#[inline(always)]
fn changing(handle: &PatternSet) -> Option<&Changing> {
    let changing = handle as *const PatternSet as *const Changing;
    // SAFETY: no pattern set begins with the mark.
    unsafe { (*(changing as *const u16) == Changing::MARK).then(|| &*changing) }
}

pub(super) fn is_changing(handle: &PatternSet) -> bool {
    changing(handle).is_some()
}

pub(super) fn pattern_set(handle: &PatternSet) -> &PatternSet {
    match changing(handle) {
        // SAFETY: the converter points it at a map.
        Some(changing) => unsafe { &*(changing.map as *const PatternSet) },
        None => handle,
    }
}

/// A map's tiles as they are now, row by row. Only those of a changing map may be written.
pub(super) fn tiles(handle: &PatternSet) -> *mut u16 {
    let Some(changing) = changing(handle) else {
        return handle.tiles() as *mut u16;
    };
    // SAFETY: the copy begins with a word that says whether it has been made.
    unsafe {
        if *changing.copy == 0 {
            copy_to_ram(pattern_set(handle), changing.copy);
        }
        changing.copy.add(1)
    }
}

#[inline(never)]
unsafe fn copy_to_ram(set: &PatternSet, copy: *mut u16) {
    const WORDS_AT_ONCE: usize = 0x8000;

    let end = match grid(set) {
        Some(grid) => grid.kinds() as *const u16,
        None => after_tiles(set),
    };
    // SAFETY: the converter gives the copy room for the words.
    unsafe {
        let (mut from, mut to) = (set.tiles(), copy.add(1));
        while from < end {
            let words = ((end as usize - from as usize) / 2).min(WORDS_AT_ONCE);
            memory::copy_words(from, to, words as u16);
            (from, to) = (from.add(words), to.add(words));
        }
        *copy = 1;
    }
}

fn product(left: i16, right: i16) -> isize {
    left as isize * right as isize
}

fn after_tiles(set: &PatternSet) -> *const u16 {
    set.tiles().wrapping_offset(product(set.columns, set.rows))
}

fn grid(set: &PatternSet) -> Option<&Grid> {
    // SAFETY: the converter puts one there when it sets the flag.
    (set.has_squares()).then(|| unsafe { &*(after_tiles(set) as *const Grid) })
}

impl Grid {
    fn measure(&self, which: u8) -> i16 {
        self.measures[which as usize]
    }

    fn squares(&self) -> *const u16 {
        (self as *const Self).wrapping_add(1) as *const u16
    }

    fn kinds(&self) -> *const u8 {
        let count = product(self.measure(map::COLUMNS), self.measure(map::ROWS));
        self.squares().wrapping_offset(count) as *const u8
    }
}

/// The squares of either sort of map.
pub(super) struct Squares {
    pub width: i16,
    pub height: i16,
    columns: i16,
    rows: i16,
    /// Offsets from `kinds`; or, if that is null, a picture's tiles.
    words: *mut u16,
    kinds: *const u8,
}

impl Squares {
    pub fn of(handle: &PatternSet) -> Self {
        let (set, tiles) = (pattern_set(handle), tiles(handle));
        match grid(set) {
            Some(grid) => Self {
                width: grid.measure(map::SQUARE_WIDTH),
                height: grid.measure(map::SQUARE_HEIGHT),
                columns: grid.measure(map::COLUMNS),
                rows: grid.measure(map::ROWS),
                words: (tiles as usize + grid.squares() as usize - set.tiles() as usize) as _,
                kinds: grid.kinds(),
            },
            None => Self {
                width: set.side(),
                height: set.side(),
                columns: set.columns,
                rows: set.rows,
                words: tiles,
                kinds: core::ptr::null(),
            },
        }
    }

    #[inline(always)]
    fn word(&self, column: i16, row: i16) -> Option<*mut u16> {
        let is_inside = (column as u16) < self.columns as u16 && (row as u16) < self.rows as u16;
        let index = product(row, self.columns) + column as isize;
        is_inside.then_some(self.words.wrapping_offset(index))
    }

    pub fn kind(&self, column: i16, row: i16) -> &'static Kind {
        // SAFETY: the word is within the map, and is the offset of a kind.
        unsafe {
            let word = self.word(column, row).map_or(0, |word| *word);
            match self.kinds.is_null() {
                true => &PICTURE_KINDS[(word as u8 != 0) as usize],
                false => &*(self.kinds.add(word as usize) as *const Kind),
            }
        }
    }
}

/// The column or row that a dot is in.
pub(super) fn line_of(dot: i16, side: i16) -> i16 {
    // Dividing takes ten times as long.
    match side {
        16 => dot >> 4,
        _ => dot.div_euclid(side),
    }
}

fn address(kind: &Kind) -> u32 {
    kind as *const Kind as usize as u32
}

pub fn map_tile(handle: &PatternSet, column: i16, row: i16) -> u16 {
    let wrap = |index: i16, count: i16| match (index as u16) < count as u16 {
        true => index,
        false => index.rem_euclid(count),
    };
    let set = pattern_set(handle);
    let index = product(wrap(row, set.rows), set.columns) + wrap(column, set.columns) as isize;
    // SAFETY: the row and column are within the map.
    patterns::without_own_block(unsafe { *tiles(handle).offset(index) })
}

pub fn measure_map(handle: &PatternSet, which: u8) -> i16 {
    let set = pattern_set(handle);
    match (grid(set), which) {
        (Some(grid), _) => grid.measure(which),
        (None, map::WIDTH) => set.columns * set.side(),
        (None, map::HEIGHT) => set.rows * set.side(),
        (None, map::COLUMNS) => set.columns,
        (None, map::ROWS) => set.rows,
        (None, _) => set.side(),
    }
}

pub fn map_square(handle: &PatternSet, column: i16, row: i16) -> u32 {
    address(Squares::of(handle).kind(column, row))
}

pub fn map_square_at(handle: &PatternSet, x: i16, y: i16) -> u32 {
    let squares = Squares::of(handle);
    address(squares.kind(line_of(x, squares.width), line_of(y, squares.height)))
}

fn changing_grid(handle: &PatternSet) -> &Grid {
    match grid(pattern_set(handle)) {
        Some(grid) if is_changing(handle) => grid,
        Some(_) => panic!("this map cannot change: give its `map!` the option `changing`"),
        None => panic!("a picture has no tiles: make its map `changing`, and use `Plane::put`"),
    }
}

pub fn lone_tile(handle: &PatternSet, id: u16) -> u32 {
    let grid = changing_grid(handle);
    let mut kind = grid.kinds();
    for _ in 0..grid.lone_kinds {
        // SAFETY: the map has that many kinds.
        if unsafe { (*(kind as *const Kind)).id } == id {
            return kind as usize as u32;
        }
        kind = kind.wrapping_add(grid.kind_bytes as usize);
    }
    panic!("the map does not use this tile: list its id in the option `spare`");
}

pub fn set_square(handle: &PatternSet, column: i16, row: i16, kind: &Kind) {
    let grid = changing_grid(handle);
    let (squares, side) = (Squares::of(handle), pattern_set(handle).side());
    let offset = (address(kind) as usize).wrapping_sub(squares.kinds as usize);
    assert!(
        offset <= grid.last_kind as usize,
        "the square is of another map"
    );
    let Some(word) = squares.word(column, row) else {
        return;
    };
    let (across, down) = (line_of(squares.width, side), line_of(squares.height, side));
    // SAFETY: the word is in the map's copy, and a changing map's kinds are followed by their tiles.
    unsafe {
        *word = offset as u16;
        let mut tile = (kind as *const Kind).add(1) as *const u16;
        for y in 0..down {
            for x in 0..across {
                set_cell(handle, column * across + x, row * down + y, *tile);
                tile = tile.add(1);
            }
        }
    }
}

pub fn remove_tile(handle: &PatternSet, column: i16, row: i16) {
    let kind = Squares::of(handle).kind(column, row);
    set_square(handle, column, row, kind.beneath());
}

/// Sets a cell of a changing map, and of the planes that show it.
pub(super) fn set_cell(handle: &PatternSet, column: i16, row: i16, tile: u16) {
    let set = pattern_set(handle);
    if column < set.columns && row < set.rows {
        let index = product(row, set.columns) + column as isize;
        // SAFETY: the cell is within the copy.
        unsafe { *tiles(handle).offset(index) = tile };
        bg::show_change(handle, column, row, tile);
    }
}

pub fn restore_map(handle: &PatternSet) {
    if let Some(changing) = changing(handle) {
        // SAFETY: the copy is this map's.
        unsafe { copy_to_ram(pattern_set(handle), changing.copy) };
        bg::show_again(handle);
    }
}
