//! The state of lowering one function, and where its locals are.
//!
//! A local that is given one value and is never borrowed is simply that value: its scalars, or a
//! constant. Any other has a slot, which the optimiser may later do without.

use std::rc::Rc;

use x4k_ir::{
    FuncId, Function, Intrinsic, Op, Signature, Slot, SlotData, Table, Terminator, Type, Value,
};

use super::Context;
use super::builder::{Builder, Flow, Scalars, reached};
use super::constants::Source;
use super::instances::Instance;
use super::layout::Layout;
use super::origins::Scope;
use super::place::{Address, Location, Place};
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::mir::{Body, Local, Operand, Part, Role};
use crate::sources::Span;
use crate::ty::Ty;

pub struct Lowering<'c, 'a, 'host> {
    pub context: &'c mut Context<'a, 'host>,
    pub builder: Builder,
    pub instance: Instance,
    pub scope: Scope,
    /// Empty for a function that the compiler writes itself.
    pub body: Rc<Body>,
    /// It is the expression of a constant or static.
    pub checks_overflow: bool,
    pub span: Span,
    /// The locals that are values, or that lie in the caller's memory.
    places: Table<Local, Option<Place>>,
    slots: Table<Local, Option<Slot>>,
}

/// Gives a declared function its body.
pub fn lower_function(
    context: &mut Context,
    instance: Instance,
    empty: Function,
) -> Result<Function> {
    let is_supplied = context.is_supplied(instance)?;
    let part = instance.closure.map_or(Part::Whole, Part::Closure);
    let (body, span) = match is_supplied {
        true => (Rc::default(), context.program.def(instance.def).span),
        false => {
            let body = context.bodies.get(instance.def, part)?;
            let span = body.locals[Body::RESULT].span;
            (body, span)
        }
    };
    let signature = context.signature(instance, span)?;
    let mut params = empty.blocks[Function::ENTRY].params.clone().into_iter();
    let mut lowering = Lowering::new(context, instance, body, empty, span);

    let output = lowering.layout(signature.output)?;
    let result = output.is_in_memory().then(|| params.next()).flatten();
    let destination = result.map(|pointer| Address::new(pointer, output.size.min(2)));
    if let Some(pointer) = result {
        (lowering.builder).perform(Op::Intrinsic(Intrinsic::Unshared, vec![pointer]));
    }
    let mut arguments = Vec::new();
    if let Some(closure) = instance.closure_type() {
        let environment = match lowering.context.has_environment(instance, span)? {
            true => lowering.pointee(closure, params.next().as_slice())?,
            false => Place::values(closure, Vec::new()),
        };
        arguments.push(lowering.borrow(&environment)?);
    }
    for ty in signature.inputs {
        let layout = lowering.layout(ty)?;
        let count = layout.leaves.as_ref().map_or(1, Vec::len);
        let values: Scalars = params.by_ref().take(count).collect();
        arguments.push(match layout.is_in_memory() {
            true => lowering.pointee(ty, &values)?,
            false => Place::values(ty, values),
        });
    }
    let is_glue = || {
        lowering
            .context
            .program
            .is_lang(instance.def, Lang::DropInPlace)
    };
    let flow = match is_supplied {
        true if is_glue() => lowering.drop_parts(&arguments[0]).map(|()| Vec::new()),
        true => lowering.call_instance(instance, None, arguments, signature.output, destination),
        false => lowering.run_body(arguments, destination),
    };
    lowering.finish(flow)
}

/// Makes a function that writes a constant through its parameter.
pub fn lower_constant(
    context: &mut Context,
    source: Source,
    checks_overflow: bool,
) -> Result<(FuncId, Ty)> {
    let body = context.bodies.get(source.def, source.part)?;
    let span = body.locals[Body::RESULT].span;
    let ty = context.monomorphic(body.locals[Body::RESULT].ty, source.args, span)?;
    let instance = Instance::function(source.def, source.args);
    let function = lower_writer(context, instance, body, span, |lowering, address| {
        lowering.checks_overflow = checks_overflow;
        lowering.run_body(Vec::new(), Some(address)).map(drop)
    })?;
    Ok((function, ty))
}

/// Makes a function that writes the result of a call without arguments through its parameter.
pub fn lower_constant_call(
    context: &mut Context,
    instance: Instance,
    span: Span,
) -> Result<(FuncId, Ty)> {
    let ty = context.signature(instance, span)?.output;
    let function = lower_writer(
        context,
        instance,
        Rc::default(),
        span,
        |lowering, address| {
            let values = lowering.call_instance(instance, None, Vec::new(), ty, Some(address))?;
            Ok(lowering.store_values(&values, ty, address)?)
        },
    )?;
    Ok((function, ty))
}

fn lower_writer(
    context: &mut Context,
    instance: Instance,
    body: Rc<Body>,
    span: Span,
    write: impl FnOnce(&mut Lowering, Address) -> Flow<()>,
) -> Result<FuncId> {
    let signature = Signature {
        params: vec![Type::Ptr],
        results: Vec::new(),
    };
    let empty = Function::new("constant".to_owned(), signature);
    let result = Address::new(empty.blocks[Function::ENTRY].params[0], 2);
    let mut lowering = Lowering::new(context, instance, body, empty, span);
    let flow = write(&mut lowering, result).map(|()| Vec::new());
    let function = lowering.finish(flow)?;
    Ok(context.module.functions.push(function))
}

impl<'c, 'a, 'host> Lowering<'c, 'a, 'host> {
    fn new(
        context: &'c mut Context<'a, 'host>,
        instance: Instance,
        body: Rc<Body>,
        function: Function,
        span: Span,
    ) -> Self {
        let mut lowering = Self {
            scope: context.scope(instance.def, instance.closure.is_some()),
            context,
            builder: Builder::new(function),
            instance,
            places: Table::filled(body.locals.len(), None),
            slots: Table::filled(body.locals.len(), None),
            body,
            checks_overflow: false,
            span,
        };
        lowering.move_to(span);
        lowering
    }

    fn finish(mut self, flow: Flow<Scalars>) -> Result<Function> {
        if let Some(results) = reached(flow)? {
            self.builder.end(Terminator::Return(results));
        }
        Ok(self.builder.function)
    }

    /// Gives the result's scalars, unless it has a destination.
    fn run_body(&mut self, arguments: Vec<Place>, destination: Option<Address>) -> Flow<Scalars> {
        if let Some(address) = destination {
            self.places[Body::RESULT] = Some(Place::memory(self.type_of(Body::RESULT)?, address));
        }
        for (param, argument) in self.body.params().zip(arguments) {
            if self.needs_slot(param)? && !self.layout(argument.ty)?.is_in_memory() {
                let place = self.local(param)?;
                let address = self.address(&place)?;
                self.copy_place(&argument, address)?;
            } else {
                self.places[param] = Some(argument);
            }
        }
        self.blocks()?;
        let result = self.local(Body::RESULT)?;
        Ok(if destination.is_some() {
            Vec::new()
        } else {
            self.load(&result)?
        })
    }

    pub fn monomorphic(&mut self, ty: Ty) -> Result<Ty> {
        self.context.monomorphic(ty, self.instance.args, self.span)
    }

    pub fn type_of(&mut self, local: Local) -> Result<Ty> {
        self.monomorphic(self.body.locals[local].ty)
    }

    pub fn layout(&mut self, ty: Ty) -> Result<Rc<Layout>> {
        self.context.layout(ty, self.span)
    }

    /// Makes `span` the origin of instructions and errors.
    pub fn move_to(&mut self, span: Span) {
        self.span = span;
        self.builder.origin = Some(self.context.origin(span, self.scope));
    }

    /// Whether the local is given one value, and may be replaced by it.
    pub fn is_fixed(&mut self, local: Local) -> Result<bool> {
        let usage = self.body.locals[local].usage;
        if usage.changes || usage.borrow.is_some() || self.places[local].is_some() {
            return Ok(false);
        }
        let ty = self.type_of(local)?;
        Ok(!(usage.is_dropped && self.context.needs_drop(ty, self.span)?))
    }

    /// Whether the local cannot be held as scalars.
    pub fn needs_slot(&mut self, local: Local) -> Result<bool> {
        let (ty, span) = (self.type_of(local)?, self.body.locals[local].span);
        Ok(self.context.layout(ty, span)?.is_in_memory()
            || self.body.locals[local].usage.is_indexed
            || !self.is_fixed(local)?)
    }

    /// Replaces a local that [is fixed](Self::is_fixed) by its value.
    pub fn fix(&mut self, local: Local, value: Place) {
        self.places[local] = Some(value);
    }

    pub fn is_constant(&self, local: Local) -> bool {
        matches!(
            self.places[local],
            Some(Place {
                at: Location::Constant(..),
                ..
            })
        )
    }

    pub fn local(&mut self, local: Local) -> Result<Place> {
        if let Some(place) = &self.places[local] {
            return Ok(place.clone());
        }
        let ty = self.type_of(local)?;
        Ok(match self.slot(local)? {
            Some(slot) => Place::memory(ty, self.slot_address(slot)),
            None => Place::values(ty, Vec::new()),
        })
    }

    /// None for a local without bytes.
    fn slot(&mut self, local: Local) -> Result<Option<Slot>> {
        if self.slots[local].is_none() {
            let (ty, data) = (self.type_of(local)?, &self.body.locals[local]);
            let layout = self.context.layout(ty, data.span)?;
            let name = match data.role {
                Role::Variable(name) => name.to_string(),
                _ => String::new(),
            };
            self.slots[local] = (layout.size > 0).then(|| self.new_slot(&layout, name));
        }
        Ok(self.slots[local])
    }

    pub fn begin_life(&mut self, local: Local) -> Result<()> {
        if self.needs_slot(local)? {
            self.slot(local)?;
            self.end_life(local);
        }
        Ok(())
    }

    pub fn end_life(&mut self, local: Local) {
        if let Some(slot) = self.slots[local] {
            self.builder.perform(Op::Discard(slot));
        }
    }

    /// A temporary ends as soon as its value has been taken.
    pub fn release(&mut self, operand: &Operand) {
        if let Operand::Move(place) = operand
            && let Some(local) = place.as_local()
            && self.body.locals[local].role == Role::Temporary
        {
            self.end_life(local);
        }
    }

    fn new_slot(&mut self, layout: &Layout, name: String) -> Slot {
        self.builder.function.slots.push(SlotData {
            bytes: layout.size,
            // An even address lets bytes be filled and copied a word at a time.
            align: layout.size.min(2),
            name,
        })
    }

    fn slot_address(&mut self, slot: Slot) -> Address {
        let base = self.builder.shared(Op::SlotAddress(slot), Type::Ptr);
        Address::new(base, self.builder.function.slots[slot].align)
    }

    /// Where values without bytes are said to be: aligned, and not null.
    pub fn nowhere(&mut self) -> Address {
        Address::new(self.builder.constant(Type::Ptr, 2), 2)
    }

    pub fn temporary(&mut self, layout: &Layout) -> Address {
        if layout.size == 0 {
            return self.nowhere();
        }
        let slot = self.new_slot(layout, String::new());
        self.builder.perform(Op::Discard(slot));
        self.slot_address(slot)
    }

    pub fn usize(&mut self, value: u32) -> Value {
        self.builder.constant(Type::I32, value)
    }
}
