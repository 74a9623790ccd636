//! The SDK, the firmware, the C header and the manual agree on the calls; and tests use them all.

use std::collections::BTreeMap;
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

fn between<'a>(text: &'a str, open: &str, close: &str) -> &'a str {
    text.split_once(open)
        .unwrap()
        .1
        .split_once(close)
        .unwrap()
        .0
}

/// The name of each function with the attribute, and the registers of its arguments and result.
fn calls(folder: &str, attribute: &str) -> BTreeMap<u16, (String, Vec<String>)> {
    let source = sources(&workspace(folder));
    let mut calls = BTreeMap::new();
    for item in source.split(&format!("\"m68k\", {attribute}(")).skip(1) {
        let number = item.split_once(')').unwrap().0.parse().unwrap();
        let (name, signature) = between(item, "fn ", "{").split_once('(').unwrap();
        let types = signature.split([':', '>']).skip(1).map(|text| {
            match text.split([',', ')']).next().unwrap().trim() {
                "&str" | "&[Colour]" => "slice".to_owned(),
                pointer if pointer.starts_with(['&', '*']) => "pointer".to_owned(),
                scalar => scalar.to_owned(),
            }
        });
        let earlier = calls.insert(number, (name.to_owned(), types.collect()));
        assert_eq!(earlier, None, "call {number} appears twice in {folder}");
    }
    calls
}

#[test]
fn the_firmware_serves_each_call_as_the_sdk_makes_it() {
    let shapes = |folder, attribute| -> Vec<_> {
        let calls = calls(folder, attribute).into_iter();
        calls.map(|(number, (_, shape))| (number, shape)).collect()
    };
    let (made, served) = (
        shapes("machine/guest/sdk/src", "firmware"),
        shapes("machine/guest/firmware/src", "export"),
    );
    assert!(made.len() > 100);
    for call in made {
        assert!(served.contains(&call), "{call:?}");
    }
}

#[test]
fn each_call_is_in_the_manual_and_the_c_header() {
    let read = |path| fs::read_to_string(workspace(path)).unwrap();
    let (manual, header) = (read("docs/firmware.md"), read("games/examples/c/x4k.h"));
    for (number, (name, _)) in calls("machine/guest/firmware/src", "export") {
        assert!(
            manual.contains(&format!("| {number} | `{name}` |")),
            "{name}"
        );
        let body = between(&header, &format!(" x4k_{name}("), ";");
        let mut words = body.split(['(', ')', ',', ' ']);
        assert!(words.any(|word| word == number.to_string()), "{name}");
    }
}

#[test]
fn each_public_function_of_the_sdk_is_named_in_a_test_program() {
    let tests = sources(&workspace("tests/sdk"));
    let modules = "bg debug draw frame interrupts keys math/mod math/angle math/boxes math/fixed \
        math/vector mouse pad pages palette patterns random registers save screen sprites text";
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
