//! Finds impls by the outermost form of their `Self` type, without reading their headers: a header
//! may hold a constant, whose evaluation needs other impls.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use syn::Type;

use super::reader::Reader;
use crate::defs::{DefId, DefKind, Syntax};
use crate::diagnostics::{Reported, Result};
use crate::graph::CrateId;
use crate::intern::{Name, listed, name_of};
use crate::items::Declarations;
use crate::lang::Lang;
use crate::names::{Meaning, Namespace};
use crate::syntax::bare_type;
use crate::ty::{Ty, TyKind};

/// The longest chain of aliases that is followed to find a head.
const MAX_ALIASES: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Primitive(Ty),
    Adt(DefId),
    Dyn(DefId),
    Tuple,
    Array,
    Slice,
    Ref,
    Ptr,
    FnPtr,
    /// As an impl's head, it may match any type; as a type's, only such impls match it.
    Other,
}

impl Head {
    pub fn of(ty: Ty) -> Self {
        match ty.kind() {
            TyKind::Bool | TyKind::Char | TyKind::Int(_) | TyKind::Float(_) | TyKind::Str => {
                Self::Primitive(ty)
            }
            TyKind::Dyn(def, _) => Self::Dyn(def),
            TyKind::Adt(def, _) => Self::Adt(def),
            TyKind::Tuple(_) => Self::Tuple,
            TyKind::Array(..) => Self::Array,
            TyKind::Slice(_) => Self::Slice,
            TyKind::Ref(..) => Self::Ref,
            TyKind::Ptr(..) => Self::Ptr,
            TyKind::FnPtr(_) => Self::FnPtr,
            _ => Self::Other,
        }
    }

    pub fn primitive(self) -> Option<Ty> {
        match self {
            Self::Primitive(ty) => Some(ty),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct ImplIndex {
    by_trait: RefCell<FxHashMap<DefId, Vec<(Head, DefId)>>>,
    inherent: RefCell<FxHashMap<Head, Vec<DefId>>>,
}

impl Declarations<'_> {
    pub(crate) fn report_missing_items(&self, id: DefId) -> Reported {
        let names = listed(&self.missing_items(id).unwrap_or_default());
        let message = format!("not all trait items are implemented: missing `{names}`");
        self.error_with_help(self.def(id).span, message, "add them to this impl")
    }

    /// The items that a trait requires and its impl lacks.
    pub(crate) fn missing_items(&self, id: DefId) -> Result<Vec<Name>> {
        let Some(trait_ref) = self.impl_trait(id)? else {
            return Ok(Vec::new());
        };
        let declared = self.members(trait_ref.def);
        let missing = declared
            .into_iter()
            .map(|item| self.def(item))
            .filter(|item| {
                item.is_required() && self.member(id, item.name, item.kind.namespace()).is_none()
            });
        Ok(missing.map(|item| item.name).collect())
    }

    /// The impls of a trait whose heads pass `wanted`, and those for any type.
    pub(crate) fn trait_impls(&self, of: DefId, wanted: impl Fn(Head) -> bool) -> Vec<DefId> {
        self.sort_impls();
        let by_trait = self.impls.by_trait.borrow();
        let impls = by_trait.get(&of).into_iter().flatten();
        let fitting = impls.filter(|&&(head, _)| head == Head::Other || wanted(head));
        fitting.map(|&(_, def)| def).collect()
    }

    /// As [`Self::trait_impls`], with the impls of `core` and of derives that wait to be asked for.
    pub(crate) fn impls_for(
        &self,
        of: DefId,
        subject: Head,
        wanted: impl Fn(Head) -> bool,
    ) -> Result<Vec<DefId>> {
        let def = self.def(of);
        if def.krate == CrateId::CORE {
            match &*self.def(self.parent_of(of)).name.text() {
                "fmt" | "error" => self.read_impls(Lang::FormatImpls),
                "hash" => self.read_impls(Lang::HashImpls),
                _ => {}
            }
        }
        let found = self.trait_impls(of, &wanted);
        let late = [Lang::Debug, Lang::Hash]
            .into_iter()
            .find(|&late| self.is_lang(of, late));
        if let (Head::Adt(adt), Some(late), true) = (subject, late, found.is_empty()) {
            self.derive_late(adt, late)?;
            return Ok(self.trait_impls(of, wanted));
        }
        Ok(found)
    }

    /// Whether an impl is an outside crate's, and names something that we lack, such as `Box`. It
    /// then applies to nothing.
    pub(crate) fn is_void_impl(&self, id: DefId) -> bool {
        let krate = self.def(id).krate;
        self.graph.is_outside(krate) && self.reading(krate, || self.impl_trait(id)).is_err()
    }

    /// Whether a struct or an enum implements `Drop`.
    pub(crate) fn has_destructor(&self, id: DefId) -> bool {
        let impls = |of| self.trait_impls(of, |head| head == Head::Adt(id));
        self.lang(Lang::Drop).is_ok_and(|of| !impls(of).is_empty())
    }

    pub(crate) fn inherent_impls(&self, head: Head) -> Vec<DefId> {
        self.sort_impls();
        self.impls
            .inherent
            .borrow()
            .get(&head)
            .cloned()
            .unwrap_or_default()
    }

    /// As [`Self::ancestors`], without an impl that has `def` in its header. That header cannot be
    /// read until the constant's value is known.
    pub(crate) fn readable_ancestors(&self, def: DefId) -> impl Iterator<Item = DefId> {
        let mut is_inside_constant = false;
        self.ancestors(def).filter(move |&id| {
            let def = self.def(id);
            let is_being_read = is_inside_constant && def.kind == DefKind::Impl;
            is_inside_constant = matches!(def.syntax, Syntax::Anonymous(..));
            !is_being_read
        })
    }

    fn sort_impls(&self) {
        for id in self.take_new_impls() {
            let def = self.def(id);
            let Syntax::Impl(item) = &def.syntax else {
                continue;
            };
            let head = self.written_head(id, &item.self_ty, MAX_ALIASES);
            match &item.trait_ {
                None => self
                    .impls
                    .inherent
                    .borrow_mut()
                    .entry(head)
                    .or_default()
                    .push(id),
                Some((_, path, _)) => {
                    let read = || Reader::new(self, id).trait_def(path, path.segments.len());
                    if let Ok(of) = self.reading(def.krate, read) {
                        let mut by_trait = self.impls.by_trait.borrow_mut();
                        by_trait.entry(of).or_default().push((head, id));
                    }
                }
            }
        }
    }

    fn written_head(&self, owner: DefId, written: &Type, aliases_left: u32) -> Head {
        match bare_type(written) {
            Type::Tuple(_) => Head::Tuple,
            Type::Array(_) => Head::Array,
            Type::Slice(_) => Head::Slice,
            Type::Reference(_) => Head::Ref,
            Type::Ptr(_) => Head::Ptr,
            Type::BareFn(_) => Head::FnPtr,
            Type::TraitObject(object) => {
                let principal =
                    || Reader::new(self, owner).principal(&object.bounds, self.def(owner).span);
                self.reading(self.def(owner).krate, principal)
                    .map_or(Head::Other, |(def, _)| Head::Dyn(def))
            }
            Type::Path(ty) if ty.qself.is_none() => self
                .path_head(owner, &ty.path, aliases_left)
                .unwrap_or(Head::Other),
            _ => Head::Other,
        }
    }

    fn path_head(&self, owner: DefId, path: &syn::Path, aliases_left: u32) -> Option<Head> {
        let def = self.def(owner);
        let first = name_of(&path.segments.first()?.ident);
        if def
            .generics_syntax()?
            .type_params()
            .any(|param| name_of(&param.ident) == first)
        {
            return None;
        }
        let length = path.segments.len();
        match self
            .resolve_path(def.scope, path, length, Namespace::Type)
            .ok()?
        {
            (Meaning::Primitive(ty), 0) => Some(Head::Primitive(ty)),
            (Meaning::Def(named), 0) => {
                let target = self.def(named);
                match (target.kind, &target.syntax) {
                    (DefKind::Struct | DefKind::Enum, _) => Some(Head::Adt(named)),
                    (DefKind::Trait, _) => Some(Head::Dyn(named)),
                    (_, Syntax::Alias(alias)) => {
                        let aliases_left = aliases_left.checked_sub(1)?;
                        Some(self.written_head(named, alias.ty.as_ref()?, aliases_left))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
