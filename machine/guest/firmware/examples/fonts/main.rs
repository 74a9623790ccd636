//! Derives the firmware's fonts from `fonts/bold.txt` and Debian's fonts-misaki and
//! xfonts-shinonome: `cargo run -p x4k-firmware --example fonts`.

mod bitmap;
mod misaki;
mod pcf;

use bitmap::Bitmap;
use std::collections::HashMap;
use std::error::Error;
use std::path::Path;
use x4k_sdk::formats::glyphs::{self, FIRST_KANA, FIRST_SYMBOL, MISSING, SYMBOLS};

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
        .chain(kana)
        .chain(SYMBOLS)
        .map(|character| match glyphs::number(character) {
            MISSING => char::REPLACEMENT_CHARACTER,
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

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fonts");
    let drawings = parse_drawings(&std::fs::read_to_string(folder.join("bold.txt"))?);
    let misaki = std::fs::read(MISAKI)?;
    let misaki = ttf_parser::Face::parse(&misaki, 0)?;
    let narrow_font = pcf::Font::open(SHINONOME_NARROW)?;
    let wide_font = pcf::Font::open(SHINONOME_WIDE)?;
    let wide_bold_font = pcf::Font::open(SHINONOME_WIDE_BOLD)?;

    let (mut small, mut narrow, mut wide) = (Vec::new(), Vec::new(), Vec::new());
    for (number, character) in repertoire().enumerate() {
        let drawing = drawings.get(&character);
        let small_glyph = match drawing {
            Some(drawing) => drawing.clone(),
            None => misaki::glyph(&misaki, character)
                .ok_or_else(|| format!("Misaki has no {character}"))?,
        };
        // Thin strokes would fill in under a shadow on three sides, so theirs is only diagonal.
        small.extend(small_glyph.blocks(drawing.is_some()));

        if number < usize::from(FIRST_KANA) {
            let glyph = match character.is_ascii() {
                true => narrow_font.glyph(character as u16, 8).thickened(),
                false => small_glyph.stretched(1, 2),
            };
            narrow.extend(glyph.blocks(false));
        }

        let is_kana = ('\u{3040}'..='\u{30FF}').contains(&character);
        let font = if is_kana { &wide_font } else { &wide_bold_font };
        let glyph = match (character, jis_code(character)) {
            (_, Some(code)) => font.glyph(code, 16),
            ('◀', _) => font.glyph(0x2225, 16).transposed(),
            ('▶', _) => font.glyph(0x2227, 16).transposed(),
            _ => small_glyph.stretched(2, 2),
        };
        wide.extend(glyph.blocks(character.is_ascii()));
    }
    for (name, bytes) in [("small", small), ("narrow", narrow), ("wide", wide)] {
        std::fs::write(folder.join(name).with_extension("bin"), bytes)?;
    }
    Ok(())
}
