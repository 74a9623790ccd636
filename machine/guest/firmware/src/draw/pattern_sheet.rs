//! Drawing in pattern RAM, seen as a sheet of 16x16 patterns. Callers have clipped everything.

use x4k_sdk::Rect;
use x4k_sdk::registers::sprite::PATTERNS;

/// For each set of four dots, their bits in a word.
static DOT_MASKS: [u16; 16] = [
    0x0000, 0x000F, 0x00F0, 0x00FF, 0x0F00, 0x0F0F, 0x0FF0, 0x0FFF, 0xF000, 0xF00F, 0xF0F0, 0xF0FF,
    0xFF00, 0xFF0F, 0xFFF0, 0xFFFF,
];

#[derive(Clone, Copy)]
pub(super) struct Sheet {
    pub first: u8,
    /// Never 0.
    pub across: u8,
}

impl Sheet {
    pub fn width(self) -> i16 {
        self.across as i16 * 16
    }

    pub fn height(self) -> i16 {
        ((256 - self.first as u16) / self.across as u16) as i16 * 16
    }

    pub fn fill(self, area: &Rect, colour: u8) {
        let (mut x, mut remaining) = (area.x, area.width);
        while remaining > 0 {
            let bits = !0 << (32 - remaining.min(32));
            for y in area.y..area.y + area.height {
                self.stamp_row(x, y, bits, colour);
            }
            x += 32;
            remaining -= 32;
        }
    }

    pub fn stamp(self, x: i16, mut y: i16, rows: &[u32], scale: u8, colour: u8) {
        for &row in rows {
            for _ in 0..scale {
                if row != 0 {
                    self.stamp_row(x, y, row, colour);
                }
                y += 1;
            }
        }
    }

    /// Colours the dots whose bits are set, counting from the top bit.
    #[inline(never)]
    pub fn stamp_row(self, x: i16, y: i16, bits: u32, colour: u8) {
        let (x, y) = (x as u16, y as u16);
        let colours = (colour as u16 & 15) * 0x1111;
        // A word is four dots. A pattern is two strips of 16 rows, each two words wide.
        let pattern = self.first as u16 + (y >> 4) * self.across as u16;
        let row = pattern * 64 + (y & 15) * 2;
        let (mut quad, skipped) = (x >> 2, x & 3);
        let mut dots = (bits >> 28) as u8 >> skipped;
        let mut rest = bits << (4 - skipped);
        loop {
            if dots != 0 {
                let word = PATTERNS.at((row + (quad >> 1) * 32 + (quad & 1)) as usize);
                let mask = DOT_MASKS[dots as usize & 15];
                word.write(word.read() & !mask | colours & mask);
            }
            if rest == 0 {
                break;
            }
            dots = rest.rotate_left(4) as u8 & 15;
            rest <<= 4;
            quad += 1;
        }
    }
}
