//! The helpers of `Debug`.

use super::{Debug, Formatter, Result, Write};

/// Writes four spaces at the start of each line.
struct Indented<'a> {
    out: &'a mut dyn Write,
    is_at_start: bool,
}

impl Write for Indented<'_> {
    fn write_str(&mut self, text: &str) -> Result {
        let mut rest = text.as_bytes();
        while !rest.is_empty() {
            if self.is_at_start {
                self.out.write_str("    ")?;
            }
            let end = rest.iter().position(|&byte| byte == b'\n');
            self.is_at_start = end.is_some();
            let line;
            (line, rest) = rest.split_at(end.map_or(rest.len(), |end| end + 1));
            self.out.write_str(unsafe { crate::str::from_utf8_unchecked(line) })?;
        }
        Ok(())
    }
}

/// Entries between brackets: on one line, or with `#` each on its own.
struct Entries<'a, 'b> {
    f: &'a mut Formatter<'b>,
    result: Result,
    count: u8,
}

impl<'a, 'b> Entries<'a, 'b> {
    fn new(f: &'a mut Formatter<'b>, start: &str) -> Self {
        let result = f.write_str(start);
        Self { f, result, count: 0 }
    }

    fn write(&mut self, text: &str) {
        if self.result.is_ok() {
            self.result = self.f.write_str(text);
        }
    }

    /// `open` comes before the first entry, without its last space if that ends the line.
    fn add(&mut self, open: &str, key: Option<&dyn Debug>, value: Option<&dyn Debug>) {
        let is_tall = self.f.alternate();
        match (self.count, is_tall) {
            (0, true) => {
                self.write(open.trim_ascii_end());
                self.write("\n");
            }
            (0, false) => self.write(open),
            (_, false) => self.write(", "),
            _ => {}
        }
        self.count = if self.count == 0 { 1 } else { 2 };
        let mut indented = Indented { out: self.f.out, is_at_start: true };
        let out: &mut dyn Write = if is_tall { &mut indented } else { self.f.out };
        let f = &mut Formatter { out, style: self.f.style };
        self.result = self.result.and_then(|()| {
            if let Some(key) = key {
                key.fmt(f)?;
                f.write_str(": ")?;
            }
            match value {
                Some(value) => value.fmt(f).and_then(|()| if is_tall { f.write_str(",\n") } else { Ok(()) }),
                None => f.write_str(if is_tall { "..\n" } else { ".." }),
            }
        });
    }

    fn end(&mut self, close: &str) -> Result {
        self.write(close);
        self.result
    }
}

struct Label<'a>(&'a str);

impl Debug for Label<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(self.0)
    }
}

pub struct DebugStruct<'a, 'b>(Entries<'a, 'b>);

impl<'a, 'b> DebugStruct<'a, 'b> {
    pub(super) fn new(f: &'a mut Formatter<'b>, name: &str) -> Self {
        Self(Entries::new(f, name))
    }

    pub fn field(&mut self, name: &str, value: &dyn Debug) -> &mut Self {
        self.0.add(" { ", Some(&Label(name)), Some(value));
        self
    }

    pub fn finish(&mut self) -> Result {
        let close = if self.0.f.alternate() { "}" } else { " }" };
        self.0.end(if self.0.count == 0 { "" } else { close })
    }

    pub fn finish_non_exhaustive(&mut self) -> Result {
        if self.0.count == 0 {
            return self.0.end(" { .. }");
        }
        self.0.add("", None, None);
        self.finish()
    }
}

/// With whether it has no name.
pub struct DebugTuple<'a, 'b>(Entries<'a, 'b>, bool);

impl<'a, 'b> DebugTuple<'a, 'b> {
    pub(super) fn new(f: &'a mut Formatter<'b>, name: &str) -> Self {
        Self(Entries::new(f, name), name.is_empty())
    }

    pub fn field(&mut self, value: &dyn Debug) -> &mut Self {
        self.0.add("(", None, Some(value));
        self
    }

    pub fn finish(&mut self) -> Result {
        let close = match self.0.count {
            0 => "",
            1 if self.1 && !self.0.f.alternate() => ",)",
            _ => ")",
        };
        self.0.end(close)
    }

    pub fn finish_non_exhaustive(&mut self) -> Result {
        if self.0.count == 0 {
            return self.0.end("(..)");
        }
        self.0.add("", None, None);
        self.0.end(")")
    }
}

macro_rules! collection {
    ($name:ident, $open:literal, $close:literal) => {
        pub struct $name<'a, 'b>(Entries<'a, 'b>);

        impl<'a, 'b> $name<'a, 'b> {
            pub(super) fn new(f: &'a mut Formatter<'b>) -> Self {
                Self(Entries::new(f, $open))
            }

            pub fn finish(&mut self) -> Result {
                self.0.end($close)
            }

            pub fn finish_non_exhaustive(&mut self) -> Result {
                match self.0.count {
                    0 => self.0.write(".."),
                    _ => self.0.add("", None, None),
                }
                self.finish()
            }
        }
    };
    ($name:ident, $open:literal, $close:literal, of values) => {
        collection!($name, $open, $close);

        impl $name<'_, '_> {
            pub fn entry(&mut self, value: &dyn Debug) -> &mut Self {
                self.0.add("", None, Some(value));
                self
            }

            pub fn entries<T: Debug, I: IntoIterator<Item = T>>(&mut self, values: I) -> &mut Self {
                for value in values {
                    self.entry(&value);
                }
                self
            }
        }
    };
}

collection!(DebugList, "[", "]", of values);
collection!(DebugSet, "{", "}", of values);
collection!(DebugMap, "{", "}");

impl DebugMap<'_, '_> {
    pub fn entry(&mut self, key: &dyn Debug, value: &dyn Debug) -> &mut Self {
        self.0.add("", Some(key), Some(value));
        self
    }

    pub fn entries<K: Debug, V: Debug, I: IntoIterator<Item = (K, V)>>(&mut self, pairs: I) -> &mut Self {
        for (key, value) in pairs {
            self.entry(&key, &value);
        }
        self
    }
}
