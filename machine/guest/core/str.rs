//! UTF-8 text.

mod chars;
mod pattern;
mod split;

pub use chars::{CharIndices, Chars};
pub use pattern::Pattern;
pub use split::{
    Lines, MatchIndices, RSplit, Split, Split as SplitTerminator, SplitAsciiWhitespace, SplitN,
    SplitN as RSplitN, SplitWhitespace,
};

use crate::char::escape::Escaped;
use crate::cmp::Ordering;
use crate::intrinsics::{check, part, transmute};
use crate::iter::Copied;
use crate::ops::{Index, IndexMut};
use crate::slice::{Iter, SliceIndex};

pub type Bytes<'a> = Copied<Iter<'a, u8>>;

pub trait FromStr: Sized {
    type Err;
    fn from_str(text: &str) -> Result<Self, Self::Err>;
}

#[derive(Clone, PartialEq, Eq)]
pub struct ParseBoolError;

impl FromStr for bool {
    type Err = ParseBoolError;

    fn from_str(text: &str) -> Result<bool, ParseBoolError> {
        match text {
            "true" => Ok(true),
            "false" => Ok(false),
            _ => Err(ParseBoolError),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Utf8Error {
    valid_up_to: usize,
}

impl Utf8Error {
    pub const fn valid_up_to(&self) -> usize {
        self.valid_up_to
    }
}

pub const fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
    let mut rest = bytes;
    while !rest.is_empty() {
        match chars::encoded_len(rest) {
            Some(len) => rest = part(rest, len, rest.len() - len),
            None => {
                return Err(Utf8Error {
                    valid_up_to: bytes.len() - rest.len(),
                });
            }
        }
    }
    Ok(transmute(bytes))
}

pub const unsafe fn from_utf8_unchecked(bytes: &[u8]) -> &str {
    transmute(bytes)
}

pub const fn from_utf8_mut(bytes: &mut [u8]) -> Result<&mut str, Utf8Error> {
    from_utf8(bytes).map(|text| transmute(text))
}

pub const unsafe fn from_utf8_unchecked_mut(bytes: &mut [u8]) -> &mut str {
    transmute(bytes)
}

const fn is_continuation(byte: u8) -> bool {
    (byte as i8) < -0x40
}

impl str {
    pub const fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
        from_utf8(bytes)
    }

    pub const unsafe fn from_utf8_unchecked(bytes: &[u8]) -> &str {
        transmute(bytes)
    }

    pub const fn from_utf8_mut(bytes: &mut [u8]) -> Result<&mut str, Utf8Error> {
        from_utf8_mut(bytes)
    }

    pub const unsafe fn as_bytes_mut(&mut self) -> &mut [u8] {
        transmute(self)
    }

    pub const fn as_bytes(&self) -> &[u8] {
        transmute(self)
    }

    pub const fn as_ptr(&self) -> *const u8 {
        self.as_bytes().as_ptr()
    }

    pub const fn len(&self) -> usize {
        self.as_bytes().len()
    }

    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn bytes(&self) -> Bytes<'_> {
        self.as_bytes().iter().copied()
    }

    pub const fn is_char_boundary(&self, index: usize) -> bool {
        if index < self.len() {
            !is_continuation(self.as_bytes()[index])
        } else {
            index == self.len()
        }
    }

    pub const fn floor_char_boundary(&self, index: usize) -> usize {
        let mut index = if index < self.len() {
            index
        } else {
            self.len()
        };
        while !self.is_char_boundary(index) {
            index -= 1;
        }
        index
    }

    pub const fn ceil_char_boundary(&self, mut index: usize) -> usize {
        while index < self.len() {
            if self.is_char_boundary(index) {
                return index;
            }
            index += 1;
        }
        self.len()
    }

    const fn before(&self, end: usize) -> &str {
        transmute(part(self.as_bytes(), 0, end))
    }

    const fn after(&self, start: usize) -> &str {
        transmute(part(self.as_bytes(), start, self.len() - start))
    }

    /// Whether a part of this text begins and ends between characters.
    fn has_whole(&self, part: &[u8]) -> bool {
        let start = part.as_ptr() as usize - self.as_ptr() as usize;
        self.is_char_boundary(start) && self.is_char_boundary(start + part.len())
    }

    pub fn get<I: SliceIndex<[u8], Output = [u8]>>(&self, range: I) -> Option<&str> {
        let part = self.as_bytes().get(range)?;
        if self.has_whole(part) {
            Some(transmute(part))
        } else {
            None
        }
    }

    pub unsafe fn get_unchecked<I: SliceIndex<[u8], Output = [u8]>>(&self, range: I) -> &str {
        transmute(range.unchecked(self.as_bytes()))
    }

    pub const fn split_at(&self, middle: usize) -> (&str, &str) {
        check(
            self.is_char_boundary(middle),
            "byte index is not a char boundary",
        );
        (self.before(middle), self.after(middle))
    }

    pub const fn split_at_checked(&self, middle: usize) -> Option<(&str, &str)> {
        if self.is_char_boundary(middle) {
            Some((self.before(middle), self.after(middle)))
        } else {
            None
        }
    }

    pub unsafe fn slice_unchecked(&self, start: usize, end: usize) -> &str {
        self.before(end).after(start)
    }

    pub fn escape_debug(&self) -> Escaped<Chars<'_>, char> {
        Escaped::new(self.chars(), char::escape_debug)
    }

    pub fn escape_default(&self) -> Escaped<Chars<'_>, char> {
        Escaped::new(self.chars(), char::escape_default)
    }

    pub fn escape_unicode(&self) -> Escaped<Chars<'_>, char> {
        Escaped::new(self.chars(), char::escape_unicode)
    }

    pub fn parse<F: FromStr>(&self) -> Result<F, F::Err> {
        F::from_str(self)
    }

    pub const fn is_ascii(&self) -> bool {
        self.as_bytes().is_ascii()
    }

    pub const fn eq_ignore_ascii_case(&self, other: &str) -> bool {
        self.as_bytes().eq_ignore_ascii_case(other.as_bytes())
    }

    pub const fn make_ascii_uppercase(&mut self) {
        unsafe { self.as_bytes_mut() }.make_ascii_uppercase();
    }

    pub const fn make_ascii_lowercase(&mut self) {
        unsafe { self.as_bytes_mut() }.make_ascii_lowercase();
    }

    pub const fn trim_ascii(&self) -> &str {
        transmute(self.as_bytes().trim_ascii())
    }

    pub const fn trim_ascii_start(&self) -> &str {
        transmute(self.as_bytes().trim_ascii_start())
    }

    pub const fn trim_ascii_end(&self) -> &str {
        transmute(self.as_bytes().trim_ascii_end())
    }
}

impl<I: SliceIndex<[u8], Output = [u8]>> Index<I> for str {
    type Output = str;

    fn index(&self, range: I) -> &str {
        let part: &[u8] = range.checked(self.as_bytes());
        check(self.has_whole(part), "byte index is not a char boundary");
        transmute(part)
    }
}

impl<I: SliceIndex<[u8], Output = [u8]>> IndexMut<I> for str {
    fn index_mut(&mut self, range: I) -> &mut str {
        transmute(&self[range])
    }
}

impl PartialEq for str {
    fn eq(&self, other: &str) -> bool {
        *self.as_bytes() == *other.as_bytes()
    }
}

impl Eq for str {}

impl PartialOrd for str {
    fn partial_cmp(&self, other: &str) -> Option<Ordering> {
        Some(Ord::cmp(self, other))
    }
}

impl Ord for str {
    fn cmp(&self, other: &str) -> Ordering {
        Ord::cmp(self.as_bytes(), other.as_bytes())
    }
}

impl Default for &str {
    fn default() -> Self {
        ""
    }
}

impl AsRef<str> for str {
    fn as_ref(&self) -> &str {
        self
    }
}

impl AsRef<[u8]> for str {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}
