//! Patterns, with default binding modes spelt out.

use syn::Pat;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;

use super::paths::{Constructor, Value};
use super::{Checker, Expect};
use crate::defs::{DefKind, Shape};
use crate::diagnostics::{Reported, Result, count};
use crate::intern::name_of;
use crate::names::{Meaning, Namespace};
use crate::sources::Span;
use crate::tree::{ExprId, Local, LocalId, PatId, PatKind};
use crate::ty::{Args, Mutability, Ty, TyKind};
use crate::unsupported::Feature;

/// How a plain name binds: by value, or by reference once a reference has been matched through.
type Mode = Option<Mutability>;

type Patterns = Punctuated<Pat, syn::Token![,]>;

/// The locals that a pattern binds.
#[derive(Default)]
struct Bound {
    locals: Vec<LocalId>,
    /// Those of earlier alternatives, which later ones must bind again.
    reusable: Vec<LocalId>,
    borrows_mutably: bool,
}

/// The patterns before and after a `..`, and the `..` itself.
fn split_at_rest(patterns: &Patterns) -> (Vec<&Pat>, Option<&Pat>, Vec<&Pat>) {
    let is_rest = |pattern: &Pat| match pattern {
        Pat::Ident(binding) => {
            matches!(&binding.subpat, Some((_, inner)) if matches!(**inner, Pat::Rest(_)))
        }
        _ => matches!(pattern, Pat::Rest(_)),
    };
    let mut all = patterns.iter();
    let before = all
        .by_ref()
        .take_while(|pattern| !is_rest(pattern))
        .collect::<Vec<_>>();
    let rest = patterns.iter().nth(before.len());
    (before, rest, all.collect())
}

impl Checker<'_> {
    pub(super) fn bring_into_scope(&mut self, locals: &[LocalId]) {
        for &local in locals {
            let Local { name, span, .. } = self.locals[local];
            self.bindings.add(self.word(name, span), Some(local));
        }
    }

    pub(super) fn check_pattern(&mut self, pattern: &Pat, ty: Ty) -> Result<PatId> {
        Ok(self.check_patterns([(pattern, ty)])?[0])
    }

    /// Checks patterns that may not bind one name twice, and brings their names into scope.
    pub(super) fn check_patterns<'p>(
        &mut self,
        patterns: impl IntoIterator<Item = (&'p Pat, Ty)>,
    ) -> Result<Vec<PatId>> {
        let mut bound = Bound::default();
        let check = |(pattern, ty)| self.pattern(pattern, ty, None, &mut bound);
        let checked = patterns.into_iter().map(check).collect::<Result<_>>()?;
        self.bring_into_scope(&bound.locals);
        Ok(checked)
    }

    pub(super) fn check_params(
        &mut self,
        signature: &syn::Signature,
        inputs: Args,
    ) -> Result<Vec<PatId>> {
        let receiver = signature.receiver().map(|receiver| {
            Pat::Ident(syn::PatIdent {
                attrs: Vec::new(),
                by_ref: None,
                mutability: receiver.mutability.filter(|_| receiver.reference.is_none()),
                ident: receiver.self_token.into(),
                subpat: None,
            })
        });
        let named = signature.inputs.iter().filter_map(|input| match input {
            syn::FnArg::Typed(typed) => Some(&*typed.pat),
            syn::FnArg::Receiver(_) => None,
        });
        self.check_patterns(receiver.iter().chain(named).zip(inputs))
    }

    pub(super) fn check_pattern_on(&mut self, pattern: &Pat, scrutinee: ExprId) -> Result<PatId> {
        let (pat, locals) = self.check_unscoped_pattern(pattern, scrutinee)?;
        self.bring_into_scope(&locals);
        Ok(pat)
    }

    /// Answers with the locals too, which are not yet in scope.
    pub(super) fn check_unscoped_pattern(
        &mut self,
        pattern: &Pat,
        scrutinee: ExprId,
    ) -> Result<(PatId, Vec<LocalId>)> {
        let mut bound = Bound::default();
        let pat = self.pattern(pattern, self.type_of(scrutinee), None, &mut bound)?;
        if bound.borrows_mutably {
            self.make_mutable(scrutinee, false)?;
        }
        Ok((pat, bound.locals))
    }

    fn pattern(&mut self, pattern: &Pat, ty: Ty, mode: Mode, bound: &mut Bound) -> Result<PatId> {
        let span = pattern.span();
        self.program.check_stack(span)?;
        let kind = match pattern {
            Pat::Wild(_) => PatKind::Wild,
            Pat::Paren(inner) => return self.pattern(&inner.pat, ty, mode, bound),
            Pat::Type(typed) => {
                let declared = self.read_type(&typed.ty, span)?;
                self.demand(ty, declared, typed.ty.span())?;
                return self.pattern(&typed.pat, ty, mode, bound);
            }
            Pat::Ident(binding) if self.names_an_item(binding)? => {
                return self.path_pattern(None, &binding.ident.clone().into(), ty, span);
            }
            Pat::Ident(binding) => self.binding(binding, ty, mode, bound)?,
            Pat::Or(alternatives) => self.alternatives(alternatives, ty, mode, bound)?,
            Pat::Reference(reference) => {
                let pointee = self.fresh();
                let shape = Ty::reference(Mutability::of(reference.mutability.is_some()), pointee);
                let ty = self.settled(ty)?;
                self.demand(ty, shape, span)?;
                PatKind::Deref(self.pattern(&reference.pat, pointee, None, bound)?)
            }
            Pat::Path(path) => return self.path_pattern(path.qself.as_ref(), &path.path, ty, span),
            Pat::Lit(literal) => {
                let value = self.check_literal(&literal.lit, false, Expect::Nothing, span)?;
                return self.constant_pattern(value, ty);
            }
            Pat::Range(range) => return self.range_pattern(range, ty, span),
            Pat::Tuple(_) | Pat::TupleStruct(_) | Pat::Struct(_) | Pat::Slice(_) => {
                return self.through_references(ty, mode, 0, span, &mut |this, ty, mode| {
                    this.structural_pattern(pattern, ty, mode, bound, span)
                });
            }
            Pat::Rest(_) => {
                return Err(self.error(span, "`..` can be used only once, in a tuple or a slice"));
            }
            Pat::Macro(call) => {
                if !self
                    .program
                    .gives_tokens(self.program.resolve_macro(self.caller(), &call.mac.path)?)
                {
                    let value = self.check_macro(&call.mac, Expect::Nothing)?;
                    return self.constant_pattern(value, ty);
                }
                let inner = self.program.expand_as(
                    self.caller(),
                    &call.mac,
                    Pat::parse_multi_with_leading_vert,
                )?;
                return self.pattern(&inner, ty, mode, bound);
            }
            _ => return Err(self.program.unsupported(span, Feature::Unstable)),
        };
        Ok(self.add_pat(kind, ty, span))
    }

    /// Matches through references until only `kept` are left, then asks for the pattern itself.
    pub(super) fn through_references(
        &mut self,
        ty: Ty,
        mode: Mode,
        kept: usize,
        span: Span,
        inner: &mut dyn FnMut(&mut Self, Ty, Mode) -> Result<PatKind>,
    ) -> Result<PatId> {
        let ty = self.settled(ty)?;
        let kind = match ty.kind() {
            TyKind::Ref(mutability, pointee) if self.reference_depth(ty) > kept => {
                let mode = Some(mode.map_or(mutability, |outer| outer.min(mutability)));
                PatKind::Deref(self.through_references(pointee, mode, kept, span, inner)?)
            }
            _ => inner(self, ty, mode)?,
        };
        Ok(self.add_pat(kind, ty, span))
    }

    pub(super) fn reference_depth(&self, ty: Ty) -> usize {
        match self.infer.variables.shallow(ty).kind() {
            TyKind::Ref(_, pointee) => 1 + self.reference_depth(pointee),
            _ => 0,
        }
    }

    /// Whether a lone name is a constant or a unit variant, and so binds nothing.
    fn names_an_item(&self, binding: &syn::PatIdent) -> Result<bool> {
        let program = self.program;
        let Some(meaning @ Meaning::Def(def)) =
            program.lookup(self.scope, name_of(&binding.ident), Namespace::Value)
        else {
            return Ok(false);
        };
        let is_plain =
            binding.by_ref.is_none() && binding.mutability.is_none() && binding.subpat.is_none();
        match program.def(def).kind {
            DefKind::Function => Ok(false),
            DefKind::Const | DefKind::Struct | DefKind::Variant if is_plain => Ok(true),
            _ => {
                let message = format!("a binding cannot shadow {}", program.describe(meaning));
                Err(program.error_with_help(binding.ident.span(), message, "choose another name"))
            }
        }
    }

    fn binding(
        &mut self,
        binding: &syn::PatIdent,
        ty: Ty,
        mode: Mode,
        bound: &mut Bound,
    ) -> Result<PatKind> {
        let (name, span) = (name_of(&binding.ident), binding.ident.span());
        self.refuse_unimported_variant(binding, ty)?;
        let says_mut = binding.mutability.is_some();
        let by_ref = match binding.by_ref {
            Some(_) => Some(Mutability::of(says_mut)),
            None => mode.filter(|_| !says_mut),
        };
        bound.borrows_mutably |= by_ref == Some(Mutability::Mutable);
        let local_ty = by_ref.map_or(ty, |mutability| Ty::reference(mutability, ty));
        let has_name = |&local: &LocalId| {
            self.locals[local].name == name
                && self.word(name, self.locals[local].span) == self.word(name, span)
        };
        if bound.locals.iter().any(has_name) {
            return Err(self.error(span, format!("`{name}` is bound more than once")));
        }
        let local = match bound.reusable.iter().copied().find(has_name) {
            Some(local) => {
                self.demand(self.locals[local].ty, local_ty, span)?;
                local
            }
            None => self.locals.push(Local {
                name,
                ty: local_ty,
                is_mutable: says_mut && by_ref.is_none(),
                span,
            }),
        };
        bound.locals.push(local);
        let subpattern = match &binding.subpat {
            Some((_, inner)) if !matches!(**inner, Pat::Rest(_)) => {
                Some(self.pattern(inner, ty, mode, bound)?)
            }
            _ => None,
        };
        Ok(PatKind::Binding {
            local,
            by_ref,
            subpattern,
        })
    }

    /// A variant's name that is not in scope would be a new variable, and match everything.
    fn refuse_unimported_variant(&self, binding: &syn::PatIdent, ty: Ty) -> Result<()> {
        let (program, name) = (self.program, name_of(&binding.ident));
        let ty = self.infer.variables.shallow(ty);
        let ty = ty
            .pointee()
            .map_or(ty, |pointee| self.infer.variables.shallow(pointee));
        if let (TyKind::Adt(def, _), None) = (ty.kind(), &binding.subpat)
            && program
                .scope_inside(def)
                .is_some_and(|scope| program.item_in(scope, name).is_some())
        {
            let message = format!("`{name}` would be a new variable here, and match every value");
            let help = format!(
                "to match the variant, write `{}::{name}`",
                program.def(def).name
            );
            return Err(program.error_with_help(binding.ident.span(), message, help));
        }
        Ok(())
    }

    fn alternatives(
        &mut self,
        pattern: &syn::PatOr,
        ty: Ty,
        mode: Mode,
        bound: &mut Bound,
    ) -> Result<PatKind> {
        let (start, reusable) = (bound.locals.len(), bound.reusable.len());
        let mut first: Option<Vec<LocalId>> = None;
        let mut cases = Vec::new();
        for case in &pattern.cases {
            cases.push(self.pattern(case, ty, mode, bound)?);
            let own = bound.locals.split_off(start);
            let first = first.get_or_insert_with(|| {
                bound.reusable.extend(&own);
                own.clone()
            });
            let is_lacking = |local: &&LocalId| !(own.contains(local) && first.contains(local));
            if let Some(&local) = own.iter().chain(first.iter()).find(is_lacking) {
                let message = format!("`{}` is not bound in all patterns", self.locals[local].name);
                return Err(self.error(case.span(), message));
            }
        }
        bound.reusable.truncate(reusable);
        bound.locals.extend(first.unwrap_or_default());
        Ok(PatKind::Or(cases))
    }

    fn structural_pattern(
        &mut self,
        pattern: &Pat,
        ty: Ty,
        mode: Mode,
        bound: &mut Bound,
        span: Span,
    ) -> Result<PatKind> {
        let (variant, fields) = match pattern {
            Pat::Slice(slice) => return self.slice_pattern(&slice.elems, ty, mode, bound, span),
            Pat::Tuple(tuple) => {
                if split_at_rest(&tuple.elems).1.is_none() {
                    let fields: Vec<Ty> = tuple.elems.iter().map(|_| self.fresh()).collect();
                    self.demand(ty, Ty::tuple(&fields), span)?;
                }
                let TyKind::Tuple(types) = self.known(ty, span)?.kind() else {
                    return Err(self.report_not_matched("a tuple", ty, span));
                };
                (0, self.positional_fields(&tuple.elems, &types.all(), span)?)
            }
            Pat::TupleStruct(tuple) => {
                let built = match self.resolve_value(tuple.qself.as_ref(), &tuple.path)? {
                    Value::Constructor(built) if built.variant().shape == Shape::Tuple => built,
                    _ => {
                        return Err(self.error(
                            tuple.path.span(),
                            "expected a tuple struct or a tuple variant",
                        ));
                    }
                };
                self.demand(ty, built.ty, span)?;
                let types = self.field_types(&built, span)?;
                (
                    built.index,
                    self.positional_fields(&tuple.elems, &types, span)?,
                )
            }
            Pat::Struct(named) => {
                let built = self.resolve_variant(named.qself.as_ref(), &named.path)?;
                self.demand(ty, built.ty, span)?;
                (built.index, self.named_fields(named, &built, span)?)
            }
            _ => return Err(self.program.unsupported(span, Feature::Unstable)),
        };
        let check = |(index, field, ty)| Ok((index, self.pattern(field, ty, mode, bound)?));
        Ok(PatKind::Variant(
            variant,
            fields.into_iter().map(check).collect::<Result<_>>()?,
        ))
    }

    fn report_not_matched(&self, what: &str, ty: Ty, span: Span) -> Reported {
        self.error(
            span,
            format!("this pattern needs {what}, not `{}`", self.infer.show(ty)),
        )
    }

    /// The position, pattern and type of each field that is written.
    fn positional_fields<'p>(
        &self,
        patterns: &'p Patterns,
        types: &[Ty],
        span: Span,
    ) -> Result<Vec<(usize, &'p Pat, Ty)>> {
        let (before, rest, after) = split_at_rest(patterns);
        if let Some(named @ Pat::Ident(_)) = rest {
            return Err(self.error(named.span(), "`name @ ..` can be used only in a slice"));
        }
        let written = before.len() + after.len();
        if written > types.len() || written < types.len() && rest.is_none() {
            let message = format!(
                "this pattern has {}, but should have {}",
                count(written, "field"),
                types.len()
            );
            return Err(self.error(span, message));
        }
        let positions = (0..before.len()).chain(types.len() - after.len()..);
        let fields = positions.zip(before.into_iter().chain(after));
        Ok(fields
            .map(|(index, pattern)| (index, pattern, types[index]))
            .collect())
    }

    fn named_fields<'p>(
        &mut self,
        pattern: &'p syn::PatStruct,
        built: &Constructor,
        span: Span,
    ) -> Result<Vec<(usize, &'p Pat, Ty)>> {
        let types = self.field_types(built, span)?;
        let mut is_named = vec![false; types.len()];
        let mut fields = Vec::new();
        for field in &pattern.fields {
            let index = self.field_position(built, &field.member)?;
            if std::mem::replace(&mut is_named[index], true) {
                return Err(self.error(field.member.span(), "this field is matched more than once"));
            }
            fields.push((index, &*field.pat, types[index]));
        }
        let is_union = self.program.def(built.variant().def).attributes.is_union;
        if let (Some(missing), None, false) = (
            is_named.iter().position(|named| !named),
            &pattern.rest,
            is_union,
        ) {
            let message = format!(
                "this pattern does not mention field `{}`",
                built.variant().fields[missing].name
            );
            return Err(self
                .program
                .error_with_help(span, message, "add it, or end with `..`"));
        }
        Ok(fields)
    }

    fn slice_pattern(
        &mut self,
        patterns: &Patterns,
        ty: Ty,
        mode: Mode,
        bound: &mut Bound,
        span: Span,
    ) -> Result<PatKind> {
        let (before, rest, after) = split_at_rest(patterns);
        let written = (before.len() + after.len()) as i128;
        if rest.is_none() && self.infer.variables.is_unknown(ty) {
            let array = TyKind::Array(self.fresh(), Ty::value(written));
            self.demand(ty, Ty::new(array), span)?;
        }
        let ty = self.known(ty, span)?;
        let (element, rest_ty) = match ty.kind() {
            TyKind::Slice(element) => (element, ty),
            TyKind::Array(element, length) => {
                if rest.is_none() {
                    self.unify(length, Ty::value(written));
                }
                let length = self.known(length, span)?;
                let left = length.as_value().map(|length| length - written);
                let Some(left) = left.filter(|&left| left == 0 || left > 0 && rest.is_some())
                else {
                    let written = count(written as usize, "element");
                    let message = format!(
                        "this pattern has {written}, but the array has {}",
                        self.infer.show(length)
                    );
                    return Err(self.error(span, message));
                };
                (element, Ty::new(TyKind::Array(element, Ty::value(left))))
            }
            _ => return Err(self.report_not_matched("an array or a slice", ty, span)),
        };
        let elements = |this: &mut Self, patterns: Vec<&Pat>, bound: &mut Bound| {
            patterns
                .into_iter()
                .map(|pattern| this.pattern(pattern, element, mode, bound))
                .collect::<Result<Vec<_>>>()
        };
        let before = elements(self, before, bound)?;
        let rest = rest.map(|rest| match rest {
            Pat::Rest(_) => Ok(self.add_pat(PatKind::Wild, rest_ty, span)),
            named => self.pattern(named, rest_ty, mode, bound),
        });
        Ok(PatKind::Slice {
            before,
            rest: rest.transpose()?,
            after: elements(self, after, bound)?,
        })
    }

    fn path_pattern(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
        ty: Ty,
        span: Span,
    ) -> Result<PatId> {
        // A local of the same name does not hide a constant here.
        let bindings = std::mem::take(&mut self.bindings);
        let value = self.resolve_value(qself, path);
        self.bindings = bindings;
        match value? {
            Value::Constructor(built) if built.variant().shape == Shape::Unit => self
                .through_references(ty, None, 0, span, &mut |this, ty, _| {
                    this.demand(ty, built.ty, span)?;
                    Ok(PatKind::Variant(built.index, Vec::new()))
                }),
            Value::Constructor(built) => {
                let name = built.variant().name;
                let fields = if built.variant().shape == Shape::Tuple {
                    "(..)"
                } else {
                    " { .. }"
                };
                Err(self.program.error_with_help(
                    span,
                    format!("`{name}` has fields"),
                    format!("write `{name}{fields}`"),
                ))
            }
            Value::Item(def, args) if self.program.def(def).kind == DefKind::Const => {
                let value = self.value_expr(Value::Item(def, args), span)?;
                self.constant_pattern(value, ty)
            }
            _ => Err(self.error(span, "expected a constant, a unit struct or a unit variant")),
        }
    }
}
