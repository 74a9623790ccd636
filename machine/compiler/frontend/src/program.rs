//! The crates, and the questions that can be asked about them.
//!
//! Every answer is worked out on demand and kept. A query that fails has recorded its error.
//! The queries themselves live with their subjects, in `items`, `solve` and `check`.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use x4k_ir::Table;

use crate::debug::Sites;
use crate::defs::{Def, DefId};
use crate::diagnostics::{Errors, Reported, Result};
use crate::evaluate::Evaluated;
use crate::graph::CrateGraph;
use crate::graph::CrateId;
use crate::host::{Expansion, MacroCall, Options};
use crate::items::impls::ImplIndex;
use crate::items::{Items, Predicates};
use crate::lang::Lang;
use crate::memo::Memo;
use crate::names::Names;
use crate::solve::monomorphic::Instances;
use crate::sources::{Sources, Span};
use crate::syntax::deferral::Deferred;
use crate::tree::Body;
use crate::ty::Ty;

/// The methods of the [`Host`](crate::Host), shared.
pub(crate) struct HostCalls<'host> {
    pub read: &'host dyn Fn(CrateId, &str) -> io::Result<Vec<u8>>,
    pub expand: &'host dyn Fn(&MacroCall) -> std::result::Result<Expansion, String>,
}

pub struct Program<'host> {
    pub(crate) host: HostCalls<'host>,
    pub(crate) graph: &'host CrateGraph,
    pub(crate) errors: Errors,
    pub(crate) sources: Sources,
    pub(crate) deferred: Deferred,
    /// The main crate says so somewhere.
    pub(crate) allows_overflowing_literals: Cell<bool>,

    defs: RefCell<Table<DefId, Rc<Def>>>,
    pub(crate) names: Names,
    pub(crate) lang_items: RefCell<FxHashMap<Lang, DefId>>,
    pub(crate) items: Items,
    pub(crate) impls: ImplIndex,
    pub(crate) assumptions: Memo<Predicates>,
    pub(crate) evaluated: Evaluated,
    pub(crate) instances: Instances,
    pub(crate) bodies: Memo<Rc<Body>>,
    /// What each opaque type stands for, once its function has been checked.
    pub(crate) hidden_types: RefCell<FxHashMap<DefId, Ty>>,
    pub(crate) sites: Sites,
    stack_base: usize,
    stack_bytes: usize,
}

fn stack_address() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl<'host> Program<'host> {
    pub(crate) fn new(options: &'host Options, host: HostCalls<'host>) -> Self {
        Self {
            host,
            graph: &options.crates,
            errors: Errors::default(),
            stack_bytes: options.stack_bytes,
            sources: Sources::default(),
            deferred: Deferred::default(),
            allows_overflowing_literals: Cell::new(false),

            defs: RefCell::default(),
            names: Names::default(),
            lang_items: RefCell::default(),
            items: Items::default(),
            impls: ImplIndex::default(),
            assumptions: Memo::default(),
            evaluated: Evaluated::default(),
            instances: Instances::default(),
            bodies: Memo::default(),
            hidden_types: RefCell::default(),
            sites: Sites::default(),
            stack_base: stack_address(),
        }
    }

    pub(crate) fn load(&self) -> Result<()> {
        (self.graph.in_order().into_iter()).try_for_each(|krate| self.load_crate(krate))
    }

    pub fn def(&self, def: DefId) -> Rc<Def> {
        self.defs.borrow()[def].clone()
    }

    pub(crate) fn add_def(&self, def: Def) -> DefId {
        self.defs.borrow_mut().push(Rc::new(def))
    }

    /// The id that the next definition will get.
    pub(crate) fn next_def(&self) -> DefId {
        DefId(self.defs.borrow().len() as u32)
    }

    /// `def`, then each definition around it.
    pub(crate) fn ancestors(&self, def: DefId) -> impl Iterator<Item = DefId> {
        std::iter::successors(Some(def), |&def| self.defs.borrow()[def].parent)
    }

    /// Fails once half the stack is used. Call it wherever the source decides how deep a
    /// recursion goes.
    pub fn check_stack(&self, span: Span) -> Result<()> {
        if stack_address().abs_diff(self.stack_base) < self.stack_bytes / 2 {
            return Ok(());
        }
        let help = "shorten the chain of definitions that lead here";
        Err(self.error_with_help(span, "this code is nested too deeply", help))
    }

    pub(crate) fn report_cycle(&self, def: DefId) -> Reported {
        let def = self.def(def);
        let subject = match def.name {
            "_" | "impl" => format!("this {}", def.kind.noun()),
            name => format!("{} `{name}`", def.kind.noun()),
        };
        let message = format!("cycle detected: {subject} depends on itself");
        self.error_with_help(def.span, message, "define it without referring back to it")
    }
}
