//! Making a closure, calling one, and finding inside it what it has captured.

use super::Builder;
use crate::diagnostics::Result;
use crate::mir::captures::{Path, Step};
use crate::mir::{Base, Local, Operand, Place, Projection, Role, Rvalue};
use crate::tree::{ClosureId, ExprId, ExprKind};
use crate::ty::{Mutability, Ty, TyKind};

const ENVIRONMENT: Local = Local(1);

/// A place from outside the closure, and where the closure has it.
pub struct Captured<'b> {
    path: &'b Path,
    /// So many steps of the path are replaced by `inside`.
    steps: usize,
    inside: Place,
}

fn follow(start: Place, path: &Path) -> Place {
    let steps = path.steps.iter().zip(&path.types()[1..]);
    steps.fold(start, |place, (step, &ty)| {
        place.then(match *step {
            Step::Field(field) => Projection::Field {
                variant: 0,
                field,
                ty,
            },
            Step::Deref => Projection::Deref,
        })
    })
}

fn starts_with(place: &Place, path: &Path) -> bool {
    let is_same = |(step, projection): (&Step, &Projection)| match (*step, *projection) {
        (Step::Field(own), Projection::Field { field, .. }) => own == field,
        (step, projection) => step == Step::Deref && projection == Projection::Deref,
    };
    path.steps.len() <= place.projections.len()
        && path.steps.iter().zip(&place.projections).all(is_same)
}

impl<'b> Builder<'b, '_, '_> {
    pub fn closure(&mut self, id: ClosureId, ty: Ty) -> Result<Rvalue> {
        let mut fields = Vec::new();
        let mutability = Mutability::of(self.captures[id].writes);
        for (index, field) in self.captures[id].fields.iter().enumerate() {
            let variable = self.variable_place(field.path.local);
            let place = follow(variable, &field.path);
            fields.push(match field.is_borrowed {
                true => (index, Rvalue::Borrow(mutability, place)),
                false => (index, Rvalue::Use(self.take(place, field.path.ty()))),
            });
        }
        Ok(Rvalue::Record {
            ty,
            variant: 0,
            fields,
        })
    }

    /// A closure is called where it lies, unless the call uses it up.
    pub fn called(&mut self, callee: ExprId) -> Result<ExprId> {
        if let ExprKind::Borrow(_, place) = self.tree.exprs[callee].kind
            && let TyKind::Closure(def, closure, _) = self.tree.exprs[place].ty.kind()
            && self.bodies.captures(def)?[closure].is_called_once
        {
            return Ok(place);
        }
        Ok(callee)
    }

    pub fn add_environment(&mut self, id: ClosureId) -> Result<()> {
        let args = self.program.generics(self.def)?.identity;
        let closure = Ty::new(TyKind::Closure(self.def, id, args));
        self.new_local(Ty::reference(Mutability::Mutable, closure));
        Ok(())
    }

    /// A closure that moves anything out of itself takes over all that it holds, and drops the rest.
    pub fn open_environment(&mut self, id: ClosureId) -> Result<Vec<Captured<'b>>> {
        let captures = &self.captures[id];
        let mut places = Vec::new();
        for (index, field) in captures.fields.iter().enumerate().rev() {
            let ty = field.stored_type();
            let mut place = Place::from(ENVIRONMENT).then(Projection::Deref);
            place = place.then(Projection::Field {
                variant: 0,
                field: index,
                ty,
            });
            if field.is_borrowed {
                place = place.then(Projection::Deref);
            } else if captures.is_called_once && self.owns(ty)? {
                let own = self.computed(ty, Rvalue::Use(Operand::Move(place)));
                self.schedule_drop(own, 0)?;
                place = own.into();
            }
            places.push(place);
        }
        places.reverse();
        let captured = captures.places.iter().map(|(path, index)| Captured {
            path,
            steps: captures.fields[*index].path.steps.len(),
            inside: places[*index].clone(),
        });
        Ok(captured.collect())
    }

    /// The body was built as if the variables from outside were its own.
    pub fn redirect_captures(&mut self, captured: &[Captured]) {
        if captured.is_empty() {
            return;
        }
        let outer = Vec::from_iter(captured.iter().map(|found| self.variable(found.path.local)));
        for &variable in &outer {
            self.body.locals[variable].role = Role::Temporary;
        }
        self.body.visit_places(|place, _| {
            let is_it = |&(found, &variable): &(&Captured, &Local)| {
                place.base == Base::Local(variable) && starts_with(place, found.path)
            };
            if let Some((found, _)) = captured.iter().zip(&outer).find(is_it) {
                place.base = found.inside.base;
                let inside = found.inside.projections.iter().copied();
                place.projections.splice(..found.steps, inside);
            }
        });
    }
}
