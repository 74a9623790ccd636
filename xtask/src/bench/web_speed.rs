//! The speed of an exported page in Chromium, against the native command's.

use anyhow::Result;

use crate::tools::{need_packages, release_command, shell};
use crate::web::{PAGE, npm_run};

pub fn print() -> Result<()> {
    need_packages("chromium")?;
    let shell = shell()?;
    shell.set_var("X4K_BIN", release_command(&shell)?.with_file_name(""));
    npm_run(&shell, PAGE, "bench")
}
