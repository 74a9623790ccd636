//! The stage that knows which traits hold, and what associated types stand for.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::monomorphic::Instances;
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::items::{Declarations, Predicates};
use crate::memo::Memo;
use crate::stages::builds_on;
use crate::ty::{ClosureId, Signature, Ty};

/// The door to the types that only checking a body can tell.
pub trait BodyTypes {
    /// Fills in [`Solver::hidden_types`] for a function's result.
    fn find_hidden_types(&self, function: DefId) -> Result<()>;

    fn closure_signature(&self, owner: DefId, closure: ClosureId) -> Result<Signature>;
}

pub struct Solver<'host> {
    declarations: Declarations<'host>,
    pub(super) assumptions: Memo<Predicates>,
    pub(super) instances: Instances,
    /// What each opaque type stands for, once its function has been checked.
    pub hidden_types: RefCell<FxHashMap<DefId, Ty>>,
    body_types: Weak<dyn BodyTypes + 'host>,
}

builds_on!(Solver, declarations: Declarations);

impl<'host> Solver<'host> {
    pub fn new(
        declarations: Declarations<'host>,
        body_types: Weak<impl BodyTypes + 'host>,
    ) -> Self {
        Self {
            declarations,
            assumptions: Memo::default(),
            instances: Instances::default(),
            hidden_types: RefCell::default(),
            body_types,
        }
    }

    pub(super) fn body_types(&self) -> Rc<dyn BodyTypes + 'host> {
        self.body_types.upgrade().expect("it owns this stage")
    }
}
