//! Expressions that are worked out at compile time without being asked to.

use std::rc::Rc;

use x4k_ir::Symbol;

use super::body::Lowering;
use super::constants::{Constant, Source};
use super::place::{Access, Address, Place};
use crate::defs::{DefKind, InlineHint};
use crate::diagnostics::Result;
use crate::graph::CrateId;
use crate::lang::Lang;
use crate::tree::{ExprId, ExprKind};
use crate::ty::{Mutability, Signature, TyKind, list};

impl Lowering<'_, '_, '_> {
    /// A read-only global for an expression made of constants, where its address would be needed.
    /// This is what lets `&[1, 2]` outlive a call, and a constant table be indexed without a copy.
    pub fn promote(&mut self, id: ExprId, access: Access) -> Result<Option<Place>> {
        if access == Access::Write || !self.is_made_of_constants(id) {
            return Ok(None);
        }
        let ty = self.type_of(id)?;
        let layout = self
            .context
            .layout(ty, self.frame.facts.body.exprs[id].span)?;
        if layout.size == 0 || (access == Access::Read && !layout.is_in_memory()) {
            return Ok(None);
        }
        let constant = match self.named_constant(id)? {
            None => self.context.promoted_constant(
                self.source(id),
                self.frame.checks_overflow,
                self.span,
            )?,
            named => named,
        };
        match constant {
            Some(constant) if !self.context.holds_cell(&constant, (ty, 0), self.span)? => {
                let address = self.constant_address(&constant, layout.align);
                Ok(Some(Place::memory(ty, address)))
            }
            _ => Ok(None),
        }
    }

    pub fn constant_address(&mut self, constant: &Constant, align: u32) -> Address {
        let global = self.context.constant_global(constant, align);
        Address::new(self.builder.address(Symbol::Global(global)), align)
    }

    fn source(&self, expr: ExprId) -> Source {
        Source {
            def: self.frame.instance.def,
            args: self.frame.instance.args,
            expr,
        }
    }

    /// The value of a constant item or a `const` block.
    pub fn named_constant(&mut self, id: ExprId) -> Result<Option<Rc<Constant>>> {
        let body = self.body();
        let span = body.exprs[id].span;
        match body.exprs[id].kind {
            ExprKind::Const(def, args) => {
                let args = args.iter().map(|&arg| self.monomorphic(arg));
                let args = list(&args.collect::<Result<Vec<_>>>()?);
                self.context.constant(def, args, span).map(Some)
            }
            ExprKind::ConstBlock(value) => self
                .context
                .required_constant(self.source(value), span)
                .map(Some),
            _ => Ok(None),
        }
    }

    /// The value of a constant, or of a call such as `default()` where writing that value out takes
    /// little code.
    pub fn known_value(&mut self, id: ExprId) -> Result<Option<Rc<Constant>>> {
        let body = self.body();
        let ExprKind::Call(callee, args) = &body.exprs[id].kind else {
            return self.named_constant(id);
        };
        if !args.is_empty() || !matches!(body.exprs[*callee].kind, ExprKind::Function) {
            return Ok(None);
        }
        let callee = self.type_of(*callee)?;
        let instance = self.context.instance_of(callee, self.span)?;
        let attributes = self.context.program.def(instance.def).attributes;
        if self.context.is_supplied(instance)?
            || attributes.inline == InlineHint::Never
            || self.layout_of(id)?.size == 0
        {
            return Ok(None);
        }
        match self.context.constant_result(instance, self.span)? {
            Some(constant) if self.is_cheap_to_write(&constant)? => Ok(Some(constant)),
            _ => Ok(None),
        }
    }

    pub fn is_made_of_constants(&self, id: ExprId) -> bool {
        let facts = &self.frame.facts;
        let constant = |&operand: &ExprId| self.is_made_of_constants(operand);
        match &facts.body.exprs[id].kind {
            ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::Bytes(..)
            | ExprKind::Blob(..)
            | ExprKind::Function
            | ExprKind::Const(..)
            | ExprKind::ConstParam(_)
            | ExprKind::ConstBlock(_) => true,
            ExprKind::Closure(closure) => facts.captures[*closure].fields.is_empty(),
            ExprKind::Borrow(Mutability::Shared, place) => self.has_constant_address(*place),
            ExprKind::Construct { fields, base, .. } => fields
                .iter()
                .map(|(_, value)| value)
                .chain(base)
                .all(constant),
            ExprKind::Array(elements) => elements.iter().all(constant),
            ExprKind::Field(operand, _)
            | ExprKind::Repeat(operand)
            | ExprKind::Unary(_, operand)
            | ExprKind::Unsize(operand)
            | ExprKind::ToFnPtr(operand) => constant(operand),
            ExprKind::Block(statements, Some(tail)) => statements.is_empty() && constant(tail),
            ExprKind::Deref(operand) => matches!(
                facts.body.exprs[*operand].kind,
                ExprKind::Bytes(..) | ExprKind::Blob(..)
            ),
            // An address has no number until the program is laid out.
            ExprKind::Cast(operand) => {
                constant(operand) && (!self.is_address(*operand) || self.is_address(id))
            }
            ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => {
                constant(left) && constant(right) && !self.is_address(*left)
            }
            ExprKind::Call(callee, args) => {
                self.is_promotable(*callee) && args.iter().all(constant)
            }
            _ => false,
        }
    }

    fn is_address(&self, id: ExprId) -> bool {
        let kind = self.frame.facts.body.exprs[id].ty.kind();
        matches!(
            kind,
            TyKind::Ref(..) | TyKind::Ptr(..) | TyKind::FnDef(..) | TyKind::FnPtr(_)
        )
    }

    fn has_constant_address(&self, place: ExprId) -> bool {
        match self.frame.facts.body.exprs[place].kind {
            ExprKind::Static(_) => true,
            ExprKind::Field(base, _) => self.has_constant_address(base),
            ExprKind::Deref(pointer) => self.is_made_of_constants(pointer),
            _ => self.is_made_of_constants(place),
        }
    }

    /// A tuple struct or variant, or one of the few functions of `core` whose calls Rust promotes.
    fn is_promotable(&self, callee: ExprId) -> bool {
        let expr = &self.frame.facts.body.exprs[callee];
        let (ExprKind::Function, TyKind::FnDef(def, _)) = (&expr.kind, expr.ty.kind()) else {
            return false;
        };
        let program = self.context.program;
        let item = program.def(def);
        let makes_range = |signature: Signature| {
            let range = program.lang(Lang::RangeInclusive);
            matches!(signature.output.kind(), TyKind::Adt(made, _) if Ok(made) == range)
        };
        match item.name {
            _ if item.kind != DefKind::Function => true,
            _ if item.krate != CrateId::CORE => false,
            "size_of" | "align_of" | "null" | "null_mut" | "min_value" | "max_value" => true,
            "new" => program.signature(def).is_ok_and(makes_range),
            _ => false,
        }
    }
}
