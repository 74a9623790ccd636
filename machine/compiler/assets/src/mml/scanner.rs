//! The characters of MML text, with their places and without comments, and the small pieces of
//! grammar that both dialects have.

use std::ops::RangeInclusive;

use x4k_sdk::sound::format;

use super::parser::MAX_TICKS;
use super::syntax::{Length, Place};
use super::{Dialect, Error};

/// Lines that MML files start with, and that say nothing about the sound.
const HEADINGS: [&str; 3] = ["#title", "#composer", "#comment"];

pub struct Scanner {
    /// A comment is left as one space; every line ends with `\n`.
    characters: Vec<(char, Place)>,
    position: usize,
}

/// What the characters being read are part of.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    Commands,
    FileName,
    /// It ends with its line.
    Remark,
    /// It started here, and ends with `*/`.
    Comment(Place),
}

impl Scanner {
    /// Lines of `text` end with `\n`.
    pub fn new(text: &str, dialect: Dialect) -> Result<Self, Error> {
        // Human68k's editors end a file with Ctrl-Z.
        let text = text.trim_end_matches('\u{1A}');
        let mut characters = Vec::new();
        let (mut context, mut place) = (Context::Commands, Place::START);
        let mut rest = text;
        while let Some(written) = rest.chars().next() {
            if place.column == 1 && context == Context::Commands && is_heading(rest) {
                context = Context::Remark;
            }
            let after = &rest[written.len_utf8()..];
            let mut width = 1;
            // To MXDRV's compilers, a line that starts with a full-width letter is a comment.
            let character = match dialect {
                Dialect::X4k => from_full_width(written),
                Dialect::Mxdrv => written,
            };
            match (context, character) {
                (Context::Comment(_), _) if rest.starts_with("*/") => {
                    (context, width) = (Context::Commands, 2);
                }
                (Context::Comment(_), '\n') => characters.push(('\n', place)),
                (_, '\n') => {
                    characters.push(('\n', place));
                    context = Context::Commands;
                }
                (Context::Comment(_) | Context::Remark, _) => {}
                (Context::FileName, _) => {
                    characters.push((written, place));
                    if written == '"' {
                        context = Context::Commands;
                    }
                }
                (_, '/') if after.starts_with('*') => {
                    characters.push((' ', place));
                    width = 2;
                    context = match dialect == Dialect::Mxdrv && !is_closed(&after[1..]) {
                        true => Context::Remark,
                        false => Context::Comment(place),
                    };
                }
                // In x4k's dialect, `//*` has always been a repeat's exit and then a comment.
                (_, '/')
                    if after.starts_with('/')
                        && (dialect == Dialect::Mxdrv || !after.starts_with("/*")) =>
                {
                    context = Context::Remark;
                }
                (_, ';') => context = Context::Remark,
                _ => {
                    characters.push((character, place));
                    if written == '"' {
                        context = Context::FileName;
                    }
                }
            }
            rest = &after[width - 1..];
            place = match written {
                '\n' => Place {
                    line: place.line + 1,
                    column: 1,
                },
                _ => Place {
                    column: place.column + width as u32,
                    ..place
                },
            };
        }
        characters.push(('\n', place));
        match context {
            Context::Comment(place) => Err(place.error("this comment has no `*/`")),
            _ => Ok(Self {
                characters,
                position: 0,
            }),
        }
    }

    /// Puts everything but the names of files in lower case.
    pub fn ignore_case(&mut self) {
        let mut is_in_name = false;
        for (character, _) in &mut self.characters {
            is_in_name = *character != '\n' && is_in_name != (*character == '"');
            if !is_in_name {
                character.make_ascii_lowercase();
            }
        }
    }

    /// The lines that are not blank, each from its first character.
    pub fn lines(&self) -> impl Iterator<Item = (Place, String)> {
        let lines = self.characters.split(|&(character, _)| character == '\n');
        lines.filter_map(|line| {
            let start = line
                .iter()
                .position(|(character, _)| !character.is_whitespace())?;
            let text = line[start..].iter().map(|(character, _)| character);
            Some((line[start].1, text.collect()))
        })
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

    pub fn take_word(&mut self, word: &str) -> bool {
        let is_next = self.ahead().take(word.len()).eq(word.chars());
        if is_next {
            self.position += word.len();
        }
        is_next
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

    /// Numbers with commas between them.
    pub fn numbers<const N: usize>(
        &mut self,
        fields: [(&str, RangeInclusive<i32>); N],
    ) -> Result<[i32; N], Error> {
        let mut values = [0; N];
        for (index, (what, range)) in fields.into_iter().enumerate() {
            if index > 0 && !self.take_spaced(',') {
                return Err(self.place().error(format!("expected a comma, then {what}")));
            }
            values[index] = self.number(what, range)?;
        }
        Ok(values)
    }

    /// What follows `w`, as a value for the chip's register.
    pub fn noise(&mut self) -> Result<u8, Error> {
        match self.at_digit() {
            true => Ok(0x80 | self.number("the noise frequency", 0..=31)? as u8),
            false => Ok(0),
        }
    }

    /// A name in double quotes.
    pub fn file_name(&mut self) -> Result<String, Error> {
        self.skip_spaces();
        let place = self.place();
        let is_quoted = self.take('"');
        let name = self.take_while(|c| c != '"' && c != '\n');
        match is_quoted && self.take('"') && !name.is_empty() {
            true => Ok(name.replace('\\', "/")),
            false => Err(place.error("expected a file's name, in double quotes")),
        }
    }

    /// A note's name and accidentals, as semitones above C.
    pub fn pitch(&mut self) -> Option<i32> {
        let name = self.take_if(|name| matches!(name, 'a'..='g'))?;
        let natural = "c d ef g a b".find(name)? as i32;
        let accidentals = self.take_while(|c| matches!(c, '+' | '#' | '-'));
        let flats = accidentals.matches('-').count() as i32;
        Some(natural + accidentals.len() as i32 - 2 * flats)
    }

    pub fn at_length(&self) -> bool {
        self.at_digit() || self.peek() == Some('%')
    }

    pub fn length(&mut self) -> Result<Length, Error> {
        let place = self.place();
        let ticks = if self.take('%') {
            Some(self.number("a length in ticks", 1..=MAX_TICKS.into())? as u16)
        } else if self.at_digit() {
            let part = self.number("a length", 1..=format::WHOLE_NOTE.into())? as u16;
            if !format::WHOLE_NOTE.is_multiple_of(part) {
                return Err(place.error(format!(
                    "a whole note of 192 ticks cannot be cut in {part}; give the ticks, as in `c%10`"
                )));
            }
            Some(format::WHOLE_NOTE / part)
        } else {
            None
        };
        let dots = self.take_while(|character| character == '.').len();
        let dots = dots.try_into().unwrap_or(u8::MAX);
        Ok(Length {
            ticks,
            dots,
            more: 0,
        })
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

/// Whether the line at the start of `text` is one of the [`HEADINGS`].
fn is_heading(text: &str) -> bool {
    let line = text.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
    let starts = |word: &&str| {
        line.get(..word.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(word))
    };
    HEADINGS.iter().any(starts)
}

/// Whether a `*/` comes before the next `/*`. MXDRV's own compilers end a comment with its line,
/// and those on other machines follow C.
fn is_closed(comment: &str) -> bool {
    let mut pairs = comment.as_bytes().windows(2);
    pairs.find(|pair| matches!(pair, [b'*', b'/'] | [b'/', b'*'])) == Some(b"*/")
}

/// Japanese input methods type these for ASCII.
pub fn from_full_width(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - 0xFEE0) as u8),
        _ => character,
    }
}
