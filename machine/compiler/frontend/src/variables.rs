//! Inference variables, and unification that can be undone.

use std::cell::Cell;

use crate::ty::{MAX_TYPE_SIZE, Ty, TyKind};

#[derive(Clone, Copy)]
struct Slot {
    value: Option<Ty>,
    class: Class,
}

/// What a variable may stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Integer,
    Float,
    Any,
}

#[derive(Default)]
pub struct Variables {
    slots: Vec<Slot>,
    /// The variables that have been bound, in order.
    trail: Vec<u32>,
    /// Shared variables can make a type exponentially large. Once one is, all walks stop short.
    overflowed: Cell<bool>,
}

#[derive(Clone, Copy)]
pub struct Mark {
    slots: usize,
    trail: usize,
}

impl Variables {
    fn add(&mut self, class: Class) -> Ty {
        self.slots.push(Slot { value: None, class });
        Ty::new(TyKind::Var(self.slots.len() as u32 - 1))
    }

    pub fn fresh(&mut self) -> Ty {
        self.add(Class::Any)
    }

    pub fn fresh_integer(&mut self) -> Ty {
        self.add(Class::Integer)
    }

    pub fn fresh_float(&mut self) -> Ty {
        self.add(Class::Float)
    }

    pub fn mark(&self) -> Mark {
        Mark {
            slots: self.slots.len(),
            trail: self.trail.len(),
        }
    }

    pub fn roll_back(&mut self, mark: Mark) {
        for index in self.trail.drain(mark.trail..) {
            self.slots[index as usize].value = None;
        }
        self.slots.truncate(mark.slots);
    }

    /// Grows whenever something is learnt.
    pub fn progress(&self) -> usize {
        self.trail.len()
    }

    pub fn has_overflowed(&self) -> bool {
        self.overflowed.get()
    }

    pub fn is_bound(&self, index: u32) -> bool {
        self.slots[index as usize].value.is_some()
    }

    /// The type with its outermost form known, as far as it is.
    pub fn shallow(&self, mut ty: Ty) -> Ty {
        while let TyKind::Var(index) = ty.kind()
            && let Some(value) = self.slots[index as usize].value
        {
            ty = value;
        }
        ty
    }

    fn class(&self, ty: Ty) -> Class {
        match self.shallow(ty).kind() {
            TyKind::Int(_) => Class::Integer,
            TyKind::Float(_) => Class::Float,
            TyKind::Var(index) => self.slots[index as usize].class,
            _ => Class::Any,
        }
    }

    /// Whether the type is some integer, known or not.
    pub fn is_integral(&self, ty: Ty) -> bool {
        self.class(ty) == Class::Integer
    }

    /// Whether the type is some float, known or not.
    pub fn is_float(&self, ty: Ty) -> bool {
        self.class(ty) == Class::Float
    }

    /// Whether nothing at all is known about the type.
    pub fn is_unknown(&self, ty: Ty) -> bool {
        matches!(self.shallow(ty).kind(), TyKind::Var(_)) && self.class(ty) == Class::Any
    }

    /// Whether an open variable may come to stand for `ty`.
    pub fn admits(&self, variable: Ty, ty: Ty) -> bool {
        self.class(variable) == Class::Any || self.class(variable) == self.class(ty)
    }

    /// The type with every bound variable replaced.
    pub fn resolve(&self, ty: Ty) -> Ty {
        self.resolve_within(ty, &mut { MAX_TYPE_SIZE })
    }

    fn resolve_within(&self, ty: Ty, budget: &mut u32) -> Ty {
        let ty = self.shallow(ty);
        let cost = if ty.has_vars() { 1 } else { ty.size() };
        if !self.spend(budget, cost) || !ty.has_vars() {
            return ty;
        }
        ty.map(|child| self.resolve_within(child, budget))
    }

    fn spend(&self, budget: &mut u32, cost: u32) -> bool {
        match budget.checked_sub(cost) {
            Some(left) => *budget = left,
            None => self.overflowed.set(true),
        }
        !self.has_overflowed()
    }

    /// Makes the types equal, or changes nothing.
    pub fn unify(&mut self, a: Ty, b: Ty) -> bool {
        self.unify_all([a], [b])
    }

    pub fn unify_all(
        &mut self,
        first: impl IntoIterator<Item = Ty>,
        second: impl IntoIterator<Item = Ty>,
    ) -> bool {
        let mark = self.mark();
        let mut budget = MAX_TYPE_SIZE;
        let mut pairs = first.into_iter().zip(second);
        let is_equal = pairs.all(|(a, b)| self.unify_within(a, b, &mut budget));
        if !is_equal {
            self.roll_back(mark);
        }
        is_equal
    }

    pub fn can_unify_all(
        &mut self,
        first: impl IntoIterator<Item = Ty>,
        second: impl IntoIterator<Item = Ty>,
    ) -> bool {
        let mark = self.mark();
        let is_equal = self.unify_all(first, second);
        self.roll_back(mark);
        is_equal
    }

    fn unify_within(&mut self, a: Ty, b: Ty, budget: &mut u32) -> bool {
        let (a, b) = (self.shallow(a), self.shallow(b));
        if a == b {
            return true;
        }
        match (a.kind(), b.kind()) {
            (TyKind::Var(first), TyKind::Var(second)) => {
                // A number's variable must survive. Else keeping the older keeps chains short.
                let rank = |index: u32| (self.slots[index as usize].class == Class::Any, index);
                if rank(first) > rank(second) {
                    self.bind(first, b)
                } else {
                    self.bind(second, a)
                }
            }
            (TyKind::Var(index), _) => self.bind(index, b),
            (_, TyKind::Var(index)) => self.bind(index, a),
            _ => {
                a.has_shape_of(b)
                    && self.spend(budget, 1)
                    && a.children_with(b)
                        .all(|(a, b)| self.unify_within(a, b, budget))
            }
        }
    }

    fn bind(&mut self, index: u32, ty: Ty) -> bool {
        let class = self.slots[index as usize].class;
        if class != Class::Any && class != self.class(ty) {
            return false;
        }
        let ty = self.resolve(ty);
        let is_itself = |inner: Ty| inner.kind() == TyKind::Var(index);
        if self.has_overflowed() || ty.has_vars() && ty.contains(&is_itself) {
            return false;
        }
        self.slots[index as usize].value = Some(ty);
        self.trail.push(index);
        true
    }

    /// Gives this type to every variable of its class that is still open.
    pub fn default_numbers(&mut self, ty: Ty) {
        for index in 0..self.slots.len() {
            if self.slots[index].class == self.class(ty) && self.slots[index].value.is_none() {
                self.bind(index as u32, ty);
            }
        }
    }

    /// A quick test of whether `ty` could be made an instance of `pattern`, whose parameters and
    /// associated types may be anything.
    pub fn could_match(&self, pattern: Ty, ty: Ty) -> bool {
        let ty = self.shallow(ty);
        match (pattern.kind(), ty.kind()) {
            (TyKind::Param(..) | TyKind::Projection(..), _) => true,
            (_, TyKind::Var(_)) => self.admits(ty, pattern),
            _ => {
                pattern.has_shape_of(ty)
                    && pattern
                        .children_with(ty)
                        .all(|(pattern, ty)| self.could_match(pattern, ty))
            }
        }
    }
}
