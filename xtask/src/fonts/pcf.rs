//! Just enough of X11's Portable Compiled Format to read Debian's fonts of fixed cells.

use flate2::read::GzDecoder;
use std::io::{self, Read};
use x4k_assets::glyph::Bitmap;

const BITMAPS: usize = 1 << 3;
const NO_GLYPH: usize = 0xffff;
const ENCODINGS: usize = 1 << 5;
/// Big-endian bytes and bits, with rows padded to four bytes.
const EXPECTED_FORMAT: usize = 0b1110;

pub struct Font(Vec<u8>);

impl Font {
    pub fn open(path: &str) -> io::Result<Self> {
        let mut bytes = Vec::new();
        GzDecoder::new(std::fs::File::open(path)?).read_to_end(&mut bytes)?;
        Ok(Self(bytes))
    }

    fn big_endian(&self, at: usize, length: usize) -> usize {
        let bytes = self.0[at..at + length].iter();
        bytes.fold(0, |value, &byte| value << 8 | usize::from(byte))
    }

    fn little_endian(&self, at: usize) -> usize {
        (self.big_endian(at, 4) as u32).swap_bytes() as usize
    }

    /// Where a table's contents start, after its format.
    fn table(&self, kind: usize) -> usize {
        let mut entries = (0..self.little_endian(4)).map(|index| 8 + index * 16);
        let entry = entries.find(|&entry| self.little_endian(entry) == kind);
        let start = self.little_endian(entry.expect("a table that every font has") + 12);
        assert_eq!(self.little_endian(start), EXPECTED_FORMAT);
        start + 4
    }

    /// For a font of 16 rows.
    pub fn glyph(&self, code: u16, width: usize) -> Bitmap {
        self.find(code, width, 16)
            .expect("a glyph that the font has")
    }

    pub fn find(&self, code: u16, width: usize, height: usize) -> Option<Bitmap> {
        let encodings = self.table(ENCODINGS);
        let [first_column, last_column, first_row, last_row] =
            [0, 2, 4, 6].map(|offset| self.big_endian(encodings + offset, 2));
        let [row, column] = code.to_be_bytes().map(usize::from);
        if !(first_row..=last_row).contains(&row) || !(first_column..=last_column).contains(&column)
        {
            return None;
        }
        let cell = (row - first_row) * (last_column - first_column + 1) + column - first_column;
        let index = self.big_endian(encodings + 10 + cell * 2, 2);
        if index == NO_GLYPH {
            return None;
        }

        let bitmaps = self.table(BITMAPS);
        let all_dots = bitmaps + 4 + self.big_endian(bitmaps, 4) * 4 + 16;
        let dots = all_dots + self.big_endian(bitmaps + 4 + index * 4, 4);
        Some(Bitmap::new(width, height, |x, y| {
            self.0[dots + y * 4 + x / 8] << (x % 8) & 0x80 != 0
        }))
    }
}
