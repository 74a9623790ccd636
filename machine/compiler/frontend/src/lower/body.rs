//! The state of lowering one function: its frames, locals and temporaries.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use x4k_ir::{FuncId, Function, Op, Signature, Slot, SlotData, Table, Terminator, Type, Value};

use super::Context;
use super::builder::{Builder, Flow, Join, Scalars, reached};
use super::constants::Source;
use super::instances::Instance;
use super::layout::Layout;
use super::origins::Scope;
use super::place::{Address, Location, Place};
use super::uses::Facts;
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::sources::Span;
use crate::tree::{Body, ExprId, ExprKind, LabelId, LocalId};
use crate::ty::Ty;

/// Where a `break` or `return` goes, and where its value does if that lives in memory.
#[derive(Clone, Copy)]
pub struct Exit {
    pub join: Join,
    pub destination: Option<Address>,
}

/// A body being lowered: the function's own, or one that is expanded at a call.
pub struct Frame {
    pub instance: Instance,
    pub facts: Rc<Facts>,
    pub scope: Scope,
    pub locals: Table<LocalId, Option<Place>>,
    pub slots: FxHashMap<LocalId, Slot>,
    pub breaks: FxHashMap<LabelId, Exit>,
    pub continues: FxHashMap<LabelId, Join>,
    pub exit: Option<Exit>,
    /// The local that every path returns, which is therefore built in the caller's memory.
    pub returned_local: Option<(LocalId, Address)>,
    pub environment: Option<Place>,
    /// The number of frames around it.
    pub depth: u32,
    /// It is the expression of a constant or static.
    pub checks_overflow: bool,
}

impl Frame {
    pub fn new(context: &mut Context, instance: Instance, facts: Rc<Facts>) -> Self {
        Self {
            instance,
            scope: context.scope(instance.def, instance.closure.is_some()),
            locals: Table::filled(facts.locals.len(), None),
            facts,
            slots: FxHashMap::default(),
            breaks: FxHashMap::default(),
            continues: FxHashMap::default(),
            exit: None,
            returned_local: None,
            environment: None,
            depth: 0,
            checks_overflow: false,
        }
    }
}

pub struct Lowering<'c, 'a, 'host> {
    pub context: &'c mut Context<'a, 'host>,
    pub builder: Builder,
    pub frame: Frame,
    pub span: Span,
    /// The slots in use, oldest first.
    pub live_slots: Vec<Slot>,
}

/// Gives a declared function its body.
pub fn lower_function(
    context: &mut Context,
    instance: Instance,
    empty: Function,
) -> Result<Function> {
    let def = context.program.def(instance.def);
    let is_supplied = context.is_supplied(instance)?;
    let facts = match is_supplied {
        true => Rc::new(Facts::without_body()),
        false => context.facts_of(instance.def, instance.args)?,
    };
    let span = instance
        .closure
        .map_or(def.span, |closure| facts.body.closures[closure].span);
    let signature = context.signature(instance, span)?;
    let mut params = empty.blocks[Function::ENTRY].params.clone().into_iter();
    let mut lowering = Lowering::new(context, instance, facts, empty, span);

    let output = lowering.layout(signature.output)?;
    let result = output.is_in_memory().then(|| params.next()).flatten();
    let destination = result.map(|pointer| Address::new(pointer, output.align));
    if let Some(ty) = instance.closure_type() {
        lowering.frame.environment =
            Some(match lowering.context.has_environment(instance, span)? {
                true => lowering.pointee(ty, &params.by_ref().take(1).collect::<Vec<_>>())?,
                false => Place::values(ty, Vec::new()),
            });
    }
    let mut arguments = Vec::new();
    for &ty in signature.inputs {
        let layout = lowering.layout(ty)?;
        let count = layout.leaves.as_ref().map_or(1, Vec::len);
        let values: Scalars = params.by_ref().take(count).collect();
        arguments.push(match layout.is_in_memory() {
            true => lowering.pointee(ty, &values)?,
            false => Place::values(ty, values),
        });
    }
    let flow = match is_supplied {
        true if lowering
            .context
            .program
            .is_lang(instance.def, Lang::DropInPlace) =>
        {
            lowering.drop_parts(&arguments[0]).map(|()| Vec::new())
        }
        true => lowering.call_instance(instance, None, arguments, signature.output, destination),
        false => lowering.run_body(arguments, destination),
    };
    lowering.finish(flow)
}

/// Makes a function that writes an expression's value through its parameter.
pub fn lower_constant(
    context: &mut Context,
    source: Source,
    checks_overflow: bool,
) -> Result<(FuncId, Ty)> {
    let facts = context.facts_of(source.def, source.args)?;
    let expr = &facts.body.exprs[source.expr];
    let (ty, span) = (
        context.monomorphic(expr.ty, source.args, expr.span)?,
        expr.span,
    );
    let instance = Instance::function(source.def, source.args);
    lower_writer(context, instance, facts, ty, span, |lowering, address| {
        lowering.frame.checks_overflow = checks_overflow;
        lowering.store_into(source.expr, address)
    })
}

/// Makes a function that writes the result of a call without arguments through its parameter.
pub fn lower_constant_call(
    context: &mut Context,
    instance: Instance,
    span: Span,
) -> Result<(FuncId, Ty)> {
    let ty = context.signature(instance, span)?.output;
    let facts = Rc::new(Facts::without_body());
    lower_writer(context, instance, facts, ty, span, |lowering, address| {
        let values = lowering.call_instance(instance, None, Vec::new(), ty, Some(address))?;
        Ok(lowering.store_values(&values, ty, address)?)
    })
}

fn lower_writer(
    context: &mut Context,
    instance: Instance,
    facts: Rc<Facts>,
    ty: Ty,
    span: Span,
    write: impl FnOnce(&mut Lowering, Address) -> Flow<()>,
) -> Result<(FuncId, Ty)> {
    let signature = Signature {
        params: vec![Type::Ptr],
        results: Vec::new(),
    };
    let empty = Function::new("constant".to_owned(), signature);
    let result = Address::new(empty.blocks[Function::ENTRY].params[0], 2);
    let mut lowering = Lowering::new(context, instance, facts, empty, span);
    let flow = write(&mut lowering, result).map(|()| Vec::new());
    let function = lowering.finish(flow)?;
    Ok((context.module.functions.push(function), ty))
}

impl<'c, 'a, 'host> Lowering<'c, 'a, 'host> {
    fn new(
        context: &'c mut Context<'a, 'host>,
        instance: Instance,
        facts: Rc<Facts>,
        function: Function,
        span: Span,
    ) -> Self {
        let frame = Frame::new(context, instance, facts);
        let mut builder = Builder::new(function);
        builder.origin = Some(context.origin(span, frame.scope));
        Self {
            context,
            builder,
            frame,
            span,
            live_slots: Vec::new(),
        }
    }

    fn finish(mut self, flow: Flow<Scalars>) -> Result<Function> {
        if let Some(results) = reached(flow)? {
            self.builder.end(Terminator::Return(results));
        }
        Ok(self.builder.function)
    }

    /// Binds the frame's parameters and lowers its body.
    pub fn run_body(
        &mut self,
        arguments: Vec<Place>,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let body = self.body();
        let (params, value) = match self.frame.instance.closure {
            Some(closure) => (&body.closures[closure].params, body.closures[closure].value),
            None => (&body.params, body.value),
        };
        for (&pat, argument) in params.iter().zip(arguments) {
            self.match_pattern(pat, argument, true, None)?;
        }
        if self.frame.instance.closure.is_none() {
            self.frame.returned_local = self.returned_local(value).zip(destination);
        }
        let join = self.builder.join();
        self.frame.exit = Some(Exit { join, destination });
        let flow = self.expr(value, destination);
        self.builder.arrive_after(join, flow)?;
        self.builder.resume(join)
    }

    fn returned_local(&self, value: ExprId) -> Option<LocalId> {
        let facts = &self.frame.facts;
        let local_of = |expr: ExprId| match facts.body.exprs[expr].kind {
            ExprKind::Local(local) => Some(local),
            _ => None,
        };
        let ExprKind::Block(_, Some(tail)) = facts.body.exprs[value].kind else {
            return None;
        };
        let local = local_of(tail).filter(|&local| self.frame.locals[local].is_none())?;
        facts
            .returned
            .iter()
            .all(|&other| local_of(other) == Some(local))
            .then_some(local)
    }

    pub fn body(&self) -> Rc<Body> {
        self.frame.facts.body.clone()
    }

    pub fn monomorphic(&mut self, ty: Ty) -> Result<Ty> {
        self.context
            .monomorphic(ty, self.frame.instance.args, self.span)
    }

    pub fn type_of(&mut self, expr: ExprId) -> Result<Ty> {
        self.monomorphic(self.frame.facts.body.exprs[expr].ty)
    }

    pub fn layout(&mut self, ty: Ty) -> Result<Rc<Layout>> {
        self.context.layout(ty, self.span)
    }

    pub fn layout_of(&mut self, expr: ExprId) -> Result<Rc<Layout>> {
        let ty = self.type_of(expr)?;
        self.layout(ty)
    }

    /// Does some work with `span` as the origin of its instructions and errors.
    pub fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let origin = Some(self.context.origin(span, self.frame.scope));
        let outer_span = std::mem::replace(&mut self.span, span);
        let outer_origin = std::mem::replace(&mut self.builder.origin, origin);
        let result = work(self);
        (self.span, self.builder.origin) = (outer_span, outer_origin);
        result
    }

    /// Does some work, and then ends the life of every slot that it began.
    pub fn in_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let outer = self.live_slots.len();
        let flow = work(self);
        // A destructor may still look at a temporary that seems to have ended.
        if !self.frame.facts.dropped.is_empty() {
            return flow;
        }
        for slot in self.live_slots.split_off(outer) {
            if flow.is_ok() {
                self.builder.perform(Op::Discard(slot));
            }
        }
        flow
    }

    fn new_slot(&mut self, layout: &Layout, name: &str) -> Slot {
        self.builder.function.slots.push(SlotData {
            bytes: layout.size,
            // An even address lets bytes be filled and copied a word at a time.
            align: layout.size.min(2),
            name: name.to_owned(),
        })
    }

    fn begin_life(&mut self, slot: Slot) -> Address {
        self.builder.perform(Op::Discard(slot));
        self.live_slots.push(slot);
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
        let slot = self.new_slot(layout, "");
        self.begin_life(slot)
    }

    /// Gives a local memory of its own, yet to be filled.
    pub fn allocate_local(&mut self, local: LocalId) -> Result<Address> {
        let declared = self.frame.facts.body.locals[local].clone();
        let ty = self.monomorphic(declared.ty)?;
        let layout = self.context.layout(ty, declared.span)?;
        let address = match self.frame.returned_local {
            Some((returned, address)) if returned == local => address,
            _ if layout.size == 0 => self.nowhere(),
            _ => {
                let known = self.frame.slots.get(&local).copied();
                let slot = known.unwrap_or_else(|| self.new_slot(&layout, declared.name));
                self.frame.slots.insert(local, slot);
                self.begin_life(slot)
            }
        };
        self.frame.locals[local] = Some(Place::memory(ty, address));
        Ok(address)
    }

    /// Binds a local to the value at a place. If nothing else will use that place, it `is_spare`,
    /// and can serve as the local's memory.
    pub fn bind(&mut self, local: LocalId, from: Place, is_spare: bool) -> Result<()> {
        let facts = self.frame.facts.locals[local];
        let is_in_memory = self.layout(from.ty)?.is_in_memory();
        if is_in_memory && is_spare && !facts.has_alternatives {
            self.frame.locals[local] = Some(from);
        } else if is_in_memory || facts.needs_memory {
            let address = self.allocate_local(local)?;
            self.copy_place(&from, address)?;
        } else {
            let at = Location::Values(self.load(&from)?);
            self.frame.locals[local] = Some(Place { at, ..from });
        }
        Ok(())
    }

    pub fn usize(&mut self, value: u32) -> Value {
        self.builder.constant(Type::I32, value)
    }
}
