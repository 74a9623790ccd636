//! Process-wide tables of names and types, which make both `Copy` and cheap to compare.
//!
//! Entries are never freed. Rebuilding a program meets the same entries again, so a watch loop
//! does not grow them without bound.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashSet};

pub(crate) struct Interner<T: ?Sized + 'static>(Mutex<FxHashSet<&'static T>>);

impl<T: ?Sized + Eq + Hash> Interner<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(FxHashSet::with_hasher(FxBuildHasher)))
    }

    /// The one copy of `value`, which `own` makes if there is none yet.
    pub fn intern(&self, value: &T, own: impl FnOnce(&T) -> Box<T>) -> &'static T {
        let mut table = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = table.get(value) {
            return found;
        }
        let stored = Box::leak(own(value));
        table.insert(stored);
        stored
    }
}

pub type Name = &'static str;

pub fn name(text: &str) -> Name {
    static NAMES: Interner<str> = Interner::new();
    NAMES.intern(text, |text| text.into())
}

/// The identifier's name, without any `r#`.
pub fn name_of(ident: &syn::Ident) -> Name {
    let text = ident.to_string();
    name(text.strip_prefix("r#").unwrap_or(&text))
}
