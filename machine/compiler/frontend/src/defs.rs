//! Definitions: the items of the three crates.

use x4k_ir::entity;

use crate::intern::Name;
use crate::sources::Span;
use crate::ty::{IntTy, Ty};

entity!(DefId, "def");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Crate {
    Core,
    Sdk,
    /// The game or the firmware.
    Main,
}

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InlineHint {
    #[default]
    None,
    Hint,
    Always,
    Never,
}

/// The attributes that change what is compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub inline: InlineHint,
    pub cold: bool,
    /// The compiler supplies the body, by the function's name.
    pub intrinsic: bool,
    /// The function is this firmware call, and its body is ignored.
    pub firmware: Option<u16>,
    /// The function serves this firmware call.
    pub export: Option<u16>,
    pub interrupt: bool,
    /// The item is inside `in_assets!`.
    pub in_assets: bool,
    pub repr_c: bool,
    pub repr_int: Option<IntTy>,
    /// `repr(align(N))`.
    pub repr_align: Option<u32>,
}

pub struct Def {
    pub name: Name,
    pub kind: DefKind,
    /// The module, impl, trait, enum or function around it.
    pub parent: Option<DefId>,
    pub krate: Crate,
    /// Of the name.
    pub span: Span,
    pub attributes: Attributes,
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
}
