//! `as`. A cast that is no coercion tells inference nothing, so it is judged at the end.

use super::places::as_slice;
use super::{Checker, Expect};
use crate::diagnostics::{Error, Result};
use crate::sources::Span;
use crate::tree::{ExprId, ExprKind};
use crate::ty::{IntTy, Mutability, Ty, TyKind};

impl Checker<'_> {
    pub(super) fn check_cast(&mut self, cast: &syn::ExprCast, span: Span) -> Result<ExprId> {
        let target = self.read_type(&cast.ty, span)?;
        let target = self.settled(target)?;
        let expect = match target.kind() {
            TyKind::Int(_) | TyKind::Float(_) | TyKind::Char | TyKind::Ptr(..) | TyKind::Var(_) => {
                Expect::CastTo(target)
            }
            _ => Expect::Type(target),
        };
        let operand = self.check(&cast.expr, expect)?;
        let source = self.settled(self.exprs[operand].ty)?;
        let is_open = |ty: Ty| matches!(ty.kind(), TyKind::Var(_));
        // The `_` of `*const _` is whatever the use of the result makes it.
        let is_blank_pointer = |ty: Ty| matches!(ty.kind(), TyKind::Ptr(_, pointee) if self.infer.variables.is_unknown(pointee));
        if !is_open(source)
            && !is_blank_pointer(source)
            && !is_blank_pointer(target)
            && !is_open(target)
            && let Some(value) = self.try_coerce(operand, target)?
        {
            // The result is a value even where the operand is a place.
            return Ok(self.add(ExprKind::Block(Vec::new(), Some(value)), target, span));
        }
        let operand = match target.kind() {
            TyKind::Ptr(mutability, _) => self.reborrow(operand, mutability)?,
            _ => operand,
        };
        let operand = self.function_pointer(operand)?;
        Ok(self.add(ExprKind::Cast(operand), target, span))
    }

    /// Lets the operand decide a target like `_` or `*mut _`, if nothing else has.
    pub(super) fn infer_cast_targets(&mut self) {
        for id in self.exprs.keys() {
            if let ExprKind::Cast(operand) = self.exprs[id].kind {
                let (source, target) = (self.type_of(operand), self.type_of(id));
                let (source, target) = source
                    .pointee()
                    .zip(target.pointee())
                    .unwrap_or((source, target));
                let variables = &self.infer.variables;
                if let (TyKind::Array(element, _), TyKind::Slice(wanted)) = (
                    variables.shallow(source).kind(),
                    variables.shallow(target).kind(),
                ) && variables.is_unknown(element)
                {
                    self.unify(element, wanted);
                } else if variables.is_unknown(target) {
                    self.unify(source, target);
                }
            }
        }
    }

    /// Whether the type has no size, or is a struct whose last field has none.
    fn ends_unsized(&self, ty: Ty) -> Result<bool> {
        let TyKind::Adt(def, args) = ty.kind() else {
            return Ok(ty.is_unsized());
        };
        self.program.check_stack(self.program.def(def).span)?;
        let adt = self.program.adt(def)?;
        let last = adt.variants.first().and_then(|only| only.fields.last());
        match last.filter(|_| !adt.is_enum) {
            Some(field) => self.ends_unsized(field.ty.substitute(args)),
            None => Ok(false),
        }
    }

    /// Judges a cast whose types are final.
    pub(super) fn validate_cast(&mut self, id: ExprId, operand: ExprId) -> Result<()> {
        let (source, target) = (self.type_of(operand), self.type_of(id));
        if source == target {
            self.exprs[id].kind = ExprKind::Block(Vec::new(), Some(operand));
            return Ok(());
        }
        let is_coercion = match (source.kind(), target.kind()) {
            (TyKind::Ref(given, _), TyKind::Ref(wanted, _)) => wanted <= given,
            (_, target) => matches!(target, TyKind::Ptr(..)),
        };
        if let (Some(from), Some(to)) = (source.pointee(), target.pointee())
            && is_coercion
            && as_slice(from) == Some(to)
        {
            self.exprs[id].kind = ExprKind::Unsize(operand);
            return Ok(());
        }
        let is_valid = match (source.kind(), target.kind()) {
            (TyKind::Int(_) | TyKind::Bool | TyKind::Char | TyKind::FnPtr(_), TyKind::Int(_))
            | (TyKind::Int(_) | TyKind::Float(_), TyKind::Float(_))
            | (TyKind::Float(_), TyKind::Int(_))
            | (TyKind::Int(IntTy::U8), TyKind::Char) => true,
            (TyKind::Adt(def, _), TyKind::Int(_)) => {
                let adt = self.program.adt(def)?;
                let has_fields = adt
                    .variants
                    .iter()
                    .any(|variant| !variant.fields.is_empty());
                adt.is_enum && !(has_fields && self.is_authored)
            }
            (TyKind::Ptr(_, pointee), TyKind::Int(_))
            | (TyKind::Int(_) | TyKind::FnPtr(_), TyKind::Ptr(_, pointee)) => !pointee.is_unsized(),
            (TyKind::Ptr(_, from), TyKind::Ptr(_, to)) => {
                !to.is_unsized() || self.ends_unsized(from)?
            }
            (TyKind::Ref(_, from), TyKind::Ref(_, to)) => is_coercion && from == to,
            (TyKind::Ref(given, from), TyKind::Ptr(wanted, to)) => {
                let is_first_element =
                    matches!(from.kind(), TyKind::Array(element, _) if element == to);
                (given == Mutability::Mutable || wanted == given)
                    && (from == to || is_first_element)
            }
            _ => false,
        };
        if is_valid {
            return Ok(());
        }
        let help = match (source.kind(), target.kind()) {
            (TyKind::Int(_), TyKind::Bool) => Some("compare it: `!= 0`"),
            (TyKind::Int(_), TyKind::Char) => Some("only a `u8` can be; use `char::from_u32`"),
            (TyKind::Int(_), TyKind::Adt(..)) => {
                Some("use a `match`, or index an array of the variants")
            }
            (TyKind::Ref(..), TyKind::Int(_)) => Some("dereference it with `*` first"),
            _ => None,
        };
        let message = format!(
            "cannot cast `{}` as `{}`",
            self.infer.show(source),
            self.infer.show(target)
        );
        Err(self
            .program
            .report(Error::new(self.span_of(id), message).maybe_help(help.map(str::to_owned))))
    }
}
