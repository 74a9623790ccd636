//! Follows dependencies and features from the game's package until nothing more is turned on.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::lock::Lock;
use super::package::Package;
use crate::Project;
use crate::project::MANIFEST;

const MAX_PACKAGES: usize = 1000;

pub struct Node {
    pub package: Package,
    pub features: BTreeSet<String>,
    /// Those of the package's dependencies that are turned on, by their index there: each one's
    /// node, or why there is none.
    pub dependencies: BTreeMap<usize, Result<usize, String>>,
    /// The features that are asked of each dependency, by its key, should it be turned on.
    asked: BTreeSet<(String, String)>,
}

pub struct Resolver<'a> {
    project: &'a Project,
    /// The game's package comes first.
    pub nodes: Vec<Node>,
    lock: OnceCell<Lock<'a>>,
    /// Each node with a feature, or an entry in a feature's list, that is yet to be followed.
    waiting: Vec<(usize, String)>,
}

impl<'a> Resolver<'a> {
    /// `None` if the manifest has gone since the project was opened.
    pub fn run(project: &'a Project, folder: &Path) -> Option<Self> {
        let mut resolver = Self {
            project,
            nodes: Vec::new(),
            lock: OnceCell::new(),
            waiting: vec![(0, "default".to_owned())],
        };
        resolver.node_in(folder, true).ok()?;
        while let Some((node, entry)) = resolver.waiting.pop() {
            resolver.follow(node, &entry);
        }
        Some(resolver)
    }

    fn node_in(&mut self, folder: &Path, is_local: bool) -> Result<usize, String> {
        if is_local {
            self.project.watch(&folder.join(MANIFEST));
        }
        let file_system = &*self.project.file_system;
        let folder = file_system
            .canonicalize(folder)
            .map_err(|cause| format!("is not in {}: {cause}", folder.display()))?;
        if let Some(known) = self
            .nodes
            .iter()
            .position(|node| node.package.folder == folder)
        {
            return Ok(known);
        }
        if self.nodes.len() >= MAX_PACKAGES {
            return Err(format!("is past the limit of {MAX_PACKAGES} packages"));
        }
        let package = Package::open(file_system, &folder, is_local)
            .map_err(|problem| format!("is left out: {problem}"))?;
        let required = package
            .dependencies
            .iter()
            .filter(|own| !own.is_optional && !package.is_procedural());
        let id = self.nodes.len();
        self.waiting
            .extend(required.map(|own| (id, format!("dep:{}", own.key))));
        self.nodes.push(Node {
            package,
            features: BTreeSet::new(),
            dependencies: BTreeMap::new(),
            asked: BTreeSet::new(),
        });
        Ok(id)
    }

    fn follow(&mut self, id: usize, entry: &str) {
        let node = &mut self.nodes[id];
        if let Some(key) = entry.strip_prefix("dep:") {
            self.turn_on(id, key);
        } else if let Some((key, feature)) = entry.split_once('/') {
            let bare = key.trim_end_matches('?');
            node.asked.insert((bare.to_owned(), feature.to_owned()));
            let is_on = (node.dependencies.keys())
                .any(|&index| node.package.dependencies[index].key == bare);
            if bare == key && node.package.is_implicit_feature(key) {
                node.features.insert(key.to_owned());
            }
            if bare == key || is_on {
                self.turn_on(id, bare);
            }
        } else {
            let implicit = || {
                node.package
                    .is_implicit_feature(entry)
                    .then(|| vec![format!("dep:{entry}")])
            };
            if let Some(entries) = node.package.feature(entry).or_else(implicit)
                && node.features.insert(entry.to_owned())
            {
                self.waiting
                    .extend(entries.into_iter().map(|entry| (id, entry)));
            }
        }
    }

    /// Finds a dependency if that is yet to be done, and asks it for its features.
    fn turn_on(&mut self, id: usize, key: &str) {
        for index in 0..self.nodes[id].package.dependencies.len() {
            if self.nodes[id].package.dependencies[index].key != key {
                continue;
            }
            let is_new = !self.nodes[id].dependencies.contains_key(&index);
            if is_new {
                let found = self.find(id, index);
                self.nodes[id].dependencies.insert(index, found);
            }
            let node = &self.nodes[id];
            if let Ok(other) = node.dependencies[&index] {
                let declared = node.package.dependencies[index]
                    .features
                    .iter()
                    .filter(|_| is_new);
                let asked = node
                    .asked
                    .iter()
                    .filter(|(own, _)| own == key)
                    .map(|(_, feature)| feature);
                let plain = declared
                    .chain(asked)
                    .filter(|feature| !feature.contains(['/', ':']));
                self.waiting
                    .extend(plain.map(|feature| (other, feature.clone())));
            }
        }
    }

    fn find(&mut self, id: usize, index: usize) -> Result<usize, String> {
        let user = &self.nodes[id].package;
        let declared = &user.dependencies[index];
        if declared.is_sdk() {
            return Err("comes with x4k".to_owned());
        }
        let (folder, is_local) = match &declared.path {
            Some(path) => (path.clone(), user.is_local),
            None => {
                let lock = self
                    .lock
                    .get_or_init(|| Lock::open(self.project, &self.nodes[0].package.folder));
                lock.find(user, declared)?
            }
        };
        self.node_in(&folder, is_local)
    }
}
