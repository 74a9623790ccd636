//! Calls, and closures.

use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use x4k_ir::Entity;

use super::{Checker, Expect};
use crate::defs::{DefId, DefKind, Syntax};
use crate::diagnostics::{Result, count};
use crate::items::Predicate;
use crate::lang::Lang;
use crate::sources::Span;
use crate::syntax::{bare_expr, spans};
use crate::tree::{Closure, ClosureId, Expr, ExprId, ExprKind};
use crate::ty::{Args, Mutability, Signature, Ty, TyKind, list, try_map_list};
use crate::unsupported::Feature;

type Arguments = Punctuated<syn::Expr, syn::Token![,]>;

/// What the expected type, or the bounds on it, say of a closure.
#[derive(Default)]
struct ExpectedClosure {
    inputs: Option<Args>,
    output: Option<Ty>,
    is_only_fn_once: bool,
}

impl Checker<'_> {
    pub(super) fn check_call(
        &mut self,
        call: &syn::ExprCall,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let callee = self.check(&call.func, Expect::Nothing)?;
        let steps = self.deref_steps(callee)?;
        for (taken, &ty) in steps.iter().enumerate() {
            match ty.kind() {
                TyKind::FnDef(..) | TyKind::FnPtr(_) | TyKind::Closure(..) => {
                    let callee = self.apply_derefs(callee, &steps[1..=taken])?;
                    return self.finish_call(callee, None, &call.args, expect, span);
                }
                TyKind::Param(..)
                | TyKind::Projection(..)
                | TyKind::Opaque(..)
                | TyKind::Dyn(..) => {
                    if let Some((signature, borrow)) = self.bounded_signature(ty, span)? {
                        let place = self.apply_derefs(callee, &steps[1..=taken])?;
                        if borrow == Some(Mutability::Mutable) {
                            self.make_mutable(place, false)?;
                        }
                        let callee =
                            borrow.map_or(place, |mutability| self.borrow(mutability, place));
                        let arguments =
                            self.check_arguments(signature, None, &call.args, expect, span)?;
                        return Ok(self.add(
                            ExprKind::Call(callee, arguments),
                            signature.output,
                            span,
                        ));
                    }
                }
                _ => {}
            }
        }
        let message = format!("expected a function, found `{}`", self.infer.show(steps[0]));
        Err(self.error(self.span_of(callee), message))
    }

    /// The signature that an `Fn` bound gives a type, and how a call borrows the value.
    fn bounded_signature(
        &mut self,
        ty: Ty,
        span: Span,
    ) -> Result<Option<(Signature, Option<Mutability>)>> {
        let args = [ty, self.fresh()];
        for (path, borrow) in [
            (Lang::Fn, Some(Mutability::Shared)),
            (Lang::FnMut, Some(Mutability::Mutable)),
            (Lang::FnOnce, None),
        ] {
            let bound = self.core_bound(path, &args)?;
            if self.infer.may_hold(bound, span)? {
                self.infer.require(bound, span)?;
                if let TyKind::Tuple(inputs) = self.known(args[1], span)?.kind() {
                    let output = self.core_projection(Lang::FnOnceOutput, &args, span)?;
                    return Ok(Some((Signature { inputs, output }, borrow)));
                }
            }
        }
        Ok(None)
    }

    /// Checks the arguments of a function item, a function pointer or a closure.
    pub(super) fn finish_call(
        &mut self,
        mut callee: ExprId,
        receiver: Option<ExprId>,
        written: &Arguments,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let ty = self.type_of(callee);
        let signature = self.infer.call_signature(ty, span)?;
        let signature = signature.ok_or_else(|| self.error(span, "expected a function"))?;
        let arguments = self.check_arguments(signature, receiver, written, expect, span)?;
        match ty.kind() {
            TyKind::FnDef(id, _) => {
                let def = self.program.def(id);
                let is_named = matches!(self.exprs[callee].kind, ExprKind::Function);
                if is_named && def.kind != DefKind::Function {
                    return Ok(self.construct(
                        self.program.variant_of(id).1,
                        arguments,
                        signature.output,
                        span,
                    ));
                }
                if matches!(&def.syntax, Syntax::Function(written, _) if written.unsafety.is_some())
                {
                    self.require_unsafe(span, &format!("calling `{}`", def.name))?;
                }
            }
            TyKind::Closure(..) if !self.called_by_value.contains(&ty) => {
                callee = self.borrow(Mutability::Mutable, callee)
            }
            _ => {}
        }
        Ok(self.add(ExprKind::Call(callee, arguments), signature.output, span))
    }

    fn check_arguments(
        &mut self,
        signature: Signature,
        receiver: Option<ExprId>,
        written: &Arguments,
        expect: Expect,
        span: Span,
    ) -> Result<Vec<ExprId>> {
        let inputs = &signature.inputs.all()[usize::from(receiver.is_some())..];
        if inputs.len() != written.len() {
            let message = format!(
                "this takes {}, not {}",
                count(inputs.len(), "argument"),
                written.len()
            );
            let shown: Vec<String> = inputs.iter().map(|&ty| self.infer.show(ty)).collect();
            return Err(self.program.error_with_help(
                span,
                message,
                format!("it expects `({})`", shown.join(", ")),
            ));
        }
        let hints = self.hints_from_result(inputs, signature.output, expect)?;
        let mut values = vec![None; inputs.len()];
        // Closures come last, when the most is known about their parameters.
        for closures in [false, true] {
            for (index, argument) in written.iter().enumerate() {
                if matches!(bare_expr(argument), syn::Expr::Closure(_)) == closures {
                    values[index] =
                        Some(self.check_hinted(argument, hints[index], inputs[index])?);
                }
            }
        }
        Ok(receiver
            .into_iter()
            .chain(values.into_iter().flatten())
            .collect())
    }

    /// What the inputs would be if the output were as expected. This is what lets
    /// `Some(&[1, 2])` be an `Option<&[u8]>`.
    pub(super) fn hints_from_result(
        &mut self,
        inputs: &[Ty],
        output: Ty,
        expect: Expect,
    ) -> Result<Vec<Ty>> {
        let mut hints = inputs.to_vec();
        if let Some(expected) = self
            .expected(expect)?
            .filter(|ty| output.has_vars() && !ty.is_unsized())
        {
            let variables = &mut self.infer.variables;
            let mark = variables.mark();
            if variables.unify(output, expected) {
                hints
                    .iter_mut()
                    .for_each(|hint| *hint = variables.resolve(*hint));
            }
            variables.roll_back(mark);
        }
        Ok(hints)
    }

    /// Checks a value for a place of type `declared`, which `hint` may be a better guess at.
    pub(super) fn check_hinted(
        &mut self,
        expr: &syn::Expr,
        hint: Ty,
        declared: Ty,
    ) -> Result<ExprId> {
        let value = self.check(expr, Expect::Type(hint))?;
        if hint != declared
            && self.infer.variables.can_unify_all([hint], [declared])
            && let Some(coerced) = self.try_coerce(value, hint)?
        {
            self.demand(declared, hint, self.span_of(value))?;
            return Ok(coerced);
        }
        self.coerce(value, declared)
    }

    /// Calls a function of `core` with values that are of its input types already.
    pub(super) fn call_core(
        &mut self,
        item: Lang,
        args: &[Ty],
        values: Vec<ExprId>,
        span: Span,
    ) -> Result<ExprId> {
        self.call_item(self.program.lang(item)?, args, values, span)
    }

    pub(super) fn call_item(
        &mut self,
        def: DefId,
        args: &[Ty],
        values: Vec<ExprId>,
        span: Span,
    ) -> Result<ExprId> {
        let args = list(args);
        let callee = self.function(def, args, span)?;
        let output = self.instantiate(self.program.signature(def)?.output, args, span)?;
        Ok(self.add(ExprKind::Call(callee, values), output, span))
    }

    pub(super) fn check_closure(
        &mut self,
        closure: &syn::ExprClosure,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        if closure.asyncness.is_some() {
            return Err(self.program.unsupported(span, Feature::Async));
        }
        let expected = self.expected_closure(expect, span)?;
        let inputs = match expected.inputs {
            Some(inputs) if inputs.len() == closure.inputs.len() => inputs,
            Some(inputs) => {
                let (wanted, given) = (count(inputs.len(), "argument"), closure.inputs.len());
                let head = spans::join(closure.or1_token.span, closure.or2_token.span);
                return Err(self.error(
                    head,
                    format!("this closure should take {wanted}, not {given}"),
                ));
            }
            None => list(
                &closure
                    .inputs
                    .iter()
                    .map(|_| self.fresh())
                    .collect::<Vec<_>>(),
            ),
        };
        let output = expected.output.unwrap_or_else(|| self.fresh());
        if let syn::ReturnType::Type(_, written) = &closure.output {
            let declared = self.read_type(written, span)?;
            self.demand(output, declared, written.span())?;
        }
        let (outer_locals, outer_exprs) = (self.locals.len(), self.exprs.len());
        let (params, value) = self.apart(Some(output), |this| {
            let params = this.check_patterns(closure.inputs.iter().zip(inputs))?;
            Ok((params, this.check_as(&closure.body, output)?))
        })?;
        let is_move = closure.capture.is_some();
        let id: ClosureId = self.closures.push(Closure {
            params,
            output,
            value,
            is_move,
            span,
        });
        let is_capture = |expr: &Expr| matches!(expr.kind, ExprKind::Local(local) if local.index() < outer_locals);
        if self.exprs.values().skip(outer_exprs).any(is_capture) {
            self.capturing.insert(id);
        }
        self.infer.closures.push(Signature { inputs, output });
        let ty = TyKind::Closure(self.owner, id, self.program.generics(self.owner)?.identity);
        let ty = Ty::new(ty);
        if expected.is_only_fn_once {
            self.called_by_value.insert(ty);
        }
        Ok(self.add(ExprKind::Closure(id), ty, span))
    }

    fn expected_closure(&mut self, expect: Expect, span: Span) -> Result<ExpectedClosure> {
        let Expect::Type(expected) = expect else {
            return Ok(ExpectedClosure::default());
        };
        if let TyKind::FnPtr(signature) = self.settled(expected)?.kind() {
            return Ok(ExpectedClosure {
                inputs: Some(signature.inputs),
                output: Some(signature.output),
                is_only_fn_once: false,
            });
        }
        let fn_once = self.program.lang(Lang::FnOnce)?;
        let (mut inputs, mut output, mut is_only_fn_once) = (None, None, None);
        let mut pending = self.infer.pending_on(expected);
        pending.extend_from_slice(
            &self
                .program
                .object_facts(self.infer.variables.shallow(expected))?,
        );
        for &predicate in self.program.elaborate(pending, span)?.iter() {
            let (owner, result) = match predicate {
                Predicate::Implements(bound) => (bound.def, None),
                Predicate::Equals(item, _, ty) => (self.program.parent_of(item), Some(ty)),
            };
            if !self.program.is_fn_trait(owner) {
                continue;
            }
            *is_only_fn_once.get_or_insert(true) &= owner == fn_once;
            if let TyKind::Tuple(types) =
                self.infer.variables.shallow(predicate.args().at(1)).kind()
            {
                (inputs, output) = (inputs.or(Some(types)), output.or(result));
            }
        }
        let mut normalize = |ty| self.infer.normalize(ty, span);
        let inputs = inputs.map(|inputs| try_map_list(inputs, &mut normalize));
        Ok(ExpectedClosure {
            inputs: inputs.transpose()?,
            output: output.map(normalize).transpose()?,
            is_only_fn_once: is_only_fn_once.unwrap_or(false),
        })
    }
}
