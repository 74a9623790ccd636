//! The questions that code generation asks about fully known types.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::select::Selection;
use super::{Asked, Inference};
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::items::{Predicate, TraitRef};
use crate::lang::Lang;
use crate::names::Namespace;
use crate::solve::Solver;
use crate::sources::Span;
use crate::ty::{Args, MAX_TYPE_SIZE, Ty, TyKind, list, map_list};

#[derive(Default)]
pub struct Instances {
    normal_forms: RefCell<FxHashMap<Ty, Ty>>,
    /// `None` where the trait is built in.
    impls: RefCell<FxHashMap<TraitRef, Option<(DefId, Args)>>>,
}

impl Instances {
    pub(super) fn known_projection(&self, item: DefId, args: Args) -> Option<Ty> {
        let projection = Ty::new(TyKind::Projection(item, args));
        self.normal_forms.borrow().get(&projection).copied()
    }
}

impl<'a> Inference<'a> {
    fn revealing(solver: &'a Solver<'a>) -> Self {
        Self {
            reveals: true,
            ..Self::new(solver, Rc::default())
        }
    }

    /// Resolves `types`, and keeps what was learnt for later questions. Type checking has proved
    /// the obligations, so they are solved only if they have something to tell.
    fn conclude(mut self, types: Args, span: Span) -> Result<Args> {
        if types.iter().any(|ty| self.variables.resolve(ty).has_vars()) {
            self.solve()?;
        }
        let types = map_list(types, |ty| self.variables.resolve(ty));
        self.check_type_sizes(span)?;
        if types.iter().any(|ty| ty.has_vars()) {
            return Err(self.solver.error(span, "type annotations needed"));
        }
        let mut normal_forms = self.solver.instances.normal_forms.borrow_mut();
        for (&question, &answer) in &self.asked {
            if let (Asked::What(item, args), Some(answer)) = (question, answer) {
                let projection = self
                    .variables
                    .resolve(Ty::new(TyKind::Projection(item, args)));
                let answer = self.variables.resolve(answer);
                if !projection.has_vars() && !answer.has_vars() {
                    normal_forms.insert(projection, answer);
                }
            }
        }
        Ok(types)
    }
}

impl Solver<'_> {
    /// Substitutes monomorphic `args`, then replaces associated and opaque types by what they are.
    pub fn monomorphic(&self, ty: Ty, args: Args, span: Span) -> Result<Ty> {
        let ty = ty.substitute(args);
        if ty.size() > MAX_TYPE_SIZE {
            let help =
                "look for a generic function or type that uses itself with ever larger types";
            return Err(self.error_with_help(
                span,
                "a type here is too large when written out",
                help,
            ));
        }
        if !ty.has_projections() && !ty.has_opaques() {
            return Ok(ty);
        }
        if let Some(&known) = self.instances.normal_forms.borrow().get(&ty) {
            return Ok(known);
        }
        let mut inference = Inference::revealing(self);
        let normal = inference.normalize(ty, span)?;
        let normal = inference.conclude(list(&[normal]), span)?.at(0);
        self.instances.normal_forms.borrow_mut().insert(ty, normal);
        Ok(normal)
    }

    /// The function or constant that `def` means with monomorphic `args`: for a trait's item, the
    /// impl's or the default, with its own arguments. Anything else answers itself.
    pub fn resolve(&self, def: DefId, args: Args, span: Span) -> Result<(DefId, Args)> {
        let Some(owner) = self.trait_of_item(def) else {
            return Ok((def, args));
        };
        let (trait_args, own_args) = args.split_at(self.generics(def)?.inherited);
        let item = self.def(def);
        match self.monomorphic_impl(TraitRef::new(owner, &trait_args.all()), span)? {
            Some((id, impl_args)) => {
                if self.member(id, item.name, Namespace::Value).is_none() && !item.is_required() {
                    return Ok((def, args));
                }
                Ok((self.impl_item(id, def)?, impl_args.followed_by(own_args)))
            }
            None if matches!(args.at(0).kind(), TyKind::Dyn(..)) => Ok((def, args)),
            None if self.is_lang(owner, Lang::Debug) => Ok((self.lang(Lang::DebugFunction)?, args)),
            None if item.is_required() => Ok((self.lang(Lang::Duplicate)?, args)),
            None => Ok((def, args)),
        }
    }

    /// Whether a function that [`Self::resolve`] gave is found in a trait object's table. Any other
    /// method of the trait is its default, since only `Iterator`'s can be called on an object.
    pub fn is_virtual(&self, def: DefId, args: Args, span: Span) -> Result<bool> {
        let is_object = args
            .get(0)
            .is_some_and(|ty| matches!(ty.kind(), TyKind::Dyn(..)));
        let Some(owner) = self
            .trait_of_item(def)
            .filter(|_| is_object && self.def(def).is_method())
        else {
            return Ok(false);
        };
        let (generics, signature) = (self.generics(def)?, self.signature(def)?);
        let points_to_self = |ty: Ty| ty.pointee() == Some(generics.identity.at(0));
        Ok(generics.own().is_empty()
            && points_to_self(signature.inputs.at(0))
            && !points_to_self(signature.output)
            && self
                .monomorphic_impl(TraitRef::new(owner, &args.all()), span)?
                .is_none())
    }

    fn monomorphic_impl(&self, goal: TraitRef, span: Span) -> Result<Option<(DefId, Args)>> {
        if let Some(&known) = self.instances.impls.borrow().get(&goal) {
            return Ok(known);
        }
        let mut inference = Inference::revealing(self);
        let found = match inference.select(goal, span.into())? {
            Selection::Impl(id, args) => Some((id, inference.conclude(args, span)?)),
            Selection::BuiltIn => None,
            Selection::Assumed if matches!(goal.args.at(0).kind(), TyKind::Dyn(..)) => None,
            Selection::Ambiguous => {
                let message = format!("several impls of `{}` apply here", self.show_trait(goal));
                return Err(self.error(span, message));
            }
            Selection::Assumed | Selection::Impossible => {
                return Err(inference.report_unimplemented(goal, span));
            }
        };
        self.instances.impls.borrow_mut().insert(goal, found);
        Ok(found)
    }

    /// The impl's own version of a trait's item.
    pub(super) fn impl_item(&self, id: DefId, item: DefId) -> Result<DefId> {
        let item = self.def(item);
        self.member(id, item.name, item.kind.namespace())
            .ok_or_else(|| self.report_missing_items(id))
    }

    /// What an opaque type stands for with these arguments, not yet normalised.
    pub(super) fn hidden_type(&self, opaque: DefId, args: Args, span: Span) -> Result<Ty> {
        let function = self.parent_of(opaque);
        let (actual, actual_args) = self.resolve(function, args, span)?;
        let hidden = if actual == function {
            self.body_types().find_hidden_types(function)?;
            self.hidden_types.borrow().get(&opaque).copied()
        } else {
            let (declared, given) = (self.signature(function)?, self.signature(actual)?);
            self.counterpart(opaque, declared.output, given.output)
        };
        let unknown = || {
            self.error(
                self.def(opaque).span,
                "cannot tell what type this stands for",
            )
        };
        Ok(hidden.ok_or_else(unknown)?.substitute(actual_args))
    }

    /// The part of an impl's return type that lies where the trait's has `opaque`.
    pub(crate) fn counterpart(&self, opaque: DefId, declared: Ty, given: Ty) -> Option<Ty> {
        match declared.kind() {
            TyKind::Opaque(def, _) if def == opaque => Some(given),
            // As in `impl Iterator<Item = impl Copy>`.
            TyKind::Opaque(outer, _) => {
                self.item_bounds(outer)
                    .ok()?
                    .iter()
                    .find_map(|bound| match *bound {
                        Predicate::Equals(item, args, inner)
                            if args.len() == 1 && inner != declared =>
                        {
                            let given = Ty::new(TyKind::Projection(item, list(&[given])));
                            self.counterpart(opaque, inner, given)
                        }
                        _ => None,
                    })
            }
            _ => {
                let mut children = declared.children_with(given);
                children.find_map(|(declared, given)| self.counterpart(opaque, declared, given))
            }
        }
    }
}
