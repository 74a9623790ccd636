//! `x4k new`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use x4k_cart::printable;
use x4k_compiler::SDK_FILES;

use super::new_c;
use crate::files::cannot_write;

macro_rules! template_files {
    ($($path:literal),*) => {
        [$(($path, include_bytes!(concat!("../../../../guest/template/", $path)).as_slice())),*]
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

/// Start a game of your own
#[derive(clap::Args)]
#[command(after_help = "Example:\n  x4k new mygame && x4k run mygame --watch")]
pub struct Args {
    /// The project's folder, which also names the game. No file in it is overwritten
    folder: PathBuf,
    /// Write it in C, for Debian's gcc-m68k-linux-gnu, instead of Rust
    #[arg(long)]
    c: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let folder = &self.folder;
        let files = match self.c {
            true => new_c::project_files(),
            false => project_files(&title_of(folder)?),
        };
        // Everything is checked first, so that a refusal leaves nothing half made.
        for (name, _) in &files {
            check_free(folder, Path::new(name))?;
        }
        let mut made = Made::default();
        for (name, contents) in &files {
            let path = folder.join(name);
            made.write(&path, contents)
                .inspect_err(|_| made.undo())
                .with_context(|| cannot_write(&path))?;
        }
        let folder = printable(&folder.display().to_string());
        if self.c {
            tell!("made {folder}; {}", new_c::advice(&as_target(&folder)));
            return Ok(ExitCode::SUCCESS);
        }
        tell!(
            "made {folder}; play it with\n\n  x4k run {} --watch\n",
            as_target(&folder)
        );
        tell!("and then change src/lib.rs or assets/sprites.png while it runs");
        Ok(ExitCode::SUCCESS)
    }
}

/// What this command has created, in order. Half a project would be in the way of a second try.
#[derive(Default)]
struct Made {
    folders: Vec<PathBuf>,
    files: Vec<PathBuf>,
}

impl Made {
    fn write(&mut self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let folders: Vec<_> = path.ancestors().skip(1).collect();
        for folder in folders.into_iter().rev() {
            if !folder.as_os_str().is_empty() && !folder.is_dir() {
                fs::create_dir(folder)?;
                self.folders.push(folder.to_owned());
            }
        }
        let mut file = File::create_new(path)?;
        self.files.push(path.to_owned());
        file.write_all(contents)
    }

    /// A folder that something else has been put in stays. The error to tell is the write's.
    fn undo(&self) {
        for file in &self.files {
            let _ = fs::remove_file(file);
        }
        for folder in self.folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

fn title_of(folder: &Path) -> Result<String> {
    let real = (folder.canonicalize())
        .or_else(|_| std::path::absolute(folder))
        .with_context(|| cannot_write(folder))?;
    let name = real.file_name().unwrap_or("game".as_ref());
    Ok(name.to_string_lossy().into_owned())
}

fn check_free(folder: &Path, name: &Path) -> Result<()> {
    for (depth, part) in name.ancestors().enumerate() {
        let path = folder.join(part);
        let is_usable_folder = depth > 0 && path.is_dir();
        if path.symlink_metadata().is_ok() && !is_usable_folder {
            bail!("{} already exists; nothing was written", path.display());
        }
    }
    Ok(())
}

/// A folder as a shell argument that cannot be taken for a bundled game or an option.
fn as_target(folder: &str) -> String {
    let prefix = if folder.starts_with(['/', '.']) {
        ""
    } else {
        "./"
    };
    let is_plain = |character: char| character.is_alphanumeric() || "/._-".contains(character);
    match folder.chars().all(is_plain) {
        true => format!("{prefix}{folder}"),
        false => format!("'{prefix}{}'", folder.replace('\'', r"'\''")),
    }
}

fn project_files(title: &str) -> Vec<(String, Vec<u8>)> {
    let written = [
        ("Cargo.toml", manifest(title)),
        (".gitignore", "/target\n*.x4k\n".to_owned()),
        ("sdk/Cargo.toml", SDK_MANIFEST.to_owned()),
    ];
    let written = written.map(|(name, text)| (name.to_owned(), text.into_bytes()));
    let copied = TEMPLATE.map(|(name, contents)| (name.to_owned(), contents.to_vec()));
    let sdk = (SDK_FILES.iter()).map(|(name, contents)| (format!("sdk/{name}"), contents.to_vec()));
    written.into_iter().chain(copied).chain(sdk).collect()
}

fn manifest(title: &str) -> String {
    let name = package_name(title);
    let (id, title) = (unique_id(&name), toml::Value::from(title));
    format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = "2024"

[package.metadata.x4k]
title = {title}
# Saves are kept under the id, so leave it as it is once people play.
id = "{id}"
controls = "Left and right move; Start pauses"

[lib]
doctest = false

[dependencies]
x4k-sdk = {{ path = "sdk" }}

# Its own workspace, so that it builds inside any other.
[workspace]
"#
    )
}

/// Saves are kept under the id, and many projects have the same name.
fn unique_id(name: &str) -> String {
    format!("{name}-{:016x}", fastrand::u64(..))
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
            let manifest: toml::Table = manifest(title).parse().unwrap();
            let package = &manifest["package"];
            assert_eq!(package["name"].as_str(), Some(name));
            assert_eq!(package["metadata"]["x4k"]["title"].as_str(), Some(title));
        }
    }

    #[test]
    fn the_suggested_command_can_be_pasted() {
        assert_eq!(as_target("tsh"), "./tsh");
        assert_eq!(as_target("/a/it's mine"), r"'/a/it'\''s mine'");
    }
}
