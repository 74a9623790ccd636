//! The files of a new project, for `x4k new` and the studio.

use x4k_cart::Label;

use crate::SDK_FILES;
use crate::project::MANIFEST;

macro_rules! template_files {
    ($($path:literal),*) => {
        [$(($path, include_bytes!(concat!("../../../guest/template/", $path)).as_slice())),*]
    };
}

const TEMPLATE: [(&str, &[u8]); 5] = template_files!(
    "README.md",
    "assets/sprites.png",
    "assets/theme.mml",
    "src/lib.rs",
    "src/rules.rs"
);

const SDK_MANIFEST: &str = concat!(
    "[package]\nname = \"x4k-sdk\"\nversion = \"",
    env!("CARGO_PKG_VERSION"),
    "\"\nedition = \"2024\"\nlicense = \"",
    env!("CARGO_PKG_LICENSE"),
    "\"\n"
);

/// Names that cargo or rustc keep for themselves, or that the SDK has.
const TAKEN_NAMES: [&str; 6] = ["alloc", "core", "proc-macro", "std", "test", "x4k-sdk"];

/// A file's path from the project's folder, and its contents.
pub type File = (String, Vec<u8>);

/// The game that every project starts as. Saves are kept under a game's id, and many projects have
/// the same name, so `salt` goes into the id: give a random number.
pub fn template(title: &str, salt: u64) -> Vec<File> {
    let manifest = manifest(&Label {
        id: format!("{}-{salt:016x}", package_name(title)),
        title: title.to_owned(),
        description: String::new(),
        controls: "Left and right move; Start pauses".to_owned(),
    });
    let files = [(MANIFEST, manifest.as_bytes())]
        .into_iter()
        .chain(TEMPLATE);
    (files.map(|(name, contents)| (name.to_owned(), contents.to_vec()))).collect()
}

/// What cargo, git and editors need beside a game, and x4k does not: chiefly a copy of the SDK.
pub fn tooling() -> Vec<File> {
    let written = [
        (".gitignore", "/target\n*.x4k\n"),
        ("sdk/Cargo.toml", SDK_MANIFEST),
    ];
    let written = written.map(|(name, text)| (name.to_owned(), text.into()));
    let sdk = (SDK_FILES.iter()).map(|(name, contents)| (format!("sdk/{name}"), contents.to_vec()));
    written.into_iter().chain(sdk).collect()
}

/// The `Cargo.toml` of a game that stands alone, with the [`tooling`] beside it.
pub fn manifest(label: &Label) -> String {
    let name = package_name(&label.title);
    let entry = |key: &str, text: &str| match text {
        "" => String::new(),
        _ => format!("{key} = {}\n", toml::Value::from(text)),
    };
    let (title, id) = (entry("title", &label.title), entry("id", &label.id));
    let description = entry("description", &label.description);
    let controls = entry("controls", &label.controls);
    format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = "2024"

[package.metadata.x4k]
{title}{description}# Saves are kept under the id, so leave it as it is once people play.
{id}{controls}
[lib]
doctest = false

[dependencies]
x4k-sdk = {{ path = "sdk" }}

# Its own workspace, so that it builds inside any other.
[workspace]
"#
    )
}

/// Whether a file is named as one of licences or credits, which a game's exports should carry.
pub fn is_notice(path: &str) -> bool {
    let name = path
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(path)
        .to_uppercase();
    let is_text = !name.contains('.') || name.ends_with(".TXT") || name.ends_with(".MD");
    is_text
        && ["LICENSE", "LICENCE", "NOTICE", "CREDITS"]
            .iter()
            .any(|it| name.starts_with(it))
}

/// The nearest name that cargo accepts.
fn package_name(title: &str) -> String {
    let words = title.split(|character: char| !character.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let name = words.join("-").to_ascii_lowercase();
    match name.chars().next() {
        None => "game".to_owned(),
        Some('0'..='9') => format!("game-{name}"),
        _ if TAKEN_NAMES.contains(&name.as_str()) => format!("{name}-game"),
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_folder_name_makes_a_valid_manifest() {
        for (title, name) in [
            ("My Game!", "my-game"),
            ("2048", "game-2048"),
            ("ゲーム", "game"),
            ("test", "test-game"),
            ("a\"b\\\n[c]", "a-b-c"),
        ] {
            let manifest: toml::Table = toml::from_slice(&template(title, 0)[0].1).unwrap();
            let package = &manifest["package"];
            assert_eq!(package["name"].as_str(), Some(name));
            assert_eq!(package["metadata"]["x4k"]["title"].as_str(), Some(title));
        }
    }
}
