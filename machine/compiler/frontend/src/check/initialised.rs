//! Refuses the use of a variable that may have no value yet, which would read garbage.
//!
//! One forward walk is enough: going round a loop again can only give more variables a value.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::Result;
use crate::program::Program;
use crate::tree::{Body, ExprId, ExprKind, LabelId, LocalId, PatId, PatKind, Stmt, UnaryOp};

/// The variables that may lack a value. Where code cannot be reached there are none.
type Unset = FxHashSet<LocalId>;

pub fn check(program: &Program, body: &Body) -> Result<()> {
    let mut walk = Walk {
        program,
        body,
        unset: Unset::default(),
        at_exits: FxHashMap::default(),
    };
    walk.expr(body.value)
}

struct Walk<'a> {
    program: &'a Program<'a>,
    body: &'a Body,
    unset: Unset,
    at_exits: FxHashMap<LabelId, Unset>,
}

impl Walk<'_> {
    fn all(&mut self, exprs: impl IntoIterator<Item = ExprId>) -> Result<()> {
        exprs.into_iter().try_for_each(|expr| self.expr(expr))
    }

    /// Walks code that may not run, and answers with the state at its end.
    fn aside(&mut self, exprs: impl IntoIterator<Item = ExprId>) -> Result<Unset> {
        let before = self.unset.clone();
        self.all(exprs)?;
        Ok(std::mem::replace(&mut self.unset, before))
    }

    /// Leaves the state in which the condition is true, and answers with that in which it is false.
    fn condition(&mut self, id: ExprId) -> Result<Unset> {
        match self.body.exprs[id].kind {
            ExprKind::And(left, right) => {
                let mut when_false = self.condition(left)?;
                when_false.extend(self.condition(right)?);
                Ok(when_false)
            }
            ExprKind::Or(left, right) => {
                let when_false = self.condition(left)?;
                let when_true = std::mem::replace(&mut self.unset, when_false);
                let when_false = self.condition(right)?;
                self.unset.extend(when_true);
                Ok(when_false)
            }
            ExprKind::Unary(UnaryOp::Not, operand) => {
                let when_true = self.condition(operand)?;
                Ok(std::mem::replace(&mut self.unset, when_true))
            }
            _ => self.expr(id).map(|()| self.unset.clone()),
        }
    }

    fn expr(&mut self, id: ExprId) -> Result<()> {
        let (body, expr) = (self.body, &self.body.exprs[id]);
        match &expr.kind {
            ExprKind::Local(local) if self.unset.contains(local) => {
                let message = format!(
                    "`{}` may be used before it has a value",
                    body.locals[*local].name
                );
                return Err(self.program.error_with_help(
                    expr.span,
                    message,
                    "assign it on every path that leads here",
                ));
            }
            &ExprKind::Assign(place, value) => {
                self.expr(value)?;
                if let ExprKind::Local(local) = &body.exprs[place].kind {
                    self.unset.remove(local);
                }
                self.expr(place)?;
            }
            ExprKind::Block(statements, tail) => {
                statements
                    .iter()
                    .try_for_each(|statement| self.statement(statement))?;
                self.all(*tail)?;
            }
            ExprKind::And(..) | ExprKind::Or(..) => {
                let when_false = self.condition(id)?;
                self.unset.extend(when_false);
            }
            &ExprKind::If(condition, then, otherwise) => {
                let when_false = self.condition(condition)?;
                self.expr(then)?;
                let after_then = std::mem::replace(&mut self.unset, when_false);
                self.all(otherwise)?;
                self.unset.extend(after_then);
            }
            ExprKind::Match(scrutinee, arms) => {
                self.expr(*scrutinee)?;
                let mut after = Unset::default();
                for arm in arms {
                    after.extend(self.aside(arm.guard.into_iter().chain([arm.value]))?);
                }
                self.unset = after;
            }
            &ExprKind::Loop(label, inner) | &ExprKind::Labelled(label, inner) => {
                self.expr(inner)?;
                if matches!(expr.kind, ExprKind::Loop(..)) {
                    self.unset.clear();
                }
                self.unset
                    .extend(self.at_exits.remove(&label).unwrap_or_default());
            }
            &ExprKind::For { iterator, body, .. } => {
                self.expr(iterator)?;
                self.aside([body])?;
            }
            &ExprKind::Break(label, value) => {
                self.all(value)?;
                self.at_exits.entry(label).or_default().extend(&self.unset);
            }
            &ExprKind::Closure(closure) => drop(self.aside([body.closures[closure].value])?),
            &ExprKind::AssignOp(_, place, value) => self.all([value, place])?,
            &ExprKind::ConstBlock(value) => self.expr(value)?,
            _ => self.all(body.children(id))?,
        }
        if expr.ty.is_never() {
            self.unset.clear();
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt) -> Result<()> {
        match *statement {
            Stmt::Expr(value) => self.expr(value),
            Stmt::Let {
                value: Some(value),
                otherwise,
                ..
            } => {
                self.expr(value)?;
                self.aside(otherwise).map(drop)
            }
            Stmt::Let { pat, .. } => {
                self.declare(pat);
                Ok(())
            }
        }
    }

    fn declare(&mut self, pat: PatId) {
        match &self.body.pats[pat].kind {
            &PatKind::Binding { local, .. } => drop(self.unset.insert(local)),
            PatKind::Variant(_, fields) => {
                fields.iter().for_each(|&(_, field)| self.declare(field))
            }
            PatKind::Slice { before, after, .. } => before
                .iter()
                .chain(after)
                .for_each(|&element| self.declare(element)),
            _ => {}
        }
    }
}
