//! The places that own values, their flags, and the code that drops what they still have.

use super::Walk;
use super::build::add_local;
use crate::diagnostics::Result;
use crate::lower::captures::{self, Step};
use crate::lower::layout::array_length;
use crate::tree::{Arm, ExprId, ExprKind, LocalId, PatId, PatKind, Stmt};
use crate::ty::{Mutability, Ty};

/// The way to a part: a variant and a field at each step. An array's elements count as fields.
pub type Path = Vec<(usize, usize)>;

/// A local, or a part of one.
pub type Place = (LocalId, Path);

/// What tells an owner from all others, in every walk.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Root {
    /// A variable, or the part of one that a closure has taken.
    Variable(Place),
    Temporary(ExprId),
    /// One whose pattern takes it apart.
    Parameter(PatId),
}

pub struct Owner {
    root: Root,
    place: Place,
    /// The same as an expression.
    whole: ExprId,
    /// The whole and each part that is moved by itself, with its flag. That flag is for all of the
    /// part that has no flag of its own.
    parts: Vec<(Path, LocalId)>,
}

/// A captured place, if no reference lies on the way to it.
pub fn place_of(captured: &captures::Path) -> Option<Place> {
    let steps = captured.steps.iter().map(|step| match *step {
        Step::Field(field) => Some((0, field)),
        Step::Deref => None,
    });
    Some((captured.local, steps.collect::<Option<_>>()?))
}

impl Walk<'_, '_, '_> {
    /// Makes a local an owner until the end of `scope`. It has no value yet.
    pub fn own(&mut self, root: Root, local: LocalId, scope: usize) -> Result<usize> {
        self.dropped.push(local);
        let whole = self.local(local);
        Ok(self.add_owner(root, (local, Path::new()), whole, scope))
    }

    /// Makes a closure's body the owner of what the closure holds.
    pub fn own_capture(&mut self, captured: &captures::Path) -> Result<Vec<Stmt>> {
        let Some(place) = place_of(captured) else {
            return Ok(Vec::new());
        };
        let mut whole = self.local(place.0);
        for (&(_, field), &ty) in place.1.iter().zip(&captured.types()[1..]) {
            whole = self.add(ExprKind::Field(whole, field), ty);
        }
        let owner = self.add_owner(Root::Variable(place.clone()), place, whole, 0);
        Ok(self.set_flags(owner, &[], true))
    }

    fn add_owner(&mut self, root: Root, place: Place, whole: ExprId, scope: usize) -> usize {
        let moved = self.lessons.parts.get(&root).cloned().unwrap_or_default();
        let mut parts = Vec::new();
        for path in [Path::new()].into_iter().chain(moved) {
            let unset = self.truth(false);
            let (declaration, flag) = self.declare(unset);
            self.frame.flags.push(declaration);
            parts.push((path, flag));
        }
        self.frame.owners.push(Owner {
            root,
            place,
            whole,
            parts,
        });
        self.frame.scopes[scope]
            .owners
            .push(self.frame.owners.len() - 1);
        self.frame.owners.len() - 1
    }

    /// The owner that a place lies in, and the way there.
    pub fn owner_of<'p>(&self, (local, path): &'p Place) -> Option<(usize, &'p [(usize, usize)])> {
        let mut owners = self.frame.owners.iter().enumerate().rev();
        owners.find_map(|(index, owner)| {
            let inside = path.strip_prefix(owner.place.1.as_slice())?;
            (owner.place.0 == *local).then_some((index, inside))
        })
    }

    fn flag(&self, owner: usize, path: &[(usize, usize)]) -> Option<LocalId> {
        let mut parts = self.frame.owners[owner].parts.iter();
        parts.find(|(own, _)| own == path).map(|&(_, flag)| flag)
    }

    pub fn has_flag(&self, owner: usize, path: &[(usize, usize)]) -> bool {
        self.flag(owner, path).is_some()
    }

    /// Sets or clears the flags of a part and of all inside it.
    pub fn set_flags(&mut self, owner: usize, path: &[(usize, usize)], value: bool) -> Vec<Stmt> {
        let parts = self.frame.owners[owner].parts.iter();
        let flags = Vec::from_iter(
            parts
                .filter(|(own, _)| own.starts_with(path))
                .map(|part| part.1),
        );
        let set = |flag| {
            let kind = ExprKind::Assign(self.local(flag), self.truth(value));
            Stmt::Expr(self.add(kind, Ty::unit()))
        };
        flags.into_iter().map(set).collect()
    }

    /// What is to be done when a value that needs dropping is moved from a place.
    pub fn move_out(&mut self, place: Option<&Place>) -> Vec<Stmt> {
        let Some((owner, path)) = place.and_then(|place| self.owner_of(place)) else {
            return Vec::new();
        };
        let known = self
            .lessons
            .parts
            .entry(self.frame.owners[owner].root.clone())
            .or_default();
        for length in 1..=path.len() {
            if !known.iter().any(|part| *part == path[..length]) {
                known.push(path[..length].to_vec());
                self.lessons.has_grown = true;
            }
        }
        self.set_flags(owner, path, false)
    }

    /// Drops what is left of a part that has a flag and that fields alone lead to.
    pub fn drop_part(&mut self, owner: usize, path: &[(usize, usize)]) -> Result<Stmt> {
        let mut place = self.frame.owners[owner].whole;
        for &(_, field) in path {
            let ty = self.monomorphic(self.type_of(place))?;
            let ty = self.context.layout(ty, self.span)?.variants[0].fields[field].ty;
            place = self.add(ExprKind::Field(place, field), ty);
        }
        let pointer = self.borrow(place);
        self.drop_flagged(owner, path, pointer)
    }

    fn drop_flagged(
        &mut self,
        owner: usize,
        path: &[(usize, usize)],
        pointer: ExprId,
    ) -> Result<Stmt> {
        let whole = self.drop_through(pointer)?;
        let Some(flag) = self.flag(owner, path) else {
            return Ok(whole);
        };
        let inside = self.frame.owners[owner].parts.iter();
        let mut opened =
            Vec::from_iter(inside.filter_map(|(own, _)| Some(own.strip_prefix(path)?.first()?.0)));
        opened.sort_unstable();
        opened.dedup();
        let mut statements = vec![whole.clone()];
        if !opened.is_empty() {
            let place = self.dereference(pointer);
            let ty = self.monomorphic(self.type_of(place))?;
            let arms = opened
                .into_iter()
                .map(|variant| self.drop_fields(owner, path, ty, variant));
            let mut arms = arms.collect::<Result<Vec<_>>>()?;
            arms.push(Arm {
                pat: self.add_pat(PatKind::Wild, ty),
                guard: None,
                value: self.unit_block(vec![whole]),
            });
            statements = vec![Stmt::Expr(
                self.add(ExprKind::Match(place, arms), Ty::unit()),
            )];
        }
        let unset = ExprKind::Assign(self.local(flag), self.truth(false));
        statements.push(Stmt::Expr(self.add(unset, Ty::unit())));
        let kind = ExprKind::If(self.local(flag), self.unit_block(statements), None);
        Ok(Stmt::Expr(self.add(kind, Ty::unit())))
    }

    /// The arm that drops the fields of a variant one by one.
    fn drop_fields(
        &mut self,
        owner: usize,
        path: &[(usize, usize)],
        ty: Ty,
        variant: usize,
    ) -> Result<Arm> {
        let types = match ty.element().zip(array_length(ty)) {
            Some((element, length)) => vec![element; length as usize],
            None => {
                let layout = self.context.layout(ty, self.span)?;
                Vec::from_iter(layout.variants[variant].fields.iter().map(|field| field.ty))
            }
        };
        let (mut fields, mut drops) = (Vec::new(), Vec::new());
        for (index, field) in types.into_iter().enumerate() {
            if self.owns(field)? {
                let (pat, local) =
                    add_local(&mut self.body, field, Some(Mutability::Mutable), self.span);
                let pointer = self.local(local);
                fields.push((index, pat));
                drops.push(self.drop_flagged(
                    owner,
                    &[path, &[(variant, index)]].concat(),
                    pointer,
                )?);
            }
        }
        let kind = match ty.element() {
            Some(_) => PatKind::Slice {
                before: fields.into_iter().map(|(_, pat)| pat).collect(),
                rest: None,
                after: Vec::new(),
            },
            None => PatKind::Variant(variant, fields),
        };
        Ok(Arm {
            pat: self.add_pat(kind, ty),
            guard: None,
            value: self.unit_block(drops),
        })
    }
}
