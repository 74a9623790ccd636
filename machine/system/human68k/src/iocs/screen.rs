//! Screen modes, palettes, scrolling and the video controller.

use x4k_console::video::address::{
    BG_CONTROL, CONTROLLER_ENABLE, CONTROLLER_LAYOUT, CONTROLLER_PRIORITIES, CRTC_OPERATION,
    GRAPHIC_PALETTE, GRAPHIC_VRAM, SPRITE_H_DISP, SPRITE_H_TOTAL, SPRITE_PALETTE,
    SPRITE_RESOLUTION, SPRITE_V_DISP, TEXT_VRAM, crtc_register,
};

use super::{console, mouse};
use crate::calls::{Calls, FAILED, Outcome, Unusual};
use crate::machine::{Machine, pair};
use crate::terminal::window::{PLANE_BYTES, TEXT_ACCESS, set_text_byte};
use crate::work;

const CRTC_MODE: u32 = crtc_register(20);
const CONTRAST: u32 = 0xe8_e001;
const SWITCHES: u32 = 0xe8_e007;
const HRL: u8 = 1 << 1;
pub const DEFAULT_MODE: u8 = 16;
pub const DEFAULT_CONTRAST: u8 = 14;
const SHOW_TEXT: u16 = 0x20;
/// With this in R20's high byte, graphic VRAM is plain storage.
const STORAGE: u8 = 0x0b;
const LARGE_LAYOUT: u8 = 4;

pub const TEXT_COLOURS: [u16; 6] = [0x0000, 0xf83e, 0xffc0, 0xfffe, 0xde6c, 0x4022];
pub const SIXTEEN_COLOURS: [u16; 16] = [
    0x0000, 0x5294, 0x0020, 0x003e, 0x0400, 0x07c0, 0x0420, 0x07fe, 0x8000, 0xf800, 0x8020, 0xf83e,
    0x8400, 0xffc0, 0xad6a, 0xfffe,
];

pub const CALLS: Calls = &[
    ("0E _TGUSEMD", |m| {
        let (address, usage) = (work::SCREEN_USE + u32::from(m.d_byte(1) & 1), m.d_byte(2));
        let old = m.byte(address);
        m.set_byte(address, if usage == 0xff { old } else { usage & 3 });
        Ok(old.into())
    }),
    ("10 _CRTMOD", |m| {
        let old = m.byte(work::SCREEN_MODE).into();
        match m.d_word(1).to_be_bytes() {
            // With another high byte it asks for a driver's extensions.
            [_, 0xff] => Ok(old),
            [keeps @ 0..2, number @ 0..28] => set_mode(m, number, keeps == 0).and(Ok(old)),
            // A driver's own, which the real ROM would pass over.
            [_, number] => Err(Unusual::Missing(Some(number.into()))),
        }
    }),
    ("11 _CONTRAST", |m| {
        let old = m.byte(CONTRAST) & 15;
        match m.d_byte(1) {
            0xff => {}
            0xfe => m.set_byte(CONTRAST, DEFAULT_CONTRAST),
            level => m.set_byte(CONTRAST, level),
        }
        Ok(old.into())
    }),
    ("12 _HSVTORGB", hsv_to_colour),
    ("13 _TPALET 14 _TPALET2", text_palette),
    ("1D _SCROLL", scroll),
    ("90 _G_CLR_ON", clear_graphics),
    ("91 _G_SETMOD", |m| {
        let (old, layout) = (m.byte(CRTC_MODE), m.d_byte(1));
        if layout != 0xff {
            set_layout(m, layout & 15);
        }
        Ok(old.into())
    }),
    ("92 _G_PRISET", |m| {
        let new = m.d_word(1);
        Ok(m.exchange_word(CONTROLLER_PRIORITIES, new))
    }),
    ("93 _G_SETSCR", |m| {
        let new = m.d_word(1);
        Ok(m.exchange_word(CONTROLLER_ENABLE, new))
    }),
    ("94 _G_PALET", graphic_palette),
];

struct Mode {
    /// R00-R08.
    timing: [u16; 9],
    /// R20's low byte.
    scan: u8,
    size: [u16; 2],
    layout: u8,
}

impl Mode {
    #[rustfmt::skip]
    fn numbered(number: u8) -> Self {
        let (timing, scan, size) = match (number < 16, number % 4) {
            (true, 0) => ([91, 9, 17, 81, 567, 5, 40, 552, 27], 0x15, [512, 512]),
            (true, 1) => ([75, 3, 5, 69, 259, 2, 16, 256, 44], 0x05, [512, 512]),
            (true, 2) => ([45, 4, 6, 38, 567, 5, 40, 552, 27], 0x10, [256, 256]),
            (true, _) => ([37, 1, 0, 32, 259, 2, 16, 256, 36], 0x00, [256, 256]),
            (false, 0) => ([137, 14, 28, 124, 567, 5, 40, 552, 27], 0x16, [768, 512]),
            (false, 1) => ([175, 15, 31, 159, 464, 7, 32, 456, 27], 0x16, [1024, 424]),
            (false, 2) => ([175, 15, 31, 159, 464, 7, 32, 456, 27], 0x1a, [1024, 848]),
            (false, _) => ([99, 11, 13, 93, 524, 1, 33, 513, 27], 0x17, [640, 480]),
        };
        let layout = [LARGE_LAYOUT, 0, 1, 3, LARGE_LAYOUT, 1, 3][usize::from(number / 4).min(6)];
        Self { timing, scan, size, layout }
    }

    /// The line rate must not overshoot while the registers change.
    fn write_timing(&self, m: &mut Machine) {
        let mode = u16::from_be_bytes([3, self.scan]);
        let mut writes: Vec<_> = (0..).zip(self.timing).chain([(20, mode)]).collect();
        if self.scan & 0x13 < m.byte(CRTC_MODE + 1) & 0x13 {
            writes.swap(0, 9);
        }
        for (register, value) in writes {
            m.set_word(crtc_register(register), value);
        }
        m.change_byte(SWITCHES, HRL, 0);
        let is_narrow = self.scan & 0x13 == 0;
        m.set_word(SPRITE_H_DISP, self.timing[2] + 4);
        m.set_word(
            SPRITE_H_TOTAL,
            if is_narrow { self.timing[0] } else { 0xff },
        );
        m.set_word(SPRITE_V_DISP, self.timing[6]);
        m.set_word(SPRITE_RESOLUTION, self.scan.into());
    }

    fn write_work_area(&self, m: &mut Machine) {
        let is_large = self.layout == LARGE_LAYOUT;
        let page = if is_large { 1024 } else { 512 };
        let [right, bottom] = self.size.map(|size| size.min(page) - 1);
        m.set_words(work::CLIP, [0, 0, right, bottom]);
        m.set_words(work::MOUSE_LIMITS, [0, 0, right, bottom]);
        m.set_long(work::GRAPHIC_PAGE, GRAPHIC_VRAM);
        m.set_long(work::GRAPHIC_ROW_BYTES, 2 * u32::from(page));
        m.set_byte(work::GRAPHIC_PAGES, (4 >> self.layout).max(1));
        m.set_word(work::GRAPHIC_COLOURS, 0);
        m.set_long(work::TEXT_PLANE, TEXT_VRAM);
        m.set_long(work::CONSOLE_OFFSET, 0);
        let [width, height] = self.size;
        m.set_words(work::CONSOLE_LIMITS, [width / 8 - 1, height / 16 - 1, 0, 0]);
    }
}

pub fn start(m: &mut Machine) {
    let _ = set_mode(m, DEFAULT_MODE, true);
}

pub fn set_mode(m: &mut Machine, number: u8, clears: bool) -> Outcome {
    let (mode, cursor) = (Mode::numbered(number), m.byte(work::CURSOR_ON));
    console::show_cursor(m, false)?;
    m.set_byte(work::SCREEN_MODE, number);
    mode.write_timing(m);
    mode.write_work_area(m);
    m.set_words(crtc_register(9), [0; 11]);
    m.set_words(TEXT_ACCESS, [0x33, 0, 0]);
    m.set_word(CONTROLLER_LAYOUT, 3);
    if clears {
        for offset in 0..PLANE_BYTES as i32 {
            set_text_byte(m, 0, offset, 0);
            set_text_byte(m, 1, offset, 0);
        }
        m.set_word(CRTC_OPERATION, 0);
        m.set_byte(CRTC_MODE, STORAGE);
        reset_graphic_palette(m, mode.layout);
        m.set_words(SPRITE_PALETTE, (0..16).map(default_text_colour));
        m.set_byte(CONTRAST, DEFAULT_CONTRAST);
        m.set_word(BG_CONTROL, 0x10);
        m.set_word(CONTROLLER_PRIORITIES, 0x06e4);
        m.set_word(CONTROLLER_ENABLE, SHOW_TEXT);
        m.spend(PLANE_BYTES, 4);
    } else if m.word(CONTROLLER_ENABLE) & 0x1f != 0 {
        set_layout(m, mode.layout);
    }
    mouse::redraw(m);
    console::show_cursor(m, clears || cursor != 0)
}

fn set_layout(m: &mut Machine, layout: u8) {
    m.set_byte(CRTC_MODE, layout);
    m.set_word(CONTROLLER_LAYOUT, (layout & 7).into());
    let (row_bytes, colours) = match layout & 7 {
        0 => (1024, 0xf),
        1 => (1024, 0xff),
        2 | 3 => (1024, 0xffff),
        _ => (2048, 0xf),
    };
    m.set_long(work::GRAPHIC_PAGE, GRAPHIC_VRAM);
    m.set_long(work::GRAPHIC_ROW_BYTES, row_bytes);
    m.set_word(work::GRAPHIC_COLOURS, colours);
}

pub fn clear_graphics(m: &mut Machine) -> Outcome {
    const WORDS: usize = 512 * 512;
    let layout = Mode::numbered(m.byte(work::SCREEN_MODE)).layout;
    m.set_byte(CRTC_MODE, STORAGE);
    m.set_words(GRAPHIC_VRAM, std::iter::repeat_n(0, WORDS));
    set_layout(m, layout);
    reset_graphic_palette(m, layout);
    m.set_word(CONTROLLER_ENABLE, SHOW_TEXT | 0x1f);
    m.spend(WORDS, 6);
    Ok(0)
}

fn colour(green: u16, red: u16, blue: u16) -> u16 {
    green << 11 | red << 6 | blue << 1
}

fn reset_graphic_palette(m: &mut Machine, layout: u8) {
    // Three bits of blue and of red, and two of green, spread over five.
    let eighth = |level: u16| level % 8 * 9 / 2;
    let of_256 = |index: u16| colour(index / 64 * 21 / 2, eighth(index / 8), eighth(index));
    match layout {
        1 => m.set_words(GRAPHIC_PALETTE, (0..256).map(of_256)),
        3 => m.set_words(GRAPHIC_PALETTE, (0..256).map(|at| at / 2 * 0x202 + 1)),
        _ => m.set_words(GRAPHIC_PALETTE, SIXTEEN_COLOURS),
    }
}

fn graphic_palette(m: &mut Machine) -> Outcome {
    let (entry, new, colours) = (m.d_word(1), m.d(2), m.word(work::GRAPHIC_COLOURS));
    let [high, low] = entry.to_be_bytes().map(u32::from);
    // 65,536 colours have a table for each byte of a dot.
    let in_table = |byte: u32| GRAPHIC_PALETTE + (byte & 0xfe) * 2 + byte % 2;
    let [high, low] = match colours {
        0 => return Err(FAILED),
        0xffff => [in_table(high) + 2, in_table(low)],
        _ => [0, 1].map(|byte| GRAPHIC_PALETTE + 2 * low + byte),
    };
    match new {
        u32::MAX => return Ok(u32::from_be_bytes([0, 0, m.byte(high), m.byte(low)])),
        _ if colours != 0xffff => m.set_word(high, new as u16),
        _ => {
            m.set_byte(high, (new >> 8) as u8);
            m.set_byte(low, new as u8);
        }
    }
    Ok(0)
}

fn default_text_colour(entry: u8) -> u16 {
    TEXT_COLOURS[match entry {
        0..4 => entry.into(),
        4..8 => 4,
        _ => 5,
    }]
}

/// `_TPALET` sets 4-7 together, and 8-15, so that planes 2 and 3 cover the others.
fn text_palette(m: &mut Machine) -> Outcome {
    let (entry, new) = (m.d_byte(1), m.d(2));
    let address = |entry: u8| SPRITE_PALETTE + 2 * u32::from(entry);
    let (first, count) = match (m.number, entry) {
        (_, 16..) => return Err(FAILED),
        (0x13, 4..8) => (4, 4),
        (0x13, 8..) => (8, 8),
        _ => (entry, 1),
    };
    let colour = match new as i32 {
        -1 => return Ok(m.word(address(entry)).into()),
        -2 => default_text_colour(entry),
        _ => new as u16,
    };
    m.set_words(address(first), std::iter::repeat_n(colour, count));
    Ok(0)
}

fn scroll(m: &mut Machine) -> Outcome {
    let plane = m.d_word(1);
    let (register, sets) = match plane {
        0..8 => (12 + 2 * usize::from(plane % 4), plane < 4),
        8 | 9 => (10, plane == 8),
        _ => return Err(FAILED),
    };
    let old = m.long(crtc_register(register));
    if sets {
        let new = pair(m.d_signed(2), m.d_signed(3));
        m.set_long(crtc_register(register), new);
    }
    Ok(old)
}

fn hsv_to_colour(m: &mut Machine) -> Outcome {
    let [_, hue, saturation, value] = m.d(1).to_be_bytes().map(u16::from);
    let (saturation, value, along) = (saturation & 31, value & 31, hue % 32);
    let faded = |part: u16| value * (31 * 32 - saturation * part) / (31 * 32);
    let (least, falling, rising) = (faded(32), faded(along), faded(32 - along));
    let (red, green, blue) = match hue / 32 {
        0 => (value, rising, least),
        1 => (falling, value, least),
        2 => (least, value, rising),
        3 => (least, falling, value),
        4 => (rising, least, value),
        5 => (value, least, falling),
        _ => return Err(FAILED),
    };
    Ok(colour(green, red, blue).into())
}
