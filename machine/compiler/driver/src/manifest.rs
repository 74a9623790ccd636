//! What x4k reads of a project's `Cargo.toml`.

use serde::Deserialize;
use x4k_cart::{Label, decode_text_strictly};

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

    pub fn has_id(&self) -> bool {
        self.package.metadata.x4k.id.is_some()
    }

    pub fn uses_sdk(&self) -> bool {
        self.dependencies.contains_key("x4k-sdk") || self.dependencies.contains_key("x4k_sdk")
    }

    pub fn root_file(&self) -> &str {
        self.lib.path.as_deref().unwrap_or("src/lib.rs")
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
