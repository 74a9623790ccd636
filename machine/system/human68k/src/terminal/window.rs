//! The console's part of the text planes: its cursor, and drawing, clearing and scrolling there.

use std::ops::Range;

use x4k_console::video::address::{TEXT_VRAM, crtc_register};

use super::{BOLD, REVERSE};
use crate::font::Glyph;
use crate::machine::{Machine, pair};
use crate::work;

pub const PLANE_BYTES: u32 = 0x2_0000;
pub const ROW_BYTES: i32 = 128;
pub const CELL_HEIGHT: i32 = 16;
pub const TEXT_ACCESS: u32 = crtc_register(21);
/// Its bits for simultaneous access and for the mask.
const SPECIAL_ACCESS: u16 = 0x300;

/// The work area's view of the console, which may hold anything, brought within the planes.
#[derive(Clone, Copy)]
pub struct Window {
    origin: i32,
    pub columns: i32,
    pub rows: i32,
    pub column: i32,
    pub row: i32,
}

fn in_plane(plane: u32, offset: i32) -> u32 {
    plane * PLANE_BYTES + offset as u32 % PLANE_BYTES
}

pub fn text_byte(m: &Machine, plane: u32, offset: i32) -> u8 {
    m.console.chips().video.text().bytes()[in_plane(plane, offset) as usize]
}

pub fn set_text_byte(m: &mut Machine, plane: u32, offset: i32, byte: u8) {
    if text_byte(m, plane, offset) != byte {
        m.set_byte(TEXT_VRAM + in_plane(plane, offset), byte);
    }
}

/// Draws in one plane at a time, whatever access the program has chosen.
pub fn plainly(m: &mut Machine, draw: impl FnOnce(&mut Machine)) {
    let access = m.word(TEXT_ACCESS);
    if access & SPECIAL_ACCESS == 0 {
        return draw(m);
    }
    m.set_word(TEXT_ACCESS, access & !SPECIAL_ACCESS);
    draw(m);
    m.set_word(TEXT_ACCESS, access);
}

pub fn draw(m: &mut Machine, offset: i32, glyph: Glyph, colour: u8) {
    let (rows, width) = (glyph.bitmap(m).rows, glyph.width as usize / 8);
    plainly(m, |m| {
        for (y, row) in (0..).zip(rows.chunks_exact(width)) {
            let mut dots = u16::from_be_bytes([row[0], row[width - 1]]);
            if colour & BOLD != 0 {
                dots |= dots >> 1;
            }
            if colour & REVERSE != 0 {
                dots = !dots;
            }
            for plane in 0..2 {
                let bytes = (dots * u16::from(colour >> plane & 1)).to_be_bytes();
                for (x, &byte) in (0..).zip(&bytes[..width]) {
                    set_text_byte(m, plane, offset + y * ROW_BYTES + x, byte);
                }
            }
        }
    });
    m.spend(width, 700);
}

impl Window {
    /// Takes the cursor off the screen, as must be done before anything there changes.
    pub fn open(m: &mut Machine) -> Self {
        let window = Self::read(m);
        if m.byte(work::CURSOR_DRAWN) != 0 {
            window.flip_cursor(m);
        }
        window
    }

    pub fn read(m: &mut Machine) -> Self {
        let [last_column, last_row, column, row] = m.words(work::CONSOLE_LIMITS);
        let (columns, rows) = (last_column.clamp(0, 127) + 1, last_row.clamp(0, 63) + 1);
        Self {
            origin: (m.long(work::CONSOLE_OFFSET) % PLANE_BYTES) as i32,
            columns,
            rows,
            column: column.clamp(0, columns),
            row: row.clamp(0, rows - 1),
        }
    }

    pub fn flip_cursor(self, m: &mut Machine) {
        let cell = self.cell(self.column.min(self.columns - 1), self.row);
        plainly(m, |m| {
            for (plane, y) in (0..2).flat_map(|plane| (0..CELL_HEIGHT).map(move |y| (plane, y))) {
                let byte = text_byte(m, plane, cell + y * ROW_BYTES);
                set_text_byte(m, plane, cell + y * ROW_BYTES, !byte);
            }
        });
        let was_drawn = m.byte(work::CURSOR_DRAWN) != 0;
        m.set_byte(work::CURSOR_DRAWN, if was_drawn { 0 } else { 0xff });
    }

    /// Its offset in a plane.
    pub fn cell(self, column: i32, row: i32) -> i32 {
        self.origin + row * CELL_HEIGHT * ROW_BYTES + column
    }

    /// It stops at the edges.
    pub fn go_to(self, m: &mut Machine, column: i32, row: i32) {
        let place = pair(
            column.clamp(0, self.columns - 1),
            row.clamp(0, self.rows - 1),
        );
        m.set_long(work::CURSOR, place);
    }

    pub fn new_line(self, m: &mut Machine) {
        Self { column: 0, ..self }.down_or_scroll(m);
    }

    pub fn down_or_scroll(self, m: &mut Machine) {
        if self.row == self.rows - 1 {
            self.shift(m, 0..self.columns, 0..self.rows, [0, -1]);
        }
        self.go_to(m, self.column, self.row + 1);
    }

    pub fn up_or_scroll(self, m: &mut Machine) {
        if self.row == 0 {
            self.shift(m, 0..self.columns, 0..self.rows, [0, 1]);
        }
        self.go_to(m, self.column, self.row - 1);
    }

    /// A negative count deletes.
    pub fn insert_lines(self, m: &mut Machine, count: i32) {
        self.shift(m, 0..self.columns, self.row..self.rows, [0, count]);
        self.go_to(m, 0, self.row);
    }

    /// A negative count deletes.
    pub fn insert_characters(self, m: &mut Machine, count: i32) {
        let line = self.row..self.row + 1;
        self.shift(m, self.column..self.columns, line, [count, 0]);
    }

    /// 0 clears from the cursor on, 1 up to it, and 2 everything.
    pub fn clear_line(self, m: &mut Machine, part: i32) {
        let columns = match part {
            0 => self.column..self.columns,
            1 => 0..self.column + 1,
            _ => 0..self.columns,
        };
        self.clear(m, columns, self.row..self.row + 1);
    }

    pub fn clear_screen(self, m: &mut Machine, part: i32) {
        self.clear_line(m, part);
        match part {
            0 => self.clear(m, 0..self.columns, self.row + 1..self.rows),
            1 => self.clear(m, 0..self.columns, 0..self.row),
            _ => {
                self.clear(m, 0..self.columns, 0..self.rows);
                self.go_to(m, 0, 0);
            }
        }
    }

    pub fn clear(self, m: &mut Machine, columns: Range<i32>, rows: Range<i32>) {
        let columns = columns.start..columns.end.min(self.columns);
        self.shift(m, columns, rows, [0, self.rows]);
    }

    /// Moves what is in a rectangle of cells within it, and clears what that leaves.
    fn shift(
        self,
        m: &mut Machine,
        columns: Range<i32>,
        rows: Range<i32>,
        [right, down]: [i32; 2],
    ) {
        let lines = rows.start * CELL_HEIGHT..rows.end * CELL_HEIGHT;
        let width = columns.len();
        let mut changes = Vec::new();
        let vram = m.console.chips().video.text().bytes();
        for (plane, y) in (0..2).flat_map(|plane| lines.clone().map(move |y| (plane, y))) {
            let start = |y| in_plane(plane, self.origin + y * ROW_BYTES + columns.start) as usize;
            let line = |y| &vram[start(y)..][..width];
            let mut new = [0; ROW_BYTES as usize];
            if lines.contains(&(y - down * CELL_HEIGHT)) {
                let distance = width.min(right.unsigned_abs() as usize);
                let (from, to) = if right < 0 {
                    (distance, 0)
                } else {
                    (0, distance)
                };
                let kept = &line(y - down * CELL_HEIGHT)[from..][..width - distance];
                new[to..][..kept.len()].copy_from_slice(kept);
            }
            if new[..width] != *line(y) {
                let bytes = (start(y) as u32..).zip(new).zip(line(y));
                changes.extend(
                    bytes
                        .filter(|((_, new), old)| new != *old)
                        .map(|(it, _)| it),
                );
            }
        }
        plainly(m, |m| {
            for (offset, byte) in changes {
                m.set_byte(TEXT_VRAM + offset, byte);
            }
        });
        // A raster copy moves four lines in each line of the picture.
        m.spend(lines.len() / 4, 320);
    }
}
