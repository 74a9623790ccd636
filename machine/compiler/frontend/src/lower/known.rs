//! Values that are worked out at compile time: constants, promoted expressions, and some calls.

use x4k_ir::{Callee, Op, Symbol};

use super::body::{self, Lowering};
use super::builder::Flow;
use super::constants::{Constant, Source};
use super::place::{Address, Location, Place};
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::mir::{self, Operand, Part, Rvalue};
use crate::syntax::attributes::InlineHint;
use crate::tree::ExprId;
use crate::ty::{Args, Ty, try_map_list};

impl Lowering<'_, '_, '_> {
    pub fn constant_item(&mut self, def: DefId, args: Args) -> Result<Place> {
        let args = try_map_list(args, |arg| self.monomorphic(arg))?;
        self.context
            .constant(def, args, self.span)
            .map(Place::constant)
    }

    pub fn constant_block(&mut self, value: ExprId) -> Result<Place> {
        (self
            .context
            .required_constant(self.source(value), self.span))
        .map(Place::constant)
    }

    fn source(&self, value: ExprId) -> Source {
        Source {
            def: self.instance.def,
            args: self.instance.args,
            part: Part::Constant(value),
        }
    }

    pub fn promoted(&mut self, value: ExprId, ty: Ty) -> Flow<Place> {
        let (source, layout) = (self.source(value), self.layout(ty)?);
        let constant = self
            .context
            .promoted_constant(source, self.checks_overflow, self.span)?;
        if let Some(constant) = constant {
            return Ok(Place::constant(constant));
        }
        // It panics, which is left to run time.
        let (function, _) = body::lower_constant(self.context, source, self.checks_overflow)?;
        let address = self.temporary(&layout);
        let pointer = self.pointer(address);
        self.builder
            .perform(Op::Call(Callee::Direct(function), vec![pointer]));
        Ok(Place::memory(ty, address))
    }

    /// A literal is put in a global, as other constants are once their address is taken.
    pub fn lasting(&mut self, place: Place) -> Result<Place> {
        let Location::Values(values) = &place.at else {
            return Ok(place);
        };
        let layout = self.layout(place.ty)?;
        let name = self.context.scope_name(self.scope);
        let known = values.iter().filter_map(|&value| self.builder.known(value));
        let constant =
            Constant::of_leaves(place.ty, name, layout.leaves().iter().copied().zip(known));
        Ok(Place::constant(constant.into()))
    }

    pub fn constant_address(&mut self, constant: &Constant) -> Result<Address> {
        let layout = self.layout(constant.ty)?;
        if layout.size == 0 {
            return Ok(self.nowhere());
        }
        let global = self.context.constant_global(constant, layout.align);
        Ok(Address::new(
            self.builder.address(Symbol::Global(global)),
            layout.align,
        ))
    }

    /// The value of a constant item, or of a call such as `default()` where writing that value out
    /// takes little code.
    pub fn known(&mut self, value: &Rvalue, ty: Ty) -> Result<Option<Place>> {
        let function = match value {
            &Rvalue::Use(Operand::Constant(mir::Constant::Item(def, args), _)) => {
                return self.constant_item(def, args).map(Some);
            }
            &Rvalue::Use(Operand::Constant(mir::Constant::Block(value), _)) => {
                return self.constant_block(value).map(Some);
            }
            Rvalue::Use(Operand::Copy(place) | Operand::Move(place)) => {
                return self.known_place(place);
            }
            Rvalue::Call(Operand::Constant(mir::Constant::Function, function), arguments)
                if arguments.is_empty() =>
            {
                self.monomorphic(*function)?
            }
            _ => return Ok(None),
        };
        let instance = self.context.instance_of(function, self.span)?;
        let attributes = self.context.program.def(instance.def).attributes;
        if self.context.is_supplied(instance)?
            || attributes.inline == InlineHint::Never
            || self.layout(ty)?.size == 0
        {
            return Ok(None);
        }
        match self.context.constant_result(instance, self.span)? {
            Some(constant) if self.is_cheap_to_write(&constant)? => {
                Ok(Some(Place::constant(constant)))
            }
            _ => Ok(None),
        }
    }

    /// The place, if it is a constant or a field of one.
    fn known_place(&mut self, place: &mir::Place) -> Result<Option<Place>> {
        let is_field = |step: &mir::Projection| matches!(step, mir::Projection::Field { .. });
        match place.holder() {
            Some(local) if self.is_constant(local) && place.projections.iter().all(is_field) => {
                self.place(place).map(Some)
            }
            _ => Ok(None),
        }
    }
}
