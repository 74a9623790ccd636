//! Calls. An argument that lives in memory is passed by pointer, and the callee may change it. Such
//! a result is built in a slot of the caller's, or else where its own result goes.

use x4k_ir::{Callee, Op, Value};

use super::body::Lowering;
use super::builder::{Flow, Scalars};
use super::instances::Instance;
use super::place::{Address, Location, Place, memory_destination};
use crate::lang::Lang;
use crate::mir::Operand;
use crate::ty::{Ty, TyKind, list};

impl Lowering<'_, '_, '_> {
    pub fn call(
        &mut self,
        callee: &Operand,
        arguments: &[Operand],
        output: Ty,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let (mut function, mut is_left_over) = (self.argument(callee)?, false);
        if let TyKind::Closure(def, closure, _) = function.ty.kind() {
            function = Place::memory(function.ty, self.address(&function)?);
            // A closure that moves something out of itself drops the rest too.
            is_left_over = !self.context.bodies.captures(def)?[closure].is_called_once;
        }
        let arguments = arguments.iter().map(|argument| self.argument(argument));
        let arguments = arguments.collect::<Flow<_>>()?;
        let results = self.call_value(function.clone(), arguments, output, destination)?;
        if is_left_over && matches!(callee, Operand::Move(_)) {
            self.drop_place(&function)?;
        }
        Ok(results)
    }

    /// A place that the callee may have for its own.
    fn argument(&mut self, operand: &Operand) -> Flow<Place> {
        let place = self.operand(operand)?;
        let layout = self.layout(place.ty)?;
        let is_given = matches!(operand, Operand::Move(moved) if moved.as_local().is_some());
        if !layout.is_in_memory() || is_given && matches!(place.at, Location::Memory(_)) {
            return Ok(self.loaded(place)?);
        }
        let copy = self.temporary(&layout);
        match place.at {
            // The optimiser may then let the callee read the stored table.
            Location::Constant(..) if place.ty.element().is_some() => {
                let table = self.address(&place)?;
                self.copy_bytes(table, copy, layout.size);
            }
            _ => self.copy_place(&place, copy)?,
        }
        Ok(Place::memory(place.ty, copy))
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

    pub fn call_instance(
        &mut self,
        mut instance: Instance,
        environment: Option<Value>,
        arguments: Vec<Place>,
        output: Ty,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let def = self.context.program.def(instance.def);
        if instance.closure.is_none() {
            if def.attributes.intrinsic {
                return self.intrinsic(
                    &def.name.text(),
                    instance.args,
                    &arguments,
                    output,
                    destination,
                );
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
            if let Some(text) = arguments.last().filter(|_| def.attributes.shows_message) {
                let text = self.load(text)?;
                instance.message = Some(self.message_at(text[0], text[1]));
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
        let layout = self.layout(output)?;
        let destination = layout.is_in_memory().then(|| self.temporary(&layout));
        let values = self.call_instance(instance, None, vec![receiver], output, destination)?;
        Ok(Place::of_result(output, values, destination))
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
}
