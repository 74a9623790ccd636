//! Which traits the compiler implements itself.

use crate::defs::DefId;
use crate::graph::CrateId;
use crate::items::Declarations;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuiltIn {
    /// Holds for every type that is not known to lack it.
    Marker,
    Sized,
    /// `Copy` and `Clone`, of the types that `core` cannot name.
    Duplicate,
    /// Of the same types.
    Debug,
    /// Whether a closure may be called more than once is a question of borrowing, left to rustc.
    Call,
}

impl Declarations<'_> {
    pub fn built_in(&self, id: DefId) -> Option<BuiltIn> {
        let def = self.def(id);
        let kind = match &*def.name.text() {
            "Send" | "Sync" | "Unpin" | "UnwindSafe" | "RefUnwindSafe" | "FusedIterator" => {
                BuiltIn::Marker
            }
            "Debug" => BuiltIn::Debug,
            "Sized" => BuiltIn::Sized,
            "Copy" | "Clone" => BuiltIn::Duplicate,
            "Fn" | "FnMut" | "FnOnce" => BuiltIn::Call,
            _ => return None,
        };
        (def.krate == CrateId::CORE).then_some(kind)
    }

    pub(crate) fn is_fn_trait(&self, def: DefId) -> bool {
        self.built_in(def) == Some(BuiltIn::Call)
    }

    pub(crate) fn is_marker_trait(&self, def: DefId) -> bool {
        self.built_in(def) == Some(BuiltIn::Marker)
    }
}
