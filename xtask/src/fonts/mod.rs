//! Derives the firmware's fonts from `fonts/bold.txt` and Debian's fonts-misaki and
//! xfonts-shinonome, and the X68000's font ROM from those and xfonts-base.

mod misaki;
mod pcf;
mod x68000;

use anyhow::{Context, Result};
use std::collections::HashMap;
use x4k_assets::glyph::Bitmap;
use x4k_sdk::formats::glyphs::{self, FIRST_KANA, FIRST_LATIN, FIRST_SYMBOL, MISSING, SYMBOLS};

const ADVICE: &str = "install Debian's fonts-misaki and xfonts-shinonome";
const MISAKI: &str = "/usr/share/fonts/truetype/misaki/misaki_gothic_2nd.ttf";
const SHINONOME_NARROW: &str = "/usr/share/fonts/X11/misc/shnm8x16a.pcf.gz";
const SHINONOME_WIDE: &str = "/usr/share/fonts/X11/misc/shnmk16.pcf.gz";
const SHINONOME_WIDE_BOLD: &str = "/usr/share/fonts/X11/misc/shnmk16b.pcf.gz";

/// Rows 1 and 2 of JIS X 0208, as far as we need them, with full-width forms given as ASCII.
const JIS_PUNCTUATION: &str = "\u{3000}、。,.・:;?!゛゜´`¨^￣_ヽヾゝゞ〃仝々〆〇ー―‐/\\〜‖|…‥‘'“\"()〔〕[]{}\
    〈〉《》「」『』【】+-±×÷=≠<>≦≧∞∴♂♀°′″℃￥$¢£%#&*@§☆★○●◎◇◆□■△▲▽▼※〒→←↑↓";

fn jis_code(character: char) -> Option<u16> {
    let code = character as u16;
    Some(match character {
        '0'..='9' | 'A'..='Z' | 'a'..='z' => 0x2300 + code,
        'ぁ'..='ん' => 0x2421 + (code - 0x3041),
        'ァ'..='ヶ' => 0x2521 + (code - 0x30A1),
        '♪' => 0x2276,
        ' ' => 0x2121,
        '~' => 0x2141,
        _ => {
            let index = JIS_PUNCTUATION.chars().position(|c| c == character)? as u16;
            0x2121 + index / 94 * 0x100 + index % 94
        }
    })
}

/// The character of each glyph number.
fn repertoire() -> impl Iterator<Item = char> {
    let ascii = (' '..='~').chain([char::REPLACEMENT_CHARACTER]);
    let kana = ('\u{3040}'..).take(usize::from(FIRST_SYMBOL - FIRST_KANA));
    ascii
        .chain('\u{A0}'..='ÿ')
        .chain(kana)
        .chain(SYMBOLS)
        .map(|character| match glyphs::number(character) {
            MISSING => char::REPLACEMENT_CHARACTER,
            // Shinonome has no no-break space.
            FIRST_LATIN => ' ',
            _ => character,
        })
}

/// Reads strips of glyphs: a line of names, then eight rows of dots.
fn parse_drawings(text: &str) -> HashMap<char, Bitmap> {
    let mut drawings = HashMap::new();
    for strip in text.split("\n\n") {
        let lines: Vec<Vec<&str>> = strip
            .lines()
            .map(|line| line.split_whitespace().collect())
            .collect();
        for (column, name) in lines[0].iter().enumerate() {
            let character = match name.strip_prefix("U+") {
                Some(hex) => u32::from_str_radix(hex, 16).ok().and_then(char::from_u32),
                None => name.chars().next(),
            };
            let dot = |x: usize, y: usize| lines[y + 1][column].as_bytes().get(x) == Some(&b'#');
            drawings.insert(character.expect("a glyph's name"), Bitmap::new(8, 8, dot));
        }
    }
    drawings
}

fn stretched(glyph: &Bitmap, across: usize, down: usize) -> Bitmap {
    let (width, height) = glyph.size();
    Bitmap::new(width * across, height * down, |x, y| {
        glyph.dot(x / across, y / down)
    })
}

/// Doubles strokes inwards, wherever that closes no gap, so that letters still stand apart.
fn thickened(glyph: &Bitmap) -> Bitmap {
    Bitmap::new(8, 16, |x, y| {
        let at = |offset: isize| glyph.dot(x.wrapping_add_signed(offset), y);
        let from_left = x <= 4 && at(-1) && !at(-2) && !at(1) && !(x >= 3 && at(2));
        let from_right = x >= 3 && at(1) && !at(2) && !at(-1) && !at(-2);
        at(0) || from_left || from_right
    })
}

fn transposed(glyph: &Bitmap) -> Bitmap {
    Bitmap::new(16, 16, |x, y| glyph.dot(y, x))
}

/// The 16x16 font has no Latin-1. Its small letters are little wider than the 8x16 font's, and can
/// wear that font's accents.
fn wide_latin(character: char, narrow_font: &pcf::Font, wide_font: &pcf::Font) -> Bitmap {
    /// The letters under the accents, from à on.
    const BARE: &str = "aaaaaa  eeeeiiii nooooo  uuuuy y";
    const ACCENT_ROWS: usize = 5;

    let narrow = narrow_font.glyph(character as u16, 8);
    if character.is_uppercase() || "æ®¼½¾".contains(character) {
        return stretched(&narrow, 2, 1);
    }
    let bare = ('à'..)
        .zip(BARE.chars())
        .find(|&(accented, bare)| accented == character && bare != ' ');
    let bare = bare
        .and_then(|(_, bare)| jis_code(bare))
        .map(|code| wide_font.glyph(code, 16));
    let narrow = thickened(&narrow);
    Bitmap::new(16, 16, |x, y| match &bare {
        Some(bare) if y >= ACCENT_ROWS => bare.dot(x, y),
        _ => narrow.dot(x.wrapping_sub(4), y),
    })
}

fn with_shadow(glyph: &Bitmap, is_solid: bool) -> Vec<u8> {
    glyph.blocks(&glyph.shadow(is_solid))
}

pub fn generate() -> Result<()> {
    let folder = crate::workspace("machine/guest/firmware/fonts");
    let drawings = parse_drawings(&std::fs::read_to_string(folder.join("bold.txt"))?);
    let misaki = std::fs::read(MISAKI).context(ADVICE)?;
    let misaki = ttf_parser::Face::parse(&misaki, 0)?;
    let narrow_font = pcf::Font::open(SHINONOME_NARROW).context(ADVICE)?;
    let wide_font = pcf::Font::open(SHINONOME_WIDE)?;
    let wide_bold_font = pcf::Font::open(SHINONOME_WIDE_BOLD)?;

    let (mut small, mut narrow, mut wide) = (Vec::new(), Vec::new(), Vec::new());
    for (number, character) in repertoire().enumerate() {
        let drawing = drawings.get(&character);
        let small_glyph = match drawing {
            Some(drawing) => drawing.clone(),
            None => misaki::glyph(&misaki, character)
                .with_context(|| format!("Misaki has no {character}"))?,
        };
        // Thin strokes would fill in under a shadow on three sides, so theirs is only diagonal.
        small.extend(with_shadow(&small_glyph, drawing.is_some()));

        if number < usize::from(FIRST_KANA) {
            let glyph = match character <= 'ÿ' {
                true => thickened(&narrow_font.glyph(character as u16, 8)),
                false => stretched(&small_glyph, 1, 2),
            };
            narrow.extend(with_shadow(&glyph, false));
        }

        let is_latin = glyphs::is_latin(character);
        let is_kana = ('\u{3040}'..='\u{30FF}').contains(&character);
        let font = if is_kana { &wide_font } else { &wide_bold_font };
        let glyph = match (character, jis_code(character)) {
            (_, Some(code)) => font.glyph(code, 16),
            ('◀', _) => transposed(&font.glyph(0x2225, 16)),
            ('▶', _) => transposed(&font.glyph(0x2227, 16)),
            _ if is_latin => wide_latin(character, &narrow_font, font),
            _ => stretched(&small_glyph, 2, 2),
        };
        wide.extend(with_shadow(&glyph, character.is_ascii() || is_latin));
    }
    for (name, bytes) in [("small", small), ("narrow", narrow), ("wide", wide)] {
        std::fs::write(folder.join(name).with_extension("bin"), bytes)?;
    }
    x68000::generate(&drawings, &misaki, &wide_font)
}
