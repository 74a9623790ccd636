use crate::char::escape::{Escape, Escaped};

impl u8 {
    pub fn escape_ascii(self) -> Escape<u8> {
        Escape::of_byte(self)
    }
}

impl [u8] {
    pub fn escape_ascii(&self) -> Escaped<crate::str::Bytes<'_>, u8> {
        Escaped::new(self.iter().copied(), u8::escape_ascii)
    }

    pub const fn is_ascii(&self) -> bool {
        self.iter().all(u8::is_ascii)
    }

    pub const fn eq_ignore_ascii_case(&self, other: &[u8]) -> bool {
        self.len() == other.len()
            && self
                .iter()
                .zip(other)
                .all(|(a, b)| u8::eq_ignore_ascii_case(a, b))
    }

    pub const fn make_ascii_uppercase(&mut self) {
        self.iter_mut().for_each(u8::make_ascii_uppercase);
    }

    pub const fn make_ascii_lowercase(&mut self) {
        self.iter_mut().for_each(u8::make_ascii_lowercase);
    }

    pub const fn trim_ascii_start(&self) -> &[u8] {
        let mut text = self;
        while let [first, rest @ ..] = text
            && first.is_ascii_whitespace()
        {
            text = rest;
        }
        text
    }

    pub const fn trim_ascii_end(&self) -> &[u8] {
        let mut text = self;
        while let [rest @ .., last] = text
            && last.is_ascii_whitespace()
        {
            text = rest;
        }
        text
    }

    pub const fn trim_ascii(&self) -> &[u8] {
        self.trim_ascii_start().trim_ascii_end()
    }
}
