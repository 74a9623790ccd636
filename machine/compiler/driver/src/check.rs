//! Asks rustc about a project, for the borrow checker that we do not have.

use std::process::Command;
use std::{fs, io};

use x4k_frontend::{CrateId, Edition};

use crate::cargo::{Crates, LIBRARY_ROOT};
use crate::{Project, SDK_FILES};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RustcVerdict {
    NotInstalled,
    /// With its warnings.
    Accepted(String),
    Rejected(String),
}

/// Runs rustc itself, on each crate in turn. Cargo would run build scripts and procedural macros.
pub fn check_with_rustc(project: &Project) -> io::Result<RustcVerdict> {
    let folder = project
        .folder()
        .ok_or(io::Error::other("the project is not on disk"))?;
    let scratch = tempfile::tempdir()?;
    for (name, contents) in SDK_FILES {
        let path = scratch.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(scratch.path()))?;
        fs::write(path, contents)?;
    }
    let crates = Crates::of(project);
    let (mut built, mut report) = (Vec::new(), String::new());
    for krate in crates.graph.in_order().into_iter().skip(1) {
        let sdk = (krate == crates.sdk).then_some((scratch.path(), LIBRARY_ROOT));
        let Some((home, root)) = sdk.or_else(|| crates.location(project, krate)) else {
            continue;
        };
        let mut command = rustc(&crates, krate, &built);
        // Outside the project, no `rust-toolchain.toml` can choose the program.
        command
            .current_dir(scratch.path())
            .env("CARGO_MANIFEST_DIR", home);
        command
            .arg("--remap-path-prefix")
            .arg(format!("{}=", folder.display()));
        let output = match command.arg(home.join(root)).output() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(RustcVerdict::NotInstalled);
            }
            output => output?,
        };
        report += &String::from_utf8_lossy(&output.stderr);
        if !output.status.success() {
            return Ok(RustcVerdict::Rejected(report));
        }
        built.push(krate);
    }
    Ok(RustcVerdict::Accepted(report))
}

/// The command for one crate, once those that are `built` lie in its folder.
fn rustc(crates: &Crates, id: CrateId, built: &[CrateId]) -> Command {
    let file = |id: CrateId| format!("lib{}-{}.rmeta", crate_name(crates, id), id.0);
    let (krate, mut command) = (&crates.graph[id], Command::new("rustc"));
    let edition = match krate.edition {
        Edition::Rust2015 => "2015",
        Edition::Rust2018 => "2018",
        Edition::Rust2021 => "2021",
        Edition::Rust2024 => "2024",
    };
    command.args([
        "--crate-type=lib",
        "-L.",
        "--edition",
        edition,
        "--crate-name",
        &crate_name(crates, id),
    ]);
    command.args([
        format!("--emit=metadata={}", file(id)),
        format!("-Cmetadata={}", id.0),
    ]);
    command
        .args((id != CrateId::MAIN).then_some("--cap-lints=allow"))
        .envs(krate.env.iter().cloned());
    for (name, value) in &krate.cfg {
        command.arg("--cfg").arg(
            value
                .as_ref()
                .map_or(name.clone(), |value| format!("{name}={value:?}")),
        );
    }
    for (name, dependency) in krate
        .dependencies
        .iter()
        .filter(|(_, other)| built.contains(other))
    {
        command
            .arg("--extern")
            .arg(format!("{name}={}", file(*dependency)));
    }
    command
}

/// rustc takes only letters, digits and `_`.
fn crate_name(crates: &Crates, id: CrateId) -> String {
    crates.graph[id]
        .name
        .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}
