//! Tables of names and types, which make both `Copy` and cheap to compare.
//!
//! Like the spans of `proc_macro2`, they belong to the thread that compiles, and end with the
//! compilation.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::fmt;
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

/// Numbers each distinct value.
pub(crate) struct Interner<T> {
    values: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            numbers: FxHashMap::default(),
        }
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    /// `own` makes the table's copy, if it has none yet.
    pub fn intern<K: ?Sized + Eq + Hash>(&mut self, key: &K, own: impl FnOnce(&K) -> T) -> u32
    where
        T: Borrow<K>,
    {
        if let Some(&number) = self.numbers.get(key) {
            return number;
        }
        let (value, number) = (own(key), self.values.len() as u32);
        self.values.push(value.clone());
        self.numbers.insert(value, number);
        number
    }

    pub fn get(&self, number: u32) -> &T {
        &self.values[number as usize]
    }
}

thread_local! {
    static NAMES: RefCell<Interner<Rc<str>>> = RefCell::default();
}

/// No name that was made on this thread may be used afterwards.
pub(crate) fn forget_names() {
    NAMES.take();
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(u32);

impl Name {
    pub fn new(text: &str) -> Self {
        Self(NAMES.with_borrow_mut(|names| names.intern(text, |text| text.into())))
    }

    pub fn text(self) -> Rc<str> {
        NAMES.with_borrow(|names| names.get(self.0).clone())
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, text: &&str) -> bool {
        *self.text() == **text
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}

/// The names as a message lists them, without the outer backticks.
pub fn listed(names: &[Name]) -> String {
    Vec::from_iter(names.iter().map(|name| name.text())).join("`, `")
}

/// The identifier's name, without any `r#`.
pub fn name_of(ident: &syn::Ident) -> Name {
    let text = ident.to_string();
    Name::new(text.strip_prefix("r#").unwrap_or(&text))
}
