//! Operators and assignment. On scalars they are nodes of their own; on anything else, calls.

use syn::punctuated::Punctuated;
use syn::{BinOp, Expr, UnOp};

use super::{Checker, Expect};
use crate::defs::DefKind;
use crate::diagnostics::Result;
use crate::items::{Predicate, TraitRef};
use crate::lang::Lang;
use crate::sources::Span;
use crate::syntax::{bare_expr, spans};
use crate::tree::{BinaryOp, ExprId, ExprKind, Stmt, UnaryOp};
use crate::ty::{Mutability, Ty, TyKind};
use crate::unsupported::Feature;

#[derive(Clone, Copy)]
pub struct Operator {
    op: BinaryOp,
    /// The trait's method.
    method: Lang,
    assigns: bool,
}

impl Operator {
    pub fn of(written: &BinOp) -> Option<Self> {
        use BinaryOp::*;
        let (op, method) = match written {
            BinOp::Add(_) => (Add, Lang::AddMethod),
            BinOp::Sub(_) => (Sub, Lang::SubMethod),
            BinOp::Mul(_) => (Mul, Lang::MulMethod),
            BinOp::Div(_) => (Div, Lang::DivMethod),
            BinOp::Rem(_) => (Rem, Lang::RemMethod),
            BinOp::BitAnd(_) => (BitAnd, Lang::BitAndMethod),
            BinOp::BitOr(_) => (BitOr, Lang::BitOrMethod),
            BinOp::BitXor(_) => (BitXor, Lang::BitXorMethod),
            BinOp::Shl(_) => (Shl, Lang::ShlMethod),
            BinOp::Shr(_) => (Shr, Lang::ShrMethod),
            BinOp::Eq(_) => (Eq, Lang::EqMethod),
            BinOp::Ne(_) => (Ne, Lang::NeMethod),
            BinOp::Lt(_) => (Lt, Lang::LtMethod),
            BinOp::Le(_) => (Le, Lang::LeMethod),
            BinOp::Gt(_) => (Gt, Lang::GtMethod),
            BinOp::Ge(_) => (Ge, Lang::GeMethod),
            BinOp::AddAssign(_) => (Add, Lang::AddAssignMethod),
            BinOp::SubAssign(_) => (Sub, Lang::SubAssignMethod),
            BinOp::MulAssign(_) => (Mul, Lang::MulAssignMethod),
            BinOp::DivAssign(_) => (Div, Lang::DivAssignMethod),
            BinOp::RemAssign(_) => (Rem, Lang::RemAssignMethod),
            BinOp::BitAndAssign(_) => (BitAnd, Lang::BitAndAssignMethod),
            BinOp::BitOrAssign(_) => (BitOr, Lang::BitOrAssignMethod),
            BinOp::BitXorAssign(_) => (BitXor, Lang::BitXorAssignMethod),
            BinOp::ShlAssign(_) => (Shl, Lang::ShlAssignMethod),
            BinOp::ShrAssign(_) => (Shr, Lang::ShrAssignMethod),
            _ => return None,
        };
        let assigns = method.name().ends_with("_assign");
        Some(Self {
            op,
            method,
            assigns,
        })
    }
}

impl Checker<'_> {
    pub(super) fn check_unary(
        &mut self,
        expr: &syn::ExprUnary,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let (op, method) = match expr.op {
            UnOp::Deref(_) => return self.check_deref(&expr.expr, span),
            UnOp::Neg(_) => (UnaryOp::Neg, Lang::NegMethod),
            UnOp::Not(_) => (UnaryOp::Not, Lang::NotMethod),
            _ => return Err(self.program.unsupported(span, Feature::Unstable)),
        };
        if let (UnaryOp::Neg, Expr::Lit(literal)) = (op, bare_expr(&expr.expr))
            && matches!(literal.lit, syn::Lit::Int(_))
        {
            return self.check_literal(&literal.lit, true, expect, span);
        }
        // The operand of an overloaded operator need not be of the result's type.
        let expect = match expect {
            Expect::Type(ty) if !self.is_number(ty) => Expect::Nothing,
            _ => expect,
        };
        let operand = self.check(&expr.expr, expect)?;
        let ty = self.known(self.exprs[operand].ty, span)?;
        let is_built_in = match op {
            UnaryOp::Neg => self.is_number(ty),
            UnaryOp::Not => self.infer.variables.is_integral(ty) || ty == Ty::bool(),
        };
        if is_built_in {
            return Ok(self.add(ExprKind::Unary(op, operand), ty, span));
        }
        self.call_core(method, &[ty], vec![operand], span)
    }

    pub(super) fn check_binary(&mut self, expr: &syn::ExprBinary, span: Span) -> Result<ExprId> {
        if let Some(operator) = Operator::of(&expr.op) {
            return self.check_operator(operator, &expr.left, &expr.right, span);
        }
        let left = self.check_as(&expr.left, Ty::bool())?;
        let (right, _) = self.branch(|this| this.check_as(&expr.right, Ty::bool()))?;
        let kind = match expr.op {
            BinOp::And(_) => ExprKind::And(left, right),
            _ => ExprKind::Or(left, right),
        };
        Ok(self.add(kind, Ty::bool(), span))
    }

    pub(super) fn check_operator(
        &mut self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Result<ExprId> {
        let left = if operator.assigns {
            self.check_assignee(left)?
        } else {
            self.check_value(left)?
        };
        let left_ty = self.settled(self.exprs[left].ty)?;
        let method = self.program.lang(operator.method)?;
        let owner = self.program.parent_of(method);
        let bound = |right| Predicate::Implements(TraitRef::new(owner, &[left_ty, right]));
        let right = if operator.op.is_comparison() && self.is_thin_pointer(left_ty) {
            let right = self.check_as(right, left_ty)?;
            return Ok(self.add(ExprKind::Binary(operator.op, left, right), Ty::bool(), span));
        } else if self.scalar_behind(left_ty).is_some() {
            let right = self.check_value(right)?;
            let right_ty = self.settled(self.exprs[right].ty)?;
            if self.infer.variables.is_unknown(right_ty) {
                self.infer.require(bound(right_ty), span)?;
            }
            right
        } else {
            // The only impl, if there is only one, tells what the right side must be.
            let right_ty = self.fresh();
            // Where there is none, the error can name both sides if it waits.
            if !self.is_authored || self.infer.may_hold(bound(right_ty), span)? {
                self.infer.require(bound(right_ty), span)?;
            }
            self.check_as(right, right_ty)?
        };
        let right_ty = self.settled(self.exprs[right].ty)?;
        if let Some(value) = self.scalar_operator(operator, left, right, span)? {
            return Ok(value);
        }
        let operands = if operator.op.is_comparison() {
            vec![
                self.borrow(Mutability::Shared, left),
                self.borrow(Mutability::Shared, right),
            ]
        } else if operator.assigns {
            vec![self.borrow(Mutability::Mutable, left), right]
        } else {
            vec![left, right]
        };
        let call = self.call_item(method, &[left_ty, right_ty], operands, span)?;
        if operator.assigns {
            let built_in = ExprKind::AssignOp(operator.op, left, right);
            self.open_assignments.push((call, built_in));
        }
        Ok(call)
    }

    /// On scalars `+=` evaluates its right side first, however late their types became known.
    pub(super) fn settle_assignments(&mut self) {
        for (call, built_in) in std::mem::take(&mut self.open_assignments) {
            let is_scalar =
                |value| matches!(self.type_of(value).kind(), TyKind::Int(_) | TyKind::Bool);
            if let ExprKind::AssignOp(_, left, right) = built_in
                && is_scalar(left)
                && is_scalar(right)
            {
                self.exprs[call].kind = built_in;
            }
        }
    }

    fn is_number(&self, ty: Ty) -> bool {
        self.infer.variables.is_integral(ty) || self.infer.variables.is_float(ty)
    }

    fn is_thin_pointer(&self, ty: Ty) -> bool {
        match ty.kind() {
            TyKind::Ptr(_, pointee) => !self.infer.variables.shallow(pointee).is_unsized(),
            kind => matches!(kind, TyKind::FnPtr(_)),
        }
    }

    /// The integer, `bool` or `char` that `ty` is or refers to, and whether it refers.
    fn scalar_behind(&self, ty: Ty) -> Option<(Ty, bool)> {
        let variables = &self.infer.variables;
        let (scalar, is_reference) = match variables.shallow(ty).kind() {
            TyKind::Ref(Mutability::Shared, target) => (variables.shallow(target), true),
            _ => (variables.shallow(ty), false),
        };
        let is_scalar =
            self.is_number(scalar) || matches!(scalar.kind(), TyKind::Bool | TyKind::Char);
        is_scalar.then_some((scalar, is_reference))
    }

    /// The operator as a node of its own, if it is built in for these operands.
    fn scalar_operator(
        &mut self,
        Operator { op, assigns, .. }: Operator,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Result<Option<ExprId>> {
        let scalars = self
            .scalar_behind(self.type_of(left))
            .zip(self.scalar_behind(self.type_of(right)));
        let Some(((left_ty, left_refers), (right_ty, right_refers))) = scalars else {
            return Ok(None);
        };
        let variables = &self.infer.variables;
        let are_integers = variables.is_integral(left_ty) && variables.is_integral(right_ty);
        let is_built_in = match op {
            _ if op.is_comparison() => left_refers == right_refers,
            BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => {
                are_integers || left_ty == Ty::bool()
            }
            _ if op.is_shift() => are_integers,
            _ => are_integers || variables.is_float(left_ty) && variables.is_float(right_ty),
        };
        // Given a reference, `+=` is a method's call, which evaluates its left side first.
        let is_call =
            left_refers || right_refers && !matches!(self.exprs[left].kind, ExprKind::Local(_));
        if !is_built_in || assigns && is_call {
            return Ok(None);
        }
        if !op.is_shift() {
            self.demand(left_ty, right_ty, self.span_of(right))?;
        }
        let [left, right] = [
            (left, left_ty, left_refers),
            (right, right_ty, right_refers),
        ]
        .map(|(value, ty, refers)| {
            if refers {
                self.wrap(value, ExprKind::Deref, ty)
            } else {
                value
            }
        });
        let (kind, ty) = match op {
            _ if assigns => (ExprKind::AssignOp(op, left, right), Ty::unit()),
            _ if op.is_comparison() => (ExprKind::Binary(op, left, right), Ty::bool()),
            _ => (ExprKind::Binary(op, left, right), left_ty),
        };
        Ok(Some(self.add(kind, ty, span)))
    }

    /// The left side of an assignment.
    fn check_assignee(&mut self, expr: &Expr) -> Result<ExprId> {
        let place = self.check(expr, Expect::Nothing)?;
        if !self.exprs[place].kind.is_place() {
            let help =
                "assign to a variable, a field, an element or `*reference`; to compare, write `==`";
            return Err(self.program.error_with_help(
                self.span_of(place),
                "cannot assign to this expression",
                help,
            ));
        }
        self.make_mutable(place, true)?;
        Ok(place)
    }

    pub(super) fn check_assign(&mut self, expr: &syn::ExprAssign, span: Span) -> Result<ExprId> {
        let mut places = Vec::new();
        let is_unit = |path: &syn::Path| {
            let found = self.program.resolve_path(
                self.scope,
                path,
                path.segments.len(),
                crate::names::Namespace::Value,
            );
            self.local_named(path).is_none()
                && match found {
                    Ok((crate::names::Meaning::Def(def), _)) => !matches!(
                        self.program.def(def).kind,
                        DefKind::Static { .. } | DefKind::Const | DefKind::Function
                    ),
                    _ => path.segments[0].ident == "Self",
                }
        };
        let pattern = destructuring(&expr.left, &mut places, &is_unit);
        if matches!(pattern, syn::Pat::Ident(_)) {
            let place = self.check_assignee(&expr.left)?;
            let value = self.check_as(&expr.right, self.type_of(place))?;
            return Ok(self.add(ExprKind::Assign(place, value), Ty::unit(), span));
        }
        // `(a, b) = value` is `{ let (first, second) = value; a = first; b = second; }`.
        let value = self.check_value(&expr.right)?;
        let (pat, locals) = self.check_unscoped_pattern(&pattern, value)?;
        let mut statements = vec![Stmt::Let {
            pat,
            value: Some(value),
            otherwise: None,
        }];
        for (place, local) in places.into_iter().zip(locals) {
            let place = self.check_assignee(place)?;
            let part = self.add(
                ExprKind::Local(local),
                self.locals[local].ty,
                self.span_of(place),
            );
            let part = self.coerce(part, self.type_of(place))?;
            statements.push(Stmt::Expr(self.add(
                ExprKind::Assign(place, part),
                Ty::unit(),
                span,
            )));
        }
        Ok(self.add(ExprKind::Block(statements, None), Ty::unit(), span))
    }
}

/// The left side of `=` as a pattern, which binds one name for each of the `places`, in order.
fn destructuring<'e>(
    expr: &'e Expr,
    places: &mut Vec<&'e Expr>,
    is_unit: &dyn Fn(&syn::Path) -> bool,
) -> syn::Pat {
    let attrs = Vec::new();
    let mut parts = |list: &'e Punctuated<Expr, syn::Token![,]>| {
        list.iter()
            .map(|part| destructuring(part, places, is_unit))
            .collect()
    };
    match bare_expr(expr) {
        Expr::Infer(blank) => syn::Pat::Wild(syn::PatWild {
            attrs,
            underscore_token: blank.underscore_token,
        }),
        Expr::Range(syn::ExprRange {
            start: None,
            end: None,
            limits: syn::RangeLimits::HalfOpen(dots),
            ..
        }) => syn::Pat::Rest(syn::PatRest {
            attrs,
            dot2_token: *dots,
        }),
        Expr::Tuple(tuple) => syn::Pat::Tuple(syn::PatTuple {
            attrs,
            paren_token: tuple.paren_token,
            elems: parts(&tuple.elems),
        }),
        Expr::Array(array) => syn::Pat::Slice(syn::PatSlice {
            attrs,
            bracket_token: array.bracket_token,
            elems: parts(&array.elems),
        }),
        Expr::Call(call) if let Expr::Path(callee) = &*call.func => {
            syn::Pat::TupleStruct(syn::PatTupleStruct {
                attrs,
                qself: callee.qself.clone(),
                path: callee.path.clone(),
                paren_token: call.paren_token,
                elems: parts(&call.args),
            })
        }
        Expr::Struct(literal) => {
            let field = |field: &'e syn::FieldValue| syn::FieldPat {
                attrs: Vec::new(),
                member: field.member.clone(),
                colon_token: Some(Default::default()),
                pat: Box::new(destructuring(&field.expr, places, is_unit)),
            };
            syn::Pat::Struct(syn::PatStruct {
                qself: literal.qself.clone(),
                path: literal.path.clone(),
                brace_token: literal.brace_token,
                fields: literal.fields.iter().map(field).collect(),
                rest: literal.dot2_token.map(|dot2_token| syn::PatRest {
                    attrs: Vec::new(),
                    dot2_token,
                }),
                attrs,
            })
        }
        Expr::Path(unit) if is_unit(&unit.path) => syn::Pat::Path(unit.clone()),
        place => {
            places.push(place);
            let ident = syn::Ident::new(&format!("__part_{}", places.len()), spans::of_expr(place));
            syn::Pat::Ident(syn::PatIdent {
                attrs,
                by_ref: None,
                mutability: None,
                ident,
                subpat: None,
            })
        }
    }
}
