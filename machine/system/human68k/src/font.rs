//! The font ROM, and the characters that programs define.

use std::io::Read;

use flate2::read::DeflateDecoder;
use x4k_cart::map::FIRMWARE_DATA as ROM;

use crate::machine::Machine;
use crate::{shift_jis, work};

/// The font ROM, deflated. Only a binary that names this carries it. fonts/README.md has its
/// sources and licences.
pub const FONT: &[u8] = include_bytes!("../fonts/rom.deflate");
/// What must go wherever the font does.
pub const FONT_NOTICE: &str = include_str!("../fonts/README.md");

const QUARTER_8: u32 = 0xf3_a000;
const QUARTER_12: u32 = 0xf3_b800;
const NARROW_6: u32 = 0xfb_f400;
/// These are for the 16-dot font, then the 24-dot.
const WIDE: [u32; 2] = [0xf0_0000, 0xf4_0000];
const NARROW: [u32; 2] = [0xf3_a800, 0xf3_d000];
/// The bytes of each group of user-defined characters.
const USER_GROUPS: [u32; 6] = [188 * 32, 188 * 32, 512 * 16, 188 * 72, 188 * 72, 512 * 48];
/// `※`, which stands for a code that has no glyph.
pub const MISSING: u16 = 0x2228;

pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let mut rom = Vec::new();
    if !packed.is_empty() {
        let mut reader = DeflateDecoder::new(packed).take(ROM.len() as u64);
        reader.read_to_end(&mut rom).ok()?;
    }
    Some(rom)
}

pub fn start(m: &mut Machine) {
    let mut address = work::USER_FONTS;
    for (group, bytes) in (0..).zip(USER_GROUPS) {
        m.set_long(work::USER_FONT_ADDRESSES + 4 * group, address);
        address += bytes;
    }
}

/// Rows of bits, each padded to whole bytes.
pub struct Bitmap {
    pub width: i32,
    pub height: i32,
    pub rows: Vec<u8>,
}

impl Bitmap {
    /// Nothing on the screen is larger.
    const MAX_SIZE: i32 = 1024;

    pub fn new(width: i32, height: i32, mut dot: impl FnMut(i32, i32) -> bool) -> Self {
        let [width, height] = [width, height].map(|size| size.clamp(0, Self::MAX_SIZE));
        let mut rows = Vec::new();
        for y in 0..height {
            for left in (0..width).step_by(8) {
                let bits = (left..width.min(left + 8)).map(|x| u8::from(dot(x, y)) << (7 - x % 8));
                rows.push(bits.sum());
            }
        }
        Self {
            width,
            height,
            rows,
        }
    }

    pub fn read(m: &mut Machine, address: u32, width: i32, height: i32) -> Self {
        let [width, height] = [width, height].map(|size| size.clamp(0, Self::MAX_SIZE));
        let rows = m.bytes(address, ((width + 7) / 8 * height) as u32);
        Self {
            width,
            height,
            rows,
        }
    }

    /// Everything outside it is clear.
    pub fn dot(&self, x: i32, y: i32) -> bool {
        (0..self.width).contains(&x)
            && y >= 0
            && (self.rows.get((y * ((self.width + 7) / 8) + x / 8) as usize))
                .is_some_and(|byte| byte << (x % 8) & 0x80 != 0)
    }
}

#[derive(Clone, Copy)]
pub struct Glyph {
    pub address: u32,
    pub width: i32,
    pub height: i32,
}

impl Glyph {
    fn in_table(table: u32, index: u16, width: i32, height: i32) -> Self {
        let address = table + u32::from(index) * ((width + 7) / 8 * height) as u32;
        Self {
            address,
            width,
            height,
        }
    }

    fn made(m: &mut Machine, bitmap: Bitmap) -> Self {
        m.set_bytes(work::GLYPH_BUFFER, &bitmap.rows);
        Self::in_table(work::GLYPH_BUFFER, 0, bitmap.width, bitmap.height)
    }

    pub fn bitmap(self, m: &mut Machine) -> Bitmap {
        Bitmap::read(m, self.address, self.width, self.height)
    }

    /// `code` is Shift_JIS or JIS. `size` is a narrow character's width: 6, 8 or 12.
    pub fn find(m: &mut Machine, code: u16, size: u8) -> Self {
        let is_large = matches!(size, 12 | 24);
        let (font, width) = (usize::from(is_large), if is_large { 12 } else { 8 });
        let mut user_group =
            |group| m.pointer(work::USER_FONT_ADDRESSES + 4 * (3 * font as u32 + group));
        let (high, low) = (code >> 8, code & 0xff);
        match high {
            0 | 1 | 0x80 if size == 6 => Self::in_table(NARROW_6, low, 6, 12),
            _ if size == 6 => {
                let large = Self::find(m, code, 12).bitmap(m);
                let dot = |x, y| (0..4).any(|at| large.dot(2 * x + at % 2, 2 * y + at / 2));
                Self::made(m, Bitmap::new(large.width / 2, 12, dot))
            }
            0 | 1 | 0x80 => Self::in_table(NARROW[font], low, width, 2 * width),
            0xf4 | 0xf5 => Self::in_table(user_group(2), code - 0xf400, width, 2 * width),
            // Superscripts, then subscripts.
            0xf0..=0xf3 => {
                let table = [QUARTER_8, QUARTER_12][font];
                let small = Self::in_table(table, low, width, width).bitmap(m);
                let top = if high < 0xf2 { 0 } else { width };
                Self::made(
                    m,
                    Bitmap::new(width, 2 * width, |x, y| small.dot(x, y - top)),
                )
            }
            _ => {
                let jis = shift_jis::to_jis(code).unwrap_or(code);
                let (table, row) = match (jis >> 8, jis & 0xff) {
                    (row @ 0x21..=0x28, 0x21..=0x7e) => (WIDE[font], row - 0x21),
                    // The ROM leaves out seven empty rows.
                    (row @ 0x30..=0x74, 0x21..=0x7e) => (WIDE[font], row - 0x28),
                    (row @ 0x2c..=0x2d, 0x21..=0x7e) => (user_group(0), row - 0x2c),
                    (row @ 0x76..=0x77, 0x21..=0x7e) => (user_group(1), row - 0x76),
                    _ => return Self::find(m, MISSING, size),
                };
                Self::in_table(table, 94 * row + (jis & 0xff) - 0x21, 2 * width, 2 * width)
            }
        }
    }
}
