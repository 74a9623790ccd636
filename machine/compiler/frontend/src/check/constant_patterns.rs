//! Patterns that compare: literals, named constants and ranges.

use super::exhaustive::scalar_range;
use super::{Checker, Expect};
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::sources::Span;
use crate::tree::{Body, ExprId, ExprKind, PatId, PatKind};
use crate::ty::{Args, Mutability, Ty, TyKind, list};

/// A constant nested deeper than this is compared as a whole.
const MAX_CONSTANT_DEPTH: u32 = 8;

/// So is an array that is longer than this.
const MAX_SPELT_ELEMENTS: usize = 4;

/// The literals or constants at the ends of a range. A lone one is at both.
pub struct Ends {
    start: Option<ExprId>,
    end: Option<ExprId>,
    is_exclusive: bool,
}

/// See [`IntTy::rank`](crate::ty::IntTy::rank).
fn rank(ty: Ty, value: i128) -> i128 {
    match ty.kind() {
        TyKind::Int(int) => int.rank(value),
        _ => value,
    }
}

impl Checker<'_> {
    pub(super) fn range_pattern(
        &mut self,
        range: &syn::ExprRange,
        ty: Ty,
        span: Span,
    ) -> Result<PatId> {
        let mut check = |end: &syn::Expr| self.check(end, Expect::Nothing);
        let start = range.start.as_deref().map(&mut check).transpose()?;
        let end = range.end.as_deref().map(&mut check).transpose()?;
        let is_exclusive = matches!(range.limits, syn::RangeLimits::HalfOpen(_));
        self.number_pattern(
            Ends {
                start,
                end,
                is_exclusive,
            },
            ty,
            span,
        )
    }

    fn number_pattern(&mut self, ends: Ends, ty: Ty, span: Span) -> Result<PatId> {
        let whole = self.through_references(ty, None, 0, span, &mut |this, ty, _| {
            for value in ends.start.into_iter().chain(ends.end) {
                this.demand(ty, this.type_of(value), this.span_of(value))?;
            }
            Ok(PatKind::Range(0, 0))
        })?;
        let mut inner = whole;
        while let PatKind::Deref(target) = self.pats[inner].kind {
            inner = target;
        }
        self.ranges.push((inner, ends));
        Ok(whole)
    }

    /// Gives each range its ends, once the types are final.
    pub(super) fn settle_ranges(&mut self) -> Result<()> {
        for (
            id,
            Ends {
                start,
                end,
                is_exclusive,
            },
        ) in std::mem::take(&mut self.ranges)
        {
            let (ty, span) = (self.pats[id].ty, self.pats[id].span);
            let not_scalar = |span| {
                self.error(
                    span,
                    "a range's ends must be constant integers or characters",
                )
            };
            let rank_of = |value: ExprId| match self.exprs[value].kind {
                _ if scalar_range(ty).is_none() => Err(not_scalar(self.span_of(value))),
                ExprKind::Int(number) => Ok(rank(ty, number)),
                ExprKind::Const(def, args) => Ok(rank(
                    ty,
                    self.program
                        .integer_constant(def, args, self.span_of(value))?,
                )),
                _ => Err(not_scalar(self.span_of(value))),
            };
            let (start, end) = (
                start.map(rank_of).transpose()?,
                end.map(rank_of).transpose()?,
            );
            let (least, most) = scalar_range(ty).ok_or_else(|| not_scalar(span))?;
            let (start, end) = (
                start.unwrap_or(least),
                end.map_or(Some(most), |end| end.checked_sub(is_exclusive.into())),
            );
            let Some(end) = end.filter(|&end| start <= end) else {
                return Err(self.error(
                    span,
                    "this range is empty: its start must come before its end",
                ));
            };
            self.pats[id].kind = PatKind::Range(start, end);
        }
        Ok(())
    }

    /// A pattern that matches what equals a literal or a named constant.
    pub(super) fn constant_pattern(&mut self, value: ExprId, ty: Ty) -> Result<PatId> {
        let (own_ty, span) = (self.type_of(value), self.span_of(value));
        if self.infer.variables.is_integral(own_ty) || scalar_range(own_ty).is_some() {
            let ends = Ends {
                start: Some(value),
                end: Some(value),
                is_exclusive: false,
            };
            return self.number_pattern(ends, ty, span);
        }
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

                if let ExprKind::Const(def, Args::NONE) = this.exprs[value].kind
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

    fn spell_part(
        &mut self,
        body: &Body,
        value: ExprId,
        depth: u32,
        span: Span,
    ) -> Result<Option<PatId>> {
        let kind = self.spell_value(body, value, depth, span)?;
        Ok(kind.map(|kind| self.add_pat(kind, body.exprs[value].ty, span)))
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
            &ExprKind::Int(number) => {
                let number = rank(body.exprs[value].ty, number);
                Some(PatKind::Range(number, number))
            }
            &ExprKind::Borrow(_, target) => self
                .spell_part(body, target, depth, span)?
                .map(PatKind::Deref),
            ExprKind::Array(elements) if elements.len() <= MAX_SPELT_ELEMENTS => {
                let parts = elements
                    .iter()
                    .map(|&element| self.spell_part(body, element, depth, span));
                let before = parts.collect::<Result<Option<_>>>()?;
                before.map(|before| PatKind::Slice {
                    before,
                    rest: None,
                    after: Vec::new(),
                })
            }
            &ExprKind::Const(def, Args::NONE) => self.spell_constant(def, depth, span)?,
            ExprKind::Construct {
                variant,
                fields,
                base: None,
            } => {
                let mut patterns = Vec::new();
                for &(index, field) in fields {
                    let Some(part) = self.spell_part(body, field, depth, span)? else {
                        return Ok(None);
                    };
                    patterns.push((index, part));
                }
                Some(PatKind::Variant(*variant, patterns))
            }
            _ => None,
        })
    }
}
