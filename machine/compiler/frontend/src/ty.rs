//! Types. They are interned, so they are `Copy` and compare by number.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use x4k_ir::entity;

use crate::intern::{Interner, Name};

entity!(DefId, "def");
entity!(ClosureId, "closure");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mutability {
    Shared,
    Mutable,
}

impl Mutability {
    pub fn of(is_mutable: bool) -> Self {
        if is_mutable {
            Self::Mutable
        } else {
            Self::Shared
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntTy {
    I8,
    I16,
    I32,
    I64,
    I128,
    Isize,
    U8,
    U16,
    U32,
    U64,
    U128,
    Usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatTy {
    F32,
    F64,
}

impl FloatTy {
    pub fn named(name: &str) -> Option<Self> {
        [Self::F32, Self::F64]
            .into_iter()
            .find(|float| float.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["f32", "f64"][self as usize]
    }

    /// The integer that holds its bits.
    pub fn bits(self) -> IntTy {
        [IntTy::U32, IntTy::U64][self as usize]
    }
}

impl IntTy {
    pub const ALL: [Self; 12] = [
        Self::I8,
        Self::I16,
        Self::I32,
        Self::I64,
        Self::I128,
        Self::Isize,
        Self::U8,
        Self::U16,
        Self::U32,
        Self::U64,
        Self::U128,
        Self::Usize,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|int| int.name() == name)
    }

    pub fn name(self) -> &'static str {
        [
            "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize",
        ][self as usize]
    }

    pub fn is_signed(self) -> bool {
        matches!(
            self,
            Self::I8 | Self::I16 | Self::I32 | Self::I64 | Self::I128 | Self::Isize
        )
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::I8 | Self::U8 => 8,
            Self::I16 | Self::U16 => 16,
            Self::I32 | Self::U32 | Self::Isize | Self::Usize => 32,
            Self::I64 | Self::U64 => 64,
            Self::I128 | Self::U128 => 128,
        }
    }

    /// It takes more than one register.
    pub fn is_wide(self) -> bool {
        self.bits() > 32
    }

    pub fn min(self) -> i128 {
        if self.is_signed() { -self.max() - 1 } else { 0 }
    }

    /// Here and elsewhere, a `u128` is held as the `i128` of the same bits.
    pub fn max(self) -> i128 {
        (u128::MAX >> (128 - self.bits() + u32::from(self.is_signed()))).cast_signed()
    }

    /// The value of this type that has the same low bits as `value`.
    pub fn wrap(self, value: i128) -> i128 {
        let spare = 128 - self.bits();
        if self.is_signed() {
            value << spare >> spare
        } else {
            value & self.max()
        }
    }

    /// A number that compares as the value does, and the value of such a number.
    pub fn rank(self, value: i128) -> i128 {
        if self == Self::U128 {
            value ^ i128::MIN
        } else {
            value
        }
    }

    pub fn show(self, value: i128) -> String {
        if self.is_signed() {
            value.to_string()
        } else {
            value.cast_unsigned().to_string()
        }
    }
}

thread_local! {
    static TYPES: RefCell<Interner<TyKind>> = RefCell::default();
    static LISTS: RefCell<Interner<Rc<[Ty]>>> = RefCell::default();
}

/// No type that was made on this thread may be used afterwards.
pub(crate) fn forget_types() {
    TYPES.take();
    LISTS.take();
}

/// A list of types. As generic arguments, types and constants alike, they are the parent's and then
/// the item's own. A trait's first is `Self`. Each `impl Trait` parameter of a function adds one at
/// the end.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Args {
    number: u32,
    len: u32,
}

pub fn list(types: &[Ty]) -> Args {
    if types.is_empty() {
        return Args::NONE;
    }
    Args {
        number: LISTS.with_borrow_mut(|lists| lists.intern(types, |types| types.into())),
        len: types.len() as u32,
    }
}

impl Args {
    pub const NONE: Self = Self { number: 0, len: 0 };

    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    pub fn all(self) -> Rc<[Ty]> {
        match self.len {
            0 => Rc::default(),
            _ => LISTS.with_borrow(|lists| lists.get(self.number).clone()),
        }
    }

    pub fn at(self, index: usize) -> Ty {
        assert!(index < self.len());
        LISTS.with_borrow(|lists| lists.get(self.number)[index])
    }

    pub fn get(self, index: usize) -> Option<Ty> {
        (index < self.len()).then(|| self.at(index))
    }

    pub fn iter(self) -> Types {
        Types {
            list: self,
            indices: 0..self.len(),
        }
    }

    pub fn split_at(self, index: usize) -> (Self, Self) {
        let all = self.all();
        (list(&all[..index]), list(&all[index..]))
    }

    pub fn followed_by(self, more: Self) -> Self {
        list(&[&*self.all(), &*more.all()].concat())
    }
}

pub struct Types {
    list: Args,
    indices: std::ops::Range<usize>,
}

impl Iterator for Types {
    type Item = Ty;

    fn next(&mut self) -> Option<Ty> {
        self.indices.next().map(|index| self.list.at(index))
    }
}

impl IntoIterator for Args {
    type Item = Ty;
    type IntoIter = Types;

    fn into_iter(self) -> Types {
        self.iter()
    }
}

impl fmt::Debug for Args {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.all().fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub inputs: Args,
    pub output: Ty,
}

impl Signature {
    pub fn map(self, mut change: impl FnMut(Ty) -> Ty) -> Self {
        Self {
            inputs: map_list(self.inputs, &mut change),
            output: change(self.output),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TyKind {
    Bool,
    Char,
    Int(IntTy),
    /// Only constants may compute with it.
    Float(FloatTy),
    Str,
    Never,
    Tuple(Args),
    /// The element, and the length as a `Value` or a `Param`.
    Array(Ty, Ty),
    Slice(Ty),
    Ref(Mutability, Ty),
    Ptr(Mutability, Ty),
    /// A struct or an enum.
    Adt(DefId, Args),
    /// A trait object: the trait's arguments after `Self`, then its associated types. Traits such as
    /// `Send` are left out, unless there is no other.
    Dyn(DefId, Args),
    /// The zero-sized type of one function, trait method, or tuple constructor.
    FnDef(DefId, Args),
    FnPtr(Signature),
    /// A closure in the body of a definition, with that definition's arguments.
    Closure(DefId, ClosureId, Args),
    /// A constant argument. It is no type, but stands among them.
    Value(i128),

    // The rest never appear in a monomorphic type.
    /// An index into [`Args`].
    Param(u32, Name),
    /// A trait's associated type, with the trait's arguments.
    Projection(DefId, Args),
    /// An `impl Trait` in a return type, with the function's arguments.
    Opaque(DefId, Args),
    /// An inference variable.
    Var(u32),
}

/// The most nodes that a type may have when written out.
pub(crate) const MAX_TYPE_SIZE: u32 = 8192;

const HAS_PARAM: u8 = 1;
const HAS_PROJECTION: u8 = 2;
const HAS_OPAQUE: u8 = 4;
const HAS_VAR: u8 = 8;

/// Its number in the table, and what is most often asked of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ty {
    number: u32,
    size: u32,
    flags: u8,
}

impl fmt::Debug for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}

impl TyKind {
    /// The types directly inside this one.
    pub fn children(self) -> impl Iterator<Item = Ty> {
        let (many, few): (Args, _) = match self {
            Self::Tuple(args)
            | Self::Adt(_, args)
            | Self::Dyn(_, args)
            | Self::FnDef(_, args)
            | Self::Closure(_, _, args)
            | Self::Projection(_, args)
            | Self::Opaque(_, args) => (args, [None, None]),
            Self::FnPtr(signature) => (signature.inputs, [Some(signature.output), None]),
            Self::Array(element, length) => (Args::NONE, [Some(element), Some(length)]),
            Self::Slice(inner) | Self::Ref(_, inner) | Self::Ptr(_, inner) => {
                (Args::NONE, [Some(inner), None])
            }
            _ => (Args::NONE, [None, None]),
        };
        many.iter().chain(few.into_iter().flatten())
    }
}

impl Ty {
    pub fn new(kind: TyKind) -> Self {
        let mut ty = Self {
            number: TYPES.with_borrow_mut(|types| types.intern(&kind, |&kind| kind)),
            flags: match kind {
                TyKind::Param(..) => HAS_PARAM,
                TyKind::Projection(..) => HAS_PROJECTION,
                TyKind::Opaque(..) => HAS_OPAQUE,
                TyKind::Var(_) => HAS_VAR,
                _ => 0,
            },
            size: 1,
        };
        for child in kind.children() {
            ty.flags |= child.flags;
            ty.size = ty.size.saturating_add(child.size);
        }
        ty
    }

    pub fn kind(self) -> TyKind {
        TYPES.with_borrow(|types| *types.get(self.number))
    }

    pub fn unit() -> Self {
        Self::tuple(&[])
    }

    pub fn bool() -> Self {
        Self::new(TyKind::Bool)
    }

    pub fn never() -> Self {
        Self::new(TyKind::Never)
    }

    pub fn int(int: IntTy) -> Self {
        Self::new(TyKind::Int(int))
    }

    pub fn usize() -> Self {
        Self::int(IntTy::Usize)
    }

    pub fn value(value: i128) -> Self {
        Self::new(TyKind::Value(value))
    }

    pub fn tuple(fields: &[Ty]) -> Self {
        Self::new(TyKind::Tuple(list(fields)))
    }

    pub fn reference(mutability: Mutability, target: Ty) -> Self {
        Self::new(TyKind::Ref(mutability, target))
    }

    /// The one word that names it, if it is a primitive type.
    pub fn primitive_name(self) -> Option<&'static str> {
        Some(match self.kind() {
            TyKind::Bool => "bool",
            TyKind::Char => "char",
            TyKind::Str => "str",
            TyKind::Int(int) => int.name(),
            TyKind::Float(float) => float.name(),
            _ => return None,
        })
    }

    pub fn is_never(self) -> bool {
        matches!(self.kind(), TyKind::Never)
    }

    /// Whether this is a number, a pointer or a function.
    pub fn is_scalar(self) -> bool {
        use TyKind::{Bool, Char, Float, FnDef, FnPtr, Int, Ptr, Ref};
        matches!(
            self.kind(),
            Bool | Char | Int(_) | Float(_) | Ref(..) | Ptr(..) | FnDef(..) | FnPtr(_)
        )
    }

    /// Whether this is plainly a type without a size. A struct that ends in one has none either.
    pub fn is_unsized(self) -> bool {
        matches!(
            self.kind(),
            TyKind::Str | TyKind::Slice(_) | TyKind::Dyn(..)
        )
    }

    /// The target of a reference or raw pointer.
    pub fn pointee(self) -> Option<Ty> {
        match self.kind() {
            TyKind::Ref(_, target) | TyKind::Ptr(_, target) => Some(target),
            _ => None,
        }
    }

    /// The element of an array or slice.
    pub fn element(self) -> Option<Ty> {
        match self.kind() {
            TyKind::Array(element, _) | TyKind::Slice(element) => Some(element),
            _ => None,
        }
    }

    /// The number in a constant argument.
    pub fn as_value(self) -> Option<i128> {
        match self.kind() {
            TyKind::Value(value) => Some(value),
            _ => None,
        }
    }

    /// How many nodes the type has when written out.
    pub fn size(self) -> u32 {
        self.size
    }

    pub fn has_params(self) -> bool {
        self.flags & HAS_PARAM != 0
    }

    pub fn has_projections(self) -> bool {
        self.flags & HAS_PROJECTION != 0
    }

    pub fn has_opaques(self) -> bool {
        self.flags & HAS_OPAQUE != 0
    }

    pub fn has_vars(self) -> bool {
        self.flags & HAS_VAR != 0
    }

    /// Whether the two types are alike, leaving their children aside.
    pub(crate) fn has_shape_of(self, other: Ty) -> bool {
        use TyKind::*;
        match (self.kind(), other.kind()) {
            (Tuple(a), Tuple(b)) => a.len() == b.len(),
            (Array(..), Array(..)) | (Slice(_), Slice(_)) => true,
            (Ref(a, _), Ref(b, _)) | (Ptr(a, _), Ptr(b, _)) => a == b,
            (Adt(a, _), Adt(b, _))
            | (Dyn(a, _), Dyn(b, _))
            | (FnDef(a, _), FnDef(b, _))
            | (Projection(a, _), Projection(b, _))
            | (Opaque(a, _), Opaque(b, _)) => a == b,
            (FnPtr(a), FnPtr(b)) => a.inputs.len() == b.inputs.len(),
            (Closure(a, first, _), Closure(b, second, _)) => (a, first) == (b, second),
            _ => self == other,
        }
    }

    /// The direct children of two types of one shape, side by side.
    pub(crate) fn children_with(self, other: Ty) -> impl Iterator<Item = (Ty, Ty)> {
        self.kind().children().zip(other.kind().children())
    }

    /// Whether this type, or any type inside it, passes `test`.
    pub(crate) fn contains(self, test: &impl Fn(Ty) -> bool) -> bool {
        test(self) || self.kind().children().any(|child| child.contains(test))
    }

    /// As [`Self::map`], for a change that can fail.
    pub(crate) fn try_map<E>(self, mut change: impl FnMut(Ty) -> Result<Ty, E>) -> Result<Ty, E> {
        let mut failure = None;
        let changed = self.map(|child| match failure {
            Some(_) => child,
            None => change(child).unwrap_or_else(|error| {
                failure = Some(error);
                child
            }),
        });
        failure.map_or(Ok(changed), Err)
    }

    /// The same type with each direct child changed.
    pub fn map(self, mut change: impl FnMut(Ty) -> Ty) -> Ty {
        Ty::new(match self.kind() {
            TyKind::Tuple(fields) => TyKind::Tuple(map_list(fields, change)),
            TyKind::Array(element, length) => TyKind::Array(change(element), change(length)),
            TyKind::Slice(element) => TyKind::Slice(change(element)),
            TyKind::Ref(mutability, target) => TyKind::Ref(mutability, change(target)),
            TyKind::Ptr(mutability, target) => TyKind::Ptr(mutability, change(target)),
            TyKind::Adt(def, args) => TyKind::Adt(def, map_list(args, change)),
            TyKind::Dyn(def, args) => TyKind::Dyn(def, map_list(args, change)),
            TyKind::FnDef(def, args) => TyKind::FnDef(def, map_list(args, change)),
            TyKind::FnPtr(signature) => TyKind::FnPtr(signature.map(change)),
            TyKind::Closure(def, id, args) => TyKind::Closure(def, id, map_list(args, change)),
            TyKind::Projection(def, args) => TyKind::Projection(def, map_list(args, change)),
            TyKind::Opaque(def, args) => TyKind::Opaque(def, map_list(args, change)),
            _ => return self,
        })
    }

    /// Replaces each parameter by its argument, without normalising.
    pub fn substitute(self, args: Args) -> Ty {
        match self.kind() {
            _ if !self.has_params() => self,
            TyKind::Param(index, _) => args.get(index as usize).unwrap_or(self),
            _ => self.map(|child| child.substitute(args)),
        }
    }
}

pub fn map_list(types: Args, change: impl FnMut(Ty) -> Ty) -> Args {
    list(&types.iter().map(change).collect::<Vec<_>>())
}

pub(crate) fn try_map_list<E>(
    types: Args,
    change: impl FnMut(Ty) -> Result<Ty, E>,
) -> Result<Args, E> {
    let changed: Result<Vec<Ty>, E> = types.iter().map(change).collect();
    Ok(list(&changed?))
}
