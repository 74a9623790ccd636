//! Gives libFuzzer's inputs to the target that `X4K_FUZZ_TARGET` names. If `X4K_FUZZ_CORPUS` names
//! a folder, the target's seeds are first written there.
#![no_main]

mod words;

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

libfuzzer_sys::fuzz_mutator!(|input: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut state = u64::from(seed);
    let mut below = |limit: usize| {
        state = (state + 1).wrapping_mul(0x5851_f42d_4c95_7f2d) >> 1;
        (state >> 31) as usize % limit.max(1)
    };
    let changed = (str::from_utf8(&input[..size]).ok())
        .filter(|_| TARGET.name == "source" && below(4) != 0)
        .and_then(|source| (0..20).find_map(|_| words::mutate(source, &mut below)));
    match changed.filter(|source| source.len() <= most) {
        Some(source) => {
            input[..source.len()].copy_from_slice(source.as_bytes());
            source.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(input, size, most),
    }
});
