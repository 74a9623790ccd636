//! The pen's surface: clipping, and the three operations that everything is drawn with.

use super::{pattern_sheet, pen, text_plane};
use crate::global::Global;
use crate::video::layers::{self, FIRST_PAGE, FIRST_PLANE, TEXT};
use crate::video::{mode, pages};
use crate::{memory, system};
use pattern_sheet::Sheet;
use x4k_sdk::Rect;

/// The right and bottom edges of what is drawn on the text plane and each page: all that a clear
/// has to erase.
static DRAWN_WIDTHS: Global<[i16; FIRST_PLANE as usize]> = Global::new([0; FIRST_PLANE as usize]);
static DRAWN_HEIGHTS: Global<[i16; FIRST_PLANE as usize]> = Global::new([0; FIRST_PLANE as usize]);

#[derive(Clone, Copy)]
enum Surface {
    Text,
    Page(u8),
    Patterns(Sheet),
}

impl Surface {
    #[inline(always)]
    fn decode(code: u16) -> Self {
        match code.to_be_bytes() {
            [0, TEXT] => Self::Text,
            [0, layer] => Self::Page(layer - FIRST_PAGE),
            [across, first] => Self::Patterns(Sheet { first, across }),
        }
    }

    /// Clips an area to the surface, and notes that it is being drawn on.
    #[inline(always)]
    fn claim(self, area: Rect) -> Option<Rect> {
        let (layer, side) = match self {
            Self::Text => (TEXT, text_plane::SIDE),
            Self::Page(page) => (FIRST_PAGE + page, pages::side(page)),
            Self::Patterns(_) if !mode::has_sprites() => return None,
            Self::Patterns(sheet) => return clip(area, sheet.width(), sheet.height()),
        };
        let area = clip(area, side, side)?;
        note_drawn(layer, &area);
        Some(area)
    }
}

/// The part of an area that is within a width and height, if there is any.
#[inline(always)]
pub(crate) fn clip(area: Rect, width: i16, height: i16) -> Option<Rect> {
    let (x, width) = clip_span(area.x, area.width, width)?;
    let (y, height) = clip_span(area.y, area.height, height)?;
    Some(Rect::new(x, y, width, height))
}

#[inline(always)]
fn clip_span(mut start: i16, mut length: i16, limit: i16) -> Option<(i16, i16)> {
    if length <= 0 {
        return None;
    }
    if start < 0 {
        length += start;
        start = 0;
    }
    length = length.min(limit - start);
    if length > 0 {
        Some((start, length))
    } else {
        None
    }
}

pub(crate) fn note_drawn(layer: u8, area: &Rect) {
    note_extent(layer, area.x + area.width, area.y + area.height);
    if layer != TEXT {
        layers::begin_using(layer);
    }
}

#[inline(always)]
pub(super) fn note_extent(layer: u8, right: i16, bottom: i16) {
    let layer = layer as usize;
    if right > DRAWN_WIDTHS.at(layer) {
        DRAWN_WIDTHS.put(layer, right);
    }
    if bottom > DRAWN_HEIGHTS.at(layer) {
        DRAWN_HEIGHTS.put(layer, bottom);
    }
}

pub(super) fn fill(x: i16, y: i16, width: i16, height: i16, colour: u16) {
    fill_on(pen::get().surface, Rect::new(x, y, width, height), colour);
}

#[inline(never)]
fn fill_on(surface: u16, area: Rect, colour: u16) {
    let surface = Surface::decode(surface);
    let Some(area) = surface.claim(area) else {
        return;
    };
    match surface {
        Surface::Text => text_plane::fill(&area, colour as u8),
        Surface::Patterns(sheet) => sheet.fill(&area, colour as u8),
        Surface::Page(page) => {
            let (mut row, stride) = (pages::address(page, area.x, area.y), pages::row_words());
            for _ in 0..area.height {
                // SAFETY: the area is clipped to the page.
                unsafe { memory::fill_words(row, area.width as u16, colour) };
                row = row.wrapping_offset(stride as isize);
            }
        }
    }
}

pub(super) fn dot(x: i16, y: i16, colour: u16) {
    let surface = Surface::decode(pen::get().surface);
    if surface.claim(Rect::new(x, y, 1, 1)).is_none() {
        return;
    }
    match surface {
        Surface::Text => text_plane::dot(x, y, colour as u8),
        Surface::Patterns(sheet) => sheet.stamp_row(x, y, 1 << 31, colour as u8),
        // SAFETY: the dot is on the page.
        Surface::Page(page) => unsafe { pages::address(page, x, y).write_volatile(colour) },
    }
}

/// Whether a square is wholly on the surface. If so, it may be stamped on.
pub(super) fn claim_square(x: i16, y: i16, side: i16) -> bool {
    let area = Surface::decode(pen::get().surface).claim(Rect::new(x, y, side, side));
    area.is_some_and(|area| area.width == side && area.height == side)
}

/// Colours the dots whose bits are set, counting from the top bit, within a claimed square. Each
/// row is `8 * scale` bits, and is drawn `scale` times.
pub(super) fn stamp(x: i16, y: i16, rows: &[u32], scale: u8, colour: u16) {
    match Surface::decode(pen::get().surface) {
        Surface::Text => text_plane::stamp(x, y, rows, scale, colour as u8),
        Surface::Patterns(sheet) => sheet.stamp(x, y, rows, scale, colour as u8),
        // SAFETY: the whole mask is on the page.
        Surface::Page(page) => unsafe {
            stamp_page(pages::address(page, x, y), rows, scale, colour);
        },
    }
}

#[inline(never)]
unsafe fn stamp_page(mut start: *mut u16, rows: &[u32], scale: u8, colour: u16) {
    let stride = pages::row_words();
    for &row in rows {
        for _ in 0..scale {
            let (mut bits, mut dot) = (row as i32, start);
            while bits != 0 {
                if bits < 0 {
                    // SAFETY: the caller's mask is on the page.
                    unsafe { dot.write_volatile(colour) };
                }
                dot = dot.wrapping_add(1);
                bits <<= 1;
            }
            start = start.wrapping_offset(stride as isize);
        }
    }
}

fn clear_layer(layer: u8) {
    let index = layer as usize;
    let drawn = Rect::new(0, 0, DRAWN_WIDTHS.at(index), DRAWN_HEIGHTS.at(index));
    fill_on(layer as u16, drawn, 0);
    DRAWN_WIDTHS.put(index, 0);
    DRAWN_HEIGHTS.put(index, 0);
}

pub(crate) fn clear_all() {
    for layer in TEXT..FIRST_PLANE {
        clear_layer(layer);
    }
}

pub fn clear_surface() {
    system::start();
    let surface = pen::get().surface;
    if surface < FIRST_PLANE as u16 {
        clear_layer(surface as u8);
    }
}
