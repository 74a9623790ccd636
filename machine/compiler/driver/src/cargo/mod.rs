//! Works out a project's crates as Cargo would, from the manifests and the lock file. Nothing is
//! fetched and nothing is run.
//!
//! A dependency that cannot be found becomes an empty crate with a caveat, so that it matters only
//! if the game uses it.

mod features;
mod lock;
mod package;
mod workspace;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use x4k_frontend::{Crate, CrateGraph, CrateId, DEBUG_ASSERTIONS, Edition};

use crate::file_system::FileSystem;
use crate::{Project, SDK_FILES};
use features::Resolver;
use package::Package;
pub(crate) use workspace::Workspace;

pub(crate) const SDK_NAME: &str = "x4k_sdk";
pub(crate) const LIBRARY_ROOT: &str = "src/lib.rs";

/// A crate graph, and where its files are.
pub(crate) struct Crates {
    pub graph: CrateGraph,
    pub sdk: CrateId,
    homes: BTreeMap<CrateId, Home>,
}

/// The files of another package go by a prefix, so that reports tell them from the game's.
struct Home {
    prefix: String,
    folder: PathBuf,
    /// The author may change it, so it is watched.
    is_local: bool,
}

impl Crates {
    pub fn of(project: &Project) -> Self {
        let mut graph = CrateGraph::new(Crate::new("game", project.root_file()));
        let sdk = graph.add(Crate {
            is_built_in: true,
            ..Crate::new(SDK_NAME, &format!("{SDK_NAME}/{LIBRARY_ROOT}"))
        });
        let mut crates = Self {
            graph,
            sdk,
            homes: BTreeMap::new(),
        };
        if let Some(resolver) =
            (project.package_folder()).and_then(|folder| Resolver::run(project, folder))
        {
            crates.add_packages(project, &resolver);
        }
        crates.graph.depend(CrateId::MAIN, SDK_NAME, sdk);
        for krate in (crates.graph.in_order().into_iter()).filter(|_| project.is_debug) {
            (crates.graph[krate].cfg).push((DEBUG_ASSERTIONS.to_owned(), None));
        }
        crates
    }

    fn add_packages(&mut self, project: &Project, resolver: &Resolver) {
        let mut ids = vec![CrateId::MAIN];
        ids.extend(
            resolver.nodes[1..]
                .iter()
                .map(|node| self.add_library(&node.package)),
        );
        for (node, &id) in resolver.nodes.iter().zip(&ids) {
            let feature = |name: &String| ("feature".to_owned(), Some(name.clone()));
            self.graph[id].cfg = node.features.iter().map(feature).collect();
            for (&index, found) in &node.dependencies {
                let declared = &node.package.dependencies[index];
                let (dependency, own_name) = match found {
                    _ if declared.is_sdk() => (self.sdk, None),
                    Ok(other) => (
                        ids[*other],
                        Some(resolver.nodes[*other].package.crate_name()),
                    ),
                    Err(problem) => {
                        let caveat = Some(format!("`{}` {problem}", declared.package));
                        let name = declared.package.clone();
                        (
                            self.graph.add(Crate {
                                name,
                                caveat,
                                ..Crate::default()
                            }),
                            None,
                        )
                    }
                };
                let name = own_name.filter(|_| declared.key == declared.package);
                let name = name.unwrap_or_else(|| declared.key.replace('-', "_"));
                self.graph.depend(id, &name, dependency);
            }
        }

        // A game was always taken for Rust 2024 unless it said otherwise.
        let own = &resolver.nodes[0].package;
        let main = &mut self.graph[CrateId::MAIN];
        (main.name, main.env) = (own.crate_name(), own.variables());
        main.edition = own.edition().unwrap_or_default();
        let is_binary =
            project.root_file() == "src/main.rs" || project.root_file().starts_with("src/bin/");
        if is_binary
            && project.root_file() != own.library_root()
            && (project.file_system).is_file(&own.folder.join(own.library_root()))
        {
            let root = Some(own.library_root().to_owned());
            let library = Crate {
                root,
                ..main.clone()
            };
            let library = self.graph.add(library);
            self.graph.depend(library, SDK_NAME, self.sdk);
            self.graph.depend(CrateId::MAIN, &own.crate_name(), library);
        }
    }

    fn add_library(&mut self, package: &Package) -> CrateId {
        let prefix = format!("{}-{}/", package.name(), package.version());
        let id = self.graph.add(Crate {
            name: package.crate_name(),
            root: (!package.is_procedural()).then(|| format!("{prefix}{}", package.library_root())),
            edition: package.edition().unwrap_or(Edition::Rust2015),
            env: package.variables(),
            caveat: package.caveat(),
            ..Crate::default()
        });
        let (folder, is_local) = (package.folder.clone(), package.is_local);
        self.homes.insert(
            id,
            Home {
                prefix,
                folder,
                is_local,
            },
        );
        id
    }

    /// A source file, by the path that the front end has for it.
    pub fn read_source(
        &self,
        project: &Project,
        krate: CrateId,
        path: &str,
    ) -> io::Result<Vec<u8>> {
        if krate == self.sdk {
            let inside = path
                .strip_prefix(SDK_NAME)
                .and_then(|rest| rest.strip_prefix('/'));
            let found = SDK_FILES.iter().find(|(name, _)| inside == Some(name));
            return Ok(found.ok_or(io::ErrorKind::NotFound)?.1.to_vec());
        }
        let prefix = self.homes.get(&krate).map_or("", |home| &home.prefix);
        let outside = || io::Error::other("it is outside the package's folder");
        self.read(
            project,
            krate,
            path.strip_prefix(prefix).ok_or_else(outside)?,
        )
    }

    /// A file of the crate's package, by its path in that.
    pub fn read(&self, project: &Project, krate: CrateId, path: &str) -> io::Result<Vec<u8>> {
        match self.homes.get(&krate) {
            Some(home) => project.read_in(&home.folder, path, home.is_local),
            None => project.read(path),
        }
    }

    /// The folder of a crate's package and its root file there, unless the crate is empty.
    pub fn location<'a>(
        &'a self,
        project: &'a Project,
        krate: CrateId,
    ) -> Option<(&'a Path, &'a str)> {
        let root = self.graph[krate].root.as_deref()?;
        match self.homes.get(&krate) {
            Some(home) => Some((&home.folder, root.strip_prefix(&home.prefix)?)),
            None => Some((project.folder()?, root)),
        }
    }
}

/// A manifest or a lock file. Cargo takes only UTF-8.
fn read_toml(
    file_system: &dyn FileSystem,
    folder: &Path,
    name: &str,
) -> Result<toml::Table, String> {
    let path = folder.join(name);
    let read = || -> Result<_, Box<dyn std::error::Error>> {
        let folder = file_system.canonicalize(folder)?;
        let text = String::from_utf8(file_system.read_within(&folder, &[], name)?)?;
        Ok(text.parse()?)
    };
    read().map_err(|cause| format!("cannot read {}: {cause}", path.display()))
}

/// The value that the keys lead to.
fn value_at<'a>(table: &'a toml::Table, keys: &[&str]) -> Option<&'a toml::Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter()
        .try_fold(table.get(*first)?, |value, key| value.get(key))
}

fn strings(list: Option<&toml::Value>) -> impl Iterator<Item = &str> {
    let items = list.and_then(toml::Value::as_array).into_iter().flatten();
    items.filter_map(toml::Value::as_str)
}
