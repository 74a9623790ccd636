//! Walks expressions and statements, with the scopes that Rust gives their temporaries.

use super::Walk;
use super::owners::{Path, Place, Root, place_of};
use crate::diagnostics::Result;
use crate::graph::Edition;
use crate::lower::layout::array_length;
use crate::tree::{Arm, ExprId, ExprKind, LabelId, PatId, PatKind, Stmt};
use crate::ty::{Ty, TyKind};

/// A place that a pattern is matched with.
struct Scrutinee {
    expr: ExprId,
    /// Where its owner has it, and an expression for that which does nothing else.
    owned: Option<(ExprId, Place)>,
}

impl Walk<'_, '_, '_> {
    /// An expression whose value is taken.
    pub fn value(&mut self, id: ExprId) -> Result<ExprId> {
        let span = self.source.exprs[id].span;
        self.context.program.check_stack(span)?;
        let outer = std::mem::replace(&mut self.span, span);
        let value = self.value_here(id);
        self.span = outer;
        value
    }

    fn value_here(&mut self, id: ExprId) -> Result<ExprId> {
        use ExprKind::*;
        let (source, ty) = (self.source.clone(), self.type_of(id));
        let kind = match source.exprs[id].kind {
            Int(_) | Float(_) | Bytes(..) | Blob(..) | Function | Const(..) | ConstParam(_)
            | Panic(_) => return Ok(id),
            ConstBlock(_) => return Ok(id),
            Local(_) | Static(_) | Deref(_) | Field(..) | Index(..) => {
                let (place, owned) = self.place(id)?;
                let is_moved = self.owns(ty)?;
                let moves = self.move_out(owned.as_ref().filter(|_| is_moved));
                return Ok(self.then(place, moves));
            }
            Closure(closure) => {
                self.closure_body(closure)?;
                let mut moves = Vec::new();
                for field in &self.facts.captures[closure].fields {
                    if !field.is_borrowed && self.owns(field.path.ty())? {
                        moves.extend(self.move_out(place_of(&field.path).as_ref()));
                    }
                }
                return Ok(self.then(id, moves));
            }
            Borrow(mutability, place) => Borrow(mutability, self.place(place)?.0),
            Cast(operand) => Cast(self.place(operand)?.0),
            Construct {
                variant,
                ref fields,
                base,
            } => return self.construct(variant, fields, base, ty),
            Array(ref elements) => Array(self.operands(elements)?),
            Repeat(element) => {
                let is_unused = array_length(self.monomorphic(ty)?) == Some(0)
                    && !matches!(source.exprs[element].kind, Const(..) | ConstBlock(_));
                Repeat(if is_unused {
                    self.held(element)?.0
                } else {
                    self.value(element)?
                })
            }
            Unary(op, operand) => Unary(op, self.value(operand)?),
            Unsize(operand) => Unsize(self.value(operand)?),
            ToFnPtr(operand) => ToFnPtr(self.value(operand)?),
            NeverToAny(operand) => NeverToAny(self.value(operand)?),
            Binary(op, left, right) => Binary(op, self.value(left)?, self.value(right)?),
            Then(first, second) => Then(self.value(first)?, self.value(second)?),
            And(left, right) => And(self.terminating(left)?, self.terminating(right)?),
            Or(left, right) => Or(self.terminating(left)?, self.terminating(right)?),
            Assign(place, value) if self.owns(self.type_of(value))? => {
                return self.replace(place, value);
            }
            Assign(place, value) => {
                let value = self.value(value)?;
                Assign(self.place(place)?.0, value)
            }
            AssignOp(op, place, value) => {
                let value = self.value(value)?;
                AssignOp(op, self.place(place)?.0, value)
            }
            Call(callee, ref arguments) => return self.call(callee, arguments, ty),
            Block(ref statements, tail) => self.block(statements, tail)?,
            Let(..) => return self.condition(id),
            If(condition, then, otherwise) => self.conditional(condition, then, otherwise)?,
            Match(scrutinee, ref arms) => {
                let scrutinee = self.scrutinee(scrutinee)?;
                let arms = arms.iter().map(|arm| self.arm(arm, &scrutinee));
                Match(scrutinee.expr, arms.collect::<Result<_>>()?)
            }
            Loop(label, body) => Loop(label, self.labelled(label, body)?),
            Labelled(label, body) => Labelled(label, self.labelled(label, body)?),
            For {
                label,
                pat,
                iterable,
                body,
            } => For {
                label,
                pat,
                iterable: self.value(iterable)?,
                body: self.labelled(label, body)?,
            },
            Break(label, value) => {
                return self.exit(Some(label), value, |value| Break(label, value), ty);
            }
            Continue(label) => return self.exit(Some(label), None, |_| Continue(label), ty),
            Return(value) => return self.exit(None, value, Return, ty),
        };
        Ok(self.add(kind, ty))
    }

    /// An expression that stands for a place, and where that is if fields alone lead to it.
    fn place(&mut self, id: ExprId) -> Result<(ExprId, Option<Place>)> {
        let expr = self.source.exprs[id].clone();
        let (kind, place) = match expr.kind {
            ExprKind::Local(local) => return Ok((id, Some((local, Path::new())))),
            ExprKind::Static(_) => return Ok((id, None)),
            ExprKind::Field(base, field) => {
                let (base, mut place) = self.place(base)?;
                place.iter_mut().for_each(|(_, path)| path.push((0, field)));
                (ExprKind::Field(base, field), place)
            }
            ExprKind::Deref(pointer) => (ExprKind::Deref(self.place(pointer)?.0), None),
            ExprKind::Index(base, index) => (
                ExprKind::Index(self.place(base)?.0, self.value(index)?),
                None,
            ),
            _ if self.has_nothing_to_drop(id)? => return Ok((self.value(id)?, None)),
            _ => return self.held(id),
        };
        Ok((
            self.body.exprs.push(crate::tree::Expr { kind, ..expr }),
            place,
        ))
    }

    /// A value like `None` needs no temporary whatever its type, and so may be promoted.
    fn has_nothing_to_drop(&mut self, id: ExprId) -> Result<bool> {
        let expr = self.source.exprs[id].clone();
        let parts = match (expr.kind, expr.ty.kind()) {
            _ if !self.owns(expr.ty)? => return Ok(true),
            (_, TyKind::Adt(def, _)) if self.context.program.has_destructor(def) => {
                return Ok(false);
            }
            (
                ExprKind::Construct {
                    fields, base: None, ..
                },
                _,
            ) => fields.into_iter().map(|(_, value)| value).collect(),
            (ExprKind::Array(elements), _) => elements,
            _ => return Ok(false),
        };
        parts
            .into_iter()
            .try_fold(true, |all, part| Ok(all && self.has_nothing_to_drop(part)?))
    }

    /// Takes an expression's value, and leaves it in a temporary if it needs dropping.
    fn held(&mut self, id: ExprId) -> Result<(ExprId, Option<Place>)> {
        let value = self.value(id)?;
        if !self.owns(self.type_of(id))? {
            return Ok((value, None));
        }
        let innermost = self
            .frame
            .scopes
            .iter()
            .rposition(|scope| scope.holds_temporaries);
        let scope = self.extended.get(&id).copied().or(innermost).unwrap_or(0);
        self.hold(id, value, scope)
    }

    fn hold(&mut self, id: ExprId, value: ExprId, scope: usize) -> Result<(ExprId, Option<Place>)> {
        let (declaration, local) = self.declare(value);
        let owner = self.own(Root::Temporary(id), local, scope)?;
        let statements = [vec![declaration], self.set_flags(owner, &[], true)].concat();
        let place = self.local(local);
        let pointer = self.borrow(place);
        let pointer = self.after(statements, pointer);
        Ok((self.dereference(pointer), Some((local, Path::new()))))
    }

    /// Values that are evaluated in turn and used together. If one leaves the expression, those
    /// before it are dropped.
    fn operands(&mut self, ids: &[ExprId]) -> Result<Vec<ExprId>> {
        let (scope, mut values, mut held) = (self.enter_scope(false, None), Vec::new(), Vec::new());
        for (position, &id) in ids.iter().enumerate() {
            let exits = self.frame.exits;
            let mut value = self.value(id)?;
            if self.lessons.waiting.contains(&id) && self.owns(self.type_of(id))? {
                let place;
                (value, place) = self.hold(id, value, scope)?;
                held.extend(place);
            }
            values.push(value);
            for &earlier in ids[..position].iter().filter(|_| self.frame.exits > exits) {
                self.lessons.has_grown |= self.lessons.waiting.insert(earlier);
            }
        }
        self.frame.scopes.pop();
        let moves = Vec::from_iter(held.iter().flat_map(|place| self.move_out(Some(place))));
        if let Some(last) = values.last_mut() {
            *last = self.then(*last, moves);
        }
        Ok(values)
    }

    fn construct(
        &mut self,
        variant: usize,
        fields: &[(usize, ExprId)],
        base: Option<ExprId>,
        ty: Ty,
    ) -> Result<ExprId> {
        let (given, values): (Vec<usize>, Vec<ExprId>) = fields.iter().copied().unzip();
        let fields = given.iter().copied().zip(self.operands(&values)?).collect();
        let (base, mut moves) = (base.map(|base| self.place(base)).transpose()?, Vec::new());
        if let Some((_, Some((local, path)))) = &base {
            let whole = self.monomorphic(ty)?;
            let layout = self.context.layout(whole, self.span)?;
            for (index, field) in layout.variants[0].fields.iter().enumerate() {
                if !given.contains(&index) && self.owns(field.ty)? {
                    moves.extend(
                        self.move_out(Some(&(*local, [&path[..], &[(0, index)]].concat()))),
                    );
                }
            }
        }
        let base = base.map(|(base, _)| base);
        let value = self.add(
            ExprKind::Construct {
                variant,
                fields,
                base,
            },
            ty,
        );
        Ok(self.then(value, moves))
    }

    /// An assignment that first drops what the place has.
    fn replace(&mut self, place: ExprId, value: ExprId) -> Result<ExprId> {
        let value = self.value(value)?;
        let (evaluation, new) = self.declare(value);
        let (place, owned) = self.place(place)?;
        let pointer = self.borrow(place);
        let (search, pointer) = self.declare(pointer);
        let (pointer, new) = (self.local(pointer), self.local(new));
        let owner = owned.as_ref().and_then(|place| self.owner_of(place));
        let (drop, flags) = match owner.filter(|&(owner, path)| self.has_flag(owner, path)) {
            Some((owner, path)) => (
                self.drop_part(owner, path)?,
                self.set_flags(owner, path, true),
            ),
            None => (self.drop_through(pointer)?, Vec::new()),
        };
        let store = ExprKind::Assign(self.dereference(pointer), new);
        let store = Stmt::Expr(self.add(store, Ty::unit()));
        Ok(self.unit_block([vec![evaluation, search, drop, store], flags].concat()))
    }

    /// A closure that moves something out of itself drops the rest. Any other that is called by
    /// value is dropped after the call.
    fn call(&mut self, callee: ExprId, arguments: &[ExprId], ty: Ty) -> Result<ExprId> {
        let target = match self.source.exprs[callee].kind {
            ExprKind::Borrow(_, place) => place,
            _ => callee,
        };
        let (is_owned, mut spent) = (self.owns(self.type_of(target))?, None);
        let is_used_up = is_owned
            && match self.monomorphic(self.type_of(target))?.kind() {
                TyKind::Closure(def, closure, _) => {
                    self.context.facts(def)?.captures[closure].is_called_once
                }
                _ => false,
            };
        let (callee, arguments) = if is_used_up {
            let all = self.operands(&[&[target], arguments].concat())?;
            (all[0], all[1..].to_vec())
        } else if is_owned && target == callee {
            let (place, owned) = self.held(callee)?;
            spent = owned.and_then(|place| Some(self.owner_of(&place)?.0));
            (self.borrow(place), self.operands(arguments)?)
        } else {
            (self.value(callee)?, self.operands(arguments)?)
        };
        let call = self.add(ExprKind::Call(callee, arguments), ty);
        let drop = spent.map(|owner| self.drop_part(owner, &[])).transpose()?;
        Ok(self.then(call, Vec::from_iter(drop)))
    }

    fn block(&mut self, written: &[Stmt], tail: Option<ExprId>) -> Result<ExprKind> {
        let (scope, mut statements) = (self.enter_scope(false, None), Vec::new());
        for statement in written {
            match *statement {
                Stmt::Expr(id) => {
                    self.enter_scope(true, None);
                    statements.push(Stmt::Expr(self.held(id)?.0));
                    statements.extend(self.leave_scope()?);
                }
                Stmt::Let {
                    pat, value: None, ..
                } => {
                    self.own_variables(pat, scope)?;
                    statements.push(statement.clone());
                }
                Stmt::Let {
                    pat,
                    value: Some(value),
                    otherwise,
                } => statements.extend(self.initialisation(pat, value, otherwise, scope)?),
            }
        }
        // Before Rust 2024, the tail's temporaries outlived the block.
        let tail = match tail {
            Some(tail) if self.edition >= Edition::Rust2024 => Some(self.terminating(tail)?),
            _ => tail.map(|tail| self.value(tail)).transpose()?,
        };
        let drops = self.leave_scope()?;
        Ok(match tail {
            Some(tail) => ExprKind::Block(statements, Some(self.then(tail, drops))),
            None => ExprKind::Block([statements, drops].concat(), None),
        })
    }

    fn initialisation(
        &mut self,
        pat: PatId,
        value: ExprId,
        otherwise: Option<ExprId>,
        scope: usize,
    ) -> Result<Vec<Stmt>> {
        self.extend_temporaries(pat, value, scope);
        self.enter_scope(true, None);
        let Scrutinee { expr, owned } = match self.source.pats[pat].kind {
            PatKind::Binding {
                by_ref: None,
                subpattern: None,
                ..
            } => Scrutinee {
                expr: self.value(value)?,
                owned: None,
            },
            _ => self.scrutinee(value)?,
        };
        let drops = self.leave_scope()?;
        let otherwise = otherwise
            .map(|otherwise| self.terminating(otherwise))
            .transpose()?;
        let otherwise = otherwise.map(|otherwise| self.after(drops.clone(), otherwise));
        let statement = Stmt::Let {
            pat,
            value: Some(expr),
            otherwise,
        };
        Ok([vec![statement], self.bind(pat, owned, scope)?, drops].concat())
    }

    fn scrutinee(&mut self, id: ExprId) -> Result<Scrutinee> {
        let (expr, place) = self.place(id)?;
        let owned = place.map(|place| (self.again(id, &place), place));
        Ok(Scrutinee { expr, owned })
    }

    /// The place that `id` stood for, without making its temporary a second time.
    fn again(&mut self, id: ExprId, place: &Place) -> ExprId {
        match self.source.exprs[id].kind {
            ExprKind::Field(base, field) => {
                let base = self.again(base, place);
                self.add(ExprKind::Field(base, field), self.type_of(id))
            }
            _ => self.local(place.0),
        }
    }

    /// What it binds goes in the innermost scope.
    fn condition(&mut self, id: ExprId) -> Result<ExprId> {
        let kind = match self.source.exprs[id].kind {
            ExprKind::And(left, right) => {
                ExprKind::And(self.condition(left)?, self.condition(right)?)
            }
            ExprKind::Let(pat, value) => {
                let Scrutinee { expr, owned } = self.scrutinee(value)?;
                let effects = self.bind(pat, owned, self.frame.scopes.len() - 1)?;
                let (test, holds) = (
                    self.add(ExprKind::Let(pat, expr), Ty::bool()),
                    self.truth(true),
                );
                ExprKind::And(test, self.after(effects, holds))
            }
            _ => return self.terminating(id),
        };
        Ok(self.add(kind, Ty::bool()))
    }

    fn conditional(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
    ) -> Result<ExprKind> {
        // Before Rust 2024, the temporaries of `if let` outlived the `else`.
        self.enter_scope(self.edition >= Edition::Rust2024, None);
        let (condition, then) = (self.condition(condition)?, self.terminating(then)?);
        let drops = self.leave_scope()?;
        let otherwise = match otherwise {
            Some(otherwise) => self.terminating(otherwise)?,
            None => self.unit_block(Vec::new()),
        };
        Ok(ExprKind::If(
            condition,
            self.then(then, drops.clone()),
            Some(self.after(drops, otherwise)),
        ))
    }

    fn arm(&mut self, arm: &Arm, scrutinee: &Scrutinee) -> Result<Arm> {
        let scope = self.enter_scope(true, None);
        let effects = self.bind(arm.pat, scrutinee.owned.clone(), scope)?;
        let inner = self.enter_scope(true, None);
        let mut guard = arm.guard.map(|guard| self.condition(guard)).transpose()?;
        let on_failure = self.drops_from(inner)?;
        if let Some(test) = guard.filter(|_| !on_failure.is_empty()) {
            let fails = self.truth(false);
            let kind = ExprKind::Or(test, self.after(on_failure, fails));
            guard = Some(self.add(kind, Ty::bool()));
        }
        let value = self.value(arm.value)?;
        let drops = [self.leave_scope()?, self.leave_scope()?].concat();
        let value = self.then(value, drops);
        Ok(Arm {
            pat: arm.pat,
            guard,
            value: self.after(effects, value),
        })
    }

    fn labelled(&mut self, label: LabelId, body: ExprId) -> Result<ExprId> {
        self.enter_scope(false, Some(label));
        let body = self.terminating(body);
        self.frame.scopes.pop();
        body
    }

    /// A jump to a label, or out of the function.
    fn exit(
        &mut self,
        label: Option<LabelId>,
        value: Option<ExprId>,
        jump: impl FnOnce(Option<ExprId>) -> ExprKind,
        ty: Ty,
    ) -> Result<ExprId> {
        self.frame.exits += 1;
        let value = value.map(|value| self.value(value)).transpose()?;
        let target = self
            .frame
            .scopes
            .iter()
            .rposition(|scope| label.is_some() && scope.label == label);
        let drops = self.drops_from(target.unwrap_or(0))?;
        Ok(match value {
            Some(value) => {
                let value = self.then(value, drops);
                self.add(jump(Some(value)), ty)
            }
            None => {
                let jump = self.add(jump(None), ty);
                self.after(drops, jump)
            }
        })
    }
}
