//! Expressions. Each gives its scalars, or else builds its value at a destination that nothing
//! else can see yet.

use x4k_ir::{Global, Section, Symbol, Terminator, Type, Value};

use super::body::Lowering;
use super::builder::{Flow, Scalars};
use super::for_loop::ForLoop;
use super::layout::int_of;
use super::place::{Access, Address, Location};
use crate::diagnostics::Result;
use crate::tree::{ClosureId, ExprId, ExprKind, LocalId};
use crate::ty::{Mutability, Ty, TyKind};

impl Lowering<'_, '_, '_> {
    /// `destination` is given if, and only if, the type lives in memory.
    pub fn expr(&mut self, id: ExprId, destination: Option<Address>) -> Flow<Scalars> {
        let expr = &self.frame.facts.body.exprs[id];
        match expr.kind {
            ExprKind::Int(_) | ExprKind::Local(_) | ExprKind::Block(..) => {
                self.expr_here(id, destination)
            }
            _ => self.at(expr.span, |this| this.expr_here(id, destination)),
        }
    }

    /// An integer, `bool`, `char` or thin pointer.
    pub fn scalar(&mut self, id: ExprId) -> Flow<Value> {
        match self.expr(id, None)?.first() {
            Some(&value) => Ok(value),
            None => Err(self.builder.end(Terminator::Unreachable)),
        }
    }

    /// Builds a value of any type at an address that nothing else can see yet.
    pub fn store_into(&mut self, id: ExprId, address: Address) -> Flow<()> {
        let ty = self.type_of(id)?;
        if self.layout(ty)?.is_in_memory() {
            self.expr(id, Some(address))?;
        } else if matches!(self.frame.facts.body.exprs[id].kind, ExprKind::Repeat(_)) {
            self.aggregate(id, Some(address))?;
        } else {
            let values = self.expr(id, None)?;
            self.store_values(&values, ty, address)?;
        }
        Ok(())
    }

    /// Evaluates an expression for its effects.
    pub fn discard(&mut self, id: ExprId) -> Flow<()> {
        match self.frame.facts.body.exprs[id].kind.is_place() {
            true => self.place(id, Access::Read).map(drop),
            false => self.operand(id).map(drop),
        }
    }

    fn expr_here(&mut self, id: ExprId, destination: Option<Address>) -> Flow<Scalars> {
        let body = self.body();
        let expr = &body.exprs[id];
        self.context.program.check_stack(expr.span)?;
        let ty = self.monomorphic(expr.ty)?;
        Ok(match &expr.kind {
            &ExprKind::Int(value) => self.integer(int_of(ty), value),
            ExprKind::Float(digits) => self.float(ty, digits),
            &ExprKind::ConstParam(param) => {
                let value = self.monomorphic(param)?.as_value().unwrap_or_default();
                self.integer(int_of(ty), value)
            }
            ExprKind::Bytes(bytes, section) => self.byte_string(bytes, *section, 1, ty),
            ExprKind::Blob(bytes, section) => self.byte_string(bytes, *section, 2, ty),
            ExprKind::Function => Vec::new(),
            &ExprKind::Closure(closure) => self.closure(closure, ty, destination)?,
            ExprKind::Local(_)
            | ExprKind::Static(_)
            | ExprKind::Deref(_)
            | ExprKind::Field(..)
            | ExprKind::Index(..) => {
                let place = self.place(id, Access::Read)?;
                self.take(&place, destination)?
            }
            &ExprKind::Borrow(mutability, place) => {
                let access = match mutability {
                    Mutability::Shared => Access::Address,
                    Mutability::Mutable => Access::Write,
                };
                let mut place = self.place(place, access)?;
                if matches!(ty.kind(), TyKind::Ref(..)) {
                    place = self.aligned(&place)?;
                }
                self.reference(&place)?
            }
            ExprKind::Const(..)
            | ExprKind::ConstBlock(_)
            | ExprKind::Construct { .. }
            | ExprKind::Array(_)
            | ExprKind::Repeat(_) => self.aggregate(id, destination)?,

            &ExprKind::Unary(op, operand) => {
                let operand = self.expr(operand, None)?;
                if op == crate::tree::UnaryOp::Neg
                    && let (TyKind::Int(int), &[operand]) = (ty.kind(), &operand[..])
                {
                    self.check_negation(int, operand)?;
                }
                self.unary(op, ty, operand)?
            }
            &ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                self.binary_on_places(op, &left, &right)?
            }
            ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Let(..) => self.truth_value(id)?,
            &ExprKind::Cast(operand) => {
                let operand = self.place(operand, Access::Read)?;
                self.cast(&operand, ty)?
            }
            &ExprKind::Unsize(pointer) => {
                let pointer = self.operand(pointer)?;
                self.unsize(&pointer, ty)?
            }
            &ExprKind::ToFnPtr(function) => {
                self.discard(function)?;
                let function = self.type_of(function)?;
                vec![self.function_address(function)?]
            }
            &ExprKind::NeverToAny(operand) => {
                self.discard(operand)?;
                return Err(self.builder.end(Terminator::Unreachable));
            }

            &ExprKind::Assign(place, value) => self.assign(place, value).map(|()| Vec::new())?,
            &ExprKind::AssignOp(op, place, value) => {
                let right = self.operand(value)?;
                let place = self.place(place, Access::Write)?;
                let result = self.binary_on_places(op, &place, &right)?;
                let address = self.address(&place)?;
                self.store_values(&result, place.ty, address)?;
                Vec::new()
            }
            ExprKind::Call(..) if self.known_value(id)?.is_some() => {
                self.aggregate(id, destination)?
            }
            ExprKind::Call(callee, args) => self.call(*callee, args, ty, destination)?,

            ExprKind::Block(statements, tail) => self.block(statements, *tail, ty, destination)?,
            &ExprKind::If(condition, then, otherwise) => {
                self.conditional(condition, then, otherwise, destination)?
            }
            ExprKind::Match(scrutinee, arms) => self.match_arms(*scrutinee, arms, destination)?,
            &ExprKind::For {
                label,
                pat,
                iterable,
                body,
            } => self.for_loop(&ForLoop {
                label,
                pat,
                iterable,
                body,
            })?,
            &ExprKind::Loop(label, body) => self.endless_loop(label, body, destination)?,
            &ExprKind::Labelled(label, body) => self.labelled(label, body, destination)?,
            &ExprKind::Break(label, value) => {
                return Err(self.exit(self.frame.breaks.get(&label).copied(), value)?);
            }
            &ExprKind::Return(value) => return Err(self.exit(self.frame.exit, value)?),
            ExprKind::Continue(label) => {
                return Err(self.builder.leave(self.frame.continues.get(label).copied()));
            }
            &ExprKind::Then(value, effects) => {
                let values = self.expr(value, destination)?;
                self.discard(effects)?;
                values
            }
            ExprKind::Panic(message) => {
                let message = self.context.message(message);
                return Err(self.builder.end(Terminator::Panic(message)));
            }
        })
    }

    pub fn byte_string(&mut self, bytes: &[u8], section: Section, align: u32, ty: Ty) -> Scalars {
        let is_text = ty.pointee().is_some_and(Ty::is_unsized);
        let what = self.context.program.sources.included_as(bytes);
        let owner = self.context.scope_name(self.frame.scope);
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

    fn closure(&mut self, id: ClosureId, ty: Ty, destination: Option<Address>) -> Result<Scalars> {
        let facts = self.frame.facts.clone();
        let mut fields = Vec::new();
        for field in &facts.captures[id].fields {
            let local = self.local(field.path.local)?;
            let place = self.follow(local, &field.path.steps)?;
            fields.push(if field.is_borrowed {
                self.borrow(&place)?
            } else {
                place
            });
        }
        self.record(ty, &fields, destination)
    }

    fn assign(&mut self, target: ExprId, value: ExprId) -> Flow<()> {
        let body = self.body();
        let layout = self.layout_of(value)?;
        if self.can_build_in_place(target, value)? {
            let address = self.address_to_write(target)?;
            return self.store_into(value, address);
        }
        if body.exprs[value].kind.is_place() && layout.leaves().len() != 1 && self.is_inert(target)
        {
            let from = self.place(value, Access::Read)?;
            let to = self.address_to_write(target)?;
            // Between two places that will stay in memory, one copy beats a move for each field.
            let are_in_memory = [target, value]
                .iter()
                .all(|&place| self.root_local(place).is_none());
            match from.at {
                Location::Memory(from) if are_in_memory => self.copy_bytes(from, to, layout.size),
                _ => self.copy_place(&from, to)?,
            }
            return Ok(());
        }
        let parts = self.gather_apart(value)?;
        let address = self.address_to_write(target)?;
        Ok(self.write_parts(parts, address)?)
    }

    fn address_to_write(&mut self, target: ExprId) -> Flow<Address> {
        let place = self.place(target, Access::Write)?;
        Ok(self.address(&place)?)
    }

    /// The local that a place is, or is a field of.
    pub fn root_local(&self, place: ExprId) -> Option<LocalId> {
        match self.frame.facts.body.exprs[place].kind {
            ExprKind::Local(local) => Some(local),
            ExprKind::Field(base, _) => self.root_local(base),
            _ => None,
        }
    }

    /// Whether evaluating an expression writes nothing.
    fn is_inert(&self, id: ExprId) -> bool {
        match self.frame.facts.body.exprs[id].kind {
            ExprKind::Int(_)
            | ExprKind::Const(..)
            | ExprKind::ConstParam(_)
            | ExprKind::Local(_)
            | ExprKind::Static(_) => true,
            ExprKind::Deref(operand)
            | ExprKind::Field(operand, _)
            | ExprKind::Borrow(_, operand)
            | ExprKind::Unary(_, operand)
            | ExprKind::Cast(operand) => self.is_inert(operand),
            ExprKind::Index(left, right) | ExprKind::Binary(_, left, right) => {
                self.is_inert(left) && self.is_inert(right)
            }
            _ => false,
        }
    }
}
