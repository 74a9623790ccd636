//! What is known of one value.

use x4k_ir::{FuncId, GlobalId, Module, Slot, Type};

use crate::support::range::Range;

/// A slot stands for itself in every call of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Object {
    Global(GlobalId),
    Slot(FuncId, Slot),
}

impl Object {
    pub fn bytes(self, module: &Module) -> u32 {
        match self {
            Self::Global(id) => module.globals[id].bytes.len() as u32,
            Self::Slot(function, slot) => module.functions[function].slots[slot].bytes,
        }
    }
}

/// What a value counts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Base {
    /// An integer, or an absolute address.
    Zero,
    Object(Object),
    /// An absolute address, a function, or a place in any object whose address has got away.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    pub base: Base,
    /// For a pointer, an `I32`: its distance from the base.
    pub range: Range,
    /// A pointer that may be null instead of all the above.
    pub or_null: bool,
}

impl Fact {
    pub fn number(range: Range) -> Self {
        Self::pointer(Base::Zero, range)
    }

    pub fn pointer(base: Base, range: Range) -> Self {
        Self {
            base,
            range,
            or_null: false,
        }
    }

    pub fn constant(ty: Type, bits: u32) -> Self {
        Self::number(Range::constant(ty.min(Type::I32), bits))
    }

    pub fn anything(ty: Type) -> Self {
        match ty {
            Type::Ptr => Self {
                or_null: true,
                ..Self::somewhere()
            },
            _ => Self::number(Range::full(ty)),
        }
    }

    /// Any pointer but null.
    pub fn somewhere() -> Self {
        Self::pointer(Base::Unknown, Range::full(Type::I32))
    }

    pub fn as_constant(self) -> Option<u32> {
        self.range
            .as_constant()
            .filter(|_| self.base == Base::Zero && !self.or_null)
    }

    pub fn is_null(self) -> bool {
        self.as_constant() == Some(0)
    }

    pub fn may_be_null(self) -> bool {
        self.or_null || (self.base == Base::Zero && self.range.contains(0))
    }

    pub fn join(self, other: Self) -> Self {
        if self.base == other.base {
            let or_null = self.or_null || other.or_null;
            return Self {
                range: self.range.join(other.range),
                or_null,
                ..self
            };
        }
        let joined = match (self.is_null(), other.is_null()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::somewhere(),
        };
        Self {
            or_null: self.may_be_null() || other.may_be_null(),
            ..joined
        }
    }

    /// Combines two things that are both known of one value.
    pub fn meet(self, other: Self) -> Self {
        let met = match self.base {
            base if base == other.base => Self {
                range: self.range.meet(other.range).unwrap_or(self.range),
                ..self
            },
            Base::Unknown => other,
            _ => self,
        };
        Self {
            or_null: met.or_null && self.may_be_null() && other.may_be_null(),
            ..met
        }
    }
}

/// Joins a fact into those seen so far.
pub fn include(seen: &mut Option<Fact>, fact: Fact) {
    *seen = Some(seen.map_or(fact, |seen| seen.join(fact)));
}
