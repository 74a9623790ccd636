//! A macro's list of options, such as `"at 64, frame 32x32, in program"`.

use crate::Error;

/// The options that no converter has taken yet.
#[derive(Debug, Default)]
pub(crate) struct Options {
    unread: Vec<String>,
    offered: Vec<String>,
}

impl Options {
    pub fn parse(list: &str) -> Result<Self, Error> {
        let unread = list
            .split(',')
            .map(|option| option.split_whitespace().collect::<Vec<_>>().join(" "))
            .filter(|option| !option.is_empty())
            .collect();
        Ok(Self {
            unread,
            offered: Vec::new(),
        })
    }

    /// Takes an option that has no value.
    pub fn flag(&mut self, name: &str) -> bool {
        self.offered.push(format!("`{name}`"));
        let position = self.unread.iter().position(|option| option == name);
        position.map(|index| self.unread.remove(index)).is_some()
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
