//! Splits IR text into tokens.

use std::fmt;

use super::Word;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub line: usize,
    pub message: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for ParseError {}

pub type Parsed<T> = Result<T, ParseError>;

pub const LINE_END: &str = "\n";

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.-@".contains(character)
}

/// A cursor over names, numbers, quoted texts, single marks and line ends.
pub struct Tokens<'a> {
    tokens: Vec<(&'a str, usize)>,
    pub at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Vec::new();
        for (line, number) in text.lines().zip(1..) {
            let mut rest = line.trim();
            let before = tokens.len();
            while let Some(first) = rest.chars().next().filter(|_| !rest.starts_with("//")) {
                let length = match first {
                    '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
                    _ if rest.starts_with("->") => 2,
                    _ if is_name_character(first) => {
                        rest.find(|c| !is_name_character(c)).unwrap_or(rest.len())
                    }
                    _ => first.len_utf8(),
                };
                tokens.push((&rest[..length], number));
                rest = rest[length..].trim_start();
            }
            if tokens.len() > before {
                tokens.push((LINE_END, number));
            }
        }
        Self { tokens, at: 0 }
    }

    /// Empty at the end of the text.
    pub fn ahead(&self, distance: usize) -> &'a str {
        self.tokens
            .get(self.at + distance)
            .map_or("", |token| token.0)
    }

    pub fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    pub fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.at += 1;
        token
    }

    pub fn error<T>(&self, message: String) -> Parsed<T> {
        let token = self.tokens.get(self.at).or(self.tokens.last());
        let line = token.map_or(1, |token| token.1);
        Err(ParseError { line, message })
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        self.error(format!("expected {what}, found {:?}", self.peek()))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) {
            return Ok(());
        }
        self.expected(&format!("{token:?}"))
    }

    pub fn eat_word<W: Word>(&mut self) -> Option<W> {
        W::from_word(self.peek()).inspect(|_| self.at += 1)
    }

    pub fn word<W: Word>(&mut self, what: &str) -> Parsed<W> {
        self.eat_word().map_or_else(|| self.expected(what), Ok)
    }

    pub fn name(&mut self) -> Parsed<&'a str> {
        if self.peek().starts_with(is_name_character) {
            return Ok(self.take());
        }
        self.expected("a name")
    }

    pub fn eat_number(&mut self) -> Option<u32> {
        let number = match self.peek().strip_prefix("0x") {
            Some(digits) => i64::from_str_radix(digits, 16),
            None => self.peek().parse(),
        };
        number.ok().map(|n| n as u32).inspect(|_| self.at += 1)
    }

    pub fn number(&mut self) -> Parsed<u32> {
        self.eat_number()
            .map_or_else(|| self.expected("a number"), Ok)
    }

    pub fn align(&mut self) -> Parsed<u32> {
        self.expect("align")?;
        self.number()
    }

    pub fn eat_quoted(&mut self) -> Option<&'a str> {
        let text = self.peek().strip_prefix('"')?.strip_suffix('"')?;
        self.at += 1;
        Some(text)
    }

    /// Whether a list that ends with `close` has another item. Takes the comma or the closing mark.
    pub fn has_item(&mut self, close: &str) -> bool {
        self.eat(",");
        !self.eat(close)
    }

    /// The first two tokens of each line from here on.
    pub fn line_starts(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.tokens[self.at.min(self.tokens.len())..]
            .split_inclusive(|token| token.0 == LINE_END)
            .filter_map(|line| Some((line.first()?.0, line.get(1)?.0)))
    }

    /// A label's line ends with a colon.
    pub fn at_label(&self) -> bool {
        let end = (0..).find(|&n| matches!(self.ahead(n), LINE_END | ""));
        end.is_some_and(|end| end > 0 && self.ahead(end - 1) == ":")
    }
}
