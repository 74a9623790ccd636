//! The stage that holds every definition, and knows what names mean.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use x4k_ir::Table;

use super::Names;
use crate::defs::{Def, DefId};
use crate::diagnostics::{Error, Reported, Result};
use crate::graph::{CORE_ROOT, CrateId};
use crate::lang::Lang;
use crate::session::Session;
use crate::stages::builds_on;
use crate::syntax::deferral::Deferred;

pub struct Resolver<'host> {
    session: Session<'host>,
    defs: RefCell<Table<DefId, Rc<Def>>>,
    lang_items: RefCell<FxHashMap<Lang, DefId>>,
    pub(super) names: Names,
    pub(super) deferred: Deferred,
    pub(super) new_impls: RefCell<Vec<DefId>>,
    /// The main crate says so somewhere.
    pub allows_overflowing_literals: Cell<bool>,
}

builds_on!(Resolver, session: Session);

impl<'host> Resolver<'host> {
    pub fn new(session: Session<'host>) -> Self {
        Self {
            session,
            defs: RefCell::default(),
            lang_items: RefCell::default(),
            names: Names::default(),
            deferred: Deferred::default(),
            new_impls: RefCell::default(),
            allows_overflowing_literals: Cell::new(false),
        }
    }

    pub fn load(&self) -> Result<()> {
        (self.graph.in_order().into_iter()).try_for_each(|krate| self.load_crate(krate))
    }

    pub fn def(&self, def: DefId) -> Rc<Def> {
        self.defs.borrow()[def].clone()
    }

    pub(super) fn add_def(&self, def: Def) -> DefId {
        self.defs.borrow_mut().push(Rc::new(def))
    }

    /// The id that the next definition will get.
    pub fn next_def(&self) -> DefId {
        DefId(self.defs.borrow().len() as u32)
    }

    /// `def`, then each definition around it.
    pub fn ancestors(&self, def: DefId) -> impl Iterator<Item = DefId> {
        std::iter::successors(Some(def), |&def| self.defs.borrow()[def].parent)
    }

    /// The definition around `def`; a crate's root answers itself.
    pub fn parent_of(&self, def: DefId) -> DefId {
        self.def(def).parent.unwrap_or(def)
    }

    /// The impls that have been collected since this was last asked.
    pub fn take_new_impls(&self) -> Vec<DefId> {
        self.new_impls.take()
    }

    pub fn report_cycle(&self, def: DefId) -> Reported {
        let def = self.def(def);
        let subject = match &*def.name.text() {
            "_" | "impl" => format!("this {}", def.kind.noun()),
            name => format!("{} `{name}`", def.kind.noun()),
        };
        let message = format!("cycle detected: {subject} depends on itself");
        self.error_with_help(def.span, message, "define it without referring back to it")
    }

    pub fn lang(&self, item: Lang) -> Result<DefId> {
        if let Some(&known) = self.lang_items.borrow().get(&item) {
            return Ok(known);
        }
        let found = self.item_of_core(item.path()).ok_or_else(|| {
            let message = format!(
                "the compiler needs `core::{}`, which is missing",
                item.path()
            );
            self.report(Error::in_file(CORE_ROOT, message))
        })?;
        self.lang_items.borrow_mut().insert(item, found);
        Ok(found)
    }

    pub fn is_lang(&self, id: DefId, item: Lang) -> bool {
        // The name is compared first, as the item may be in a lazy module.
        let def = self.def(id);
        def.krate == CrateId::CORE && def.name == item.name() && self.lang(item) == Ok(id)
    }
}
