//! Operands and rvalues. Each gives its scalars, or else builds its value at a destination.

use x4k_ir::{Global, Section, Symbol, Type, Value};

use super::body::Lowering;
use super::builder::{Flow, Scalars};
use super::layout::int_of;
use super::place::{Address, Place};
use crate::diagnostics::Result;
use crate::mir::{Constant, Operand, Rvalue};
use crate::tree::UnaryOp;
use crate::ty::{Ty, TyKind};

impl Lowering<'_, '_, '_> {
    /// Nothing is read from memory yet.
    pub fn operand(&mut self, operand: &Operand) -> Flow<Place> {
        match operand {
            Operand::Copy(place) | Operand::Move(place) => Ok(self.place(place)?),
            Operand::Constant(constant, ty) => self.constant(constant, *ty),
        }
    }

    /// An integer of up to 32 bits, or a `bool`.
    pub fn scalar(&mut self, operand: &Operand) -> Flow<Value> {
        let place = self.operand(operand)?;
        Ok(self.load(&place)?[0])
    }

    fn constant(&mut self, constant: &Constant, ty: Ty) -> Flow<Place> {
        let ty = self.monomorphic(ty)?;
        let values = match *constant {
            Constant::Int(value) => self.integer(int_of(ty), value),
            Constant::Float(ref digits) => self.float(ty, digits),
            Constant::Param(param) => {
                let value = self.monomorphic(param)?.as_value().unwrap_or_default();
                self.integer(int_of(ty), value)
            }
            Constant::Bytes(ref bytes, section, align) => {
                self.byte_string(bytes, section, align, ty)
            }
            Constant::Function => Vec::new(),
            Constant::Item(def, args) => return Ok(self.constant_item(def, args)?),
            Constant::Block(value) => return Ok(self.constant_block(value)?),
            Constant::Promoted(value) => return self.promoted(value, ty),
        };
        Ok(Place::values(ty, values))
    }

    /// Evaluates an rvalue to a place of its own.
    pub fn evaluate(&mut self, value: &Rvalue, ty: Ty) -> Flow<Place> {
        let layout = self.layout(ty)?;
        let destination = layout.is_in_memory().then(|| self.temporary(&layout));
        let values = self.rvalue(value, ty, destination)?;
        Ok(Place::of_result(ty, values, destination))
    }

    /// Builds a value of any type at an address.
    pub fn store_into(&mut self, value: &Rvalue, ty: Ty, address: Address) -> Flow<()> {
        if let Some(constant) = self.known(value, ty)? {
            return Ok(self.copy_place(&constant, address)?);
        }
        if let Rvalue::Record { .. } | Rvalue::Array(_) | Rvalue::Repeat(_) = value {
            return self.aggregate(value, ty, Some(address)).map(drop);
        }
        let destination = self.layout(ty)?.is_in_memory().then_some(address);
        let values = self.rvalue(value, ty, destination)?;
        Ok(self.store_values(&values, ty, address)?)
    }

    /// `destination` is given if, and only if, the type lives in memory.
    fn rvalue(&mut self, value: &Rvalue, ty: Ty, destination: Option<Address>) -> Flow<Scalars> {
        Ok(match value {
            Rvalue::Use(operand) => {
                let place = self.operand(operand)?;
                self.take(&place, destination)?
            }
            Rvalue::Borrow(_, place) => {
                let mut place = self.place(place)?;
                if matches!(ty.kind(), TyKind::Ref(..)) {
                    place = self.aligned(&place)?;
                }
                self.reference(&place)?
            }
            Rvalue::BorrowConstant(constant, ty) => {
                let place = self.constant(constant, *ty)?;
                let place = self.lasting(place)?;
                self.reference(&place)?
            }
            Rvalue::Length(place) => {
                let place = self.place(place)?;
                vec![self.length(&place)]
            }
            Rvalue::Record { .. } | Rvalue::Array(_) | Rvalue::Repeat(_) => {
                self.aggregate(value, ty, destination)?
            }
            Rvalue::Unary(op, operand) => {
                let operand = self.operand(operand)?;
                let operand = self.load(&operand)?;
                if let (UnaryOp::Neg, TyKind::Int(int), &[operand]) = (op, ty.kind(), &operand[..])
                {
                    self.check_negation(int, operand)?;
                }
                self.unary(*op, ty, operand)?
            }
            Rvalue::Binary(op, left, right) => {
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                self.binary_on_places(*op, &left, &right)?
            }
            Rvalue::Cast(operand) => {
                let operand = self.operand(operand)?;
                self.cast(&operand, ty)?
            }
            Rvalue::Unsize(pointer) => {
                let pointer = self.operand(pointer)?;
                self.unsize(&pointer, ty)?
            }
            Rvalue::ToFnPtr(function) => {
                let function = self.operand(function)?;
                vec![self.function_address(function.ty)?]
            }
            Rvalue::Call(callee, arguments) => self.call(callee, arguments, ty, destination)?,
        })
    }

    pub fn byte_string(&mut self, bytes: &[u8], section: Section, align: u32, ty: Ty) -> Scalars {
        let is_text = ty.pointee().is_some_and(Ty::is_unsized);
        let what = self.context.program.sources.included_as(bytes);
        let owner = self.context.scope_name(self.scope);
        let global = self.context.intern_global(Global {
            name: format!("{owner}::{{{}}}", what.as_deref().unwrap_or("text")),
            section,
            bytes: bytes.to_vec(),
            align,
            relocations: Vec::new(),
        });
        let mut values = vec![self.builder.address(Symbol::Global(global))];
        if is_text {
            values.push(self.builder.constant(Type::I32, bytes.len() as u32));
        }
        values
    }

    pub fn function_address(&mut self, ty: Ty) -> Result<Value> {
        let instance = self.context.instance_of(ty, self.span)?;
        let function = self.context.declare_by_address(instance, self.span)?;
        Ok(self.builder.address(Symbol::Function(function)))
    }
}
