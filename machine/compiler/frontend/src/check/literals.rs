//! Literals.

use syn::Lit;
use x4k_ir::Section;

use super::{Checker, Expect};
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::sources::Span;
use crate::tree::{ExprId, ExprKind};
use crate::ty::{FloatTy, IntTy, Mutability, Ty, TyKind};
use crate::unsupported::Feature;

impl Checker<'_> {
    pub(super) fn check_literal(
        &mut self,
        literal: &Lit,
        is_negated: bool,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let (value, ty) = match literal {
            Lit::Int(number) if number.suffix().starts_with('f') => {
                let sign = if is_negated { "-" } else { "" };
                let digits = format!("{sign}{}", number.base10_digits());
                return self.float(&digits, number.suffix(), expect, span);
            }
            Lit::Int(number) => return self.integer(number, is_negated, expect, span),
            Lit::Float(number) => {
                return self.float(number.base10_digits(), number.suffix(), expect, span);
            }
            Lit::Bool(truth) => (truth.value.into(), Ty::bool()),
            Lit::Byte(byte) => (byte.value().into(), Ty::int(IntTy::U8)),
            Lit::Char(letter) => (u32::from(letter.value()).into(), Ty::new(TyKind::Char)),
            Lit::Str(text) => return Ok(self.string(&text.value(), span)),
            Lit::ByteStr(bytes) => return Ok(self.byte_string(&bytes.value(), span)),
            Lit::CStr(_) => return Err(self.program.unsupported(span, Feature::CStrings)),
            _ => return Err(self.error(span, "invalid literal")),
        };
        Ok(self.add(ExprKind::Int(value), ty, span))
    }

    fn report_suffix(&self, suffix: &str, span: Span) -> crate::diagnostics::Reported {
        match Feature::named(suffix) {
            Some(feature) => self.program.unsupported(span, feature),
            None => self.error(span, format!("invalid suffix `{suffix}` for a number")),
        }
    }

    fn integer(
        &mut self,
        number: &syn::LitInt,
        is_negated: bool,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let (suffix, variables) = (number.suffix(), &mut self.infer.variables);
        let ty = match expect {
            _ if let Some(int) = IntTy::named(suffix) => self.program.meet(Ty::int(int)),
            _ if !suffix.is_empty() => return Err(self.report_suffix(suffix, number.span())),
            Expect::Type(ty) | Expect::CastTo(ty) if variables.is_integral(ty) => ty,
            Expect::CastTo(ty) if ty.kind() == TyKind::Char => Ty::int(IntTy::U8),
            Expect::CastTo(ty) if ty.pointee().is_some() => Ty::usize(),
            _ => variables.fresh_integer(),
        };
        // In a pattern, the sign is part of the literal.
        let digits = number.base10_digits();
        let is_negated = is_negated != digits.starts_with('-');
        let Ok(magnitude) = digits.trim_start_matches('-').parse::<u128>() else {
            return Err(self.error(span, "this integer is too large for any type"));
        };
        let bits = if is_negated {
            magnitude.wrapping_neg()
        } else {
            magnitude
        };
        let id = self.add(ExprKind::Int(bits.cast_signed()), ty, span);
        self.numbers.push((id, magnitude, is_negated));
        Ok(id)
    }

    fn float(&mut self, digits: &str, suffix: &str, expect: Expect, span: Span) -> Result<ExprId> {
        self.program.read_impls(Lang::FloatImpls);
        let variables = &mut self.infer.variables;
        let ty = match expect {
            _ if let Some(float) = FloatTy::named(suffix) => Ty::new(TyKind::Float(float)),
            _ if !suffix.is_empty() => return Err(self.report_suffix(suffix, span)),
            Expect::Type(ty) | Expect::CastTo(ty) if variables.is_float(ty) => ty,
            _ => variables.fresh_float(),
        };
        Ok(self.add(ExprKind::Float(digits.into()), ty, span))
    }

    /// Refuses an integer literal that its final type cannot hold.
    pub(super) fn fit_numbers(&mut self) -> Result<()> {
        for (id, magnitude, is_negated) in std::mem::take(&mut self.numbers) {
            let (TyKind::Int(int), span) = (self.type_of(id).kind(), self.span_of(id)) else {
                continue;
            };
            if is_negated && !int.is_signed() && magnitude > 0 {
                return Err(self.report_unsigned_negation(id));
            }
            let fits =
                magnitude <= int.max().cast_unsigned() + u128::from(is_negated && int.is_signed());
            if !fits && self.is_authored && !self.program.allows_overflowing_literals.get() {
                let message = format!("literal out of range for `{}`", int.name());
                let help = format!("its range is {}..={}", int.min(), int.show(int.max()));
                return Err(self.program.error_with_help(span, message, help));
            }
        }
        for expr in self.exprs.values_mut() {
            if let (ExprKind::Int(value), TyKind::Int(int)) = (&mut expr.kind, expr.ty.kind()) {
                *value = int.wrap(*value);
            }
        }
        Ok(())
    }

    pub(super) fn report_unsigned_negation(&self, id: ExprId) -> crate::diagnostics::Reported {
        let ty = self.infer.show(self.type_of(id));
        let message = format!("cannot apply unary operator `-` to type `{ty}`");
        (self.program).error_with_help(
            self.span_of(id),
            message,
            "use a signed type, or `wrapping_neg`",
        )
    }

    pub(super) fn string(&mut self, text: &str, span: Span) -> ExprId {
        let ty = Ty::reference(Mutability::Shared, Ty::new(TyKind::Str));
        let section = (self.blob.as_ref()).map_or(Section::Constant, |(_, section)| *section);
        self.add(ExprKind::Bytes(text.as_bytes().into(), section), ty, span)
    }

    pub(super) fn byte_string(&mut self, bytes: &[u8], span: Span) -> ExprId {
        let (length, kind) = match &self.blob {
            Some((blob, section)) => (blob.len(), ExprKind::Blob(blob.clone(), *section)),
            None => (
                bytes.len(),
                ExprKind::Bytes(bytes.into(), Section::Constant),
            ),
        };
        let array = TyKind::Array(Ty::int(IntTy::U8), Ty::value(length as i128));
        self.add(
            kind,
            Ty::reference(Mutability::Shared, Ty::new(array)),
            span,
        )
    }
}
