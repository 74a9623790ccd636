//! Finds the packages that `Cargo.lock` names, where cargo has put them.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::package::{Dependency, Package};
use super::{Workspace, read_toml};
use crate::Project;
use crate::file_system::FileSystem;

const FILE: &str = "Cargo.lock";
const ADVICE: &str = "run `cargo fetch` in the game's folder";
/// How many folders deep a package is looked for in a git repository.
const MAX_REPOSITORY_DEPTH: usize = 4;

#[derive(Deserialize)]
struct Entry {
    name: String,
    version: semver::Version,
    /// None for a package that is named by its path.
    source: Option<String>,
    /// Each is a name, and then its version and its source where those are needed.
    #[serde(default)]
    dependencies: Vec<String>,
}

pub struct Lock<'a> {
    file_system: &'a dyn FileSystem,
    workspace: Workspace,
    entries: Result<Vec<Entry>, String>,
}

impl Entry {
    fn is_named(&self, written: &str) -> bool {
        let mut words = written.split(' ');
        words.next() == Some(&self.name)
            && words
                .next()
                .is_none_or(|version| version == self.version.to_string())
            && words.next().is_none_or(|source| {
                (self.source.as_ref())
                    .is_some_and(|own| own.starts_with(source.trim_matches(['(', ')'])))
            })
    }
}

impl<'a> Lock<'a> {
    /// The lock file of the workspace around `folder`.
    pub fn open(project: &'a Project, folder: &Path) -> Self {
        let file_system = &*project.file_system;
        let workspace = Workspace::around(file_system, folder);
        project.watch(&workspace.folder.join(FILE));
        let entries = read_toml(file_system, &workspace.folder, FILE).and_then(|mut table| {
            let packages = table.remove("package").ok_or("it names no package")?;
            packages.try_into().map_err(|error| error.to_string())
        });
        Self {
            file_system,
            workspace,
            entries,
        }
    }

    /// The folder of one of `user`'s dependencies, and whether that is the author's own.
    pub fn find(&self, user: &Package, declared: &Dependency) -> Result<(PathBuf, bool), String> {
        let entries = (self.entries.as_ref())
            .map_err(|problem| format!("needs {FILE} ({problem}): {ADVICE}"))?;
        let users = entries.iter().filter(|entry| {
            entry.name == user.name() && entry.version.to_string() == user.version()
        });
        let named = Vec::from_iter(users.flat_map(|entry| &entry.dependencies));
        let wanted = declared
            .version
            .as_ref()
            .and_then(|version| semver::VersionReq::parse(version).ok());
        let entry = entries.iter().find(|entry| {
            entry.name == declared.package
                && named.iter().any(|written| entry.is_named(written))
                && wanted
                    .as_ref()
                    .is_none_or(|wanted| wanted.matches(&entry.version))
        });
        let entry = entry.ok_or(format!("is not in {FILE}: {ADVICE}"))?;
        let found = match &entry.source {
            None => self.patched(entry).map(|folder| (folder, true)),
            Some(source) => self.fetched(entry, source).map(|folder| (folder, false)),
        };
        found.ok_or(format!("has not been downloaded: {ADVICE}"))
    }

    /// Where a `[patch]` puts the package.
    fn patched(&self, entry: &Entry) -> Option<PathBuf> {
        let sources = self.workspace.get(&["patch"])?.as_table()?.values();
        sources
            .filter_map(toml::Value::as_table)
            .flatten()
            .find_map(|(key, patch)| {
                let name = patch
                    .get("package")
                    .and_then(toml::Value::as_str)
                    .unwrap_or(key);
                let path = patch.get("path")?.as_str().filter(|_| name == entry.name)?;
                Some(self.workspace.folder.join(path))
            })
    }

    fn fetched(&self, entry: &Entry, source: &str) -> Option<PathBuf> {
        let home = self.file_system.cargo_home();
        let folders_in = |folder: &Path| self.file_system.folders_in(folder);
        let versioned = format!("{}-{}", entry.name, entry.version);
        let vendor = self.workspace.folder.join("vendor");
        let mut candidates = vec![vendor.join(&versioned), vendor.join(&entry.name)];
        match source
            .strip_prefix("git+")
            .and_then(|address| address.rsplit_once('#'))
        {
            Some((_, commit)) => {
                let repositories = folders_in(&home.join("git/checkouts"));
                let checkouts = repositories
                    .iter()
                    .flat_map(|repository| folders_in(repository));
                let is_commit = |checkout: &PathBuf| {
                    checkout
                        .file_name()
                        .is_some_and(|short| commit.starts_with(&*short.to_string_lossy()))
                };
                let mut level = Vec::from_iter(checkouts.filter(is_commit));
                for _ in 0..MAX_REPOSITORY_DEPTH {
                    let below = level.iter().flat_map(|folder| folders_in(folder)).collect();
                    candidates.append(&mut level);
                    level = below;
                }
            }
            None => {
                // A registry's folder starts with the name of its host, unless a mirror stands in.
                let host = source
                    .split('/')
                    .nth(2)
                    .unwrap_or_default()
                    .replace("github.com", "index.crates.io");
                let mut registries = folders_in(&home.join("registry/src"));
                registries.sort_by_key(|registry| {
                    !registry
                        .file_name()
                        .is_some_and(|name| name.to_string_lossy().starts_with(&host))
                });
                candidates.extend(registries.iter().map(|registry| registry.join(&versioned)));
            }
        }
        let is_it = |package: Package| {
            package.name() == entry.name && package.version() == entry.version.to_string()
        };
        candidates
            .into_iter()
            .find(|folder| Package::open(self.file_system, folder, false).is_ok_and(is_it))
    }
}
