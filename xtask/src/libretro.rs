//! Builds the libretro core, under the name that frontends look for.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

use anyhow::Result;
use xshell::cmd;

use crate::tools::{shell, target_folder};

pub fn build() -> Result<()> {
    let shell = shell()?;
    cmd!(shell, "cargo build --release --locked -p x4k-libretro").run()?;
    let target = target_folder(&shell);
    let folder = shell.create_dir(target.join("libretro"))?;
    let name = format!("x4k_libretro{DLL_SUFFIX}");
    let core = folder.join(&name);
    shell.copy_file(target.join(format!("release/{DLL_PREFIX}{name}")), &core)?;
    shell.copy_file("machine/hosts/libretro/x4k_libretro.info", &folder)?;
    println!("{}", core.display());
    Ok(())
}
