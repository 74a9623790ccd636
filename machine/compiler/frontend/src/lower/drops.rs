//! Which types need dropping, and the code that drops a value of one. `ownership` decides when.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use x4k_ir::Callee;

use super::Context;
use super::body::Lowering;
use super::builder::{Flow, reached};
use super::instances::Instance;
use super::layout::array_length;
use super::place::Place;
use super::uses::Facts;
use super::{MAX_DEPTH, ownership};
use crate::defs::{DefId, DefKind};
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::sources::Span;
use crate::ty::{Args, Mutability, Ty, TyKind, list};

#[derive(Default)]
pub struct Drops {
    needed: FxHashMap<Ty, bool>,
    facts: FxHashMap<(DefId, Args), Rc<Facts>>,
}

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
        if let Some(&known) = self.drops.needed.get(&ty) {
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
        self.drops.needed.insert(ty, needs);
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

    /// The body of `def` as it is lowered for these arguments: with its drops, if it has any.
    pub fn facts_of(&mut self, def: DefId, args: Args) -> Result<Rc<Facts>> {
        if let Some(known) = self.drops.facts.get(&(def, args)) {
            return Ok(known.clone());
        }
        let (mut facts, item) = (self.facts(def)?, self.program.def(def));
        let may_drop = item.kind == DefKind::Function && !item.attributes.without_drops
            || item.kind != DefKind::Function && !facts.body.closures.is_empty();
        if may_drop && let Some((body, dropped)) = ownership::with_drops(self, def, args, &facts)? {
            let own = Facts::of(self.program, def, Rc::new(body), Some(&facts.captures));
            facts = Rc::new(Facts { dropped, ..own });
        }
        self.drops.facts.insert((def, args), facts.clone());
        Ok(facts)
    }
}

impl Lowering<'_, '_, '_> {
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
