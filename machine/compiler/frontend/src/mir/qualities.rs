//! What a type may hold, whatever its generic parameters turn out to be.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Bodies;
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::ty::{Ty, TyKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Quality {
    /// Something to drop.
    Destructor,
    /// Something that can be changed through `&`.
    Cell,
}

#[derive(Default)]
struct Summary {
    is_held: bool,
    /// Otherwise it is held if it is by one of these parameters.
    params: Vec<u32>,
}

#[derive(Default)]
pub struct Summaries(FxHashMap<(DefId, Quality), Rc<Summary>>);

impl Bodies<'_, '_> {
    pub(super) fn may_hold(&mut self, ty: Ty, quality: Quality) -> Result<bool> {
        let mut summary = Summary::default();
        self.summarise(ty, quality, &mut summary)?;
        Ok(summary.is_held || !summary.params.is_empty())
    }

    pub(super) fn may_need_drop(&mut self, ty: Ty) -> Result<bool> {
        self.may_hold(ty, Quality::Destructor)
    }

    /// Whether a struct or an enum has the quality itself, whatever its fields hold.
    pub(super) fn has_own(&self, def: DefId, quality: Quality) -> bool {
        match quality {
            Quality::Destructor => {
                !self.program.def(def).attributes.without_drops && self.program.has_destructor(def)
            }
            Quality::Cell => self.program.is_lang(def, Lang::UnsafeCell),
        }
    }

    fn summarise(&mut self, ty: Ty, quality: Quality, into: &mut Summary) -> Result<()> {
        match ty.kind() {
            _ if into.is_held => {}
            TyKind::Param(index, _) if !into.params.contains(&index) => into.params.push(index),
            TyKind::Projection(..) | TyKind::Opaque(..) | TyKind::Dyn(..) => into.is_held = true,
            TyKind::Array(_, length) if length.as_value() == Some(0) => {}
            TyKind::Array(element, _) | TyKind::Slice(element) => {
                self.summarise(element, quality, into)?;
            }
            TyKind::Tuple(fields) => {
                for field in fields {
                    self.summarise(field, quality, into)?;
                }
            }
            TyKind::Closure(def, closure, args) => {
                for field in &self.captures(def)?[closure].fields {
                    self.summarise(field.stored_type().substitute(args), quality, into)?;
                }
            }
            TyKind::Adt(def, args) => {
                let summary = self.summary_of(def, quality)?;
                into.is_held = summary.is_held;
                for &index in &summary.params {
                    self.summarise(args.at(index as usize), quality, into)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn summary_of(&mut self, def: DefId, quality: Quality) -> Result<Rc<Summary>> {
        if let Some(summary) = self.qualities.0.get(&(def, quality)) {
            return Ok(summary.clone());
        }
        // A type that holds itself is refused when it is laid out.
        self.qualities.0.insert((def, quality), Rc::default());
        let item = self.program.def(def);
        self.program.check_stack(item.span)?;
        let mut summary = Summary {
            is_held: self.has_own(def, quality),
            params: Vec::new(),
        };
        let leaves_fields = quality == Quality::Destructor
            && (item.attributes.is_union
                || item.attributes.without_drops && !self.program.has_destructor(def));
        if !leaves_fields {
            for variant in &self.program.adt(def)?.variants {
                for field in &variant.fields {
                    self.summarise(field.ty, quality, &mut summary)?;
                }
            }
        }
        let summary = Rc::new(summary);
        self.qualities.0.insert((def, quality), summary.clone());
        Ok(summary)
    }
}
