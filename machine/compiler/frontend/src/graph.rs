//! The crates of a program, and how each is configured. The caller works these out: the front end
//! knows nothing of Cargo.

use std::ops::{Index, IndexMut};

use x4k_ir::{Table, entity};

pub(crate) const CORE_ROOT: &str = "core/lib.rs";

entity!(
    /// A crate of a [`CrateGraph`].
    CrateId,
    "crate"
);

impl CrateId {
    /// Our own `core`, whose files are inside the front end. Every other crate depends on it.
    pub const CORE: Self = Self(0);
    /// The game or the firmware. It alone is checked in full.
    pub const MAIN: Self = Self(1);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edition {
    Rust2015,
    Rust2018,
    Rust2021,
    #[default]
    Rust2024,
}

/// An option that `cfg` sees: a name such as `unix`, or a name and a value such as `feature = "a"`.
pub type CfgOption = (String, Option<String>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Crate {
    /// As it is written in paths, with `_` for `-`.
    pub name: String,
    /// The root file, as [`Host::read`](crate::Host::read) knows it. A crate without one is empty.
    pub root: Option<String>,
    pub edition: Edition,
    /// Each with the name that this crate knows it by.
    pub dependencies: Vec<(String, CrateId)>,
    /// Those beyond the target's own.
    pub cfg: Vec<CfgOption>,
    /// What `env!` sees.
    pub env: Vec<(String, String)>,
    /// It comes with the compiler: its source needs no limits, and the host expands the macros
    /// that it exports.
    pub is_built_in: bool,
    /// Why something of the crate may be missing, such as a build script that was not run. It is
    /// shown with an error about the crate.
    pub caveat: Option<String>,
}

impl Crate {
    pub fn new(name: &str, root: &str) -> Self {
        Self {
            name: name.to_owned(),
            root: Some(root.to_owned()),
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CrateGraph(Table<CrateId, Crate>);

impl CrateGraph {
    /// `core` and the main crate.
    pub fn new(main: Crate) -> Self {
        let core = Crate {
            is_built_in: true,
            ..Crate::new("core", CORE_ROOT)
        };
        Self([core, main].into_iter().collect())
    }

    /// Adds a crate that nothing depends on yet.
    pub fn add(&mut self, krate: Crate) -> CrateId {
        self.0.push(krate)
    }

    /// Lets `user` name `dependency`.
    pub fn depend(&mut self, user: CrateId, name: &str, dependency: CrateId) {
        self[user].dependencies.push((name.to_owned(), dependency));
    }

    /// `core`, then the main crate and all that it leads to, each after its dependencies.
    pub fn in_order(&self) -> Vec<CrateId> {
        let mut order = vec![CrateId::CORE];
        let mut is_seen = Table::filled(self.0.len(), false);
        (is_seen[CrateId::CORE], is_seen[CrateId::MAIN]) = (true, true);
        let mut path = vec![(CrateId::MAIN, self[CrateId::MAIN].dependencies.iter())];
        while let Some((krate, rest)) = path.last_mut() {
            if let Some(&(_, next)) = rest.find(|&&(_, next)| !is_seen[next]) {
                is_seen[next] = true;
                path.push((next, self[next].dependencies.iter()));
            } else {
                order.push(*krate);
                path.pop();
            }
        }
        order
    }

    /// Whether the crate is a stranger's: neither the author's own nor the compiler's.
    pub(crate) fn is_outside(&self, krate: CrateId) -> bool {
        krate != CrateId::MAIN && !self[krate].is_built_in
    }
}

impl Index<CrateId> for CrateGraph {
    type Output = Crate;

    fn index(&self, krate: CrateId) -> &Crate {
        &self.0[krate]
    }
}

impl IndexMut<CrateId> for CrateGraph {
    fn index_mut(&mut self, krate: CrateId) -> &mut Crate {
        &mut self.0[krate]
    }
}
