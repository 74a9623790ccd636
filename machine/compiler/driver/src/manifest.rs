//! What x4k reads of a project's `Cargo.toml`.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use x4k_cart::{Label, decode_text_strictly};

use crate::cargo::{LIBRARY_ROOT, Workspace};
use crate::file_system::FileSystem;

const MAX_BYTES: usize = 1 << 20;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Manifest {
    package: Package,
    lib: Library,
    dependencies: toml::Table,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Package {
    name: String,
    /// A table, where it comes from a workspace.
    description: Option<toml::Value>,
    metadata: Metadata,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Metadata {
    x4k: Game,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Game {
    id: Option<String>,
    title: Option<String>,
    description: Option<String>,
    controls: String,
    /// Folders outside the package that its files may be in.
    shared: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Library {
    path: Option<String>,
}

impl Manifest {
    pub fn parse(file: &[u8]) -> Result<Self, String> {
        if file.len() > MAX_BYTES {
            return Err("the manifest is over the limit of 1 MiB".into());
        }
        let text = decode_text_strictly(file).map_err(|error| error.to_string())?;
        let manifest: Self = toml::from_str(&text).map_err(|error| error.to_string())?;
        let label = manifest.label();
        if label.id.is_empty() {
            Err("a game needs a `name` under [package], and an `id` that is not empty".into())
        } else if !label.is_within_limits() {
            Err(format!(
                "each text in [package.metadata.x4k] may have {} bytes",
                Label::MAX_TEXT
            ))
        } else {
            Ok(manifest)
        }
    }

    /// One that only respells the package's name does not count: `x4k new` once wrote those.
    pub fn has_id(&self) -> bool {
        let plain = |text: &str| {
            text.to_lowercase()
                .replace(|c: char| !c.is_ascii_alphanumeric(), "")
        };
        (self.package.metadata.x4k.id.as_ref())
            .is_some_and(|id| plain(id) != plain(&self.package.name))
    }

    pub fn uses_sdk(&self) -> bool {
        self.dependencies.contains_key("x4k-sdk") || self.dependencies.contains_key("x4k_sdk")
    }

    /// The library, unless only `src/main.rs` can have the game's `main`.
    pub fn root_file(&self, file_system: &dyn FileSystem, folder: &Path) -> &str {
        const BINARY_ROOT: &str = "src/main.rs";
        let library = self.lib.path.as_deref().unwrap_or(LIBRARY_ROOT);
        let has_main = |text: Vec<u8>| {
            String::from_utf8_lossy(&text)
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|word| word == "main")
        };
        let is_binary = file_system.is_file(&folder.join(BINARY_ROOT))
            && !file_system
                .read_within(folder, &[], library)
                .is_ok_and(has_main);
        if is_binary { BINARY_ROOT } else { library }
    }

    /// Takes the description from the workspace, if the package in `folder` says so.
    pub fn inherit(&mut self, file_system: &dyn FileSystem, folder: &Path) {
        if self
            .package
            .description
            .as_ref()
            .is_some_and(toml::Value::is_table)
        {
            self.package.description = Workspace::around(file_system, folder)
                .text("description")
                .map(Into::into);
        }
    }

    /// The shared folders of the package in `folder`. So that a stranger's game cannot take in
    /// private files, none may hold the package or be hidden.
    pub fn shared_folders(
        &self,
        file_system: &dyn FileSystem,
        folder: &Path,
    ) -> Result<Vec<PathBuf>, String> {
        let find = |written: &String| {
            let real = file_system
                .canonicalize(&folder.join(written))
                .map_err(|cause| format!("cannot find the shared folder `{written}`: {cause}"))?;
            let common = real
                .components()
                .zip(folder.components())
                .take_while(|(a, b)| a == b)
                .count();
            let is_hidden = real
                .iter()
                .skip(common)
                .any(|name| name.to_string_lossy().starts_with('.'));
            if Path::new(written).has_root() || folder.starts_with(&real) || is_hidden {
                return Err(format!(
                    "`{written}` cannot be shared: give a relative path to a folder that is not hidden and does not hold the game"
                ));
            }
            Ok(real)
        };
        self.package.metadata.x4k.shared.iter().map(find).collect()
    }

    pub fn label(&self) -> Label {
        let Package {
            name,
            description,
            metadata: Metadata { x4k: game },
        } = &self.package;
        let description = game
            .description
            .as_deref()
            .or(description.as_ref().and_then(toml::Value::as_str));
        let title = game.title.as_ref().filter(|title| !title.trim().is_empty());
        Label {
            id: game.id.as_ref().unwrap_or(name).clone(),
            title: title.unwrap_or(name).clone(),
            description: description.unwrap_or_default().to_owned(),
            controls: game.controls.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_label_falls_back_on_the_package() {
        let text = "\u{feff}[package]\r\nname = 'a'\r\ndescription = 'd'\r\n[package.metadata.x4k]\r\ntitle = 'ことば'";
        let label = Manifest::parse(text.as_bytes()).unwrap().label();
        assert_eq!(
            [label.id, label.title, label.description],
            ["a", "ことば", "d"]
        );
    }

    #[test]
    fn a_blank_title_counts_as_none() {
        let text = b"[package]\nname = 'a'\n[package.metadata.x4k]\ntitle = ' '";
        assert_eq!(Manifest::parse(text).unwrap().label().title, "a");
    }

    #[test]
    fn a_misspelt_key_is_named_by_line() {
        let error = Manifest::parse(b"[package]\nname = 'a'\n[package.metadata.x4k]\ntitel = 'b'")
            .unwrap_err();
        assert!(
            error.contains("line 4") && error.contains("titel"),
            "{error}"
        );
    }
}
