use crate::iter::FlatMap;

/// The characters of one escape sequence. `\u{10ffff}` is the longest.
#[derive(Clone)]
pub struct Escape<T>(crate::array::IntoIter<T, 10>);

impl<T: Copy + From<u8>> Escape<T> {
    fn of(start: &[u8], code: u32, digits: u32, end: &[u8]) -> Self {
        let digit = |place: u32| b"0123456789abcdef"[(code >> 4 * place) as usize & 15];
        let (mut items, mut len) = ([T::from(0); 10], 0);
        for byte in start.iter().copied().chain((0..digits).rev().map(digit)).chain(end.iter().copied()) {
            items[len] = T::from(byte);
            len += 1;
        }
        Self(crate::array::IntoIter::of_first(items, len))
    }

    fn unchanged(item: T) -> Self {
        Self(crate::array::IntoIter::of_first([item; 10], 1))
    }

    /// For the characters that have a letter or a mark after the backslash.
    fn named(letter: char) -> Option<Self> {
        let name = match letter {
            '\t' => b't',
            '\n' => b'n',
            '\r' => b'r',
            '\\' | '\'' | '"' => letter as u8,
            _ => return None,
        };
        Some(Self::of(&[b'\\', name], 0, 0, &[]))
    }
}

impl Escape<u8> {
    pub(crate) fn of_byte(byte: u8) -> Self {
        Self::named(byte as char).unwrap_or_else(|| match byte {
            b' '..=b'~' => Self::unchanged(byte),
            _ => Self::of(b"\\x", byte.into(), 2, &[]),
        })
    }
}

impl Escape<char> {
    pub(crate) fn unicode(letter: char) -> Self {
        Self::of(b"\\u{", letter.into(), (letter as u32 | 1).ilog2() / 4 + 1, b"}")
    }

    pub(crate) fn to_ascii(letter: char) -> Self {
        Self::named(letter).unwrap_or_else(|| match letter {
            ' '..='~' => Self::unchanged(letter),
            _ => Self::unicode(letter),
        })
    }

    pub(crate) fn debug(letter: char) -> Self {
        match letter {
            '\0' => Self::of(b"\\0", 0, 0, &[]),
            _ if letter.is_ascii() || letter.is_control() => Self::to_ascii(letter),
            _ => Self::unchanged(letter),
        }
    }
}

impl<T> Iterator for Escape<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T> ExactSizeIterator for Escape<T> {}

/// A text or a slice of bytes with each item escaped.
#[derive(Clone)]
pub struct Escaped<I, T>(FlatMap<I, Escape<T>, fn(T) -> Escape<T>>);

impl<I: Iterator<Item = T>, T> Escaped<I, T> {
    pub(crate) fn new(items: I, escape: fn(T) -> Escape<T>) -> Self {
        Self(items.flat_map(escape))
    }
}

impl<I: Iterator<Item = T>, T> Iterator for Escaped<I, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.0.next()
    }
}
