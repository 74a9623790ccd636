//! Where the parts of each type lie in memory, and which types travel as scalars.
//!
//! An enum has a tag of its own even where a payload has bits to spare, because the optimiser can
//! then follow a constant tag from where it is set to where it is tested. The exceptions are the
//! `Option`s whose layout Rust guarantees.

use std::rc::Rc;

use x4k_ir::Type;

use super::{Context, MAX_DEPTH};
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::sources::Span;
use crate::syntax::attributes::Attributes;
use crate::ty::{Args, IntTy, Ty, TyKind};

/// A few generic types that hold each other can stand for exponentially many.
const MAX_TYPES: usize = 20_000;

/// The most scalars that a value may have and still travel in registers.
pub const MAX_LEAVES: usize = 4;
/// Neither RAM nor the asset bank holds more.
const MAX_BYTES: u64 = 2 << 20;

/// A scalar inside a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leaf {
    pub offset: u32,
    pub ty: Type,
}

impl Leaf {
    pub fn end(self) -> u32 {
        self.offset + self.ty.bytes()
    }

    pub fn moved(self, by: u32) -> Self {
        let offset = self.offset + by;
        Self { offset, ..self }
    }
}

/// How a value's variant is told. A tag lies at offset 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// Only this variant can exist.
    Only(usize),
    /// The discriminant itself.
    Stored(IntTy),
    /// An `Option` whose payload starts with a scalar that is never zero.
    ZeroIsNone(Type),
}

/// How the fields of a type are placed.
#[derive(Clone, Copy)]
enum Order {
    Free,
    /// The last field may have no size.
    LastStays,
    Declared,
    /// As declared, without padding.
    Packed,
    /// All at the start.
    Overlaid,
}

#[derive(Clone, Copy, Debug)]
pub struct FieldLayout {
    pub ty: Ty,
    pub offset: u32,
}

#[derive(Debug)]
pub struct VariantLayout {
    /// By declared position.
    pub fields: Vec<FieldLayout>,
    pub discriminant: i128,
    pub is_inhabited: bool,
}

#[derive(Debug)]
pub struct Layout {
    pub size: u32,
    pub align: u32,
    /// In order of offset, for a type that travels as scalars.
    pub leaves: Option<Vec<Leaf>>,
    /// One for a struct, tuple or closure, and none for a scalar or an array.
    pub variants: Vec<VariantLayout>,
    pub tag: Tag,
    pub is_inhabited: bool,
    pub has_cell: bool,
    pub is_union: bool,
}

impl Layout {
    pub fn of_scalars(types: &[Type]) -> Self {
        let mut size = 0;
        let mut place = |&ty: &Type| {
            let offset = size;
            size += ty.bytes();
            Leaf { offset, ty }
        };
        Self {
            leaves: Some(types.iter().map(&mut place).collect()),
            size,
            align: size.clamp(1, 2),
            variants: Vec::new(),
            tag: Tag::Only(0),
            is_inhabited: true,
            has_cell: false,
            is_union: false,
        }
    }

    pub fn is_in_memory(&self) -> bool {
        self.leaves.is_none()
    }

    /// None for a type that lives in memory.
    pub fn leaves(&self) -> &[Leaf] {
        self.leaves.as_deref().unwrap_or_default()
    }

    /// The leaf that marks a variant, and what it holds.
    pub fn tag_of(&self, variant: usize) -> Option<(Type, u32)> {
        match self.tag {
            Tag::Stored(int) => {
                let bits = self.variants[variant].discriminant as u32;
                Some((int_type(int), bits & int_type(int).mask()))
            }
            Tag::ZeroIsNone(ty) if variant == 0 => Some((ty, 0)),
            _ => None,
        }
    }

    /// Takes in a part that lies at `offset`.
    fn include(&mut self, part: &Self, offset: u32) {
        self.size = self.size.max(offset + part.size);
        self.align = self.align.max(part.align);
        self.has_cell |= part.has_cell;
        self.leaves = self.leaves.take().and_then(|mut leaves| {
            leaves.extend(part.leaves.as_ref()?.iter().map(|leaf| leaf.moved(offset)));
            leaves.sort_unstable();
            leaves.dedup();
            let apart = leaves.is_sorted_by(|a, b| a.end() <= b.offset);
            (apart && leaves.len() <= MAX_LEAVES).then_some(leaves)
        });
    }
}

pub fn int_type(int: IntTy) -> Type {
    match int.bits() {
        8 => Type::I8,
        16 => Type::I16,
        _ => Type::I32,
    }
}

/// The scalars of an integer of any width.
pub fn int_types(int: IntTy) -> &'static [Type] {
    match int.bits() {
        8 => &[Type::I8],
        16 => &[Type::I16],
        bits => &[Type::I32; 4][..bits as usize / 32],
    }
}

/// The integer that stands for an integer, float, `bool` or `char`. Pointers compare like `usize`.
pub fn int_of(ty: Ty) -> IntTy {
    match ty.kind() {
        TyKind::Int(int) => int,
        TyKind::Bool => IntTy::U8,
        TyKind::Float(float) => float.bits(),
        _ => IntTy::Usize,
    }
}

/// The element of an array, slice or `str`.
pub fn element_of(ty: Ty) -> Ty {
    ty.element().unwrap_or_else(|| Ty::int(IntTy::U8))
}

pub fn array_length(ty: Ty) -> Option<u32> {
    match ty.kind() {
        TyKind::Array(_, length) => length.as_value().map(|length| length as u32),
        _ => None,
    }
}

impl Context<'_, '_> {
    pub fn layout(&mut self, ty: Ty, span: Span) -> Result<Rc<Layout>> {
        if let Some(layout) = self.layouts.get(&ty) {
            return Ok(layout.clone());
        }
        if self.depth > MAX_DEPTH {
            return Err(self.program.error_with_help(
                span,
                "this type contains itself, or nests too deeply",
                "refer to other values by an index into an array, or by a reference",
            ));
        }
        if self.layouts.len() > MAX_TYPES {
            let help = "look for generic types that hold each other with ever larger arguments";
            return Err(self.program.error_with_help(
                span,
                "this program has too many types",
                help,
            ));
        }
        let layout = Rc::new(self.deeper(|context| context.compute_layout(ty, span))?);
        self.layouts.insert(ty, layout.clone());
        Ok(layout)
    }

    /// The slice, `str` or trait object that a type is or ends in. A pointer to it then carries a
    /// length or a table.
    pub fn tail(&mut self, mut ty: Ty, span: Span) -> Result<Option<Ty>> {
        for _ in 0..MAX_DEPTH {
            match ty.kind() {
                _ if ty.is_unsized() => return Ok(Some(ty)),
                TyKind::Adt(def, args) if let Some(last) = self.open_field(def)? => {
                    ty = self.monomorphic(last, args, span)?
                }
                _ => break,
            }
        }
        Ok(None)
    }

    /// The declared type of a struct's last field, if that may have no size.
    fn open_field(&self, def: DefId) -> Result<Option<Ty>> {
        let (adt, generics) = (self.program.adt(def)?, self.program.generics(def)?);
        let last = adt
            .variants
            .first()
            .filter(|_| !adt.is_enum)
            .and_then(|only| only.fields.last());
        let Some(last) = last.map(|field| field.ty) else {
            return Ok(None);
        };
        let is_open = |ty: Ty| match ty.kind() {
            TyKind::Param(index, _) => generics.params[index as usize].may_be_unsized,
            _ => ty.is_unsized(),
        };
        let may_be_unsized = match last.kind() {
            TyKind::Adt(inner, args) => {
                self.program.check_stack(self.program.def(def).span)?;
                self.open_field(inner)?
                    .is_some_and(|end| end.substitute(args).contains(&is_open))
            }
            TyKind::Projection(..) => last.contains(&is_open),
            _ => is_open(last),
        };
        Ok(may_be_unsized.then_some(last))
    }

    /// That of a type without a size is of the part before its tail, or as if a slice were empty.
    fn compute_layout(&mut self, ty: Ty, span: Span) -> Result<Layout> {
        Ok(match ty.kind() {
            TyKind::Bool | TyKind::Char | TyKind::Int(_) | TyKind::Float(_) => {
                Layout::of_scalars(int_types(int_of(ty)))
            }
            TyKind::Ref(_, target) | TyKind::Ptr(_, target)
                if let Some(tail) = self.tail(target, span)? =>
            {
                let is_object = matches!(tail.kind(), TyKind::Dyn(..));
                Layout::of_scalars(&[Type::Ptr, if is_object { Type::Ptr } else { Type::I32 }])
            }
            TyKind::Slice(_) | TyKind::Str => {
                let element = self.layout(element_of(ty), span)?;
                Layout {
                    leaves: None,
                    align: element.align,
                    has_cell: element.has_cell,
                    ..Layout::of_scalars(&[])
                }
            }
            TyKind::Dyn(..) => Layout {
                leaves: None,
                has_cell: true,
                ..Layout::of_scalars(&[])
            },
            TyKind::Ref(..) | TyKind::Ptr(..) | TyKind::FnPtr(_) => {
                Layout::of_scalars(&[Type::Ptr])
            }
            TyKind::FnDef(..) => Layout::of_scalars(&[]),
            TyKind::Never => Layout {
                is_inhabited: false,
                ..Layout::of_scalars(&[])
            },
            TyKind::Array(element, _) => self.array_layout(ty, element, span)?,
            TyKind::Tuple(fields) => self.record_layout(ty, &fields.all(), span)?,
            TyKind::Closure(def, closure, args) => {
                let captures = self.bodies.captures(def)?;
                let fields = captures[closure].fields.iter();
                let fields = fields.map(|field| self.monomorphic(field.stored_type(), args, span));
                let fields = fields.collect::<Result<Vec<_>>>()?;
                self.record_layout(ty, &fields, span)?
            }
            TyKind::Adt(def, args) => self.adt_layout(ty, def, args, span)?,
            _ => {
                let shown = self.program.show(ty);
                return Err(self.program.error_with_help(
                    span,
                    format!("the size of `{shown}` is not known at compile time"),
                    "put it behind a reference",
                ));
            }
        })
    }

    fn check_size(&self, ty: Ty, bytes: u64, span: Span) -> Result<u32> {
        if bytes > MAX_BYTES {
            let shown = self.program.show(ty);
            let message = format!(
                "`{shown}` takes {bytes} bytes, and no value may take more than {MAX_BYTES}"
            );
            return Err(self.program.error(span, message));
        }
        Ok(bytes as u32)
    }

    fn array_layout(&mut self, ty: Ty, element: Ty, span: Span) -> Result<Layout> {
        let length = array_length(ty).unwrap_or(0);
        let element = self.layout(element, span)?;
        let mut layout = Layout {
            size: self.check_size(ty, u64::from(element.size) * u64::from(length), span)?,
            align: element.align,
            is_inhabited: element.is_inhabited || length == 0,
            ..Layout::of_scalars(&[])
        };
        for index in 0..length.min(MAX_LEAVES as u32 + 1) {
            layout.include(&element, index * element.size);
        }
        Ok(layout)
    }

    fn record_layout(&mut self, ty: Ty, fields: &[Ty], span: Span) -> Result<Layout> {
        let mut layout = Layout::of_scalars(&[]);
        let variant = self.place_fields(ty, &mut layout, fields, 0, Order::Free, span)?;
        layout.is_inhabited = variant.is_inhabited;
        layout.variants.push(variant);
        layout.size = layout.size.next_multiple_of(layout.align);
        Ok(layout)
    }

    fn adt_layout(&mut self, ty: Ty, def: DefId, args: Args, span: Span) -> Result<Layout> {
        let adt = self.program.adt(def)?;
        let attributes = self.program.def(def).attributes;
        let (mut variants, mut inhabited) = (Vec::new(), Vec::new());
        for (index, variant) in adt.variants.iter().enumerate() {
            let (mut fields, mut is_inhabited) = (Vec::new(), true);
            for field in &variant.fields {
                let field = self.monomorphic(field.ty, args, span)?;
                is_inhabited &= self.layout(field, span)?.is_inhabited;
                fields.push(field);
            }
            variants.push(fields);
            inhabited.extend(is_inhabited.then_some(index));
        }
        let discriminants = match adt.is_enum {
            true => self.program.discriminants(def)?,
            false => Rc::from([0]),
        };

        let keeps_order = attributes.repr_c || attributes.repr_int.is_some();
        let mut layout = if let Some(payload) = self.never_zero_payload(def, args, span)? {
            let tag = Tag::ZeroIsNone(payload);
            Layout {
                tag,
                ..Layout::of_scalars(&[])
            }
        } else if adt.is_enum && (inhabited.len() > 1 || keeps_order) {
            let int = tag_int(&attributes, &discriminants);
            let tag = Tag::Stored(int);
            Layout {
                tag,
                ..Layout::of_scalars(&[int_type(int)])
            }
        } else {
            let tag = Tag::Only(inhabited.first().copied().unwrap_or(0));
            Layout {
                tag,
                ..Layout::of_scalars(&[])
            }
        };
        let start = layout.size;
        let order = match self.open_field(def)? {
            _ if attributes.is_union => Order::Overlaid,
            _ if attributes.is_packed => Order::Packed,
            _ if keeps_order => Order::Declared,
            Some(_) => Order::LastStays,
            None => Order::Free,
        };
        for (fields, &discriminant) in variants.iter().zip(discriminants.iter()) {
            let variant = self.place_fields(ty, &mut layout, fields, start, order, span)?;
            layout.variants.push(VariantLayout {
                discriminant,
                ..variant
            });
        }
        if attributes.is_packed {
            layout.align = 1;
        }
        if (attributes.is_packed || attributes.is_union) && layout.size > 0 {
            (layout.leaves, layout.is_union) = (None, attributes.is_union);
        }
        let multiple = layout.align.max(attributes.repr_align.unwrap_or(1));
        let size = u64::from(layout.size).next_multiple_of(multiple.into());
        layout.size = self.check_size(ty, size, span)?;
        layout.align = multiple.min(2);
        // A `MaybeUninit` is a union in Rust.
        layout.is_inhabited = !inhabited.is_empty()
            || attributes.is_union
            || self.program.is_lang(def, Lang::MaybeUninit);
        layout.has_cell |= self.program.is_lang(def, Lang::UnsafeCell);
        Ok(layout)
    }

    /// The scalar in an `Option` that cannot be zero. No object lies at address 0, where the
    /// vectors are.
    fn never_zero_payload(&mut self, def: DefId, args: Args, span: Span) -> Result<Option<Type>> {
        if !self.program.is_lang(def, Lang::Option) {
            return Ok(None);
        }
        let is_never_zero = match args.at(0).kind() {
            TyKind::Adt(payload, _) => {
                self.program.is_lang(payload, Lang::NonZero)
                    && self.layout(args.at(0), span)?.size <= 4
                    || self.program.is_lang(payload, Lang::NonNull)
            }
            kind => matches!(kind, TyKind::Ref(..) | TyKind::FnPtr(_)),
        };
        let payload = self.layout(args.at(0), span)?;
        Ok(payload
            .leaves()
            .first()
            .filter(|_| is_never_zero)
            .map(|leaf| leaf.ty))
    }

    /// Arrays come first, smallest first, since indexed addressing reaches only 127 bytes. Words
    /// follow and then bytes, but a field of odd size moves up where that saves padding.
    fn place_fields(
        &mut self,
        ty: Ty,
        whole: &mut Layout,
        types: &[Ty],
        start: u32,
        order: Order,
        span: Span,
    ) -> Result<VariantLayout> {
        let layouts = types.iter().map(|&field| self.layout(field, span));
        let layouts = layouts.collect::<Result<Vec<_>>>()?;
        let mut waiting: Vec<usize> = (0..types.len()).collect();
        let movable = match order {
            Order::Free => types.len(),
            Order::LastStays => types.len() - 1,
            _ => 0,
        };
        waiting[..movable].sort_by_key(|&field| match types[field].kind() {
            TyKind::Array(..) => (0, layouts[field].size),
            _ => (1, 2 - layouts[field].align),
        });
        let mut fields: Vec<_> = types
            .iter()
            .map(|&ty| FieldLayout { ty, offset: 0 })
            .collect();
        let mut end = start;
        while let Some(&first) = waiting.first() {
            let would_pad = first < movable && !end.is_multiple_of(layouts[first].align);
            let fills_gap = |&field: &usize| field < movable && layouts[field].size % 2 == 1;
            let filler = would_pad.then(|| waiting.iter().position(fills_gap));
            let field = waiting.remove(filler.flatten().unwrap_or(0));
            let offset = match order {
                Order::Overlaid => 0,
                Order::Packed => end,
                _ => end.next_multiple_of(layouts[field].align),
            };
            end = self.check_size(ty, u64::from(offset + layouts[field].size), span)?;
            fields[field].offset = offset;
            whole.include(&layouts[field], offset);
        }
        Ok(VariantLayout {
            fields,
            discriminant: 0,
            is_inhabited: layouts.iter().all(|layout| layout.is_inhabited),
        })
    }
}

fn tag_int(attributes: &Attributes, discriminants: &[i128]) -> IntTy {
    let holds_all = |int: &IntTy| discriminants.iter().all(|&value| int.wrap(value) == value);
    let narrowest = [IntTy::U8, IntTy::I8, IntTy::U16, IntTy::I16]
        .into_iter()
        .find(holds_all);
    let chosen = narrowest.filter(|_| !attributes.repr_c);
    attributes.repr_int.or(chosen).unwrap_or(IntTy::I32)
}
