//! What a closure holds. As in Rust 2021, it captures the places that it uses, not whole locals.

mod uses;

pub use uses::find;

use crate::tree::LocalId;
use crate::ty::{Mutability, Ty, TyKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Field(usize),
    /// Of a reference.
    Deref,
}

/// A local or a part of one, with types that are not yet monomorphic.
#[derive(Clone, Debug)]
pub struct Path {
    pub local: LocalId,
    pub steps: Vec<Step>,
    /// Of the local, and after each step.
    types: Vec<Ty>,
    /// The real place lies further on, in an array or an enum.
    pub is_sealed: bool,
}

impl Path {
    pub fn of(local: LocalId, ty: Ty) -> Self {
        Self {
            local,
            steps: Vec::new(),
            types: vec![ty],
            is_sealed: false,
        }
    }

    pub fn ty(&self) -> Ty {
        self.types[self.steps.len()]
    }

    pub fn then(mut self, step: Step, ty: Ty) -> Self {
        if !self.is_sealed {
            self.steps.push(step);
            self.types.push(ty);
        }
        self
    }

    pub fn sealed(self) -> Self {
        Self {
            is_sealed: true,
            ..self
        }
    }

    /// Stops at the first place on the way whose type passes the test.
    pub fn end_at(&mut self, test: impl Fn(Ty) -> bool) {
        if let Some(len) = self.types.iter().position(|&ty| test(ty)) {
            self.truncate(len);
        }
    }

    /// The type after each step.
    pub fn types(&self) -> &[Ty] {
        &self.types
    }

    fn truncate(&mut self, len: usize) {
        self.steps.truncate(len);
        self.types.truncate(len + 1);
    }

    fn contains(&self, other: &Self) -> bool {
        self.local == other.local && other.steps.starts_with(&self.steps)
    }
}

/// From the weakest claim on a place to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    Read,
    Borrow,
    Write,
    Move,
}

pub struct Use {
    pub path: Path,
    pub mode: Mode,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub path: Path,
    /// The closure holds the place's address, and not its value.
    pub is_borrowed: bool,
}

impl Field {
    pub fn stored_type(&self) -> Ty {
        match self.is_borrowed {
            true => Ty::reference(Mutability::Mutable, self.path.ty()),
            false => self.path.ty(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Captures {
    pub fields: Vec<Field>,
    /// The captured places, none inside another, each with the field that holds or contains it.
    pub places: Vec<(Path, usize)>,
    /// Its body moves something out of it.
    pub is_called_once: bool,
    /// Its body changes something that it captures.
    pub writes: bool,
    pub is_copy: bool,
}

impl Captures {
    /// An inner closure keeps exact paths, because they become uses of the closure around it.
    pub fn of(uses: Vec<Use>, is_move: bool, is_outermost: bool) -> Self {
        let mut captures = Self {
            is_called_once: uses.iter().any(|found| found.mode == Mode::Move),
            writes: uses.iter().any(|found| found.mode == Mode::Write),
            ..Self::default()
        };
        for Use { path, mode } in merged(uses, is_move) {
            let last_deref = path.steps.iter().rposition(|&step| step == Step::Deref);
            // Nothing can change a scalar while it is borrowed, so a copy serves as well.
            // A `&` must be copied: Rust borrows only its target, so its own place may change or end.
            let is_copied = mode == Mode::Read
                && (last_deref.is_none() && path.ty().is_scalar()
                    || matches!(path.ty().kind(), TyKind::Ref(Mutability::Shared, _)));
            let mut field = Field {
                path: path.clone(),
                is_borrowed: mode != Mode::Move && !is_copied,
            };
            if field.is_borrowed && is_outermost {
                // One pointer serves all the fields behind it.
                field.path.truncate(last_deref.map_or(0, |index| index + 1));
            }
            let is_same = |other: &Field| {
                other.is_borrowed == field.is_borrowed
                    && (other.path.local, &other.path.steps) == (path.local, &field.path.steps)
            };
            let index = captures.fields.iter().position(is_same).unwrap_or_else(|| {
                captures.fields.push(field);
                captures.fields.len() - 1
            });
            captures.places.push((path, index));
        }
        captures
    }
}

/// Joins each use with those of places inside it. Nothing is moved from behind a reference.
fn merged(mut uses: Vec<Use>, is_move: bool) -> Vec<Use> {
    for found in &mut uses {
        found.path.is_sealed = false;
        if is_move || found.mode == Mode::Move {
            found.mode = Mode::Move;
            let direct = found
                .path
                .steps
                .iter()
                .take_while(|&&step| step != Step::Deref);
            found.path.truncate(direct.count());
        }
    }
    uses.sort_by_key(|found| found.path.steps.len());
    let mut merged: Vec<Use> = Vec::new();
    for found in uses {
        match merged
            .iter_mut()
            .find(|outer| outer.path.contains(&found.path))
        {
            // What lies behind a reference is no claim on the reference's own place.
            Some(outer) if found.path.steps[outer.path.steps.len()..].contains(&Step::Deref) => {}
            Some(outer) => outer.mode = outer.mode.max(found.mode),
            None => merged.push(found),
        }
    }
    merged
}
