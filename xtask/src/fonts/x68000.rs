//! Derives the X68000's font ROM.

use std::collections::HashMap;
use std::io::Read;

use anyhow::{Context, Result};
use flate2::{Compression, read::DeflateEncoder};
use ttf_parser::Face;
use x4k_assets::glyph::Bitmap;

use super::{jis_code, misaki, pcf};

const ROM_BYTES: usize = 0xc_0000;
/// The narrow characters from `$A6` to `$DD`, as wide ones.
const KANA: &str = "ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン";

fn open(name: &str) -> Result<pcf::Font> {
    pcf::Font::open(&format!("/usr/share/fonts/X11/misc/{name}.pcf.gz"))
        .with_context(|| format!("{name}: install Debian's xfonts-base and xfonts-shinonome"))
}

/// What a narrow code stands for. The X68000 adds arrows, hiragana and three signs to JIS X 0201.
fn character(code: u8) -> Option<char> {
    let katakana = |code: u8| KANA.chars().nth(usize::from(code - 0xa6));
    let hiragana = |code| char::from_u32(u32::from(katakana(code)?) - 0x60);
    match code {
        0x1c..=0x1f => "→←↑↓".chars().nth(usize::from(code - 0x1c)),
        b'\\' => Some('¥'),
        b'~' => Some('¯'),
        b' '..b'~' => Some(code.into()),
        0x80..=0x82 => "\\~¦".chars().nth(usize::from(code - 0x80)),
        0x86..=0x8f | 0x91..=0x9f => hiragana(code + 0x20),
        0xa1..=0xa5 => "。「」、・".chars().nth(usize::from(code - 0xa1)),
        0xa6..=0xdd => katakana(code),
        0xde | 0xdf => "゛゜".chars().nth(usize::from(code - 0xde)),
        0xe0..=0xfd => hiragana(code - 0x20),
        _ => None,
    }
}

/// Joins each two columns, or each two rows.
fn halved(glyph: &Bitmap, across: usize, down: usize) -> Bitmap {
    let (width, height) = glyph.size();
    Bitmap::new(width / across, height / down, |x, y| {
        glyph.dot(x * across, y * down) || glyph.dot((x + 1) * across - 1, (y + 1) * down - 1)
    })
}

/// The fonts of one height.
struct Family<'a> {
    height: usize,
    jis_x_0201: pcf::Font,
    latin: pcf::Font,
    wide: &'a pcf::Font,
}

impl Family<'_> {
    fn wide(&self, code: u16) -> Option<Bitmap> {
        self.wide.find(code, self.height, self.height)
    }

    fn narrow(&self, code: u8) -> Option<Bitmap> {
        let (character, width) = (character(code)?, self.height / 2);
        match code {
            b' '..=b'~' | 0xa1..=0xdf => self.jis_x_0201.find(code.into(), width, self.height),
            0x80..=0x82 => self.latin.find(character as u16, width, self.height),
            _ => Some(halved(&self.wide(jis_code(character)?)?, 2, 1)),
        }
    }
}

/// Each glyph is rows of whole bytes. One that is lacking is blank.
fn put(
    rom: &mut [u8],
    offset: usize,
    bytes_each: usize,
    glyphs: impl Iterator<Item = Option<Bitmap>>,
) {
    for (bytes, glyph) in rom[offset..].chunks_mut(bytes_each).zip(glyphs) {
        let Some(glyph) = glyph else { continue };
        let (width, height) = glyph.size();
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            bytes[y * width.div_ceil(8) + x / 8] |= u8::from(glyph.dot(x, y)) << (7 - x % 8);
        }
    }
}

pub fn generate(
    drawings: &HashMap<char, Bitmap>,
    misaki: &Face,
    wide_16: &pcf::Font,
) -> Result<()> {
    let (wide_12, wide_24) = (open("shnmk12")?, open("jiskan24")?);
    let family = |height, jis_x_0201, latin, wide| {
        anyhow::Ok(Family {
            height,
            jis_x_0201: open(jis_x_0201)?,
            latin: open(latin)?,
            wide,
        })
    };
    let small = family(12, "shnm6x12r", "shnm6x12a", &wide_12)?;
    let medium = family(16, "shnm8x16r", "shnm8x16a", wide_16)?;
    let large = family(24, "12x24rk", "12x24", &wide_24)?;
    let tiny = |code| {
        let character = character(code)?;
        (drawings.get(&character).cloned()).or_else(|| misaki::glyph(misaki, character))
    };
    // The ROM leaves out the seven rows that JIS X 0208 has empty.
    let rows = (0x21..=0x28).chain(0x30..=0x74);
    let kanji = rows.flat_map(|row| (0x21..=0x7e).map(move |cell| row << 8 | cell));
    let narrow = || 0..=u8::MAX;

    let mut rom = vec![0; ROM_BYTES];
    put(&mut rom, 0, 32, kanji.clone().map(|code| medium.wide(code)));
    put(&mut rom, 0x3_a000, 8, narrow().map(tiny));
    put(
        &mut rom,
        0x3_a800,
        16,
        narrow().map(|code| medium.narrow(code)),
    );
    put(
        &mut rom,
        0x3_b800,
        24,
        narrow().map(|code| Some(halved(&large.narrow(code)?, 1, 2))),
    );
    put(
        &mut rom,
        0x3_d000,
        48,
        narrow().map(|code| large.narrow(code)),
    );
    put(&mut rom, 0x4_0000, 72, kanji.map(|code| large.wide(code)));
    put(
        &mut rom,
        0xb_f400,
        12,
        narrow().map(|code| small.narrow(code)),
    );

    let mut packed = Vec::new();
    DeflateEncoder::new(&rom[..], Compression::best()).read_to_end(&mut packed)?;
    Ok(std::fs::write(
        crate::workspace("machine/system/human68k/fonts/rom.deflate"),
        packed,
    )?)
}
