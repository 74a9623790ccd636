//! The crates that go into a WebAssembly module.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use xshell::{Shell, cmd};

use super::TARGET;

pub struct Crate {
    pub name: String,
    pub folder: PathBuf,
    pub is_ours: bool,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    source: Option<String>,
    manifest_path: PathBuf,
}

/// Each as `name vVERSION [features]`. Cargo knows them without the target's toolchain.
pub fn versions(shell: &Shell, package: &str) -> Result<BTreeSet<String>> {
    let tree = cmd!(
        shell,
        "cargo tree --locked --package {package} --target {TARGET}"
    )
    .args([
        "--edges",
        "normal,no-proc-macro",
        "--prefix",
        "none",
        "--format",
        "[{f}] {p}",
    ])
    .read()?;
    let describe = |line: &str| {
        // The words after these three are a folder on this machine.
        let mut words = line.split(' ');
        let (features, name, version) = (words.next()?, words.next()?, words.next()?);
        Some(format!("{name} {version} {features}"))
    };
    Ok(tree.lines().filter_map(describe).collect())
}

pub fn of(shell: &Shell, package: &str) -> Result<Vec<Crate>> {
    let versions = versions(shell, package)?;
    let metadata = cmd!(
        shell,
        "cargo metadata --locked --format-version 1 --filter-platform {TARGET}"
    )
    .read()?;
    let Metadata { packages } = serde_json::from_str(&metadata)?;
    let is_linked = |package: &Package| {
        let start = format!("{} v{} ", package.name, package.version);
        versions.iter().any(|line| line.starts_with(&start))
    };
    let describe = |package: Package| Crate {
        name: package.name,
        folder: package.manifest_path.with_file_name(""),
        is_ours: package.source.is_none(),
    };
    Ok(packages
        .into_iter()
        .filter(is_linked)
        .map(describe)
        .collect())
}
