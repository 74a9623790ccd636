//! Puts the stages together, and answers what the earlier ones must ask of the later.

use std::rc::{Rc, Weak};

use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::evaluate;
use crate::items::{ConstantEvaluator, Declarations};
use crate::memo::Memo;
use crate::names::Resolver;
use crate::program::Program;
use crate::session::Session;
use crate::solve::{BodyTypes, Solver};
use crate::sources::Span;
use crate::ty::{Args, ClosureId, Signature};

pub struct Compilation<'host> {
    pub program: Program<'host>,
    integers: Memo<i128>,
}

impl<'host> Compilation<'host> {
    pub fn new(session: Session<'host>) -> Rc<Self> {
        Rc::new_cyclic(|whole: &Weak<Self>| {
            let declarations = Declarations::new(Resolver::new(session), whole.clone());
            Self {
                program: Program::new(Solver::new(declarations, whole.clone())),
                integers: Memo::default(),
            }
        })
    }
}

impl ConstantEvaluator for Compilation<'_> {
    fn integer(&self, def: DefId, args: Args, span: Span) -> Result<i128> {
        evaluate::integer(&self.program, &self.integers, def, args, span)
    }
}

impl BodyTypes for Compilation<'_> {
    fn find_hidden_types(&self, function: DefId) -> Result<()> {
        self.program.body(function).map(drop)
    }

    fn closure_signature(&self, owner: DefId, closure: ClosureId) -> Result<Signature> {
        Ok(self.program.body(owner)?.closure_signature(closure))
    }
}
