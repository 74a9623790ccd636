//! Generic parameters.

use std::rc::Rc;

use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use super::reader::Reader;
use crate::defs::{DefId, DefKind, Syntax};
use crate::diagnostics::Result;
use crate::intern::{Name, name_of};
use crate::items::Declarations;
use crate::syntax::type_word;
use crate::ty::{Args, Ty, TyKind, list};

#[derive(Clone)]
pub enum ParamKind {
    /// With its default.
    Type(Option<Rc<syn::Type>>),
    /// With its type and its default.
    Const(Rc<syn::Type>, Option<Rc<syn::Expr>>),
    /// An `impl Trait` in a function's parameters, known by the address of its syntax.
    Anonymous(*const syn::TypeImplTrait),
}

#[derive(Clone)]
pub struct Param {
    pub name: Name,
    pub kind: ParamKind,
    /// Declared `?Sized`.
    pub may_be_unsized: bool,
}

pub struct Generics {
    /// The parent's, then the item's own.
    pub params: Vec<Param>,
    pub inherited: usize,
    /// Each parameter as its own argument.
    pub identity: Args,
}

impl Generics {
    pub fn position(&self, name: Name) -> Option<usize> {
        self.params.iter().rposition(|param| param.name == name)
    }

    pub fn own(&self) -> &[Param] {
        &self.params[self.inherited..]
    }
}

/// Every `impl Trait` in a function's parameters, outer ones first.
pub fn anonymous_params(signature: &syn::Signature) -> Vec<&syn::TypeImplTrait> {
    struct Finder<'a>(Vec<&'a syn::TypeImplTrait>);
    impl<'a> Visit<'a> for Finder<'a> {
        fn visit_type_impl_trait(&mut self, node: &'a syn::TypeImplTrait) {
            self.0.push(node);
            visit::visit_type_impl_trait(self, node);
        }
    }
    let mut finder = Finder(Vec::new());
    for input in &signature.inputs {
        finder.visit_fn_arg(input);
    }
    finder.0
}

/// The bounds that `generics` puts on the parameter `name`, inline or in its `where` clause.
pub fn written_bounds(
    generics: &syn::Generics,
    name: Name,
) -> impl Iterator<Item = &syn::TypeParamBound> {
    let inline = generics
        .type_params()
        .filter(move |param| name_of(&param.ident) == name);
    let clauses = generics
        .where_clause
        .iter()
        .flat_map(|clause| &clause.predicates);
    let separate = clauses.filter_map(move |clause| match clause {
        syn::WherePredicate::Type(clause) if name_of(type_word(&clause.bounded_ty)?) == name => {
            Some(&clause.bounds)
        }
        _ => None,
    });
    inline.map(|param| &param.bounds).chain(separate).flatten()
}

fn is_relaxed(bound: &syn::TypeParamBound) -> bool {
    matches!(bound, syn::TypeParamBound::Trait(bound)
        if matches!(bound.modifier, syn::TraitBoundModifier::Maybe(_)))
}

fn anonymous_param(node: &syn::TypeImplTrait) -> Param {
    let first = node.bounds.iter().find_map(|bound| match bound {
        syn::TypeParamBound::Trait(bound) => bound.path.segments.last(),
        _ => None,
    });
    let first = first.map_or(Name::new("Sized"), |last| name_of(&last.ident));
    Param {
        name: Name::new(&format!("impl {first}")),
        kind: ParamKind::Anonymous(node),
        may_be_unsized: node.bounds.iter().any(is_relaxed),
    }
}

impl Declarations<'_> {
    /// The definition whose parameters `id` can also use. An item in a body inherits none.
    pub(crate) fn generic_parent(&self, id: DefId) -> Option<DefId> {
        let def = self.def(id);
        let parent = def.parent?;
        let inherits = match (def.kind, &def.syntax) {
            (DefKind::Variant | DefKind::Opaque, _) | (_, Syntax::Anonymous(..)) => true,
            _ => matches!(self.def(parent).kind, DefKind::Trait | DefKind::Impl),
        };
        inherits.then_some(parent)
    }

    /// `id`, then each definition whose parameters it inherits.
    pub(crate) fn generic_owners(&self, id: DefId) -> impl Iterator<Item = DefId> {
        std::iter::successors(Some(id), |&id| self.generic_parent(id))
    }

    pub(crate) fn generics(&self, id: DefId) -> Result<Rc<Generics>> {
        self.items.generics.get(self, id, || {
            let def = self.def(id);
            let mut params = match self.generic_parent(id) {
                Some(parent) => self.generics(parent)?.params.clone(),
                None => Vec::new(),
            };
            let inherited = params.len();
            if def.kind == DefKind::Trait {
                params.push(Param {
                    name: Name::new("Self"),
                    kind: ParamKind::Type(None),
                    may_be_unsized: true,
                });
            }
            if let Some(written) = def.generics_syntax() {
                self.read_params(written, &mut params)?;
            }
            if let Syntax::Function(signature, _) = &def.syntax {
                params.extend(anonymous_params(signature).into_iter().map(anonymous_param));
            }
            let own = |(param, index): (&Param, u32)| Ty::new(TyKind::Param(index, param.name));
            let identity = list(&params.iter().zip(0..).map(own).collect::<Vec<_>>());
            Ok(Rc::new(Generics {
                params,
                inherited,
                identity,
            }))
        })
    }

    fn read_params(&self, written: &syn::Generics, params: &mut Vec<Param>) -> Result<()> {
        for param in &written.params {
            let (ident, kind) = match param {
                syn::GenericParam::Lifetime(_) => continue,
                syn::GenericParam::Type(param) => (
                    &param.ident,
                    ParamKind::Type(param.default.clone().map(Rc::new)),
                ),
                syn::GenericParam::Const(param) => {
                    let default = param.default.clone().map(Rc::new);
                    (
                        &param.ident,
                        ParamKind::Const(Rc::new(param.ty.clone()), default),
                    )
                }
            };
            let name = name_of(ident);
            if params.iter().any(|other| other.name == name) {
                let message = format!("the name `{name}` is already used for a generic parameter");
                return Err(self.error(ident.span(), message));
            }
            let may_be_unsized = written_bounds(written, name).any(is_relaxed);
            params.push(Param {
                name,
                kind,
                may_be_unsized,
            });
        }
        Ok(())
    }

    /// The declared type of one of `owner`'s constant parameters.
    pub(crate) fn const_param_type(&self, owner: DefId, written: &syn::Type) -> Result<Ty> {
        let ty = Reader::new(self, owner).ty(written)?;
        if matches!(ty.kind(), TyKind::Int(_) | TyKind::Bool | TyKind::Char) {
            return Ok(ty);
        }
        let message = "a constant parameter must be an integer, a `bool` or a `char`";
        Err(self.error(written.span(), message))
    }
}
