//! The layout of graphic memory, and drawing pictures on its pages.

use super::{clear_screen, layers, palettes};
use crate::draw::surface;
use crate::global::Global;
use crate::system;
use x4k_sdk::Rect;
use x4k_sdk::registers::{crtc, video};
use x4k_sdk::screen::Depth;

const COLOURS_16: u8 = Depth::Colours16 as u8;
const COLOURS_256: u8 = Depth::Colours256 as u8;
const COLOURS_65536: u8 = Depth::Colours65536 as u8;
const LARGE_16: u8 = Depth::Large16 as u8;

static DEPTH: Global<u8> = Global::new(COLOURS_16);

pub fn set_depth(depth: u8) {
    clear_screen();
    if DEPTH.replace(depth) == COLOURS_65536 {
        palettes::load_inks();
    }
    if depth == COLOURS_65536 {
        palettes::load_identity();
    }
    crtc::MODE.write(crtc::MODE.read() & 0xFF | (depth as u16 & 7) << 8);
    video::LAYOUT.write(depth as u16 & 7);
    layers::apply();
    layers::find_scroll_registers();
}

/// Which of the four 4-bit pages of the hardware make up a page; none if the depth lacks it.
pub(super) fn nibbles(page: u8) -> u8 {
    match (DEPTH.get(), page) {
        (COLOURS_16, 0..4) => 1 << page,
        (COLOURS_256, 0) => 0b0011,
        (COLOURS_256, 1) => 0b1100,
        (COLOURS_65536, 0) => 0b1111,
        (LARGE_16, 0) => 0b0001,
        _ => 0,
    }
}

/// The bits of the video controller's R2 that show a page.
pub(super) fn enable_bits(page: u8) -> u16 {
    let slots = nibbles(page) as u16;
    if DEPTH.get() == LARGE_16 {
        slots << 4
    } else {
        slots
    }
}

/// A page's width and height; 0 if the depth lacks it.
pub(crate) fn side(page: u8) -> i16 {
    if nibbles(page) == 0 { 0 } else { row_words() }
}

pub(crate) fn row_words() -> i16 {
    if DEPTH.get() == LARGE_16 { 1024 } else { 512 }
}

pub(crate) fn address(page: u8, x: i16, y: i16) -> *mut u16 {
    let page_start = ((page as i16 * 4) as isize) << 16;
    let dot = page_start + y as isize * row_words() as isize + x as isize;
    video::GRAPHIC_MEMORY.as_ptr().wrapping_offset(dot)
}

/// The header of a converted picture. After it come its colours, then its rows of dots, each a
/// whole number of bytes.
#[repr(C)]
pub struct Picture {
    width: i16,
    height: i16,
    bits_per_dot: u16,
    colour_count: u16,
}

impl Picture {
    fn colours(&self) -> *const u16 {
        (self as *const Self).wrapping_add(1) as *const u16
    }

    fn row(&self, y: i16) -> *const u8 {
        let row_bytes = (self.width as u16 * (self.bits_per_dot / 4)).div_ceil(2);
        let first = self.colours().wrapping_add(self.colour_count as usize) as *const u8;
        first.wrapping_add(y as u16 as usize * row_bytes as usize)
    }

    fn whole(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }
}

pub fn load_picture_palette(picture: &Picture) {
    for index in 0..picture.colour_count {
        // SAFETY: the converter stores that many colours.
        let colour = unsafe { *picture.colours().add(index as usize) };
        if index != 0 || colour != 0 {
            palettes::set_colour(palettes::PAGES, index as u8, colour);
        }
    }
}

pub fn show_picture(page: u8, picture: &Picture) {
    load_picture_palette(picture);
    let mut x = 0;
    while x < side(page) {
        draw_picture(page, picture, x, 0);
        x += picture.width;
    }
}

pub fn draw_picture(page: u8, picture: &Picture, x: i16, y: i16) {
    blit(page, picture, &picture.whole(), x, y, false);
}

pub fn overlay_picture(page: u8, picture: &Picture, x: i16, y: i16) {
    blit(page, picture, &picture.whole(), x, y, true);
}

pub fn draw_picture_part(page: u8, picture: &Picture, part: &Rect, x: i16, y: i16) {
    blit(page, picture, part, x, y, false);
}

#[inline(never)]
fn blit(page: u8, picture: &Picture, part: &Rect, x: i16, y: i16, overlay: bool) {
    system::start();
    let (shift_x, shift_y) = (x.wrapping_sub(part.x), y.wrapping_sub(part.y));
    let Some(source) = surface::clip(*part, picture.width, picture.height) else {
        return;
    };
    let placed = Rect {
        x: source.x.wrapping_add(shift_x),
        y: source.y.wrapping_add(shift_y),
        ..source
    };
    let Some(area) = surface::clip(placed, side(page), side(page)) else {
        return;
    };
    surface::note_drawn(layers::FIRST_PAGE + page, &area);
    let (left, width) = (area.x.wrapping_sub(shift_x) as u16, area.width as u16);
    for y in area.y..area.y + area.height {
        let (row, to) = (
            picture.row(y.wrapping_sub(shift_y)),
            address(page, area.x, y),
        );
        // SAFETY: the area is clipped to both the picture and the page.
        unsafe {
            if overlay {
                copy_row::<true>(row, picture.bits_per_dot, left, width, to);
            } else {
                copy_row::<false>(row, picture.bits_per_dot, left, width, to);
            }
        }
    }
}

/// Copies `count` dots of a row, from its dot `left`. The count is at least 1.
#[inline(never)]
unsafe fn copy_row<const OVERLAY: bool>(
    row: *const u8,
    bits_per_dot: u16,
    left: u16,
    mut count: u16,
    mut to: *mut u16,
) {
    // SAFETY: the caller's row has those dots, and its destination room for them.
    unsafe {
        if bits_per_dot == 16 {
            let mut from = (row as *const u16).add(left as usize);
            for _ in 0..count {
                to = put_dot::<OVERLAY>(to, *from);
                from = from.add(1);
            }
        } else if bits_per_dot == 8 {
            let mut from = row.add(left as usize);
            for _ in 0..count {
                to = put_dot::<OVERLAY>(to, *from as u16);
                from = from.add(1);
            }
        } else {
            let mut from = row.add(left as usize / 2);
            if left & 1 != 0 {
                to = put_dot::<OVERLAY>(to, *from as u16 & 15);
                from = from.add(1);
                count -= 1;
            }
            for _ in 0..count / 2 {
                let pair = *from as u16;
                from = from.add(1);
                to = put_dot::<OVERLAY>(to, pair >> 4);
                to = put_dot::<OVERLAY>(to, pair & 15);
            }
            if count & 1 != 0 {
                put_dot::<OVERLAY>(to, *from as u16 >> 4);
            }
        }
    }
}

/// Returns the address of the next dot.
#[inline(always)]
unsafe fn put_dot<const OVERLAY: bool>(to: *mut u16, dot: u16) -> *mut u16 {
    // SAFETY: the caller's address is on a page.
    unsafe {
        if !OVERLAY || dot != 0 {
            to.write_volatile(dot);
        }
        to.add(1)
    }
}
