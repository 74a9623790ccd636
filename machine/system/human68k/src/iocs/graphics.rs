//! The graphic pages: which is drawn on, which are shown, and the clipping window.

use std::ops::RangeInclusive;

use x4k_console::video::address::{CONTROLLER_ENABLE, GRAPHIC_VRAM, crtc_register};

use crate::calls::{Calls, FAILED, Outcome, Unusual};
use crate::machine::{Machine, pair};
use crate::work;

const PAGE_BYTES: u32 = 0x8_0000;
pub const BAD_ARGUMENT: Unusual = Unusual::Error(-2);
const NOT_IN_THIS_MODE: Unusual = Unusual::Error(-3);

pub const CALLS: Calls = &[
    ("95 _G_PENCOL", |m| {
        let colour = m.d_word(1);
        m.set_word(work::PEN, colour);
        Ok(0)
    }),
    ("96 _G_SETPAGE B1 _APAGE", choose_page),
    ("B0 _DRAWMODE", |m| {
        let inverts = m.d_word(1);
        Ok(m.exchange_word(work::DRAW_INVERTED, inverts))
    }),
    ("B2 _VPAGE", show_pages),
    ("B3 _HOME", scroll_pages),
    ("B4 _WINDOW", set_window),
];

/// The page that is drawn on.
#[derive(Clone, Copy)]
pub struct Canvas {
    address: u32,
    /// Of the whole page, in dots.
    pub size: i32,
    /// One less than the number of colours.
    pub colours: u16,
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Canvas {
    pub fn open(m: &mut Machine) -> Result<Self, Unusual> {
        let colours = m.word(work::GRAPHIC_COLOURS);
        let is_large = m.long(work::GRAPHIC_ROW_BYTES) == 2048;
        let size = if is_large { 1024 } else { 512 };
        let [left, top, right, bottom] = m.words(work::CLIP).map(|edge| edge.clamp(0, size - 1));
        let canvas = Self {
            address: m.pointer(work::GRAPHIC_PAGE),
            size,
            colours,
            left,
            top,
            right,
            bottom,
        };
        (colours != 0).then_some(canvas).ok_or(FAILED)
    }

    pub fn unclipped(self) -> Self {
        Self {
            left: 0,
            top: 0,
            right: self.size - 1,
            bottom: self.size - 1,
            ..self
        }
    }

    fn pages(self) -> u8 {
        match (self.size, self.colours) {
            (512, 0xf) => 4,
            (512, 0xff) => 2,
            _ => 1,
        }
    }

    /// Of the four planes of 16 colours, those that make up these pages.
    fn planes(self, pages: u8) -> Result<u8, Unusual> {
        match pages {
            16.. => Err(BAD_ARGUMENT),
            _ if pages >> self.pages() != 0 => Err(NOT_IN_THIS_MODE),
            _ => Ok((0..4)
                .map(|at| (pages >> (at * self.pages() / 4) & 1) << at)
                .sum()),
        }
    }

    pub fn contains(self, x: i32, y: i32) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    fn place(self, x: i32, y: i32) -> u32 {
        self.address + 2 * (y * self.size + x) as u32
    }

    pub fn dot(self, m: &mut Machine, x: i32, y: i32) -> Option<u16> {
        self.contains(x, y).then(|| m.word(self.place(x, y)))
    }

    pub fn plot(self, m: &mut Machine, x: i32, y: i32, colour: u16) {
        if self.contains(x, y) {
            m.set_word(self.place(x, y), colour);
        }
        m.spend(1, 40);
    }

    pub fn fill(self, m: &mut Machine, [x1, y1, x2, y2]: [i32; 4], colour: u16) {
        let columns = x1.min(x2).max(self.left)..=x1.max(x2).min(self.right);
        for y in y1.min(y2).max(self.top)..=y1.max(y2).min(self.bottom) {
            self.fill_row(m, columns.clone(), y, colour);
        }
    }

    fn fill_row(self, m: &mut Machine, columns: RangeInclusive<i32>, y: i32, colour: u16) {
        m.spend(columns.end() - columns.start() + 8, 7);
        columns.for_each(|x| m.set_word(self.place(x, y), colour));
    }
}

fn choose_page(m: &mut Machine) -> Outcome {
    let canvas = Canvas::open(m)?;
    match m.d_byte(1) {
        0xff => Ok(canvas.address / PAGE_BYTES % 4),
        4.. => Err(BAD_ARGUMENT),
        page if page >= canvas.pages() => Err(NOT_IN_THIS_MODE),
        page => {
            m.set_long(
                work::GRAPHIC_PAGE,
                GRAPHIC_VRAM + u32::from(page) * PAGE_BYTES,
            );
            Ok(0)
        }
    }
}

fn show_pages(m: &mut Machine) -> Outcome {
    let canvas = Canvas::open(m)?;
    let planes = canvas.planes(m.d_byte(1))?;
    let shown = if canvas.size == 1024 {
        planes << 4
    } else {
        planes
    };
    m.change_word(CONTROLLER_ENABLE, 0x1f, shown.into());
    Ok(0)
}

fn scroll_pages(m: &mut Machine) -> Outcome {
    let canvas = Canvas::open(m)?;
    let planes = match m.d_byte(1) {
        0 => 0xf,
        pages => canvas.planes(pages)?,
    };
    let (x, y) = (m.d_signed(2), m.d_signed(3));
    if !canvas.unclipped().contains(x, y) {
        return Err(NOT_IN_THIS_MODE);
    }
    for plane in (0..4).filter(|plane| planes >> plane & 1 != 0) {
        m.set_long(crtc_register(12 + 2 * plane), pair(x, y));
    }
    Ok(0)
}

fn set_window(m: &mut Machine) -> Outcome {
    let page = Canvas::open(m)?.unclipped();
    let edges @ [left, top, right, bottom] = [1, 2, 3, 4].map(|number| m.d_signed(number));
    if left > right || top > bottom {
        return Err(BAD_ARGUMENT);
    }
    if !page.contains(left, top) || !page.contains(right, bottom) {
        return Err(NOT_IN_THIS_MODE);
    }
    m.set_words(work::CLIP, edges.map(|edge| edge as u16));
    Ok(0)
}
