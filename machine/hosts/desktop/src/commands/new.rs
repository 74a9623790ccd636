//! `x4k new`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use x4k_cart::printable;
use x4k_compiler::scaffold;

use super::new_c;
use crate::files::cannot_write;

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
            false => {
                let game = scaffold::template(&title_of(folder)?, fastrand::u64(..));
                [game, scaffold::tooling()].concat()
            }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_suggested_command_can_be_pasted() {
        assert_eq!(as_target("tsh"), "./tsh");
        assert_eq!(as_target("/a/it's mine"), r"'/a/it'\''s mine'");
    }
}
