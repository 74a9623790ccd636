//! Keeps the front end's stages in order.

use std::fs;
use std::path::{Path, PathBuf};

/// A module may name those of its own stage and of earlier ones.
const STAGES: &[&[&str]] = &[
    &[
        "graph",
        "host",
        "intern",
        "lang",
        "stages",
        "ty",
        "variables",
    ],
    &[
        "diagnostics",
        "macros",
        "session",
        "sources",
        "syntax",
        "unsupported",
    ],
    &["defs", "memo", "names"],
    &["items", "show"],
    &["solve"],
    &["check", "debug", "program", "tree"],
    &["roots", "validate"],
    &["mir"],
    &["lower"],
    &["evaluate"],
    &["compilation"],
];

fn stage_of(module: &str) -> usize {
    let stage = STAGES.iter().position(|stage| stage.contains(&module));
    stage.unwrap_or_else(|| panic!("`{module}` is in no stage"))
}

fn files_in(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => (entries.flat_map(|entry| files_in(&entry.unwrap().path()))).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn no_stage_names_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in files_in(&source)
        .iter()
        .filter(|file| !file.ends_with("lib.rs"))
    {
        let top = Path::new(file.strip_prefix(&source).unwrap().iter().next().unwrap());
        let own = stage_of(top.file_stem().unwrap().to_str().unwrap());
        let text = fs::read_to_string(file).unwrap();
        for line in text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
        {
            for path in line.split("crate::").skip(1) {
                let end = path.find(|c: char| !c.is_ascii_lowercase());
                let named = &path[..end.unwrap_or(path.len())];
                assert!(stage_of(named) <= own, "{}: {line}", file.display());
            }
        }
    }
}
