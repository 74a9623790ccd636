//! Paths in expressions and patterns.

use std::rc::Rc;

use super::Checker;
use super::places::member_name;
use crate::defs::{Adt, DefId, DefKind, Shape, Variant};
use crate::diagnostics::{Error, Reported, Result, suggest};
use crate::intern::name_of;
use crate::items::impls::Head;
use crate::names::{Meaning, Namespace};
use crate::sources::Span;
use crate::syntax::spans;
use crate::tree::{ExprId, ExprKind, LocalId};
use crate::ty::{Args, Ty, TyKind, try_map_list};

pub enum Value {
    Local(LocalId),
    /// The parameter, and its type.
    ConstParam(Ty, Ty),
    /// A function, a constant or a static.
    Item(DefId, Args),
    Constructor(Constructor),
}

/// A struct, or one variant of an enum, with its arguments.
pub struct Constructor {
    pub ty: Ty,
    pub args: Args,
    pub index: usize,
    adt: Rc<Adt>,
}

impl Constructor {
    pub fn variant(&self) -> &Variant {
        &self.adt.variants[self.index]
    }
}

impl Checker<'_> {
    pub(super) fn local_named(&self, path: &syn::Path) -> Option<LocalId> {
        let word = path.get_ident()?;
        self.bindings
            .find(name_of(word), word.span(), &self.program.sources.hygiene)
    }

    pub(super) fn check_path(&mut self, expr: &syn::ExprPath, span: Span) -> Result<ExprId> {
        let value = self.resolve_value(expr.qself.as_ref(), &expr.path)?;
        self.value_expr(value, span)
    }

    pub(super) fn value_expr(&mut self, value: Value, span: Span) -> Result<ExprId> {
        let (kind, ty) = match value {
            Value::Local(local) => (ExprKind::Local(local), self.locals[local].ty),
            Value::ConstParam(param, ty) => (ExprKind::ConstParam(param), ty),
            Value::Item(def, args) => {
                let kind = match self.program.def(def).kind {
                    DefKind::Function => return self.function(def, args, span),
                    DefKind::Static { is_mutable } => {
                        if is_mutable {
                            self.require_unsafe(span, "use of a mutable static")?;
                        }
                        ExprKind::Static(def)
                    }
                    _ => ExprKind::Const(def, args),
                };
                self.infer.require_bounds(def, args, span)?;
                (
                    kind,
                    self.instantiate(self.program.type_of(def)?, args, span)?,
                )
            }
            Value::Constructor(built) => {
                let Variant {
                    def, name, shape, ..
                } = *built.variant();
                return match shape {
                    Shape::Unit => Ok(self.construct(built.index, Vec::new(), built.ty, span)),
                    Shape::Tuple => self.function(def, built.args, span),
                    Shape::Named => Err(self.program.error_with_help(
                        span,
                        format!("expected a value, found `{name}` without its fields"),
                        format!("write `{name} {{ .. }}` with a value for each field"),
                    )),
                };
            }
        };
        Ok(self.add(kind, ty, span))
    }

    /// A function as a value, with its bounds obliged to hold.
    pub(super) fn function(&mut self, def: DefId, args: Args, span: Span) -> Result<ExprId> {
        self.infer.require_bounds(def, args, span)?;
        Ok(self.add(ExprKind::Function, Ty::new(TyKind::FnDef(def, args)), span))
    }

    pub(super) fn resolve_value(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
    ) -> Result<Value> {
        let (program, length) = (self.program, path.segments.len());
        let last = &path.segments[length - 1];
        if let Some(qself) = qself {
            if qself.position + 1 != length || qself.position == 0 {
                return self.resolve_associated(Some(qself), path);
            }
            let self_ty = self.read_type(&qself.ty, last.ident.span())?;
            return self.resolve_trait_item(Some(self_ty), path);
        }
        if let Some(local) = self.local_named(path) {
            return Ok(Value::Local(local));
        }
        if let Some(word) = path.get_ident()
            && let Some((param, ty)) = self.reader().const_param(word)?
        {
            return Ok(Value::ConstParam(param, ty));
        }
        if path.is_ident("self") {
            let help = "give this function a `self`, `&self` or `&mut self` parameter";
            return Err(program.error_with_help(
                last.ident.span(),
                "there is no `self` here",
                help,
            ));
        }
        if path.is_ident("Self") {
            return self.resolve_variant(None, path).map(Value::Constructor);
        }
        if length > 1 && self.reader().local_type(path)?.is_some() {
            return self.resolve_associated(None, path);
        }
        match program.resolve_path(self.scope, path, length, Namespace::Value) {
            Ok((Meaning::Def(def), 0)) => match program.def(def).kind {
                DefKind::Struct | DefKind::Variant => {
                    self.named_constructor(def, last).map(Value::Constructor)
                }
                _ => Ok(Value::Item(def, self.segment_args(def, &[], last)?)),
            },
            Ok((Meaning::Def(def), 1)) if program.def(def).kind == DefKind::Trait => {
                self.resolve_trait_item(None, path)
            }
            Ok((_, 1..)) => self.resolve_associated(None, path),
            Ok((meaning, 0)) => Err(self.report_not_a_value(meaning, path)),
            Err(failure) => Err(
                match program.resolve_path(self.scope, path, length, Namespace::Type) {
                    Ok((meaning, 0)) if !failure.is_barred() => {
                        self.report_not_a_value(meaning, path)
                    }
                    _ if let Some(help) = self.member_advice(path) => {
                        let message = format!("cannot find value `{}` in this scope", last.ident);
                        program.error_with_help(last.ident.span(), message, help)
                    }
                    _ => program.report_unresolved_among(
                        &failure,
                        self.scope,
                        "value",
                        &self.bindings.names(),
                    ),
                },
            ),
        }
    }

    /// How to reach the field or the item of `Self` that a lone name may have been meant for.
    fn member_advice(&self, path: &syn::Path) -> Option<String> {
        let (program, name) = (self.program, name_of(path.get_ident()?));
        let around = program.readable_ancestors(self.owner).nth(1)?;
        if program.def(around).kind != DefKind::Impl {
            return None;
        }
        let ty = program.type_of(around).ok()?;
        if self.field_names(ty).contains(&name) {
            return Some(format!("for the field, write `self.{name}`"));
        }
        let mut impls = program
            .inherent_impls(Head::of(ty))
            .into_iter()
            .chain([around]);
        let item = impls.find_map(|id| program.member(id, name, Namespace::Value))?;
        Some(match program.def(item).is_method() {
            true => format!("for the method, write `self.{name}(..)`"),
            false => format!("write `Self::{name}`"),
        })
    }

    fn report_not_a_value(&self, meaning: Meaning, path: &syn::Path) -> Reported {
        self.error(
            spans::of_path(path),
            format!("expected a value, found {}", self.program.describe(meaning)),
        )
    }

    /// All of `def`'s arguments, normalised: those given, then those on the segment or variables.
    pub(super) fn segment_args(
        &mut self,
        def: DefId,
        given: &[Ty],
        segment: &syn::PathSegment,
    ) -> Result<Args> {
        let args = self.reader().arguments(def, given, segment, true)?;
        try_map_list(args, |ty| self.infer.normalize(ty, segment.ident.span()))
    }

    /// `Trait::item`, or `<Type as Trait>::item`, where the trait's parameters take their defaults.
    fn resolve_trait_item(&mut self, self_ty: Option<Ty>, path: &syn::Path) -> Result<Value> {
        let length = path.segments.len();
        let last = &path.segments[length - 1];
        let infers = self_ty.is_none();
        let self_ty = self_ty.unwrap_or_else(|| self.fresh());
        let trait_ref = self.reader().trait_ref(path, length - 1, self_ty, infers)?;
        let name = name_of(&last.ident);
        let Some(item) = self.program.member(trait_ref.def, name, Namespace::Value) else {
            let owner = self.program.def(trait_ref.def).name;
            return Err(self.error(
                last.ident.span(),
                format!("cannot find `{name}` in trait `{owner}`"),
            ));
        };
        Ok(Value::Item(
            item,
            self.segment_args(item, &trait_ref.args.all(), last)?,
        ))
    }

    /// The type that the first `length` segments name.
    fn path_type(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
        length: usize,
    ) -> Result<Ty> {
        let span = spans::of_path(path);
        let ty = self.reader().path_type(qself, path, length, true)?;
        let ty = self.infer.normalize(ty, span)?;
        self.settled(ty)
    }

    /// `Type::item`, where the item may be a variant.
    fn resolve_associated(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
    ) -> Result<Value> {
        let length = path.segments.len();
        let last = &path.segments[length - 1];
        let ty = self.path_type(qself, path, length - 1)?;
        if let Some(built) = self.variant_in(ty, last)? {
            return Ok(Value::Constructor(built));
        }
        let (item, parent_args) = self.find_associated(ty, &last.ident)?;
        Ok(Value::Item(
            item,
            self.segment_args(item, &parent_args.all(), last)?,
        ))
    }

    fn variant_in(&mut self, ty: Ty, segment: &syn::PathSegment) -> Result<Option<Constructor>> {
        let TyKind::Adt(def, args) = ty.kind() else {
            return Ok(None);
        };
        let name = name_of(&segment.ident);
        let variant = self
            .program
            .scope_inside(def)
            .and_then(|scope| self.program.item_in(scope, name));
        let Some(variant) = variant else {
            return Ok(None);
        };
        if segment.arguments.is_none() {
            return self
                .constructor(variant, args, segment.ident.span())
                .map(Some);
        }
        let built = self.named_constructor(variant, segment)?;
        self.demand(ty, built.ty, segment.ident.span())?;
        Ok(Some(built))
    }

    fn named_constructor(&mut self, def: DefId, segment: &syn::PathSegment) -> Result<Constructor> {
        let args = self.segment_args(self.program.variant_of(def).0, &[], segment)?;
        self.constructor(def, args, segment.ident.span())
    }

    pub(super) fn constructor(
        &mut self,
        def: DefId,
        args: Args,
        span: Span,
    ) -> Result<Constructor> {
        let (owner, index) = self.program.variant_of(def);
        self.infer.require_bounds(owner, args, span)?;
        Ok(Constructor {
            ty: Ty::new(TyKind::Adt(owner, args)),
            args,
            index,
            adt: self.program.adt(owner)?,
        })
    }

    /// The path before `{ .. }`.
    pub(super) fn resolve_variant(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
    ) -> Result<Constructor> {
        let (program, length) = (self.program, path.segments.len());
        let last = &path.segments[length - 1];
        let mut is_relative = length > 1;
        if qself.is_none() && self.reader().local_type(path)?.is_none() {
            match program.resolve_path(self.scope, path, length, Namespace::Type) {
                Ok((Meaning::Def(def), 0)) if program.def(def).kind == DefKind::Variant => {
                    return self.named_constructor(def, last);
                }
                Ok((_, left)) => is_relative = left > 0,
                Err(failure) => {
                    return Err(program.report_unresolved(&failure, self.scope, "struct"));
                }
            }
        }
        if is_relative || qself.is_some_and(|qself| qself.position == 0) {
            let ty = self.path_type(qself, path, length - 1)?;
            if let Some(built) = self.variant_in(ty, last)? {
                return Ok(built);
            }
            if path.segments[0].ident != "Self" && matches!(ty.kind(), TyKind::Adt(..)) {
                return Err(self.report_no_item(&[ty], &last.ident, "variant"));
            }
        }
        let ty = self.path_type(qself, path, length)?;
        match ty.kind() {
            TyKind::Adt(def, args) if program.def(def).kind == DefKind::Struct => {
                self.constructor(def, args, last.ident.span())
            }
            _ => {
                let message = format!(
                    "expected a struct or a variant, found `{}`",
                    self.infer.show(ty)
                );
                Err(self.error(spans::of_path(path), message))
            }
        }
    }

    pub(super) fn field_types(&mut self, built: &Constructor, span: Span) -> Result<Vec<Ty>> {
        let fields = built.variant().fields.iter();
        fields
            .map(|field| self.instantiate(field.ty, built.args, span))
            .collect()
    }

    /// The position of a named field, which must be visible from here.
    pub(super) fn field_position(
        &self,
        built: &Constructor,
        member: &syn::Member,
    ) -> Result<usize> {
        let (name, span) = (member_name(member), spans::of_member(member));
        let variant = built.variant();
        let Some(index) = variant.fields.iter().position(|field| field.name == name) else {
            let help = suggest(name, variant.fields.iter().map(|field| field.name));
            let message = format!("`{}` has no field named `{name}`", variant.name);
            return Err(self
                .program
                .report(Error::new(span, message).maybe_help(help)));
        };
        if !self
            .program
            .is_accessible(variant.fields[index].visibility, self.scope)
        {
            return Err(self.report_private_field(built.ty, name, span));
        }
        Ok(index)
    }
}
