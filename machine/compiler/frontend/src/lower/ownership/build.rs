//! Adds nodes to the body.

use super::Walk;
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::sources::Span;
use crate::tree::{Body, Expr, ExprId, ExprKind, Local, LocalId, Pat, PatId, PatKind, Stmt};
use crate::ty::{Mutability, Ty, TyKind, list};

/// A local that the source does not have, and the pattern that binds it.
pub fn add_local(
    body: &mut Body,
    ty: Ty,
    by_ref: Option<Mutability>,
    span: Span,
) -> (PatId, LocalId) {
    let local = body.locals.push(Local {
        name: "_",
        ty: by_ref.map_or(ty, |mutability| Ty::reference(mutability, ty)),
        is_mutable: false,
        span,
    });
    let kind = PatKind::Binding {
        local,
        by_ref,
        subpattern: None,
    };
    (body.pats.push(Pat { kind, ty, span }), local)
}

impl Walk<'_, '_, '_> {
    pub fn add(&mut self, kind: ExprKind, ty: Ty) -> ExprId {
        self.body.exprs.push(Expr {
            kind,
            ty,
            span: self.span,
        })
    }

    pub fn add_pat(&mut self, kind: PatKind, ty: Ty) -> PatId {
        self.body.pats.push(Pat {
            kind,
            ty,
            span: self.span,
        })
    }

    pub fn type_of(&self, id: ExprId) -> Ty {
        self.body.exprs[id].ty
    }

    pub fn new_local(&mut self, ty: Ty) -> (PatId, LocalId) {
        add_local(&mut self.body, ty, None, self.span)
    }

    /// `let local = value`, for a new local.
    pub fn declare(&mut self, value: ExprId) -> (Stmt, LocalId) {
        let (pat, local) = self.new_local(self.type_of(value));
        (
            Stmt::Let {
                pat,
                value: Some(value),
                otherwise: None,
            },
            local,
        )
    }

    pub fn local(&mut self, local: LocalId) -> ExprId {
        self.add(ExprKind::Local(local), self.body.locals[local].ty)
    }

    pub fn truth(&mut self, value: bool) -> ExprId {
        self.add(ExprKind::Int(value.into()), Ty::bool())
    }

    pub fn borrow(&mut self, place: ExprId) -> ExprId {
        let ty = Ty::reference(Mutability::Mutable, self.type_of(place));
        self.add(ExprKind::Borrow(Mutability::Mutable, place), ty)
    }

    pub fn dereference(&mut self, pointer: ExprId) -> ExprId {
        let ty = self.type_of(pointer);
        self.add(ExprKind::Deref(pointer), ty.pointee().unwrap_or(ty))
    }

    pub fn unit_block(&mut self, statements: Vec<Stmt>) -> ExprId {
        self.add(ExprKind::Block(statements, None), Ty::unit())
    }

    /// `{ statements; value }`.
    pub fn after(&mut self, statements: Vec<Stmt>, value: ExprId) -> ExprId {
        if statements.is_empty() {
            return value;
        }
        self.add(
            ExprKind::Block(statements, Some(value)),
            self.type_of(value),
        )
    }

    /// `value`, which is evaluated before the statements.
    pub fn then(&mut self, value: ExprId, statements: Vec<Stmt>) -> ExprId {
        if statements.is_empty() {
            return value;
        }
        let effects = self.unit_block(statements);
        self.add(ExprKind::Then(value, effects), self.type_of(value))
    }

    /// `drop_in_place(pointer)`.
    pub fn drop_through(&mut self, pointer: ExprId) -> Result<Stmt> {
        let args = list(self.type_of(pointer).pointee().as_slice());
        let function = TyKind::FnDef(self.context.program.lang(Lang::DropInPlace)?, args);
        let callee = self.add(ExprKind::Function, Ty::new(function));
        Ok(Stmt::Expr(
            self.add(ExprKind::Call(callee, vec![pointer]), Ty::unit()),
        ))
    }
}
