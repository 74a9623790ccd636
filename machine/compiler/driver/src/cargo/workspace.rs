//! The workspace around a package: what its members inherit, and where its lock file is.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::{read_toml, value_at};
use crate::file_system::FileSystem;
use crate::project::MANIFEST;

pub(crate) struct Workspace {
    pub folder: PathBuf,
    manifest: Table,
}

impl Workspace {
    /// That of the package in `folder`, which may be a workspace by itself.
    pub fn around(file_system: &dyn FileSystem, folder: &Path) -> Self {
        let open = |folder: &Path| {
            let manifest = read_toml(file_system, folder, MANIFEST).unwrap_or_default();
            Self {
                folder: folder.to_owned(),
                manifest,
            }
        };
        let own = open(folder);
        if let Some(root) = own.get(&["package", "workspace"]).and_then(Value::as_str) {
            return open(&folder.join(root));
        }
        let excludes = |root: &Self| {
            let mut excluded = super::strings(root.get(&["workspace", "exclude"]));
            excluded.any(|path| folder.starts_with(root.folder.join(path)))
        };
        let mut roots = folder.ancestors().map(open);
        roots
            .find(|root| root.manifest.contains_key("workspace") && !excludes(root))
            .unwrap_or(own)
    }

    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        value_at(&self.manifest, keys)
    }

    /// A text of `[workspace.package]`.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(&["workspace", "package", key])?.as_str()
    }
}

/// Whether a value is written `{ workspace = true }`.
pub fn is_inherited(value: &Value) -> bool {
    value.get("workspace").and_then(Value::as_bool) == Some(true)
}
