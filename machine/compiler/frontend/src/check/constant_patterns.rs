//! Patterns that compare: literals, named constants and ranges.

use super::{Checker, Expect};
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::sources::Span;
use crate::tree::{Body, ExprId, ExprKind, PatId, PatKind};
use crate::ty::{Mutability, Ty, TyKind, list, map_list};

/// A constant nested deeper than this is compared as a whole.
const MAX_CONSTANT_DEPTH: u32 = 4;

impl Checker<'_> {
    /// An open end is narrowed to the type's range once the type is final.
    pub(super) fn range_pattern(
        &mut self,
        range: &syn::ExprRange,
        ty: Ty,
        span: Span,
    ) -> Result<PatKind> {
        let mut end_value = |end: &syn::Expr| {
            let value = self.check(end, Expect::Nothing)?;
            self.demand(ty, self.type_of(value), self.span_of(value))?;
            self.scalar_value(value)?.ok_or_else(|| {
                self.error(
                    self.span_of(value),
                    "a range's ends must be constant integers or characters",
                )
            })
        };
        let start = range
            .start
            .as_deref()
            .map_or(Ok(i64::MIN), &mut end_value)?;
        let is_exclusive = matches!(range.limits, syn::RangeLimits::HalfOpen(_));
        let end = match range.end.as_deref() {
            Some(end) => end_value(end)? - i64::from(is_exclusive),
            None => i64::MAX,
        };
        if start > end {
            return Err(self.error(
                span,
                "this range is empty: its start must come before its end",
            ));
        }
        Ok(PatKind::Range(start, end))
    }

    /// The value of a literal or a constant, if it is an integer, a `char` or a `bool`.
    fn scalar_value(&mut self, value: ExprId) -> Result<Option<i64>> {
        let is_scalar = matches!(
            self.type_of(value).kind(),
            TyKind::Int(_) | TyKind::Bool | TyKind::Char
        );
        match self.exprs[value].kind {
            ExprKind::Int(number) => Ok(Some(number)),
            ExprKind::Const(def, args) if is_scalar => {
                let args = map_list(args, |ty| self.infer.variables.resolve(ty));
                self.program
                    .integer_constant(def, args, self.span_of(value))
                    .map(Some)
            }
            _ => Ok(None),
        }
    }

    /// A pattern that matches what equals a literal or a named constant.
    pub(super) fn constant_pattern(&mut self, value: ExprId, ty: Ty) -> Result<PatId> {
        let (own_ty, span) = (self.type_of(value), self.span_of(value));
        self.through_references(
            ty,
            None,
            self.reference_depth(own_ty),
            span,
            &mut |this, ty, _| {
                if let ExprKind::Bytes(bytes, _) = this.exprs[value].kind.clone()
                    && let Some(element) = own_ty.pointee().and_then(Ty::element)
                {
                    return this.bytes_pattern(&bytes, element, (ty, own_ty), span);
                }
                this.demand(ty, own_ty, span)?;
                if let Some(number) = this.scalar_value(value)? {
                    return Ok(PatKind::Range(number, number));
                }
                if let ExprKind::Const(def, []) = this.exprs[value].kind
                    && let Some(kind) = this.spell_constant(def, MAX_CONSTANT_DEPTH, span)?
                {
                    return Ok(kind);
                }
                let eq =
                    this.function(this.program.lang(Lang::EqMethod)?, list(&[ty, ty]), span)?;
                Ok(PatKind::Equals {
                    value,
                    eq: this.type_of(eq),
                })
            },
        )
    }

    /// A byte string matches a reference to a slice as well as one to an array.
    fn bytes_pattern(
        &mut self,
        bytes: &[u8],
        byte: Ty,
        (ty, own_ty): (Ty, Ty),
        span: Span,
    ) -> Result<PatKind> {
        let slice = Ty::reference(Mutability::Shared, Ty::new(TyKind::Slice(byte)));
        let is_slice = ty
            .pointee()
            .is_some_and(|pointee| self.infer.variables.shallow(pointee).is_unsized());
        let matched = if is_slice { slice } else { own_ty };
        self.demand(ty, matched, span)?;
        let element =
            |&value: &u8| self.add_pat(PatKind::Range(value.into(), value.into()), byte, span);
        let kind = PatKind::Slice {
            before: bytes.iter().map(element).collect(),
            rest: None,
            after: Vec::new(),
        };
        Ok(PatKind::Deref(self.add_pat(
            kind,
            matched.pointee().unwrap_or(byte),
            span,
        )))
    }

    /// A constant that is written as constructors and literals, as the pattern of the same form.
    /// Unlike a comparison, that counts towards a match being exhaustive.
    fn spell_constant(&mut self, def: DefId, depth: u32, span: Span) -> Result<Option<PatKind>> {
        let body = self.program.body(def)?;
        self.spell_value(&body, body.value, depth, span)
    }

    fn spell_value(
        &mut self,
        body: &Body,
        value: ExprId,
        depth: u32,
        span: Span,
    ) -> Result<Option<PatKind>> {
        let Some(depth) = depth.checked_sub(1) else {
            return Ok(None);
        };
        Ok(match &body.exprs[value].kind {
            &ExprKind::Int(number) => Some(PatKind::Range(number, number)),
            &ExprKind::Const(def, []) => self.spell_constant(def, depth, span)?,
            ExprKind::Construct {
                variant,
                fields,
                base: None,
            } => {
                let mut patterns = Vec::new();
                for &(index, field) in fields {
                    let Some(kind) = self.spell_value(body, field, depth, span)? else {
                        return Ok(None);
                    };
                    patterns.push((index, self.add_pat(kind, body.exprs[field].ty, span)));
                }
                Some(PatKind::Variant(*variant, patterns))
            }
            _ => None,
        })
    }
}
