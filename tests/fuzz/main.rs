//! Gives libFuzzer's inputs to the target that `X4K_FUZZ_TARGET` names. If `X4K_FUZZ_CORPUS` names
//! a folder, the target's seeds are first written there.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use x4k_tests::fuzzing::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("X4K_FUZZ_TARGET").unwrap_or_default();
    let found = TARGETS.iter().find(|target| target.name == name);
    found.unwrap_or_else(|| {
        let names = TARGETS.map(|target| target.name).join(" ");
        eprintln!("there is no fuzz target `{name}`; there are {names}");
        std::process::exit(2)
    })
});

fn write_seeds() {
    if let Some(corpus) = env::var_os("X4K_FUZZ_CORPUS") {
        for (number, seed) in TARGET.seeds().iter().enumerate() {
            fs::write(Path::new(&corpus).join(format!("seed-{number}")), seed).unwrap();
        }
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| {
    // A refusal is as good as success.
    let _ = TARGET.read(input);
});
