//! Normalisation: replaces associated types by what they are.
//!
//! One that cannot be known, like `T::Item`, stays, and is then a type like any other.

use super::select::Selection;
use super::{Asked, Cause, Inference};
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::items::{Predicate, TraitRef};
use crate::ty::{Args, Signature, Ty, TyKind, map_list, try_map_list};

pub enum Projected {
    Type(Ty),
    Ambiguous,
    Impossible,
}

impl Inference<'_> {
    /// What cannot be worked out yet becomes a variable, with an obligation.
    pub fn normalize(&mut self, ty: Ty, cause: impl Into<Cause>) -> Result<Ty> {
        let sees_through = self.reveals || !self.defining.is_empty();
        if !(ty.has_projections() || sees_through && ty.has_opaques()) {
            return Ok(ty);
        }
        let cause = cause.into();
        self.check_limits(cause)?;
        let ty = ty.try_map(|child| self.normalize(child, cause))?;
        match ty.kind() {
            TyKind::Projection(item, args) => self.normalize_projection(item, args, cause),
            TyKind::Opaque(def, args) if self.reveals => {
                self.solve()?;
                let args = map_list(args, |ty| self.variables.resolve(ty));
                let hidden = self.solver.hidden_type(def, args, cause.span)?;
                self.normalize(hidden, cause.deeper())
            }
            TyKind::Opaque(..) => {
                let defined = self.defining.iter().find(|(opaque, _)| *opaque == ty);
                Ok(defined.map_or(ty, |&(_, variable)| variable))
            }
            _ => Ok(ty),
        }
    }

    pub fn normalize_signature(&mut self, signature: Signature, cause: Cause) -> Result<Signature> {
        Ok(Signature {
            inputs: try_map_list(signature.inputs, |ty| self.normalize(ty, cause))?,
            output: self.normalize(signature.output, cause)?,
        })
    }

    /// Leaves alone the associated type that a [`Predicate::Equals`] is about.
    pub fn normalize_predicate(
        &mut self,
        predicate: Predicate,
        cause: impl Into<Cause>,
    ) -> Result<Predicate> {
        let cause = cause.into();
        let args = try_map_list(predicate.args(), |ty| self.normalize(ty, cause))?;
        Ok(match predicate {
            Predicate::Implements(_) => predicate.with_args(args),
            Predicate::Equals(item, _, ty) => {
                Predicate::Equals(item, args, self.normalize(ty, cause)?)
            }
        })
    }

    fn normalize_projection(&mut self, item: DefId, args: Args, cause: Cause) -> Result<Ty> {
        let args = map_list(args, |ty| self.variables.resolve(ty));
        let question = Asked::What(item, args);
        if let Some(&Some(known)) = self.asked.get(&question) {
            return Ok(known);
        }
        if self.reveals
            && let Some(known) = self.solver.instances.known_projection(item, args)
        {
            return Ok(known);
        }
        let ty = match self.project(item, args, cause)? {
            Projected::Type(ty) => ty,
            // The obligation fails in its turn, if it must.
            Projected::Ambiguous | Projected::Impossible => {
                let variable = self.variables.fresh();
                self.enqueue(Predicate::Equals(item, args, variable), cause);
                variable
            }
        };
        self.remember(question, Some(ty));
        Ok(ty)
    }

    pub(super) fn project(&mut self, item: DefId, args: Args, cause: Cause) -> Result<Projected> {
        self.check_limits(cause)?;
        let solver = self.solver;
        if self.variables.is_unknown(args.at(0)) {
            return Ok(Projected::Ambiguous);
        }
        let def = solver.parent_of(item);
        if solver.is_fn_trait(def)
            && let Some(output) = self.project_call_output(item, args, cause)?
        {
            return Ok(output);
        }
        let is_about_item = |fact| matches!(fact, Predicate::Equals(known, ..) if known == item);
        match *self.facts_about(args, cause, is_about_item)? {
            [] => {}
            [Predicate::Equals(_, known, ty)] => {
                self.variables.unify_all(known, args);
                // `where T: Add<Output = T::Output>` says nothing.
                if ty != Ty::new(TyKind::Projection(item, known)) {
                    return self.normalize(ty, cause.deeper()).map(Projected::Type);
                }
            }
            _ => return Ok(Projected::Ambiguous),
        }
        let (trait_args, own_args) = args.split_at(solver.generics(def)?.params.len());
        Ok(
            match self.select(TraitRef::new(def, &trait_args.all()), cause)? {
                Selection::Ambiguous => Projected::Ambiguous,
                Selection::Impossible => Projected::Impossible,
                Selection::Assumed | Selection::BuiltIn => {
                    Projected::Type(Ty::new(TyKind::Projection(item, args)))
                }
                Selection::Impl(id, impl_args) => {
                    let ty = solver.type_of(solver.impl_item(id, item)?)?;
                    let ty = ty.substitute(impl_args.followed_by(own_args));
                    Projected::Type(self.normalize(ty, cause.deeper())?)
                }
            },
        )
    }
}
