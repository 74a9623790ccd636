//! Checks every item of a crate, whether or not the program reaches it.

use rustc_hash::FxHashMap;

use crate::defs::{Def, DefId, DefKind, Syntax};
use crate::diagnostics::Result;
use crate::graph::CrateId;
use crate::items::generics::{Param, ParamKind};
use crate::items::impls::Head;
use crate::items::{Predicate, TraitRef};
use crate::lang::Lang;
use crate::names::{Meaning, Namespace};
use crate::program::Program;
use crate::solve::Inference;
use crate::sources::Span;
use crate::ty::{Ty, TyKind};
use crate::unsupported::Feature;

/// `None` marks a type whose fields are being looked into.
type HeldParams = FxHashMap<DefId, Option<Vec<u32>>>;

impl Program<'_> {
    /// Declarations come first, so that an error in one is not buried under those of its users.
    pub(crate) fn validate(&self, krate: CrateId) -> Result<()> {
        let mut done = 0;
        // Checking a body adds the items inside it.
        while done < self.next_def().0 {
            let round = done..self.next_def().0;
            done = round.end;
            let own: Vec<DefId> = round
                .map(DefId)
                .filter(|&id| self.def(id).krate == krate)
                .collect();
            for check in [Self::validate_declaration, Self::validate_body] {
                for &id in &own {
                    let _ = check(self, id);
                }
                self.verdict()?;
            }
        }
        Ok(())
    }

    fn validate_declaration(&self, id: DefId) -> Result<()> {
        let def = self.def(id);
        self.predicates(id)?;
        match def.kind {
            DefKind::Struct | DefKind::Enum => {
                self.held_params(id, &mut HeldParams::default()).map(drop)
            }
            DefKind::Function => {
                if def.is_method() && self.generic_parent(id).is_none() {
                    return Err(self.error(
                        def.span,
                        "only a function in an impl or a trait can take `self`",
                    ));
                }
                self.signature(id).map(drop)
            }
            DefKind::Const | DefKind::Static { .. } => match self.type_of(id)? {
                ty if ty.is_unsized() => Err(self.report_unsized(ty, def.span)),
                _ => Ok(()),
            },
            DefKind::Alias if def.is_required() => self.item_bounds(id).map(drop),
            DefKind::Alias => self.type_of(id).map(drop),
            DefKind::Trait => self.implied_by_trait(id).map(drop),
            DefKind::Impl => match self.impl_trait(id)? {
                Some(trait_ref) => self.validate_trait_impl(id, trait_ref),
                None => self.validate_inherent_impl(id),
            },
            _ => Ok(()),
        }
    }

    fn validate_body(&self, id: DefId) -> Result<()> {
        let def = self.def(id);
        match def.syntax {
            Syntax::Function(_, Some(_)) | Syntax::Value(_, Some(_))
                if !def.attributes.is_supplied() =>
            {
                self.body(id).map(drop)
            }
            Syntax::Enum(..) => self.discriminants(id).map(drop),
            _ => Ok(()),
        }
    }

    /// Which of its parameters a struct or an enum holds by value. Working that out refuses a type
    /// that holds itself.
    fn held_params(&self, id: DefId, known: &mut HeldParams) -> Result<Vec<u32>> {
        let def = self.def(id);
        self.check_stack(def.span)?;
        match known.get(&id) {
            Some(Some(held)) => return Ok(held.clone()),
            Some(None) => {
                let message = format!("recursive type `{}` has infinite size", def.name);
                return Err(self.error_with_help(
                    def.span,
                    message,
                    "it holds itself: hold a reference, or an index into an array",
                ));
            }
            None => known.insert(id, None),
        };
        let adt = self.adt(id)?;
        let fields = adt.variants.iter().flat_map(|variant| &variant.fields);
        let mut parts: Vec<Ty> = fields.map(|field| field.ty).collect();
        let mut held = Vec::new();
        while let Some(part) = parts.pop() {
            match part.kind() {
                TyKind::Param(index, _) if !held.contains(&index) => held.push(index),
                TyKind::Tuple(_) | TyKind::Array(..) => parts.extend(part.kind().children()),
                TyKind::Adt(inner, args) => {
                    parts.extend(
                        self.held_params(inner, known)?
                            .into_iter()
                            .map(|index| args.at(index as usize)),
                    );
                }
                _ => {}
            }
        }
        known.insert(id, Some(held.clone()));
        Ok(held)
    }

    fn validate_inherent_impl(&self, id: DefId) -> Result<()> {
        let (def, ty, members) = (self.def(id), self.type_of(id)?, self.members(id));
        let is_local = matches!(ty.kind(), TyKind::Adt(own, _) | TyKind::Dyn(own, _) if self.def(own).krate == def.krate);
        if !is_local && def.krate != CrateId::CORE {
            let message = format!(
                "cannot define an inherent impl for `{}`, which is not of this crate",
                self.show(ty)
            );
            return Err(self.error_with_help(
                def.span,
                message,
                "define a trait, and implement that",
            ));
        }
        let mut inference = Inference::within(self, id)?;
        for other in self
            .inherent_impls(Head::of(ty))
            .into_iter()
            .filter(|&other| other < id)
        {
            let args = inference.fresh_args(other, &[])?;
            let shared = members
                .iter()
                .map(|&item| self.def(item))
                .find(|item| self.member(other, item.name, Namespace::Value).is_some());
            if let Some(item) = shared
                && inference
                    .variables
                    .can_unify_all([self.type_of(other)?.substitute(args)], [ty])
            {
                return Err(self.error(
                    item.span,
                    format!("duplicate definitions with name `{}`", item.name),
                ));
            }
        }
        Ok(())
    }

    fn validate_trait_impl(&self, id: DefId, trait_ref: TraitRef) -> Result<()> {
        let (def, declared) = (self.def(id), self.def(trait_ref.def));
        if self.is_fn_trait(trait_ref.def) {
            return Err(self.unsupported(def.span, Feature::Unstable));
        }

        for member in self.members(id) {
            let item = self.def(member);
            let counterpart = self.member(trait_ref.def, item.name, item.kind.namespace());
            let Some(counterpart) = counterpart.filter(|&found| self.def(found).kind == item.kind)
            else {
                let message = format!(
                    "{} is not a member of trait `{}`",
                    self.describe(Meaning::Def(member)),
                    declared.name
                );
                return Err(self.error_with_help(
                    item.span,
                    message,
                    "move it to an impl of the type itself",
                ));
            };
            self.validate_member(member, counterpart, trait_ref)?;
        }
        if !self.missing_items(id)?.is_empty() {
            return Err(self.report_missing_items(id));
        }
        let mut inference = Inference::within(self, id)?;
        for bound in self.implied_by_trait(trait_ref.def)?.iter() {
            inference.require(bound.substitute(trait_ref.args), def.span)?;
        }
        if let (true, TyKind::Adt(adt, args)) = (
            self.is_lang(trait_ref.def, Lang::Copy),
            trait_ref.args.at(0).kind(),
        ) {
            for field in self
                .adt(adt)?
                .variants
                .iter()
                .flat_map(|variant| &variant.fields)
            {
                let bound = TraitRef::new(trait_ref.def, &[field.ty.substitute(args)]);
                inference.require(Predicate::Implements(bound), def.span)?;
            }
        }
        inference.solve()?;
        self.reject_overlap(id, &def, trait_ref, &mut inference)
    }

    /// Refuses an impl that an earlier one, or one for any type, already covers.
    fn reject_overlap(
        &self,
        id: DefId,
        def: &Def,
        trait_ref: TraitRef,
        inference: &mut Inference,
    ) -> Result<()> {
        let own = Head::of(trait_ref.args.at(0));
        for other in self.trait_impls(trait_ref.def, |head| head == own) {
            // `dyn A` and `dyn A + Send` are one type here.
            if matches!(own, Head::Dyn(_)) {
                break;
            }
            if self.is_void_impl(other) {
                continue;
            }
            let is_blanket = own != Head::Other && Head::of(self.type_of(other)?) == Head::Other;
            let covers = (other < id || is_blanket)
                && inference.probe(|trial| {
                    Ok(trial
                        .apply_impl(other, trait_ref, def.span.into())?
                        .is_some()
                        && trial.is_consistent()?)
                })?;
            if covers {
                let (bound, ty) = (self.show_trait(trait_ref), self.show(trait_ref.args.at(0)));
                return Err(self.error(
                    def.span,
                    format!("conflicting implementations of `{bound}` for `{ty}`"),
                ));
            }
        }
        Ok(())
    }

    /// An impl's item must be what the trait declares.
    fn validate_member(&self, member: DefId, declared: DefId, trait_ref: TraitRef) -> Result<()> {
        let item = self.def(member);
        let (generics, declared_generics) = (self.generics(member)?, self.generics(declared)?);
        let is_const = |param: &Param| matches!(param.kind, ParamKind::Const(..));
        let mismatch = |help: String| {
            let message = format!(
                "`{}` does not match its declaration in the trait",
                item.name
            );
            self.error_with_help(item.span, message, help)
        };
        if !generics
            .own()
            .iter()
            .map(is_const)
            .eq(declared_generics.own().iter().map(is_const))
        {
            return Err(mismatch("their generic parameters differ".into()));
        }
        if item.is_method() != self.def(declared).is_method() {
            return Err(mismatch("only one of them takes `self`".into()));
        }
        let args = trait_ref
            .args
            .followed_by(generics.identity.split_at(generics.inherited).1);
        let mut inference = Inference::within(self, member)?;
        let (given, wanted) = match item.kind {
            DefKind::Alias => {
                for bound in self.item_bounds(declared)?.iter() {
                    inference.require(bound.substitute(args), item.span)?;
                }
                return inference.solve();
            }
            DefKind::Function => {
                let (given, mut wanted) = (self.signature(member)?, self.signature(declared)?);
                wanted = wanted.map(|ty| ty.substitute(args));
                if wanted.output.has_opaques() {
                    self.require_opaque_bounds(
                        &mut inference,
                        wanted.output,
                        given.output,
                        item.span,
                    )?;
                    wanted.output = given.output;
                }
                (
                    Ty::new(TyKind::FnPtr(given)),
                    Ty::new(TyKind::FnPtr(wanted)),
                )
            }
            _ => (
                self.type_of(member)?,
                self.type_of(declared)?.substitute(args),
            ),
        };
        let (given, wanted) = (
            inference.normalize(given, item.span)?,
            inference.normalize(wanted, item.span)?,
        );
        inference.solve()?;
        if !inference.variables.unify(given, wanted) {
            return Err(mismatch(format!(
                "expected `{}`, found `{}`",
                inference.show(wanted),
                inference.show(given)
            )));
        }
        inference.solve()
    }

    /// Where a trait's method returns `impl Trait`, what the impl's returns must meet its bounds.
    fn require_opaque_bounds(
        &self,
        inference: &mut Inference,
        declared: Ty,
        given: Ty,
        span: Span,
    ) -> Result<()> {
        let TyKind::Opaque(def, args) = declared.kind() else {
            return Ok(());
        };
        for bound in self.item_bounds(def)?.iter() {
            let bound = bound.substitute(args);
            let is_nested = matches!(bound, Predicate::Equals(.., ty) if ty.has_opaques());
            if bound.args().at(0) == declared && !is_nested {
                inference.require(
                    bound.map(|ty| if ty == declared { given } else { ty }),
                    span,
                )?;
            }
        }
        Ok(())
    }
}
