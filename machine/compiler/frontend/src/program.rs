//! The last stage that keeps answers: the typed tree of each body.

use std::rc::Rc;

use crate::debug::Sites;
use crate::memo::Memo;
use crate::solve::Solver;
use crate::stages::builds_on;
use crate::tree::Body;

pub struct Program<'host> {
    solver: Solver<'host>,
    pub bodies: Memo<Rc<Body>>,
    pub sites: Sites,
}

builds_on!(Program, solver: Solver);

impl<'host> Program<'host> {
    pub fn new(solver: Solver<'host>) -> Self {
        Self {
            solver,
            bodies: Memo::default(),
            sites: Sites::default(),
        }
    }
}
