//! Statements, conditions, loops and jumps.

use super::Builder;
use crate::diagnostics::Result;
use crate::graph::Edition;
use crate::lang::Lang;
use crate::mir::{
    Block, Constant, Local, Operand, Place, Projection, Rvalue, StatementKind, Subject, Terminator,
};
use crate::tree::{ExprId, ExprKind, LabelId, PatId, Stmt, UnaryOp};
use crate::ty::{Mutability, Ty, TyKind, list};

/// What `break`, `continue` or `return` leaves.
#[derive(Clone, Copy)]
pub struct Target {
    /// `None` for the function.
    label: Option<LabelId>,
    /// The outermost scope that is left.
    scope: usize,
    destination: Local,
    done: Block,
    next_turn: Option<Block>,
}

impl Builder<'_, '_, '_> {
    /// Its variables go in `scope`.
    pub fn statement(&mut self, statement: &Stmt, scope: usize) -> Result<()> {
        match *statement {
            Stmt::Expr(id) => self.at(self.tree.exprs[id].span, |this| this.effects_of(id)),
            Stmt::Let {
                pat,
                value,
                otherwise,
            } => self.at(self.tree.pats[pat].span, |this| {
                match value {
                    Some(value) => this.initialise(pat, value, otherwise, scope)?,
                    None => {
                        for variable in this.variables_of(pat) {
                            this.push(StatementKind::Live(variable));
                        }
                    }
                }
                this.declare_variables(pat, scope)
            }),
        }
    }

    fn initialise(
        &mut self,
        pat: PatId,
        value: ExprId,
        otherwise: Option<ExprId>,
        scope: usize,
    ) -> Result<()> {
        self.extend_temporaries(pat, value, scope);
        if let (Some(variable), None) = (self.plain_binding(pat), otherwise) {
            let variable = self.variable(variable);
            self.push(StatementKind::Live(variable));
            return self.terminating(variable, value);
        }
        let failed = otherwise.map(|_| self.new_block());
        self.enter_scope(true);
        self.match_value(pat, value, failed)?;
        let temporaries = self.leave_scope();
        if let Some((otherwise, failed)) = otherwise.zip(failed) {
            let matched = std::mem::replace(&mut self.block, failed);
            self.drop_all(&temporaries.owners);
            self.effects_of(otherwise)?;
            self.block = matched;
        }
        Ok(())
    }

    /// Goes on if the condition is as `wanted`, and otherwise to `failed`. What it binds goes in
    /// the innermost scope.
    pub fn require(&mut self, id: ExprId, wanted: bool, failed: Block) -> Result<()> {
        let expr = &self.tree.exprs[id];
        self.at(expr.span, |this| match (&expr.kind, wanted) {
            (&ExprKind::Unary(UnaryOp::Not, operand), _) => this.require(operand, !wanted, failed),
            (&ExprKind::And(left, right), true) | (&ExprKind::Or(left, right), false) => {
                this.require(left, wanted, failed)?;
                this.require(right, wanted, failed)
            }
            (&ExprKind::Let(pat, value), true) => {
                this.match_value(pat, value, Some(failed))?;
                this.declare_variables(pat, this.scopes.len() - 1)
            }
            (ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Let(..), _) => {
                let passed = this.new_block();
                this.require(id, !wanted, passed)?;
                this.end(Terminator::Jump(failed));
                this.block = passed;
                Ok(())
            }
            _ => {
                let condition = this.with_temporaries(|this| this.temporary(id))?;
                this.leave_unless(condition, wanted, failed);
                Ok(())
            }
        })
    }

    pub fn leave_unless(&mut self, condition: Local, wanted: bool, failed: Block) {
        let passed = self.new_block();
        let (then, otherwise) = if wanted {
            (passed, failed)
        } else {
            (failed, passed)
        };
        let condition = Operand::Move(condition.into());
        self.end(Terminator::Branch {
            condition,
            then,
            otherwise,
        });
        self.block = passed;
    }

    pub fn conditional(
        &mut self,
        destination: Local,
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
    ) -> Result<()> {
        let (failed, done) = (self.new_block(), self.new_block());
        // Before Rust 2024, the temporaries of `if let` outlived the `else`.
        self.enter_scope(self.edition >= Edition::Rust2024);
        self.require(condition, true, failed)?;
        self.terminating(destination, then)?;
        let scope = self.leave_scope();
        self.end(Terminator::Jump(done));
        self.block = failed;
        self.drop_all(&scope.owners);
        if let Some(otherwise) = otherwise {
            self.terminating(destination, otherwise)?;
        }
        self.go_on_at(done);
        Ok(())
    }

    /// Builds code that `break` or `return` can leave, and goes on where they lead.
    pub fn within_target(
        &mut self,
        label: Option<LabelId>,
        destination: Local,
        next_turn: Option<Block>,
        build: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (scope, done) = (self.scopes.len(), self.new_block());
        self.targets.push(Target {
            label,
            scope,
            destination,
            done,
            next_turn,
        });
        build(self)?;
        self.targets.pop();
        self.go_on_at(done);
        Ok(())
    }

    pub fn repeat(
        &mut self,
        label: LabelId,
        destination: Local,
        turn: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (header, next_turn) = (self.new_block(), self.new_block());
        self.within_target(Some(label), destination, Some(next_turn), |this| {
            this.go_on_at(header);
            turn(this)?;
            this.go_on_at(next_turn);
            this.diverge(Terminator::Jump(header));
            Ok(())
        })
    }

    /// `loop { match iterator.__turn() { Some(pat) => body, None => break } }`
    pub fn for_loop(
        &mut self,
        label: LabelId,
        pat: PatId,
        iterator: ExprId,
        body: ExprId,
    ) -> Result<()> {
        let (ty, item) = (self.tree.exprs[iterator].ty, self.tree.pats[pat].ty);
        let next = Ty::new(TyKind::FnDef(
            self.program.lang(Lang::IteratorTurn)?,
            list(&[ty]),
        ));
        let option = Ty::new(TyKind::Adt(self.program.lang(Lang::Option)?, list(&[item])));
        let (iterator, unit) = (self.temporary(iterator)?, self.unit());
        self.repeat(label, unit, |this| {
            let pointer = Ty::reference(Mutability::Mutable, ty);
            let pointer = this.computed(
                pointer,
                Rvalue::Borrow(Mutability::Mutable, iterator.into()),
            );
            let (scope, option) = (this.enter_scope(true), this.new_local(option));
            let next = Operand::Constant(Constant::Function, next);
            this.push(StatementKind::Live(option));
            this.assign(
                option,
                Rvalue::Call(next, vec![Operand::Move(pointer.into())]),
            );
            let (none, some) = (this.new_block(), this.new_block());
            this.end(Terminator::Switch {
                place: option.into(),
                subject: Subject::Variant,
                cases: vec![(vec![(0, 0)], none), (vec![(1, 1)], some)],
                otherwise: None,
            });
            this.block = none;
            this.jump(Some(label), None, false)?;
            this.block = some;
            this.schedule_drop(option, scope)?;
            let item = Place::from(option).then(Projection::Field {
                variant: 1,
                field: 0,
                ty: item,
            });
            this.at(this.tree.pats[pat].span, |this| {
                this.match_place(pat, item, None)
            })?;
            this.declare_variables(pat, scope)?;
            this.effects_of(body)?;
            this.leave_scope();
            Ok(())
        })
    }

    pub fn jump(
        &mut self,
        label: Option<LabelId>,
        value: Option<ExprId>,
        goes_round: bool,
    ) -> Result<()> {
        let Some(&target) = self.targets.iter().rfind(|target| target.label == label) else {
            return Err(self
                .program
                .error(self.span, "a constant cannot be left by `break`"));
        };
        if let Some(value) = value {
            self.evaluate_into(target.destination, value)?;
        }
        self.drop_scopes_from(target.scope);
        let block = target
            .next_turn
            .filter(|_| goes_round)
            .unwrap_or(target.done);
        self.diverge(Terminator::Jump(block));
        Ok(())
    }
}
