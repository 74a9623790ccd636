//! Expressions as places and as operands.

use super::{Builder, integer};
use crate::diagnostics::Result;
use crate::mir::{Base, Constant, Operand, Place, Projection, Rvalue, StatementKind};
use crate::tree::{ExprId, ExprKind, LocalId};
use crate::ty::{Mutability, Ty, TyKind};

/// What a place is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Its value, or a change.
    Direct,
    /// A shared borrow, or one element. A constant is then promoted, and not put in a temporary.
    Shared,
}

impl From<Option<Mutability>> for Access {
    fn from(borrow: Option<Mutability>) -> Self {
        match borrow {
            Some(Mutability::Shared) => Self::Shared,
            _ => Self::Direct,
        }
    }
}

/// Whether the solver cannot tell if the type is `Copy`.
fn is_vague(ty: Ty) -> bool {
    !ty.is_scalar()
        && ty.contains(&|part| matches!(part.kind(), TyKind::Closure(..) | TyKind::Opaque(..)))
}

impl Builder<'_, '_, '_> {
    pub fn place(&mut self, id: ExprId, access: Access) -> Result<Place> {
        let expr = &self.tree.exprs[id];
        self.program.check_stack(expr.span)?;
        Ok(match expr.kind {
            ExprKind::Local(variable) => self.variable_place(variable),
            ExprKind::Static(def) => Place {
                base: Base::Static(def),
                projections: Vec::new(),
            },
            ExprKind::Deref(pointer) => {
                let access = self.access_to_read(pointer);
                self.place(pointer, access)?.then(Projection::Deref)
            }
            ExprKind::Field(base, field) => self.place(base, access)?.then(Projection::Field {
                variant: 0,
                field,
                ty: expr.ty,
            }),
            ExprKind::Index(base, index) => {
                self.at(expr.span, |this| this.element(base, index, access))?
            }
            _ if access == Access::Shared && self.is_promotable(id)? => {
                let constant = self.constant(id).unwrap_or(Constant::Promoted(id));
                let pointer = Ty::reference(Mutability::Shared, expr.ty);
                let pointer = self.computed(pointer, Rvalue::BorrowConstant(constant, expr.ty));
                Place::from(pointer).then(Projection::Deref)
            }
            _ => self.temporary(id)?.into(),
        })
    }

    pub fn variable_place(&mut self, variable: LocalId) -> Place {
        match self.unmoved.get(&variable) {
            Some(place) => place.clone(),
            None => self.variable(variable).into(),
        }
    }

    fn element(&mut self, base: ExprId, index: ExprId, access: Access) -> Result<Place> {
        let (ty, mut sequence) = (self.tree.exprs[base].ty, self.place(base, access)?);
        let length = match ty.kind() {
            TyKind::Array(_, length) => match length.as_value() {
                Some(length) => integer(length, Ty::usize()),
                None => Operand::Constant(Constant::Param(length), Ty::usize()),
            },
            _ => {
                let pointer = Ty::new(TyKind::Ptr(Mutability::Shared, ty));
                let pointer = self.computed(pointer, Rvalue::Borrow(Mutability::Shared, sequence));
                sequence = Place::from(pointer).then(Projection::Deref);
                Operand::Copy(
                    self.computed(Ty::usize(), Rvalue::Length(sequence.clone()))
                        .into(),
                )
            }
        };
        let index = self.temporary(index)?;
        self.push(StatementKind::CheckIndex(index, length));
        Ok(sequence.then(Projection::Index(index)))
    }

    /// The expression, if it is no more than a constant.
    fn constant(&self, id: ExprId) -> Option<Constant> {
        Some(match &self.tree.exprs[id].kind {
            &ExprKind::Int(value) => Constant::Int(value),
            ExprKind::Float(digits) => Constant::Float(digits.clone()),
            ExprKind::Bytes(bytes, section) => Constant::Bytes(bytes.clone(), *section, 1),
            ExprKind::Blob(bytes, section) => Constant::Bytes(bytes.clone(), *section, 2),
            ExprKind::Function => Constant::Function,
            &ExprKind::Const(def, args) => Constant::Item(def, args),
            &ExprKind::ConstParam(param) => Constant::Param(param),
            &ExprKind::ConstBlock(value) => Constant::Block(value),
            _ => return None,
        })
    }

    /// A place is read when the operand is used, unless `is_early` asks for that now.
    pub fn operand(&mut self, id: ExprId, is_early: bool) -> Result<Operand> {
        let expr = &self.tree.exprs[id];
        if let Some(constant) = self.constant(id) {
            return Ok(Operand::Constant(constant, expr.ty));
        }
        // What may or may not be `Copy` is not moved straight to a callee, which could change it.
        if is_early || !expr.kind.is_place() || is_vague(expr.ty) && self.owns(expr.ty)? {
            return Ok(Operand::Move(
                self.temporary_in(id, self.scopes.len() - 1)?.into(),
            ));
        }
        let place = self.place(id, self.access_to_read(id))?;
        Ok(self.take(place, expr.ty))
    }

    /// An element is read from a constant table where that lies.
    pub fn access_to_read(&self, mut id: ExprId) -> Access {
        loop {
            match self.tree.exprs[id].kind {
                ExprKind::Field(base, _) => id = base,
                ExprKind::Index(..) => return Access::Shared,
                _ => return Access::Direct,
            }
        }
    }

    pub fn take(&mut self, place: Place, ty: Ty) -> Operand {
        match self.is_copy(ty) {
            true => Operand::Copy(place),
            false => Operand::Move(place),
        }
    }

    /// A closure counts only if it holds nothing to drop.
    pub fn is_copy(&mut self, ty: Ty) -> bool {
        if ty.is_scalar() {
            return true;
        }
        if let Some(&known) = self.copy_types.get(&ty) {
            return known;
        }
        let is_copy = match is_vague(ty) {
            true => self.bodies.may_need_drop(ty) == Ok(false),
            false => self.program.may_be_copy(self.def, ty),
        };
        self.copy_types.insert(ty, is_copy);
        is_copy
    }

    /// Operands that are evaluated in turn and used together.
    pub fn operands(&mut self, ids: &[ExprId]) -> Result<Vec<Operand>> {
        let last_effect = ids.iter().rposition(|&id| !self.is_inert(id)).unwrap_or(0);
        let operand = |(position, &id)| self.operand(id, position < last_effect);
        ids.iter().enumerate().map(operand).collect()
    }

    /// Whether evaluating an expression is sure to write nothing.
    pub fn is_inert(&self, id: ExprId) -> bool {
        let is_inert = |&part: &ExprId| self.is_inert(part);
        match &self.tree.exprs[id].kind {
            ExprKind::Local(_) | ExprKind::Static(_) => true,
            ExprKind::Deref(operand)
            | ExprKind::Field(operand, _)
            | ExprKind::Borrow(_, operand)
            | ExprKind::Unary(_, operand)
            | ExprKind::Cast(operand)
            | ExprKind::Unsize(operand)
            | ExprKind::Repeat(operand) => is_inert(operand),
            ExprKind::Index(left, right) | ExprKind::Binary(_, left, right) => {
                is_inert(left) && is_inert(right)
            }
            ExprKind::Array(elements) => elements.iter().all(is_inert),
            ExprKind::Construct { fields, base, .. } => fields
                .iter()
                .map(|(_, value)| value)
                .chain(base)
                .all(is_inert),
            _ => self.constant(id).is_some(),
        }
    }
}
