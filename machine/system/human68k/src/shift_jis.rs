//! The X68000's text encoding, and the JIS codes that its font is ordered by.

use encoding_rs::SHIFT_JIS;

pub fn decode(bytes: &[u8]) -> String {
    SHIFT_JIS.decode_without_bom_handling(bytes).0.into_owned()
}

pub fn encode(text: &str) -> Vec<u8> {
    SHIFT_JIS.encode(text).0.into_owned()
}

pub fn encode_exactly(text: &str) -> Option<Vec<u8>> {
    let (bytes, _, is_lossy) = SHIFT_JIS.encode(text);
    (!is_lossy).then(|| bytes.into_owned())
}

/// The X68000 adds `$80` and `$F0`-`$F5`, which begin narrow characters.
pub fn is_lead_byte(byte: u8) -> bool {
    matches!(byte, 0x80..=0x9f | 0xe0..)
}

/// A code for each character.
pub fn codes(mut bytes: &[u8]) -> impl Iterator<Item = u16> {
    std::iter::from_fn(move || {
        let (code, rest) = match *bytes {
            [lead, trail, ref rest @ ..] if is_lead_byte(lead) => ([lead, trail], rest),
            [byte, ref rest @ ..] => ([0, byte], rest),
            [] => return None,
        };
        bytes = rest;
        Some(u16::from_be_bytes(code))
    })
}

/// Each lead byte covers two JIS rows of 94.
pub fn to_jis(code: u16) -> Option<u16> {
    let [lead, trail] = code.to_be_bytes().map(u16::from);
    let rows = match lead {
        0x81..=0x9f => lead - 0x81,
        0xe0..=0xef => lead - 0xc1,
        _ => return None,
    };
    let cell = match trail {
        0x40..=0x7e => trail - 0x40,
        0x80..=0xfc => trail - 0x41,
        _ => return None,
    };
    Some(0x2121 + ((2 * rows + cell / 94) << 8) + cell % 94)
}

pub fn from_jis(code: u16) -> Option<u16> {
    let [row @ 0x21..=0x7e, cell @ 0x21..=0x7e] = code.to_be_bytes().map(u16::from) else {
        return None;
    };
    let (rows, cell) = ((row - 0x21) / 2, (row - 0x21) % 2 * 94 + cell - 0x21);
    let lead = rows + if rows < 31 { 0x81 } else { 0xc1 };
    Some(lead << 8 | (cell + if cell < 63 { 0x40 } else { 0x41 }))
}
