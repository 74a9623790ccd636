//! The remembered answers to one kind of query.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::names::Resolver;

/// `None` marks an answer that is being worked out.
pub(crate) struct Memo<V>(RefCell<FxHashMap<DefId, Option<Result<V>>>>);

impl<V> Default for Memo<V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<V: Clone> Memo<V> {
    /// The answer for `def`. An answer that depends on itself is an error.
    pub fn get(
        &self,
        resolver: &Resolver,
        def: DefId,
        compute: impl FnOnce() -> Result<V>,
    ) -> Result<V> {
        let known = self.0.borrow().get(&def).cloned();
        let answer = match known {
            Some(Some(answer)) => return answer,
            Some(None) => return Err(resolver.report_cycle(def)),
            None => {
                self.0.borrow_mut().insert(def, None);
                let span = resolver.def(def).span;
                resolver.check_stack(span).and_then(|()| compute())
            }
        };
        self.0.borrow_mut().insert(def, Some(answer.clone()));
        answer
    }
}
