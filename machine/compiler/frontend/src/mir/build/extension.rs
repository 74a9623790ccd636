//! The temporaries that a `let` keeps until the end of its block.

use super::Builder;
use crate::lang::Lang;
use crate::tree::{ExprId, ExprKind, PatId, PatKind};
use crate::ty::TyKind;

const OVERLOADS: [Lang; 4] = [
    Lang::DerefMethod,
    Lang::DerefMutMethod,
    Lang::IndexMethod,
    Lang::IndexMutMethod,
];

impl Builder<'_, '_, '_> {
    pub fn extend_temporaries(&mut self, pat: PatId, value: ExprId, scope: usize) {
        if self.borrows_directly(pat) {
            self.extend_place(value, scope);
        }
        self.extend_borrows(value, scope);
    }

    fn borrows_directly(&self, pat: PatId) -> bool {
        let borrows = |&inner: &PatId| self.borrows_directly(inner);
        match &self.tree.pats[pat].kind {
            PatKind::Binding {
                by_ref, subpattern, ..
            } => by_ref.is_some() || subpattern.iter().any(borrows),
            PatKind::Variant(_, fields) => fields.iter().any(|(_, inner)| borrows(inner)),
            PatKind::Slice {
                before,
                rest,
                after,
            } => before.iter().chain(rest).chain(after).any(borrows),
            PatKind::Or(alternatives) => alternatives.iter().any(borrows),
            _ => false,
        }
    }

    fn extend_borrows(&mut self, id: ExprId, scope: usize) {
        let parts = match &self.tree.exprs[id].kind {
            &ExprKind::Borrow(_, place) => return self.extend_place(place, scope),
            &(ExprKind::Cast(inner)
            | ExprKind::Unsize(inner)
            | ExprKind::Block(_, Some(inner))) => vec![inner],
            ExprKind::Array(elements) => elements.clone(),
            ExprKind::Construct { fields, .. } => fields.iter().map(|&(_, value)| value).collect(),
            &ExprKind::If(_, then, otherwise) => [then].into_iter().chain(otherwise).collect(),
            ExprKind::Match(_, arms) => arms.iter().map(|arm| arm.value).collect(),
            _ => Vec::new(),
        };
        parts
            .into_iter()
            .for_each(|part| self.extend_borrows(part, scope));
    }

    fn extend_place(&mut self, id: ExprId, scope: usize) {
        let (exprs, program) = (&self.tree.exprs, self.program);
        match exprs[id].kind {
            ExprKind::Field(base, _) | ExprKind::Index(base, _) => self.extend_place(base, scope),
            ExprKind::Deref(pointer)
                if let ExprKind::Call(callee, arguments) = &exprs[pointer].kind
                    && let TyKind::FnDef(def, _) = exprs[*callee].ty.kind()
                    && OVERLOADS.iter().any(|&method| program.is_lang(def, method)) =>
            {
                self.extend_borrows(arguments[0], scope);
            }
            ExprKind::Deref(pointer) => self.extend_borrows(pointer, scope),
            _ => {
                self.extended.insert(id, scope);
                self.extend_borrows(id, scope);
            }
        }
    }
}
