//! Implicit conversions.

use super::{Checker, Expect};
use crate::diagnostics::{Error, Reported, Result};
use crate::sources::Span;
use crate::tree::{ExprId, ExprKind};
use crate::ty::{Mutability, Ty, TyKind};

/// Several values that must come to one type: branches, `break` values or array elements.
pub struct Merge {
    /// The type so far; at first, what is expected.
    ty: Ty,
    /// The surroundings have fixed the type.
    is_fixed: bool,
    values: Vec<ExprId>,
    /// Values of type `!`, which wait for the others to decide.
    diverging: Vec<ExprId>,
}

impl Merge {
    pub fn expectation(&self) -> Expect {
        if self.is_fixed {
            Expect::Type(self.ty)
        } else {
            Expect::Nothing
        }
    }

    pub fn type_so_far(&self) -> Option<Ty> {
        self.has_values().then_some(self.ty)
    }

    /// Whether any value can be reached.
    pub fn has_values(&self) -> bool {
        !self.values.is_empty()
    }
}

impl Checker<'_> {
    /// Checks an expression, and coerces it to `ty`.
    pub(super) fn check_as(&mut self, expr: &syn::Expr, ty: Ty) -> Result<ExprId> {
        let value = self.check(expr, Expect::Type(ty))?;
        self.coerce(value, ty)
    }

    /// Checks an expression whose type may be anything, so that `!` can still become anything.
    pub(super) fn check_value(&mut self, expr: &syn::Expr) -> Result<ExprId> {
        let value = self.check(expr, Expect::Nothing)?;
        if !self.type_of(value).is_never() {
            return Ok(value);
        }
        let ty = self.fresh();
        self.coerce(value, ty)
    }

    pub(super) fn coerce(&mut self, value: ExprId, target: Ty) -> Result<ExprId> {
        let coerced = self.try_coerce(value, target)?;
        coerced.ok_or_else(|| self.report_value_mismatch(target, value))
    }

    pub(super) fn try_coerce(&mut self, value: ExprId, target: Ty) -> Result<Option<ExprId>> {
        let source = self.settled(self.exprs[value].ty)?;
        let target = self.settled(target)?;
        match (source.kind(), target.kind()) {
            (TyKind::Never, TyKind::Never) => Ok(Some(value)),
            (TyKind::Never, _) => {
                if self.infer.variables.is_unknown(target) {
                    self.diverging.push(target);
                }
                Ok(Some(self.wrap(value, ExprKind::NeverToAny, target)))
            }
            (TyKind::Ref(from, _), TyKind::Ref(to, pointee)) if to <= from => {
                self.coerce_reference(value, to, pointee)
            }
            (TyKind::Ref(from, source) | TyKind::Ptr(from, source), TyKind::Ptr(to, pointee))
                if to <= from =>
            {
                self.coerce_to_pointer(value, source, to, pointee)
            }
            (TyKind::FnDef(..) | TyKind::Closure(..), TyKind::FnPtr(_)) => {
                let pointer = self.function_pointer(value)?;
                Ok(self.unify(self.type_of(pointer), target).then_some(pointer))
            }
            _ if self.unsizes_pointer(source, target, self.span_of(value))? => {
                Ok(Some(self.wrap(value, ExprKind::Unsize, target)))
            }
            _ => Ok(self.unify(source, target).then_some(value)),
        }
    }

    /// A function item or a closure as a pointer. Anything else is left as it is.
    pub(super) fn function_pointer(&mut self, value: ExprId) -> Result<ExprId> {
        let ty = self.type_of(value);
        if matches!(ty.kind(), TyKind::Closure(_, id, _) if self.capturing.contains(&id)) {
            let message = "this closure captures a variable, so it cannot be a function pointer";
            let help = "pass the variable as an argument, or take the closure as `impl Fn`";
            return Err(self
                .program
                .error_with_help(self.span_of(value), message, help));
        }
        Ok(match self.infer.call_signature(ty, self.span_of(value))? {
            Some(signature) if !matches!(ty.kind(), TyKind::FnPtr(_)) => {
                self.wrap(value, ExprKind::ToFnPtr, Ty::new(TyKind::FnPtr(signature)))
            }
            _ => value,
        })
    }

    /// Dereferences until the target fits, then borrows again.
    fn coerce_reference(
        &mut self,
        value: ExprId,
        mutability: Mutability,
        pointee: Ty,
    ) -> Result<Option<ExprId>> {
        let (source, span) = (self.type_of(value), self.span_of(value));
        let mut steps = Vec::new();
        let mut current = source;
        while let Some(next) = self.deref_step(current, steps.len(), span)? {
            steps.push(next);
            let is_first = steps.len() == 1;
            let unsizes = is_first && self.unsizes(next, pointee, span)?;
            if unsizes || self.unify(next, pointee) {
                let reference =
                    if is_first && matches!(source.kind(), TyKind::Ref(Mutability::Shared, _)) {
                        value
                    } else {
                        let place = self.apply_derefs(value, &steps)?;
                        self.borrow_as(mutability, place)?
                    };
                let target = Ty::reference(mutability, pointee);
                return Ok(Some(if unsizes {
                    self.wrap(reference, ExprKind::Unsize, target)
                } else {
                    reference
                }));
            }
            current = next;
        }
        Ok(None)
    }

    fn coerce_to_pointer(
        &mut self,
        value: ExprId,
        source: Ty,
        mutability: Mutability,
        pointee: Ty,
    ) -> Result<Option<ExprId>> {
        let unsizes = self.unsizes(source, pointee, self.span_of(value))?;
        if !unsizes && !self.unify(source, pointee) {
            return Ok(None);
        }
        let mut pointer = self.reborrow(value, mutability)?;
        if !matches!(self.type_of(pointer).kind(), TyKind::Ptr(same, _) if same == mutability) {
            pointer = self.wrap(
                pointer,
                ExprKind::Cast,
                Ty::new(TyKind::Ptr(mutability, source)),
            );
        }
        if unsizes {
            pointer = self.wrap(
                pointer,
                ExprKind::Unsize,
                Ty::new(TyKind::Ptr(mutability, pointee)),
            );
        }
        Ok(Some(pointer))
    }

    /// Borrows again through a `&mut`, so that using it does not move it.
    pub(super) fn reborrow(&mut self, value: ExprId, mutability: Mutability) -> Result<ExprId> {
        let TyKind::Ref(Mutability::Mutable, pointee) = self.type_of(value).kind() else {
            return Ok(value);
        };
        let place = self.wrap(value, ExprKind::Deref, pointee);
        self.borrow_as(mutability, place)
    }

    /// Changes a node that others may already refer to.
    fn adjust(
        &mut self,
        id: ExprId,
        change: impl FnOnce(&mut Self, ExprId) -> Result<Option<ExprId>>,
    ) -> Result<bool> {
        let moved = self.exprs.push(self.exprs[id].clone());
        let changed = change(self, moved)?;
        if let Some(changed) = changed {
            self.exprs[id] = self.exprs[changed].clone();
        }
        Ok(changed.is_some())
    }

    fn coerce_in_place(&mut self, id: ExprId, target: Ty) -> Result<bool> {
        let ty = self.type_of(id);
        let may_adjust = matches!(
            ty.kind(),
            TyKind::Never
                | TyKind::Ref(..)
                | TyKind::Ptr(..)
                | TyKind::FnDef(..)
                | TyKind::Closure(..)
        );
        if may_adjust {
            self.adjust(id, |this, moved| this.try_coerce(moved, target))
        } else {
            Ok(self.unify(ty, target))
        }
    }

    pub(super) fn start_merge(&mut self, expect: Expect) -> Result<Merge> {
        let expected = self.expected(expect)?.filter(|ty| !ty.is_unsized());
        Ok(Merge {
            ty: expected.unwrap_or_else(|| self.fresh()),
            is_fixed: expected.is_some(),
            values: Vec::new(),
            diverging: Vec::new(),
        })
    }

    pub(super) fn merge(&mut self, merge: &mut Merge, value: ExprId) -> Result<()> {
        let ty = self.settled(self.exprs[value].ty)?;
        if ty.is_never() {
            merge.diverging.push(value);
            return Ok(());
        }
        if !self.coerce_in_place(value, merge.ty)?
            && (merge.is_fixed || !self.widen(merge, value)?)
        {
            return Err(self.report_value_mismatch(merge.ty, value));
        }
        merge.values.push(value);
        Ok(())
    }

    /// Brings the earlier values to the type of a new one; different functions meet as pointers.
    fn widen(&mut self, merge: &mut Merge, value: ExprId) -> Result<bool> {
        let captures = |ty| matches!(self.infer.variables.shallow(ty).kind(), TyKind::Closure(_, id, _) if self.capturing.contains(&id));
        if captures(merge.ty) && captures(self.type_of(value)) {
            let message = "no two closures have the same type, and these capture variables";
            let help = "write one closure, and choose inside it";
            return Err(self
                .program
                .error_with_help(self.span_of(value), message, help));
        }
        self.adjust(value, |this, moved| this.function_pointer(moved).map(Some))?;
        let ty = self.type_of(value);
        for &earlier in &merge.values {
            if !self.coerce_in_place(earlier, ty)? {
                return Ok(false);
            }
        }
        merge.ty = ty;
        Ok(true)
    }

    /// The type that all the values now have.
    pub(super) fn end_merge(&mut self, merge: Merge) -> Result<Ty> {
        if !merge.has_values() {
            return Ok(Ty::never());
        }
        self.end_merge_inhabited(merge)
    }

    /// As [`Self::end_merge`], but the type is left open if no value can be reached.
    pub(super) fn end_merge_inhabited(&mut self, merge: Merge) -> Result<Ty> {
        for value in merge.diverging {
            self.coerce_in_place(value, merge.ty)?;
        }
        Ok(merge.ty)
    }

    /// Points at the part of the value that gives it its type.
    fn report_value_mismatch(&self, expected: Ty, mut value: ExprId) -> Reported {
        let found = self.type_of(value);
        while let ExprKind::Block(_, Some(tail)) = self.exprs[value].kind {
            value = tail;
        }

        let mut error = self.mismatch(expected, found, self.span_of(value));
        if matches!(self.exprs[value].kind, ExprKind::Block(_, None)) {
            error = error.help("end the block with a value, and no `;` after it");
        }
        self.report_unless_overflowed(error, self.span_of(value))
    }

    pub(super) fn report_mismatch(&self, expected: Ty, found: Ty, span: Span) -> Reported {
        self.report_unless_overflowed(self.mismatch(expected, found, span), span)
    }

    fn report_unless_overflowed(&self, error: Error, span: Span) -> Reported {
        self.infer
            .check_type_sizes(span)
            .err()
            .unwrap_or_else(|| self.program.report(error))
    }

    fn mismatch(&self, expected: Ty, found: Ty, span: Span) -> Error {
        let variables = &self.infer.variables;
        let (wanted, given) = (self.infer.show(expected), self.infer.show(found));
        let is_reference_to = |reference: Ty, target: Ty| {
            let pointee = variables.shallow(reference).pointee();
            pointee.is_some_and(|pointee| self.infer.show(pointee) == self.infer.show(target))
        };
        let help = match variables.shallow(expected).kind() {
            TyKind::Int(_) if variables.is_integral(found) => Some(format!(
                "convert with `as {wanted}`, or `{wanted}::from` where nothing is lost"
            )),
            TyKind::Bool if variables.is_integral(found) => Some("compare it: `!= 0`".into()),
            TyKind::Ref(Mutability::Mutable, _) if is_reference_to(expected, found) => {
                Some("borrow it with `&mut`".into())
            }
            TyKind::Ref(..) if is_reference_to(expected, found) => {
                Some("borrow it with `&`".into())
            }
            _ if is_reference_to(found, expected) => Some("dereference it with `*`".into()),
            _ if wanted == format!("Option<{given}>") => Some("wrap it in `Some(..)`".into()),
            _ if given == format!("Option<{wanted}>") => {
                Some("take the value out with `if let`, `unwrap_or` or `?`".into())
            }
            _ => None,
        };
        let label = format!("expected `{wanted}`, found `{given}`");
        Error::new(span, "mismatched types")
            .label(label)
            .maybe_help(help)
    }
}
