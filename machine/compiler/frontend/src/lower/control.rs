//! Blocks, conditions and loops.

use x4k_ir::Type;

use super::body::{Exit, Lowering};
use super::builder::{Flow, Join, Scalars, Stop, reached};
use super::place::{Access, Address};
use super::uses::patterns_in;
use crate::tree::{ExprId, ExprKind, LabelId, LocalId, PatId, PatKind, Stmt, UnaryOp};
use crate::ty::Ty;

impl Lowering<'_, '_, '_> {
    pub fn block(
        &mut self,
        statements: &[Stmt],
        tail: Option<ExprId>,
        ty: Ty,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let run = |this: &mut Self| {
            statements
                .iter()
                .try_for_each(|statement| this.statement(statement))?;
            match tail {
                Some(tail) => this.expr(tail, destination),
                None if ty == Ty::unit() => Ok(Vec::new()),
                None => Err(this.builder.leave(None)),
            }
        };
        // A pointer in the block's value may lead to a temporary of its tail, which lives on.
        match self.layout(ty)?.has_pointer || tail.is_some_and(|tail| self.hides_borrow(tail)) {
            true => run(self),
            false => self.in_scope(run),
        }
    }

    /// Whether a value may hold, as a number, the address of a temporary that `let` keeps alive.
    fn hides_borrow(&self, id: ExprId) -> bool {
        let hides = |part: &ExprId| self.hides_borrow(*part);
        self.context.program.reveals_addresses.get()
            && match &self.frame.facts.body.exprs[id].kind {
                ExprKind::Borrow(..) => true,
                ExprKind::Cast(operand) | ExprKind::Unsize(operand) => hides(operand),
                ExprKind::Block(_, tail) => tail.iter().any(hides),
                ExprKind::Array(elements) => elements.iter().any(hides),
                ExprKind::Construct { fields, .. } => fields.iter().any(|(_, value)| hides(value)),
                ExprKind::If(_, then, otherwise) => hides(then) || otherwise.iter().any(hides),
                ExprKind::Match(_, arms) => arms.iter().any(|arm| hides(&arm.value)),
                _ => false,
            }
    }

    fn statement(&mut self, statement: &Stmt) -> Flow<()> {
        let (pat, value, otherwise) = match *statement {
            Stmt::Expr(expr) => return self.expression_statement(expr),
            Stmt::Let {
                pat,
                value,
                otherwise,
            } => (pat, value, otherwise),
        };
        let body = self.body();
        self.at(body.pats[pat].span, |this| {
            match (value, otherwise, &body.pats[pat].kind) {
                (None, ..) => this.declare_without_value(pat),
                (
                    Some(value),
                    None,
                    &PatKind::Binding {
                        local,
                        by_ref: None,
                        subpattern: None,
                    },
                ) => this.initialise_local(local, value),
                (Some(value), None, _) => this.match_value(pat, value, None),
                (Some(value), Some(otherwise), _) => {
                    let (matched, failed) = (this.builder.join(), this.builder.join());
                    let flow = this.match_value(pat, value, Some(failed));
                    this.builder
                        .arrive_after(matched, flow.map(|()| Vec::new()))?;
                    let flow = this
                        .builder
                        .resume(failed)
                        .and_then(|_| this.discard(otherwise));
                    if reached(flow)?.is_some() {
                        this.builder.leave(None);
                    }
                    this.builder.resume(matched).map(drop)
                }
            }
        })
    }

    fn expression_statement(&mut self, expr: ExprId) -> Flow<()> {
        self.in_scope(|this| this.discard(expr))
    }

    fn declare_without_value(&mut self, pat: PatId) -> Flow<()> {
        for kind in patterns_in(&self.body(), pat) {
            if let PatKind::Binding { local, .. } = *kind {
                self.allocate_local(local)?;
            }
        }
        Ok(())
    }

    fn initialise_local(&mut self, local: LocalId, value: ExprId) -> Flow<()> {
        let facts = self.frame.facts.locals[local];
        let ty = self.type_of(value)?;
        let layout = self.layout(ty)?;
        let is_table = ty.element().is_some() && facts.needs_memory;
        let needs_own_address = facts.needs_memory && self.context.program.reveals_addresses.get();
        if !facts.changes
            && !facts.has_alternatives
            && !needs_own_address
            && (layout.is_in_memory() || is_table)
            && let Some(place) = self.promote(value, Access::Address)?
        {
            self.frame.locals[local] = Some(place);
            return Ok(());
        }
        let keeps_temporaries = layout.has_pointer || self.hides_borrow(value);
        if layout.is_in_memory() || is_table {
            let address = self.allocate_local(local)?;
            return match keeps_temporaries {
                true => self.store_into(value, address),
                false => self.in_scope(|this| this.store_into(value, address)),
            };
        }
        let place = match keeps_temporaries {
            true => self.operand(value)?,
            false => self.in_scope(|this| this.operand(value))?,
        };
        Ok(self.bind(local, place, true)?)
    }

    /// Goes on if the condition holds, and otherwise to `failed`.
    pub fn require(&mut self, condition: ExprId, failed: Join) -> Flow<()> {
        self.require_to_be(condition, true, failed)
    }

    fn require_to_be(&mut self, id: ExprId, wanted: bool, failed: Join) -> Flow<()> {
        let body = self.body();
        let expr = &body.exprs[id];
        match (&expr.kind, wanted) {
            (&ExprKind::Unary(UnaryOp::Not, operand), _) => {
                self.require_to_be(operand, !wanted, failed)
            }
            (&ExprKind::And(left, right), true) | (&ExprKind::Or(left, right), false) => {
                self.require_to_be(left, wanted, failed)?;
                self.require_to_be(right, wanted, failed)
            }
            (&ExprKind::Let(pat, value), true) => {
                self.at(expr.span, |this| this.match_value(pat, value, Some(failed)))
            }
            (ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Let(..), _) => {
                let passed = self.builder.join();
                let flow = self.require_to_be(id, !wanted, passed);
                self.builder
                    .arrive_after(failed, flow.map(|()| Vec::new()))?;
                self.builder.resume(passed).map(drop)
            }
            _ => {
                let value = self.scalar(id)?;
                self.at(expr.span, |this| {
                    this.builder.leave_if(value, !wanted, failed)
                })
            }
        }
    }

    /// The value of `&&` or `||`.
    pub fn truth_value(&mut self, id: ExprId) -> Flow<Scalars> {
        let (done, settled) = (self.builder.join(), self.builder.join());
        let (flow, outcome) = match self.frame.facts.body.exprs[id].kind {
            ExprKind::And(left, right) => (
                self.require(left, settled)
                    .and_then(|()| self.expr(right, None)),
                0,
            ),
            ExprKind::Or(left, right) => (
                self.require_to_be(left, false, settled)
                    .and_then(|()| self.expr(right, None)),
                1,
            ),
            _ => (
                self.require(id, settled)
                    .map(|()| vec![self.builder.constant(Type::I8, 1)]),
                0,
            ),
        };
        self.builder.arrive_after(done, flow)?;
        let flow = self
            .builder
            .resume(settled)
            .map(|_| vec![self.builder.constant(Type::I8, outcome)]);
        self.builder.arrive_after(done, flow)?;
        self.builder.resume(done)
    }

    pub fn conditional(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let (done, failed) = (self.builder.join(), self.builder.join());
        let flow = self
            .require(condition, failed)
            .and_then(|()| self.expr(then, destination));
        self.builder.arrive_after(done, flow)?;
        let flow = self
            .builder
            .resume(failed)
            .and_then(|nothing| match otherwise {
                Some(otherwise) => self.expr(otherwise, destination),
                None => Ok(nothing),
            });
        self.builder.arrive_after(done, flow)?;
        self.builder.resume(done)
    }

    /// Makes `label` lead to a new join.
    pub fn open_label(&mut self, label: LabelId, destination: Option<Address>) -> Join {
        let join = self.builder.join();
        self.frame.breaks.insert(label, Exit { join, destination });
        join
    }

    /// Runs a loop's body, and goes on where the next turn is prepared.
    pub fn turn(&mut self, label: LabelId, body: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        let next = self.builder.join();
        self.frame.continues.insert(label, next);
        let flow = self.in_scope(body);
        self.builder.arrive_after(next, flow.map(|()| Vec::new()))?;
        self.builder.resume(next).map(drop)
    }

    pub fn endless_loop(
        &mut self,
        label: LabelId,
        body: ExprId,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let done = self.open_label(label, destination);
        let (start, _) = self.builder.begin_loop(&[]);
        if reached(self.turn(label, |this| this.discard(body)))?.is_some() {
            self.builder.repeat(start, Vec::new());
        }
        self.builder.resume(done)
    }

    pub fn labelled(
        &mut self,
        label: LabelId,
        body: ExprId,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let done = self.open_label(label, destination);
        let flow = self.expr(body, destination);
        self.builder.arrive_after(done, flow)?;
        self.builder.resume(done)
    }

    /// A `break` or a `return`.
    pub fn exit(&mut self, exit: Option<Exit>, value: Option<ExprId>) -> Flow<Stop> {
        let Some(exit) = exit else {
            let message = "a constant cannot be left by `return` or `break`";
            return Err(self.context.program.error(self.span, message).into());
        };
        let values = match value {
            Some(value) => self.expr(value, exit.destination)?,
            None => Vec::new(),
        };
        Ok(self.builder.arrive(exit.join, values))
    }
}
