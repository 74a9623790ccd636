//! Places, and moving values in and out of them.

use x4k_ir::{BinaryOp, Condition, Op, Symbol, Type, Value};

use super::body::Lowering;
use super::builder::{Flow, Scalars};
use super::captures::{self, Step};
use super::layout::{Layout, Leaf, Tag, array_length, element_of, int_type};
use crate::diagnostics::{Reported, Result};
use crate::tree::{ExprId, ExprKind, LocalId};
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
    /// A local from outside the closure, which holds only some parts further along these steps.
    Outside(LocalId, Vec<Step>),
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
}

/// What a place is wanted for, which decides where a temporary goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Address,
    Write,
}

impl Lowering<'_, '_, '_> {
    pub fn place(&mut self, id: ExprId, access: Access) -> Flow<Place> {
        let body = self.body();
        let expr = &body.exprs[id];
        Ok(match expr.kind {
            ExprKind::Local(local) => self.local(local)?,
            ExprKind::Static(def) => {
                let global = self.context.static_global(def)?;
                let base = self.builder.address(Symbol::Global(global));
                let address = Address::new(base, self.context.module.globals[global].align);
                Place::memory(self.type_of(id)?, address)
            }
            ExprKind::Deref(pointer) => {
                let pointer = self.place(pointer, Access::Read)?;
                self.dereference(&pointer)?
            }
            ExprKind::Field(base, field) => {
                let base = self.place(base, access)?;
                self.field(&base, 0, field)?
            }
            ExprKind::Index(base, index) => {
                let base_access = if access == Access::Write {
                    access
                } else {
                    Access::Address
                };
                let base = self.place(base, base_access)?;
                let index = self.scalar(index)?;
                self.at(expr.span, |this| this.checked_element(&base, index))?
            }
            _ => match self.promote(id, access)? {
                Some(place) => place,
                None if access == Access::Read => self.operand(id)?,
                None => self.operand_in_memory(id)?,
            },
        })
    }

    /// Evaluates an expression to a place of its own.
    pub fn operand(&mut self, id: ExprId) -> Flow<Place> {
        let ty = self.type_of(id)?;
        let span = self.frame.facts.body.exprs[id].span;
        match self.context.layout(ty, span)?.is_in_memory() {
            true => self.operand_in_memory(id),
            false => Ok(Place::values(ty, self.expr(id, None)?)),
        }
    }

    pub fn operand_in_memory(&mut self, id: ExprId) -> Flow<Place> {
        let ty = self.type_of(id)?;
        let layout = self.layout(ty)?;
        let address = self.temporary(&layout);
        self.store_into(id, address)?;
        Ok(Place::memory(ty, address))
    }

    pub fn local(&mut self, local: LocalId) -> Result<Place> {
        match &self.frame.locals[local] {
            Some(place) => Ok(place.clone()),
            // The code that gives it a value is never run.
            None if self.frame.facts.dropped.contains(&local) && !self.is_captured(local) => {
                self.allocate_local(local)?;
                self.local(local)
            }
            None => {
                let ty = self.monomorphic(self.frame.facts.body.locals[local].ty)?;
                self.outside(ty, local, Vec::new())
            }
        }
    }

    fn is_captured(&self, local: LocalId) -> bool {
        let captures = self
            .frame
            .instance
            .closure
            .map(|closure| &self.frame.facts.captures[closure]);
        captures.is_some_and(|captures| captures.places.iter().any(|(path, _)| path.local == local))
    }

    /// A part of a local from outside the closure, found in the closure if that is what it holds.
    fn outside(&mut self, ty: Ty, local: LocalId, steps: Vec<Step>) -> Result<Place> {
        let facts = self.frame.facts.clone();
        let is_it = |path: &captures::Path| path.local == local && path.steps == steps;
        if let Some(closure) = self.frame.instance.closure
            && let Some(environment) = self.frame.environment.clone()
            && let captures = &facts.captures[closure]
            && let Some(&(_, index)) = captures.places.iter().find(|(path, _)| is_it(path))
        {
            let field = &captures.fields[index];
            let mut place = self.field(&environment, 0, index)?;
            if field.is_borrowed {
                place = self.dereference(&place)?;
            }
            return self.follow(place, &steps[field.path.steps.len()..]);
        }
        Ok(Place {
            ty,
            at: Location::Outside(local, steps),
        })
    }

    pub fn follow(&mut self, start: Place, steps: &[Step]) -> Result<Place> {
        steps.iter().try_fold(start, |place, step| match *step {
            Step::Field(field) => self.field(&place, 0, field),
            Step::Deref => self.dereference(&place),
        })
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
        if let Location::Outside(local, steps) = &pointer.at {
            return self.outside(ty, *local, [steps, &[Step::Deref][..]].concat());
        }
        let values = self.load(pointer)?;
        self.pointee(ty, &values)
    }

    pub fn field(&mut self, base: &Place, variant: usize, index: usize) -> Result<Place> {
        let field = self.layout(base.ty)?.variants[variant].fields[index];
        if let Location::Outside(local, steps) = &base.at {
            return self.outside(
                field.ty,
                *local,
                [steps, &[Step::Field(index)][..]].concat(),
            );
        }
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
        let Location::Values(values) = &base.at else {
            return Ok(Place::memory(ty, self.address(base)?.plus(offset)));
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

    fn checked_element(&mut self, sequence: &Place, index: Value) -> Flow<Place> {
        let len = self.length(sequence);
        let message = self.context.message("index out of bounds");
        self.builder.check(Condition::LtU, index, len, message)?;
        Ok(self.element(sequence, index)?)
    }

    pub fn element(&mut self, sequence: &Place, index: Value) -> Result<Place> {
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
    pub fn middle(&mut self, sequence: &Place, ty: Ty, before: u32, after: u32) -> Result<Place> {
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
            Location::Outside(..) => Err(self.misused(place)),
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
        let Location::Memory(address) = place.at else {
            return Ok(place.clone());
        };
        let layout = self.layout(place.ty)?;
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
        if let Location::Values(values) = &place.at {
            return Ok(values.clone());
        }
        let (layout, address) = (self.layout(place.ty)?, self.address(place)?);
        let leaves = layout.leaves().iter();
        Ok(leaves
            .map(|leaf| self.load_scalar(address.plus(leaf.offset), leaf.ty))
            .collect())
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
            let from = self.address(from)?;
            self.copy_bytes(from, to, layout.size);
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
