//! The folder of settings and saves.

use std::path::PathBuf;

use anyhow::{Context, Result};
use directories::ProjectDirs;

const MAX_READABLE: usize = 48;

/// `X4K_HOME`, or else the system's place for a program's data. It need not exist yet.
pub fn root() -> Result<PathBuf> {
    let chosen = std::env::var_os("X4K_HOME")
        .filter(|path| !path.is_empty())
        .map(PathBuf::from);
    chosen
        .or_else(|| Some(ProjectDirs::from("", "", "x4k")?.data_dir().to_owned()))
        .context("there is no home folder for settings and saves; set X4K_HOME")
}

pub fn folder(name: &str) -> Result<PathBuf> {
    Ok(root()?.join(name))
}

/// A file name for a cartridge's id, which may hold any text. The checksum keeps apart the ids
/// that differ only in what is left out, or in case.
pub fn file_stem(id: &str) -> String {
    let readable = id
        .chars()
        .filter(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
        .take(MAX_READABLE);
    let readable = readable.collect::<String>().to_ascii_lowercase();
    format!(
        "{}-{:08x}",
        readable.trim_start_matches('-'),
        crc32fast::hash(id.as_bytes())
    )
    .trim_start_matches('-')
    .to_owned()
}

#[cfg(test)]
mod tests {
    use super::file_stem;

    #[test]
    fn an_id_cannot_choose_a_path() {
        assert_eq!(file_stem("123456789"), "123456789-cbf43926");
        for id in [
            "../../etc/passwd",
            "/abs",
            "C:\\x",
            "..",
            "",
            "-rf",
            "ことば",
            "a\0b",
            &"x".repeat(999),
        ] {
            let stem = file_stem(id);
            assert!(stem.len() < 64 && !stem.starts_with('-'), "{stem}");
            assert!(
                stem.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'),
                "{stem}"
            );
        }
        assert_ne!(file_stem("Game"), file_stem("game"));
    }
}
