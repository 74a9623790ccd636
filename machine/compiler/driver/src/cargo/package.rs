//! What a manifest says of a package's library, its features and its dependencies.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use toml::{Table, Value};
use x4k_frontend::Edition;

use super::workspace::{Workspace, is_inherited};
use super::{LIBRARY_ROOT, SDK_NAME, read_toml, strings, value_at};
use crate::file_system::FileSystem;
use crate::project::MANIFEST;

/// The name of the target in `[target.NAME.dependencies]`.
const TARGET: &str = "m68k-unknown-none-elf";

pub struct Package {
    /// Canonical.
    pub folder: PathBuf,
    /// It is named by a path, and did not come from a registry or from git.
    pub is_local: bool,
    /// Those for the console. Tests' and build scripts' are left out.
    pub dependencies: Vec<Dependency>,
    /// With what `[package]` inherits filled in.
    manifest: Table,
    has_build_file: bool,
}

pub struct Dependency {
    /// What the manifest calls it.
    pub key: String,
    pub package: String,
    pub path: Option<PathBuf>,
    pub version: Option<String>,
    /// With `default`, unless that is turned off.
    pub features: Vec<String>,
    pub is_optional: bool,
}

impl Dependency {
    /// `base` is the folder that a path starts from.
    fn read(key: &str, written: &Value, base: &Path) -> Self {
        let text = |key| written.get(key).and_then(Value::as_str);
        let flag = |key| written.get(key).and_then(Value::as_bool);
        let has_defaults = flag("default-features").or(flag("default_features")) != Some(false);
        let features = strings(written.get("features")).chain(has_defaults.then_some("default"));
        Self {
            key: key.to_owned(),
            package: text("package").unwrap_or(key).to_owned(),
            path: text("path").map(|path| base.join(path)),
            version: written.as_str().or(text("version")).map(str::to_owned),
            features: features.map(str::to_owned).collect(),
            is_optional: flag("optional") == Some(true),
        }
    }

    /// A member adds features to the workspace's declaration, and says whether it is optional.
    fn inherit(key: &str, written: &Value, workspace: &Workspace) -> Self {
        let shared = workspace.get(&["workspace", "dependencies", key]);
        let mut dependency = Self::read(key, shared.unwrap_or(written), &workspace.folder);
        let flag = |key| written.get(key).and_then(Value::as_bool) == Some(true);
        let features =
            strings(written.get("features")).chain(flag("default-features").then_some("default"));
        dependency.features.extend(features.map(str::to_owned));
        dependency.is_optional = flag("optional");
        dependency
    }

    /// Whichever copy of the SDK a project carries, ours is compiled.
    pub fn is_sdk(&self) -> bool {
        self.package.replace('-', "_") == SDK_NAME
    }
}

impl Package {
    pub fn open(
        file_system: &dyn FileSystem,
        folder: &Path,
        is_local: bool,
    ) -> Result<Self, String> {
        let mut manifest = read_toml(file_system, folder, MANIFEST)?;
        let workspace = LazyCell::new(|| Workspace::around(file_system, folder));
        let fields = manifest.get_mut("package").and_then(Value::as_table_mut);
        for (key, value) in fields
            .into_iter()
            .flatten()
            .filter(|(_, value)| is_inherited(value))
        {
            if let Some(shared) = workspace.get(&["workspace", "package", key]) {
                *value = shared.clone();
            }
        }
        let targets = manifest
            .get("target")
            .and_then(Value::as_table)
            .into_iter()
            .flatten();
        let targets = targets.filter(|(name, _)| *name == TARGET || x4k_frontend::target_has(name));
        let tables = [manifest.get("dependencies")]
            .into_iter()
            .chain(targets.map(|(_, table)| table.get("dependencies")));
        let read = |(key, written): (&String, &Value)| match is_inherited(written) {
            true => Dependency::inherit(key, written, &workspace),
            false => Dependency::read(key, written, folder),
        };
        Ok(Self {
            folder: folder.to_owned(),
            is_local,
            dependencies: tables
                .flatten()
                .filter_map(Value::as_table)
                .flatten()
                .map(read)
                .collect(),
            manifest,
            has_build_file: file_system.is_file(&folder.join("build.rs")),
        })
    }

    fn text(&self, keys: &[&str]) -> Option<&str> {
        value_at(&self.manifest, keys)?.as_str()
    }

    pub fn name(&self) -> &str {
        self.text(&["package", "name"]).unwrap_or_default()
    }

    pub fn version(&self) -> &str {
        self.text(&["package", "version"]).unwrap_or("0.0.0")
    }

    pub fn crate_name(&self) -> String {
        self.text(&["lib", "name"])
            .unwrap_or(self.name())
            .replace('-', "_")
    }

    pub fn library_root(&self) -> &str {
        self.text(&["lib", "path"]).unwrap_or(LIBRARY_ROOT)
    }

    pub fn edition(&self) -> Option<Edition> {
        Some(match self.text(&["package", "edition"])? {
            "2015" => Edition::Rust2015,
            "2018" => Edition::Rust2018,
            "2021" => Edition::Rust2021,
            _ => Edition::Rust2024,
        })
    }

    /// What a feature turns on, if the package declares it.
    pub fn feature(&self, name: &str) -> Option<Vec<String>> {
        let list = value_at(&self.manifest, &["features", name])?;
        Some(strings(Some(list)).map(str::to_owned).collect())
    }

    /// An optional dependency is a feature too, unless some feature names it with `dep:`.
    pub fn is_implicit_feature(&self, key: &str) -> bool {
        let features = self
            .manifest
            .get("features")
            .and_then(Value::as_table)
            .into_iter()
            .flatten();
        let mut named = features.flat_map(|(_, list)| strings(Some(list)));
        self.dependencies
            .iter()
            .any(|own| own.key == key && own.is_optional)
            && !named.any(|entry| entry.strip_prefix("dep:") == Some(key))
    }

    pub fn is_procedural(&self) -> bool {
        let is_set = |key| value_at(&self.manifest, &["lib", key]).and_then(Value::as_bool);
        is_set("proc-macro").or(is_set("proc_macro")) == Some(true)
    }

    /// What x4k leaves undone of this package.
    pub fn caveat(&self) -> Option<String> {
        let has_script = match value_at(&self.manifest, &["package", "build"]) {
            Some(written) => written.as_bool() != Some(false),
            None => self.has_build_file,
        };
        let what = match (self.is_procedural(), has_script) {
            (true, _) => "procedural macros",
            (_, true) => "a build script",
            _ => return None,
        };
        Some(format!(
            "`{}` has {what}, which x4k never runs",
            self.name()
        ))
    }

    /// Those of Cargo's variables that are the same on every machine.
    pub fn variables(&self) -> Vec<(String, String)> {
        let field = |key| self.text(&["package", key]).unwrap_or_default().to_owned();
        let mut numbers = self.version().split(['.', '-', '+']).map(str::to_owned);
        let mut number = || numbers.next().unwrap_or_default();
        let variables = [
            ("CRATE_NAME", self.crate_name()),
            ("PKG_NAME", field("name")),
            ("PKG_DESCRIPTION", field("description")),
            ("PKG_VERSION", self.version().to_owned()),
            ("PKG_VERSION_MAJOR", number()),
            ("PKG_VERSION_MINOR", number()),
            ("PKG_VERSION_PATCH", number()),
            (
                "PKG_AUTHORS",
                Vec::from_iter(strings(value_at(&self.manifest, &["package", "authors"])))
                    .join(":"),
            ),
        ];
        variables
            .map(|(name, value)| (format!("CARGO_{name}"), value))
            .into()
    }
}
