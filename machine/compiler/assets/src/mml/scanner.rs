//! The characters of MML text, with their places, in lower case and without comments.

use std::ops::RangeInclusive;

use super::Error;
use super::syntax::Place;

/// Lines that MML files start with, and that say nothing about the sound.
const HEADINGS: [&str; 3] = ["#title", "#composer", "#comment"];

pub struct Scanner {
    /// A comment is left as one space; every line ends with `\n`.
    characters: Vec<(char, Place)>,
    position: usize,
}

impl Scanner {
    pub fn new(bytes: &[u8]) -> Result<Self, Error> {
        // Only comments may hold more than ASCII, so their encoding need not be known: no byte of a
        // Shift_JIS character can be mistaken for the end of one.
        let text = x4k_cart::decode_text(bytes);
        // Human68k's editors end a file with Ctrl-Z.
        let text = text.trim_end_matches('\u{1A}');
        let mut characters = Vec::new();
        let mut open_comment = None;
        for (line, text) in (1..).zip(text.to_ascii_lowercase().split('\n')) {
            let is_heading = HEADINGS
                .iter()
                .any(|word| text.trim_start().starts_with(word));
            let text = if is_heading && open_comment.is_none() {
                ""
            } else {
                text
            };
            let mut place = Place { line, column: 1 };
            let mut rest = text.chars().peekable();
            while let Some(character) = rest.next() {
                let mut width = 1;
                match (open_comment, character) {
                    (None, ';') => break,
                    (None, '/') if rest.next_if_eq(&'*').is_some() => {
                        characters.push((' ', place));
                        (open_comment, width) = (Some(place), 2);
                    }
                    (None, _) => characters.push((character, place)),
                    (Some(_), '*') if rest.next_if_eq(&'/').is_some() => {
                        (open_comment, width) = (None, 2);
                    }
                    (Some(_), _) => {}
                }
                place.column += width;
            }
            characters.push(('\n', place));
        }
        match open_comment {
            Some(place) => Err(place.error("this comment has no `*/`")),
            None => Ok(Self {
                characters,
                position: 0,
            }),
        }
    }

    pub fn place(&self) -> Place {
        let current = self
            .characters
            .get(self.position)
            .or(self.characters.last());
        current.map_or(Place::START, |&(_, place)| place)
    }

    /// The characters still to come.
    pub fn ahead(&self) -> impl Iterator<Item = char> + Clone {
        self.characters[self.position..]
            .iter()
            .map(|&(character, _)| character)
    }

    pub fn peek(&self) -> Option<char> {
        self.ahead().next()
    }

    /// Whether a space or the start of the text comes just before.
    pub fn follows_space(&self) -> bool {
        let before = self.characters[..self.position].last();
        before.is_none_or(|(character, _)| character.is_whitespace())
    }

    pub fn take_if(&mut self, wanted: impl Fn(char) -> bool) -> Option<char> {
        let character = self.peek().filter(|&character| wanted(character))?;
        self.position += 1;
        Some(character)
    }

    pub fn take(&mut self, wanted: char) -> bool {
        self.take_if(|character| character == wanted).is_some()
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.take_if(&wanted)).collect()
    }

    /// Skips spaces and bar lines, but not the end of the line.
    pub fn skip_spaces(&mut self) {
        self.take_while(|c| c == '|' || c.is_whitespace() && c != '\n');
    }

    /// Takes `wanted`, and the spaces around it, if it comes next on this line.
    pub fn take_spaced(&mut self, wanted: char) -> bool {
        self.skip_spaces();
        let found = self.take(wanted);
        self.skip_spaces();
        found
    }

    pub fn word(&mut self) -> String {
        self.take_while(|character| character.is_ascii_alphanumeric() || character == '_')
    }

    pub fn at_digit(&self) -> bool {
        self.peek()
            .is_some_and(|character| character.is_ascii_digit())
    }

    /// A decimal number, which may have a sign. `what` names it in errors.
    pub fn number(&mut self, what: &str, range: RangeInclusive<i32>) -> Result<i32, Error> {
        self.number_in_base(10, what, range)
    }

    /// As [`Self::number`], but it is `default` unless a digit comes next.
    pub fn number_or(
        &mut self,
        default: i32,
        what: &str,
        range: RangeInclusive<i32>,
    ) -> Result<i32, Error> {
        if self.at_digit() {
            self.number(what, range)
        } else {
            Ok(default)
        }
    }

    /// A number up to 255, in hexadecimal after a `$`.
    pub fn byte(&mut self, what: &str) -> Result<u8, Error> {
        let base = if self.take('$') { 16 } else { 10 };
        Ok(self.number_in_base(base, what, 0..=255)? as u8)
    }

    fn number_in_base(
        &mut self,
        base: u32,
        what: &str,
        range: RangeInclusive<i32>,
    ) -> Result<i32, Error> {
        let place = self.place();
        let mut text = String::from_iter(self.take_if(|c| c == '-' || c == '+'));
        text += &self.take_while(|character| character.is_digit(base));
        let number = i32::from_str_radix(&text, base).ok();
        number
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                let (low, high) = range.into_inner();
                place.error(format!("{what} must be a number from {low} to {high}"))
            })
    }
}
