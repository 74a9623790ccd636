//! Pictures, bit patterns and lettering on the graphic pages.

use super::graphics::{BAD_ARGUMENT, Canvas};
use crate::calls::{Calls, FAILED, Outcome};
use crate::font::{Bitmap, Glyph};
use crate::machine::Machine;
use crate::{shift_jis, work};

pub const CALLS: Calls = &[
    ("97 _G_DOTLOAD", |m| {
        let (canvas, (area, at)) = (Canvas::open(m)?.unclipped(), Area::sized(m));
        m.set_word(at, canvas.colours);
        area.save(m, canvas, at + 2)
    }),
    ("98 _G_DOTWRTMSK 99 _G_DOTWRT", |m| {
        let (canvas, (area, at)) = (Canvas::open(m)?, Area::sized(m));
        let clear = (m.number == 0x98).then(|| m.d_word(3));
        if m.word(at) != canvas.colours {
            return Err(FAILED);
        }
        area.restore(m, canvas, at + 2, clear)
    }),
    ("9A _G_BITWRT 9B _G_BITWRTBCK 9C _G_BITWRTENL", draw_pattern),
    ("BD _SYMBOL", draw_text),
    ("BE _GETGRM BF _PUTGRM", |m| {
        let (canvas, ([x1, y1, x2, y2], at)) = (Canvas::open(m)?, m.record());
        let area = Area::new(
            x1.min(x2),
            y1.min(y2),
            (x2 - x1).abs() + 1,
            (y2 - y1).abs() + 1,
        );
        let (start, last) = (m.pointer(at), m.pointer(at + 4));
        match m.number {
            0xbf => area.restore(m, canvas, start, None),
            _ if start + area.bytes(canvas) > last + 1 => Err(BAD_ARGUMENT),
            _ => area.save(m, canvas.unclipped(), start),
        }
    }),
];

/// In a buffer its dots follow one another with no padding, in as many bits as the page has.
#[derive(Clone, Copy)]
struct Area {
    left: i32,
    top: i32,
    width: i32,
    height: i32,
}

impl Area {
    fn new(left: i32, top: i32, width: i32, height: i32) -> Self {
        let [width, height] = [width, height].map(|size| size.clamp(0, 1024));
        Self {
            left,
            top,
            width,
            height,
        }
    }

    /// At d1 and d2, with its size at a1. Also gives the address after that.
    fn sized(m: &mut Machine) -> (Self, u32) {
        let (left, top, ([width, height], after)) = (m.d_signed(1), m.d_signed(2), m.record());
        (Self::new(left, top, width, height), after)
    }

    fn places(self) -> impl Iterator<Item = (i32, i32)> {
        (0..self.width * self.height)
            .map(move |at| (self.left + at % self.width, self.top + at / self.width))
    }

    fn bytes(self, canvas: Canvas) -> u32 {
        ((self.width * self.height) as u32 * canvas.colours.count_ones()).div_ceil(8)
    }

    fn save(self, m: &mut Machine, canvas: Canvas, address: u32) -> Outcome {
        let dots = self.places().map(|(x, y)| canvas.dot(m, x, y).unwrap_or(0));
        let dots: Vec<u16> = dots.collect();
        let bytes: Vec<u8> = match canvas.colours {
            0xf => (dots.chunks(2))
                .map(|two| (two[0] << 4 | two.get(1).unwrap_or(&0) & 15) as u8)
                .collect(),
            0xff => dots.iter().map(|&dot| dot as u8).collect(),
            _ => dots.iter().flat_map(|dot| dot.to_be_bytes()).collect(),
        };
        m.set_bytes(address, &bytes);
        m.spend(dots.len(), 30);
        Ok(0)
    }

    fn restore(self, m: &mut Machine, canvas: Canvas, address: u32, clear: Option<u16>) -> Outcome {
        let bytes = m.bytes(address, self.bytes(canvas));
        let dots: Vec<u16> = match canvas.colours {
            0xf => (bytes
                .iter()
                .flat_map(|byte| [byte >> 4, byte & 15])
                .map(u16::from))
            .collect(),
            0xff => bytes.into_iter().map(u16::from).collect(),
            _ => (bytes
                .as_chunks()
                .0
                .iter()
                .map(|&two| u16::from_be_bytes(two)))
            .collect(),
        };
        for ((x, y), dot) in self
            .places()
            .zip(dots)
            .filter(|(_, dot)| Some(*dot) != clear)
        {
            canvas.plot(m, x, y, dot);
        }
        Ok(0)
    }
}

fn draw_pattern(m: &mut Machine) -> Outcome {
    let (canvas, (area, at)) = (Canvas::open(m)?, Area::sized(m));
    let (pattern, pen) = (
        Bitmap::read(m, at, area.width, area.height),
        m.word(work::PEN),
    );
    let paper = (m.number == 0x9b).then(|| m.d_word(3));
    let [across, down] = match m.number {
        0x9c => [3, 4].map(|number| m.d_signed(number).clamp(1, 1023)),
        _ => [1, 1],
    };
    m.spend(area.width * area.height, 20);
    for (x, y) in Area::new(0, 0, area.width, area.height).places() {
        if let Some(colour) = pattern.dot(x, y).then_some(pen).or(paper) {
            let (left, top) = (area.left + x * across, area.top + y * down);
            canvas.fill(m, [left, top, left + across - 1, top + down - 1], colour);
        }
    }
    Ok(0)
}

/// It turns anticlockwise about its first dot, by quarters.
fn draw_text(m: &mut Machine) -> Outcome {
    /// Even the narrowest have left the page by then.
    const MAX_CHARACTERS: usize = 512;
    let (canvas, ([left, top], at)) = (Canvas::open(m)?, m.record());
    let address = m.long(at);
    let text = m.logged_string(address);
    let [across, down, _, _, font, turns] = [4, 5, 6, 7, 8, 9].map(|offset| m.byte(at + offset));
    let (colour, across, down) = (m.word(at + 6), i32::from(across), i32::from(down));
    let size = *[6, 8, 12].get(usize::from(font)).ok_or(BAD_ARGUMENT)?;
    if across == 0 || down == 0 {
        return Ok(0);
    }
    let turned = |x: i32, y: i32| match turns % 4 {
        0 => (left + x, top + y),
        1 => (left + y, top - x),
        2 => (left - x, top - y),
        _ => (left - y, top + x),
    };
    let mut pen = 0;
    for code in shift_jis::codes(&text).take(MAX_CHARACTERS) {
        let glyph = Glyph::find(m, code, size).bitmap(m);
        let dots = Area::new(0, 0, glyph.width, glyph.height).places();
        for (x, y) in dots.filter(|&(x, y)| glyph.dot(x, y)) {
            let (x, y) = ((pen + x) * across, y * down);
            let ((x1, y1), (x2, y2)) = (turned(x, y), turned(x + across - 1, y + down - 1));
            canvas.fill(m, [x1, y1, x2, y2], colour);
        }
        m.spend(glyph.width * glyph.height, 20);
        pen += glyph.width;
    }
    Ok(0)
}
