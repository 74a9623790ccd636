//! Places, and moving values in and out of them.

use std::rc::Rc;

use x4k_ir::{BinaryOp, Condition, Op, Symbol, Type, Value};

use super::body::Lowering;
use super::builder::Scalars;
use super::constants::Constant;
use super::layout::{Layout, Leaf, Tag, array_length, element_of, int_type};
use crate::diagnostics::{Reported, Result};
use crate::mir::{self, Base, Projection};
use crate::ty::{IntTy, Mutability, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    base: Value,
    offset: u32,
    base_align: u32,
}

impl Address {
    pub fn new(base: Value, base_align: u32) -> Self {
        Self {
            base,
            offset: 0,
            base_align,
        }
    }

    pub fn plus(self, bytes: u32) -> Self {
        Self {
            offset: self.offset.wrapping_add(bytes),
            ..self
        }
    }

    pub fn align(self) -> u32 {
        if self.offset.is_multiple_of(2) {
            self.base_align
        } else {
            1
        }
    }
}

#[derive(Clone, Debug)]
pub enum Location {
    /// A value that never changes, as its scalars.
    Values(Scalars),
    Memory(Address),
    /// A value without a size, with its tail's length or table.
    Unsized(Address, Value),
    /// At an offset in a constant, which is stored only if its address is needed.
    Constant(Rc<Constant>, u32),
}

#[derive(Clone, Debug)]
pub struct Place {
    /// Monomorphic.
    pub ty: Ty,
    pub at: Location,
}

impl Place {
    pub fn values(ty: Ty, values: Scalars) -> Self {
        Self {
            ty,
            at: Location::Values(values),
        }
    }

    pub fn memory(ty: Ty, address: Address) -> Self {
        Self {
            ty,
            at: Location::Memory(address),
        }
    }

    pub fn constant(constant: Rc<Constant>) -> Self {
        Self {
            ty: constant.ty,
            at: Location::Constant(constant, 0),
        }
    }

    /// The outcome of what gives its scalars, or else builds its value at a destination.
    pub fn of_result(ty: Ty, values: Scalars, destination: Option<Address>) -> Self {
        destination.map_or(Self::values(ty, values), |address| {
            Self::memory(ty, address)
        })
    }
}

impl Lowering<'_, '_, '_> {
    pub fn place(&mut self, place: &mir::Place) -> Result<Place> {
        let base = self.base(place.base)?;
        (place.projections.iter())
            .try_fold(base, |base, &projection| self.project(&base, projection))
    }

    pub fn base(&mut self, base: Base) -> Result<Place> {
        let def = match base {
            Base::Local(local) => return self.local(local),
            Base::Static(def) => def,
        };
        let global = self.context.static_global(def)?;
        let base = self.builder.address(Symbol::Global(global));
        let address = Address::new(base, self.context.module.globals[global].align);
        Ok(Place::memory(
            self.monomorphic(self.context.program.type_of(def)?)?,
            address,
        ))
    }

    pub fn project(&mut self, base: &Place, projection: Projection) -> Result<Place> {
        let index = match projection {
            Projection::Deref => return self.dereference(base),
            Projection::Field { variant, field, .. } => return self.field(base, variant, field),
            Projection::Middle { before, after, ty } => {
                let ty = self.monomorphic(ty)?;
                return self.middle(base, ty, before, after);
            }
            Projection::Index(index) => {
                let index = self.local(index)?;
                self.load(&index)?[0]
            }
            Projection::Element(index) => self.usize(index),
            Projection::FromEnd(count) => {
                let len = self.length(base);
                self.builder.binary_with(BinaryOp::Sub, len, count)
            }
        };
        self.element(base, index)
    }

    /// The place that a pointer's scalars lead to.
    pub fn pointee(&mut self, ty: Ty, pointer: &[Value]) -> Result<Place> {
        let address = Address::new(pointer[0], self.layout(ty)?.align);
        let at = match pointer.get(1) {
            Some(&len) => Location::Unsized(address, len),
            None => Location::Memory(address),
        };
        Ok(Place { ty, at })
    }

    pub fn dereference(&mut self, pointer: &Place) -> Result<Place> {
        let ty = pointer.ty.pointee().ok_or_else(|| self.misused(pointer))?;
        let values = self.load(pointer)?;
        self.pointee(ty, &values)
    }

    pub fn field(&mut self, base: &Place, variant: usize, index: usize) -> Result<Place> {
        let field = self.layout(base.ty)?.variants[variant].fields[index];
        if let Location::Unsized(address, extent) = base.at
            && self.context.tail(field.ty, self.span)?.is_some()
        {
            let offset = self.tail_offset(field, extent)?;
            let start = self.pointer(address);
            let start = self.builder.offset(start, offset);
            return self.pointee(field.ty, &[start, extent]);
        }
        self.part(base, field.ty, field.offset)
    }

    /// The value of type `ty` at a fixed offset in a place.
    pub fn part(&mut self, base: &Place, ty: Ty, offset: u32) -> Result<Place> {
        let values = match &base.at {
            Location::Values(values) => values,
            Location::Constant(constant, start) => {
                let at = Location::Constant(constant.clone(), start + offset);
                return Ok(Place { ty, at });
            }
            _ => return Ok(Place::memory(ty, self.address(base)?.plus(offset))),
        };
        let (whole, part) = (self.layout(base.ty)?, self.layout(ty)?);
        let value_at = |leaf: &Leaf| {
            let index = whole.leaves().binary_search(&leaf.moved(offset));
            index
                .map(|index| values[index])
                .map_err(|_| self.misused(base))
        };
        Ok(Place::values(
            ty,
            part.leaves().iter().map(value_at).collect::<Result<_>>()?,
        ))
    }

    pub fn length(&mut self, sequence: &Place) -> Value {
        match sequence.at {
            Location::Unsized(_, len) => len,
            _ => self.usize(array_length(sequence.ty).unwrap_or(0)),
        }
    }

    fn element(&mut self, sequence: &Place, index: Value) -> Result<Place> {
        let ty = element_of(sequence.ty);
        let size = self.layout(ty)?.size;
        if let Some(index) = self.builder.bits_of(index) {
            return self.part(sequence, ty, index.wrapping_mul(size));
        }
        let first = self.address(sequence)?;
        let bytes = self.builder.binary_with(BinaryOp::Mul, index, size);
        let base = self.pointer(first);
        let align = if size.is_multiple_of(2) {
            first.align()
        } else {
            1
        };
        Ok(Place::memory(
            ty,
            Address::new(self.builder.offset(base, bytes), align),
        ))
    }

    /// What is left of an array or slice without some elements at each end.
    fn middle(&mut self, sequence: &Place, ty: Ty, before: u32, after: u32) -> Result<Place> {
        let offset = before * self.layout(element_of(ty))?.size;
        let Location::Unsized(first, len) = sequence.at else {
            return self.part(sequence, ty, offset);
        };
        let len = self.builder.binary_with(BinaryOp::Sub, len, before + after);
        Ok(Place {
            ty,
            at: Location::Unsized(first.plus(offset), len),
        })
    }

    /// The discriminant of a value, and the type that it is held in.
    pub fn discriminant(&mut self, place: &Place) -> Result<(Value, IntTy)> {
        let layout = self.layout(place.ty)?;
        let mut first_leaf = |ty| match &place.at {
            Location::Values(values) => Ok(values[0]),
            &Location::Constant(ref constant, offset) => Ok(self
                .builder
                .materialise(constant.read(Leaf { offset, ty }), ty)),
            _ => self
                .address(place)
                .map(|address| self.load_scalar(address, ty)),
        };
        Ok(match layout.tag {
            Tag::Stored(int) => (first_leaf(int_type(int))?, int),
            Tag::ZeroIsNone(ty) => {
                let payload = first_leaf(ty)?;
                (
                    self.builder.compare_with(Condition::Ne, payload, 0),
                    IntTy::U8,
                )
            }
            Tag::Only(variant) => {
                let only = layout
                    .variants
                    .get(variant)
                    .map_or(0, |only| only.discriminant);
                (self.builder.constant(Type::I32, only as u32), IntTy::I32)
            }
        })
    }

    /// Puts the value in a temporary if it is not in memory.
    pub fn address(&mut self, place: &Place) -> Result<Address> {
        match &place.at {
            Location::Memory(address) | Location::Unsized(address, _) => Ok(*address),
            Location::Values(values) => {
                let layout = self.layout(place.ty)?;
                let address = self.temporary(&layout);
                self.store_values(values, place.ty, address)?;
                Ok(address)
            }
            Location::Constant(constant, offset) => {
                Ok(self.constant_address(constant)?.plus(*offset))
            }
        }
    }

    pub fn pointer(&mut self, address: Address) -> Value {
        self.builder.offset_by(address.base, address.offset)
    }

    /// A reference to the place, with a length if it needs one.
    pub fn borrow(&mut self, place: &Place) -> Result<Place> {
        let aligned = self.aligned(place)?;
        let values = self.reference(&aligned)?;
        Ok(Place::values(
            Ty::reference(Mutability::Shared, place.ty),
            values,
        ))
    }

    /// The place, or a copy if it is a misaligned field of a packed struct. Only derives borrow those.
    pub fn aligned(&mut self, place: &Place) -> Result<Place> {
        if let Location::Values(_) | Location::Unsized(..) = place.at {
            return Ok(place.clone());
        }
        let (layout, address) = (self.layout(place.ty)?, self.address(place)?);
        if address.align() >= layout.align {
            return Ok(place.clone());
        }
        let copy = self.temporary(&layout);
        self.copy_bytes(address, copy, layout.size);
        Ok(Place::memory(place.ty, copy))
    }

    /// Room for a word or a long on its way to or from an odd address, where the 68000 cannot reach it.
    fn staging(&mut self, address: Address, ty: Type) -> Option<Address> {
        (address.align() == 1 && ty != Type::I8).then(|| self.temporary(&Layout::of_scalars(&[ty])))
    }

    pub fn reference(&mut self, place: &Place) -> Result<Scalars> {
        let address = self.address(place)?;
        let mut values = vec![self.pointer(address)];
        if let Location::Unsized(_, len) = place.at {
            values.push(len);
        }
        Ok(values)
    }

    pub fn load_scalar(&mut self, mut address: Address, ty: Type) -> Value {
        if let Some(staging) = self.staging(address, ty) {
            self.copy_bytes(address, staging, ty.bytes());
            address = staging;
        }
        let address = self.pointer(address);
        self.builder.emit(
            Op::Load {
                address,
                volatile: false,
            },
            ty,
        )
    }

    pub fn store_scalar(&mut self, value: Value, address: Address) {
        let ty = self.builder.ty(value);
        if let Some(staging) = self.staging(address, ty) {
            self.store_scalar(value, staging);
            self.copy_bytes(staging, address, ty.bytes());
        } else if !self.builder.is_undefined(value) {
            let address = self.pointer(address);
            self.builder.perform(Op::Store {
                address,
                value,
                volatile: false,
            });
        }
    }

    pub fn load(&mut self, place: &Place) -> Result<Scalars> {
        match &place.at {
            Location::Values(values) => return Ok(values.clone()),
            Location::Constant(..) => return self.constant_scalars(place),
            _ => {}
        }
        let (layout, address) = (self.layout(place.ty)?, self.address(place)?);
        let leaves = layout.leaves().iter();
        Ok(leaves
            .map(|leaf| self.load_scalar(address.plus(leaf.offset), leaf.ty))
            .collect())
    }

    /// The present value, if its type travels as scalars.
    pub fn loaded(&mut self, place: Place) -> Result<Place> {
        match self.layout(place.ty)?.is_in_memory() {
            true => Ok(place),
            false => Ok(Place::values(place.ty, self.load(&place)?)),
        }
    }

    pub fn store_values(&mut self, values: &[Value], ty: Ty, address: Address) -> Result<()> {
        for (leaf, &value) in self.layout(ty)?.leaves().iter().zip(values) {
            self.store_scalar(value, address.plus(leaf.offset));
        }
        Ok(())
    }

    pub fn copy_bytes(&mut self, from: Address, to: Address, bytes: u32) {
        if from != to && bytes > 0 {
            let align = from.align().min(to.align());
            let (from, to) = (self.pointer(from), self.pointer(to));
            self.builder.perform(Op::Copy {
                to,
                from,
                bytes,
                align,
            });
        }
    }

    pub fn copy_place(&mut self, from: &Place, to: Address) -> Result<()> {
        if let Location::Constant(..) = from.at {
            return self.write_constant(from, to);
        }
        let values = self.take(from, Some(to))?;
        self.store_values(&values, from.ty, to)
    }

    /// Yields a place's value as an expression does: as scalars, or else into `destination`.
    pub fn take(&mut self, from: &Place, destination: Option<Address>) -> Result<Scalars> {
        if let Location::Unsized(..) = from.at {
            return Err(self.context.program.report_unsized(from.ty, self.span));
        }
        let layout = self.layout(from.ty)?;
        if let Some(to) = memory_destination(&layout, destination) {
            if let Location::Constant(..) = from.at {
                self.write_constant(from, to)?;
            } else {
                let from = self.address(from)?;
                self.copy_bytes(from, to, layout.size);
            }
            return Ok(Vec::new());
        }
        self.load(from)
    }

    fn misused(&self, place: &Place) -> Reported {
        let shown = self.context.program.show(place.ty);
        let message = format!("internal compiler error: a place of type `{shown}` is misused");
        self.context.program.error(self.span, message)
    }
}

pub fn memory_destination(layout: &Layout, destination: Option<Address>) -> Option<Address> {
    destination.filter(|_| layout.is_in_memory())
}
