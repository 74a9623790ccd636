//! Asks rustc about a project, for the borrow checker that we do not have.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use crate::{Project, SDK_FILES};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RustcVerdict {
    NotInstalled,
    /// With its warnings.
    Accepted(String),
    Rejected(String),
}

/// Runs rustc itself. Cargo would run the project's build script.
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
    let sdk = rustc(scratch.path(), "x4k_sdk")
        .args(["--cap-lints=allow", "src/lib.rs"])
        .output();
    let output = match sdk {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Ok(RustcVerdict::NotInstalled);
        }
        Ok(output) if output.status.success() => rustc(scratch.path(), "game")
            .args([
                "--extern",
                "x4k_sdk=libx4k_sdk.rmeta",
                "--remap-path-prefix",
            ])
            .arg(format!("{}=", folder.display()))
            .arg(folder.join(project.root_file()))
            .env("CARGO_MANIFEST_DIR", folder)
            .output()?,
        failed => failed?,
    };
    let report = String::from_utf8_lossy(&output.stderr).into_owned();
    Ok(if output.status.success() {
        RustcVerdict::Accepted(report)
    } else {
        RustcVerdict::Rejected(report)
    })
}

/// It runs outside the project, where no `rust-toolchain.toml` can choose the program.
fn rustc(scratch: &Path, crate_name: &str) -> Command {
    let mut command = Command::new("rustc");
    command.current_dir(scratch);
    command.args([
        "--edition=2024",
        "--crate-type=lib",
        "--emit=metadata",
        "--crate-name",
        crate_name,
    ]);
    command
}
