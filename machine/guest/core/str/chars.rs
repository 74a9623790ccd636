use super::is_continuation;
use crate::intrinsics::{item, transmute};

/// The length of the character that `bytes` start with, if it is well formed.
pub(super) const fn encoded_len(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [0..0x80, ..] => Some(1),
        [0xe0, 0x80..0xa0, ..] | [0xed, 0xa0..0xc0, ..] => None,
        [0xf0, 0x80..0x90, ..] | [0xf4, 0x90..0xc0, ..] => None,
        [0xc2..0xe0, 0x80..0xc0, ..] => Some(2),
        [0xe0..0xf0, 0x80..0xc0, 0x80..0xc0, ..] => Some(3),
        [0xf0..0xf5, 0x80..0xc0, 0x80..0xc0, 0x80..0xc0, ..] => Some(4),
        _ => None,
    }
}

#[derive(Clone)]
pub struct Chars<'a> {
    rest: &'a str,
}

impl<'a> Chars<'a> {
    pub fn as_str(&self) -> &'a str {
        self.rest
    }
}

impl Iterator for Chars<'_> {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        let mut code = *self.rest.as_bytes().first()? as u32;
        self.rest = self.rest.after(1);
        if code >= 0x80 {
            // Each leading 1 after the first stands for one more byte, and is cleared on the way.
            let mut marker = 0x40;
            code &= 0x7f;
            while code & marker != 0 {
                code = (code ^ marker) << 6 | (*item(self.rest.as_bytes(), 0) & 0x3f) as u32;
                self.rest = self.rest.after(1);
                marker <<= 5;
            }
        }
        Some(transmute(code))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rest.len().div_ceil(4), Some(self.rest.len()))
    }

    fn count(self) -> usize {
        self.rest
            .bytes()
            .filter(|&byte| !is_continuation(byte))
            .count()
    }
}

impl DoubleEndedIterator for Chars<'_> {
    fn next_back(&mut self) -> Option<char> {
        let start = self.rest.bytes().rposition(|byte| !is_continuation(byte))?;
        let last = self.rest.after(start);
        self.rest = self.rest.before(start);
        last.chars().next()
    }
}

#[derive(Clone)]
pub struct CharIndices<'a> {
    chars: Chars<'a>,
    offset: usize,
}

impl<'a> CharIndices<'a> {
    pub fn as_str(&self) -> &'a str {
        self.chars.rest
    }

    pub fn offset(&self) -> usize {
        self.offset
    }
}

impl Iterator for CharIndices<'_> {
    type Item = (usize, char);

    fn next(&mut self) -> Option<(usize, char)> {
        let (offset, len) = (self.offset, self.chars.rest.len());
        let character = self.chars.next()?;
        self.offset += len - self.chars.rest.len();
        Some((offset, character))
    }
}

impl DoubleEndedIterator for CharIndices<'_> {
    fn next_back(&mut self) -> Option<(usize, char)> {
        let character = self.chars.next_back()?;
        Some((self.offset + self.chars.rest.len(), character))
    }
}

impl str {
    pub fn chars(&self) -> Chars<'_> {
        Chars { rest: self }
    }

    pub fn encode_utf16(&self) -> impl Iterator<Item = u16> + Clone {
        self.chars().flat_map(|character| {
            let mut units = [0; 2];
            let len = character.encode_utf16(&mut units).len();
            crate::array::IntoIter::of_first(units, len)
        })
    }

    pub fn char_indices(&self) -> CharIndices<'_> {
        CharIndices {
            chars: self.chars(),
            offset: 0,
        }
    }
}
