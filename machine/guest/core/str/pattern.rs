//! Looking for text, characters, or characters that pass a test.

pub trait Pattern {
    /// The text after a match at its very start.
    fn strip_start<'a>(&mut self, text: &'a str) -> Option<&'a str>;
    /// The text before a match at its very end.
    fn strip_end<'a>(&mut self, text: &'a str) -> Option<&'a str>;
}

impl Pattern for &str {
    fn strip_start<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        text.as_bytes()
            .starts_with(self.as_bytes())
            .then_some(text.after(self.len()))
    }

    fn strip_end<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        text.as_bytes()
            .ends_with(self.as_bytes())
            .then_some(text.before(text.len() - self.len()))
    }
}

impl Pattern for &&str {
    fn strip_start<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        text.strip_prefix(**self)
    }

    fn strip_end<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        text.strip_suffix(**self)
    }
}

macro_rules! character_pattern {
    ([$($generics:tt)*] $kind:ty, |$pattern:ident, $character:ident| $matches:expr) => {
        impl<$($generics)*> Pattern for $kind {
            fn strip_start<'a>(&mut self, text: &'a str) -> Option<&'a str> {
                let ($pattern, mut chars) = (self, text.chars());
                let $character = chars.next()?;
                $matches.then_some(chars.as_str())
            }

            fn strip_end<'a>(&mut self, text: &'a str) -> Option<&'a str> {
                let ($pattern, mut chars) = (self, text.chars());
                let $character = chars.next_back()?;
                $matches.then_some(chars.as_str())
            }
        }
    };
}

character_pattern!([] char, |wanted, character| (*wanted == character));
character_pattern!([] & [char], |set, character| set.contains(&character));
character_pattern!([const N: usize] [char; N], |set, character| set.contains(&character));
character_pattern!([const N: usize] &[char; N], |set, character| set.contains(&character));
character_pattern!([F: FnMut(char) -> bool] F, |test, character| test(character));

/// The text before the first match at or after `start`, and the text after it.
pub(super) fn first_match<'a, P: Pattern>(
    text: &'a str,
    mut start: usize,
    pattern: &mut P,
) -> Option<(&'a str, &'a str)> {
    while start <= text.len() {
        if text.is_char_boundary(start)
            && let Some(after) = P::strip_start(pattern, text.after(start))
        {
            return Some((text.before(start), after));
        }
        start += 1;
    }
    None
}

/// The same for the last match that ends at or before `end`.
pub(super) fn last_match<'a, P: Pattern>(
    text: &'a str,
    mut end: usize,
    pattern: &mut P,
) -> Option<(&'a str, &'a str)> {
    loop {
        if text.is_char_boundary(end)
            && let Some(before) = P::strip_end(pattern, text.before(end))
        {
            return Some((before, text.after(end)));
        }
        end = end.checked_sub(1)?;
    }
}

impl str {
    pub fn strip_prefix<P: Pattern>(&self, mut pattern: P) -> Option<&str> {
        P::strip_start(&mut pattern, self)
    }

    pub fn strip_suffix<P: Pattern>(&self, mut pattern: P) -> Option<&str> {
        P::strip_end(&mut pattern, self)
    }

    pub fn starts_with<P: Pattern>(&self, pattern: P) -> bool {
        self.strip_prefix(pattern).is_some()
    }

    pub fn ends_with<P: Pattern>(&self, pattern: P) -> bool {
        self.strip_suffix(pattern).is_some()
    }

    pub fn split_once<P: Pattern>(&self, mut pattern: P) -> Option<(&str, &str)> {
        first_match(self, 0, &mut pattern)
    }

    pub fn rsplit_once<P: Pattern>(&self, mut pattern: P) -> Option<(&str, &str)> {
        last_match(self, self.len(), &mut pattern)
    }

    pub fn contains<P: Pattern>(&self, pattern: P) -> bool {
        self.split_once(pattern).is_some()
    }

    pub fn find<P: Pattern>(&self, pattern: P) -> Option<usize> {
        Some(self.split_once(pattern)?.0.len())
    }

    pub fn rfind<P: Pattern>(&self, pattern: P) -> Option<usize> {
        Some(self.rsplit_once(pattern)?.0.len())
    }

    fn trimmed(&self, mut strip: impl FnMut(&str) -> Option<&str>) -> &str {
        let mut text = self;
        while let Some(rest) = strip(text)
            && rest.len() < text.len()
        {
            text = rest;
        }
        text
    }

    pub fn trim_start_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        self.trimmed(move |text| P::strip_start(&mut pattern, text))
    }

    pub fn trim_end_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        self.trimmed(move |text| P::strip_end(&mut pattern, text))
    }

    pub fn trim_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        self.trimmed(|text| P::strip_start(&mut pattern, text))
            .trim_end_matches(pattern)
    }

    pub fn trim_start(&self) -> &str {
        self.trim_start_matches(char::is_whitespace)
    }

    pub fn trim_end(&self) -> &str {
        self.trim_end_matches(char::is_whitespace)
    }

    pub fn trim_left(&self) -> &str {
        self.trim_start()
    }

    pub fn trim_right(&self) -> &str {
        self.trim_end()
    }

    pub fn trim_left_matches<P: Pattern>(&self, pattern: P) -> &str {
        self.trim_start_matches(pattern)
    }

    pub fn trim_right_matches<P: Pattern>(&self, pattern: P) -> &str {
        self.trim_end_matches(pattern)
    }

    pub fn trim(&self) -> &str {
        self.trim_start().trim_end()
    }
}
