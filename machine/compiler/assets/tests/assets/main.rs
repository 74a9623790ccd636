//! The converters, through the macro dispatch. tests/sdk shows the results on the console.

#![forbid(unsafe_code)]

mod aseprite;
mod aseprite_file;
mod errors;
mod flavours;
mod layouts;
mod maps;
mod png_file;
mod sheets;

use proptest::test_runner::{Config, RngSeed};
use x4k_assets::{Error, Expansion};

/// Expands a macro in a project that has only these files.
fn expand(name: &str, arguments: &[&str], files: &[(&str, &[u8])]) -> Result<Expansion, Error> {
    x4k_assets::expand(name, arguments, &mut |path| {
        let file = files.iter().find(|(name, _)| *name == path);
        Ok(file.ok_or(std::io::ErrorKind::NotFound)?.1.to_vec())
    })
}

/// What a macro stores for one file.
fn convert(name: &str, options: &str, file: &[u8]) -> Vec<u8> {
    expand(name, &["a.png", options], &[("a.png", file)])
        .unwrap()
        .bytes
}

/// Why a macro does not take a file.
fn refusal(name: &str, options: &str, file: &[u8]) -> String {
    let files = [("a.png", file), ("b.png", &png_file::rgba(1, 1, |_, _| 1))];
    let error = expand(name, &["a.png", options], &files).unwrap_err();
    error.to_string()
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn words(bytes: &[u8]) -> Vec<u16> {
    let (pairs, _) = bytes.as_chunks();
    pairs.iter().copied().map(u16::from_be_bytes).collect()
}
