//! Glyphs and character codes.

use crate::calls::{Calls, FAILED, Outcome};
use crate::font::{self, Glyph};
use crate::machine::{Machine, pair};
use crate::{shift_jis, work};

/// In the high word of a result.
const NO_SUCH_CHARACTER: u32 = 0xffff_0000;
const MISSING_IN_SHIFT_JIS: u16 = 0x81a6;
/// The wide forms of the narrow characters from `$A1` up.
const WIDE_KANA: &str = "。「」、・ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチツテトナニヌネノ\
    ハヒフヘホマミムメモヤユヨラリルレロワン゛゜";

pub const CALLS: Calls = &[
    ("0F _DEFCHR", |m| {
        let (glyph, source) = (sized_glyph(m), m.a(1));
        let bitmap = Glyph {
            address: source,
            ..glyph
        }
        .bitmap(m);
        if glyph.address >= m.console.layout().ram.end {
            return Err(FAILED);
        }
        m.set_bytes(glyph.address, &bitmap.rows);
        Ok(0)
    }),
    ("16 _FNTADR", |m| {
        let (code, size) = (m.d_word(1), m.d_byte(2));
        let glyph = Glyph::find(m, code, size);
        m.cpu().d[1] = pair(glyph.width, (glyph.width - 1) / 8);
        m.cpu().d[2] = glyph.height as u32 - 1;
        Ok(glyph.address)
    }),
    ("19 _FNTGET", |m| {
        let (bitmap, buffer) = (sized_glyph(m).bitmap(m), m.a(1));
        m.set_long(buffer, pair(bitmap.width, bitmap.height));
        m.set_bytes(buffer.wrapping_add(4), &bitmap.rows);
        m.spend(bitmap.rows.len() + 12, 22);
        Ok(0)
    }),
    ("38 _CHR_ADR", |m| match (m.d(1), m.d(2)) {
        (address, group @ 0..6) => {
            Ok(m.exchange_long(work::USER_FONT_ADDRESSES + 4 * group, address))
        }
        _ => Err(FAILED),
    }),
    ("A0 _SFTJIS", |m| {
        convert(m, shift_jis::to_jis, font::MISSING)
    }),
    ("A1 _JISSFT", |m| {
        convert(m, shift_jis::from_jis, MISSING_IN_SHIFT_JIS)
    }),
    ("A2 _AKCONV", |m| convert(m, widened, MISSING_IN_SHIFT_JIS)),
];

/// d1 has the size over the code.
fn sized_glyph(m: &mut Machine) -> Glyph {
    let argument = m.d(1);
    Glyph::find(m, argument as u16, (argument >> 16) as u8)
}

/// The code comes back in d1 too.
fn convert(m: &mut Machine, conversion: fn(u16) -> Option<u16>, missing: u16) -> Outcome {
    let converted = conversion(m.d_word(1));
    let code = u32::from(converted.unwrap_or(missing));
    m.cpu().d[1] = m.cpu().d[1] & !0xffff | code;
    Ok(converted.map_or(NO_SUCH_CHARACTER, |_| 0) | code)
}

fn widened(narrow: u16) -> Option<u16> {
    let wide = match narrow as u8 {
        b' ' => '\u{3000}',
        b'"' => '”',
        b'\'' => '’',
        b'\\' => '￥',
        b'~' => '￣',
        ascii @ b'!'..b'~' => char::from_u32(0xfee0 + u32::from(ascii))?,
        kana => WIDE_KANA.chars().nth(kana.checked_sub(0xa1)?.into())?,
    };
    shift_jis::codes(&shift_jis::encode_exactly(&wide.to_string())?).next()
}
