//! Structs, tuples, arrays and constants. The parts of a nested value are all gathered before any
//! is written, so that the constant ones can be written together.

use std::ops::Range;

use x4k_ir::{BinaryOp, Condition, Type, Value};

use super::body::Lowering;
use super::builder::{Flow, Scalars, reached};
use super::initialise::{KnownLeaf, uniform_byte};
use super::layout::{Leaf, MAX_LEAVES, array_length, element_of};
use super::place::{Address, Location, Place};
use crate::diagnostics::Result;
use crate::mir::Rvalue;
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
struct Parts {
    /// Where the value goes, unless it is wanted as scalars.
    destination: Option<Address>,
    known: Vec<KnownLeaf>,
    computed: Vec<(u32, Value)>,
    bulk: Vec<(u32, Bulk)>,
    written: Vec<Range<u32>>,
}

impl Parts {
    fn new(destination: Option<Address>) -> Self {
        Self {
            destination,
            ..Self::default()
        }
    }
}

impl Lowering<'_, '_, '_> {
    /// Builds a value at `destination`, or without one as scalars.
    pub fn aggregate(
        &mut self,
        value: &Rvalue,
        ty: Ty,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let mut parts = Parts::new(destination);
        self.gather(value, ty, 0, &mut parts)?;
        Ok(self.finish_parts(parts, ty)?)
    }

    /// Builds a struct, tuple or closure from the values of its fields.
    pub fn record(
        &mut self,
        ty: Ty,
        fields: &[Place],
        destination: Option<Address>,
    ) -> Result<Scalars> {
        let mut parts = Parts::new(destination);
        for (field, value) in self.layout(ty)?.variants[0].fields.iter().zip(fields) {
            self.add_place(value, field.offset, &mut parts)?;
        }
        self.finish_parts(parts, ty)
    }

    pub fn write_constant(&mut self, constant: &Place, to: Address) -> Result<()> {
        let mut parts = Parts::new(Some(to));
        self.add_place(constant, 0, &mut parts)?;
        self.write_parts(parts, to)
    }

    pub fn constant_scalars(&mut self, constant: &Place) -> Result<Scalars> {
        let mut parts = Parts::new(None);
        if !self.layout(constant.ty)?.is_in_memory() {
            self.add_place(constant, 0, &mut parts)?;
        }
        self.finish_parts(parts, constant.ty)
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

    fn write_parts(&mut self, parts: Parts, address: Address) -> Result<()> {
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

    fn gather(&mut self, value: &Rvalue, ty: Ty, offset: u32, parts: &mut Parts) -> Flow<()> {
        let layout = self.layout(ty)?;
        match value {
            Rvalue::Record {
                variant, fields, ..
            } => {
                if let Some((tag, bits)) = layout.tag_of(*variant) {
                    let tag = self.builder.constant(tag, bits);
                    self.add_value(tag, offset, parts);
                }
                for (field, value) in fields {
                    let field = layout.variants[*variant].fields[*field];
                    self.gather(value, field.ty, offset + field.offset, parts)?;
                }
            }
            Rvalue::Array(elements) => {
                let size = self.layout(element_of(ty))?.size;
                for (index, element) in (0..).zip(elements) {
                    self.gather(element, element_of(ty), offset + index * size, parts)?;
                }
            }
            Rvalue::Repeat(element) => {
                let count = array_length(ty).unwrap_or(0);
                self.gather_repeated(element, element_of(ty), count, offset, parts)?;
            }
            Rvalue::Use(operand) => {
                let place = self.operand(operand)?;
                self.add_place(&place, offset, parts)?;
                if parts.destination.is_some() {
                    self.release(operand);
                }
            }
            _ => {
                let place = self.evaluate(value, ty)?;
                self.add_place(&place, offset, parts)?;
            }
        }
        Ok(())
    }

    fn gather_repeated(
        &mut self,
        value: &Rvalue,
        ty: Ty,
        count: u32,
        offset: u32,
        parts: &mut Parts,
    ) -> Flow<()> {
        let mut element = Parts::new(None);
        self.gather(value, ty, 0, &mut element)?;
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

    fn add_place(&mut self, from: &Place, offset: u32, parts: &mut Parts) -> Result<()> {
        let layout = self.layout(from.ty)?;
        if let Location::Constant(constant, start) = &from.at {
            let bytes = &constant.bytes[*start as usize..][..layout.size as usize];
            if layout.size > MAX_LISTED_BYTES && bytes.iter().any(|&byte| byte != bytes[0]) {
                let stored = Place::memory(from.ty, self.address(from)?);
                return self.add_place(&stored, offset, parts);
            }
            for known in self.known_leaves(constant, (from.ty, *start))? {
                let offset = known.leaf.offset - start + offset;
                parts.known.push(KnownLeaf {
                    leaf: Leaf {
                        offset,
                        ..known.leaf
                    },
                    ..known
                });
            }
        } else if !layout.is_in_memory() {
            for (leaf, value) in layout.leaves().iter().zip(self.load(from)?) {
                self.add_value(value, offset + leaf.offset, parts);
            }
        } else if let Some(address) = parts.destination {
            parts.written.push(offset..offset + layout.size);
            self.copy_place(from, address.plus(offset))?;
        } else {
            parts.bulk.push((offset, Bulk::Copy(from.clone())));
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
