//! Turns a function's typed tree into that of a debug build.
//!
//! Arithmetic and indexing become calls into `core::debugging`. In the author's own code, each
//! local is *marked* where it gets its value, and a fence stands before each statement. To the
//! optimiser a marked local is memory that anything may read or change at a fence, which is just
//! what a debugger does. So the usual passes run, and need know nothing of debugging.

use rustc_hash::FxHashMap;

use super::Site;
use super::scopes::{self, Binder, Extents};
use crate::defs::{DefId, DefKind};
use crate::diagnostics::Result;
use crate::graph::CrateId;
use crate::intern::Name;
use crate::lang::Lang;
use crate::program::Program;
use crate::sources::Span;
use crate::tree::{
    Arm, BinaryOp, Body, Expr, ExprId, ExprKind, Local, LocalId, Pat, PatId, PatKind, Stmt, UnaryOp,
};
use crate::ty::{IntTy, Mutability, Ty, TyKind, list};

/// A local that never changes and has no more scalars than this stays in registers, and the
/// debugger is given a copy.
const MAX_COPIED_SCALARS: usize = 4;

struct Rewriter<'a> {
    program: &'a Program<'a>,
    owner: DefId,
    body: Body,
}

/// A value, and the pattern that it is bound to for the rest of an expression.
type Held = (ExprId, PatId);

impl Program<'_> {
    /// Leaves alone what is not a function of a debug build, and what comes with the compiler.
    pub(crate) fn instrument(&self, owner: DefId, body: Body) -> Result<Body> {
        let def = self.def(owner);
        if def.kind != DefKind::Function
            || def.attributes.derived
            || self.graph[def.krate].is_built_in
            || !self.is_debug(def.krate)
        {
            return Ok(body);
        }
        let mut rewriter = Rewriter {
            program: self,
            owner,
            body,
        };
        let order = scopes::walk(&rewriter.body);
        let varies = rewriter.varying(&order);
        for &(id, _) in order.iter().rev().filter(|(id, _)| varies[id.0 as usize]) {
            rewriter.add_checks(id)?;
        }
        if def.krate == CrateId::MAIN {
            rewriter.mark_locals()?;
        }
        Ok(rewriter.body)
    }
}

fn checked_operator(op: BinaryOp) -> Option<Lang> {
    Some(match op {
        BinaryOp::Add => Lang::CheckedAdd,
        BinaryOp::Sub => Lang::CheckedSub,
        BinaryOp::Mul => Lang::CheckedMul,
        BinaryOp::Shl => Lang::CheckedShl,
        BinaryOp::Shr => Lang::CheckedShr,
        _ => return None,
    })
}

impl Rewriter<'_> {
    fn ty(&self, id: ExprId) -> Ty {
        self.body.exprs[id].ty
    }

    fn add(&mut self, kind: ExprKind, ty: Ty, span: Span) -> ExprId {
        self.body.exprs.push(Expr { kind, ty, span })
    }

    /// Gives an expression a new id, so that something around it can take the old one.
    fn moved(&mut self, id: ExprId) -> ExprId {
        self.body.exprs.push(self.body.exprs[id].clone())
    }

    fn call(&mut self, item: Lang, types: &[Ty], args: &[ExprId], span: Span) -> Result<ExprKind> {
        let function = Ty::new(TyKind::FnDef(self.program.lang(item)?, list(types)));
        let callee = self.add(ExprKind::Function, function, span);
        Ok(ExprKind::Call(callee, args.to_vec()))
    }

    fn borrow(&mut self, place: ExprId, span: Span) -> ExprId {
        let pointer = Ty::reference(Mutability::Shared, self.ty(place));
        self.add(ExprKind::Borrow(Mutability::Shared, place), pointer, span)
    }

    /// A new local with no name, and the pattern that binds it.
    fn temporary(&mut self, ty: Ty, is_mutable: bool, span: Span) -> (LocalId, PatId) {
        let local = self.body.locals.push(Local {
            name: Name::new("_"),
            ty,
            is_mutable,
            span,
        });
        let kind = PatKind::Binding {
            local,
            by_ref: None,
            subpattern: None,
        };
        (local, self.body.pats.push(Pat { kind, ty, span }))
    }

    /// Which expressions are surely no constants. A constant may be promoted, so that a reference
    /// to it outlives the function, and must then stay as it is written.
    fn varying<T>(&self, order: &[(ExprId, T)]) -> Vec<bool> {
        let mut varies = vec![false; self.body.exprs.len()];
        for &(id, _) in order.iter().rev() {
            let is_source = match self.body.exprs[id].kind {
                ExprKind::Local(_) | ExprKind::Static(_) => true,
                ExprKind::Call(callee, _) => !matches!(self.ty(callee).kind(),
                    TyKind::FnDef(def, _) if self.program.def(def).kind != DefKind::Function
                        || self.program.def(def).krate == CrateId::CORE),
                _ => false,
            };
            let inner = self.body.children(id);
            varies[id.0 as usize] = is_source || inner.iter().any(|it| varies[it.0 as usize]);
        }
        varies
    }

    fn add_checks(&mut self, id: ExprId) -> Result<()> {
        let Expr { kind, ty, span } = self.body.exprs[id].clone();
        let is_integer = |operand| matches!(self.ty(operand).kind(), TyKind::Int(_));
        self.body.exprs[id].kind = match kind {
            ExprKind::Unary(UnaryOp::Neg, operand) if is_integer(operand) => {
                self.call(Lang::CheckedNeg, &[ty], &[operand], span)?
            }
            ExprKind::Binary(op, left, right) if is_integer(left) => {
                self.operator(op, left, right, span)?
            }
            ExprKind::AssignOp(op, place, value)
                if is_integer(place) && checked_operator(op).is_some() =>
            {
                self.assignment(op, place, value, span)?
            }
            ExprKind::Index(base, index) => self.element(base, index, span)?,
            _ => return Ok(()),
        };
        Ok(())
    }

    fn operator(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Result<ExprKind> {
        let types = [self.ty(left), self.ty(right)];
        match checked_operator(op) {
            Some(item) => self.call(item, &types[..=op.is_shift().into()], &[left, right], span),
            None => Ok(ExprKind::Binary(op, left, right)),
        }
    }

    /// `place += value` becomes `place = add(place, value)`, with all that has effects evaluated
    /// first. A `match` binds those, since it keeps their temporaries to the end of the statement.
    fn assignment(
        &mut self,
        op: BinaryOp,
        place: ExprId,
        value: ExprId,
        span: Span,
    ) -> Result<ExprKind> {
        let mut held = Vec::new();
        self.hold(value, false, &mut held);
        let old = self.settle(place, &mut held);
        let result = self.operator(op, old, value, span)?;
        let result = self.add(result, self.ty(place), span);
        let mut kind = ExprKind::Assign(place, result);
        for (scrutinee, pat) in held.into_iter().rev() {
            let arm = Arm {
                pat,
                guard: None,
                value: self.add(kind, Ty::unit(), span),
            };
            kind = ExprKind::Match(scrutinee, vec![arm]);
        }
        Ok(kind)
    }

    /// Replaces an expression by a local that holds its value.
    fn hold(&mut self, id: ExprId, is_mutable: bool, held: &mut Vec<Held>) {
        let (local, pat) = self.temporary(self.ty(id), is_mutable, self.body.exprs[id].span);
        held.push((self.moved(id), pat));
        self.body.exprs[id].kind = ExprKind::Local(local);
    }

    /// Makes a place free of effects, and gives a second one like it.
    fn settle(&mut self, place: ExprId, held: &mut Vec<Held>) -> ExprId {
        let kind = match self.body.exprs[place].kind {
            ExprKind::Local(_) | ExprKind::Static(_) => return self.moved(place),
            ExprKind::Field(base, field) => ExprKind::Field(self.settle(base, held), field),
            ExprKind::Deref(pointer) => ExprKind::Deref(self.settle(pointer, held)),
            ExprKind::Index(base, index) => {
                let base = self.settle(base, held);
                self.hold(index, false, held);
                ExprKind::Index(base, self.moved(index))
            }
            _ => {
                self.hold(place, self.ty(place).pointee().is_none(), held);
                return self.moved(place);
            }
        };
        self.add(kind, self.ty(place), self.body.exprs[place].span)
    }

    fn element(&mut self, base: ExprId, index: ExprId, span: Span) -> Result<ExprKind> {
        let usize = Ty::int(IntTy::Usize);
        Ok(match self.ty(base).kind() {
            TyKind::Array(_, length) => {
                let length = self.add(ExprKind::ConstParam(length), usize, span);
                let checked = self.call(Lang::CheckedIndex, &[], &[index, length], span)?;
                ExprKind::Index(base, self.add(checked, usize, span))
            }
            TyKind::Slice(element) => {
                let slice = self.borrow(base, span);
                let found = self.call(Lang::CheckedElement, &[element], &[slice, index], span)?;
                let pointer = Ty::new(TyKind::Ptr(Mutability::Mutable, element));
                ExprKind::Deref(self.add(found, pointer, span))
            }
            _ => ExprKind::Index(base, index),
        })
    }

    fn mark_locals(&mut self) -> Result<()> {
        let program = self.program;
        let (order, extents) = (scopes::walk(&self.body), Extents::of(program, &self.body));
        let mut in_blocks: FxHashMap<(ExprId, usize), Vec<Stmt>> = FxHashMap::default();
        let mut before: FxHashMap<ExprId, Vec<Stmt>> = FxHashMap::default();
        let mut late: FxHashMap<LocalId, usize> = FxHashMap::default();
        for binding in scopes::bindings(&self.body) {
            let Some(scope) = extents.scope(&binding.binder) else {
                continue;
            };
            let function = program.function_name(self.owner, binding.closure.is_some());
            let is_late = binding.binder.is_late(&self.body);
            let is_parameter = binding.is_parameter(&self.body);
            for local in binding.locals {
                let is_copy = !is_late && self.is_worth_copying(local);
                let site = program.sites.add(Site::Local {
                    name: self.body.locals[local].name,
                    function: function.clone(),
                    scope: scope.clone(),
                    is_parameter,
                    is_copy,
                });
                if is_late {
                    late.insert(local, site);
                    continue;
                }
                let statements = match binding.binder {
                    Binder::Before(value) => before.entry(value).or_default(),
                    Binder::Within(block, next) => in_blocks.entry((block, next)).or_default(),
                };
                let marked = if is_copy {
                    self.copy(local, statements)
                } else {
                    local
                };
                statements.push(self.mark(marked, site)?);
            }
        }
        for (id, _) in order {
            let mut start = before.remove(&id).unwrap_or_default();
            self.body.exprs[id].kind = match self.body.exprs[id].kind.clone() {
                ExprKind::Block(statements, tail) => {
                    let count = statements.len();
                    for (index, statement) in statements.into_iter().enumerate() {
                        start.extend([self.fence(id)?, statement]);
                        start.extend(in_blocks.remove(&(id, index + 1)).unwrap_or_default());
                    }
                    // A block that is only a value may be a constant.
                    start.extend((count > 0).then(|| self.fence(id)).transpose()?);
                    ExprKind::Block(start, tail)
                }
                ExprKind::Assign(place, _)
                    if let ExprKind::Local(local) = self.body.exprs[place].kind
                        && let Some(&site) = late.get(&local) =>
                {
                    start.extend([Stmt::Expr(self.moved(id)), self.mark(local, site)?]);
                    ExprKind::Block(start, None)
                }
                _ if start.is_empty() => continue,
                _ => ExprKind::Block(start, Some(self.moved(id))),
            };
        }
        Ok(())
    }

    fn fence(&mut self, block: ExprId) -> Result<Stmt> {
        let span = self.body.exprs[block].span;
        let call = self.call(Lang::Fence, &[], &[], span)?;
        Ok(Stmt::Expr(self.add(call, Ty::unit(), span)))
    }

    fn mark(&mut self, local: LocalId, site: usize) -> Result<Stmt> {
        let Local { ty, span, .. } = self.body.locals[local];
        let site = Ty::new(TyKind::Value(site as i128));
        let [subject, address] = [(); 2].map(|()| {
            let place = self.add(ExprKind::Local(local), ty, span);
            self.borrow(place, span)
        });
        let number = self.call(Lang::Describe, &[ty, site], &[subject], span)?;
        let number = self.add(number, Ty::int(IntTy::U16), span);
        let call = self.call(Lang::Mark, &[ty], &[address, number], span)?;
        Ok(Stmt::Expr(self.add(call, Ty::unit(), span)))
    }

    /// Declares a copy of a local.
    fn copy(&mut self, local: LocalId, statements: &mut Vec<Stmt>) -> LocalId {
        let Local { ty, span, .. } = self.body.locals[local];
        let mut value = self.add(ExprKind::Local(local), ty, span);
        if let TyKind::Ref(Mutability::Mutable, target) = ty.kind() {
            let place = self.add(ExprKind::Deref(value), target, span);
            value = self.add(ExprKind::Borrow(Mutability::Mutable, place), ty, span);
        }
        let (copy, pat) = self.temporary(ty, false, span);
        statements.push(Stmt::Let {
            pat,
            value: Some(value),
            otherwise: None,
        });
        copy
    }

    fn is_worth_copying(&self, local: LocalId) -> bool {
        let Local { ty, is_mutable, .. } = self.body.locals[local];
        let (mut waiting, mut scalars) = (vec![ty], 0);
        while let Some(part) = waiting.pop().filter(|_| scalars <= MAX_COPIED_SCALARS) {
            match part.kind() {
                TyKind::Bool | TyKind::Char | TyKind::Int(_) => scalars += 1,
                TyKind::Ref(..) | TyKind::Ptr(..) | TyKind::FnPtr(_) => scalars += 1,
                TyKind::Tuple(fields) => waiting.extend(fields),
                TyKind::Adt(def, args)
                    if waiting.len() < 64
                        && let Ok(adt) = self.program.adt(def) =>
                {
                    scalars += usize::from(adt.is_enum);
                    let fields = adt.variants.iter().flat_map(|variant| &variant.fields);
                    waiting.extend(fields.map(|field| field.ty.substitute(args)));
                }
                _ => return false,
            }
        }
        let is_plain =
            matches!(ty.kind(), TyKind::Ref(..)) || self.program.may_be_copy(self.owner, ty);
        !is_mutable && scalars <= MAX_COPIED_SCALARS && is_plain
    }
}
