//! What items declare: generic parameters, bounds, signatures, fields and impl headers.

mod bounds;
mod built_in;
mod constants;
pub mod generics;
pub mod impls;
mod objects;
pub mod reader;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;
use syn::spanned::Spanned;

use crate::defs::{Adt, DefId, DefKind, Field, Shape, Syntax, Variant};
use crate::diagnostics::Result;
use crate::intern::{Name, name_of};

use crate::memo::Memo;
use crate::names::Resolver;
use crate::names::Visibility;
use crate::stages::builds_on;
use crate::ty::{Args, Signature, Ty, TyKind, list, map_list};
use crate::unsupported::Feature;
pub use built_in::BuiltIn;
pub use constants::ConstantEvaluator;

use generics::Generics;
use reader::{ImplTrait, Reader};

/// A trait with its arguments, of which the first is `Self`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TraitRef {
    pub def: DefId,
    pub args: Args,
}

impl TraitRef {
    pub fn new(def: DefId, args: &[Ty]) -> Self {
        let args = list(args);
        Self { def, args }
    }

    pub fn map(self, change: impl FnMut(Ty) -> Ty) -> Self {
        let args = map_list(self.args, change);
        Self { args, ..self }
    }

    pub fn substitute(self, args: Args) -> Self {
        self.map(|ty| ty.substitute(args))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Implements(TraitRef),
    /// An associated type, with its arguments, is this type.
    Equals(DefId, Args, Ty),
}

impl Predicate {
    pub fn map(self, mut change: impl FnMut(Ty) -> Ty) -> Self {
        match self {
            Self::Implements(trait_ref) => Self::Implements(trait_ref.map(change)),
            Self::Equals(def, args, ty) => {
                Self::Equals(def, map_list(args, &mut change), change(ty))
            }
        }
    }

    pub fn substitute(self, args: Args) -> Self {
        self.map(|ty| ty.substitute(args))
    }

    /// The arguments of the trait, `Self` first.
    pub fn args(self) -> Args {
        match self {
            Self::Implements(TraitRef { args, .. }) | Self::Equals(_, args, _) => args,
        }
    }

    pub fn with_args(self, args: Args) -> Self {
        match self {
            Self::Implements(TraitRef { def, .. }) => Self::Implements(TraitRef { def, args }),
            Self::Equals(item, _, ty) => Self::Equals(item, args, ty),
        }
    }
}

pub type Predicates = Rc<[Predicate]>;

#[derive(Default)]
struct Items {
    generics: Memo<Rc<Generics>>,
    predicates: Memo<Predicates>,

    supertraits: Memo<Rc<[TraitRef]>>,
    implied: Memo<Predicates>,
    associated_bounds: Memo<Predicates>,
    /// Filled in as signatures are read.
    opaque_bounds: RefCell<FxHashMap<DefId, Predicates>>,
    types: Memo<Ty>,
    signatures: Memo<Signature>,
    adts: Memo<Rc<Adt>>,
    impl_traits: Memo<Option<TraitRef>>,
    discriminants: Memo<Rc<[i128]>>,
    /// By variant.
    written_discriminants: Memo<i128>,
}

/// The stage that knows what each item declares.
pub struct Declarations<'host> {
    resolver: Resolver<'host>,
    items: Items,
    impls: impls::ImplIndex,
    evaluator: Weak<dyn ConstantEvaluator + 'host>,
}

builds_on!(Declarations, resolver: Resolver);

impl<'host> Declarations<'host> {
    pub fn new(resolver: Resolver<'host>, evaluator: Weak<impl ConstantEvaluator + 'host>) -> Self {
        Self {
            resolver,
            items: Items::default(),
            impls: Default::default(),
            evaluator,
        }
    }
}

impl Declarations<'_> {
    /// The trait that declares `def`, if one does.
    pub(crate) fn trait_of_item(&self, def: DefId) -> Option<DefId> {
        let item = self.def(def);
        let is_member = !matches!(item.syntax, Syntax::Anonymous(..));
        item.parent
            .filter(|&parent| is_member && self.def(parent).kind == DefKind::Trait)
    }

    /// Of a constant, static, alias, struct or enum, or an impl's `Self`, in terms of its
    /// parameters.
    pub fn type_of(&self, id: DefId) -> Result<Ty> {
        self.items.types.get(self, id, || {
            let def = self.def(id);
            let written = match &def.syntax {
                Syntax::Struct(_) | Syntax::Enum(..) => {
                    return Ok(Ty::new(TyKind::Adt(id, self.generics(id)?.identity)));
                }
                Syntax::Variant(_) => return self.type_of(self.parent_of(id)),
                Syntax::Anonymous(ty, _) => return Ok(*ty),
                Syntax::Impl(item) => Some(&*item.self_ty),
                Syntax::Value(ty, _) => Some(&**ty),
                Syntax::Alias(alias) => alias.ty.as_ref(),
                _ => None,
            };
            let no_type = || self.error(def.span, format!("`{}` has no type", def.name));
            Reader::new(self, id).ty(written.ok_or_else(no_type)?)
        })
    }

    /// Of a function or a tuple constructor, in terms of its parameters.
    pub fn signature(&self, id: DefId) -> Result<Signature> {
        self.items.signatures.get(self, id, || {
            if let Syntax::Function(signature, _) = &self.def(id).syntax {
                return self.read_signature(id, signature);
            }
            let (adt, index) = self.variant_of(id);
            let fields = &self.adt(adt)?.variants[index].fields;
            Ok(Signature {
                inputs: list(&fields.iter().map(|field| field.ty).collect::<Vec<_>>()),
                output: self.type_of(adt)?,
            })
        })
    }

    fn read_signature(&self, id: DefId, signature: &syn::Signature) -> Result<Signature> {
        if let Some(keyword) = &signature.asyncness {
            return Err(self.unsupported(keyword.span, Feature::Async));
        }
        if let Some(dots) = &signature.variadic {
            return Err(self.unsupported(dots.span(), Feature::Extern));
        }
        let mut reader = Reader::new(self, id);
        let inputs = reader.types(signature.inputs.iter().map(|input| match input {
            syn::FnArg::Receiver(receiver) => &*receiver.ty,
            syn::FnArg::Typed(typed) => &*typed.ty,
        }))?;
        reader.impl_trait = ImplTrait::Opaque;
        let output = reader.return_type(&signature.output)?;
        Ok(Signature { inputs, output })
    }

    /// The type that a struct or a variant builds, and its position among the variants.
    pub(crate) fn variant_of(&self, def: DefId) -> (DefId, usize) {
        match self.def(def).syntax {
            Syntax::Variant(index) => (self.parent_of(def), index),
            _ => (def, 0),
        }
    }

    pub fn adt(&self, id: DefId) -> Result<Rc<Adt>> {
        self.items.adts.get(self, id, || {
            let def = self.def(id);
            let variants = match &def.syntax {
                Syntax::Struct(item) => vec![self.read_variant(id, &item.fields)?],
                Syntax::Enum(item, _) => {
                    let members = def.members.borrow();
                    let variants = members.iter().zip(&item.variants);
                    let read =
                        |(&id, item): (_, &syn::Variant)| self.read_variant(id, &item.fields);
                    variants.map(read).collect::<Result<_>>()?
                }
                _ => return Err(self.error(def.span, "expected a struct or an enum")),
            };
            let is_enum = def.kind == DefKind::Enum;
            Ok(Rc::new(Adt { is_enum, variants }))
        })
    }

    fn read_variant(&self, id: DefId, written: &syn::Fields) -> Result<Variant> {
        let def = self.def(id);
        let mut reader = Reader::new(self, self.variant_of(id).0);
        let mut fields: Vec<Field> = Vec::new();
        for (index, field) in written.iter().enumerate() {
            let name = field
                .ident
                .as_ref()
                .map_or_else(|| Name::new(&index.to_string()), name_of);
            if field.ident.is_some() && fields.iter().any(|other| other.name == name) {
                let message = format!("field `{name}` is already declared");
                return Err(self.error(field.ident.span(), message));
            }
            let ty = reader.ty(&field.ty)?;
            if ty.is_unsized() && (def.kind == DefKind::Variant || index + 1 < written.len()) {
                return Err(self.report_unsized(ty, field.ty.span()));
            }
            let visibility = match def.kind {
                DefKind::Variant => Visibility::Public,
                _ => self.read_visibility(&field.vis, def.scope),
            };
            fields.push(Field {
                name,
                ty,
                visibility,
            });
        }
        let shape = match written {
            syn::Fields::Named(_) => Shape::Named,
            syn::Fields::Unnamed(_) => Shape::Tuple,
            syn::Fields::Unit => Shape::Unit,
        };
        Ok(Variant {
            def: id,
            name: def.name,
            shape,
            fields,
        })
    }
}
