//! What a debugger needs of the front end: the author's variables, and messages for the host.
//!
//! A body names a [`Site`] by its number, as an argument of the intrinsic `describe`. Lowering
//! turns that into an entry of the [`Description`] once the types are known.

mod instrument;
pub mod scopes;

use std::cell::RefCell;
use std::rc::Rc;

use x4k_debug_info::{Message, TypeId, Variables};
use x4k_ir::GlobalId;

use crate::graph::CrateId;
use crate::intern::Name;
use crate::program::Program;
pub use scopes::Extent;

/// The `cfg` option that makes a debug build of a crate.
pub const DEBUG_ASSERTIONS: &str = "debug_assertions";

/// The variables of a module. Where they lie is for the later stages to say.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// With the types and the messages, but no variables yet.
    pub tables: Variables,
    /// The author's.
    pub statics: Vec<(GlobalId, TypeId)>,
    /// A debug build's fences name these by index. In a release build the names of slots do.
    pub locals: Vec<NamedLocal>,
    pub panic_record: Option<GlobalId>,
}

#[derive(Clone, Debug)]
pub struct NamedLocal {
    pub name: String,
    pub ty: TypeId,
    /// As in the source map.
    pub function: String,
    /// The code that can name it.
    pub scope: Extent,
    pub is_parameter: bool,
    /// What is marked is a copy, which the program does not read.
    pub is_copy: bool,
}

pub(crate) enum Site {
    Local {
        name: Name,
        function: String,
        scope: Extent,
        is_parameter: bool,
        is_copy: bool,
    },
    Message {
        /// Without its arguments' types. `None` if the host cannot fill it in.
        message: Option<Message>,
        /// The program formats it if it needs an impl that the host cannot imitate.
        has_fallback: bool,
    },
}

#[derive(Default)]
pub(crate) struct Sites(RefCell<Vec<Rc<Site>>>);

impl Sites {
    pub fn add(&self, site: Site) -> usize {
        let mut sites = self.0.borrow_mut();
        sites.push(Rc::new(site));
        sites.len() - 1
    }

    pub fn get(&self, number: usize) -> Option<Rc<Site>> {
        self.0.borrow().get(number).cloned()
    }
}

impl Program<'_> {
    pub(crate) fn is_debug(&self, krate: CrateId) -> bool {
        (self.graph[krate].cfg.iter()).any(|(name, _)| name == DEBUG_ASSERTIONS)
    }
}
