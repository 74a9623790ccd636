//! Definitions: the items of every crate.

use std::cell::RefCell;

use crate::graph::CrateId;
use crate::intern::Name;
use crate::names::macros::{MacroKind, Textual};
use crate::names::{Namespace, ScopeId, Visibility};
use crate::sources::Span;
use crate::syntax::attributes::Attributes;
pub use crate::ty::DefId;
use crate::ty::Ty;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefKind {
    Module,
    Struct,
    Enum,
    Variant,
    Trait,
    Impl,
    /// Free or associated.
    Function,
    /// Free, associated, or anonymous like an array's length.
    Const,
    Static {
        is_mutable: bool,
    },
    /// An alias or an associated type.
    Alias,
    /// An `impl Trait` in a return type.
    Opaque,
    Macro,
}

impl DefKind {
    /// Where an item of this kind is named; a constructor is named among values too.
    pub(crate) fn namespace(self) -> Namespace {
        match self {
            Self::Function | Self::Const | Self::Static { .. } => Namespace::Value,
            Self::Macro => Namespace::Macro,
            _ => Namespace::Type,
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Module => "module",
            Self::Struct => "struct",
            Self::Enum => "enum",
            Self::Variant => "variant",
            Self::Trait => "trait",
            Self::Impl => "impl",
            Self::Function => "function",
            Self::Const => "constant",
            Self::Static { .. } => "static",
            Self::Alias | Self::Opaque => "type",
            Self::Macro => "macro",
        }
    }
}

pub struct Def {
    pub name: Name,
    pub kind: DefKind,
    /// The module, impl, trait, enum or function around it.
    pub parent: Option<DefId>,
    pub krate: CrateId,
    /// Of the name.
    pub span: Span,
    pub attributes: Attributes,
    pub(crate) visibility: Visibility,
    /// Where the names in the item are looked up.
    pub(crate) scope: ScopeId,
    pub(crate) macros: Textual,
    pub(crate) syntax: Syntax,
    /// An enum's variants, or the items of a trait or an impl.
    pub(crate) members: RefCell<Vec<DefId>>,
}

/// What is left of an item's source once its members have become definitions of their own.
pub(crate) enum Syntax {
    None,
    /// The module's own scope.
    Module(ScopeId),
    Struct(Box<syn::ItemStruct>),
    /// With the scope that holds its variants.
    Enum(Box<syn::ItemEnum>, ScopeId),
    /// The position in its enum.
    Variant(usize),
    Trait(Box<syn::ItemTrait>),
    Impl(Box<syn::ItemImpl>),
    Function(Box<syn::Signature>, Option<Box<syn::Block>>),
    /// A constant or a static.
    Value(Box<syn::Type>, Option<Box<syn::Expr>>),
    /// An array's length, a constant argument or a discriminant.
    Anonymous(Ty, Box<syn::Expr>),
    Alias(Box<AliasSyntax>),
    Macro(MacroKind),
}

pub(crate) struct AliasSyntax {
    pub generics: syn::Generics,
    pub bounds: Vec<syn::TypeParamBound>,
    pub ty: Option<syn::Type>,
}

impl Def {
    pub(crate) fn generics_syntax(&self) -> Option<&syn::Generics> {
        match &self.syntax {
            Syntax::Struct(item) => Some(&item.generics),
            Syntax::Enum(item, _) => Some(&item.generics),
            Syntax::Trait(item) => Some(&item.generics),
            Syntax::Impl(item) => Some(&item.generics),
            Syntax::Function(signature, _) => Some(&signature.generics),
            Syntax::Alias(alias) => Some(&alias.generics),
            _ => None,
        }
    }

    /// Whether this is a function that takes `self`.
    pub(crate) fn is_method(&self) -> bool {
        matches!(&self.syntax, Syntax::Function(signature, _) if signature.receiver().is_some())
    }

    /// Whether this is a trait's item with no default.
    pub(crate) fn is_required(&self) -> bool {
        match &self.syntax {
            Syntax::Function(_, body) => body.is_none(),
            Syntax::Value(_, value) => value.is_none(),
            Syntax::Alias(alias) => alias.ty.is_none(),
            _ => false,
        }
    }
}

/// A struct, which has one variant, or an enum.
#[derive(Debug)]
pub struct Adt {
    pub is_enum: bool,
    pub variants: Vec<Variant>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Unit,
    Tuple,
    Named,
}

#[derive(Debug)]
pub struct Variant {
    /// For a struct, the struct itself.
    pub def: DefId,
    pub name: Name,
    pub shape: Shape,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Field {
    pub name: Name,
    /// In terms of the type's parameters.
    pub ty: Ty,
    pub(crate) visibility: Visibility,
}
