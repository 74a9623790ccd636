//! Expressions as values.

use super::places::Access;
use super::{Builder, integer};
use crate::diagnostics::Result;
use crate::graph::Edition;
use crate::mir::{Local, Operand, Projection, Role, Rvalue, StatementKind, Terminator};
use crate::tree::{ExprId, ExprKind};
use crate::ty::{Ty, TyKind};

impl Builder<'_, '_, '_> {
    /// Nothing that the expression reads is in `destination`, which has no value yet.
    pub fn evaluate_into(&mut self, mut destination: Local, id: ExprId) -> Result<()> {
        let expr = &self.tree.exprs[id];
        if expr.ty.is_never() {
            destination = self.unit();
        }
        self.at(expr.span, |this| {
            this.evaluate_here(destination, id)?;
            if expr.ty.is_never() {
                this.diverge(Terminator::Unreachable);
            }
            Ok(())
        })
    }

    fn evaluate_here(&mut self, destination: Local, id: ExprId) -> Result<()> {
        let expr = &self.tree.exprs[id];
        match expr.kind {
            ExprKind::NeverToAny(operand) => self.evaluate_into(destination, operand)?,
            ExprKind::Assign(place, value) => {
                self.with_operands(|this| this.assignment(place, value))?
            }
            ExprKind::AssignOp(op, place, value) => {
                let value = self.operand(value, !self.is_inert(place))?;
                let place = self.place(place, Access::Direct)?;
                self.push(StatementKind::Update(place, op, value));
            }
            ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Let(..) => {
                self.truth_value(destination, id)?;
            }
            ExprKind::Block(ref statements, tail) => {
                let scope = self.enter_scope(false);
                for statement in statements {
                    self.statement(statement, scope)?;
                }
                match tail {
                    // Before Rust 2024, the tail's temporaries outlived the block.
                    Some(tail) if self.edition < Edition::Rust2024 => {
                        self.evaluate_into(destination, tail)?;
                    }
                    Some(tail) => self.terminating(destination, tail)?,
                    None if expr.ty == Ty::unit() => {}
                    None => self.diverge(Terminator::Unreachable),
                }
                self.leave_scope();
            }
            ExprKind::If(condition, then, otherwise) => {
                self.conditional(destination, condition, then, otherwise)?;
            }
            ExprKind::Match(scrutinee, ref arms) => {
                self.match_arms(destination, scrutinee, arms)?
            }
            ExprKind::Loop(label, body) => {
                self.repeat(label, destination, |this| this.effects_of(body))?;
            }
            ExprKind::For {
                label,
                pat,
                iterator,
                body,
            } => {
                self.with_temporaries(|this| this.for_loop(label, pat, iterator, body))?;
            }
            ExprKind::Labelled(label, body) => {
                let body = |this: &mut Self| this.terminating(destination, body);
                self.within_target(Some(label), destination, None, body)?;
            }
            ExprKind::Break(label, value) => self.jump(Some(label), value, false)?,
            ExprKind::Continue(label) => self.jump(Some(label), None, true)?,
            ExprKind::Return(value) => self.jump(None, value, false)?,
            ExprKind::Panic(ref message) => self.diverge(Terminator::Panic(message.clone())),
            ExprKind::Construct { ref fields, .. }
                if fields.is_empty() && expr.ty == Ty::unit() => {}
            _ if expr.kind.is_place() => {
                let place = self.place(id, self.access_to_read(id))?;
                let value = self.take(place, expr.ty);
                self.assign(destination, Rvalue::Use(value));
            }
            _ => self.with_operands(|this| {
                let value = this.operation(id)?;
                this.assign(destination, value);
                Ok(())
            })?,
        }
        Ok(())
    }

    /// Evaluates an expression and drops its value, with its temporaries.
    pub fn effects_of(&mut self, id: ExprId) -> Result<()> {
        let ty = self.tree.exprs[id].ty;
        self.with_temporaries(|this| {
            if ty == Ty::unit() || ty.is_never() {
                let unit = this.unit();
                return this.evaluate_into(unit, id);
            }
            this.temporary(id).map(drop)
        })
    }

    /// An expression that needs one statement, after those of its operands.
    fn operation(&mut self, id: ExprId) -> Result<Rvalue> {
        Ok(match self.tree.exprs[id].kind {
            ExprKind::Borrow(mutability, place) => {
                Rvalue::Borrow(mutability, self.place(place, Some(mutability).into())?)
            }
            ExprKind::Unary(op, operand) => Rvalue::Unary(op, self.operand(operand, false)?),
            ExprKind::Binary(op, left, right) => {
                let left = self.operand(left, !self.is_inert(right))?;
                Rvalue::Binary(op, left, self.operand(right, false)?)
            }
            ExprKind::Cast(operand) => Rvalue::Cast(self.operand(operand, false)?),
            ExprKind::Unsize(operand) => Rvalue::Unsize(self.operand(operand, false)?),
            ExprKind::ToFnPtr(operand) => Rvalue::ToFnPtr(self.operand(operand, false)?),
            ExprKind::Closure(closure) => self.closure(closure, self.tree.exprs[id].ty)?,
            ExprKind::Call(callee, ref arguments) => {
                let ids = [&[self.called(callee)?], &arguments[..]].concat();
                let mut operands = self.operands(&ids)?;
                Rvalue::Call(operands.remove(0), operands)
            }
            _ => self.parts(id, false)?,
        })
    }

    /// A tuple, struct or array with those nested in it, down to operands. Those are read now if
    /// `is_early`.
    fn parts(&mut self, id: ExprId, is_early: bool) -> Result<Rvalue> {
        let expr = &self.tree.exprs[id];
        self.program.check_stack(expr.span)?;
        Ok(match expr.kind {
            ExprKind::Construct {
                variant,
                ref fields,
                base,
            } => {
                let (positions, values): (Vec<_>, Vec<_>) = fields.iter().copied().unzip();
                let is_base_inert = base.is_none_or(|base| self.is_inert(base));
                let values = self.all_parts(&values, is_early || !is_base_inert)?;
                let mut fields = Vec::from_iter(positions.into_iter().zip(values));
                if let Some(base) = base {
                    self.add_base(base, is_early, &mut fields)?;
                }
                Rvalue::Record {
                    ty: expr.ty,
                    variant,
                    fields,
                }
            }
            ExprKind::Array(ref elements) => Rvalue::Array(self.all_parts(elements, is_early)?),
            ExprKind::Repeat(element) => {
                let is_empty = matches!(expr.ty.kind(), TyKind::Array(_, length) if length.as_value() == Some(0));
                let is_constant = matches!(
                    self.tree.exprs[element].kind,
                    ExprKind::Const(..) | ExprKind::ConstBlock(_)
                );
                if is_empty && !is_constant {
                    self.temporary(element)?;
                    return Ok(Rvalue::Array(Vec::new()));
                }
                Rvalue::Repeat(Box::new(self.parts(element, is_early)?))
            }
            _ => Rvalue::Use(self.operand(id, is_early)?),
        })
    }

    fn all_parts(&mut self, ids: &[ExprId], is_early: bool) -> Result<Vec<Rvalue>> {
        let last_effect = ids.iter().rposition(|&id| !self.is_inert(id)).unwrap_or(0);
        let mut parts = Vec::with_capacity(ids.len());
        for (position, &id) in ids.iter().enumerate() {
            // If a later part jumps away, this one is dropped as the whole that it is.
            let is_early = is_early || position < last_effect;
            parts.push(
                match position < last_effect && self.owns(self.tree.exprs[id].ty)? {
                    true => Rvalue::Use(self.operand(id, true)?),
                    false => self.parts(id, is_early)?,
                },
            );
        }
        Ok(parts)
    }

    /// Adds the fields that `..base` supplies.
    fn add_base(
        &mut self,
        base: ExprId,
        is_early: bool,
        fields: &mut Vec<(usize, Rvalue)>,
    ) -> Result<()> {
        let TyKind::Adt(def, args) = self.tree.exprs[base].ty.kind() else {
            return Ok(());
        };
        let (base, adt) = (
            self.place(base, self.access_to_read(base))?,
            self.program.adt(def)?,
        );
        let given = Vec::from_iter(fields.iter().map(|&(field, _)| field));
        for (field, declared) in adt.variants[0].fields.iter().enumerate() {
            if given.contains(&field) {
                continue;
            }
            let ty = declared.ty.substitute(args);
            let place = base.clone().then(Projection::Field {
                variant: 0,
                field,
                ty,
            });
            let mut value = self.take(place, ty);
            // Nothing changes a temporary.
            if is_early && !base.holder().is_some_and(|local| self.is_temporary(local)) {
                let local = self.new_local(ty);
                self.push(StatementKind::Live(local));
                self.assign(local, Rvalue::Use(value));
                value = Operand::Move(local.into());
            }
            fields.push((field, Rvalue::Use(value)));
        }
        Ok(())
    }

    fn is_temporary(&self, local: Local) -> bool {
        self.body.locals[local].role == Role::Temporary
    }

    /// The value is evaluated first, and may read the place. What the place had is dropped.
    fn assignment(&mut self, place: ExprId, value: ExprId) -> Result<()> {
        let expr = &self.tree.exprs[value];
        let is_owned = self.owns(expr.ty)?;
        let value = match is_owned {
            true => Rvalue::Use(Operand::Move(
                self.temporary_in(value, self.scopes.len() - 1)?.into(),
            )),
            false => self.parts(value, !(expr.kind.is_place() && self.is_inert(place)))?,
        };
        let place = self.place(place, Access::Direct)?;
        if is_owned {
            self.push(StatementKind::Drop {
                place: place.clone(),
                flag: None,
            });
        }
        self.assign(place, value);
        Ok(())
    }

    /// The value of `&&`, `||` or `let`.
    fn truth_value(&mut self, destination: Local, id: ExprId) -> Result<()> {
        let (settled, done) = (self.new_block(), self.new_block());
        let truth = |value: bool| Rvalue::Use(integer(value.into(), Ty::bool()));
        let outcome = match self.tree.exprs[id].kind {
            ExprKind::And(left, right) => {
                self.require(left, true, settled)?;
                self.terminating(destination, right)?;
                false
            }
            ExprKind::Or(left, right) => {
                self.require(left, false, settled)?;
                self.terminating(destination, right)?;
                true
            }
            _ => {
                self.require(id, true, settled)?;
                self.assign(destination, truth(true));
                false
            }
        };
        self.end(Terminator::Jump(done));
        self.block = settled;
        self.assign(destination, truth(outcome));
        self.go_on_at(done);
        Ok(())
    }
}
