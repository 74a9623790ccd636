//! Scopes, and the drops on leaving them.

use super::Builder;
use crate::diagnostics::Result;
use crate::mir::{Local, Rvalue, ScopeData, SourceScope, StatementKind};
use crate::sources::Span;
use crate::tree::{ExprId, PatId, PatKind};
use crate::ty::Ty;

pub struct Scope {
    /// Temporaries end here. Any other scope holds only variables.
    holds_temporaries: bool,
    /// What may need dropping, oldest first.
    pub owners: Vec<Local>,
    variables: Vec<Local>,
    span: Span,
    /// Made with its first variable.
    source: Option<SourceScope>,
}

impl Builder<'_, '_, '_> {
    /// Begins a scope, and gives its index.
    pub fn enter_scope(&mut self, holds_temporaries: bool) -> usize {
        self.scopes.push(Scope {
            holds_temporaries,
            owners: Vec::new(),
            variables: Vec::new(),
            span: self.span,
            source: self.scopes.is_empty().then_some(SourceScope(0)),
        });
        self.scopes.len() - 1
    }

    /// Ends the innermost scope, and gives it back for any other way out of it.
    pub fn leave_scope(&mut self) -> Scope {
        let scope = self.scopes.pop().expect("a scope was entered");
        self.drop_all(&scope.owners);
        for &variable in scope.variables.iter().rev() {
            self.push(StatementKind::Dead(variable));
        }
        scope
    }

    /// The last comes first.
    pub fn drop_all(&mut self, owners: &[Local]) {
        for &owner in owners.iter().rev() {
            self.push(StatementKind::Drop {
                place: owner.into(),
                flag: None,
            });
        }
    }

    /// The drops of a jump out of every scope from this one inwards.
    pub fn drop_scopes_from(&mut self, scope: usize) {
        let owners = self.scopes[scope..].iter().flat_map(|scope| &scope.owners);
        self.drop_all(&Vec::from_iter(owners.copied()));
    }

    pub fn owns(&mut self, ty: Ty) -> Result<bool> {
        Ok(self.has_drops && self.bodies.may_need_drop(ty)?)
    }

    pub fn schedule_drop(&mut self, local: Local, scope: usize) -> Result<()> {
        if self.owns(self.body.locals[local].ty)? {
            self.scopes[scope].owners.push(local);
        }
        Ok(())
    }

    /// Makes a variable last until the end of `scope`.
    pub fn declare(&mut self, variable: Local, scope: usize) -> Result<()> {
        let parent = self.scopes[..scope]
            .iter()
            .rev()
            .find_map(|outer| outer.source);
        let Scope {
            source,
            span,
            variables,
            ..
        } = &mut self.scopes[scope];
        let new = || {
            self.body.scopes.push(ScopeData {
                parent,
                span: *span,
            })
        };
        self.body.locals[variable].scope = *source.get_or_insert_with(new);
        variables.push(variable);
        self.schedule_drop(variable, scope)
    }

    /// A pattern's variables, in the order in which they are written.
    pub fn variables_of(&mut self, pat: PatId) -> Vec<Local> {
        let mut ids = Vec::from_iter(self.tree.patterns_in(pat).filter_map(|kind| match *kind {
            PatKind::Binding { local, .. } => Some(local),
            _ => None,
        }));
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().map(|id| self.variable(id)).collect()
    }

    pub fn declare_variables(&mut self, pat: PatId, scope: usize) -> Result<()> {
        (self.variables_of(pat).into_iter()).try_for_each(|variable| self.declare(variable, scope))
    }

    /// Evaluates an expression into a new local, which is dropped with the temporaries around it.
    pub fn temporary(&mut self, id: ExprId) -> Result<Local> {
        let innermost = self
            .scopes
            .iter()
            .rposition(|scope| scope.holds_temporaries);
        let scope = self.extended.get(&id).copied().or(innermost).unwrap_or(0);
        self.temporary_in(id, scope)
    }

    pub fn temporary_in(&mut self, id: ExprId, scope: usize) -> Result<Local> {
        let expr = &self.tree.exprs[id];
        let local = self.new_local(expr.ty);
        self.body.locals[local].span = expr.span;
        if !expr.ty.is_scalar() {
            self.push(StatementKind::Live(local));
        }
        self.evaluate_into(local, id)?;
        self.schedule_drop(local, scope)?;
        Ok(local)
    }

    /// Builds a statement that takes operands. They are dropped only if one of them jumps away.
    pub fn with_operands(&mut self, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.enter_scope(false);
        build(self)?;
        self.scopes.pop();
        Ok(())
    }

    /// A new local with a value that needs no dropping.
    pub fn computed(&mut self, ty: Ty, value: Rvalue) -> Local {
        let local = self.new_local(ty);
        self.assign(local, value);
        local
    }

    /// Does some work whose temporaries end with it.
    pub fn with_temporaries<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.enter_scope(true);
        let outcome = work(self)?;
        self.leave_scope();
        Ok(outcome)
    }

    /// Evaluates an expression whose temporaries end with it.
    pub fn terminating(&mut self, destination: Local, id: ExprId) -> Result<()> {
        self.with_temporaries(|this| this.evaluate_into(destination, id))
    }
}
