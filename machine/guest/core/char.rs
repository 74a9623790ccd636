//! Characters.

#[lazy]
pub(crate) mod escape;
#[lazy]
mod tables;
mod unicode;

use crate::intrinsics::{check, transmute};
use crate::str::FromStr;

pub use unicode::{Converted as ToLowercase, Converted as ToUppercase};

pub type EscapeDebug = escape::Escape<char>;
pub type EscapeDefault = escape::Escape<char>;
pub type EscapeUnicode = escape::Escape<char>;

pub const MAX: char = char::MAX;
pub const REPLACEMENT_CHARACTER: char = char::REPLACEMENT_CHARACTER;

pub const fn from_u32(code: u32) -> Option<char> {
    char::from_u32(code)
}

pub const unsafe fn from_u32_unchecked(code: u32) -> char {
    transmute(code)
}

pub const fn from_digit(digit: u32, radix: u32) -> Option<char> {
    char::from_digit(digit, radix)
}

impl char {
    pub const MIN: char = '\0';
    pub const MAX: char = '\u{10ffff}';
    pub const MAX_LEN_UTF8: usize = 4;
    pub const MAX_LEN_UTF16: usize = 2;
    pub const REPLACEMENT_CHARACTER: char = '\u{fffd}';

    pub const fn from_u32(code: u32) -> Option<char> {
        match code {
            0..0xd800 | 0xe000..0x11_0000 => Some(transmute(code)),
            _ => None,
        }
    }

    pub const unsafe fn from_u32_unchecked(code: u32) -> char {
        transmute(code)
    }

    pub const fn from_digit(digit: u32, radix: u32) -> Option<char> {
        check(radix <= 36, "a radix is at most 36");
        if digit >= radix {
            None
        } else if digit < 10 {
            Some((b'0' + digit as u8) as char)
        } else {
            Some((b'a' - 10 + digit as u8) as char)
        }
    }

    pub const fn to_digit(self, radix: u32) -> Option<u32> {
        check(radix - 2 <= 34, "a radix is from 2 to 36");
        let digit = if radix > 10 && self > '9' {
            // Whatever is no letter ends up at 36 or above.
            ((self as u32 | 0x20) - 'a' as u32 & 0xff_ffff) + 10
        } else {
            self as u32 - '0' as u32
        };
        if digit < radix { Some(digit) } else { None }
    }

    pub const fn is_digit(self, radix: u32) -> bool {
        self.to_digit(radix).is_some()
    }

    pub const fn is_whitespace(self) -> bool {
        matches!(
            self,
            '\t'..='\r'
                | ' '
                | '\u{85}'
                | '\u{a0}'
                | '\u{1680}'
                | '\u{2000}'..='\u{200a}'
                | '\u{2028}'..='\u{2029}'
                | '\u{202f}'
                | '\u{205f}'
                | '\u{3000}'
        )
    }

    pub const fn is_control(self) -> bool {
        matches!(self, '\0'..='\x1f' | '\x7f'..='\u{9f}')
    }

    pub fn escape_debug(self) -> EscapeDebug {
        escape::Escape::debug(self)
    }

    pub fn escape_default(self) -> EscapeDefault {
        escape::Escape::to_ascii(self)
    }

    pub fn escape_unicode(self) -> EscapeUnicode {
        escape::Escape::unicode(self)
    }

    pub const fn len_utf8(self) -> usize {
        match self as u32 {
            0..0x80 => 1,
            0x80..0x800 => 2,
            0x800..0x1_0000 => 3,
            _ => 4,
        }
    }

    pub const fn len_utf16(self) -> usize {
        if (self as u32) < 0x1_0000 { 1 } else { 2 }
    }

    pub const fn encode_utf16(self, buffer: &mut [u16]) -> &mut [u16] {
        let units = &mut buffer[..self.len_utf16()];
        match (self as u32).checked_sub(0x1_0000) {
            None => units[0] = self as u16,
            Some(high) => {
                (units[0], units[1]) = (0xd800 | (high >> 10) as u16, 0xdc00 | high as u16 & 0x3ff)
            }
        }
        units
    }

    pub const fn encode_utf8(self, buffer: &mut [u8]) -> &mut str {
        let len = self.len_utf8();
        let bytes = &mut buffer[..len];
        let (mut code, mut lead) = (self as u32, 0u8);
        for index in (1..len).rev() {
            bytes[index] = code as u8 & 0x3f | 0x80;
            code >>= 6;
            lead = lead >> 1 | 0xc0;
        }
        bytes[0] = code as u8 | lead;
        transmute(bytes)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CharTryFromError(());

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TryFromCharError(());

#[derive(Clone, PartialEq, Eq)]
pub struct ParseCharError {
    is_empty: bool,
}

impl FromStr for char {
    type Err = ParseCharError;

    fn from_str(text: &str) -> Result<char, ParseCharError> {
        match text.chars().next() {
            Some(only) if only.len_utf8() == text.len() => Ok(only),
            _ => Err(ParseCharError {
                is_empty: text.is_empty(),
            }),
        }
    }
}

impl TryFrom<u32> for char {
    type Error = CharTryFromError;

    fn try_from(code: u32) -> Result<char, CharTryFromError> {
        char::from_u32(code).ok_or(CharTryFromError(()))
    }
}

macro_rules! narrows_char {
    ($($name:ty),*) => {$(
        impl TryFrom<char> for $name {
            type Error = TryFromCharError;

            fn try_from(character: char) -> Result<Self, TryFromCharError> {
                let code = character as $name;
                (code as u32 == character as u32).then_some(code).ok_or(TryFromCharError(()))
            }
        }
    )*};
}

narrows_char!(u8, u16, usize);

macro_rules! ascii {
    ($name:ident, $code:ident) => {
        impl $name {
            pub const fn is_ascii(&self) -> bool {
                (*self as $code) < 0x80
            }

            pub const fn is_ascii_digit(&self) -> bool {
                matches!(*self as $code, 0x30..=0x39)
            }

            pub const fn is_ascii_uppercase(&self) -> bool {
                matches!(*self as $code, 0x41..=0x5a)
            }

            pub const fn is_ascii_lowercase(&self) -> bool {
                matches!(*self as $code, 0x61..=0x7a)
            }

            pub const fn is_ascii_alphabetic(&self) -> bool {
                matches!(*self as $code | 0x20, 0x61..=0x7a)
            }

            pub const fn is_ascii_alphanumeric(&self) -> bool {
                self.is_ascii_digit() || self.is_ascii_alphabetic()
            }

            pub const fn is_ascii_hexdigit(&self) -> bool {
                self.is_ascii_digit() || matches!(*self as $code | 0x20, 0x61..=0x66)
            }

            pub const fn is_ascii_graphic(&self) -> bool {
                matches!(*self as $code, 0x21..=0x7e)
            }

            pub const fn is_ascii_punctuation(&self) -> bool {
                self.is_ascii_graphic() && !self.is_ascii_alphanumeric()
            }

            pub const fn is_ascii_whitespace(&self) -> bool {
                matches!(*self as $code, 0x09 | 0x0a | 0x0c | 0x0d | 0x20)
            }

            pub const fn is_ascii_control(&self) -> bool {
                matches!(*self as $code, 0..=0x1f | 0x7f)
            }

            pub const fn to_ascii_uppercase(&self) -> Self {
                if self.is_ascii_lowercase() {
                    transmute(*self as $code - 0x20)
                } else {
                    *self
                }
            }

            pub const fn to_ascii_lowercase(&self) -> Self {
                if self.is_ascii_uppercase() {
                    transmute(*self as $code + 0x20)
                } else {
                    *self
                }
            }

            pub const fn make_ascii_uppercase(&mut self) {
                *self = self.to_ascii_uppercase();
            }

            pub const fn make_ascii_lowercase(&mut self) {
                *self = self.to_ascii_lowercase();
            }

            pub const fn eq_ignore_ascii_case(&self, other: &Self) -> bool {
                self.to_ascii_lowercase() == other.to_ascii_lowercase()
            }
        }
    };
}

ascii!(u8, u8);
ascii!(char, u32);
