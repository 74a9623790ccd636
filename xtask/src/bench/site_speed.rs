//! A warm rebuild in the studio, against the native command's build; and what its pages load.

use anyhow::Result;

use crate::site::{self, SITE};
use crate::tools::{need_packages, release_command, shell};
use crate::web::npm_run;

pub fn print() -> Result<()> {
    need_packages("chromium")?;
    let shell = shell()?;
    shell.set_var("X4K_SITE", site::build()?);
    shell.set_var("X4K_BIN", release_command(&shell)?.with_file_name(""));
    npm_run(&shell, SITE, "bench")
}
