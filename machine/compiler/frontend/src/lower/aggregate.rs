//! Structs, tuples, arrays and constants. The parts of a nested value are all gathered before any
//! is written, so that the constant ones can be written together.

use std::ops::Range;

use x4k_ir::{BinaryOp, Condition, Type, Value};

use super::body::Lowering;
use super::builder::{Flow, Scalars, reached};
use super::constants::Constant;
use super::initialise::{KnownLeaf, uniform_byte};
use super::layout::{Leaf, MAX_LEAVES, array_length, element_of};
use super::place::{Access, Address, Location, Place};
use crate::diagnostics::Result;
use crate::tree::{ExprId, ExprKind};
use crate::ty::{IntTy, Ty};

/// The most bytes of a constant or a repeated element that are listed scalar by scalar.
const MAX_LISTED_BYTES: u32 = 4096;
/// More computed scalars than this are written at once, so that they do not crowd the registers.
const MAX_HELD_VALUES: usize = 6;

/// A part that is written by a copy or a loop.
enum Bulk {
    Copy(Place),
    Repeat(Place, u32),
}

/// The parts of a value, by offset.
#[derive(Default)]
pub struct Parts {
    /// Where the value goes, if parts may be written there before all are evaluated.
    destination: Option<Address>,
    known: Vec<KnownLeaf>,
    computed: Vec<(u32, Value)>,
    bulk: Vec<(u32, Bulk)>,
    written: Vec<Range<u32>>,
}

impl Lowering<'_, '_, '_> {
    /// Builds a value at `destination`, or without one as scalars.
    pub fn aggregate(&mut self, id: ExprId, destination: Option<Address>) -> Flow<Scalars> {
        let mut parts = Parts {
            destination,
            ..Parts::default()
        };
        self.gather(id, 0, &mut parts)?;
        let ty = self.type_of(id)?;
        Ok(self.finish_parts(parts, ty)?)
    }

    /// Builds a closure from the values of its fields.
    pub fn record(
        &mut self,
        ty: Ty,
        fields: &[Place],
        destination: Option<Address>,
    ) -> Result<Scalars> {
        let mut parts = Parts {
            destination,
            ..Parts::default()
        };
        for (field, value) in self.layout(ty)?.variants[0].fields.iter().zip(fields) {
            self.add_place(value, field.offset, &mut parts)?;
        }
        self.finish_parts(parts, ty)
    }

    /// Evaluates all of a value without writing it, since it may read the place that it goes to.
    pub fn gather_apart(&mut self, id: ExprId) -> Flow<Parts> {
        let mut parts = Parts::default();
        self.gather(id, 0, &mut parts)?;
        Ok(parts)
    }

    fn finish_parts(&mut self, parts: Parts, ty: Ty) -> Result<Scalars> {
        if let Some(address) = parts.destination {
            return self.write_parts(parts, address).map(|()| Vec::new());
        }
        let value = |leaf: &Leaf| {
            let computed = parts
                .computed
                .iter()
                .find(|&&(offset, _)| offset == leaf.offset);
            match (
                computed,
                parts.known.iter().find(|known| known.leaf == *leaf),
            ) {
                (Some(&(_, value)), _) => value,
                (_, Some(known)) => self.builder.materialise(known.value, leaf.ty),
                _ => self.builder.undefined(leaf.ty),
            }
        };
        let layout = self.context.layout(ty, self.span)?;
        Ok(layout.leaves().iter().map(value).collect())
    }

    pub fn write_parts(&mut self, parts: Parts, address: Address) -> Result<()> {
        self.write_known(parts.known, &parts.written, address);
        for (offset, value) in parts.computed {
            self.store_scalar(value, address.plus(offset));
        }
        for (offset, bulk) in parts.bulk {
            match bulk {
                Bulk::Copy(from) => self.copy_place(&from, address.plus(offset))?,
                Bulk::Repeat(element, count) => {
                    self.write_repeated(&element, count, address.plus(offset))?
                }
            }
        }
        Ok(())
    }

    fn gather(&mut self, id: ExprId, offset: u32, parts: &mut Parts) -> Flow<()> {
        let body = self.body();
        let ty = self.type_of(id)?;
        let layout = self.context.layout(ty, body.exprs[id].span)?;
        match &body.exprs[id].kind {
            ExprKind::Construct {
                variant,
                fields,
                base,
            } => {
                if let Some((tag, bits)) = layout.tag_of(*variant) {
                    let tag = self.builder.constant(tag, bits);
                    self.add_value(tag, offset, parts);
                }
                let placed = &layout.variants[*variant].fields;
                for &(field, value) in fields {
                    self.gather(value, offset + placed[field].offset, parts)?;
                }
                if let Some(base) = *base {
                    let is_missing =
                        |&field: &usize| fields.iter().all(|&(given, _)| given != field);
                    self.gather_base(base, (0..placed.len()).filter(is_missing), offset, parts)?;
                }
            }
            ExprKind::Array(elements) => {
                let size = self.layout(element_of(ty))?.size;
                for (index, &element) in (0..).zip(elements) {
                    self.gather(element, offset + index * size, parts)?;
                }
            }
            &ExprKind::Repeat(element) => {
                self.gather_repeated(element, array_length(ty).unwrap_or(0), offset, parts)?;
            }
            _ if let Some(constant) = self.known_value(id)? => {
                self.add_constant(&constant, (ty, 0), offset, parts)?;
            }
            _ if let Some(address) = parts.destination.filter(|_| layout.is_in_memory()) => {
                self.expr(id, Some(address.plus(offset)))?;
                parts.written.push(offset..offset + layout.size);
            }
            _ => {
                let value = self.operand(id)?;
                self.add_own_place(value, offset, parts)?;
            }
        }
        Ok(())
    }

    /// The fields that `..base` supplies.
    fn gather_base(
        &mut self,
        base: ExprId,
        fields: impl Iterator<Item = usize>,
        offset: u32,
        parts: &mut Parts,
    ) -> Flow<()> {
        let layout = self.layout_of(base)?;
        let placed = &layout.variants[0].fields;
        if let Some(constant) = self.known_value(base)? {
            for field in fields.map(|field| placed[field]) {
                self.add_constant(&constant, (field.ty, field.offset), offset, parts)?;
            }
            return Ok(());
        }
        let base = self.place(base, Access::Read)?;
        for field in fields {
            let value = self.field(&base, 0, field)?;
            self.add_place(&value, offset + placed[field].offset, parts)?;
        }
        Ok(())
    }

    fn gather_repeated(
        &mut self,
        id: ExprId,
        count: u32,
        offset: u32,
        parts: &mut Parts,
    ) -> Flow<()> {
        let element = self.gather_apart(id)?;
        let ty = self.type_of(id)?;
        let layout = self.layout(ty)?;
        let size = layout.size * count;
        if size == 0 {
            return Ok(());
        }
        let is_known = element.computed.is_empty() && element.bulk.is_empty();
        let byte = uniform_byte(&element.known).filter(|_| is_known);
        let is_plain = is_known && (byte.is_some() || layout.leaves().len() == 1);
        let is_tiny =
            !layout.is_in_memory() && layout.leaves().len() * count as usize <= MAX_LEAVES;
        if is_tiny || is_plain && size <= MAX_LISTED_BYTES {
            for start in (0..count).map(|index| offset + index * layout.size) {
                let known = element.known.iter();
                parts.known.extend(known.map(|known| KnownLeaf {
                    leaf: known.leaf.moved(start),
                    ..*known
                }));
                parts.computed.extend(
                    element
                        .computed
                        .iter()
                        .map(|&(at, value)| (start + at, value)),
                );
            }
            return Ok(());
        }
        let repeated = if let Some(byte) = byte {
            let byte = self.builder.constant(Type::I8, byte.into());
            Bulk::Repeat(Place::values(Ty::int(IntTy::U8), vec![byte]), size)
        } else if layout.is_in_memory() {
            let address = self.temporary(&layout);
            self.write_parts(element, address)?;
            Bulk::Repeat(Place::memory(ty, address), count)
        } else {
            Bulk::Repeat(Place::values(ty, self.finish_parts(element, ty)?), count)
        };
        parts.bulk.push((offset, repeated));
        Ok(())
    }

    fn write_repeated(&mut self, element: &Place, count: u32, first: Address) -> Result<()> {
        let layout = self.layout(element.ty)?;
        if let (Location::Values(values), [leaf]) = (&element.at, layout.leaves())
            && leaf.ty.bytes() == layout.size
        {
            self.fill(first, values[0], count);
            return Ok(());
        }
        let align = if layout.size.is_multiple_of(2) {
            first.align()
        } else {
            1
        };
        let initial = [self.pointer(first), self.usize(count)];
        let (start, state) = self.builder.begin_loop(&initial);
        self.copy_place(element, Address::new(state[0], align))?;
        let next = self.builder.offset_by(state[0], layout.size);
        let left = self.builder.binary_with(BinaryOp::Sub, state[1], 1);
        let (done, is_done) = (
            self.builder.join(),
            self.builder.compare_with(Condition::Eq, left, 0),
        );
        reached(self.builder.leave_if(is_done, true, done))?;
        self.builder.repeat(start, vec![next, left]);
        reached(self.builder.resume(done)).map(drop)
    }

    /// Adds the part of a constant with some type and offset, as if the constant began at `start`.
    fn add_constant(
        &mut self,
        constant: &Constant,
        part: (Ty, u32),
        start: u32,
        parts: &mut Parts,
    ) -> Result<()> {
        let (ty, offset) = part;
        let layout = self.layout(ty)?;
        if layout.size > MAX_LISTED_BYTES
            && constant.bytes.iter().any(|&byte| byte != constant.bytes[0])
        {
            let from = Place::memory(ty, self.constant_address(constant, 2).plus(offset));
            parts.bulk.push((start + offset, Bulk::Copy(from)));
            return Ok(());
        }
        for known in self.known_leaves(constant, part)? {
            parts.known.push(KnownLeaf {
                leaf: known.leaf.moved(start),
                ..known
            });
        }
        Ok(())
    }

    /// Adds the present value of a place, which may change before the parts are written.
    fn add_place(&mut self, from: &Place, offset: u32, parts: &mut Parts) -> Result<()> {
        let layout = self.layout(from.ty)?;
        if !layout.is_in_memory() {
            return self.add_own_place(from.clone(), offset, parts);
        }
        if let Some(address) = parts.destination {
            parts.written.push(offset..offset + layout.size);
            return self.copy_place(from, address.plus(offset));
        }
        let copy = self.temporary(&layout);
        self.copy_place(from, copy)?;
        self.add_own_place(Place::memory(from.ty, copy), offset, parts)
    }

    fn add_own_place(&mut self, from: Place, offset: u32, parts: &mut Parts) -> Result<()> {
        let layout = self.layout(from.ty)?;
        if layout.is_in_memory() {
            parts.bulk.push((offset, Bulk::Copy(from)));
            return Ok(());
        }
        for (leaf, value) in layout.leaves().iter().zip(self.load(&from)?) {
            self.add_value(value, offset + leaf.offset, parts);
        }
        Ok(())
    }

    fn add_value(&mut self, value: Value, offset: u32, parts: &mut Parts) {
        let leaf = Leaf {
            offset,
            ty: self.builder.ty(value),
        };
        if let Some(value) = self.builder.known(value) {
            parts.known.push(KnownLeaf { leaf, value });
        } else if let Some(address) = parts
            .destination
            .filter(|_| parts.computed.len() >= MAX_HELD_VALUES)
        {
            self.store_scalar(value, address.plus(offset));
            parts.written.push(offset..leaf.end());
        } else {
            parts.computed.push((offset, value));
        }
    }
}
