//! Finds methods and other associated items.

use super::places::as_slice;
use super::{Checker, Expect};
use crate::defs::{DefId, DefKind};
use crate::diagnostics::{Error, Reported, Result, suggest};
use crate::graph::{CrateId, Edition};
use crate::intern::{Name, name_of};
use crate::items::impls::Head;
use crate::items::{Predicate, TraitRef};
use crate::names::Namespace;
use crate::names::paths::missing_from_core;
use crate::sources::Span;
use crate::tree::{ExprId, ExprKind};
use crate::ty::{Args, Mutability, Ty, TyKind, map_list};
use crate::unsupported::Feature;

/// How the receiver is passed, once dereferenced.
#[derive(Clone, Copy)]
enum Passing {
    Value,
    Borrow(Mutability),
    /// `*mut T` as `*const T`.
    ConstPointer,
}

/// What an item is tried against.
#[derive(Clone, Copy)]
enum Subject {
    /// The type of a method's `self`.
    Receiver(Ty),
    /// The type before `::`.
    Owner(Ty),
}

/// Items of one name, in groups of falling priority.
#[derive(Default)]
struct Candidates {
    inherent: Vec<DefId>,
    /// From the bounds on a type parameter.
    assumed: Vec<DefId>,
    in_scope: Vec<DefId>,
    /// Private, or of a trait that is not imported: only for explaining an error.
    out_of_reach: Vec<DefId>,
}

impl Checker<'_> {
    pub(super) fn check_method_call(
        &mut self,
        call: &syn::ExprMethodCall,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let receiver = self.check(&call.receiver, Expect::Nothing)?;
        let mut steps = self.deref_steps(receiver)?;
        let derefs = steps.len() - 1;
        steps.extend(as_slice(steps[derefs]));
        let (method, step, passing) = self.find_method(&steps, &call.method)?;

        let place = self.apply_derefs(receiver, &steps[1..=step.min(derefs)])?;
        let receiver = match passing {
            Passing::Value => self.reborrow(place, Mutability::Mutable)?,
            Passing::Borrow(mutability) => self.borrow_seen_as(mutability, place, steps[step])?,
            Passing::ConstPointer => self.wrap(
                place,
                ExprKind::Cast,
                passed_type(steps[step], passing).unwrap_or(steps[step]),
            ),
        };
        let name_span = call.method.span();
        let segment = syn::PathSegment {
            ident: call.method.clone(),
            arguments: call
                .turbofish
                .clone()
                .map_or(syn::PathArguments::None, syn::PathArguments::AngleBracketed),
        };
        let parent_args =
            self.match_subject(method, Subject::Receiver(self.type_of(receiver)), name_span)?;
        let parent_args =
            parent_args.ok_or_else(|| self.report_no_item(&steps, &call.method, "method"))?;
        let args = self.segment_args(method, &parent_args.all(), &segment)?;
        let callee = self.function(method, args, name_span)?;
        // A chain of calls may run over several lines, and a panic should name the right one.
        let line = |span| self.program.position(span).line;
        let span = if line(span) == line(name_span) {
            span
        } else {
            name_span
        };
        self.finish_call(callee, Some(receiver), &call.args, expect, span)
    }

    fn find_method(&mut self, steps: &[Ty], ident: &syn::Ident) -> Result<(DefId, usize, Passing)> {
        let candidates = self.candidates(steps, name_of(ident));
        let Candidates {
            inherent,
            assumed,
            in_scope,
            out_of_reach,
        } = &candidates;
        if let Some(found) = self.first_method(steps, &[inherent, assumed, in_scope], ident)? {
            return Ok(found);
        }
        Err(match self.first_method(steps, &[out_of_reach], ident)? {
            Some((method, ..)) => self.report_out_of_reach(method, ident.span()),
            None => self.report_no_item(steps, ident, "method"),
        })
    }

    /// At each step of dereferencing, tries the receiver as it is, then borrowed.
    fn first_method(
        &mut self,
        steps: &[Ty],
        groups: &[&[DefId]],
        ident: &syn::Ident,
    ) -> Result<Option<(DefId, usize, Passing)>> {
        const PASSINGS: [Passing; 4] = [
            Passing::Value,
            Passing::Borrow(Mutability::Shared),
            Passing::Borrow(Mutability::Mutable),
            Passing::ConstPointer,
        ];
        let edition = self.program.graph[self.program.def(self.owner).krate].edition;
        for (step, &ty) in steps.iter().enumerate() {
            // Before Rust 2021, an array's `into_iter` borrowed it.
            let borrows = edition < Edition::Rust2021
                && matches!(ty.kind(), TyKind::Array(..))
                && ident == "into_iter";
            for passing in PASSINGS.into_iter().skip(borrows.into()) {
                if let Some(passed) = passed_type(ty, passing)
                    && let Some(method) = self.pick(groups, Subject::Receiver(passed), ident)?
                {
                    return Ok(Some((method, step, passing)));
                }
            }
        }
        Ok(None)
    }

    /// The item of `Type::name`, and the arguments of its impl or trait.
    pub(super) fn find_associated(&mut self, ty: Ty, ident: &syn::Ident) -> Result<(DefId, Args)> {
        let Candidates {
            inherent,
            assumed,
            in_scope,
            out_of_reach,
        } = self.candidates(&[ty], name_of(ident));
        let subject = Subject::Owner(ty);
        if let Some(item) = self.pick(&[&inherent, &assumed, &in_scope], subject, ident)?
            && let Some(args) = self.match_subject(item, subject, ident.span())?
        {
            return Ok((item, args));
        }
        Err(match self.pick(&[&out_of_reach], subject, ident)? {
            Some(item) => self.report_out_of_reach(item, ident.span()),
            None => self.report_no_item(&[ty], ident, "associated item"),
        })
    }

    fn candidates(&self, steps: &[Ty], name: Name) -> Candidates {
        let program = self.program;
        let mut found = Candidates::default();
        let impls = steps
            .iter()
            .flat_map(|&ty| program.inherent_impls(Head::of(ty)));
        for item in impls.filter_map(|id| program.member(id, name, Namespace::Value)) {
            if !program.is_accessible(program.def(item).visibility, self.scope) {
                found.out_of_reach.push(item);
            } else if !found.inherent.contains(&item) {
                found.inherent.push(item);
            }
        }
        let implemented = program
            .readable_ancestors(self.owner)
            .filter_map(|def| program.impl_trait(def).ok()?);
        let implemented: Vec<DefId> = implemented.map(|trait_ref| trait_ref.def).collect();
        program.read_imports(self.scope);
        for item in program.trait_items_named(name) {
            let owner = program.parent_of(item);
            let is_assumed = self.infer.assumptions.iter().any(|fact| {
                matches!(fact, Predicate::Implements(known) if known.def == owner && steps.contains(&known.args.at(0)))
            });
            let is_of_object = |ty: &Ty| matches!(ty.kind(), TyKind::Dyn(def, _) if program.supertraits(def).is_ok_and(|all| all.iter().any(|above| above.def == owner)));
            if is_assumed || steps.iter().any(is_of_object) {
                found.assumed.push(item);
            } else if implemented.contains(&owner) || program.is_trait_in_scope(owner, self.scope) {
                found.in_scope.push(item);
            } else if let owner = program.def(owner)
                && (owner.krate == CrateId::MAIN
                    || program.is_accessible(owner.visibility, self.scope))
            {
                found.out_of_reach.push(item);
            }
        }
        found
    }

    /// The one item that applies, from the first group that has any.
    fn pick(
        &mut self,
        groups: &[&[DefId]],
        subject: Subject,
        ident: &syn::Ident,
    ) -> Result<Option<DefId>> {
        let program = self.program;
        for group in groups {
            let mut applicable = Vec::new();
            for &item in *group {
                if self.applies(item, subject, ident.span())? {
                    applicable.push(item);
                }
            }
            match *applicable {
                [] => {}
                [only] => return Ok(Some(only)),
                [first, second, ..] => {
                    let (first, second) = (program.path_of(first), program.path_of(second));
                    let message = format!("multiple applicable items named `{ident}`");
                    let help =
                        format!("name the type or the trait: it could be `{first}` or `{second}`");
                    return Err(program.error_with_help(ident.span(), message, help));
                }
            }
        }
        Ok(None)
    }

    fn applies(&mut self, item: DefId, subject: Subject, span: Span) -> Result<bool> {
        let program = self.program;
        let Some((declared, actual)) = self.subject_types(item, subject)? else {
            return Ok(false);
        };
        if !self.infer.variables.could_match(declared, actual) {
            return Ok(false);
        }
        let parent = program.parent_of(item);
        let is_trait = program.def(parent).kind == DefKind::Trait;
        self.infer.probe(|infer| {
            let args = infer.fresh_args(parent, &[])?;
            let declared = infer.normalize(declared.substitute(args), span)?;
            if !infer.variables.unify(declared, actual) {
                return Ok(false);
            }
            if is_trait {
                return infer.may_hold(Predicate::Implements(TraitRef { def: parent, args }), span);
            }
            infer.require_bounds(parent, args, span)?;
            infer.is_consistent()
        })
    }

    /// The type that the item declares for the subject, and the subject's own.
    fn subject_types(&self, item: DefId, subject: Subject) -> Result<Option<(Ty, Ty)>> {
        let program = self.program;
        let parent = program.parent_of(item);
        Ok(Some(match subject {
            Subject::Receiver(_) if !program.def(item).is_method() => return Ok(None),
            Subject::Receiver(ty) => (program.signature(item)?.inputs.at(0), ty),
            Subject::Owner(ty) if program.def(parent).kind == DefKind::Trait => {
                (program.generics(parent)?.identity.at(0), ty)
            }
            Subject::Owner(ty) => (program.type_of(parent)?, ty),
        }))
    }

    /// Commits to an item, and answers with the arguments of its impl or trait.
    fn match_subject(&mut self, item: DefId, subject: Subject, span: Span) -> Result<Option<Args>> {
        let Some((declared, actual)) = self.subject_types(item, subject)? else {
            return Ok(None);
        };
        let args = self.infer.fresh_args(self.program.parent_of(item), &[])?;
        let declared = self.instantiate(declared, args, span)?;
        Ok(self
            .unify(declared, actual)
            .then(|| map_list(args, |ty| self.infer.variables.resolve(ty))))
    }

    fn report_out_of_reach(&self, item: DefId, span: Span) -> Reported {
        let program = self.program;
        let name = program.def(item).name;
        let Some(owner) = program.trait_of_item(item) else {
            return program.error_with_help(
                span,
                format!("`{name}` is private"),
                "declare it `pub`",
            );
        };
        let owner = program.def(owner).name;
        let message = format!("`{name}` comes from the trait `{owner}`, which is not in scope");
        program.report(Error::new(span, message).maybe_help(program.import_advice(owner)))
    }

    pub(super) fn report_no_item(&self, steps: &[Ty], ident: &syn::Ident, noun: &str) -> Reported {
        let (program, name, span) = (self.program, name_of(ident), ident.span());
        let last = steps[steps.len() - 1];
        let is_sequence = last.kind() == TyKind::Str || last.element().is_some();
        let of_sequences = || Feature::of_sequence_method(&name.text()).filter(|_| is_sequence);
        if let Some(feature) = Feature::of_method(&name.text()).or_else(of_sequences) {
            return program.unsupported(span, feature);
        }
        if matches!(last.kind(), TyKind::Var(_)) && self.infer.variables.is_integral(last) {
            let message = format!("can't call `{name}` on ambiguous numeric type `{{integer}}`");
            return program.error_with_help(span, message, "give the number a type, as in `1_i32`");
        }
        let impls = steps
            .iter()
            .flat_map(|&ty| program.inherent_impls(Head::of(ty)));
        let mut owners: Vec<DefId> = impls.collect();
        let mut is_authors = false;
        for ty in steps {
            if let TyKind::Adt(def, _) = ty.kind() {
                owners.push(def);
                is_authors |= program.def(def).krate != CrateId::CORE;
            }
        }
        let members = owners.into_iter().flat_map(|owner| program.members(owner));
        let names: Vec<Name> = members.map(|member| program.def(member).name).collect();
        let mut providers = program.trait_items_named(name);
        providers.sort_by_key(|&item| !program.def(item).is_method());
        let provider = providers
            .first()
            .map(|&item| program.def(program.parent_of(item)).name);
        let shown = self.infer.show(last);
        let help = if steps.iter().any(|&ty| self.field_names(ty).contains(&name)) {
            Some(format!(
                "`{name}` is a field: leave out the `()`, or call it as `(value.{name})(..)`"
            ))
        } else if names.contains(&name) {
            Some(format!(
                "`{name}` takes no `self`, or its impl asks for other types or bounds"
            ))
        } else if provider == Some(Name::new("Iterator")) && last.element().is_some() {
            Some("call `.iter()` first".to_owned())
        } else if let Some(provider) = provider {
            Some(format!(
                "`{name}` comes from the trait `{provider}`, which `{shown}` does not implement"
            ))
        } else if matches!(last.kind(), TyKind::Param(..)) {
            Some(format!(
                "`{shown}` has only what its bounds give it: add a trait that declares `{name}`"
            ))
        } else if is_authors {
            suggest(name, names)
        } else {
            Some(missing_from_core(name, names))
        };
        let message = format!(
            "no {noun} named `{name}` found for `{}`",
            self.infer.show(steps[0])
        );
        program.report(Error::new(span, message).maybe_help(help))
    }
}

/// The type of a receiver of type `ty` that is passed in this way, if it can be.
fn passed_type(ty: Ty, passing: Passing) -> Option<Ty> {
    match (passing, ty.kind()) {
        (Passing::Value, _) => (!ty.is_unsized()).then_some(ty),
        (Passing::Borrow(mutability), _) => Some(Ty::reference(mutability, ty)),
        (Passing::ConstPointer, TyKind::Ptr(Mutability::Mutable, pointee)) => {
            Some(Ty::new(TyKind::Ptr(Mutability::Shared, pointee)))
        }
        (Passing::ConstPointer, _) => None,
    }
}
