//! Blocks, statements, branches, loops and jumps.

use super::bindings::Word;
use super::coerce::Merge;
use super::{Checker, Expect};
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::intern::name_of;
use crate::lang::Lang;
use crate::names::blocks::Statement;
use crate::sources::Span;
use crate::syntax::spans;
use crate::tree::{Arm, ExprId, ExprKind, LabelId, LocalId, PatId, PatKind, Stmt};
use crate::ty::{Args, Ty, TyKind};

/// A loop or a labelled block.
pub struct Target {
    label: LabelId,
    name: Option<Word>,
    is_loop: bool,
    /// The values of its `break`s, unless it is a `while` or a `for`.
    values: Option<Merge>,
}

impl Checker<'_> {
    /// Checks code that `break` and `return` cannot leave, and that does not run here.
    pub(super) fn apart<T>(
        &mut self,
        output: Option<Ty>,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let targets = std::mem::take(&mut self.targets);
        let output = std::mem::replace(&mut self.output, output);
        let outcome = self.branch(|this| this.scoped(check));
        (self.targets, self.output) = (targets, output);
        Ok(outcome?.0)
    }

    /// Checks code that may not run, and tells whether it diverges when it does.
    pub(super) fn branch<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, bool)> {
        let outer = std::mem::replace(&mut self.diverges, false);
        let value = check(self)?;
        Ok((value, std::mem::replace(&mut self.diverges, outer)))
    }

    pub(super) fn check_const_block(
        &mut self,
        block: &syn::Block,
        expect: Expect,
    ) -> Result<ExprId> {
        let bindings = std::mem::take(&mut self.bindings);
        let value = self.apart(None, |this| this.check_block(block, expect));
        self.bindings = bindings;
        let value = value?;
        Ok(self.wrap(value, ExprKind::ConstBlock, self.type_of(value)))
    }

    pub(super) fn check_block(&mut self, block: &syn::Block, expect: Expect) -> Result<ExprId> {
        let check = |this: &mut Self| this.scoped(|this| this.check_statements(block, expect));
        let ((statements, tail), diverges) = self.branch(check)?;
        self.diverges |= diverges;
        let ty = match tail {
            Some(tail) => self.type_of(tail),
            None if diverges => Ty::never(),
            None => Ty::unit(),
        };
        Ok(self.add(
            ExprKind::Block(statements, tail),
            ty,
            spans::of_block(block),
        ))
    }

    fn check_statements(
        &mut self,
        block: &syn::Block,
        expect: Expect,
    ) -> Result<(Vec<Stmt>, Option<ExprId>)> {
        let expanded = self
            .program
            .expand_block(self.owner, self.scope, &self.macros, block)?;
        if let Some(scope) = expanded.scope {
            self.scope = scope;
            for name in self.program.values_in(scope) {
                self.bindings
                    .add(self.word(name, spans::of_block(block)), None);
            }
        }
        let mut statements = Vec::new();
        for (index, statement) in expanded.statements.iter().enumerate() {
            let is_last = index + 1 == expanded.statements.len();
            let statement = match statement {
                Statement::Code(code) => code.as_ref(),
                Statement::Macros(macros) => {
                    macros
                        .latest()
                        .into_iter()
                        .for_each(|id| self.bindings.define_macro(id));
                    self.macros = macros.clone();
                    continue;
                }
            };
            let value = match statement {
                syn::Stmt::Item(_) => continue,
                syn::Stmt::Local(local) => {
                    statements.push(self.check_let(local)?);
                    continue;
                }

                syn::Stmt::Macro(call) if is_last && call.semi_token.is_none() => {
                    return Ok((statements, Some(self.check_macro(&call.mac, expect)?)));
                }
                syn::Stmt::Macro(call) => self.check_macro(&call.mac, Expect::Nothing)?,
                // A stray `;`.
                syn::Stmt::Expr(syn::Expr::Verbatim(tokens), _) if tokens.is_empty() => continue,
                syn::Stmt::Expr(tail, None) if is_last => {
                    return Ok((statements, Some(self.check_tail(tail, expect)?)));
                }
                syn::Stmt::Expr(expr, None) => self.check_as(expr, Ty::unit())?,
                syn::Stmt::Expr(expr, Some(_)) => self.check(expr, Expect::Nothing)?,
            };
            self.diverges |= self.type_of(value).is_never();
            statements.push(Stmt::Expr(value));
        }
        Ok((statements, None))
    }

    /// A block's value is coerced inside the block, while its temporaries live.
    fn check_tail(&mut self, tail: &syn::Expr, expect: Expect) -> Result<ExprId> {
        let value = self.check(tail, expect)?;
        match self.expected(expect)? {
            Some(ty) if !self.type_of(value).is_never() => {
                Ok(self.try_coerce(value, ty)?.unwrap_or(value))
            }
            _ => Ok(value),
        }
    }

    fn check_let(&mut self, local: &syn::Local) -> Result<Stmt> {
        let (pattern, declared) = match &local.pat {
            syn::Pat::Type(typed) => (
                &*typed.pat,
                Some(self.read_type(&typed.ty, typed.colon_token.span)?),
            ),
            pattern => (pattern, None),
        };
        let Some(init) = &local.init else {
            let ty = declared.unwrap_or_else(|| self.fresh());
            let first = self.locals.len() as u32;
            let pat = self.check_pattern(pattern, ty)?;
            self.late_locals
                .extend((first..self.locals.len() as u32).map(LocalId));
            return Ok(Stmt::Let {
                pat,
                value: None,
                otherwise: None,
            });
        };
        let value = match declared {
            // `ref` borrows the place itself, so nothing may come between.
            Some(ty) if matches!(pattern, syn::Pat::Ident(name) if name.by_ref.is_some()) => {
                let value = self.check(&init.expr, Expect::Type(ty))?;
                self.demand(ty, self.type_of(value), self.span_of(value))?;
                value
            }
            Some(ty) => self.check_as(&init.expr, ty)?,
            None => self.check_value(&init.expr)?,
        };
        let otherwise = init.diverge.as_ref().map(|(_, block)| {
            let (value, _) = self.branch(|this| this.check(block, Expect::Nothing))?;
            if self.type_of(value).is_never() {
                return Ok(value);
            }
            let help = "end it with `return`, `break`, `continue` or a panic";
            Err(self.program.error_with_help(
                self.span_of(value),
                "the `else` of this `let` does not diverge",
                help,
            ))
        });
        let otherwise = otherwise.transpose()?;
        let pat = self.check_pattern_on(pattern, value)?;
        Ok(Stmt::Let {
            pat,
            value: Some(value),
            otherwise,
        })
    }

    /// A `bool`, or a chain of them and `let`s, whose bindings stay in scope.
    pub(super) fn check_condition(&mut self, condition: &syn::Expr) -> Result<ExprId> {
        let kind = match condition {
            syn::Expr::Let(binding) => {
                let scrutinee = self.check_value(&binding.expr)?;
                ExprKind::Let(self.check_pattern_on(&binding.pat, scrutinee)?, scrutinee)
            }
            syn::Expr::Binary(both) if matches!(both.op, syn::BinOp::And(_)) => {
                let left = self.check_condition(&both.left)?;
                ExprKind::And(
                    left,
                    self.branch(|this| this.check_condition(&both.right))?.0,
                )
            }
            syn::Expr::Assign(assign) => {
                let span = assign.eq_token.span;
                let message = "expected a condition, found an assignment";
                return Err(self
                    .program
                    .error_with_help(span, message, "to compare, write `==`"));
            }
            _ => return self.check_as(condition, Ty::bool()),
        };
        Ok(self.add(kind, Ty::bool(), spans::of_expr(condition)))
    }

    pub(super) fn check_if(
        &mut self,
        expr: &syn::ExprIf,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let expect = if expr.else_branch.is_some() {
            expect
        } else {
            Expect::Type(Ty::unit())
        };
        let mut merge = self.start_merge(expect)?;
        let expect = merge.expectation();
        let (condition, (then, then_diverges)) = self.scoped(|this| {
            let condition = this.check_condition(&expr.cond)?;
            Ok((
                condition,
                this.branch(|this| this.check_block(&expr.then_branch, expect))?,
            ))
        })?;
        let Some((_, otherwise)) = &expr.else_branch else {
            let Some(then) = self.try_coerce(then, Ty::unit())? else {
                let message = "this `if` has a value, but no `else`";
                return Err(self.program.error_with_help(
                    span,
                    message,
                    "add an `else`, or end the block with `;`",
                ));
            };
            return Ok(self.add(ExprKind::If(condition, then, None), Ty::unit(), span));
        };
        self.merge(&mut merge, then)?;
        let (otherwise, else_diverges) = self.branch(|this| this.check(otherwise, expect))?;
        self.merge(&mut merge, otherwise)?;
        self.diverges |= then_diverges && else_diverges;
        let ty = self.end_merge(merge)?;
        Ok(self.add(ExprKind::If(condition, then, Some(otherwise)), ty, span))
    }

    pub(super) fn check_match(
        &mut self,
        expr: &syn::ExprMatch,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let scrutinee = self.check_value(&expr.expr)?;
        let mut merge = self.start_merge(expect)?;
        // All the patterns come first, since a later one may tell the type that an arm needs.
        let mut patterns = Vec::new();
        for arm in &expr.arms {
            patterns.push(self.check_unscoped_pattern(&arm.pat, scrutinee)?);
        }
        let mut arms = Vec::new();
        let mut all_diverge = true;
        for (arm, (pat, locals)) in expr.arms.iter().zip(patterns) {
            let expect = merge.expectation();
            let (guard, (value, diverges)) = self.scoped(|this| {
                this.bring_into_scope(&locals);
                let guard = arm
                    .guard
                    .as_ref()
                    .map(|(_, guard)| this.branch(|this| this.check_condition(guard)));
                let guard = guard.transpose()?.map(|(guard, _)| guard);
                Ok((guard, this.branch(|this| this.check(&arm.body, expect))?))
            })?;
            self.merge(&mut merge, value)?;
            all_diverge &= diverges;
            arms.push(Arm { pat, guard, value });
        }
        self.diverges |= all_diverge;
        let ty = self.end_merge(merge)?;
        Ok(self.add(ExprKind::Match(scrutinee, arms), ty, span))
    }

    /// Checks code that `break` can leave, and answers with the target as it then stands.
    fn within_target<T>(
        &mut self,
        written: Option<&syn::Label>,
        is_loop: bool,
        values: Option<Merge>,
        check: impl FnOnce(&mut Self, LabelId) -> Result<T>,
    ) -> Result<(T, LabelId, Option<Merge>)> {
        let label = LabelId(self.label_count);
        self.label_count += 1;
        let name = written.map(|written| self.label_word(&written.name));
        self.targets.push(Target {
            label,
            name,
            is_loop,
            values,
        });
        let outcome = self.branch(|this| this.scoped(|this| check(this, label)));
        let values = self.targets.pop().and_then(|target| target.values);
        Ok((outcome?.0, label, values))
    }

    fn label_word(&self, label: &syn::Lifetime) -> Word {
        self.word(name_of(&label.ident), label.ident.span())
    }

    fn check_loop_body(&mut self, body: &syn::Block) -> Result<ExprId> {
        let body = self.check_block(body, Expect::Type(Ty::unit()))?;
        self.coerce(body, Ty::unit())
    }

    pub(super) fn check_labelled_block(
        &mut self,
        expr: &syn::ExprBlock,
        expect: Expect,
    ) -> Result<ExprId> {
        if expr.label.is_none() {
            return self.check_block(&expr.block, expect);
        }
        let merge = self.start_merge(expect)?;
        let expect = merge.expectation();
        let check = |this: &mut Self, _| this.check_block(&expr.block, expect);
        let (block, label, merge) =
            self.within_target(expr.label.as_ref(), false, Some(merge), check)?;
        let mut merge = merge.map_or_else(|| self.start_merge(expect), Ok)?;
        self.merge(&mut merge, block)?;
        let ty = self.end_merge(merge)?;
        Ok(self.wrap(block, |block| ExprKind::Labelled(label, block), ty))
    }

    pub(super) fn check_loop(
        &mut self,
        expr: &syn::ExprLoop,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let merge = self.start_merge(expect)?;
        let check = |this: &mut Self, _| this.check_loop_body(&expr.body);
        let (body, label, merge) =
            self.within_target(expr.label.as_ref(), true, Some(merge), check)?;
        let ty = merge.map_or(Ok(Ty::never()), |merge| self.end_merge(merge))?;
        Ok(self.add(ExprKind::Loop(label, body), ty, span))
    }

    pub(super) fn check_while(&mut self, expr: &syn::ExprWhile, span: Span) -> Result<ExprId> {
        let (step, label, _) =
            self.within_target(expr.label.as_ref(), true, None, |this, label| {
                let condition = this.check_condition(&expr.cond)?;
                let body = this.check_loop_body(&expr.body)?;
                let leave = this.add(ExprKind::Break(label, None), Ty::never(), span);
                let leave = this.coerce(leave, Ty::unit())?;
                Ok(this.add(ExprKind::If(condition, body, Some(leave)), Ty::unit(), span))
            })?;
        Ok(self.add(ExprKind::Loop(label, step), Ty::unit(), span))
    }

    pub(super) fn check_for(&mut self, expr: &syn::ExprForLoop, span: Span) -> Result<ExprId> {
        let iterable = self.check_value(&expr.expr)?;
        let (ty, head) = (self.type_of(iterable), self.span_of(iterable));
        self.infer
            .require(self.core_bound(Lang::IntoIterator, &[ty])?, head)?;
        let item = self.core_projection(Lang::IntoIteratorItem, &[ty], head)?;
        let iterator = self.call_core(Lang::IntoIteratorIntoIter, &[ty], vec![iterable], head)?;
        let ((pat, body), label, _) =
            self.within_target(expr.label.as_ref(), true, None, |this, _| {
                Ok((
                    this.check_pattern(&expr.pat, item)?,
                    this.check_loop_body(&expr.body)?,
                ))
            })?;
        Ok(self.add(
            ExprKind::For {
                label,
                pat,
                iterator,
                body,
            },
            Ty::unit(),
            span,
        ))
    }

    /// The position among the targets of the one that a jump names.
    fn find_target(
        &self,
        label: Option<&syn::Lifetime>,
        keyword: &str,
        span: Span,
    ) -> Result<usize> {
        // A label that a macro wrote is of that expansion, or else of where the macro is defined.
        let hygiene = &self.program.sources.hygiene;
        let outer = |&(name, context): &Word| Some((name, hygiene.last_expansion(context)?.1));
        let named = |word| {
            self.targets
                .iter()
                .rposition(|target| target.name == Some(word))
        };
        let found = match label {
            Some(label) => {
                std::iter::successors(Some(self.label_word(label)), outer).find_map(named)
            }
            None => self.targets.iter().rposition(|target| target.is_loop),
        };
        found.ok_or_else(|| match label {
            Some(label) => self.error(label.span(), format!("use of undeclared label `{label}`")),
            None => self.error(span, format!("`{keyword}` outside of a loop")),
        })
    }

    pub(super) fn check_break(&mut self, expr: &syn::ExprBreak, span: Span) -> Result<ExprId> {
        let index = self.find_target(expr.label.as_ref(), "break", span)?;
        let expect = self.targets[index].values.as_ref().map(Merge::expectation);
        let value = match (&expr.expr, expect) {
            (Some(_), None) => {
                let message = "`break` with a value from a `while` or `for` loop";
                return Err(self.program.error_with_help(
                    span,
                    message,
                    "use `loop`, or a labelled block",
                ));
            }
            (Some(value), Some(expect)) => Some(self.check(value, expect)?),
            (None, _) => None,
        };
        if let Some(mut merge) = self.targets[index].values.take() {
            let merged = value.unwrap_or_else(|| self.unit(span));
            self.merge(&mut merge, merged)?;
            self.targets[index].values = Some(merge);
        }
        Ok(self.add(
            ExprKind::Break(self.targets[index].label, value),
            Ty::never(),
            span,
        ))
    }

    pub(super) fn check_continue(
        &mut self,
        expr: &syn::ExprContinue,
        span: Span,
    ) -> Result<ExprId> {
        let target = &self.targets[self.find_target(expr.label.as_ref(), "continue", span)?];
        if !target.is_loop {
            return Err(self.error(span, "`continue` cannot name a block, only a loop"));
        }
        Ok(self.add(ExprKind::Continue(target.label), Ty::never(), span))
    }

    fn return_type(&self, what: &str, span: Span) -> Result<Ty> {
        self.output
            .ok_or_else(|| self.error(span, format!("`{what}` outside of a function")))
    }

    pub(super) fn check_return(&mut self, expr: &syn::ExprReturn, span: Span) -> Result<ExprId> {
        let output = self.return_type("return", span)?;
        let value = expr
            .expr
            .as_ref()
            .map(|value| self.check_as(value, output))
            .transpose()?;
        if value.is_none() {
            self.demand(output, Ty::unit(), span)?;
        }
        Ok(self.add(ExprKind::Return(value), Ty::never(), span))
    }

    /// `?`, as a `match` whose second arm returns.
    pub(super) fn check_try(&mut self, expr: &syn::ExprTry, span: Span) -> Result<ExprId> {
        /// Each type, the variant that goes on, and the one that leaves.
        const CARRIERS: [[Lang; 3]; 3] = [
            [Lang::Option, Lang::Some, Lang::None],
            [Lang::Result, Lang::Ok, Lang::Err],
            [
                Lang::ControlFlow,
                Lang::ControlFlowContinue,
                Lang::ControlFlowBreak,
            ],
        ];
        let program = self.program;
        let output = self.return_type("?", span)?;
        let operand = self.check(&expr.expr, Expect::Nothing)?;
        let ty = self.known(self.exprs[operand].ty, span)?;
        let carrier = match ty.kind() {
            TyKind::Adt(def, args) => CARRIERS
                .iter()
                .find(|&&[path, ..]| program.is_lang(def, path))
                .zip(Some(args)),
            _ => None,
        };
        let Some((&[path, goes_on, leaves], args)) = carrier else {
            let message = format!(
                "`?` needs an `Option` or a `Result`, not `{}`",
                self.infer.show(ty)
            );
            return Err(self.error(span, message));
        };
        let (def, leaves) = (program.lang(path)?, program.lang(leaves)?);
        let returned_args = self.infer.fresh_args(def, &[])?;
        let returned = self.constructor(leaves, returned_args, span)?;
        if !self.unify(returned.ty, output) {
            let message = format!(
                "`?` can be used here only in a function that returns `{}`",
                program.def(def).name
            );
            let help = format!(
                "this one returns `{}`: use `match` or `let else`",
                self.infer.show(output)
            );
            return Err(program.error_with_help(expr.question_token.span, message, help));
        }
        let (success, mut kept) = self.unpack(program.lang(goes_on)?, args, span)?;
        let (failure, mut residual) = self.unpack(leaves, args, span)?;
        for (value, wanted) in residual.iter_mut().zip(self.field_types(&returned, span)?) {
            let (from, to) = (
                self.infer.variables.resolve(self.type_of(*value)),
                self.infer.variables.resolve(wanted),
            );
            if path != Lang::Result {
                self.demand(to, from, span)?;
            } else if from != to {
                *value = self.call_core(Lang::FromMethod, &[to, from], vec![*value], span)?;
            }
        }
        let value = kept.pop().unwrap_or(operand);
        let result = self.construct(returned.index, residual, output, span);
        let leave = self.add(ExprKind::Return(Some(result)), Ty::never(), span);
        let leave = self.coerce(leave, self.type_of(value))?;
        let arms = [(success, value), (failure, leave)].map(|(pat, value)| Arm {
            pat,
            guard: None,
            value,
        });
        Ok(self.add(
            ExprKind::Match(operand, arms.into()),
            self.type_of(value),
            span,
        ))
    }

    /// A pattern that binds each field of a variant, and the values so bound.
    fn unpack(&mut self, variant: DefId, args: Args, span: Span) -> Result<(PatId, Vec<ExprId>)> {
        let built = self.constructor(variant, args, span)?;
        let types = self.field_types(&built, span)?;
        let (pats, values): (Vec<_>, _) =
            types.into_iter().map(|ty| self.temporary(ty, span)).unzip();
        let kind = PatKind::Variant(built.index, pats.into_iter().enumerate().collect());
        Ok((self.add_pat(kind, built.ty, span), values))
    }
}
