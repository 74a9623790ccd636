//! The local variables in scope, and which of them a name that a macro wrote can see.

use rustc_hash::FxHashMap;

use crate::defs::DefId;
use crate::intern::Name;
use crate::macros::hygiene::{Context, Hygiene};
use crate::sources::Span;
use crate::tree::LocalId;

/// A variable's name or a label, with the expansion that wrote it.
pub type Word = (Name, Context);

#[derive(Default)]
pub struct Bindings {
    /// Each with its position in `order`. `None` where an item of an inner block hides the local.
    by_word: FxHashMap<Word, Vec<(usize, Option<LocalId>)>>,
    order: Vec<Word>,
    /// For each macro that the body defines, how many bindings it can see.
    seen_by_macros: FxHashMap<u32, usize>,
}

impl Bindings {
    pub fn add(&mut self, word: Word, local: Option<LocalId>) {
        self.by_word
            .entry(word)
            .or_default()
            .push((self.order.len(), local));
        self.order.push(word);
    }

    pub fn define_macro(&mut self, id: DefId) {
        self.seen_by_macros.entry(id.0).or_insert(self.order.len());
    }

    /// A name that a macro wrote means a variable of that expansion, or else one that is in scope
    /// where the macro is defined.
    pub fn find(&self, name: Name, span: Span, hygiene: &Hygiene) -> Option<LocalId> {
        let (mut context, mut visible) = (hygiene.context(span), self.order.len());
        loop {
            let mut bindings = self.by_word.get(&(name, context)).into_iter().flatten();
            if let Some(&(_, local)) = bindings.rfind(|&&(position, _)| position < visible) {
                return local;
            }
            let (expansion, before) = hygiene.last_expansion(context)?;
            (context, visible) = (before, *self.seen_by_macros.get(&expansion.definition)?);
        }
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn names(&self) -> Vec<Name> {
        self.order.iter().map(|&(name, _)| name).collect()
    }

    pub fn truncate(&mut self, count: usize) {
        for word in self.order.drain(count..) {
            self.by_word.get_mut(&word).and_then(Vec::pop);
        }
    }
}
