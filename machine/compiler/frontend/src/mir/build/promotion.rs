//! Which expressions are promoted to constants. That is what lets `&[1, 2]` outlive a call, and a
//! constant table be indexed without a copy.

use super::Builder;
use crate::defs::DefKind;
use crate::diagnostics::Result;
use crate::graph::CrateId;
use crate::lang::Lang;
use crate::mir::qualities::Quality;
use crate::tree::{self, ExprId, ExprKind};
use crate::ty::{Mutability, Signature, TyKind};

/// How many constants are looked through for what a value holds.
const MAX_DEPTH: u32 = 16;

impl Builder<'_, '_, '_> {
    pub fn is_promotable(&mut self, id: ExprId) -> Result<bool> {
        Ok(self.is_made_of_constants(id)?
            && !self.value_may_hold(self.tree, id, Quality::Cell, 0)?
            && !(self.has_drops && self.value_may_hold(self.tree, id, Quality::Destructor, 0)?))
    }

    /// A value may lack what its type allows for, as `None` does.
    fn value_may_hold(
        &mut self,
        tree: &tree::Body,
        id: ExprId,
        quality: Quality,
        depth: u32,
    ) -> Result<bool> {
        let expr = &tree.exprs[id];
        let parts = match (&expr.kind, expr.ty.kind()) {
            _ if !self.bodies.may_hold(expr.ty, quality)? => return Ok(false),
            (_, TyKind::Adt(def, _)) if self.bodies.has_own(def, quality) => return Ok(true),
            (ExprKind::Construct { fields, base, .. }, _) => fields
                .iter()
                .map(|&(_, value)| value)
                .chain(*base)
                .collect(),
            (ExprKind::Array(elements), _) => elements.clone(),
            (
                &(ExprKind::Repeat(inner)
                | ExprKind::ConstBlock(inner)
                | ExprKind::Block(_, Some(inner))),
                _,
            ) => vec![inner],
            (&ExprKind::Const(def, _), _)
                if depth < MAX_DEPTH && self.program.trait_of_item(def).is_none() =>
            {
                let tree = self.program.body(def)?;
                return self.value_may_hold(&tree, tree.value, quality, depth + 1);
            }
            _ => return Ok(true),
        };
        for part in parts {
            if self.value_may_hold(tree, part, quality, depth)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_made_of_constants(&mut self, id: ExprId) -> Result<bool> {
        let exprs = &self.tree.exprs;
        let operands = match &exprs[id].kind {
            ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::Bytes(..)
            | ExprKind::Blob(..)
            | ExprKind::Function
            | ExprKind::Const(..)
            | ExprKind::ConstParam(_)
            | ExprKind::ConstBlock(_) => return Ok(true),
            &ExprKind::Closure(closure) => return Ok(self.captures[closure].fields.is_empty()),
            &ExprKind::Borrow(Mutability::Shared, place) => {
                return self.has_constant_address(place);
            }
            &ExprKind::Deref(pointer) => {
                return Ok(matches!(
                    exprs[pointer].kind,
                    ExprKind::Bytes(..) | ExprKind::Blob(..)
                ));
            }
            ExprKind::Construct { fields, base, .. } => fields
                .iter()
                .map(|&(_, value)| value)
                .chain(*base)
                .collect(),
            ExprKind::Array(elements) => elements.clone(),
            &(ExprKind::Field(operand, _)
            | ExprKind::Repeat(operand)
            | ExprKind::Unary(_, operand)
            | ExprKind::Unsize(operand)
            | ExprKind::ToFnPtr(operand)) => vec![operand],
            ExprKind::Block(statements, Some(tail)) if statements.is_empty() => vec![*tail],
            // An address has no number until the program is laid out.
            &ExprKind::Cast(operand) if !self.is_address(operand) || self.is_address(id) => {
                vec![operand]
            }
            &(ExprKind::Binary(_, left, right) | ExprKind::Index(left, right))
                if !self.is_address(left) =>
            {
                vec![left, right]
            }
            ExprKind::Call(callee, arguments) if self.is_promoted_function(*callee) => {
                arguments.clone()
            }
            _ => return Ok(false),
        };
        for operand in operands {
            if !self.is_made_of_constants(operand)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_address(&self, id: ExprId) -> bool {
        matches!(
            self.tree.exprs[id].ty.kind(),
            TyKind::Ref(..) | TyKind::Ptr(..) | TyKind::FnDef(..) | TyKind::FnPtr(_)
        )
    }

    fn has_constant_address(&mut self, place: ExprId) -> Result<bool> {
        match self.tree.exprs[place].kind {
            ExprKind::Static(_) => Ok(true),
            ExprKind::Field(base, _) => self.has_constant_address(base),
            ExprKind::Index(base, index) => {
                Ok(self.has_constant_address(base)? && self.is_made_of_constants(index)?)
            }
            ExprKind::Deref(pointer) => self.is_made_of_constants(pointer),
            _ => self.is_promotable(place),
        }
    }

    /// A tuple struct or variant, or one of the few functions of `core` whose calls Rust promotes.
    fn is_promoted_function(&self, callee: ExprId) -> bool {
        let (expr, program) = (&self.tree.exprs[callee], self.program);
        let (ExprKind::Function, TyKind::FnDef(def, _)) = (&expr.kind, expr.ty.kind()) else {
            return false;
        };
        let item = program.def(def);
        let makes_range = |signature: Signature| {
            let range = program.lang(Lang::RangeInclusive);
            matches!(signature.output.kind(), TyKind::Adt(made, _) if Ok(made) == range)
        };
        match &*item.name.text() {
            _ if item.kind != DefKind::Function => true,
            _ if item.krate != CrateId::CORE => false,
            "size_of" | "align_of" | "null" | "null_mut" | "min_value" | "max_value" => true,
            "new" => program.signature(def).is_ok_and(makes_range),
            _ => false,
        }
    }
}
