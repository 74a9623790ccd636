//! A macro's list of options, such as `"at 64, frame 32x32, in program"`.

use crate::Error;
use std::ops::RangeInclusive;

/// The options that no converter has taken yet.
#[derive(Debug, Default)]
pub(crate) struct Options {
    unread: Vec<String>,
    offered: Vec<String>,
}

impl Options {
    pub fn parse(list: &str) -> Self {
        let unread = list
            .split(',')
            .map(|option| option.split_whitespace().collect::<Vec<_>>().join(" "))
            .filter(|option| !option.is_empty())
            .collect();
        Self {
            unread,
            offered: Vec::new(),
        }
    }

    /// Takes an option that has no value.
    pub fn flag(&mut self, name: &str) -> bool {
        self.offered.push(format!("`{name}`"));
        let position = self.unread.iter().position(|option| option == name);
        position.map(|index| self.unread.remove(index)).is_some()
    }

    /// Takes an option and returns what follows its name. `form` describes that to the user.
    pub fn value(&mut self, name: &str, form: &str) -> Option<String> {
        self.offered.push(format!("`{name} {form}`"));
        let prefix = format!("{name} ");
        let index = (self.unread.iter()).position(|option| option.starts_with(&prefix))?;
        Some(self.unread.remove(index).split_off(prefix.len()))
    }

    fn parsed<T>(
        &mut self,
        name: &str,
        form: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let wrong =
            |text| Error::Option(format!("expected `{name} {form}`, found `{name} {text}`"));
        (self.value(name, form))
            .map(|text| parse(&text).ok_or_else(|| wrong(text)))
            .transpose()
    }

    pub fn number(
        &mut self,
        name: &str,
        range: RangeInclusive<usize>,
    ) -> Result<Option<usize>, Error> {
        let form = format!("{}-{}", range.start(), range.end());
        self.parsed(name, &form, |text| {
            text.parse().ok().filter(|value| range.contains(value))
        })
    }

    pub fn choice(&mut self, name: &str, choices: &[usize]) -> Result<Option<usize>, Error> {
        let form: Vec<String> = choices.iter().map(usize::to_string).collect();
        self.parsed(name, &form.join("|"), |text| {
            text.parse().ok().filter(|value| choices.contains(value))
        })
    }

    pub fn size(&mut self, name: &str) -> Result<Option<(usize, usize)>, Error> {
        self.parsed(name, "WxH", |text| {
            let (width, height) = text.split_once('x')?;
            Some((width.parse().ok()?, height.parse().ok()?))
        })
    }

    /// Takes a colour in hexadecimal, with or without its `#`, as red, green and blue.
    pub fn colour(&mut self, name: &str) -> Result<Option<[u8; 3]>, Error> {
        self.parsed(name, "RRGGBB", |text| {
            let digits = text.strip_prefix('#').unwrap_or(text);
            let is_hex = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
            let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            is_hex.then_some([red, green, blue])
        })
    }

    /// Takes all that is left, as it was written but for white space.
    pub fn rest(&mut self) -> String {
        std::mem::take(&mut self.unread).join(", ")
    }

    /// Refuses whatever was not taken: a misspelt or repeated option.
    pub fn finish(self, macro_name: &str) -> Result<(), Error> {
        match self.unread.first() {
            None => Ok(()),
            Some(option) => Err(Error::Option(format!(
                "unknown or repeated option `{option}`; `{macro_name}!` takes {}",
                self.offered.join(", ")
            ))),
        }
    }
}
