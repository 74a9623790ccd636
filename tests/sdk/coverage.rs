//! The tests here use the whole of the SDK.

use std::fs;
use std::path::Path;

use x4k_tests::workspace;

/// The text of every Rust file in a folder and below it.
fn sources(folder: &Path) -> String {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let text = paths.map(|path| match path.extension() {
        None if path.is_dir() => sources(&path),
        Some(extension) if extension == "rs" => fs::read_to_string(path).unwrap(),
        _ => String::new(),
    });
    text.collect()
}

#[test]
fn each_public_function_of_the_sdk_is_named_in_a_test_program() {
    let tests = sources(&workspace("tests/sdk"));
    let modules = "animation bg debug draw frame interrupts keys maps math/mod math/angle math/boxes math/fixed \
        math/vector mouse pad pages palette patterns random registers rows save screen sprites text";
    let mut untested = Vec::new();
    for module in modules.split(' ') {
        let source =
            fs::read_to_string(workspace(&format!("machine/guest/sdk/src/{module}.rs"))).unwrap();
        for item in source
            .split("\n\n")
            .filter(|item| !item.contains("#[doc(hidden)]"))
        {
            let Some((_, rest)) = item
                .split_once("pub fn ")
                .or(item.split_once("pub const fn "))
            else {
                continue;
            };
            let name = rest.split(['(', '<']).next().unwrap();
            if ![":", "."]
                .iter()
                .any(|before| tests.contains(&format!("{before}{name}(")))
            {
                untested.push(format!("{module}::{name}"));
            }
        }
    }
    assert!(untested.is_empty(), "{untested:?}");
}
