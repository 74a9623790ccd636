//! What the built player was made from, so that it can be found stale without building it again.
//!
//! The list has a line for each crate, and a checksum for each file that the build read. A new Rust
//! or TypeScript file takes part only once one of those changes to name it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::Shell;

use super::{BUILT, CARGO_CONFIG, PACKAGE, PAGE, crates, notices};
use crate::tools::shell;
use crate::workspace;

pub const LIST: &str = "sources.txt";

const FILE: &str = "file ";

/// `dep_info` is Cargo's list of the files that it read.
pub fn list(shell: &Shell, dep_info: &Path) -> Result<String> {
    let root = fs::canonicalize(workspace(""))?;
    let rule = fs::read_to_string(dep_info)?.replace("\\ ", "\0");
    let mut files = Vec::from_iter(
        rule.split_whitespace()
            .skip(1)
            .map(|path| PathBuf::from(path.replace('\0', " "))),
    );
    files.push(workspace(PAGE).join("package.json"));
    files.extend(
        [
            CARGO_CONFIG,
            "machine/hosts/package-lock.json",
            notices::OWN_LICENCE,
            notices::FONT_LICENCE,
            notices::FIRMWARE_FONTS,
            notices::OTHER_CRATES,
        ]
        .map(workspace),
    );
    for folder in [&format!("{PAGE}/src"), "xtask/src/web"] {
        for entry in walkdir::WalkDir::new(workspace(folder)) {
            files.push(entry?.into_path());
        }
    }
    let mut names = BTreeSet::new();
    for file in files.iter().filter(|file| file.is_file()) {
        let name = fs::canonicalize(file)?
            .strip_prefix(&root)?
            .display()
            .to_string();
        names.insert(name.replace('\\', "/"));
    }
    Ok(lines(shell, names.iter().map(String::as_str))?.join("\n") + "\n")
}

fn lines<'a>(shell: &Shell, files: impl Iterator<Item = &'a str>) -> Result<Vec<String>> {
    let describe = |name: &str| {
        let mut contents = fs::read(workspace(name)).unwrap_or_default();
        // A checkout on Windows may have added them.
        contents.retain(|&byte| byte != b'\r');
        format!("{FILE}{name} {:08x}", crc32fast::hash(&contents))
    };
    let crates = crates::versions(shell, PACKAGE)?
        .into_iter()
        .map(|it| format!("crate {it}"));
    Ok(crates.chain(files.map(describe)).collect())
}

/// The lines that would now differ from those of a list.
fn changes(list: &str) -> Result<Vec<String>> {
    let files =
        (list.lines()).filter_map(|line| Some(line.strip_prefix(FILE)?.rsplit_once(' ')?.0));
    let mut lines = lines(&shell()?, files)?;
    lines.retain(|line| !list.lines().any(|old| old == line));
    Ok(lines)
}

pub fn check() -> Result<()> {
    let list = fs::read_to_string(workspace(BUILT).join(LIST)).context("there is no web player")?;
    let changes = changes(&list)?;
    ensure!(
        changes.is_empty(),
        "the web player is stale: run `cargo xtask web`. These have changed:\n  {}",
        changes.join("\n  ")
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_web_player_is_what_its_sources_build() {
        check().unwrap();
    }

    #[test]
    fn a_changed_file_and_a_changed_crate_are_named() {
        let files = ["LICENSE-MIT", "roms/firmware.x4f"];
        let mut list = lines(&shell().unwrap(), files.into_iter()).unwrap();
        assert_eq!(changes(&list.join("\n")).unwrap(), [""; 0]);
        let changed = [list.remove(0), list.pop().unwrap()];
        list.push("file roms/firmware.x4f 00000000".into());
        assert_eq!(changes(&list.join("\n")).unwrap(), changed);
    }
}
