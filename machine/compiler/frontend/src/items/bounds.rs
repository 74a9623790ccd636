//! Trait bounds: what an item asks of its parameters, and what may be assumed inside it.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use syn::{GenericArgument, PathArguments, TypeParamBound};

use super::generics::{anonymous_params, written_bounds};
use super::reader::Reader;
use super::{Predicate, Predicates, TraitRef};
use crate::defs::{DefId, DefKind, Syntax};
use crate::diagnostics::Result;
use crate::intern::{Name, name_of};
use crate::items::Declarations;
use crate::lang::Lang;
use crate::names::{Meaning, Namespace};

use crate::sources::Span;
use crate::syntax::spans;
use crate::ty::{Args, Ty, TyKind};

/// The most predicates that one item's bounds may imply.
const MAX_IMPLIED: usize = 2000;

/// The path of a bound that asks for a trait.
fn required_trait(bound: &TypeParamBound) -> Option<&syn::Path> {
    match bound {
        TypeParamBound::Trait(bound) if matches!(bound.modifier, syn::TraitBoundModifier::None) => {
            Some(&bound.path)
        }
        _ => None,
    }
}

/// A trait's bounds on `Self`, wherever they are written.
fn written_supertraits(item: &syn::ItemTrait) -> impl Iterator<Item = &TypeParamBound> {
    item.supertraits
        .iter()
        .chain(written_bounds(&item.generics, Name::new("Self")))
}

/// Whether a type is `Self::name`, or an associated type of that in turn.
fn starts_at_self_item(ty: &syn::Type, name: Name) -> bool {
    match crate::syntax::bare_type(ty) {
        syn::Type::Path(syn::TypePath {
            qself: Some(inner),
            path,
        }) => {
            let is_own = crate::syntax::type_word(&inner.ty).is_some_and(|word| word == "Self");
            is_own
                && path
                    .segments
                    .last()
                    .is_some_and(|last| name_of(&last.ident) == name)
                || starts_at_self_item(&inner.ty, name)
        }
        syn::Type::Path(ty) => ty
            .path
            .segments
            .iter()
            .map(|segment| name_of(&segment.ident))
            .eq(["Self", &name.text()]),
        _ => false,
    }
}

impl Reader<'_> {
    /// The trait that the first `length` segments name.
    pub fn trait_def(&self, path: &syn::Path, length: usize) -> Result<DefId> {
        let declarations = self.declarations;
        match declarations.resolve_path(self.scope, path, length, Namespace::Type) {
            Ok((Meaning::Def(def), 0)) if declarations.def(def).kind == DefKind::Trait => Ok(def),
            Ok((meaning, _)) => {
                let message = format!("expected a trait, found {}", declarations.describe(meaning));
                Err(declarations.error(spans::of_path(path), message))
            }
            Err(failure) => Err(declarations.report_unresolved(&failure, self.scope, "trait")),
        }
    }

    /// As [`Self::trait_def`], with the trait's arguments but not its associated types.
    pub fn trait_ref(
        &mut self,
        path: &syn::Path,
        length: usize,
        self_ty: Ty,
        infers: bool,
    ) -> Result<TraitRef> {
        self.declarations.check_stack(spans::of_path(path))?;
        let def = self.trait_def(path, length)?;
        let args = self.arguments(def, &[self_ty], &path.segments[length - 1], infers)?;
        Ok(TraitRef { def, args })
    }

    fn bound(&mut self, path: &syn::Path, self_ty: Ty) -> Result<TraitRef> {
        self.trait_ref(path, path.segments.len(), self_ty, false)
    }

    pub(super) fn bounds<'b>(
        &mut self,
        subject: Ty,
        bounds: impl IntoIterator<Item = &'b TypeParamBound>,
        into: &mut Vec<Predicate>,
    ) -> Result<()> {
        for path in bounds.into_iter().filter_map(required_trait) {
            let trait_ref = self.bound(path, subject)?;
            into.push(Predicate::Implements(trait_ref));
            match path.segments.last().map(|last| &last.arguments) {
                Some(PathArguments::Parenthesized(call)) => {
                    let output = self.declarations.lang(Lang::FnOnceOutput)?;
                    let ty = self.return_type(&call.output)?;
                    into.push(Predicate::Equals(output, trait_ref.args, ty));
                }
                Some(PathArguments::AngleBracketed(angled)) => {
                    for argument in &angled.args {
                        self.associated_bound(trait_ref, argument, into)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// `Item = T` or `Item: Trait`, among the arguments of a bound.
    fn associated_bound(
        &mut self,
        trait_ref: TraitRef,
        argument: &GenericArgument,
        into: &mut Vec<Predicate>,
    ) -> Result<()> {
        let declarations = self.declarations;
        let find = |word: &syn::Ident| {
            let found = declarations.find_associated_type(trait_ref, name_of(word))?;
            found.ok_or_else(|| {
                let owner = declarations.def(trait_ref.def).name;
                let message = format!("associated type `{word}` not found for `{owner}`");
                declarations.error(word.span(), message)
            })
        };
        match argument {
            GenericArgument::AssocType(binding) => {
                let (item, owner) = find(&binding.ident)?;
                into.push(Predicate::Equals(item, owner.args, self.ty(&binding.ty)?));
            }
            GenericArgument::Constraint(constraint) => {
                let (item, owner) = find(&constraint.ident)?;
                let subject = Ty::new(TyKind::Projection(item, owner.args));
                self.bounds(subject, &constraint.bounds, into)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// `T::Name`, where `T` is a parameter or `Self`.
    pub(super) fn associated_type(&mut self, base: Ty, segment: &syn::PathSegment) -> Result<Ty> {
        let declarations = self.declarations;
        let name = name_of(&segment.ident);
        for owner in declarations.generic_owners(self.owner) {
            if let Some((item, trait_ref)) = self.associated_type_in(owner, base, name)? {
                return self.projection(item, trait_ref, segment);
            }
        }
        let shown = declarations.show(base);
        let message = format!("associated type `{name}` not found for `{shown}`");
        let help = match base.kind() {
            TyKind::Param(..) => format!("give `{shown}` a bound that has `{name}`"),
            _ => format!("name the trait: `<{shown} as Trait>::{name}`"),
        };
        Err(declarations.error_with_help(segment.ident.span(), message, help))
    }

    /// Looks only at the bounds that can supply `name`, since the others may be the very ones that
    /// are being read.
    fn associated_type_in(
        &self,
        owner: DefId,
        base: Ty,
        name: Name,
    ) -> Result<Option<(DefId, TraitRef)>> {
        let declarations = self.declarations;
        let def = declarations.def(owner);
        let mut reader = Reader::new(declarations, owner);
        let mut bounds: Vec<&TypeParamBound> = Vec::new();
        if let (TyKind::Param(_, param), Some(generics)) = (base.kind(), def.generics_syntax()) {
            bounds.extend(written_bounds(generics, param));
        }
        match &def.syntax {
            Syntax::Trait(item) if base == declarations.generics(owner)?.identity.at(0) => {
                if let Some(item) = declarations.member(owner, name, Namespace::Type) {
                    let args = declarations.generics(owner)?.identity;
                    return Ok(Some((item, TraitRef { def: owner, args })));
                }
                bounds.extend(&item.supertraits);
            }
            Syntax::Impl(item) => {
                if let Some((_, path, _)) = &item.trait_
                    && reader.could_supply(path, name)?
                    && declarations.type_of(owner)? == base
                {
                    return declarations.find_associated_type(reader.bound(path, base)?, name);
                }
            }
            _ => {}
        }
        for path in bounds.into_iter().filter_map(required_trait) {
            if reader.could_supply(path, name)? {
                return declarations.find_associated_type(reader.bound(path, base)?, name);
            }
        }
        Ok(None)
    }

    /// Whether the trait, or one of its supertraits, has an associated type of this name.
    fn could_supply(&self, path: &syn::Path, name: Name) -> Result<bool> {
        let declarations = self.declarations;
        let mut traits = vec![self.trait_def(path, path.segments.len())?];
        let mut next = 0;
        while let Some(&current) = traits.get(next) {
            if declarations
                .member(current, name, Namespace::Type)
                .is_some()
            {
                return Ok(true);
            }
            if let Syntax::Trait(item) = &declarations.def(current).syntax {
                for path in written_supertraits(item).filter_map(required_trait) {
                    let above =
                        Reader::new(declarations, current).trait_def(path, path.segments.len())?;
                    if !traits.contains(&above) {
                        traits.push(above);
                    }
                }
            }
            next += 1;
        }
        Ok(false)
    }
}

impl Declarations<'_> {
    /// The trait itself, then all its supertraits, in terms of its parameters.
    pub(crate) fn supertraits(&self, id: DefId) -> Result<Rc<[TraitRef]>> {
        self.items.supertraits.get(self, id, || {
            let args = self.generics(id)?.identity;
            let mut all = vec![TraitRef { def: id, args }];
            let def = self.def(id);
            if let Syntax::Trait(item) = &def.syntax {
                for path in written_supertraits(item).filter_map(required_trait) {
                    let direct = Reader::new(self, id).bound(path, args.at(0))?;
                    for above in self.supertraits(direct.def)?.iter() {
                        let above = above.substitute(direct.args);
                        if !all.contains(&above) {
                            all.push(above);
                        }
                        self.limit_implied(all.len(), above.args, def.span)?;
                    }
                }
            }
            Ok(all.into())
        })
    }

    fn limit_implied(&self, count: usize, latest: Args, span: Span) -> Result<()> {
        if count <= MAX_IMPLIED
            && latest
                .iter()
                .all(|ty| ty.size() <= crate::ty::MAX_TYPE_SIZE)
        {
            return Ok(());
        }
        Err(self.error(span, "these bounds imply too many others"))
    }

    fn find_associated_type(
        &self,
        trait_ref: TraitRef,
        name: Name,
    ) -> Result<Option<(DefId, TraitRef)>> {
        if let Some(item) = self.member(trait_ref.def, name, Namespace::Type) {
            return Ok(Some((item, trait_ref)));
        }
        Ok(self.supertraits(trait_ref.def)?.iter().find_map(|above| {
            let item = self.member(above.def, name, Namespace::Type)?;
            Some((item, above.substitute(trait_ref.args)))
        }))
    }

    /// What must hold to use `id`, including what its parents ask. For a trait or one of its
    /// items, that includes `Self: Trait`.
    pub(crate) fn predicates(&self, id: DefId) -> Result<Predicates> {
        self.items.predicates.get(self, id, || {
            let def = self.def(id);
            let mut predicates = match (self.generic_parent(id), &def.syntax) {
                (None, _) | (_, Syntax::Anonymous(..)) => Vec::new(),
                (Some(parent), _) => self.predicates(parent)?.to_vec(),
            };
            let generics = self.generics(id)?;
            if def.kind == DefKind::Trait {
                let args = generics.identity;
                predicates.push(Predicate::Implements(TraitRef { def: id, args }));
            }
            let mut reader = Reader::new(self, id);
            if let Some(written) = def.generics_syntax() {
                for param in written.type_params() {
                    if let Some(index) = generics.position(name_of(&param.ident)) {
                        reader.bounds(
                            generics.identity.at(index),
                            &param.bounds,
                            &mut predicates,
                        )?;
                    }
                }
                for clause in written.where_clause.iter().flat_map(|all| &all.predicates) {
                    if let syn::WherePredicate::Type(clause) = clause {
                        let subject = reader.ty(&clause.bounded_ty)?;
                        reader.bounds(subject, &clause.bounds, &mut predicates)?;
                    }
                }
            }
            if let Syntax::Function(signature, _) = &def.syntax {
                let nodes = anonymous_params(signature);
                let params = &generics.identity.all()[generics.params.len() - nodes.len()..];
                for (node, &param) in nodes.iter().zip(params) {
                    reader.bounds(param, &node.bounds, &mut predicates)?;
                }
            }
            Ok(predicates.into())
        })
    }

    /// What `Self: Trait` implies at first hand, in terms of the trait's parameters.
    pub(crate) fn implied_by_trait(&self, id: DefId) -> Result<Predicates> {
        self.items.implied.get(self, id, || {
            // This refuses a trait that is its own supertrait.
            let self_ty = self.supertraits(id)?[0].args.at(0);
            let mut implied = Vec::new();
            if let Syntax::Trait(item) = &self.def(id).syntax {
                Reader::new(self, id).bounds(self_ty, written_supertraits(item), &mut implied)?;
            }
            Ok(implied.into())
        })
    }

    /// Adds everything that the predicates imply through supertraits.
    pub(crate) fn elaborate(&self, mut all: Vec<Predicate>, span: Span) -> Result<Predicates> {
        let mut seen = FxHashSet::default();
        all.retain(|&predicate| seen.insert(predicate));
        let mut next = 0;
        while let Some(&predicate) = all.get(next) {
            if let Predicate::Implements(TraitRef { def, args }) = predicate {
                self.limit_implied(all.len(), args, span)?;
                let implied = self.implied_by_trait(def)?;
                let implied = implied.iter().map(|implied| implied.substitute(args));
                all.extend(implied.filter(|&implied| seen.insert(implied)));
            }
            next += 1;
        }
        Ok(all.into())
    }

    /// What is known of an associated or opaque type, elaborated, in terms of its parameters.
    pub(crate) fn item_bounds(&self, id: DefId) -> Result<Predicates> {
        self.items.associated_bounds.get(self, id, || {
            let def = self.def(id);
            let mut bounds = Vec::new();
            if let Syntax::Alias(alias) = &def.syntax {
                let subject = Ty::new(TyKind::Projection(id, self.generics(id)?.identity));
                let owner = self.def(self.parent_of(id));
                let clauses = owner
                    .generics_syntax()
                    .and_then(|all| all.where_clause.as_ref());
                let mut reader = Reader::new(self, id);
                reader.bounds(subject, &alias.bounds, &mut bounds)?;
                for clause in clauses.iter().flat_map(|all| &all.predicates) {
                    if let syn::WherePredicate::Type(clause) = clause
                        && starts_at_self_item(&clause.bounded_ty, def.name)
                    {
                        let subject = reader.ty(&clause.bounded_ty)?;
                        reader.bounds(subject, &clause.bounds, &mut bounds)?;
                    }
                }
            } else if let Some(declared) = self.items.opaque_bounds.borrow().get(&id) {
                bounds.extend_from_slice(declared);
            }
            self.elaborate(bounds, def.span)
        })
    }

    /// The trait that an impl implements, in terms of the impl's parameters.
    pub(crate) fn impl_trait(&self, id: DefId) -> Result<Option<TraitRef>> {
        self.items.impl_traits.get(self, id, || {
            let def = self.def(id);
            let Syntax::Impl(item) = &def.syntax else {
                return Ok(None);
            };
            let read =
                |(_, path, _): &(_, _, _)| Reader::new(self, id).bound(path, self.type_of(id)?);
            item.trait_.as_ref().map(read).transpose()
        })
    }
}
