//! The traits that the compiler implements itself.

use super::project::Projected;
use super::select::Selection;
use super::{Cause, Inference};
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::items::{BuiltIn, Predicate, TraitRef};
use crate::lang::Lang;
use crate::solve::Solver;
use crate::ty::{Args, Mutability, Signature, Ty, TyKind, list};

impl Solver<'_> {
    /// Whether using a value of a type from `owner`'s body, not yet substituted, copies it.
    /// Closures count as `Copy` here, since only `mir` knows what they capture.
    pub fn may_be_copy(&self, owner: DefId, ty: Ty) -> bool {
        match ty.kind() {
            TyKind::Ref(Mutability::Mutable, _) => false,
            TyKind::Bool | TyKind::Char | TyKind::Int(_) | TyKind::Ref(..) => true,
            _ => self.implements(owner, ty, Lang::Copy).unwrap_or(false),
        }
    }

    fn implements(&self, owner: DefId, ty: Ty, item: Lang) -> Result<bool> {
        let mut inference = Inference::within(self, owner)?;
        let def = self.lang(item)?;
        let args = inference.fresh_args(def, &[ty])?;
        inference.may_hold(
            Predicate::Implements(TraitRef { def, args }),
            self.def(owner).span,
        )
    }
}

impl Inference<'_> {
    pub(super) fn select_built_in(
        &mut self,
        goal: TraitRef,
        cause: Cause,
    ) -> Result<Option<Selection>> {
        let self_ty = self.variables.shallow(goal.args.at(0));
        let holds = match (self.solver.built_in(goal.def), self_ty.kind()) {
            (Some(BuiltIn::Marker), _) => !self.lacks_auto_trait(goal.def, self_ty)?,
            (Some(BuiltIn::Sized), _) => !self_ty.is_unsized(),
            (
                Some(BuiltIn::Duplicate | BuiltIn::Debug),
                TyKind::Closure(..) | TyKind::FnDef(..) | TyKind::FnPtr(_) | TyKind::Never,
            ) => true,
            (Some(BuiltIn::Call), TyKind::Ref(_, target)) => {
                let inner = TraitRef::new(goal.def, &[target, goal.args.at(1)]);
                self.require(Predicate::Implements(inner), cause.deeper())?;
                true
            }
            (Some(BuiltIn::Call), _) => match self.call_signature(self_ty, cause)? {
                Some(signature) => self.takes(signature, goal.args.at(1)),
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        Ok(Some(if holds {
            Selection::BuiltIn
        } else {
            Selection::Impossible
        }))
    }

    fn takes(&mut self, signature: Signature, inputs: Ty) -> bool {
        self.variables
            .unify(Ty::new(TyKind::Tuple(signature.inputs)), inputs)
    }

    /// `FnOnce::Output`, where the compiler knows it.
    pub(super) fn project_call_output(
        &mut self,
        item: DefId,
        args: Args,
        cause: Cause,
    ) -> Result<Option<Projected>> {
        let callee = self.variables.shallow(args.at(0));
        if let TyKind::Ref(_, target) = callee.kind() {
            return self
                .project(item, list(&[target, args.at(1)]), cause.deeper())
                .map(Some);
        }
        Ok(self.call_signature(callee, cause)?.map(|signature| {
            if self.takes(signature, args.at(1)) {
                Projected::Type(signature.output)
            } else {
                Projected::Impossible
            }
        }))
    }

    /// The normalised signature of a function item, function pointer or closure.
    pub fn call_signature(&mut self, ty: Ty, cause: impl Into<Cause>) -> Result<Option<Signature>> {
        let (signature, args) = match self.variables.shallow(ty).kind() {
            TyKind::FnPtr(signature) => return Ok(Some(signature)),
            TyKind::FnDef(def, args) => (self.solver.signature(def)?, args),
            TyKind::Closure(owner, id, _) if self.body == Some(owner) => {
                return Ok(Some(self.closures[id.0 as usize]));
            }
            TyKind::Closure(owner, id, args) => {
                (self.solver.body_types().closure_signature(owner, id)?, args)
            }
            _ => return Ok(None),
        };
        let signature = signature.map(|ty| ty.substitute(args));
        self.normalize_signature(signature, cause.into().deeper())
            .map(Some)
    }
}
