//! Which types need dropping, and the code that drops a value of one.

use x4k_ir::{Callee, Condition};

use super::body::Lowering;
use super::builder::{Flow, Join, reached};
use super::instances::Instance;
use super::layout::{array_length, element_of};
use super::place::Place;
use super::{Context, MAX_DEPTH};
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::mir::{self, Base, Local, Operand, Projection};
use crate::sources::Span;
use crate::ty::{Mutability, Ty, TyKind, list};

impl Context<'_, '_> {
    /// Of a monomorphic type.
    pub fn needs_drop(&mut self, ty: Ty, span: Span) -> Result<bool> {
        match ty.kind() {
            TyKind::Dyn(..) => return Ok(true),
            TyKind::Adt(..)
            | TyKind::Tuple(_)
            | TyKind::Array(..)
            | TyKind::Slice(_)
            | TyKind::Closure(..) => {}
            _ => return Ok(false),
        }
        if let Some(&known) = self.needs_drop.get(&ty) {
            return Ok(known);
        }
        let needs = match ty.kind() {
            // Its layout will be refused.
            _ if self.depth > MAX_DEPTH => return Ok(false),
            TyKind::Adt(def, _) => {
                let (attributes, is_own) = (
                    self.program.def(def).attributes,
                    self.program.has_destructor(def),
                );
                if attributes.without_drops {
                    is_own && self.has_part_to_drop(ty, span)?
                } else {
                    is_own || !attributes.is_union && self.has_part_to_drop(ty, span)?
                }
            }
            _ => array_length(ty) != Some(0) && self.has_part_to_drop(ty, span)?,
        };
        self.needs_drop.insert(ty, needs);
        Ok(needs)
    }

    fn has_part_to_drop(&mut self, ty: Ty, span: Span) -> Result<bool> {
        let parts = match ty.element() {
            Some(element) => vec![element],
            None => {
                let layout = self.layout(ty, span)?;
                let fields = layout.variants.iter().flat_map(|variant| &variant.fields);
                fields.map(|field| field.ty).collect()
            }
        };
        for part in parts {
            if self.deeper(|context| context.needs_drop(part, span))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Lowering<'_, '_, '_> {
    /// A drop statement.
    pub fn drop_if_there(&mut self, place: &mir::Place, flag: Option<Local>) -> Flow<()> {
        let ty = self.type_of_place(place)?;
        if !self.context.needs_drop(ty, self.span)? {
            return Ok(());
        }
        let done = self.builder.join();
        let flow = self
            .find_or_leave(place, flag, done)
            .and_then(|place| self.drop_place(&place));
        self.builder.arrive_after(done, flow.map(|()| Vec::new()))?;
        self.builder.resume(done).map(drop)
    }

    fn type_of_place(&mut self, place: &mir::Place) -> Result<Ty> {
        let base = match place.base {
            Base::Local(local) => self.type_of(local)?,
            Base::Static(def) => self.monomorphic(self.context.program.type_of(def)?)?,
        };
        (place.projections.iter()).try_fold(base, |base, projection| match *projection {
            Projection::Field { ty, .. } | Projection::Middle { ty, .. } => self.monomorphic(ty),
            Projection::Deref => Ok(base.pointee().unwrap_or(base)),
            _ => Ok(element_of(base)),
        })
    }

    fn find_or_leave(
        &mut self,
        place: &mir::Place,
        flag: Option<Local>,
        absent: Join,
    ) -> Flow<Place> {
        if let Some(flag) = flag {
            let flag = self.scalar(&Operand::Copy(flag.into()))?;
            self.builder.leave_if(flag, false, absent)?;
        }
        let mut found = self.base(place.base)?;
        for &projection in &place.projections {
            if let Projection::Field { variant, .. } = projection {
                let wanted = self.layout(found.ty)?.variants[variant].discriminant;
                let (tag, _) = self.discriminant(&found)?;
                let is_other = self.builder.compare_with(Condition::Ne, tag, wanted as u32);
                self.builder.leave_if(is_other, true, absent)?;
            }
            found = self.project(&found, projection)?;
        }
        Ok(found)
    }

    pub fn drop_place(&mut self, place: &Place) -> Flow<()> {
        if !self.context.needs_drop(place.ty, self.span)? {
            return Ok(());
        }
        let glue = self.context.program.lang(Lang::DropInPlace)?;
        let function = self
            .context
            .declare(Instance::function(glue, list(&[place.ty])), self.span)?;
        let pointer = self.borrow(place)?;
        self.emit_call(
            Callee::Direct(function),
            None,
            vec![pointer],
            Ty::unit(),
            None,
        )
        .map(drop)
    }

    /// The body of `drop_in_place`: the type's own destructor, then its parts' in their order.
    pub fn drop_parts(&mut self, pointer: &Place) -> Flow<()> {
        let place = self.dereference(pointer)?;
        if !self.context.needs_drop(place.ty, self.span)? {
            return Ok(());
        }
        if let Some(element) = place.ty.element() {
            let slice = Ty::reference(Mutability::Mutable, Ty::new(TyKind::Slice(element)));
            let values = vec![self.reference(&place)?[0], self.length(&place)];
            return self
                .call_core(Lang::DropEach, element, vec![Place::values(slice, values)])
                .map(drop);
        }
        match place.ty.kind() {
            TyKind::Dyn(..) => return self.drop_object(&place),
            TyKind::Adt(def, _) if self.context.program.has_destructor(def) => {
                self.call_core(Lang::DropMethod, place.ty, vec![pointer.clone()])?;
                let attributes = self.context.program.def(def).attributes;
                if attributes.without_drops || attributes.is_union {
                    return Ok(());
                }
            }
            _ => {}
        }
        let (layout, done) = (self.layout(place.ty)?, self.builder.join());
        let mut cases = Vec::new();
        for (index, variant) in layout.variants.iter().enumerate() {
            let mut fields = Vec::new();
            for (position, field) in variant.fields.iter().enumerate() {
                fields.extend(
                    self.context
                        .needs_drop(field.ty, self.span)?
                        .then_some(position),
                );
            }
            if variant.is_inhabited && !fields.is_empty() {
                cases.push((
                    index,
                    fields,
                    (variant.discriminant as u32, self.builder.join()),
                ));
            }
        }
        let (tag, _) = self.discriminant(&place)?;
        let ways = Vec::from_iter(cases.iter().map(|&(.., way)| way));
        let flow = self.builder.switch(tag, &ways);
        self.builder.arrive_after(done, flow.map(|()| Vec::new()))?;
        for (variant, fields, (_, join)) in cases {
            if reached(self.builder.resume(join))?.is_some() {
                let flow = fields.into_iter().try_for_each(|index| {
                    let field = self.field(&place, variant, index)?;
                    self.drop_place(&field)
                });
                self.builder.arrive_after(done, flow.map(|()| Vec::new()))?;
            }
        }
        self.builder.resume(done).map(drop)
    }
}
