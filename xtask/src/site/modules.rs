//! The site's WebAssembly modules, packed as the player is.

use std::path::Path;

use anyhow::Result;
use xshell::Shell;

use super::is_stale;
use crate::web::{crates, notices, pack, wasm_folder, wasm_rustc};

const PACKAGE: &str = "x4k-studio";
const CARGO_CONFIG: &str = "machine/hosts/studio/build.toml";
/// Each with its stack in MiB. The driver's stack.rs counts on 16.
const MODULES: [(&str, usize); 3] = [("compiler", 16), ("exporter", 16), ("modes", 1)];

pub fn build(shell: &Shell, site: &Path) -> Result<()> {
    let crates = crates::of(shell, PACKAGE)?;
    for (name, stack) in MODULES {
        wasm_rustc(shell, PACKAGE, &crates)?
            .args(["--config", CARGO_CONFIG, "--features", "modules"])
            .args(["--example", name, "--"])
            .arg(format!("-Clink-arg=-zstack-size={}", stack << 20))
            .run()?;
        let module = wasm_folder(shell).join(format!("examples/{name}.wasm"));
        let packed = site.join(format!("{name}.wasm.xz"));
        if is_stale(&packed, [&module]) {
            shell.write_file(packed, pack(shell, &module)?)?;
        }
    }
    shell.write_file(
        site.join("modules-notices.txt"),
        notices::of(shell, &crates)?,
    )?;
    Ok(())
}
