//! Trait objects: how one is written, and what it implements.

use syn::TypeParamBound;

use super::reader::Reader;
use super::{Predicate, TraitRef};
use crate::defs::{DefId, DefKind};
use crate::diagnostics::Result;
use crate::items::Declarations;
use crate::sources::Span;
use crate::ty::{Args, Ty, TyKind, list};

impl Reader<'_> {
    /// The one trait among the bounds that has methods, or else the first.
    pub(super) fn principal<'b>(
        &self,
        bounds: impl IntoIterator<Item = &'b TypeParamBound>,
        span: Span,
    ) -> Result<(DefId, &'b TypeParamBound)> {
        let mut traits = Vec::new();
        for bound in bounds {
            if let TypeParamBound::Trait(syn::TraitBound { path, .. }) = bound {
                traits.push((self.trait_def(path, path.segments.len())?, bound));
            }
        }
        traits.sort_by_key(|&(def, _)| self.declarations.is_marker_trait(def));
        match traits[..] {
            [_, (second, _), ..] if !self.declarations.is_marker_trait(second) => {
                let help = "declare a trait that has both as its supertraits";
                Err((self.declarations).error_with_help(
                    span,
                    "a trait object has only one trait",
                    help,
                ))
            }
            [first, ..] => Ok(first),
            [] => Err(self
                .declarations
                .error(span, "a trait object needs a trait")),
        }
    }

    pub(super) fn object_type<'b>(
        &mut self,
        bounds: impl IntoIterator<Item = &'b TypeParamBound>,
        span: Span,
    ) -> Result<Ty> {
        let declarations = self.declarations;
        let (def, bound) = self.principal(bounds, span)?;
        let mut written = Vec::new();
        self.bounds(Ty::never(), [bound], &mut written)?;
        let own = written[0].args();
        let facts = declarations.elaborate(written, span)?;
        let mut args = own.all()[1..].to_vec();
        for (item, owner) in declarations.associated_types(def)? {
            let owner = owner.substitute(own);
            let given = facts.iter().find_map(|fact| match *fact {
                Predicate::Equals(known, args, ty) if (known, args) == (item, owner.args) => {
                    Some(ty)
                }
                _ => None,
            });
            // One that asks for `Self: Sized` is left out.
            args.push(given.unwrap_or_else(Ty::never));
        }
        Ok(Ty::new(TyKind::Dyn(def, list(&args))))
    }
}

impl Declarations<'_> {
    /// Those of a trait and its supertraits, each with the trait that declares it.
    fn associated_types(&self, id: DefId) -> Result<Vec<(DefId, TraitRef)>> {
        let mut found = Vec::new();
        for &owner in self.supertraits(id)?.iter() {
            for item in self.members(owner.def) {
                if self.def(item).kind == DefKind::Alias
                    && self.predicates(item)? == self.predicates(owner.def)?
                    && self.generics(item)?.own().is_empty()
                {
                    found.push((item, owner));
                }
            }
        }
        Ok(found)
    }

    /// What must hold of `subject` for it to become a trait object of this trait and arguments.
    pub(crate) fn object_bounds(
        &self,
        id: DefId,
        args: Args,
        subject: Ty,
    ) -> Result<Vec<Predicate>> {
        let (own, associated) = args.split_at(self.generics(id)?.params.len() - 1);
        let principal = TraitRef::new(id, &[&[subject], &*own.all()].concat());
        let mut bounds = vec![Predicate::Implements(principal)];
        for ((item, owner), ty) in self.associated_types(id)?.into_iter().zip(associated) {
            bounds.push(Predicate::Equals(
                item,
                owner.substitute(principal.args).args,
                ty,
            ));
        }
        Ok(bounds)
    }

    /// All that a type implements by being a trait object.
    pub(crate) fn object_facts(&self, ty: Ty) -> Result<super::Predicates> {
        let TyKind::Dyn(id, args) = ty.kind() else {
            return Ok(Default::default());
        };
        self.elaborate(self.object_bounds(id, args, ty)?, self.def(id).span)
    }
}
