//! Ends inference, writes the final types into the tree, and makes the checks that need them.

use super::exhaustive;
use super::{Checker, initialised};
use crate::diagnostics::{Error, Reported, Result};
use crate::program::Program;
use crate::sources::Span;
use crate::tree::{Body, ExprId, ExprKind, PatId, PatKind, Stmt, UnaryOp};
use crate::ty::{FloatTy, IntTy, Ty, TyKind, try_map_list};

impl Checker<'_> {
    pub(super) fn finish(mut self, params: Vec<PatId>, value: ExprId) -> Result<Body> {
        self.apply_defaults()?;
        self.write_types()?;
        if let Some(span) = self.infer.first_undecided() {
            return Err(self.report_undecided(span));
        }
        for &(opaque, variable) in &self.infer.defining {
            if let TyKind::Opaque(def, _) = opaque.kind() {
                let hidden = self.final_type(variable, self.program.def(def).span)?;
                self.program.hidden_types.borrow_mut().insert(def, hidden);
            }
        }
        self.settle_assignments();
        self.fit_numbers()?;
        for id in self.exprs.keys() {
            self.validate_expr(id)?;
        }
        self.settle_ranges()?;
        let body = Body {
            params,
            value,
            exprs: self.exprs,
            pats: self.pats,
            locals: self.locals,
            closures: self.closures,
        };
        if self.is_authored {
            validate_patterns(self.program, &body)?;
            if !self.late_locals.is_empty() {
                initialised::check(self.program, &body)?;
            }
        }
        Ok(body)
    }

    /// An integer that nothing has decided is an `i32`, and what only `!` flowed into is `!`.
    fn apply_defaults(&mut self) -> Result<()> {
        self.infer.solve()?;
        self.infer.variables.default_numbers(Ty::int(IntTy::I32));
        self.infer
            .variables
            .default_numbers(Ty::new(TyKind::Float(FloatTy::F64)));
        self.infer.solve()?;
        self.infer_cast_targets();
        self.infer.solve()?;
        for variable in std::mem::take(&mut self.diverging) {
            if self.infer.variables.is_unknown(variable) {
                self.unify(variable, Ty::never());
            }
        }
        self.infer.solve()
    }

    fn report_undecided(&self, span: Span) -> Reported {
        let error = Error::new(span, "type annotations needed").label("cannot infer this type");
        self.program
            .report(error.help("give the variable a type, or the call its `::<..>` arguments"))
    }

    fn final_type(&self, ty: Ty, span: Span) -> Result<Ty> {
        let ty = self.infer.variables.resolve(ty);
        self.infer.check_type_sizes(span)?;
        if ty.has_vars() {
            return Err(self.report_undecided(span));
        }
        Ok(ty)
    }

    fn write_types(&mut self) -> Result<()> {
        // Locals come first: an error reads best there.
        for id in self.locals.keys() {
            let span = self.locals[id].span;
            let ty = self.final_type(self.locals[id].ty, span)?;
            if ty.is_unsized() {
                return Err(self.program.report_unsized(ty, span));
            }
            self.locals[id].ty = ty;
        }
        for id in self.exprs.keys() {
            let span = self.span_of(id);
            self.exprs[id].ty = self.final_type(self.exprs[id].ty, span)?;
            if let ExprKind::Const(def, args) = self.exprs[id].kind {
                self.exprs[id].kind =
                    ExprKind::Const(def, try_map_list(args, |ty| self.final_type(ty, span))?);
            }
        }
        for id in self.pats.keys() {
            let span = self.pats[id].span;
            self.pats[id].ty = self.final_type(self.pats[id].ty, span)?;
            if let PatKind::Equals { value, eq } = self.pats[id].kind {
                let eq = self.final_type(eq, span)?;
                self.pats[id].kind = PatKind::Equals { value, eq };
            }
        }
        for id in self.closures.keys() {
            self.closures[id].output =
                self.final_type(self.closures[id].output, self.closures[id].span)?;
        }
        Ok(())
    }

    fn validate_expr(&mut self, id: ExprId) -> Result<()> {
        match (&self.exprs[id].kind, self.type_of(id).kind()) {
            (ExprKind::Unary(UnaryOp::Neg, _), TyKind::Int(int)) if !int.is_signed() => {
                return Err(self.report_unsigned_negation(id));
            }
            (&ExprKind::Cast(operand), _) => self.validate_cast(id, operand)?,
            (ExprKind::Call(_, values) | ExprKind::Array(values), _) => {
                values
                    .iter()
                    .try_for_each(|&value| self.require_sized(value))?;
            }
            (ExprKind::Construct { fields, .. }, _) => fields
                .iter()
                .try_for_each(|&(_, value)| self.require_sized(value))?,
            (
                &(ExprKind::Assign(_, value)
                | ExprKind::Block(_, Some(value))
                | ExprKind::Repeat(value)),
                _,
            ) => {
                self.require_sized(value)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn require_sized(&self, value: ExprId) -> Result<()> {
        match self.type_of(value) {
            ty if ty.is_unsized() => Err(self.program.report_unsized(ty, self.span_of(value))),
            _ => Ok(()),
        }
    }
}

/// Every `match` must be exhaustive, and every other pattern irrefutable.
fn validate_patterns(program: &Program, body: &Body) -> Result<()> {
    let closure_params = body.closures.values().flat_map(|closure| &closure.params);
    let mut irrefutable: Vec<PatId> = body.params.iter().chain(closure_params).copied().collect();
    for expr in body.exprs.values() {
        match &expr.kind {
            ExprKind::For { pat, .. } => irrefutable.push(*pat),
            ExprKind::Block(statements, _) => {
                irrefutable.extend(statements.iter().filter_map(|statement| match statement {
                    Stmt::Let {
                        pat,
                        otherwise: None,
                        ..
                    } => Some(*pat),
                    _ => None,
                }))
            }
            ExprKind::Match(scrutinee, arms) => {
                let scrutinee = &body.exprs[*scrutinee];
                let unguarded: Vec<PatId> = arms
                    .iter()
                    .filter(|arm| arm.guard.is_none())
                    .map(|arm| arm.pat)
                    .collect();
                if let Some(missing) =
                    exhaustive::missing(program, body, &unguarded, scrutinee.ty, scrutinee.span)?
                {
                    let message = format!("non-exhaustive patterns: `{missing}` not covered");
                    return Err(program.error_with_help(
                        scrutinee.span,
                        message,
                        "add an arm for it, or a `_` arm",
                    ));
                }
            }
            _ => {}
        }
    }
    for id in irrefutable {
        let pat = &body.pats[id];
        if let Some(missing) = exhaustive::missing(program, body, &[id], pat.ty, pat.span)? {
            let message = format!("refutable pattern: `{missing}` not covered");
            return Err(program.error_with_help(
                pat.span,
                message,
                "use `let else`, `if let` or `match`",
            ));
        }
    }
    Ok(())
}
