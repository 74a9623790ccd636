//! The mid-level IR: a body as a graph of blocks, with its moves and drops spelt out.
//!
//! `build` makes it from the typed tree, with a drop wherever a scope ends. `drops` then keeps
//! those that find a value. A body is built once, however many generic arguments it is used with.

mod body;
mod build;
mod captures;
mod drops;
mod print;
mod qualities;
mod visit;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use x4k_ir::Table;

pub use body::*;
pub use captures::Captures;

use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::program::Program;
use crate::tree::{ClosureId, ExprId};

/// Which code of a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Whole,
    Closure(ClosureId),
    /// A `const` block or a promoted expression.
    Constant(ExprId),
}

/// Builds bodies on demand, and keeps them.
pub struct Bodies<'a, 'host> {
    program: &'a Program<'host>,
    built: FxHashMap<(DefId, Part), Rc<Body>>,
    captures: FxHashMap<DefId, Rc<Table<ClosureId, Captures>>>,
    qualities: qualities::Summaries,
}

impl<'a, 'host> Bodies<'a, 'host> {
    pub fn new(program: &'a Program<'host>) -> Self {
        Self {
            program,
            built: FxHashMap::default(),
            captures: FxHashMap::default(),
            qualities: Default::default(),
        }
    }

    pub fn get(&mut self, def: DefId, part: Part) -> Result<Rc<Body>> {
        if let Some(body) = self.built.get(&(def, part)) {
            return Ok(body.clone());
        }
        let mut body = build::build(self, def, part)?;
        body.sort_blocks();
        body.find_usage();
        if drops::elaborate(self, &mut body)? {
            body.find_usage();
        }
        let body = Rc::new(body);
        self.built.insert((def, part), body.clone());
        Ok(body)
    }

    /// What each closure in a definition holds.
    pub fn captures(&mut self, def: DefId) -> Result<Rc<Table<ClosureId, Captures>>> {
        if let Some(captures) = self.captures.get(&def) {
            return Ok(captures.clone());
        }
        let captures = Rc::new(captures::find(self.program, def, &*self.program.body(def)?));
        self.captures.insert(def, captures.clone());
        Ok(captures)
    }
}
