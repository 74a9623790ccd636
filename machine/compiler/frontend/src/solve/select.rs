//! Chooses how a trait is implemented: built in, by an assumption, or by an impl.

use super::{Cause, Inference};
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::graph::CrateId;
use crate::items::impls::Head;
use crate::items::{Predicate, TraitRef};
use crate::ty::{Args, TyKind, try_map_list};

#[derive(Clone, Copy)]
pub enum Selection {
    Impl(DefId, Args),
    /// By a `where` clause, or a bound of an associated or opaque type.
    Assumed,
    BuiltIn,
    /// More must be known of the types first.
    Ambiguous,
    Impossible,
}

impl Inference<'_> {
    /// Commits to the choice, if there is only one, and obliges its own bounds to hold.
    pub(super) fn select(&mut self, goal: TraitRef, cause: Cause) -> Result<Selection> {
        self.check_limits(cause)?;
        if let Some(selection) = self.select_built_in(goal, cause)? {
            return Ok(selection);
        }
        if self.variables.is_unknown(goal.args.at(0)) {
            return Ok(Selection::Ambiguous);
        }
        let assumed = self.facts_about(
            goal.args,
            cause,
            |fact| matches!(fact, Predicate::Implements(known) if known.def == goal.def),
        )?;
        match assumed.as_slice() {
            [] => self.select_impl(goal, cause),
            [only] => {
                self.variables.unify_all(only.args(), goal.args);
                Ok(Selection::Assumed)
            }
            _ => Ok(Selection::Ambiguous),
        }
    }

    /// The distinct assumptions that are `wanted` and could be about `args`, or failing those the
    /// item bounds.
    pub(super) fn facts_about(
        &mut self,
        args: Args,
        cause: Cause,
        wanted: impl Fn(Predicate) -> bool,
    ) -> Result<Vec<Predicate>> {
        let mut facts: Vec<Predicate> = self
            .assumptions
            .iter()
            .copied()
            .filter(|&fact| wanted(fact) && self.variables.can_unify_all(fact.args(), args))
            .collect();
        let is_assumed = !facts.is_empty();
        let mut subject = self.variables.shallow(args.at(0));
        if !is_assumed {
            for &fact in self
                .solver
                .object_facts(subject)?
                .iter()
                .filter(|&&fact| wanted(fact))
            {
                facts.push(self.normalize_after_self(fact, cause)?);
            }
        }
        while !is_assumed
            && let TyKind::Projection(def, own) | TyKind::Opaque(def, own) = subject.kind()
        {
            for &bound in self
                .solver
                .item_bounds(def)?
                .iter()
                .filter(|&&bound| wanted(bound))
            {
                let bound = bound.substitute(own);
                if self.variables.can_unify_all(bound.args().get(0), args) {
                    facts.push(self.normalize_after_self(bound, cause)?);
                }
            }
            // A bound like `Iterator<Item: Copy>` is declared on the type further in.
            match (subject.kind(), own.get(0)) {
                (TyKind::Projection(..), Some(base)) => subject = self.variables.shallow(base),
                _ => break,
            }
        }
        let mut distinct: Vec<Predicate> = Vec::new();
        for fact in facts {
            if self.variables.can_unify_all(fact.args(), args) {
                let fact = fact.map(|ty| self.variables.resolve(ty));
                if distinct.iter().all(|other| other.args() != fact.args()) {
                    distinct.push(fact);
                }
            }
        }
        Ok(distinct)
    }

    fn normalize_after_self(&mut self, bound: Predicate, cause: Cause) -> Result<Predicate> {
        let subject = bound.args().at(0);
        let args = try_map_list(bound.args(), |ty| {
            if ty == subject {
                Ok(ty)
            } else {
                self.normalize(ty, cause.deeper())
            }
        })?;
        Ok(bound.with_args(args))
    }

    fn select_impl(&mut self, goal: TraitRef, cause: Cause) -> Result<Selection> {
        let solver = self.solver;
        let self_ty = self.variables.shallow(goal.args.at(0));
        let is_open_number = matches!(self_ty.kind(), TyKind::Var(_));
        let own = Head::of(self_ty);
        let admits = |ty| is_open_number && self.variables.admits(self_ty, ty);
        let fits = |head: Head| head == own || head.primitive().is_some_and(admits);
        let mut candidates = Vec::new();
        for id in solver.impls_for(goal.def, own, fits)? {
            if solver.is_void_impl(id) {
                continue;
            }
            let header = (solver.impl_trait(id)?).map_or(Args::NONE, |found| found.args);
            let mut pairs = header.iter().zip(goal.args);
            if pairs.all(|(pattern, ty)| self.variables.could_match(pattern, ty)) {
                candidates.push(id);
            }
        }
        // A lone impl for this very type is taken on trust, so that an error names the bound of
        // it that fails.
        let is_specific = |id| {
            solver
                .type_of(id)
                .is_ok_and(|ty| Head::of(ty) != Head::Other)
        };
        let known = goal.map(|ty| self.variables.resolve(ty));
        let chosen = match *candidates.as_slice() {
            _ if let Some(&chosen) = self.chosen.get(&known) => chosen,
            [only] if self.reveals || is_specific(only) || self.is_forwarding(goal) => only,
            _ => {
                let mut viable = None;
                for id in candidates {
                    let applies = self.probe(|this| {
                        Ok(this.apply_impl(id, goal, cause)?.is_some() && this.is_consistent()?)
                    })?;
                    if applies && viable.replace(id).is_some() {
                        return Ok(Selection::Ambiguous);
                    }
                }
                let Some(viable) = viable else {
                    return Ok(Selection::Impossible);
                };
                if !known.args.iter().any(|ty| ty.has_vars()) {
                    self.chosen.insert(known, viable);
                }
                viable
            }
        };
        Ok(match self.apply_impl(chosen, goal, cause)? {
            Some(args) => Selection::Impl(chosen, args),
            None => Selection::Impossible,
        })
    }

    /// Whether the trait's blanket impl only passes the question on to the trait that people
    /// implement.
    fn is_forwarding(&self, goal: TraitRef) -> bool {
        matches!(
            &*self.solver.def(goal.def).name.text(),
            "Into" | "TryInto" | "IntoIterator"
        )
    }

    /// Matches the impl's header with the goal, and obliges its bounds to hold.
    pub fn apply_impl(&mut self, id: DefId, goal: TraitRef, cause: Cause) -> Result<Option<Args>> {
        self.check_limits(cause)?;
        let solver = self.solver;
        let Some(header) = solver.impl_trait(id)? else {
            return Ok(None);
        };
        let args = self.fresh_args(id, &[])?;
        let header = try_map_list(header.args, |ty| {
            self.normalize(ty.substitute(args), cause.deeper())
        })?;
        if !self.variables.unify_all(header, goal.args) {
            return Ok(None);
        }
        // `core` has no impls that only `Sized` keeps apart.
        if solver.def(id).krate != CrateId::CORE {
            let generics = solver.generics(id)?;
            let is_unsized = |ty| self.variables.shallow(ty).is_unsized();
            let mut pairs = generics.params.iter().zip(args);
            if pairs.any(|(param, ty)| !param.may_be_unsized && is_unsized(ty)) {
                return Ok(None);
            }
        }
        self.require_bounds(id, args, cause.deeper())?;
        Ok(Some(args))
    }
}
