//! Iterators over the parts of a text.

use super::pattern::{Pattern, first_match, last_match};
use crate::iter::{Filter, Rev};

#[derive(Clone)]
pub struct Split<'a, P> {
    rest: Option<&'a str>,
    pattern: P,
    /// The last match was empty, so the next must lie further from it.
    must_advance: bool,
    /// An empty part at the very end is left out.
    is_terminated: bool,
}

impl<'a, P: Pattern> Split<'a, P> {
    /// The next part and the length of the match that ends it.
    fn next_with_separator(&mut self) -> Option<(&'a str, usize)> {
        let rest = self.rest.take()?;
        let Some((before, after)) =
            first_match(rest, self.must_advance as usize, &mut self.pattern)
        else {
            return if self.is_terminated && rest.is_empty() {
                None
            } else {
                Some((rest, 0))
            };
        };
        let separator = rest.len() - before.len() - after.len();
        self.must_advance = separator == 0;
        self.rest = Some(after);
        Some((before, separator))
    }
}

impl<'a, P: Pattern> Iterator for Split<'a, P> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        Some(self.next_with_separator()?.0)
    }
}

impl<'a, P: Pattern> DoubleEndedIterator for Split<'a, P> {
    fn next_back(&mut self) -> Option<&'a str> {
        loop {
            let mut part = self.rest.take()?;
            if let Some(end) = part.len().checked_sub(self.must_advance as usize)
                && let Some((before, after)) = last_match(part, end, &mut self.pattern)
            {
                self.must_advance = before.len() + after.len() == part.len();
                self.rest = Some(before);
                part = after;
            }
            if !(crate::mem::take(&mut self.is_terminated) && part.is_empty()) {
                return Some(part);
            }
        }
    }
}

#[derive(Clone)]
pub struct SplitN<'a, P> {
    parts: Split<'a, P>,
    count: usize,
    from_back: bool,
}

impl<'a, P: Pattern> Iterator for SplitN<'a, P> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.count = self.count.checked_sub(1)?;
        if self.count == 0 {
            self.parts.rest
        } else if self.from_back {
            self.parts.next_back()
        } else {
            self.parts.next()
        }
    }
}

#[derive(Clone)]
pub struct MatchIndices<'a, P> {
    parts: Split<'a, P>,
    text: &'a str,
}

impl<'a, P: Pattern> Iterator for MatchIndices<'a, P> {
    type Item = (usize, &'a str);

    fn next(&mut self) -> Option<(usize, &'a str)> {
        let (_, len) = self.parts.next_with_separator()?;
        let start = self.text.len() - self.parts.rest?.len() - len;
        Some((start, self.text.after(start).before(len)))
    }
}

#[derive(Clone)]
pub struct Lines<'a> {
    rest: &'a str,
}

fn without_line_ending(line: &str) -> &str {
    match line.as_bytes() {
        [.., b'\r', b'\n'] => line.before(line.len() - 2),
        [.., b'\n'] => line.before(line.len() - 1),
        _ => line,
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = self.rest;
        let last = text.len().checked_sub(1)?;
        let end = text.bytes().position(|byte| byte == b'\n').unwrap_or(last) + 1;
        self.rest = text.after(end);
        Some(without_line_ending(text.before(end)))
    }
}

impl<'a> DoubleEndedIterator for Lines<'a> {
    fn next_back(&mut self) -> Option<&'a str> {
        let text = self.rest;
        let (_, body) = text.as_bytes().split_last()?;
        let start = body
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(0, |at| at + 1);
        self.rest = text.before(start);
        Some(without_line_ending(text.after(start)))
    }
}

pub type RSplit<'a, P> = Rev<Split<'a, P>>;
pub type SplitWhitespace<'a> = Filter<Split<'a, fn(char) -> bool>, fn(&&str) -> bool>;
pub type SplitAsciiWhitespace<'a> = SplitWhitespace<'a>;

impl str {
    pub fn split<P: Pattern>(&self, pattern: P) -> Split<'_, P> {
        Split {
            rest: Some(self),
            pattern,
            must_advance: false,
            is_terminated: false,
        }
    }

    pub fn rsplit<P: Pattern>(&self, pattern: P) -> RSplit<'_, P> {
        self.split(pattern).rev()
    }

    pub fn split_terminator<P: Pattern>(&self, pattern: P) -> Split<'_, P> {
        Split {
            is_terminated: true,
            ..self.split(pattern)
        }
    }

    pub fn rsplit_terminator<P: Pattern>(&self, pattern: P) -> RSplit<'_, P> {
        self.split_terminator(pattern).rev()
    }

    pub fn split_inclusive<P: Pattern>(&self, pattern: P) -> impl Iterator<Item = &str> {
        let mut parts = self.split_terminator(pattern);
        crate::iter::from_fn(move || {
            let (part, separator) = parts.next_with_separator()?;
            Some(part.before(part.len() + separator))
        })
    }

    pub fn splitn<P: Pattern>(&self, count: usize, pattern: P) -> SplitN<'_, P> {
        SplitN {
            parts: self.split(pattern),
            count,
            from_back: false,
        }
    }

    pub fn rsplitn<P: Pattern>(&self, count: usize, pattern: P) -> SplitN<'_, P> {
        SplitN {
            parts: self.split(pattern),
            count,
            from_back: true,
        }
    }

    pub fn match_indices<P: Pattern>(&self, pattern: P) -> MatchIndices<'_, P> {
        MatchIndices {
            parts: self.split(pattern),
            text: self,
        }
    }

    pub fn matches<P: Pattern>(&self, pattern: P) -> impl Iterator<Item = &str> {
        self.match_indices(pattern).map(|(_, text)| text)
    }

    pub fn rmatch_indices<P: Pattern>(
        &self,
        mut pattern: P,
    ) -> impl Iterator<Item = (usize, &str)> {
        let mut rest = Some(self);
        crate::iter::from_fn(move || {
            let text = rest?;
            let (before, after) = last_match(text, text.len(), &mut pattern)?;
            let found = text
                .after(before.len())
                .before(text.len() - before.len() - after.len());
            // After an empty match, the next must lie further back.
            let mut chars = before.chars();
            rest = (!found.is_empty() || chars.next_back().is_some()).then_some(chars.as_str());
            Some((before.len(), found))
        })
    }

    pub fn rmatches<P: Pattern>(&self, pattern: P) -> impl Iterator<Item = &str> {
        self.rmatch_indices(pattern).map(|(_, text)| text)
    }

    pub fn lines(&self) -> Lines<'_> {
        Lines { rest: self }
    }

    fn words(&self, is_space: fn(char) -> bool) -> SplitWhitespace<'_> {
        let is_word: fn(&&str) -> bool = |part| !part.is_empty();
        self.split(is_space).filter(is_word)
    }

    pub fn split_whitespace(&self) -> SplitWhitespace<'_> {
        self.words(char::is_whitespace)
    }

    pub fn split_ascii_whitespace(&self) -> SplitAsciiWhitespace<'_> {
        self.words(|character| character.is_ascii_whitespace())
    }
}
