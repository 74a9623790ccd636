//! Running other programs.

use std::env;
use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::workspace;

/// A shell at the root of the workspace.
pub fn shell() -> Result<Shell> {
    let shell = Shell::new()?;
    shell.change_dir(workspace("").canonicalize()?);
    Ok(shell)
}

/// Installs those that are missing. `names` may use the lists of scripts/setup.sh.
pub fn need_packages(names: &str) -> Result<()> {
    let shell = shell()?;
    let script = format!(". scripts/setup.sh && need_packages {names}");
    Ok(cmd!(shell, "sh -c {script}").quiet().run()?)
}

/// Where `cargo` builds, when it is run in `shell`.
pub fn target_folder(shell: &Shell) -> PathBuf {
    let folder = env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    shell.current_dir().join(folder)
}

/// Builds the `x4k` command as `./run` does, and returns its path.
pub fn release_command(shell: &Shell) -> Result<PathBuf> {
    need_packages("$BUILD_PACKAGES")?;
    cmd!(shell, "cargo build --release --locked -p x4k").run()?;
    Ok(target_folder(shell).join("release/x4k"))
}
