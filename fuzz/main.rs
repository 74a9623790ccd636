//! Gives libFuzzer's inputs to the target that `X4K_FUZZ_TARGET` names. If `X4K_FUZZ_CORPUS` names
//! a folder, the target's seeds are first written there.
#![no_main]

mod words;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use x4k_tests::fuzzing::{TARGETS, Target};
use x4k_tests::numbers::replace_varint;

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

/// Changing bytes would hardly ever make a huge number and leave the rest of the file readable.
fn with_an_edge_number(input: &[u8], mut below: impl FnMut(usize) -> usize) -> Vec<u8> {
    let bits = [8, 16, 32, 64, 1 + below(64)][below(5)];
    let value = (u64::MAX >> (64 - bits)).wrapping_sub(below(4) as u64);
    let mut file = input.to_vec();
    replace_varint(&mut file, below(input.len()), value.wrapping_add(1));
    file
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
    let changed = match TARGET.name {
        "source" if below(4) != 0 => (str::from_utf8(&input[..size]).ok())
            .and_then(|source| (0..20).find_map(|_| words::mutate(source, &mut below)))
            .map(String::into_bytes),
        "cartridge" | "state" | "replay" if below(2) == 0 => {
            Some(with_an_edge_number(&input[..size], below))
        }
        _ => None,
    };
    match changed.filter(|file| file.len() <= most) {
        Some(file) => {
            input[..file.len()].copy_from_slice(&file);
            file.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(input, size, most),
    }
});
