//! Values without a size: trait objects with their tables, and structs that end in one or a slice.
//!
//! A table has an entry only for what the program asks of some object of its type. So a method
//! that is never called through an object costs nothing.

use rustc_hash::FxHashMap;
use x4k_ir::{
    BinaryOp, Callee, Condition, Global, GlobalId, Relocation, Section, Symbol, Type, Value,
};

use super::Context;
use super::body::Lowering;
use super::builder::{Flow, Scalars, reached};
use super::instances::Instance;
use super::layout::{FieldLayout, array_length, element_of};
use super::place::{Address, Place};
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::sources::Span;
use crate::ty::{Args, Mutability, Ty, TyKind, list};

/// One long word of a table.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    /// With its trait's arguments after `Self`.
    Method(DefId, Args),
    /// The call of a `dyn Fn`, with the tuple of its arguments and its result.
    Call(Ty, Ty),
    /// Null where there is nothing to drop.
    Drop,
    Size,
    Align,
    /// The same value's table as an object of this other type.
    Upcast(Ty),
}

#[derive(Default)]
struct Object {
    entries: Vec<Entry>,
    /// For each type that is seen as this object.
    tables: Vec<(Ty, GlobalId)>,
}

#[derive(Default)]
pub struct Objects {
    by_type: FxHashMap<Ty, Object>,
    type_ids: FxHashMap<Ty, u32>,
}

impl Objects {
    pub fn is_table(&self, id: GlobalId) -> bool {
        (self.by_type.values()).any(|object| object.tables.iter().any(|&(_, table)| table == id))
    }

    pub fn type_id(&mut self, ty: Ty) -> u32 {
        let next = self.type_ids.len() as u32;
        *self.type_ids.entry(ty).or_insert(next)
    }
}

impl Context<'_, '_> {
    fn table(&mut self, object: Ty, concrete: Ty, span: Span) -> Result<GlobalId> {
        let known = self.objects.by_type.entry(object).or_default();
        if let Some(&(_, table)) = known.tables.iter().find(|&&(ty, _)| ty == concrete) {
            return Ok(table);
        }
        let (shown, seen_as) = (self.program.show(concrete), self.program.show(object));
        let table = self.module.globals.push(Global {
            name: format!("<{shown} as {seen_as}>::{{table}}"),
            section: Section::Constant,
            bytes: Vec::new(),
            align: 2,
            relocations: Vec::new(),
        });
        known.tables.push((concrete, table));
        for (index, entry) in known.entries.clone().into_iter().enumerate() {
            self.write_entry((concrete, table), index, entry, span)?;
        }
        Ok(table)
    }

    /// Where an entry lies in each table of an object. A new one is added to them all.
    fn entry_offset(&mut self, object: Ty, entry: Entry, span: Span) -> Result<u32> {
        let known = self.objects.by_type.entry(object).or_default();
        if let Some(index) = known.entries.iter().position(|&other| other == entry) {
            return Ok(4 * index as u32);
        }
        let index = known.entries.len();
        known.entries.push(entry);
        for table in known.tables.clone() {
            self.write_entry(table, index, entry, span)?;
        }
        Ok(4 * index as u32)
    }

    fn write_entry(
        &mut self,
        (ty, table): (Ty, GlobalId),
        index: usize,
        entry: Entry,
        span: Span,
    ) -> Result<()> {
        let (number, symbol) = match entry {
            Entry::Method(def, args) => (
                0,
                Some(self.function_for(def, &[&[ty], &*args.all()].concat(), span)?),
            ),
            Entry::Call(inputs, output) => {
                let def = self.program.lang(Lang::CallWith)?;
                (
                    0,
                    Some(self.function_for(def, &[ty, inputs, output], span)?),
                )
            }
            Entry::Drop if self.needs_drop(ty, span)? => (
                0,
                Some(self.function_for(self.program.lang(Lang::DropInPlace)?, &[ty], span)?),
            ),
            Entry::Drop => (0, None),
            Entry::Size => (self.layout(ty, span)?.size, None),
            Entry::Align => (self.layout(ty, span)?.align, None),
            Entry::Upcast(other) => (0, Some(Symbol::Global(self.table(other, ty, span)?))),
        };
        let (table, start) = (&mut self.module.globals[table], 4 * index);
        table.bytes.resize(table.bytes.len().max(start + 4), 0);
        table.bytes[start..start + 4].copy_from_slice(&number.to_be_bytes());
        let offset = start as u32;
        (table.relocations).extend(symbol.map(|symbol| Relocation { offset, symbol }));
        table
            .relocations
            .sort_by_key(|relocation| relocation.offset);
        Ok(())
    }

    fn function_for(&mut self, def: DefId, args: &[Ty], span: Span) -> Result<Symbol> {
        let instance = self.instance_of(Ty::new(TyKind::FnDef(def, list(args))), span)?;
        self.declare_by_address(instance, span)
            .map(Symbol::Function)
    }
}

impl Lowering<'_, '_, '_> {
    fn read_entry(&mut self, object: Ty, table: Value, entry: Entry) -> Result<Value> {
        let offset = self.context.entry_offset(object, entry, self.span)?;
        let is_number = matches!(entry, Entry::Size | Entry::Align);
        let ty = if is_number { Type::I32 } else { Type::Ptr };
        Ok(self.load_scalar(Address::new(table, 2).plus(offset), ty))
    }

    /// The scalars of a pointer, or of a struct around one, as one of type `target`.
    pub fn unsize(&mut self, pointer: &Place, target: Ty) -> Result<Scalars> {
        let (Some(mut from), Some(mut to)) = (pointer.ty.pointee(), target.pointee()) else {
            let mut fields = Vec::new();
            for (index, wanted) in self.layout(target)?.variants[0].fields.iter().enumerate() {
                let field = self.field(pointer, 0, index)?;
                fields.push(match field.ty == wanted.ty {
                    true => field,
                    false => Place::values(wanted.ty, self.unsize(&field, wanted.ty)?),
                });
            }
            return self.record(target, &fields, None);
        };
        while let TyKind::Adt(..) = to.kind() {
            let mut last = |ty| {
                self.layout(ty).map(|whole| {
                    whole.variants[0]
                        .fields
                        .last()
                        .map_or(Ty::never(), |field| field.ty)
                })
            };
            (from, to) = (last(from)?, last(to)?);
        }
        let values = self.load(pointer)?;
        let extent = match (&values[..], to.kind()) {
            (&[_, table], _) if from == to => table,
            (&[_, table], _) => self.read_entry(from, table, Entry::Upcast(to))?,
            (_, TyKind::Dyn(..)) => {
                let table = self.context.table(to, from, self.span)?;
                self.builder.address(Symbol::Global(table))
            }
            _ => self.usize(array_length(from).unwrap_or_default()),
        };
        Ok(vec![values[0], extent])
    }

    /// Calls an entry of an object's table, with the object's address before `arguments`.
    fn call_entry(
        &mut self,
        object: &Place,
        entry: Entry,
        arguments: &[Place],
        output: Ty,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let pointer = self.reference(object)?;
        let function = self.read_entry(object.ty, pointer[1], entry)?;
        let receiver = Place::values(
            Ty::reference(Mutability::Mutable, Ty::unit()),
            vec![pointer[0]],
        );
        let arguments = [&[receiver], arguments].concat();
        self.emit_call(
            Callee::Indirect(function),
            None,
            arguments,
            output,
            destination,
        )
    }

    pub fn call_virtual(
        &mut self,
        method: Instance,
        arguments: Vec<Place>,
        output: Ty,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let object = self.dereference(&arguments[0])?;
        let entry = Entry::Method(method.def, method.args.split_at(1).1);
        self.call_entry(&object, entry, &arguments[1..], output, destination)
    }

    /// Calls a `dyn Fn` or a `dyn FnMut`.
    pub fn call_object(
        &mut self,
        object: &Place,
        arguments: Vec<Place>,
        output: Ty,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let inputs = Ty::tuple(&Vec::from_iter(
            arguments.iter().map(|argument| argument.ty),
        ));
        let layout = self.layout(inputs)?;
        let address = layout.is_in_memory().then(|| self.temporary(&layout));
        let values = self.record(inputs, &arguments, address)?;
        let packed = Place::of_result(inputs, values, address);
        self.call_entry(
            object,
            Entry::Call(inputs, output),
            &[packed],
            output,
            destination,
        )
    }

    /// The other side of [`Self::call_object`].
    pub fn call_unpacked(
        &mut self,
        callee: &Place,
        packed: &Place,
        output: Ty,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let fields = 0..self.layout(packed.ty)?.variants[0].fields.len();
        let arguments = fields
            .map(|index| self.field(packed, 0, index))
            .collect::<Result<_>>()?;
        self.call_value(callee.clone(), arguments, output, destination)
    }

    pub fn drop_object(&mut self, object: &Place) -> Flow<()> {
        let (table, done) = (self.reference(object)?[1], self.builder.join());
        let function = self.read_entry(object.ty, table, Entry::Drop)?;
        let is_null = self.builder.compare_with(Condition::Eq, function, 0);
        if reached(self.builder.leave_if(is_null, true, done))?.is_some() {
            let flow = self.call_entry(object, Entry::Drop, &[], Ty::unit(), None);
            self.builder.arrive_after(done, flow)?;
        }
        self.builder.resume(done).map(drop)
    }

    /// The alignment of a value without a size, whose pointer carries `extent`.
    pub fn dynamic_align(&mut self, ty: Ty, extent: Value) -> Result<Value> {
        let align = self.layout(ty)?.align;
        match self.context.tail(ty, self.span)? {
            Some(tail) if align == 1 && matches!(tail.kind(), TyKind::Dyn(..)) => {
                self.read_entry(tail, extent, Entry::Align)
            }
            _ => Ok(self.usize(align)),
        }
    }

    /// Rounds a number of bytes up to an alignment of 1 or 2.
    fn round_up(&mut self, bytes: Value, align: Value) -> Value {
        let mask = self.builder.binary_with(BinaryOp::Sub, align, 1);
        if self.builder.bits_of(mask) == Some(0) {
            return bytes;
        }
        let padding = self.builder.binary(BinaryOp::And, bytes, mask);
        self.builder.binary(BinaryOp::Add, bytes, padding)
    }

    /// Where the last field of a struct without a size begins.
    pub fn tail_offset(&mut self, field: FieldLayout, extent: Value) -> Result<Value> {
        let offset = self.usize(field.offset);
        if field.offset.is_multiple_of(2) {
            return Ok(offset);
        }
        let align = self.dynamic_align(field.ty, extent)?;
        Ok(self.round_up(offset, align))
    }

    pub fn dynamic_size(&mut self, ty: Ty, extent: Value) -> Result<Value> {
        let layout = self.layout(ty)?;
        if let TyKind::Dyn(..) = ty.kind() {
            return self.read_entry(ty, extent, Entry::Size);
        }
        let Some(&last) = layout.variants.first().and_then(|only| only.fields.last()) else {
            let size = self.layout(element_of(ty))?.size;
            return Ok(self.builder.binary_with(BinaryOp::Mul, extent, size));
        };
        let (offset, size) = (
            self.tail_offset(last, extent)?,
            self.dynamic_size(last.ty, extent)?,
        );
        let end = self.builder.binary(BinaryOp::Add, offset, size);
        let align = self.dynamic_align(ty, extent)?;
        Ok(self.round_up(end, align))
    }
}
