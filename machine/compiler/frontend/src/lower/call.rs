//! Calls. An argument that lives in memory is passed by pointer, and the callee may change it.

use x4k_ir::{Callee, Op, Value};

use super::body::{Frame, Lowering};
use super::builder::{Flow, Scalars};
use super::instances::Instance;
use super::layout::element_of;
use super::place::{Access, Address, Place, memory_destination};
use super::uses::patterns_in;
use crate::defs::{DefKind, InlineHint};
use crate::diagnostics::Result;
use crate::graph::CrateId;
use crate::lang::Lang;
use crate::tree::{ExprId, ExprKind, PatKind};
use crate::ty::{Mutability, Ty, TyKind, list};

/// A function of `core` with no more expressions than this, and at most one call, is expanded at
/// its calls. The optimiser would inline it too, but takes longer.
const MAX_EXPANDED_SIZE: usize = 9;
const MAX_EXPANSION_DEPTH: u32 = 16;

impl Lowering<'_, '_, '_> {
    pub fn call(
        &mut self,
        callee: ExprId,
        args: &[ExprId],
        output: Ty,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        // What is only known to be `FnOnce` is called on a copy. Other closures come borrowed.
        let mut callee = self.operand(callee)?;
        while let TyKind::Ref(..) = callee.ty.kind() {
            callee = self.dereference(&callee)?;
        }
        if let TyKind::FnPtr(_) | TyKind::Dyn(..) = callee.ty.kind() {
            let callee = self.settled_callee(callee)?;
            let arguments = args
                .iter()
                .map(|&arg| self.operand(arg))
                .collect::<Flow<_>>()?;
            return self.call_value(callee, arguments, output, destination);
        }
        let instance = self.context.instance_of(callee.ty, self.span)?;
        let mut environment = None;
        if self.context.has_environment(instance, self.span)? {
            environment = Some(self.reference(&callee)?[0]);
        }
        let argument = |(position, &arg)| self.argument(instance, position, arg);
        let arguments = args.iter().enumerate().map(argument).collect::<Flow<_>>()?;
        self.call_instance(instance, environment, arguments, output, destination)
    }

    /// A function pointer is read before the arguments are evaluated.
    fn settled_callee(&mut self, callee: Place) -> Result<Place> {
        match callee.ty.kind() {
            TyKind::FnPtr(_) => Ok(Place::values(callee.ty, self.load(&callee)?)),
            _ => Ok(callee),
        }
    }

    /// Calls anything that can be called, with arguments that nothing else will use.
    pub fn call_value(
        &mut self,
        mut callee: Place,
        arguments: Vec<Place>,
        output: Ty,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        while let TyKind::Ref(..) = callee.ty.kind() {
            callee = self.dereference(&callee)?;
        }
        match callee.ty.kind() {
            TyKind::FnPtr(_) => {
                let target = Callee::Indirect(self.load(&callee)?[0]);
                self.emit_call(target, None, arguments, output, destination)
            }
            TyKind::Dyn(..) => self.call_object(&callee, arguments, output, destination),
            _ => {
                let instance = self.context.instance_of(callee.ty, self.span)?;
                let has_environment = self.context.has_environment(instance, self.span)?;
                let environment = has_environment
                    .then(|| self.reference(&callee))
                    .transpose()?;
                self.call_instance(
                    instance,
                    environment.map(|pointer| pointer[0]),
                    arguments,
                    output,
                    destination,
                )
            }
        }
    }

    /// Evaluates an argument, without a copy where the callee cannot tell.
    fn argument(&mut self, callee: Instance, position: usize, arg: ExprId) -> Flow<Place> {
        let layout = self.layout_of(arg)?;
        if layout.is_in_memory() {
            let is_fixed = match self.root_local(arg) {
                Some(local) => !self.frame.facts.locals[local].changes,
                None => self.is_made_of_constants(arg),
            };
            if self.is_given_away(arg)?
                || is_fixed && !layout.has_cell && self.only_reads(callee, position)?
            {
                return self.place(arg, Access::Read);
            }
        }
        self.operand(arg)
    }

    /// Whether the expression moves a local out of its own slot for good.
    fn is_given_away(&mut self, arg: ExprId) -> Result<bool> {
        let body = self.body();
        let ExprKind::Local(local) = body.exprs[arg].kind else {
            return Ok(false);
        };
        let ty = body.exprs[arg].ty;
        Ok(self.frame.slots.contains_key(&local)
            && !self.frame.facts.locals[local].is_replaced
            && !ty.has_opaques()
            && !self
                .context
                .program
                .may_be_copy(self.frame.instance.def, ty))
    }

    fn only_reads(&mut self, callee: Instance, position: usize) -> Result<bool> {
        let attributes = self.context.program.def(callee.def).attributes;
        if self.context.is_supplied(callee)? {
            return Ok(attributes.intrinsic);
        }
        let facts = self.context.facts_of(callee.def, callee.args)?;
        let body = &facts.body;
        let params = callee
            .closure
            .map_or(&body.params, |closure| &body.closures[closure].params);
        let program = self.context.program;
        let may_compare =
            program.reveals_addresses.get() && program.def(callee.def).krate == CrateId::MAIN;
        Ok(
            !patterns_in(body, params[position]).any(|kind| match *kind {
                PatKind::Binding { local, by_ref, .. } => {
                    let local = facts.locals[local];
                    local.changes
                        || by_ref == Some(Mutability::Mutable)
                        || may_compare && (local.needs_memory || by_ref.is_some())
                }
                _ => false,
            }),
        )
    }

    pub fn call_instance(
        &mut self,
        instance: Instance,
        environment: Option<Value>,
        arguments: Vec<Place>,
        output: Ty,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let def = self.context.program.def(instance.def);
        if instance.closure.is_none() {
            if def.attributes.intrinsic {
                return self.intrinsic(def.name, instance.args, &arguments, output, destination);
            }
            if self
                .context
                .program
                .is_virtual(instance.def, instance.args, self.span)?
            {
                return self.call_virtual(instance, arguments, output, destination);
            }
            if let Some(number) = def.attributes.firmware {
                return self.emit_call(
                    Callee::Firmware(number),
                    None,
                    arguments,
                    output,
                    destination,
                );
            }
            if def.attributes.interrupt {
                let message =
                    "an interrupt handler cannot be called; only its address can be taken";
                return Err(self.context.program.error(self.span, message).into());
            }
            if def.kind != DefKind::Function || def.krate == CrateId::CORE {
                let facts = self.context.facts_of(instance.def, instance.args)?;
                let is_tiny = facts.expr_count <= MAX_EXPANDED_SIZE
                    && facts.call_count <= 1
                    && !facts.has_loop;
                let is_wanted = is_tiny || def.attributes.inline == InlineHint::Always;
                if is_wanted && self.frame.depth < MAX_EXPANSION_DEPTH {
                    let frame = Frame::new(self.context, instance, facts);
                    let destination = memory_destination(&*self.layout(output)?, destination);
                    return self.expand(frame, arguments, destination);
                }
            }
        }
        let function = self.context.declare(instance, self.span)?;
        self.emit_call(
            Callee::Direct(function),
            environment,
            arguments,
            output,
            destination,
        )
    }

    /// Calls a function of `core` that has one generic argument, and whose result is not in memory.
    pub fn call_core(&mut self, item: Lang, ty: Ty, arguments: Vec<Place>) -> Flow<Scalars> {
        let function = TyKind::FnDef(self.context.program.lang(item)?, list(&[ty]));
        let instance = self.context.instance_of(Ty::new(function), self.span)?;
        let output = self.context.signature(instance, self.span)?.output;
        self.call_instance(instance, None, arguments, output, None)
    }

    /// Calls a method of one of `core`'s traits that takes only its receiver.
    pub fn call_method(&mut self, item: Lang, implementor: Ty, receiver: Place) -> Flow<Place> {
        let method = TyKind::FnDef(self.context.program.lang(item)?, list(&[implementor]));
        let instance = self.context.instance_of(Ty::new(method), self.span)?;
        let output = self.context.signature(instance, self.span)?.output;
        if output == implementor
            && output == receiver.ty
            && self.context.program.def(instance.def).krate == CrateId::CORE
        {
            // An iterator is its own `into_iter`.
            return Ok(receiver);
        }
        let layout = self.layout(output)?;
        let destination = layout.is_in_memory().then(|| self.temporary(&layout));
        let values = self.call_instance(instance, None, vec![receiver], output, destination)?;
        Ok(
            destination.map_or(Place::values(output, values), |address| {
                Place::memory(output, address)
            }),
        )
    }

    fn expand(
        &mut self,
        mut frame: Frame,
        arguments: Vec<Place>,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        frame.depth = self.frame.depth + 1;
        frame.scope.inlined_at = self.builder.origin;
        let caller = std::mem::replace(&mut self.frame, frame);
        let flow = self.in_scope(|this| this.run_body(arguments, destination));
        self.frame = caller;
        flow
    }

    pub fn emit_call(
        &mut self,
        callee: Callee,
        environment: Option<Value>,
        arguments: Vec<Place>,
        output: Ty,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let output = self.layout(output)?;
        let result = memory_destination(&output, destination).map(|address| self.pointer(address));
        let mut values: Scalars = result.into_iter().chain(environment).collect();
        for argument in &arguments {
            values.extend(match self.layout(argument.ty)?.is_in_memory() {
                true => self.reference(argument)?,
                false => self.load(argument)?,
            });
        }
        let types: Vec<_> = output.leaves().iter().map(|leaf| leaf.ty).collect();
        let results = self.builder.emit_many(Op::Call(callee, values), &types);
        if output.is_inhabited {
            Ok(results)
        } else {
            Err(self.builder.leave(None))
        }
    }

    /// Whether `target = value` can hand the target to a call as the place for its result, because
    /// nothing that the callee is given can lead there.
    pub fn can_build_in_place(&mut self, target: ExprId, value: ExprId) -> Result<bool> {
        let body = self.body();
        let ExprKind::Call(callee, args) = &body.exprs[value].kind else {
            return Ok(false);
        };
        let ty = self.type_of(value)?;
        let is_direct = matches!(body.exprs[*callee].kind, ExprKind::Function);
        if !is_direct || !self.layout(ty)?.is_in_memory() || !self.is_exclusive(target) {
            return Ok(false);
        }
        for &arg in args {
            let arg = self.type_of(arg)?;
            let is_harmless = match arg.kind() {
                TyKind::Ref(_, pointee) if !self.context.program.reveals_addresses.get() => {
                    let (pointee, ty) = (innermost(pointee), innermost(ty));
                    !self.layout(pointee)?.has_pointer
                        && !self.holds(pointee, ty)?
                        && !self.holds(ty, pointee)?
                }
                _ => !self.layout(arg)?.has_pointer,
            };
            if !is_harmless {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a place is in a local, or behind a `&mut` that a local holds for good.
    fn is_exclusive(&self, place: ExprId) -> bool {
        let exprs = &self.frame.facts.body.exprs;
        match exprs[place].kind {
            ExprKind::Local(_) => true,
            ExprKind::Field(base, _) => self.is_exclusive(base),
            ExprKind::Deref(pointer) => {
                matches!(exprs[pointer].ty.kind(), TyKind::Ref(..))
                    && self
                        .root_local(pointer)
                        .is_some_and(|local| !self.frame.facts.locals[local].changes)
            }
            _ => false,
        }
    }

    /// Whether a value of type `whole` may have one of type `part` among its bytes.
    fn holds(&mut self, whole: Ty, part: Ty) -> Result<bool> {
        let mut seen = vec![whole];
        let mut next = 0;
        while let Some(&ty) = seen.get(next) {
            for field in self
                .layout(ty)?
                .variants
                .iter()
                .flat_map(|variant| &variant.fields)
            {
                let field = innermost(field.ty);
                if !seen.contains(&field) {
                    seen.push(field);
                }
            }
            next += 1;
        }
        Ok(seen.contains(&part))
    }
}

/// What arrays and slices come down to.
fn innermost(mut ty: Ty) -> Ty {
    while ty.element().is_some() || ty.kind() == TyKind::Str {
        ty = element_of(ty);
    }
    ty
}
