//! The `x4k` command, used as its users use it.

#![forbid(unsafe_code)]

mod building;
mod crates;
mod debug_builds;
mod displays;
mod export;
mod games;
mod gdb;
mod headless;
mod inspector;
mod keyboards;
mod losing_nothing;
mod messages;
mod new;
mod new_c;
mod play;
mod safety;
mod screen;
mod study;
mod watching;
mod window;
mod x68000;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;
use x4k_cart::Cartridge;

/// An empty folder to work in, with its own folder of settings and saves, and no display.
pub struct Desk(TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Default for Desk {
    fn default() -> Self {
        Self(tempfile::tempdir().unwrap())
    }
}

impl Desk {
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names of the files in a folder, in order, hidden ones included.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().into_iter().flatten();
        let mut names =
            Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// Without the hidden ones, which may be drafts.
    pub fn files_in(&self, folder: &str) -> Vec<String> {
        let mut names = self.names_in(folder);
        names.retain(|name| !name.starts_with('.'));
        names
    }

    /// A desk with `game.x4k` on it.
    pub fn with(cartridge: &Cartridge) -> Self {
        let desk = Self::default();
        desk.write("game.x4k", cartridge.to_bytes());
        desk
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_x4k"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("X4K_HOME", self.path("home"));
        command
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// Returns standard output.
    pub fn succeed(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.status, Some(0), "x4k {arguments}\n{}", ran.stderr);
        ran.stdout
    }

    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeed(arguments)).unwrap()
    }

    /// Returns standard error.
    pub fn fail(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert!(
            ran.status.is_some_and(|status| status != 0),
            "x4k {arguments} gave {:?}",
            ran.status
        );
        assert!(!ran.stderr.contains("thread 'main'"), "{}", ran.stderr);
        ran.stderr
    }
}
