//! The dispatch on an expression's form, and the forms that build values.

use syn::Expr;
use syn::spanned::Spanned;

use super::places::member_name;
use super::{Checker, Expect};
use crate::defs::DefKind;
use crate::diagnostics::Result;
use crate::intern::{Name, listed};
use crate::items::impls::Head;
use crate::lang::Lang;
use crate::names::Namespace;
use crate::sources::Span;
use crate::syntax::{bare_expr, spans};
use crate::tree::{ExprId, ExprKind};
use crate::ty::{Args, Mutability, Ty, TyKind};
use crate::unsupported::Feature;

impl Checker<'_> {
    pub(super) fn check(&mut self, expr: &Expr, expect: Expect) -> Result<ExprId> {
        let span = spans::of_expr(expr);
        self.program.check_stack(span)?;
        let value = self.check_form(expr, expect, span)?;
        self.diverges |= self.type_of(value).is_never();
        Ok(value)
    }

    fn check_form(&mut self, expr: &Expr, expect: Expect, span: Span) -> Result<ExprId> {
        match expr {
            Expr::Array(array) => self.check_array(array, expect, span),
            Expr::Assign(assign) => self.check_assign(assign, span),
            Expr::Binary(binary) => self.check_binary(binary, span),
            Expr::Block(block) => self.check_labelled_block(block, expect),
            Expr::Break(jump) => self.check_break(jump, span),
            Expr::Call(call) => self.check_call(call, expect, span),
            Expr::Cast(cast) => self.check_cast(cast, span),
            Expr::Closure(closure) => self.check_closure(closure, expect, span),
            Expr::Const(block) => self.check_const_block(&block.block, expect),
            Expr::Continue(jump) => self.check_continue(jump, span),
            Expr::Field(field) => self.check_field(field, span),
            Expr::ForLoop(each) => self.check_for(each, span),
            Expr::Group(inner) => self.check(&inner.expr, expect),
            Expr::If(branch) => self.check_if(branch, expect, span),
            Expr::Index(index) => self.check_index(index, span),
            Expr::Lit(literal) => self.check_literal(&literal.lit, false, expect, span),
            Expr::Loop(forever) => self.check_loop(forever, expect, span),
            Expr::Macro(call) => self.check_macro(&call.mac, expect),
            Expr::Match(choice) => self.check_match(choice, expect, span),
            Expr::MethodCall(call) => self.check_method_call(call, expect, span),
            Expr::Paren(inner) => self.check(&inner.expr, expect),
            Expr::Path(path) => self.check_path(path, span),
            Expr::Range(range) => self.check_range(range, expect, span),
            Expr::RawAddr(address) => {
                let is_mutable = matches!(address.mutability, syn::PointerMutability::Mut(_));
                self.check_raw_address(&address.expr, Mutability::of(is_mutable), span)
            }
            Expr::Reference(reference) => self.check_reference(reference, expect, span),
            Expr::Repeat(repeat) => self.check_repeat(repeat, expect, span),
            Expr::Return(jump) => self.check_return(jump, span),
            Expr::Struct(literal) => self.check_struct(literal, expect, span),
            Expr::Try(attempt) => self.check_try(attempt, span),
            Expr::Tuple(tuple) => self.check_tuple(tuple, expect, span),
            Expr::Unary(unary) => self.check_unary(unary, expect, span),
            Expr::Unsafe(block) => self.as_unsafe(|this| this.check_block(&block.block, expect)),
            Expr::While(repeat) => self.check_while(repeat, span),
            Expr::Let(_) => Err(self.program.error_with_help(
                span,
                "expected an expression, found `let`",
                "`let` may stand only in the condition of `if` or `while`, joined by `&&`",
            )),
            Expr::Infer(_) => Err(self.error(span, "`_` can be used only on the left of `=`")),
            Expr::Async(_) | Expr::Await(_) => Err(self.program.unsupported(span, Feature::Async)),
            _ => Err(self.program.unsupported(span, Feature::Unstable)),
        }
    }

    fn as_unsafe(&mut self, check: impl FnOnce(&mut Self) -> Result<ExprId>) -> Result<ExprId> {
        let outer = std::mem::replace(&mut self.is_unsafe, true);
        let value = check(self);
        self.is_unsafe = outer;
        value
    }

    fn check_tuple(
        &mut self,
        tuple: &syn::ExprTuple,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let expected = match self.expected(expect)?.map(Ty::kind) {
            Some(TyKind::Tuple(fields)) if fields.len() == tuple.elems.len() => fields,
            _ => Args::NONE,
        };
        let check = |(index, field)| match expected.get(index) {
            Some(ty) => self.check_as(field, ty),
            None => self.check_value(field),
        };
        let values = tuple
            .elems
            .iter()
            .enumerate()
            .map(check)
            .collect::<Result<Vec<_>>>()?;
        let types: Vec<Ty> = values.iter().map(|&value| self.type_of(value)).collect();
        Ok(self.construct(0, values, Ty::tuple(&types), span))
    }

    fn check_elements<'e>(
        &mut self,
        elements: impl IntoIterator<Item = &'e Expr>,
        expect: Expect,
    ) -> Result<(Vec<ExprId>, Ty)> {
        let element = self.expected(expect)?.and_then(Ty::element);
        let expect = element.map_or(Expect::Nothing, Expect::Type);
        let mut merge = self.start_merge(expect)?;
        let mut values = Vec::new();
        for element in elements {
            // The earlier elements tell what this one is to be.
            let expect = merge.type_so_far().map_or(expect, Expect::Type);
            let value = self.check(element, expect)?;
            self.merge(&mut merge, value)?;
            values.push(value);
        }
        Ok((values, self.end_merge_inhabited(merge)?))
    }

    fn check_array(
        &mut self,
        array: &syn::ExprArray,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let (values, element) = self.check_elements(&array.elems, expect)?;
        let ty = Ty::new(TyKind::Array(element, Ty::value(values.len() as i128)));
        Ok(self.add(ExprKind::Array(values), ty, span))
    }

    fn check_repeat(
        &mut self,
        repeat: &syn::ExprRepeat,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        if let Expr::Path(path) = bare_expr(&repeat.len)
            && self.local_named(&path.path).is_some()
        {
            let message = "an array's length must be a constant";
            return Err(self.program.error_with_help(
                repeat.len.span(),
                message,
                "declare it with `const`",
            ));
        }
        let length = self.reader().constant(&repeat.len, Ty::usize())?;
        let (values, element) = self.check_elements([&*repeat.expr], expect)?;
        let is_constant = matches!(
            self.exprs[values[0]].kind,
            ExprKind::Const(..) | ExprKind::ConstBlock(_)
        );
        if self.is_authored && !is_constant && length.as_value().is_some_and(|length| length > 1) {
            self.infer.require(
                self.core_bound(Lang::Copy, &[element])?,
                self.span_of(values[0]),
            )?;
        }
        Ok(self.add(
            ExprKind::Repeat(values[0]),
            Ty::new(TyKind::Array(element, length)),
            span,
        ))
    }

    fn check_reference(
        &mut self,
        reference: &syn::ExprReference,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let pointee = self.expected(expect)?.and_then(Ty::pointee);
        let place = self.check(
            &reference.expr,
            pointee.map_or(Expect::Nothing, Expect::Type),
        )?;
        let value = self.borrow_as(Mutability::of(reference.mutability.is_some()), place)?;
        self.exprs[value].span = span;
        Ok(value)
    }

    pub(super) fn check_raw_address(
        &mut self,
        place: &Expr,
        mutability: Mutability,
        span: Span,
    ) -> Result<ExprId> {
        // Taking the address of a `static mut` is safe.
        let place = self.as_unsafe(|this| this.check(place, Expect::Nothing))?;
        let value = self.borrow_as(mutability, place)?;
        self.exprs[value].ty = Ty::new(TyKind::Ptr(mutability, self.type_of(place)));
        self.exprs[value].span = span;
        Ok(value)
    }

    fn check_range(
        &mut self,
        range: &syn::ExprRange,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        const INCLUSIVE: Lang = Lang::RangeInclusive;
        let is_inclusive = matches!(range.limits, syn::RangeLimits::Closed(_));
        let path = match (&range.start, &range.end, is_inclusive) {
            (None, None, _) => {
                return Ok(self.construct(
                    0,
                    Vec::new(),
                    self.core_type(Lang::RangeFull, &[])?,
                    span,
                ));
            }
            (Some(_), None, _) => Lang::RangeFrom,
            (None, Some(_), false) => Lang::RangeTo,
            (None, Some(_), true) => Lang::RangeToInclusive,
            (Some(_), Some(_), false) => Lang::Range,
            (Some(_), Some(_), true) => INCLUSIVE,
        };
        let bound = self.fresh();
        let ty = self.core_type(path, &[bound])?;
        if let Some(expected) = self.expected(expect)? {
            self.unify(expected, ty);
        }
        let ends = range.start.iter().chain(&range.end);
        let values = ends
            .map(|end| self.check_as(end, bound))
            .collect::<Result<Vec<_>>>()?;
        if path != INCLUSIVE {
            return Ok(self.construct(0, values, ty, span));
        }
        let impls = self.program.inherent_impls(Head::of(ty));
        let new = impls
            .into_iter()
            .find_map(|id| self.program.member(id, Name::new("new"), Namespace::Value));
        let new = new.ok_or_else(|| self.error(span, "`RangeInclusive::new` is missing"))?;
        self.call_item(new, &[bound], values, span)
    }

    fn check_struct(
        &mut self,
        literal: &syn::ExprStruct,
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let built = self.resolve_variant(literal.qself.as_ref(), &literal.path)?;
        let variant = built.variant();
        let declared = self.field_types(&built, span)?;
        let hints = self.hints_from_result(&declared, built.ty, expect)?;
        let mut fields: Vec<(usize, ExprId)> = Vec::new();
        let mut is_given = vec![false; declared.len()];
        for field in &literal.fields {
            let index = self.field_position(&built, &field.member)?;
            if std::mem::replace(&mut is_given[index], true) {
                let message = format!(
                    "field `{}` is given more than once",
                    member_name(&field.member)
                );
                return Err(self.error(spans::of_member(&field.member), message));
            }
            fields.push((
                index,
                self.check_hinted(&field.expr, hints[index], declared[index])?,
            ));
        }
        let mut missing = variant
            .fields
            .iter()
            .zip(is_given)
            .filter(|(_, given)| !given)
            .map(|(field, _)| field);
        let base = match &literal.rest {
            None if self.program.def(variant.def).attributes.is_union => {
                if fields.len() != 1 {
                    return Err(self.error(span, "a union is built from exactly one field"));
                }
                None
            }
            Some(base) if self.program.def(variant.def).kind == DefKind::Struct => {
                if let Some(private) =
                    missing.find(|field| !self.program.is_accessible(field.visibility, self.scope))
                {
                    return Err(self.report_private_field(built.ty, private.name, base.span()));
                }
                Some(self.check_as(base, built.ty)?)
            }
            Some(base) => {
                return Err(self.error(base.span(), "`..base` needs a struct, not an enum"));
            }
            None => {
                let names: Vec<_> = missing.map(|field| field.name).collect();
                if !names.is_empty() {
                    let message =
                        format!("missing `{}` in this `{}`", listed(&names), variant.name);
                    let help = "give every field a value, or end with `..base`";
                    return Err(self.program.error_with_help(
                        spans::of_path(&literal.path),
                        message,
                        help,
                    ));
                }
                None
            }
        };
        Ok(self.add(
            ExprKind::Construct {
                variant: built.index,
                fields,
                base,
            },
            built.ty,
            span,
        ))
    }
}
