//! The text planes as bitmaps.

use x4k_console::video::address::TEXT_VRAM;

use super::shapes::{corners, trace};
use crate::calls::{Calls, Outcome};
use crate::font::Bitmap;
use crate::machine::Machine;
use crate::terminal::window::{
    PLANE_BYTES, ROW_BYTES, TEXT_ACCESS, plainly, set_text_byte, text_byte,
};
use crate::work;

const SIZE: i32 = 1024;
const SIMULTANEOUS: u16 = 0x100;

pub const CALLS: Calls = &[
    ("15 _TCOLOR", choose_planes),
    ("17 _VRAMGET 18 _VRAMPUT", copy_rows),
    ("1A _TEXTGET", |m| {
        let (left, top, ([width, height], at)) = (m.d_signed(1), m.d_signed(2), m.record());
        let plane = current_plane(m);
        let bitmap = Bitmap::new(width, height, |x, y| dot(m, plane, left + x, top + y));
        m.set_bytes(at, &bitmap.rows);
        m.spend(bitmap.rows.len(), 40);
        Ok(0)
    }),
    ("1B _TEXTPUT 1C _CLIPPUT", put_bitmap),
    ("D3 _TXXLINE", |m| {
        let ([planes, x, y, length, style], _) = m.record();
        draw_lines(m, planes, &[[x, y], [x + reach(length), y]], style)
    }),
    ("D4 _TXYLINE", |m| {
        let ([planes, x, y, length, style], _) = m.record();
        draw_lines(m, planes, &[[x, y], [x, y + reach(length)]], style)
    }),
    ("D5 _TXLINE", |m| {
        let ([planes, x, y, across, down, style], _) = m.record();
        draw_lines(
            m,
            planes,
            &[[x, y], [x + reach(across), y + reach(down)]],
            style,
        )
    }),
    ("D6 _TXBOX", |m| {
        let ([planes, x, y, across, down, style], _) = m.record();
        draw_lines(
            m,
            planes,
            &corners([x, y, x + reach(across), y + reach(down)]),
            style,
        )
    }),
    ("D7 _TXFILL", |m| {
        let ([planes, left, top, width, height, style], _) = m.record();
        let style = (style as u16).to_be_bytes();
        for plane in named_planes(planes) {
            paint(
                m,
                plane,
                [left, top, left + width, top + height],
                |_, y, _| style[y as usize % 2],
            );
        }
        Ok(0)
    }),
    ("D8 _TXREV", |m| {
        let ([planes, left, top, width, height], _) = m.record();
        for plane in named_planes(planes) {
            paint(
                m,
                plane,
                [left, top, left + width, top + height],
                |_, _, old| !old,
            );
        }
        Ok(0)
    }),
    ("DF _TXRASCPY", copy_rasters),
];

/// From a line's first dot to its last.
fn reach(dots: i32) -> i32 {
    dots - dots.signum()
}

/// A plane's number, or with bit 15 a bit for each.
fn named_planes(word: i32) -> impl Iterator<Item = u32> {
    let bits = if word < 0 { word } else { 1 << (word & 3) };
    (0..4).filter(move |plane| bits >> plane & 1 != 0)
}

fn current_plane(m: &mut Machine) -> u32 {
    m.long(work::TEXT_PLANE) / PLANE_BYTES % 4
}

fn dot(m: &Machine, plane: u32, x: i32, y: i32) -> bool {
    text_byte(m, plane, y * ROW_BYTES + (x >> 3)) << (x & 7) & 0x80 != 0
}

/// Changes a rectangle, less its right and bottom edges. `dots` is given a byte's x, y and value.
/// The writes obey simultaneous access.
fn paint(m: &mut Machine, plane: u32, edges: [i32; 4], dots: impl Fn(i32, i32, u8) -> u8) {
    let [left, top, right, bottom] = edges.map(|edge| edge.clamp(0, SIZE));
    for y in top..bottom {
        for x in (left & !7..right).step_by(8) {
            let from = |edge: i32| (0xff >> (edge - x).clamp(0, 8)) as u8;
            let (mask, offset) = (from(left) & !from(right), y * ROW_BYTES + x / 8);
            let old = text_byte(m, plane, offset);
            let address = TEXT_VRAM + plane * PLANE_BYTES + offset as u32;
            m.set_byte(address, old & !mask | dots(x, y, old) & mask);
        }
        m.spend((right - left) / 8 + 6, 10);
    }
}

/// One plane is chosen by its address, and several by simultaneous access.
fn choose_planes(m: &mut Machine) -> Outcome {
    let planes = m.d_byte(1) & 15;
    m.set_long(
        work::TEXT_PLANE,
        TEXT_VRAM + planes.trailing_zeros() % 4 * PLANE_BYTES,
    );
    match planes.count_ones() {
        0 | 1 => m.change_word(TEXT_ACCESS, SIMULTANEOUS, 0),
        _ => m.change_word(TEXT_ACCESS, 0x1f0, SIMULTANEOUS | u16::from(planes) << 4),
    }
    Ok(0)
}

fn put_bitmap(m: &mut Machine) -> Outcome {
    let (left, top, ([width, height], at)) = (m.d_signed(1), m.d_signed(2), m.record());
    let (bitmap, plane) = (Bitmap::read(m, at, width, height), current_plane(m));
    let mut edges = [left, top, left + bitmap.width, top + bitmap.height];
    if m.number == 0x1c {
        let clip = m.a(2);
        let [x1, y1, x2, y2] = m.words(clip);
        edges = [
            left.max(x1),
            top.max(y1),
            edges[2].min(x2),
            edges[3].min(y2),
        ];
    }
    paint(m, plane, edges, |x, y, _| {
        let bit = |at| u8::from(bitmap.dot(x + at - left, y - top)) << (7 - at);
        (0..8).map(bit).sum()
    });
    Ok(0)
}

/// Where the style has a 0, the dot is cleared.
fn draw_lines(m: &mut Machine, planes: i32, points: &[[i32; 2]], style: i32) -> Outcome {
    for plane in named_planes(planes) {
        for ([x, y], is_on) in trace(points, u16::from_be_bytes([style as u8; 2])) {
            paint(
                m,
                plane,
                [x, y, x + 1, y + 1],
                |_, _, _| if is_on { 0xff } else { 0 },
            );
        }
    }
    Ok(0)
}

/// Between a buffer at a1 and VRAM at a2, where d3 bytes are skipped after each row.
fn copy_rows(m: &mut Machine) -> Outcome {
    let [width, height] = [1, 2].map(|number| u32::from(m.d_word(number) % 2048) + 1);
    let (gap, mut buffer, mut vram) = (m.d_signed(3), m.a(1), m.a(2));
    for _ in 0..height {
        let (from, to) = if m.number == 0x17 {
            (vram, buffer)
        } else {
            (buffer, vram)
        };
        let row = m.bytes(from, width);
        m.set_bytes(to, &row);
        buffer = buffer.wrapping_add(width);
        vram = vram.wrapping_add(width).wrapping_add_signed(gap);
    }
    m.spend(width * height, 24);
    Ok(0)
}

fn copy_rasters(m: &mut Machine) -> Outcome {
    const BLOCK_BYTES: i32 = 4 * ROW_BYTES;
    let ([from, to], count, mode) = (
        m.d_word(1).to_be_bytes(),
        m.d_word(2).min(256),
        m.d_signed(3),
    );
    let direction = if mode < 0 { -1 } else { 1 };
    plainly(m, |m| {
        for plane in named_planes(mode | i32::MIN) {
            for step in 0..count.into() {
                let [from, to] =
                    [from, to].map(|at| (i32::from(at) + direction * step) * BLOCK_BYTES);
                for offset in 0..BLOCK_BYTES {
                    set_text_byte(m, plane, to + offset, text_byte(m, plane, from + offset));
                }
            }
        }
    });
    m.spend(count, 320);
    Ok(0)
}
