//! Places: dereferencing, fields, indexing, and what it takes to change one.

use super::{Checker, Expect};
use crate::defs::DefKind;
use crate::diagnostics::{Error, Reported, Result, suggest};
use crate::intern::{Name, name_of};
use crate::items::impls::Head;
use crate::lang::Lang;
use crate::names::Namespace;
use crate::sources::Span;
use crate::syntax::spans;
use crate::tree::{ExprId, ExprKind};
use crate::ty::{Mutability, Ty, TyKind};

/// `Deref` impls may lead in a circle.
const MAX_DEREFS: usize = 32;

pub fn member_name(member: &syn::Member) -> Name {
    match member {
        syn::Member::Named(ident) => name_of(ident),
        syn::Member::Unnamed(index) => Name::new(&index.index.to_string()),
    }
}

impl Checker<'_> {
    /// What a value of type `ty` dereferences to by itself, after `taken` earlier steps.
    pub(super) fn deref_step(&mut self, ty: Ty, taken: usize, span: Span) -> Result<Option<Ty>> {
        let target = match ty.kind() {
            _ if taken >= MAX_DEREFS => return Ok(None),
            TyKind::Ref(_, target) => target,
            TyKind::Dyn(..)
            | TyKind::Adt(..)
            | TyKind::Param(..)
            | TyKind::Projection(..)
            | TyKind::Opaque(..)
                if self
                    .infer
                    .may_hold(self.core_bound(Lang::Deref, &[ty])?, span)? =>
            {
                self.core_projection(Lang::DerefTarget, &[ty], span)?
            }
            _ => return Ok(None),
        };
        self.settled(target).map(Some)
    }

    /// The type of `value`, then each type that it dereferences to.
    pub(super) fn deref_steps(&mut self, value: ExprId) -> Result<Vec<Ty>> {
        let span = self.span_of(value);
        let mut steps = vec![self.known(self.exprs[value].ty, span)?];
        while let Some(next) = self.deref_step(steps[steps.len() - 1], steps.len(), span)? {
            steps.push(self.known(next, span)?);
        }
        Ok(steps)
    }

    /// Dereferences `value` to each of the types in turn.
    pub(super) fn apply_derefs(&mut self, mut value: ExprId, targets: &[Ty]) -> Result<ExprId> {
        for &target in targets {
            let ty = self.type_of(value);
            if ty.pointee().is_none() {
                let reference = self.borrow(Mutability::Shared, value);
                value = self.call_core(
                    Lang::DerefMethod,
                    &[ty],
                    vec![reference],
                    self.span_of(value),
                )?;
            }
            value = self.wrap(value, ExprKind::Deref, target);
        }
        Ok(value)
    }

    pub(super) fn check_deref(&mut self, operand: &syn::Expr, span: Span) -> Result<ExprId> {
        let value = self.check(operand, Expect::Nothing)?;
        let ty = self.known(self.exprs[value].ty, span)?;
        let target = match ty.kind() {
            TyKind::Ptr(_, target) => {
                self.require_unsafe(span, "dereferencing a raw pointer")?;
                Some(target)
            }
            _ => self.deref_step(ty, 0, span)?,
        };
        let Some(target) = target else {
            let message = format!("type `{}` cannot be dereferenced", self.infer.show(ty));
            return Err(self
                .program
                .error_with_help(span, message, "remove the `*`"));
        };
        let place = self.apply_derefs(value, &[target])?;
        self.exprs[place].span = span;
        Ok(place)
    }

    pub(super) fn check_field(&mut self, expr: &syn::ExprField, span: Span) -> Result<ExprId> {
        let base = self.check(&expr.base, Expect::Nothing)?;
        let name = member_name(&expr.member);
        let mut steps = vec![self.known(self.exprs[base].ty, self.span_of(base))?];
        loop {
            let ty = steps[steps.len() - 1];
            if let Some((index, field)) = self.find_field(ty, name, span)? {
                let place = self.apply_derefs(base, &steps[1..])?;
                return Ok(self.add(ExprKind::Field(place, index), field, span));
            }
            match self.deref_step(ty, steps.len(), span)? {
                Some(next) => steps.push(self.known(next, self.span_of(base))?),
                None => {
                    return Err(self.report_no_field(&steps, name, spans::of_member(&expr.member)));
                }
            }
        }
    }

    /// The position and type of a field that can be reached from here.
    fn find_field(&mut self, ty: Ty, name: Name, span: Span) -> Result<Option<(usize, Ty)>> {
        match ty.kind() {
            TyKind::Tuple(fields) => {
                let index = name.text().parse::<usize>().ok();
                Ok(index.and_then(|index| Some((index, fields.get(index)?))))
            }
            TyKind::Adt(def, args) if self.program.def(def).kind == DefKind::Struct => {
                let adt = self.program.adt(def)?;
                let found = adt.variants[0]
                    .fields
                    .iter()
                    .enumerate()
                    .find(|(_, field)| {
                        field.name == name
                            && self.program.is_accessible(field.visibility, self.scope)
                    });
                let typed = found
                    .map(|(index, field)| Ok((index, self.instantiate(field.ty, args, span)?)));
                typed.transpose()
            }
            _ => Ok(None),
        }
    }

    /// The names of all the fields of a struct, private or not.
    pub(super) fn field_names(&self, ty: Ty) -> Vec<Name> {
        let TyKind::Adt(def, _) = ty.kind() else {
            return Vec::new();
        };
        match self.program.adt(def) {
            Ok(adt) if !adt.is_enum => adt.variants[0]
                .fields
                .iter()
                .map(|field| field.name)
                .collect(),
            _ => Vec::new(),
        }
    }

    fn report_no_field(&self, steps: &[Ty], name: Name, span: Span) -> Reported {
        let program = self.program;
        let last = steps[steps.len() - 1];
        if let Some(&owner) = steps
            .iter()
            .find(|&&ty| self.field_names(ty).contains(&name))
        {
            return self.report_private_field(owner, name, span);
        }
        let mut impls = program
            .inherent_impls(Head::of(as_slice(last).unwrap_or(last)))
            .into_iter();
        let help = if impls.any(|id| program.member(id, name, Namespace::Value).is_some()) {
            Some(format!("`{name}` is a method: call it with `()`"))
        } else {
            suggest(name, self.field_names(last))
        };
        let message = format!("no field `{name}` on type `{}`", self.infer.show(steps[0]));
        program.report(
            Error::new(span, message)
                .label("unknown field")
                .maybe_help(help),
        )
    }

    pub(super) fn report_private_field(&self, owner: Ty, name: Name, span: Span) -> Reported {
        let message = format!("field `{name}` of `{}` is private", self.infer.show(owner));
        self.program
            .error_with_help(span, message, "declare it `pub`, or use a method")
    }

    pub(super) fn check_index(&mut self, expr: &syn::ExprIndex, span: Span) -> Result<ExprId> {
        let base = self.check(&expr.expr, Expect::Nothing)?;
        let index = self.check_value(&expr.index)?;
        let index_ty = self.settled(self.exprs[index].ty)?;
        let steps = self.deref_steps(base)?;
        // An impl for the very type of the index comes before one that it could be coerced to.
        for wanted in [index_ty, self.fresh()] {
            for (taken, &ty) in steps.iter().enumerate() {
                if let Some(element) = ty.element()
                    && self.infer.variables.is_integral(index_ty)
                    && self.unify(index_ty, Ty::usize())
                {
                    let place = self.apply_derefs(base, &steps[1..=taken])?;
                    return Ok(self.add(ExprKind::Index(place, index), element, span));
                }
                for container in std::iter::once(ty).chain(as_slice(ty)) {
                    if self
                        .infer
                        .may_hold(self.core_bound(Lang::Index, &[container, wanted])?, span)?
                    {
                        let place = self.apply_derefs(base, &steps[1..=taken])?;
                        return self.overloaded_index(place, container, (index, wanted), span);
                    }
                }
            }
        }
        let message = format!(
            "cannot index into a value of type `{}`",
            self.infer.show(steps[0])
        );
        Err(self.error(span, message))
    }

    fn overloaded_index(
        &mut self,
        place: ExprId,
        container: Ty,
        (index, index_ty): (ExprId, Ty),
        span: Span,
    ) -> Result<ExprId> {
        let reference = self.borrow_seen_as(Mutability::Shared, place, container)?;
        let args = [container, index_ty];
        self.infer
            .require(self.core_bound(Lang::Index, &args)?, self.span_of(index))?;
        let index = self.coerce(index, index_ty)?;
        let call = self.call_core(Lang::IndexMethod, &args, vec![reference, index], span)?;
        let output = self.core_projection(Lang::IndexOutput, &args, span)?;
        Ok(self.add(ExprKind::Deref(call), output, span))
    }

    /// Borrows a place that is of type `seen`, or else an array to be seen as that slice.
    pub(super) fn borrow_seen_as(
        &mut self,
        mutability: Mutability,
        place: ExprId,
        seen: Ty,
    ) -> Result<ExprId> {
        let reference = self.borrow_as(mutability, place)?;
        Ok(match (self.type_of(place).kind(), seen.kind()) {
            (TyKind::Array(..), TyKind::Slice(_)) => {
                self.wrap(reference, ExprKind::Unsize, Ty::reference(mutability, seen))
            }
            _ => reference,
        })
    }

    /// Borrows a place, making sure that it can be changed if the borrow is mutable.
    pub(super) fn borrow_as(&mut self, mutability: Mutability, place: ExprId) -> Result<ExprId> {
        if mutability == Mutability::Mutable {
            self.make_mutable(place, true)?;
        }
        Ok(self.borrow(mutability, place))
    }

    /// Turns `Deref` and `Index` on the way to a place into `DerefMut` and `IndexMut`.
    ///
    /// `is_direct` is false where only what a `&mut` in the place points to is changed. Borrow
    /// checking is rustc's, but the plainest slips are caught here, since they would write to ROM.
    pub(super) fn make_mutable(&mut self, place: ExprId, is_direct: bool) -> Result<()> {
        let (reason, help) = match self.exprs[place].kind {
            ExprKind::Field(base, _) | ExprKind::Index(base, _) => {
                return self.make_mutable(base, is_direct);
            }
            ExprKind::Deref(pointer) => match self.type_of(pointer).kind() {
                _ if self.make_overload_mutable(pointer)? => return Ok(()),
                TyKind::Ref(Mutability::Mutable, _) => return self.make_mutable(pointer, false),
                TyKind::Ref(..) => (
                    "what is behind a `&` reference".to_owned(),
                    "use a `&mut` reference, or a `Cell`",
                ),
                TyKind::Ptr(Mutability::Shared, _) => (
                    "what is behind a `*const` pointer".to_owned(),
                    "use a `*mut` pointer",
                ),
                _ => return Ok(()),
            },
            ExprKind::Local(id)
                if is_direct && !self.locals[id].is_mutable && !self.late_locals.contains(&id) =>
            {
                (
                    format!("immutable variable `{}`", self.locals[id].name),
                    "declare it with `mut`",
                )
            }
            ExprKind::Static(def)
                if self.program.def(def).kind == (DefKind::Static { is_mutable: false }) =>
            {
                (
                    format!("immutable static `{}`", self.program.def(def).name),
                    "keep what changes in a local variable, or a `static mut`",
                )
            }
            _ => return Ok(()),
        };
        if !self.is_authored {
            return Ok(());
        }
        Err(self.program.error_with_help(
            self.span_of(place),
            format!("cannot change {reason}"),
            help,
        ))
    }

    /// Tells whether `pointer` was a call of `deref` or `index`, and is now of the mutable one.
    fn make_overload_mutable(&mut self, pointer: ExprId) -> Result<bool> {
        let ExprKind::Call(callee, arguments) = self.exprs[pointer].kind.clone() else {
            return Ok(false);
        };
        let TyKind::FnDef(def, args) = self.type_of(callee).kind() else {
            return Ok(false);
        };
        let method = if def == self.program.lang(Lang::DerefMethod)? {
            Lang::DerefMutMethod
        } else if def == self.program.lang(Lang::IndexMethod)? {
            Lang::IndexMutMethod
        } else {
            return Ok(false);
        };
        let reference = match self.exprs[arguments[0]].kind {
            ExprKind::Unsize(reference) => reference,
            _ => arguments[0],
        };
        let ExprKind::Borrow(_, base) = self.exprs[reference].kind else {
            return Ok(false);
        };
        let container = self.infer.variables.shallow(args.at(0));
        let receiver = self.borrow_seen_as(Mutability::Mutable, base, container)?;
        let arguments = [&[receiver], &arguments[1..]].concat();
        let call = self.call_core(method, &args.all(), arguments, self.span_of(pointer))?;
        self.exprs[pointer] = self.exprs[call].clone();
        Ok(true)
    }
}

/// The slice that an array can be seen as.
pub fn as_slice(ty: Ty) -> Option<Ty> {
    match ty.kind() {
        TyKind::Array(element, _) => Some(Ty::new(TyKind::Slice(element))),
        _ => None,
    }
}
