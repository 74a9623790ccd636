//! The places whose values are followed: each local that is dropped, and its parts if one of them
//! is moved by itself.

use std::ops::Range;

use x4k_ir::{Table, entity};

use crate::diagnostics::Result;
use crate::mir::visit::Action;
use crate::mir::{Bodies, Body, Local, Place, Projection};
use crate::ty::{Ty, TyKind};

entity!(Path, "path");

pub struct PathData {
    pub place: Place,
    pub ty: Ty,
    /// All its fields or elements that may need dropping, in order, or else none.
    pub children: Vec<Path>,
    /// The paths without children that it is made of. Only these have a state of their own.
    pub leaves: Range<usize>,
}

pub struct Paths {
    pub all: Table<Path, PathData>,
    roots: Table<Local, Option<Path>>,
    /// The type of each leaf.
    pub leaves: Vec<Ty>,
}

impl Paths {
    pub fn of(bodies: &mut Bodies, body: &mut Body) -> Result<Self> {
        let mut paths = Self {
            all: Table::default(),
            roots: Table::filled(body.locals.len(), None),
            leaves: Vec::new(),
        };
        for (local, data) in body.locals.iter().filter(|(_, data)| data.usage.is_dropped) {
            paths.roots[local] = Some(paths.add(local.into(), data.ty));
        }
        let mut moved = Vec::new();
        body.visit_places(|place, action| {
            if action == Action::Move
                && !place.projections.is_empty()
                && paths.root(place).is_some()
            {
                moved.push(place.clone());
            }
        });
        for place in moved {
            paths.open_up_to(bodies, &place)?;
        }
        for local in body.locals.keys() {
            paths.roots[local]
                .into_iter()
                .for_each(|root| paths.number(root));
        }
        Ok(paths)
    }

    fn add(&mut self, place: Place, ty: Ty) -> Path {
        self.all.push(PathData {
            place,
            ty,
            children: Vec::new(),
            leaves: 0..0,
        })
    }

    fn root(&self, place: &Place) -> Option<Path> {
        self.roots[place.holder()?]
    }

    /// Gives children to each path on the way to a place that is moved.
    fn open_up_to(&mut self, bodies: &mut Bodies, place: &Place) -> Result<()> {
        let Some(mut path) = self.root(place) else {
            return Ok(());
        };
        let mut types = vec![self.all[path].ty];
        for projection in &place.projections {
            types.push(match (*projection, types[types.len() - 1].element()) {
                (Projection::Field { ty, .. } | Projection::Middle { ty, .. }, _) => ty,
                (Projection::Element(_) | Projection::FromEnd(_), Some(element)) => element,
                _ => return Ok(()),
            });
        }
        if !bodies.may_need_drop(types[types.len() - 1])? {
            return Ok(());
        }
        for (&projection, ty) in place.projections.iter().zip(types) {
            if self.all[path].children.is_empty() {
                self.open(bodies, path, ty)?;
            }
            match self.step(path, projection) {
                &[child] if !matches!(projection, Projection::Middle { .. }) => path = child,
                _ => break,
            }
        }
        Ok(())
    }

    fn open(&mut self, bodies: &mut Bodies, path: Path, ty: Ty) -> Result<()> {
        let field = |variant, field, ty| (Projection::Field { variant, field, ty }, ty);
        let mut parts = Vec::new();
        match ty.kind() {
            TyKind::Array(element, length) => {
                let indices = 0..length.as_value().unwrap_or(0) as u32;
                parts.extend(indices.map(|index| (Projection::Element(index), element)));
            }
            TyKind::Tuple(fields) => {
                parts.extend(
                    fields
                        .iter()
                        .enumerate()
                        .map(|(index, ty)| field(0, index, ty)),
                );
            }
            // A union's fields are never dropped.
            TyKind::Adt(def, args)
                if bodies.may_need_drop(ty)? && !bodies.program.def(def).attributes.is_union =>
            {
                for (variant, data) in bodies.program.adt(def)?.variants.iter().enumerate() {
                    let types = data.fields.iter().map(|field| field.ty.substitute(args));
                    parts.extend(
                        types
                            .enumerate()
                            .map(|(index, ty)| field(variant, index, ty)),
                    );
                }
            }
            _ => {}
        }
        for (projection, ty) in parts {
            if bodies.may_need_drop(ty)? {
                let child = self.add(self.all[path].place.clone().then(projection), ty);
                self.all[path].children.push(child);
            }
        }
        Ok(())
    }

    fn number(&mut self, path: Path) {
        let start = self.leaves.len();
        if self.all[path].children.is_empty() {
            self.leaves.push(self.all[path].ty);
        }
        for child in self.all[path].children.clone() {
            self.number(child);
        }
        self.all[path].leaves = start..self.leaves.len();
    }

    /// The variant and the field that lead to a child.
    pub fn field_of(&self, child: Path) -> Option<(usize, usize)> {
        match *self.all[child].place.projections.last()? {
            Projection::Field { variant, field, .. } => Some((variant, field)),
            _ => None,
        }
    }

    /// The children that a projection covers.
    fn step(&self, path: Path, projection: Projection) -> &[Path] {
        let children = &self.all[path].children;
        let from_end = |count: u32| children.len().saturating_sub(count as usize);
        let range = match projection {
            Projection::Field { variant, field, .. } => {
                let found = children
                    .binary_search_by_key(&Some((variant, field)), |&child| self.field_of(child));
                found.map_or(0..0, |index| index..index + 1)
            }
            Projection::Element(index) => index as usize..index as usize + 1,
            Projection::FromEnd(count) => from_end(count)..from_end(count) + 1,
            Projection::Middle { before, after, .. } => before as usize..from_end(after),
            Projection::Deref | Projection::Index(_) => 0..0,
        };
        children.get(range).unwrap_or_default()
    }

    /// The paths that make up a place. There are none if it is not followed by itself.
    pub fn find(&self, place: &Place) -> &[Path] {
        let Some(local) = place.holder() else {
            return &[];
        };
        let steps = place.projections.iter();
        steps.fold(
            self.roots[local].as_slice(),
            |paths, &projection| match paths {
                &[path] => self.step(path, projection),
                _ => &[],
            },
        )
    }

    pub fn leaves_of(&self, place: &Place) -> Range<usize> {
        match self.find(place) {
            [] => 0..0,
            paths => self.all[paths[0]].leaves.start..self.all[paths[paths.len() - 1]].leaves.end,
        }
    }
}
